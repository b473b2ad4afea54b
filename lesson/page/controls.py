"""Controls, which show the session's values and report edits, and their fragments."""

import functools
import re
import time
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeVar

import streamlit as st

from lesson.models.options import spelt
from lesson.models.smoothing import METHODS
from lesson.models.smoothing.model import Model
from lesson.page import display, internals, memory, session, settings, storage
from lesson.page.session import WHOLE_PAGE
from lesson.pictures.live import ALPHA, ALPHA_LABELS, ALPHAS
from lesson.support.errors import LessonError
from lesson.support.figures import plain

Value = TypeVar("Value")
Edit = Callable[[Any], None]

_ALPHA_LABELS = dict(zip(map(float, ALPHAS), ALPHA_LABELS, strict=True))
_serials = count()


@contextmanager
def explained() -> Iterator[None]:
    """Show a LessonError from this block as a message, and go on with the page."""
    try:
        yield
    except LessonError as error:
        display.problem(error)


@contextmanager
def drawing_of(name: str) -> Iterator[None]:
    """Wraps the drawing of a fragment or the page. Afterwards, outdated fragments are redrawn."""
    tab = session.current()
    if not tab.being_drawn:
        memory.free_after_leaving()
    with session.noting_reads(name):
        yield
    if not tab.being_drawn:
        _restore_edits()
        settings.write_address()
        storage.keep_settings()
        if storage.FRAGMENT in tab.outdated:
            display.show(storage.unseen_mark())
        internals.draw_again(None if WHOLE_PAGE in tab.outdated else tab.outdated)


def fragment(key: str, draw: Callable[[], None]) -> None:
    """Draw something that reruns alone when its controls move."""

    st.fragment(_alone, key=key)(key, draw)


def _alone(key: str, draw: Callable[[], None]) -> None:
    with drawing_of(key), explained():
        draw()


@dataclass
class _Control:
    """One control in the browser, and the value that it is known to hold."""

    key: str
    value: object
    shape: object
    edit: Edit
    choices: Sequence[str] = ()

    def restore(self, shown: str | int | bool) -> None:
        """Apply an edit from an earlier session: a text, a tick, or the index of a choice."""
        if type(shown) is int and 0 <= shown < len(self.choices):
            shown = self.choices[shown]
        if not self.choices or (shown in self.choices and shown != self.value):
            self.edit(shown)

    def listen(self) -> None:
        """Report an edit, if the browser's value is not the one that it is known to hold."""
        try:
            value = internals.session_state()[self.key]
        except KeyError:
            return
        if value != self.value:
            self.value = value
            self.edit(value)


_CONTROLS = session.Memo[dict[str, _Control]](dict)  # by name


def _restore_edits() -> None:
    """Apply the edits that this tab's last session never received, once their controls exist."""
    edits = storage.UNSENT_EDITS.get()
    if not edits:
        return
    # The browser knows a control by its CSS class.
    drawn = {re.sub("[^a-zA-Z0-9_-]", "-", name): each for name, each in _CONTROLS.get().items()}
    storage.UNSENT_EDITS.set({name: shown for name, shown in edits.items() if name not in drawn})
    for name, shown in edits.items():
        if name in drawn:
            drawn[name].restore(shown)


def connected(
    name: str, value: object, edit: Edit, shape: object = None, choices: Sequence[str] = ()
) -> dict[str, Any]:
    """The `key` and `on_change` of a control that shows `value` and reports only real edits.

    The browser sends every control's value with every message, so one that it has not yet updated
    would pass for an edit. No control is therefore ever updated: one that must show another value,
    or another `shape`, is replaced, and what the old one repeats is recognised as old.
    """
    tab = session.current()
    controls = _CONTROLS.get()
    if tab.page == "lesson":
        # A teacher's article may hold two parts that each have a control for one setting.
        part = tab.being_drawn[-1]
        name = f"lesson-{part}-{name}"
    else:
        name = f"{tab.page}-{name}"
    shown = controls.get(name)
    if shown is None or (shown.value, shown.shape) != (value, shape):
        key = f"{name}--of-{tab.id}-{next(_serials)}"
        shown = _Control(key, value, shape, edit)
        controls[name] = shown
    shown.edit = edit
    shown.choices = choices
    return {"key": shown.key, "on_change": shown.listen}


def button(label: str, action: Callable[[], object], **options: Any) -> None:
    """A button that first applies every edit made before it was pressed, and then acts."""

    def pressed() -> None:
        for shown in list(_CONTROLS.get().values()):
            shown.listen()
        action()

    st.button(label, on_click=pressed, **options)


def download(
    label: str,
    name: str,
    owner: Value,
    make: Callable[[Value], str | bytes],
    mime: str = "text/plain",
) -> None:
    """A button for a file that is made from `owner` only when it is pressed.

    Streamlit keeps the button after the session ends, so it refers to `owner` only weakly.
    """
    kept = weakref.ref(owner)

    def contents() -> str | bytes:
        alive = kept()
        return make(alive) if alive else b""

    st.download_button(label, contents, name, mime, on_click="ignore")


def pick(
    control: Callable[..., Any],
    label: str,
    name: str,
    value: object,
    titles: Mapping[Any, str],
    edit: Edit,
    **options: Any,
) -> None:
    """A control for choosing among `titles`. Nothing is selected if `value` is not one of them."""
    listed = list(titles.values())
    title = titles.get(value)
    values = dict(zip(listed, titles, strict=True))
    kind = getattr(control, "func", control).__name__  # a partial has its function in `func`
    # Each kind of control has a name of its own for what is selected.
    if kind in ("selectbox", "radio"):
        options["index"] = None if title is None else listed.index(title)
    elif kind == "select_slider":
        options["value"] = title
    else:
        options["default"] = title

    def picked(new: str | None) -> None:
        if new is not None:
            edit(values.get(new, new))  # one that the learner typed in is its own value

    shape = listed if kind == "select_slider" else options.get("disabled")
    control(label, listed, **connected(name, title, picked, shape, listed), **options)


def _changing(name: str, then: Callable[[], None] | None) -> Edit:
    def edit(value: object) -> None:
        if value is not None and settings.faults({name: spelt(value)}):
            return  # a number that was only half typed
        settings.update(**{name: value})
        if then:
            then()

    return edit


def setting(
    control: Callable[..., Any],
    label: str,
    name: str,
    default: Value,
    *limits: Any,
    then: Callable[[], None] | None = None,
    **options: Any,
) -> Value:
    """A field, a switch or a slider for the setting `name`."""
    value: Value = settings.get(name, default)
    connection = connected(name, value, _changing(name, then), limits)
    control(label, *limits, value=value, **connection, **options)
    return value


def choice(
    label: str,
    name: str,
    default: Any,
    titles: Mapping[Any, str],
    control: Callable[..., Any] = st.selectbox,
    then: Callable[[], None] | None = None,
    **options: Any,
) -> Any:
    value = settings.get(name, default)
    pick(control, label, name, value, titles, _changing(name, then), **options)
    return value


def view(label: str, name: str, titles: Mapping[str, str], default: str = "") -> str:
    """A row of buttons that switches between views of a part. Returns the chosen view."""
    control = functools.partial(st.segmented_control, required=True, label_visibility="collapsed")
    return str(choice(label, name, default or next(iter(titles)), titles, control))


def method(
    label: str, name: str, default: type[Model], remarks: Mapping[str, str] = {}
) -> type[Model]:
    titles = {name: each.title + remarks.get(name, "") for name, each in METHODS.items()}
    return METHODS[choice(label, name, default.name, titles)]


def n_slider(name: str, default: int, highest: int = 5, label: str = "Order n") -> int:
    highest = max(highest, settings.get(name, default))  # a link may ask for more
    return setting(st.slider, label, name, default, 1, highest)


def stops(label: str, name: str, default: Value, titles: Mapping[Any, str]) -> Value:
    """A slider with these stops. If a link gives a value between two, it is added as a stop."""
    value = settings.get(name, default)
    if value not in titles:
        titles = dict(sorted({**titles, value: plain(value)}.items()))
    return choice(label, name, default, titles, st.select_slider)  # type: ignore[no-any-return]


def alpha_slider(name: str, default: float, label: str = ALPHA) -> float:
    return float(stops(label, name, default, _ALPHA_LABELS))


def row(name: str) -> Any:
    """Controls side by side, wrapping on a phone."""
    return st.container(horizontal=True, vertical_alignment="bottom", key=f"row-{name}")


def drawer(title: str, name: str, expanded: bool = False) -> Any:
    """A fold. Draw its contents only if it is `.open`, so that a closed one costs nothing."""
    return st.expander(title, expanded, key=f"drawer-{name}", on_change="rerun")


def with_progress(items: Sequence[Value], text: str) -> Iterator[Value]:
    """The items, with a progress bar if they turn out to be slow."""
    slot = st.empty()
    began = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - began > 0.2:
            slot.progress(done / len(items), text)
        yield item
    slot.empty()
