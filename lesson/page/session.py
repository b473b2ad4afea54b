"""Everything that the server knows about one open tab. It lives in Streamlit's session state.

Controls only show these values and report edits. The session notes which fragment read which
value, so a change redraws exactly the fragments that depend on it, wherever it was made.
"""

import secrets
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from lesson.page import internals
from lesson.page.hosting import Hosting

# Settings are also in the address, and stored items in the browser. The rest ends with the session.
Kind = Literal["temporary", "setting", "stored"]

WHOLE_PAGE = "the whole page"  # stands for a fragment's name, outside any fragment


@dataclass(eq=False)
class Session:
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    page: str = ""
    hosting: Hosting = field(default_factory=Hosting)
    values: dict[Kind, dict[str, Any]] = field(default_factory=lambda: defaultdict(dict))
    # For each module that needs it, what it must remember and no fragment shows.
    private: dict[str, dict[Any, Any]] = field(default_factory=lambda: defaultdict(dict))
    being_drawn: list[str] = field(default_factory=list)  # fragments, the outermost first
    read_by: dict[str, set[Hashable]] = field(default_factory=dict)
    outdated: set[str] = field(default_factory=set)


def current() -> Session:
    state = internals.session_state()
    try:
        return state["session"]  # type: ignore[no-any-return]
    except KeyError:
        state["session"] = new = Session()
        return new


def private(owner: str) -> dict[Any, Any]:
    return current().private[owner]


def get(name: str, kind: Kind = "temporary") -> Any:
    return _read((kind, name)).values[kind].get(name)


def everything(kind: Kind) -> Mapping[str, Any]:
    return _read(kind).values[kind]


def _read(what: Hashable) -> Session:
    if (me := current()).being_drawn:
        me.read_by[me.being_drawn[-1]].add(what)
    return me


def put(name: str, value: object, kind: Kind = "temporary") -> None:
    """None removes the value."""
    me = current()
    if value == me.values[kind].get(name):
        return
    if value is None:
        del me.values[kind][name]
    else:
        me.values[kind][name] = value
    readers = {each for each, read in me.read_by.items() if kind in read or (kind, name) in read}
    me.outdated |= readers.difference(me.being_drawn)


@contextmanager
def noting_reads(fragment: str) -> Iterator[None]:
    me = current()
    if fragment == WHOLE_PAGE:
        me.read_by.clear()
        me.outdated.clear()
    me.read_by[fragment] = set()
    me.outdated.discard(fragment)
    me.being_drawn.append(fragment)
    try:
        yield
    finally:
        me.being_drawn.pop()
