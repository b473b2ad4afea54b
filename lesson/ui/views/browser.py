"""The scripts and style sheets that run in the learner's browser."""

from functools import cache

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from lesson.pictures.markup import asset


@cache
def component(*scripts: str) -> ComponentRenderer:
    code = "".join(map(asset, scripts))
    return st.components.v2.component(scripts[0].removesuffix(".js"), js=code, isolate_styles=False)


@cache
def _sheet(*names: str) -> str:
    """On one line, which Streamlit is much quicker to tidy."""
    return f"<style>{' '.join(''.join(map(asset, names)).split())}</style>"


def style(*names: str) -> None:
    st.html(_sheet(*names))
