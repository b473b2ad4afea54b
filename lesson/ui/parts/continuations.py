"""Words that are frequent, yet follow few others."""

from lesson.experiments import studies
from lesson.pictures import bars, markup
from lesson.pictures.markup import tag
from lesson.support import figures
from lesson.support.errors import quoted
from lesson.text.tokens import visible
from lesson.ui.parts.part import Part
from lesson.ui.state import settings
from lesson.ui.state.studied import worked_on
from lesson.ui.views import safe


def continuations() -> None:
    corpus, counted = worked_on()
    narrow, wide = studies.habits(corpus.counts)
    habits = list(dict.fromkeys([*narrow, wide]))
    first, token = narrow[0], quoted(visible(narrow[0].token))
    story = (
        f"{token} occurs {figures.counted(first.occurrences, 'time')}, "
        f"{first.after_usual:,} of them after {quoted(visible(first.usual))}. "
        f"It follows {figures.counted(first.different, 'different token')}."
    )
    if wide.different > first.different:
        story += (
            f" {quoted(visible(wide.token))} is no commoner ({wide.occurrences:,}), yet follows "
            f"{wide.different:,}. After a new context, it is the better bet."
        )
    top, rows = bars.round_top(max(habit.occurrences for habit in habits)), []
    for habit in habits:
        pieces = (
            bars.piece("lower2", [habit.different], top),
            bars.piece("outline", [habit.occurrences], top),
        )
        text = f"{habit.different:,} in {habit.occurrences:,}"
        rows.append(bars.row(visible(habit.token), pieces, text))
    key = [("lower2", "different tokens before it"), ("outline", "occurrences")]
    safe.show(
        tag("p", story),
        bars.chart("Different tokens before each, in its occurrences", rows, top, key),
        markup.small(
            "Found among the 1,000 commonest tokens. A sentence's start counts as one token "
            f"before. {counted}"
        ),
    )


PARTS = {
    "continuations": Part("Continuation counts", "smoothing", continuations, settings.CORPUS),
}
