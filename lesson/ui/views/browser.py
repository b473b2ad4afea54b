"""The scripts and style sheets that run in the learner's browser."""

from functools import cache
from importlib.resources import files

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer


@cache
def asset(name: str) -> str:
    return (files("lesson.ui") / "assets" / name).read_text(encoding="utf-8")


@cache
def component(*scripts: str) -> ComponentRenderer:
    code = "".join(map(asset, scripts))
    return st.components.v2.component(scripts[0].removesuffix(".js"), js=code, isolate_styles=False)


def style(name: str) -> None:
    st.html(f"<style>{asset(name)}</style>")
