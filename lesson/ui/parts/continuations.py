"""Words that are frequent, yet follow few others."""

from lesson.experiments import studies
from lesson.support import figures
from lesson.support.errors import quoted
from lesson.text.tokens import visible
from lesson.ui.parts.part import Part
from lesson.ui.state import settings
from lesson.ui.state.studied import worked_on
from lesson.ui.views import charts, safe
from lesson.ui.views.safe import tag


def continuations() -> None:
    corpus, counted = worked_on()
    narrow, wide = studies.habits(corpus.counts)
    habits, names = (
        list(dict.fromkeys([*narrow, wide])),
        ("occurrences", "different tokens before it"),
    )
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
    safe.show(tag("p", story))
    values = [number for habit in habits for number in (habit.occurrences, habit.different)]
    charts.draw(
        charts.paired_bars(names, "count", len(habits)),
        {
            "label": [visible(habit.token) for habit in habits for _ in names],
            "series": names * len(habits),
            "value": values,
            "text": [f"{value:,}" for value in values],
        },
        f"Bar chart. {story}",
    )
    safe.show(
        safe.small(
            "Found among the 1,000 commonest tokens. A sentence's start counts as one token "
            f"before. {counted}"
        ),
        charts.as_table(
            "Continuation counts",
            ["token", *names, "usually after"],
            [
                [
                    visible(h.token),
                    f"{h.occurrences:,}",
                    f"{h.different:,}",
                    f"{visible(h.usual)} ({h.after_usual:,})",
                ]
                for h in habits
            ],
        ),
    )


PARTS = {
    "continuations": Part("Continuation counts", "smoothing", continuations, settings.CORPUS),
}
