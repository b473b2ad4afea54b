"""Links to a part as it stands, and the snippet that embeds it."""

from collections.abc import Mapping, Sequence
from html import escape
from urllib.parse import urlencode, urlsplit

import streamlit as st

from lesson.support.folders import OWN
from lesson.ui.hosting import base_path, is_loopback
from lesson.ui.state import own_text, settings
from lesson.ui.state.visit import visit
from lesson.ui.views import controls, safe


def link(page: str, wanted: Mapping[str, str], anchor: str = "") -> str:
    here = urlsplit(st.context.url or "http://localhost:8501")
    base = visit().hosting.public_url or f"{here.scheme}://{here.netloc}{base_path()}"
    query = urlencode(wanted, errors="replace")
    return urlsplit(base + page)._replace(query=query, fragment=anchor).geturl()


def share(
    part: str, title: str, page: str, names: Sequence[str], always: Mapping[str, str]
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
    if "homework" in names and (homework := own_text.homework()):
        wanted["homework"] = homework
    if wanted.keys() & {"text", "homework"}:
        notes.append("The link holds your text, so whoever gets the link can read it.")
    for name, text in list(wanted.items()):
        if not settings.fits_in_address(text):
            notes.append(f"The {name} text is too long to travel in the link, and is left out.")
            del wanted[name]
    address = link(page, wanted | dict(always), part)
    if is_loopback(urlsplit(address).hostname or ""):
        notes.append("This address works only on this computer.")
    embedded = link("embed", {"embed": "true", "part": part} | wanted)
    with drawer:
        safe.show(safe.notes(notes), safe.small("A link, with these settings:"))
        st.code(address, None, wrap_lines=True)
        safe.show(safe.small("This part alone, for a wiki or a course page:"))
        st.code(
            f'<iframe src="{escape(embedded)}" title="{escape(title)}" '
            'width="100%" height="900" style="border: 0"></iframe>',
            None,
            wrap_lines=True,
        )
