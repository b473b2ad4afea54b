"""Take a little from every seen count, and interpolate with what was taken.

P(w | h) = (c(hw) − D) / c(h)  +  (all that was taken from h) / c(h) × P(w | shorter h)
"""

from functools import partial
from typing import ClassVar, Literal

import numpy as np

from lesson.smoothing.recursion import Level, Recursive
from lesson.support.figures import figure, plain
from lesson.text.ids import Floats, Ints


class AbsoluteDiscounting(Recursive):
    """The same D from every count."""

    name = "absolute-discounting"
    title = "Absolute discounting"
    formula = r"P(w \mid h) = \frac{\max(c(h\,w) - d, 0) + d\,T(h)\,P(w \mid h')}{c(h)}"
    explanation = (
        "Own share: (count − discount) / total. Weight: each discount × the number of followers "
        "that gave it up, / total."
    )
    parameter: ClassVar[Literal["discount"] | None] = "discount"

    def build(self) -> None:
        self.discounts: dict[int, Floats] = {}  # by order: D for a count of 0, 1, 2, 3 or more
        super().build()

    def discounts_for(self, n: int, counts: Ints) -> tuple[float, ...]:
        return (self.discount,) * 3

    def weights(self, n: int, counts: Ints, totals: Ints) -> Floats:
        discounts = self.discounts[n] = np.array([0, *self.discounts_for(n, counts)])
        taken = self.tables.per_context(n, counts, partial(discounts.take, mode="clip"))
        taken /= totals
        return taken

    def own(self, level: Level, contexts: Ints, counts: Ints) -> Floats:
        taken = self.discounts[level.n].take(counts, mode="clip")
        return (counts - taken) / level.totals[contexts]

    def working(self, level: Level, context: int, count: int, followers: Ints) -> tuple[str, str]:
        discounts, total = self.discounts[level.n], followers.sum()
        sizes, how_many = np.unique(discounts.take(followers, mode="clip"), return_counts=True)
        taken = " + ".join(f"{_short(d)} × {k:,}" for d, k in zip(sizes, how_many, strict=True))
        kept = f"({count:,} − {_short(discounts[min(count, 3)])})" if count else "0"
        return f"{kept} / {total:,}", f"({taken}) / {total:,}"


def _short(discount: float) -> str:
    return min(plain(discount), figure(discount, 4), key=len)
