"""A page of prose, with its figures filled in and its parts in their places.

In `prose/`, `{{name}}` is a figure, and a comment such as `<!-- part widget -->` is a place.
"""

import re
from functools import cache, partial
from importlib.resources import files

import streamlit as st

from lesson.pictures.code import code_of
from lesson.prose.numbers import prose_figures
from lesson.ui import catalogue
from lesson.ui.parts import quizzes
from lesson.ui.state import shelf
from lesson.ui.tries import TRIES
from lesson.ui.views import safe


@cache
def _blocks(name: str) -> list[str]:
    """Markdown and places, by turns."""
    text = (files("lesson") / "prose" / f"{name}.md").read_text(encoding="utf-8")
    text = re.sub(r"\{\{(\w+)\}\}", lambda figure: prose_figures()[figure[1]], text)
    return re.split(r"^<!-- (.+) -->$", text, flags=re.MULTILINE)


def article(name: str) -> None:
    for place, block in enumerate(_blocks(name)):
        if place % 2 == 0:
            if block.strip():
                st.markdown(block, anchors=False)
            continue
        match block.split():
            case ["corpus"]:
                if not catalogue.corpus_bar(name):
                    return
            case ["part", part]:
                catalogue.show(part)
            case ["code", *functions]:
                safe.show(code_of(*functions))
            case ["quizzes"]:
                for quiz in quizzes.on_lesson_page():
                    catalogue.show(f"quiz-{quiz}")
            case ["try", *wanted]:
                with st.container(horizontal=True, key=f"tries-{place}"):
                    for each in wanted:
                        go = partial(shelf.open_in_widget, TRIES[each].settings)
                        st.button(
                            f"Try this: {TRIES[each].title}", key=f"to-widget-{each}", on_click=go
                        )
