"""A prediction as bars that sum to 1."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lesson.smoothing.model import Prediction, Row
from lesson.support import figures
from lesson.support.errors import quoted
from lesson.text.tokens import visible
from lesson.ui.views import charts, safe

SHOWN = 10
UNDEFINED = (
    "Nothing ever follows this context, so every probability is 0/0: undefined. "
    "Raise α above 0, or shorten the context."
)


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


class Chart(NamedTuple):
    """Ready to draw, and small enough to keep."""

    spec: charts.Spec
    data: dict[str, Sequence[Any]]
    described: str
    table: safe.Html
    tokens: dict[str, str]  # by label

    def draw(self, **options: Any) -> None:
        charts.draw(self.spec, self.data, self.described, **options)
        safe.show(self.table)


def chart_of(
    prediction: Prediction,
    bars: Sequence[Bar],
    marked: str = "",
    top: float = 0,
    alpha: float | None = None,
) -> Chart:
    """With `alpha` it is the widget's: each bar can be clicked, and shows what α added to it."""
    quantity = "probability" if prediction.model.gives_probabilities else "score"
    rows = [[bar.label, f"{bar.seen:,}", figures.probability(bar.value)] for bar in bars]
    texts = [
        f"{value} ({seen})" + (" ◀" if name == visible(marked) else "")
        for name, seen, value in rows
    ]
    data = charts.bar_data([bar.label for bar in bars], [bar.value for bar in bars], texts, top)
    shares: tuple[str, ...] = ()
    if alpha is not None:
        below = prediction.context_count + alpha * prediction.model.vocabulary_size
        shares, data["part"] = ("counted", "added by α"), [bar.seen / below for bar in bars]
        for row, bar in zip(rows, bars, strict=True):
            row += [figures.probability(part / below) for part in (bar.seen, alpha * bar.size)]
    leaders = ", ".join(f"{name} {value}" for name, _, value, *_ in rows[:3])
    total = figures.probability(sum(bar.value for bar in bars))
    rows.append(["sum", f"{prediction.context_count:,}", total, *[""] * len(shares)])
    return Chart(
        charts.bars(len(bars), f"{quantity} (count)", shares, clickable=bool(shares)),
        data,
        f"Bar chart. {heading(prediction)}, the first bars are {leaders}.",
        charts.as_table("The bars", ["token", "count", quantity, *shares], rows),
        {bar.label: bar.token for bar in bars if bar.token},
    )
