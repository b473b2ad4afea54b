"""A page of prose, with its figures filled in and its parts in their places.

In `prose/`, `{{name}}` is a figure, and a comment such as `<!-- part widget -->` is a place.
"""

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from itertools import groupby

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
    return re.split(r"((?:^<!-- .+ -->\s*)+)", text, flags=re.MULTILINE)


def article(name: str) -> None:
    for number, block in enumerate(_blocks(name)):
        if number % 2 == 0:
            if block.strip():
                st.markdown(block, anchors=False)
            continue
        places = [place.split() for place in re.findall("<!-- (.+) -->", block)]
        # Pictures that stand together go as one element, which is cheaper than several.
        for are_pictures, run in groupby(places, lambda place: place[0] in _PICTURES):
            if are_pictures:
                safe.show(*(tag("div.placed", _PICTURES[kind](*names)) for kind, *names in run))
            elif not all(_interactive(name, *place) for place in run):
                return


def _interactive(page: str, kind: str, part: str = "") -> bool:
    """Returns whether the page can go on."""
    if kind == "corpus":
        return catalogue.corpus_bar(page)
    for each in [part] if part else [f"quiz-{quiz}" for quiz in quizzes.on_lesson_page()]:
        catalogue.show(each)
    return True


def _try_this(name: str) -> Html:
    changes = {**dict.fromkeys(settings.WIDGET), **TRIES[name].settings}
    return action(
        f"button.st-key-to-widget-{name}", f"Try this: {TRIES[name].title}", changes=changes
    )


_PICTURES: dict[str, Callable[..., Html]] = {
    "figure": ideas.in_the_lesson,
    "code": code_of,
    "try": lambda *names: tag("p.tries", *map(_try_this, names)),
}
