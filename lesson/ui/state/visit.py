"""The one owner of what a learner has chosen, answered or given.

Controls only show its values and report edits. It notes which fragment read which value, so a
change redraws exactly what depends on it, whichever control or tab made the change.
"""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from lesson.ui import internals
from lesson.ui.hosting import Hosting

Value = TypeVar("Value")

PAGE = "the page"  # the reader that is in no fragment


class Visit:
    """One tab's stay, from its first run until the server forgets it."""

    def __init__(self) -> None:
        self.id = secrets.token_hex(4)
        self.page = ""
        self.hosting = Hosting()
        self.belongings: dict[type, Any] = {}
        self.stale: set[str] = set()
        self._drawing: list[str] = []
        self._read_by: dict[str, set[object]] = {}

    @contextmanager
    def drawing(self, reader: str) -> Iterator[None]:
        if reader == PAGE:
            self._read_by.clear()
            self.stale.clear()
        self._read_by[reader] = set()
        self.stale.discard(reader)
        self._drawing.append(reader)
        try:
            yield
        finally:
            self._drawing.pop()

    @property
    def is_drawing(self) -> bool:
        return bool(self._drawing)

    def read(self, what: object) -> None:
        if self._drawing:
            self._read_by[self._drawing[-1]].add(what)

    def changed(self, *what: object) -> None:
        readers = {reader for reader, read in self._read_by.items() if not read.isdisjoint(what)}
        self.stale |= readers.difference(self._drawing)


def visit() -> Visit:
    state = internals.session_state()
    try:
        return state["visit"]  # type: ignore[no-any-return]
    except KeyError:
        state["visit"] = new = Visit()
        return new


def mine(kind: type[Value]) -> Value:
    """This visit's one instance of a class."""
    belongings = visit().belongings
    if kind not in belongings:
        belongings[kind] = kind()
    return belongings[kind]  # type: ignore[no-any-return]


class Watched(Generic[Value]):
    """Values by name, whose readers are drawn again when they change."""

    def __init__(self) -> None:
        self._visit = visit()
        self._values: dict[str, Value] = {}

    def get(self, name: str) -> Value | None:
        self._visit.read((self, name))
        return self._values.get(name)

    def all(self) -> Mapping[str, Value]:
        self._visit.read(self)
        return self._values

    def set(self, name: str, value: Value | None) -> None:
        """None removes it."""
        if value == self._values.get(name):
            return
        if value is None:
            del self._values[name]
        else:
            self._values[name] = value
        self._visit.changed(self, (self, name))


class _Passing(Watched[Any]):
    pass


def passing() -> Watched[Any]:
    """What need not outlast the visit, such as an open hint."""
    return mine(_Passing)
