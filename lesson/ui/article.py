"""A page of prose, with its figures filled in and its parts in their places.

In `prose/`, `{{name}}` is a figure, and a comment such as `<!-- part widget -->` is a place.
"""

import re
from functools import cache
from importlib.resources import files

import streamlit as st

from lesson.pictures.code import code_of
from lesson.pictures.markup import Html, action, tag
from lesson.prose.numbers import prose_figures
from lesson.ui import catalogue
from lesson.ui.parts import ideas, quizzes
from lesson.ui.state import settings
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
            case ["figure", figure]:
                ideas.in_the_lesson(figure)
            case ["code", *functions]:
                safe.show(code_of(*functions))
            case ["quizzes"]:
                for quiz in quizzes.on_lesson_page():
                    catalogue.show(f"quiz-{quiz}")
            case ["try", *wanted]:
                safe.show(tag("p.tries", *map(_try_this, wanted)))


def _try_this(name: str) -> Html:
    changes = {**dict.fromkeys(settings.WIDGET), **TRIES[name].settings}
    return action(
        f"button.st-key-to-widget-{name}", f"Try this: {TRIES[name].title}", changes=changes
    )
