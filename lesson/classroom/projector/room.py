"""The teacher's side of a room. Its secret stays in the browser that opened it."""

from functools import lru_cache

import segno
import streamlit as st

from lesson.classroom.rooms import ROOMS, Room
from lesson.page import controls, display, session, settings, sharing, storage
from lesson.page.hosting import listening_on
from lesson.pictures import markup
from lesson.pictures.markup import Html, tag
from lesson.support import figures
from lesson.support.errors import LessonError
from lesson.support.frames import to_csv
from lesson.support.versioned import Versioned

_ITEM, _TALLIES = "room:mine", "tallies:"


class _Key(Versioned):
    code: str
    secret: str


def my_room() -> Room | None:
    key = _Key.from_json(storage.get(_ITEM))
    return ROOMS.find_for_teacher(key.code, key.secret) if key else None


def _open() -> None:
    try:
        room = my_room() or ROOMS.open()
        storage.put(_ITEM, _Key(code=room.code, secret=room.secret).to_json())
    except LessonError as error:
        session.put("no room", str(error))


def _close() -> None:
    if room := my_room():
        keep_tallies(room)
        room.end()
    storage.put(_ITEM, None)


def addresses() -> list[str]:
    """Where the room can reach the lesson; none if it listens on this computer alone."""
    return session.current().hosting.room_addresses(listening_on(), st.get_option("server.port"))


@lru_cache(maxsize=64)
def _qr(address: str) -> Html:
    picture = segno.make_qr(address).png_data_uri(scale=12, border=3)
    return tag("img", src=picture, alt=f"QR code for {address}")


def invitation(room: Room | None) -> None:
    first, *others = addresses() or [sharing.link("", {})]
    if room:
        beside = tag("div", tag("p", f"{first}join"), tag("p.code", room.code))
        display.show(tag("div.room", _qr(f"{first}join?room={room.code}"), beside))
        attendance(room)
    else:
        if addresses():
            display.show(tag("div.room", _qr(first), tag("p", first)))
        st.button("Open a room, so that phones can answer", type="primary", on_click=_open)
        if problem := session.get("no room"):
            display.problem(problem)
        elif storage.get(_ITEM):
            display.problem(
                "Your room has ended: it lay idle for an hour, or the server restarted."
            )
        _downloads()
    more = f" If that does not open, try {', '.join(others)}." if others else ""
    display.show(markup.small(session.current().hosting.who_can_reach(listening_on()) + more))


def attendance(room: Room) -> None:
    """How many have joined and answered, kept up to date. It never shows what they answered."""

    @st.fragment(run_every=1)
    def count() -> None:
        with controls.drawing_of("attendance"):
            said = f"{figures.counted(len(room.phones), 'phone')} joined"
            if room.round:
                said = f"{len(room.round.answers):,} of {len(room.phones):,} answered"
                said += ", and the round has closed" if room.round.revealed else ""
            display.show(tag("p.attendance", said, role="status"))
            keep_tallies(room)

    count()
    if room.round and room.round.revealed:
        ask_again(room)


def ask_again(room: Room) -> None:
    def again() -> None:
        room.ask_again()
        settings.update(beat=settings.get("beat", 0) // 2 * 2 or None)  # the beat that asks

    st.button("Ask again", on_click=again)


def badge(room: Room) -> Html:
    """The room's address and code in a corner, for those who come late."""
    [first, *_] = addresses() or [sharing.link("", {})]
    return tag("p.badge", _qr(f"{first}join?room={room.code}"), f"Room {room.code}")


class _Tallies(Versioned):
    csv: str


def keep_tallies(room: Room | None) -> None:
    """Store the tallies in the teacher's browser, where they outlast the room and the server."""
    if room and (rows := list(room.tally_rows())):
        header = ["question", "round", "answer", "right", "count", "share", "revealed"]
        kept = _Tallies(csv=to_csv([header, *rows]).decode())
        storage.put(f"{_TALLIES}{room.opened} {room.code}", kept.to_json())


def _kept() -> list[str]:
    """The saved items, newest day first."""
    return sorted(storage.names(_TALLIES), reverse=True)


def _download(label: str, item: str) -> Html:
    """page.js makes the file from the browser's own copy, so this needs no server."""
    return tag("button.plain", label, type="button", data_download=item)


def _downloads() -> None:
    for item in _kept():
        day, _, code = item.removeprefix(_TALLIES).partition(" ")
        display.show(_download(f"Download the tallies of room {code}, {day}", item))


def download_when_cut_off() -> None:
    """The menu cannot open without the server, so presenter.css then shows this instead."""
    key = _Key.from_json(storage.get(_ITEM))
    with st.container(key="when-cut-off", width="content"):
        for item in [item for item in _kept() if key and item.endswith(key.code)]:
            display.show(_download("Download the tallies", item))


def tools(room: Room | None) -> None:
    _downloads()
    if room:
        st.button("End the room, and keep its tallies", on_click=_close)
    elif _kept():
        with st.expander("Forget the tallies"):
            st.button("Yes, forget them", on_click=_forget_tallies)


def _forget_tallies() -> None:
    for item in _kept():
        storage.put(item, None)
