"""Show anyone's text as text.

Streamlit reads Markdown in most places, so a token such as `![a](url)` would act. Everything
that may hold a learner's words goes through `tag`, which escapes whatever is not `Html`.
"""

import re
from collections.abc import Iterable, Sequence
from html import escape

import streamlit as st

from lesson.quiz.question import Markdown
from lesson.text.tokens import printable


class Html(str):
    """Markup that `tag` made."""


def join(children: Iterable[object], separator: str = "") -> Html:
    pieces = (c if isinstance(c, Html) else escape(printable(str(c))) for c in children)
    return Html(separator.join(pieces).replace("\n", "&#10;"))


def tag(name: str, *children: object, **attributes: object) -> Html:
    """
    >>> tag("p.note", "<s>", tag("b", 1), aria_label='"')
    '<p class="note" aria-label="&quot;">&lt;s&gt;<b>1</b></p>'
    """
    name, *classes = name.split(".")
    opening = name + (f' class="{" ".join(classes)}"' if classes else "")
    for attribute, value in attributes.items():
        opening += f' {attribute.replace("_", "-")}="{escape(str(value))}"'
    return Html(f"<{opening}>{join(children)}</{name}>")


def show(*children: object) -> None:
    st.html(tag("div.ours", *children))


def small(*children: object) -> Html:
    return tag("p.small", *children)


def notes(texts: Iterable[str]) -> Html:
    return join(tag("p.note", text) for text in texts)


def problem(message: object) -> None:
    show(tag("p.note.problem", message, role="alert"))


def figures(*pairs: tuple[str, str]) -> Html:
    """Headline numbers, each under its name."""
    return tag("dl.figures", *(tag("div", tag("dt", name), tag("dd", n)) for name, n in pairs))


def table(name: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> Html:
    """A table too wide for a phone scrolls by itself, so it must be reachable by keyboard."""
    head = tag("tr", *(tag("th", cell, scope="col") for cell in header))
    body = (
        tag("tr", tag("th", first, scope="row"), *(tag("td", cell) for cell in rest))
        for first, *rest in rows
    )
    grid = tag("table", tag("thead", head), tag("tbody", *body))
    return tag("div.scroll", grid, tabindex=0, role="group", aria_label=name)


def folded(summary: str, *children: object) -> Html:
    return tag("details", tag("summary", summary), *children)


def label(text: str) -> str:
    """For the places that accept only Markdown. Plain text goes in a code span."""
    if isinstance(text, Markdown):
        return text.replace("![", "!\u2060[")  # an image would be fetched from elsewhere
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    # Streamlit replaces :material/home: even inside a code span.
    return f"{fence} {' '.join(text.split()).replace(':', ':' + chr(0x2060))} {fence}"


def write(text: str) -> None:
    """A quiz author's Markdown as Markdown, and anything else as text."""
    if isinstance(text, Markdown):
        st.markdown(label(text))
    else:
        show(tag("p", text))
