"""The teacher's side of a room. Its secret stays in the browser that opened it."""

from functools import lru_cache
from typing import Literal

import segno
import streamlit as st
from pydantic import BaseModel, ValidationError

from lesson.classroom.rooms import Room
from lesson.pictures import markup
from lesson.pictures.markup import Html, tag
from lesson.support import figures
from lesson.support.errors import LessonError
from lesson.support.spreadsheets import to_csv
from lesson.ui.state import settings
from lesson.ui.state.saved import saved
from lesson.ui.state.visit import passing, visit
from lesson.ui.views import controls, safe, sharing

_ITEM = "room:mine"


class _Key(BaseModel):
    format: Literal[1] = 1
    code: str
    secret: str


def my_room() -> Room | None:
    try:
        key = _Key.model_validate_json(saved().get(_ITEM) or "")
    except ValidationError:
        return None
    return visit().hosting.rooms.steered_with(key.code, key.secret)


def _open() -> None:
    try:
        room = my_room() or visit().hosting.rooms.open()
        saved().set(_ITEM, _Key(code=room.code, secret=room.secret).model_dump_json())
    except LessonError as error:
        passing().set("no room", str(error))


def _close() -> None:
    if room := my_room():
        room.end()
    saved().set(_ITEM, None)


def _host() -> str:
    return st.get_option("server.address") or "0.0.0.0"


def addresses() -> list[str]:
    """Where the room can reach the lesson; none if it listens on this computer alone."""
    return visit().hosting.room_addresses(_host(), st.get_option("server.port"))


@lru_cache(maxsize=64)
def _qr(address: str) -> Html:
    picture = segno.make_qr(address).png_data_uri(scale=12, border=3)
    return tag("img", src=picture, alt=f"QR code for {address}")


def invitation(room: Room | None) -> None:
    first, *others = addresses() or [sharing.link("", {})]
    if room:
        beside = tag("div", tag("p", f"{first}join"), tag("p.code", room.code))
        safe.show(tag("div.room", _qr(f"{first}join?room={room.code}"), beside))
        heads(room)
    else:
        if addresses():
            safe.show(tag("div.room", _qr(first), tag("p", first)))
        st.button("Open a room, so that phones can answer", type="primary", on_click=_open)
        if problem := passing().get("no room"):
            safe.problem(problem)
        elif saved().get(_ITEM):
            safe.problem("Your room has ended: it lay idle for an hour, or the server restarted.")
    more = f" If that does not open, try {', '.join(others)}." if others else ""
    safe.show(markup.small(visit().hosting.who_can_reach(_host()) + more))


def heads(room: Room) -> None:
    """How many have joined and answered, kept up to date. It never shows what they answered."""

    @st.fragment(run_every=1)
    def count() -> None:
        with controls.drawing("heads"):
            said = f"{figures.counted(len(room.phones), 'phone')} joined"
            if room.round:
                said = f"{len(room.round.answers):,} of {len(room.phones):,} answered"
                said += ", and the round has closed" if room.round.revealed else ""
            safe.show(tag("p.heads", said, role="status"))

    count()
    if room.round and room.round.revealed:
        ask_again(room)


def ask_again(room: Room) -> None:
    def again() -> None:
        room.ask_again()
        settings.update(beat=settings.get("beat", 0) // 2 * 2 or None)  # the beat that asks

    st.button("Ask again", on_click=again)


def badge(room: Room) -> Html:
    """For those who come late."""
    [first, *_] = addresses() or [sharing.link("", {})]
    return tag("p.badge", _qr(f"{first}join?room={room.code}"), f"Room {room.code}")


def tools(room: Room) -> None:
    def tallies() -> bytes:
        rows: list[list[object]] = [["question", "round", "answer", "right", "count", "share"]]
        for each in room.rounds:
            # Not even the teacher's file tells what was answered before the reveal.
            answers = each.texts() if each.revealed else []
            number = room.rounds_of(each.prompt.name).index(each) + 1
            for label, times, right in each.prompt.groups(answers) if answers else []:
                verdict = "yes" if right else "no"
                rows.append(
                    [
                        each.prompt.name,
                        number,
                        label,
                        verdict,
                        times,
                        round(times / len(answers), 4),
                    ]
                )
        return to_csv(rows)

    st.download_button(
        "Download the tallies", tallies, "tallies.csv", "text/csv", on_click="ignore"
    )
    st.button("End the room", on_click=_close)
