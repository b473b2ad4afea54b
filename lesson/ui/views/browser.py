"""The scripts and style sheets that run in the learner's browser."""

from functools import cache

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from lesson.pictures.markup import asset


@cache
def component(*scripts: str) -> ComponentRenderer:
    code = "".join(map(asset, scripts))
    return st.components.v2.component(scripts[0].removesuffix(".js"), js=code, isolate_styles=False)


def style(*names: str) -> None:
    st.html(f"<style>{''.join(map(asset, names))}</style>")
