"""The projector's view: one part at a time, in large type, with no prose."""

from typing import Annotated, Any

import segno
import streamlit as st
from pydantic import Field

from lesson.pictures import markup
from lesson.pictures.markup import tag
from lesson.ui import catalogue
from lesson.ui.state import settings, shelf
from lesson.ui.state.visit import passing, visit
from lesson.ui.tries import TRIES
from lesson.ui.views import browser, controls, safe

settings.declare(part=str, predict=bool, step=Annotated[int, Field(ge=1, le=99)])

_ROOM = "room"
_STEPS = list(TRIES.values())


def _go(step: int) -> None:
    step = max(1, min(step, len(_STEPS)))
    shelf.open_in_widget(_STEPS[step - 1].settings)
    settings.update(part="widget", step=step)


def present(home: Any) -> None:
    browser.style("presenter.css")
    parts = catalogue.parts(visit().hosting.folders)
    titles = {name: part.title for name, part in parts.items()} | {_ROOM: "Join on your phone"}
    if (name := settings.get("part", "widget")) not in titles:
        safe.problem(catalogue.no_such_part(name))
        settings.clear("part")
    step = min(settings.get("step", 0), len(_STEPS))
    # A link may name a step alone, without that step's settings.
    if step and not passing().get("presenting"):
        settings.update(**_STEPS[step - 1].settings | settings.chosen())
    passing().set("presenting", True)
    if step:
        titles["widget"] = f"{step} / {len(_STEPS)} · {_STEPS[step - 1].title}"
    host = st.get_option("server.address") or "0.0.0.0"
    addresses = visit().hosting.room_addresses(host, st.get_option("server.port"))
    opening = _ROOM if addresses and not step else "widget"
    with st.container(horizontal=True, vertical_alignment="center", key="presenter-bar"):
        name = controls.choice("Part", "part", opening, titles, label_visibility="collapsed")
        if name == "widget":
            controls.setting(st.toggle, "Predict, then reveal", "predict", False)
        st.button("Back", key="back", shortcut="B", on_click=_go, args=(step - 1,))
        st.button("Next", key="forward", shortcut="N", on_click=_go, args=(step + 1,))
        st.page_link(home, label="Exit")
    if name == _ROOM:
        _room(host, addresses)
    elif catalogue.corpus_bar(parts[name].page):
        catalogue.show(name)


def _room(host: str, addresses: list[str]) -> None:
    for address in addresses[:1]:
        code = segno.make_qr(address).png_data_uri(scale=12, border=3)
        safe.show(
            tag("div.room", tag("img", src=code, alt=f"QR code for {address}"), tag("p", address))
        )
    others = (
        [f"If that does not open, try {', '.join(addresses[1:])}."] if len(addresses) > 1 else []
    )
    safe.show(markup.notes([visit().hosting.who_can_reach(host), *others]))
