"""HTML in which anyone's text stays text: `tag` escapes whatever is not already `Html`."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from html import escape
from importlib import resources

from lesson.text.tokens import printable

# What our HTML needs wherever it is shown, in this order.
STYLES = [
    f"pictures/{name}.css"
    for name in ("theme", "pictures", "article", "activities", "older_safari")
]
SCRIPTS = [
    f"pictures/{name}.js" for name in ("live", "activities", "contents", "writer_model", "writer")
]


class Html(str):
    """Markup that `tag` made."""


def join(children: Iterable[object], separator: str = "") -> Html:
    pieces = (each if isinstance(each, Html) else escape(printable(str(each))) for each in children)
    return Html(separator.join(pieces).replace("\n", "&#10;"))


def tag(name: str, /, *children: object, **attributes: object) -> Html:
    """
    >>> tag("p.note", "<s>", tag("b", 1), aria_label='"')
    '<p class="note" aria-label="&quot;">&lt;s&gt;<b>1</b></p>'
    """
    name, *classes = name.split(".")
    opening = name
    if classes:
        opening += f' class="{" ".join(classes)}"'
    for attribute, value in attributes.items():
        opening += f' {attribute.replace("_", "-")}="{join([value])}"'
    if name in ("input", "img"):  # these have no content, and no closing tag
        return Html(f"<{opening}>")
    return Html(f"<{opening}>{join(children)}</{name}>")


def kept_whole(terms: re.Pattern[str], html: str) -> Html:
    """No line will break inside these terms. Tags are left as they are.

    >>> kept_whole(re.compile("n = 2"), '<b title="n = 2">Try n = 2</b>')
    '<b title="n = 2">Try <span class="whole">n = 2</span></b>'
    """
    pieces = re.split("(<[^>]*>)", html)  # text and tags, in turn
    pieces[::2] = [terms.sub(r'<span class="whole">\g<0></span>', text) for text in pieces[::2]]
    return Html("".join(pieces))


def small(*children: object) -> Html:
    return tag("p.small", *children)


def title(text: str, remark: str = "") -> Html:
    """The line above a picture."""
    if not remark:
        return tag("p.title", tag("b", text))
    return tag("p.title", tag("b", text), " ", tag("span", remark))


def notes(texts: Iterable[str]) -> Html:
    return join(tag("p.note", text) for text in texts)


def headlines(*pairs: tuple[str, object]) -> Html:
    """Headline numbers, each under its name."""
    entries = (tag("div", tag("dt", name), tag("dd", number)) for name, number in pairs)
    return tag("dl.figures", *entries)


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


def copyable(code: str) -> Html:
    """The code, with a Copy button that live.js handles."""
    button = tag("button.plain.copy-it", "Copy", type="button")
    return join([tag("pre.copyable", tag("code", code)), button])


def own_tab_note() -> Html:
    """It shows only where live.js finds that answers will be forgotten."""
    link = tag("a", "open it in a tab of its own", href="", target="_blank")
    return tag(
        "p.note.own-tab",
        "This lesson is shown inside another site, so Safari may forget your answers when it "
        "quits. To keep them, ",
        link,
        " before you begin.",
    )


def whole_lesson_note(address: str) -> Html:
    """Under a part that is shown alone."""
    link = tag("a", "Read the whole lesson", href=address, target="_blank")
    return tag("p.small.whole-lesson", "This is one part of a lesson on n-grams. ", link)


def action(name: str, *children: object, changes: Mapping[str, str | None], **more: object) -> Html:
    """A button that changes settings on the page. None returns one to its default."""
    return tag(name, *children, type="button", data_set=as_attribute(changes), **more)


def as_attribute(data: object) -> str:
    """JSON with no < or >, since Streamlit removes an attribute that looks like markup."""
    return json.dumps(data).replace("<", "\\u003c").replace(">", "\\u003e")


@cache
def asset(name: str) -> str:
    """A script, a style sheet or a page's prose, by its path in the package."""
    return (resources.files("lesson") / name).read_text(encoding="utf-8")
