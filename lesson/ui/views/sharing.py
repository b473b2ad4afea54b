"""Links to a part as it stands, and the snippet that embeds it."""

from collections.abc import Callable, Mapping, Sequence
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
_NOT_HTTPS = (
    "A wiki on https:// leaves a frame from this http:// address blank. There, use the link, or "
    "serve the lesson over HTTPS."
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
    return markup.folded("Share", _listed(_codes(part, title, "", {}, {}, height)))


def _listed(codes: Mapping[str, str], notes: Sequence[str] = ()) -> markup.Html:
    here = urlsplit(link("", {}))
    if is_loopback(here.hostname or ""):
        notes = [*notes, "This address works only on this computer."]
    if here.scheme == "http":
        notes = [*notes, _NOT_HTTPS]
    lines = (tag("div.small", why, markup.copyable(code)) for why, code in codes.items())
    return markup.join([markup.notes(notes), *lines])


def share(
    part: str,
    title: str,
    page: str,
    names: Sequence[str],
    always: Mapping[str, str],
    height: int,
    texts: Callable[[], dict[str, str]],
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
                "Your corpus cannot travel in the link: only a pasted one of up to about "
                f"{settings.MAX_IN_ADDRESS:,} characters can. Send the text itself too."
            )
    if OWN in map(wanted.get, ("writers", "meant_corpus", "trained_on")):
        notes.append("Your files cannot travel in the link. Send them too.")
    typed = texts()
    wanted = {name: text for name, text in (wanted | typed).items() if text or name not in typed}
    for name, text in list(wanted.items()):
        if not settings.fits_in_address(text):
            notes.append(f"The {name} text is too long to travel in the link, and is left out.")
            del wanted[name]
    if wanted.keys() & {"text", *typed} - {"meant"}:
        notes.append("The link holds your text, so whoever gets the link can read it.")
    with drawer:
        safe.show(_listed(_codes(part, title, page, wanted, always, height), notes))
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
