"""Controls that are tied to a setting, and the fragment that holds them."""

import functools
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import streamlit as st

from lesson.errors import LessonError
from lesson.figures import plain
from lesson.ui import safe, settings

Value = TypeVar("Value")

_ALPHAS = {float(f"{digit}e{power}") for power in range(-3, 1) for digit in range(1, 10)}
_ALPHAS |= {0.0, 10.0, 20.0, 50.0, 100.0}
_ALPHA_LABELS = {alpha: plain(alpha) for alpha in sorted(_ALPHAS)}


@contextmanager
def explained() -> Iterator[None]:
    """Bad input ends this block with its message; the controls around it stay."""
    try:
        yield
    except LessonError as error:
        safe.problem(error)


def fragment(key: str, draw: Callable[[], None]) -> None:
    """Draw something that reruns alone when its controls move."""

    @st.fragment(key=key)
    @functools.wraps(draw)
    def alone() -> None:
        with explained():
            draw()
        settings.write_address()

    alone()


def hold(key: str, value: object) -> str:
    """Make a control show this value, without disturbing one that already does."""
    key = f"{st.session_state['page']}-{key}"  # Streamlit forgets a control between pages
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return key


def bound(
    control: Callable[..., Any],
    label: str,
    name: str,
    value: Value,
    *arguments: Any,
    variant: object = "",
    then: Callable[[], None] | None = None,
    **options: Any,
) -> Value:
    """A control that shows `value` and changes the setting `name`.

    Streamlit takes a slider whose range changes for a new one, so `variant` must name the range.
    """
    key = hold(f"{name}{variant}", value)

    def changed() -> None:
        settings.update(**{name: st.session_state[key]})
        if then:
            then()

    control(label, *arguments, key=key, on_change=changed, **options)
    return value


def setting(
    control: Callable[..., Any], label: str, name: str, default: Value, *more: Any, **options: Any
) -> Value:
    value: Value = settings.get(name, default)
    return bound(control, label, name, value, *more, **options)


def choice(label: str, name: str, default: str, titles: Mapping[Any, str], **options: Any) -> Any:
    control = options.pop("control", st.selectbox)
    return setting(control, label, name, default, list(titles), format_func=titles.get, **options)


def view(label: str, name: str, titles: Mapping[str, str], default: str = "") -> str:
    """One of a few ways to look at a part; the first, unless another is the default."""
    control = functools.partial(st.segmented_control, required=True, label_visibility="collapsed")
    return str(choice(label, name, default or next(iter(titles)), titles, control=control))


def order_slider(name: str, default: int, highest: int = 5) -> int:
    highest = max(highest, settings.get(name, default))
    return setting(st.slider, "Order n", name, default, 1, highest, variant=highest)


def alpha_slider(name: str, default: float) -> float:
    """A link may bring an α between the steps, which then becomes a step."""
    alpha = float(settings.get(name, default))
    labels, extra = _ALPHA_LABELS, ""
    if alpha not in labels:
        labels, extra = dict(sorted((labels | {alpha: plain(alpha)}).items())), str(alpha)
    steps = list(labels)
    return bound(
        st.select_slider, "Smoothing α", name, alpha, steps, variant=extra, format_func=labels.get
    )


def row(name: str) -> Any:
    """Controls side by side, wrapping on a phone."""
    return st.container(horizontal=True, vertical_alignment="bottom", key=f"row-{name}")


def drawer(title: str, name: str) -> Any:
    """Depth behind a click. Its contents cost nothing until it is `.open`."""
    return st.expander(title, key=f"drawer-{name}", on_change="rerun")


def with_progress(items: Sequence[Value], text: str) -> Iterator[Value]:
    """The items, with a progress bar if they turn out to be slow."""
    slot, began = st.empty(), time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - began > 0.2:
            slot.progress(done / len(items), text)
        yield item
    slot.empty()
