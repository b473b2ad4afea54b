"""Links to a part as it stands, and the snippet that embeds it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from html import escape
from urllib.parse import urlencode, urlsplit

import streamlit as st

from lesson.pictures import markup, offline
from lesson.pictures.markup import tag
from lesson.support.folders import OWN
from lesson.ui.hosting import base_path, is_loopback
from lesson.ui.state import own_text, settings, shelf
from lesson.ui.state.visit import visit
from lesson.ui.views import controls, safe

# The part says how tall it is (see page.js). Where a host removes scripts, `height` stands.
_FIT = (
    '<script>addEventListener("message", (e) => document.querySelectorAll("iframe").forEach((f) '
    "=> f.contentWindow === e.source && e.data?.ngramHeight && (f.height = e.data.ngramHeight)))"
    "</script>"
)


def link(page: str, wanted: Mapping[str, str], anchor: str = "") -> str:
    here = urlsplit(st.context.url or "http://localhost:8501")
    base = visit().hosting.public_url or f"{here.scheme}://{here.netloc}{base_path()}"
    query = urlencode(wanted, errors="replace")
    return urlsplit(base + page)._replace(query=query, fragment=anchor).geturl()


def _codes(
    part: str, title: str, page: str, wanted: dict[str, str], always: Mapping[str, str], height: int
) -> dict[str, str]:
    alone = link("embed", {"embed": "true", "embed_options": "light_theme", "part": part} | wanted)
    frame = f'src="{escape(alone)}" title="{escape(title)}" width="100%" height="{height}"'
    return {
        f"A link{', with these settings' if wanted else ''}:": link(
            page, wanted | dict(always), part
        ),
        "This part alone, for Notion, Confluence and others that ask for an address:": alone,
        "For a page that takes HTML:": f'<iframe {frame} style="border: 0"></iframe>{_FIT}',
    }


def folded(part: str, title: str, height: int) -> markup.Html:
    """For a figure, which has no settings and so needs no drawer."""
    codes = _codes(part, title, "", {}, {}, height).items()
    lines = (tag("p.small", why, tag("code.copyable", code)) for why, code in codes)
    return markup.folded("Share", markup.notes(_if_local()), *lines)


def _if_local() -> list[str]:
    is_local = is_loopback(urlsplit(link("", {})).hostname or "")
    return ["This address works only on this computer."] if is_local else []


def share(
    part: str, title: str, page: str, names: Sequence[str], always: Mapping[str, str], height: int
) -> None:
    drawer = controls.drawer("Share", f"share-{part}")
    if not drawer.open:
        return
    wanted, notes = settings.texts(names), []
    own = OWN in (wanted.get("corpus"), *wanted.get("also", "").split("/"))
    if own and "text" not in wanted:
        if (pasted := own_text.pasted()) and settings.fits_in_address(pasted):
            wanted["text"] = pasted
        else:
            notes.append(
                "Your text cannot travel in the link: only a pasted text of up to about "
                f"{settings.MAX_IN_ADDRESS:,} characters can. Send the text itself too."
            )
    if OWN in map(wanted.get, ("writers", "meant_corpus", "trained_on")):
        notes.append("Your files cannot travel in the link. Send them too.")
    in_use = {
        "candidates": wanted.get("meant") == "own",
        "measured": "measure_own" in wanted,
    }
    for name in own_text.TYPED:
        if name in names and in_use.get(name, True) and (text := own_text.typed(name)):
            wanted[name] = text
    if wanted.keys() & {"text", *own_text.TYPED}:
        notes.append("The link holds your text, so whoever gets the link can read it.")
    for name, text in list(wanted.items()):
        if not settings.fits_in_address(text):
            notes.append(f"The {name} text is too long to travel in the link, and is left out.")
            del wanted[name]
    codes = _codes(part, title, page, wanted, always, height)
    with drawer:
        safe.show(markup.notes(notes + _if_local()))
        for purpose, code in codes.items():
            safe.show(markup.small(purpose))
            st.code(code, None, wrap_lines=True)
        if part == "widget":
            _as_one_file()


def _as_one_file() -> None:
    with controls.explained():
        corpus = shelf.chosen(shelf.TOY)
        corpus = replace(corpus, options=corpus.options.changed(**settings.among(["n", "alpha"])))
        offline.check(corpus)
        make = partial(
            offline.widget_file, corpus, settings.get("context"), settings.get("heldout")
        )
        safe.show(markup.small("For a wiki with no server, the widget as one file:"))
        st.download_button(
            "Download the widget", make, "widget.html", "text/html", on_click="ignore"
        )
