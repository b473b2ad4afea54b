"""The memory that learners' choices take: their own texts, and unusual readings of ours.

Each thing lives only while some learner holds it, and all of them fit in one budget.
"""

from __future__ import annotations

import gc
import threading
import time
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from lesson.corpus.source import Corpus
from lesson.support.errors import LessonError
from lesson.ui import internals
from lesson.ui.state import visit

Value = TypeVar("Value")

# Bytes a token: for its counts and tables, and for the models and trials that compare methods.
COUNTED, STUDIED = 80, 400
GRACE = 30  # seconds after a learner leaves; one who returns later sends their text again


@dataclass(eq=False)
class _Thing:
    key: Hashable
    size: int = 0
    value: Any = None
    making: threading.Lock = field(default_factory=threading.Lock)


_everyone: set[Holdings] = set()
_ledger = threading.RLock()


def _things() -> dict[Hashable, _Thing]:
    return {thing.key: thing for each in _everyone for thing in each.slots.values()}


class Holdings:
    """One learner's things. A slot names a use, and holds only the latest thing put to it."""

    def __init__(self, session: str | None = None, megabytes: int | None = None) -> None:
        self.session = session or internals.session_id()
        self.megabytes = megabytes or visit.visit().hosting.megabytes
        self.slots: dict[Hashable, _Thing] = {}
        self.used_on: dict[Hashable, str] = {}  # by slot: the page that last asked for it
        self.page = ""
        self.last_seen = time.monotonic()

    def get(self, slot: Hashable) -> Any:
        thing = self.slots.get(slot)
        return thing and thing.value

    def hold(self, slot: Hashable, key: Hashable, size: int, make: Callable[[], Value]) -> Value:
        """The thing named `key`, which is made only if nobody has it and `size` bytes are free."""
        self.used_on[slot] = self.page
        if slot in self.slots and self.slots[slot].key != key:
            self.drop(slot)
        with _ledger:
            if not _everyone:
                threading.Thread(target=_sweep_forever, daemon=True).start()
            _everyone.add(self)
            if (thing := self.slots.get(slot)) is None:
                thing = self.slots[slot] = _things().get(key) or _Thing(key)
        try:
            with thing.making:
                if thing.value is None:
                    self._charge(thing, size)
                    thing.value = make()
        finally:
            if thing.value is None:
                self.drop(slot)
        return thing.value  # type: ignore[no-any-return]

    def _charge(self, thing: _Thing, size: int) -> None:
        def left_by(things: Iterable[_Thing]) -> int:
            taken = sum(other.size for other in set(things) if other is not thing)
            return self.megabytes * 10**6 - taken

        with _ledger:
            if size > left_by(_things().values()):
                self._drop_unused()
            if size <= (free := left_by(_things().values())):
                thing.size = size
                return
            most = left_by(self.slots.values())
        needs = f"This needs about {size // 10**6 + 1:,} MB"
        remedy = "Use a shorter text, or words rather than characters"
        if size > most:  # even if everybody else left
            raise LessonError(
                f"{needs}, and the server has only {most // 10**6:,} MB for it. {remedy}, or ask "
                "for a server with a larger --memory."
            )
        raise LessonError(
            f"{needs}, and other learners' texts leave only {free // 10**6:,} MB of the server's "
            f"{self.megabytes:,} MB free. {remedy}, or try again later."
        )

    def _drop_unused(self) -> None:
        """What was counted for other pages can be counted again. The texts themselves stay."""
        elsewhere = [slot for slot, page in self.used_on.items() if page != self.page]
        self.drop(*(slot for slot in elsewhere if not str(slot).startswith("text:")))

    def allow_studies(self, corpus: Corpus) -> None:
        size = STUDIED * (corpus.counts.word_count + 2 * corpus.counts.sentence_count)
        for thing in list(self.slots.values()):
            if getattr(thing.value, "counts", None) is corpus.counts and thing.size < size:
                self._charge(thing, size)

    def drop(self, *slots: Hashable) -> None:
        with _ledger:
            freed = sum(self.slots.pop(slot).size for slot in slots if slot in self.slots)
        if freed > 20 * 10**6:
            gc.collect()  # counts and their models refer to each other


def mine() -> Holdings:
    holdings = visit.mine(Holdings)
    holdings.page = visit.visit().page
    return holdings


def sweep(now: float) -> bool:
    """Drop what learners who have left held. Returns whether anyone holds anything still."""
    with _ledger:
        for holdings in list(_everyone):
            if internals.is_connected(holdings.session):
                holdings.last_seen = now
            elif now - holdings.last_seen > GRACE:
                holdings.slots.clear()
                _everyone.remove(holdings)
        remaining = bool(_everyone)
    gc.collect()
    return remaining


def _sweep_forever() -> None:
    time.sleep(GRACE / 2)
    while sweep(time.monotonic()):
        time.sleep(GRACE / 2)
