"""A prediction as bars that sum to 1."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import streamlit as st

from lesson import figures
from lesson.errors import quoted
from lesson.smoothing.model import Prediction, Row
from lesson.tokens import visible
from lesson.ui import charts, safe

SHOWN = 10


class Bar(NamedTuple):
    label: str
    seen: int
    value: float
    token: str  # empty for the bar of all others
    size: int = 1  # the tokens that it stands for


def bars_of(prediction: Prediction, rows: Sequence[Row] | None = None) -> list[Bar]:
    """The top tokens, or those given, and one bar for all the others."""
    size = len(prediction.ids)
    if rows is None:
        rows = prediction.top(size if size <= SHOWN + 1 else SHOWN - 1)
    bars = [Bar(visible(row.token), row.count, row.probability or 0, row.token) for row in rows]
    if others := size - len(rows):
        seen = prediction.context_count - sum(bar.seen for bar in bars)
        value = float(prediction.probabilities.sum()) - sum(bar.value for bar in bars)
        bars.append(Bar(f"all {others:,} others", seen, value if value > 1e-14 else 0, "", others))
    return bars


def heading(prediction: Prediction) -> str:
    context = prediction.model.counts.tokenizer.label(prediction.context)
    return f"After {quoted(context)}" if context else "With no context"


def draw(
    prediction: Prediction,
    bars: Sequence[Bar],
    axis: str = "probability (count)",
    alpha: float | None = None,
    marked: str = "",
    top: float = 0,
    choose: Callable[[str], None] | None = None,
) -> None:
    """With `alpha`, each bar is split into the share that was counted and the share it added."""
    values = [figures.probability(bar.value) for bar in bars]
    texts = [
        f"{v} ({bar.seen:,}){' ◀' * (bar.label == visible(marked))}"
        for v, bar in zip(values, bars, strict=True)
    ]
    data = charts.bar_data([bar.label for bar in bars], [bar.value for bar in bars], texts, top)
    header = ["token", "count", axis.removesuffix(" (count)")]
    rows = [[bar.label, f"{bar.seen:,}", value] for bar, value in zip(bars, values, strict=True)]
    shares: tuple[str, ...] = ()
    if alpha is not None:
        below = prediction.context_count + alpha * prediction.model.vocabulary_size
        shares, data["part"] = ("counted", "added by α"), [bar.seen / below for bar in bars]
        header += shares
        for row, bar in zip(rows, bars, strict=True):
            row += [figures.probability(part / below) for part in (bar.seen, alpha * bar.size)]

    options: dict[str, Any] = {}
    if choose:

        def clicked() -> None:
            tokens = {bar.label: bar.token for bar in bars if bar.token}
            for point in st.session_state["bars"].selection.bar:
                if point["label"] in tokens:
                    choose(tokens[point["label"]])

        options = {"key": "bars", "on_select": clicked}
    leaders = ", ".join(
        f"{bar.label} {value}" for bar, value in zip(bars[:3], values, strict=False)
    )
    described = f"Bar chart. {heading(prediction)}, the first bars are {leaders}."
    charts.draw(charts.bars(len(bars), axis, shares, bool(choose)), data, described, **options)
    total = figures.probability(sum(bar.value for bar in bars))
    safe.show(
        charts.as_table(
            "The bars",
            header,
            [*rows, ["sum", f"{prediction.context_count:,}", total, *[""] * len(shares)]],
        )
    )
