"""What the learner's browser stores. The server has a copy for as long as the session lasts.

Another tab may change an item at any time. So the browser numbers the changes that it reports,
and each write from here carries the last number received. The browser drops a write to an item
that has changed since that number, and an old tab cannot overwrite a newer answer.
"""

import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from pydantic import BaseModel

from lesson.page import session, settings
from lesson.page.session import Field, Memo
from lesson.pictures.markup import Html, tag
from lesson.quiz.practice.history import History

FRAGMENT = "connection"  # the one that sends the writes


class Arrival(BaseModel):
    """What a tab brings to a new session."""

    has_items: bool
    edits: dict[str, str | int | bool]  # by control: those that the last session never received
    settings: dict[str, str]  # those that the address does not hold


class Changes(BaseModel):
    """From storage.js."""

    session: str
    latest: int  # the number of the latest change
    items: dict[str, tuple[int, str | None]]  # each with the number of its change
    blocked: bool
    arrival: Arrival | None = None


class _Write(NamedTuple):
    """storage.js reads these three in this order."""

    number: int
    received: int  # the latest change that the server knew of when it wrote
    item: str | None  # None removes it


@dataclass
class _Exchange:
    """How far the server and the browser have got with each other."""

    received: int = 0  # the number of the browser's latest change
    written: int = 0  # the number of our latest write
    writes: dict[str, _Write] = field(default_factory=dict)  # the latest to each item


@dataclass(frozen=True)
class Download:
    id: str  # so that the browser saves it only once
    name: str
    text: str


CAME_WITH_ITEMS = Field(False)  # whether the browser had stored anything when the session began
PROGRESS_LOADED = Field("")  # what came of loading a file of progress
DOWNLOAD = Field[Download | None](None)
UNSENT_EDITS = Field[Mapping[str, str | int | bool]]({})  # of `Arrival`, until they are applied
_KEPT_SETTINGS = Field[Mapping[str, str]]({})  # those that the address does not hold
_IS_BLOCKED = Field(False)
_EXCHANGE = Memo(_Exchange)


def get(name: str) -> str | None:
    return session.get(name, "stored")  # type: ignore[no-any-return]


def names(*prefixes: str) -> list[str]:
    return list(session.starting_with(prefixes, "stored"))


def put(name: str, item: str | None) -> None:
    """None removes the item."""
    # Not `get`, which would have the writer drawn again whenever the item changes.
    if item == session.current().values["stored"].get(name):
        return
    exchange = _EXCHANGE.get()
    exchange.written += 1
    exchange.writes[name] = _Write(exchange.written, exchange.received, item)
    session.put(name, item, "stored")


def keep_settings() -> None:
    """Have the tab keep the settings that the address does not hold. This counts as a write."""
    hidden = settings.not_in_address()
    if hidden != _KEPT_SETTINGS.get():
        _EXCHANGE.get().written += 1
        _KEPT_SETTINGS.set(hidden)


def offer(name: str, text: str) -> None:
    """Have the browser download a file. Streamlit's button would miss the latest typing."""
    DOWNLOAD.set(Download(secrets.token_hex(4), name, text))


def received() -> int:
    """The number of the latest change that the browser has reported."""
    return _EXCHANGE.get().received


def receive(changes: Changes) -> None:
    if changes.session != session.current().id:
        return
    exchange = _EXCHANGE.get()
    if changes.arrival and not exchange.received:
        _arrive(changes.arrival)
    for name, (number, item) in changes.items.items():
        if number > exchange.received:  # the browser resends a change until it is confirmed
            exchange.writes.pop(name, None)
            session.put(name, item, "stored")
    exchange.received = max(exchange.received, changes.latest)
    _IS_BLOCKED.set(changes.blocked)


def _arrive(arrival: Arrival) -> None:
    CAME_WITH_ITEMS.set(arrival.has_items)
    if session.current().page != "present":  # a move made unseen could give an answer away
        UNSENT_EDITS.set(arrival.edits)
        valid, _ = settings.checked(arrival.settings)
        settings.update_privately(**valid)
        keep_settings()  # at once, because the tab drops its own copy when we confirm its arrival


def for_browser() -> dict[str, Any]:
    """What storage.js is sent. The caller is drawn again after any write, to send that too."""
    session.watch_everything("stored")
    exchange = _EXCHANGE.get()
    download = DOWNLOAD.get()
    return {
        "session": session.current().id,
        "received": exchange.received,
        "download": asdict(download) if download else None,
        "written": exchange.written,
        "writes": exchange.writes,
        "kept": {"edits": dict(UNSENT_EDITS.get()), "settings": dict(_KEPT_SETTINGS.get())},
    }


def is_blocked() -> bool:
    """Whether the browser refuses to store, so that everything ends with the page."""
    return _IS_BLOCKED.get()


def latest_write() -> int:
    """Its number. storage.js knows the number of the latest that it has carried out."""
    return _EXCHANGE.get().written


class _Answers:
    """What is answered at the projector is the class's, and is not kept as the teacher's own."""

    @property
    def _kind(self) -> session.Kind:
        return "stored" if keeps_answers() else "temporary"

    def get(self, name: str) -> str | None:
        return session.get(name, self._kind)  # type: ignore[no-any-return]

    def starting_with(self, prefixes: tuple[str, ...]) -> dict[str, str]:
        return session.starting_with(prefixes, self._kind)

    def put(self, name: str, item: str | None) -> None:
        if keeps_answers():
            put(name, item)
        else:
            session.put(name, item, "temporary")


def keeps_answers() -> bool:
    return session.current().page != "present"


history = History(_Answers())


def saved_mark() -> Html:
    """storage.js has it say whether the browser has stored all that was sent so far."""
    return tag("span.saved-mark", data_write=latest_write(), data_session=session.current().id)


def unseen_mark() -> Html:
    """Tells controls.js that a write is on its way, so that it keeps the edit that caused it."""
    return tag("div.on-its-way", saved_mark())
