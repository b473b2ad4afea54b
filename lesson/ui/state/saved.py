"""What the learner's browser keeps. The server has a copy, for as long as the visit lasts.

The browser numbers the changes that it reports: what it held on arrival, and what other tabs do.
Each write says how many the server had heard, and the browser refuses one made in ignorance.
"""

from pydantic import BaseModel

from lesson.quiz.progress import Record
from lesson.ui.state import settings
from lesson.ui.state.visit import Watched, mine, passing, visit

_ANSWERS = ("quiz:", "practice:", "exam:")


class Arrival(BaseModel):
    """What a tab brings to a new visit."""

    has_items: bool
    edits: dict[str, str | int | bool]  # by control: those that the last visit never heard
    settings: dict[str, str]  # those that the address does not hold


class News(BaseModel):
    """From storage.js."""

    visit: str
    clock: int
    items: dict[str, tuple[int, str | None]]  # each with the clock at its change
    blocked: bool
    arrival: Arrival | None = None


class Saved(Watched[str]):
    def __init__(self) -> None:
        super().__init__()
        self.heard = 0
        self._serial = 0
        self._writes: dict[str, tuple[int, int, str | None]] = {}

    def set(self, name: str, value: str | None) -> None:
        if value != self._values.get(name):
            self._serial += 1
            self._writes[name] = self._serial, self.heard, value
            super().set(name, value)

    def hear(self, news: News) -> None:
        if news.visit != self._visit.id:
            return
        if news.arrival and not self.heard:
            passing().set("came with items", news.arrival.has_items or None)
            if self._visit.page != "present":  # a move made unseen could give an answer away
                passing().set("unheard edits", news.arrival.edits)
                settings.update_unaddressed(**settings.checked(news.arrival.settings)[0])
        for name, (when, item) in news.items.items():
            if when > self.heard:
                self._writes.pop(name, None)
                super().set(name, item)
        self.heard = max(self.heard, news.clock)
        passing().set("blocked", news.blocked or None)

    def for_browser(self) -> dict[str, object]:
        self.all()
        return {"visit": self._visit.id, "heard": self.heard, "writes": self._writes}


def saved() -> Saved:
    return mine(Saved)


def is_blocked() -> bool:
    """Whether the browser refuses to store, so that everything ends with the page."""
    return bool(passing().get("blocked"))


class _Projected(Watched[str]):
    """What is answered at the projector is the room's, not the teacher's own, and is not kept."""


def _answers() -> Watched[str]:
    return mine(_Projected) if visit().page == "present" else saved()


def record(name: str) -> Record:
    return Record.from_json(_answers().get(name)) or Record()


def keep(name: str, new: Record | None) -> None:
    _answers().set(name, new.to_json() if new else None)


def records() -> tuple[dict[str, Record], int]:
    """Every answer, and how many more this release cannot read."""
    found = {
        n: Record.from_json(item) for n, item in _answers().all().items() if n.startswith(_ANSWERS)
    }
    readable = {name: each for name, each in found.items() if each}
    return readable, len(found) - len(readable)


def forget(*prefixes: str) -> None:
    for name in [name for name in _answers().all() if name.startswith(prefixes)]:
        _answers().set(name, None)
