"""Discounting: take a little from every seen count, and interpolate with what was taken.

    P(w | h) = (c(hw) − D) / c(h)  +  (all that was taken from h) / c(h) × P(w | shorter h)

The three methods differ only in D, and in what the lower orders count.
"""

from functools import partial

import numpy as np

from lesson.conventions import Convention
from lesson.counting import Searchable
from lesson.smoothing.recursion import Level, Recursive
from lesson.support.errors import LessonError
from lesson.support.figures import figure, plain
from lesson.text.ids import Floats, Ints

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


def checked_discount(discount: float) -> float:
    if not 0 < discount < 1:
        raise LessonError(f"The discount must be above 0 and below 1; not {discount}.")
    return discount


class AbsoluteDiscounting(Recursive):
    """The same D from every count."""

    name = "absolute-discounting"

    def __init__(
        self, counts: Searchable, order: int | None, convention: Convention, discount: float = 0.75
    ) -> None:
        self.discount = checked_discount(discount)
        self.discounts: dict[int, Floats] = {}  # by order: D for a count of 0, 1, 2, 3 or more
        super().__init__(counts, order, convention)

    def discounts_for(self, order: int, counts: Ints) -> tuple[float, ...]:
        return (self.discount,) * 3

    def weights(self, order: int, counts: Ints, totals: Ints) -> Floats:
        discounts = self.discounts[order] = np.array([0, *self.discounts_for(order, counts)])
        taken = self.tables.per_context(order, counts, partial(discounts.take, mode="clip"))
        taken /= totals
        return taken

    def own(self, level: Level, contexts: Ints, counts: Ints) -> Floats:
        taken = self.discounts[level.order].take(counts, mode="clip")
        return (counts - taken) / level.totals[contexts]

    def working(self, level: Level, context: int, count: int, followers: Ints) -> tuple[str, str]:
        discounts, total = self.discounts[level.order], followers.sum()
        sizes, how_many = np.unique(discounts.take(followers, mode="clip"), return_counts=True)
        taken = " + ".join(f"{_short(d)} × {n:,}" for d, n in zip(sizes, how_many, strict=True))
        kept = f"({count:,} − {_short(discounts[min(count, 3)])})" if count else "0"
        return f"{kept} / {total:,}", f"({taken}) / {total:,}"


def _short(discount: float) -> str:
    return min(plain(discount), figure(discount, 4), key=len)


class KneserNey(AbsoluteDiscounting):
    """The lower orders matter only after a new context, so they count contexts, not occurrences."""

    name = "kneser-ney"

    def counts_for(self, order: int) -> Ints:
        if order == self.order:
            return super().counts_for(order)
        return self.tables.continuations(order, self.convention.start, self.convention.end)

    def _shorter_context(self, order: int) -> str:
        note = (
            f"{super()._shorter_context(order)}. There it uses continuation counts, so its values "
            f"are not those of Kneser-Ney with n = {order}"
        )
        if not self.convention.start:
            note += (
                f". Without <s>, nothing stands before a {order}-gram that only opens sentences, "
                "so it counts as 0 and can rank last"
            )
        return note


class ModifiedKneserNey(KneserNey):
    """One D each for counts of 1, 2, and 3 or more, estimated for every order.

    With t[j] n-grams of count j and Y = t[1] / (t[1] + 2 t[2]):  D[j] = j − (j+1) Y t[j+1] / t[j]
    (Chen and Goodman, 1998).
    """

    name = "modified-kneser-ney"

    def discounts_for(self, order: int, counts: Ints) -> tuple[float, ...]:
        t = [0, *(int(np.count_nonzero(counts == j)) for j in (1, 2, 3, 4))]
        if t[1] and t[2] and t[3]:
            # One division of whole numbers, so that an estimate of exactly 0 is in range.
            discounts = tuple(
                j - (j + 1) * t[1] * t[j + 1] / ((t[1] + 2 * t[2]) * t[j]) for j in (1, 2, 3)
            )
            if min(discounts) >= 0:
                if not t[4]:
                    self.notes.append(
                        f"No {order}-gram has a count of exactly 4, so the estimated discount for "
                        "counts of 3 or more is exactly 3. A count of 3 then keeps nothing of its "
                        "own, and can rank below rarer ones: the estimate needs more text."
                    )
                return discounts
        self.notes.append(
            f"The {order}-gram counts give no usable discounts, so 0.5, 1 and 1.5 are used."
        )
        return FALLBACK_DISCOUNTS
