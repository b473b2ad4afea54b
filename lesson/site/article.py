"""A page of prose, with its figures filled in and its parts in their places.

In a topic's Markdown, `{{name}}` is a number, and `<!-- part widget -->` places a part.
"""

import inspect
import re
from collections.abc import Callable
from functools import cache
from itertools import groupby

import streamlit as st

from lesson import by_hand
from lesson.page import display, settings
from lesson.pictures.markup import Html, action, asset, folded, small, tag
from lesson.topics import catalogue
from lesson.topics.basics import ideas_part, quiz_part
from lesson.topics.basics.numbers import TRIES, prose_figures


@cache
def code_of(*functions: str) -> Html:
    source = "\n\n".join(inspect.getsource(getattr(by_hand, name)) for name in functions)
    listing = tag("pre.scroll", tag("code", source), tabindex=0, role="group", aria_label="Python")
    return folded("Show the code", listing, small("From by_hand.py, the lesson's last chapter."))


@cache
def _blocks(name: str) -> list[str]:
    """The article, cut into stretches of Markdown and the comments that place parts."""
    text = asset(f"topics/{'basics' if name == 'lesson' else name}/{name}.md")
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
                display.show(*(tag("div.placed", _PICTURES[kind](*names)) for kind, *names in run))
            elif not all(_interactive(name, *place) for place in run):
                return


def _interactive(page: str, kind: str, part: str = "") -> bool:
    """Draw what a comment in the article places. Returns False if the page must stop there."""
    if kind == "corpus":
        return catalogue.corpus_bar(page)
    for each in [part] if part else [f"quiz-{quiz}" for quiz in quiz_part.on_lesson_page()]:
        catalogue.show(each)
    return True


def _try_this(name: str) -> Html:
    changes = {**dict.fromkeys(settings.WIDGET), **TRIES[name].settings}
    return action(
        f"button.st-key-to-widget-{name}", f"Try this: {TRIES[name].title}", changes=changes
    )


_PICTURES: dict[str, Callable[..., Html]] = {
    "figure": ideas_part.in_the_lesson,
    "code": code_of,
    "try": lambda *names: tag("p.tries", *map(_try_this, names)),
}
