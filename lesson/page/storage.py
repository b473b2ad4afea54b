"""What the learner's browser stores. The server has a copy for as long as the session lasts.

Another tab may change an item at any time. So the browser numbers the changes that it reports,
and each write from here carries the last number received. The browser drops a write to an item
that has changed since that number, and an old tab cannot overwrite a newer answer.
"""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from lesson.page import session, settings
from lesson.quiz.progress import Record

_ANSWERS = ("quiz:", "practice:", "exam:")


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


def get(name: str) -> str | None:
    return session.get(name, "stored")  # type: ignore[no-any-return]


def names(*prefixes: str) -> list[str]:
    return [name for name in session.everything("stored") if name.startswith(prefixes)]


def put(name: str, item: str | None) -> None:
    if item != session.current().values["stored"].get(name):
        numbers = session.private("storage")
        numbers["written"] = numbers.get("written", 0) + 1
        session.private("writes")[name] = numbers["written"], received(), item
        session.put(name, item, "stored")


def received() -> int:
    """The number of the latest change that the browser has reported."""
    return int(session.private("storage").get("received", 0))


def receive(changes: Changes) -> None:
    if changes.session != session.current().id:
        return
    if (arrival := changes.arrival) and not received():
        session.put("came with items", arrival.has_items or None)
        if session.current().page != "present":  # a move made unseen could give an answer away
            session.put("unsent edits", arrival.edits)
            settings.update_privately(**settings.checked(arrival.settings)[0])
    for name, (number, item) in changes.items.items():
        if number > received():
            session.private("writes").pop(name, None)
            session.put(name, item, "stored")
    session.private("storage")["received"] = max(received(), changes.latest)
    session.put("storage is blocked", changes.blocked or None)


def for_browser() -> dict[str, Any]:
    session.everything("stored")  # so that any write makes the caller send this again
    return {
        "session": session.current().id,
        "received": received(),
        "writes": session.private("writes"),
        "settings": session.get("not in the address") or {},
    }


def is_blocked() -> bool:
    """Whether the browser refuses to store, so that everything ends with the page."""
    return bool(session.get("storage is blocked"))


def _kind_of_answers() -> session.Kind:
    """What is answered at the projector is the class's, and is not kept as the teacher's own."""
    return "temporary" if session.current().page == "present" else "stored"


def record(name: str) -> Record:
    return Record.from_json(session.get(name, _kind_of_answers())) or Record()


def keep(name: str, new: Record | None) -> None:
    write = put if _kind_of_answers() == "stored" else session.put
    write(name, new.to_json() if new else None)


def _answers(*prefixes: str) -> Mapping[str, str]:
    items = session.everything(_kind_of_answers()).items()
    return {name: item for name, item in items if name.startswith(prefixes)}


def records() -> tuple[dict[str, Record], int]:
    """Every answer, and how many more this release cannot read."""
    found = {name: Record.from_json(item) for name, item in _answers(*_ANSWERS).items()}
    readable = {name: each for name, each in found.items() if each}
    return readable, len(found) - len(readable)


def forget(*prefixes: str) -> None:
    for name in _answers(*prefixes):
        keep(name, None)
