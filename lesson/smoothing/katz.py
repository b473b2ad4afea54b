"""Katz's back-off (1987): Good-Turing says how much each small count gives up."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from lesson.smoothing.recursion import USUAL_DISCOUNT, Level, Recursive
from lesson.support.figures import figure
from lesson.text.ids import Floats, Ints

RELIABLE_ABOVE = 5  # Katz's k


def counts_of_counts(counts: Ints, highest: int) -> list[int]:
    """Item c is N(c), the number of n-grams seen c times. Item 0 is 0."""
    return [0, *(int(np.count_nonzero(counts == c)) for c in range(1, highest + 1))]


def good_turing(count: int, having: Sequence[int]) -> Fraction | None:
    """c* = (c + 1) N(c + 1) / N(c).

    >>> good_turing(1, [0, 10, 3])
    Fraction(3, 5)
    """
    return Fraction((count + 1) * having[count + 1], having[count]) if having[count] else None


def _kept(count: int, having: Sequence[int]) -> Fraction | None:
    """c*, rescaled so that the counts up to k alone give up the unseen mass, N(1) / N."""
    adjusted, spared = good_turing(count, having), (RELIABLE_ABOVE + 1) * having[RELIABLE_ABOVE + 1]
    if adjusted is None or spared >= having[1]:
        return None
    kept = (adjusted * having[1] - count * spared) / (having[1] - spared)
    return kept if 0 < kept <= count else None


class Katz(Recursive):
    """As `Backoff`, but each count up to 5 has a discount of its own, and larger ones have none.

    A context whose counts give up nothing would leave 0 for the unseen, so 1 is added to its total.
    """

    name = "katz"
    title = "Katz back-off"
    formula = (
        r"P(w \mid h) = \begin{cases} (c(h\,w) - d_c) / c(h) & \text{if seen} \\ "
        r"\beta(h)\,P(w \mid h') & \text{if not} \end{cases}"
    )
    explanation = (
        "(Count − discount) / total if it was seen. Good-Turing gives the discounts for counts up "
        "to 5, and larger counts have none; if nothing is taken, 1 is added to the total. An "
        "unseen token's weight is the mass taken / what the order below gives to all the unseen. "
        "The unigram spreads what it takes over V."
    )

    def build(self) -> None:
        self.discounts: dict[int, Floats] = {}  # by order, then by count
        self._taken: dict[int, Floats] = {}  # by order, then by context
        super().build()

    def interpolates(self, n: int) -> bool:
        return n == 1

    def _estimate(self, n: int, counts: Ints) -> Floats:
        having = counts_of_counts(counts, RELIABLE_ABOVE + 1)
        discounts, undefined = np.zeros(RELIABLE_ABOVE + 2), []
        listed = ", ".join(f"N({c}) = {having[c]:,}" for c in range(1, len(having)))
        spared = f"6 × {having[6]:,} / {having[1]:,}"
        self.estimates += [
            f"N(c) different {n}-grams have the count c: {listed}. A count c gives up "
            f"(c − c*) / (1 − A), where c* = (c + 1) × N(c + 1) / N(c), and A = 6 × N(6) / N(1)."
        ]
        for count in range(1, RELIABLE_ABOVE + 1):
            kept = _kept(count, having)
            discounts[count] = USUAL_DISCOUNT if kept is None else count - kept
            if kept is None and having[count]:
                undefined.append(str(count))
            elif kept is not None:
                adjusted = f"{count + 1} × {having[count + 1]:,} / {having[count]:,}"
                self.estimates.append(
                    f"d({count}) = ({count} − {adjusted}) / (1 − {spared}) = "
                    f"{figure(discounts[count], 4)}"
                )
        if undefined:
            self.notes.append(
                f"Good-Turing gives no usable discount for {n}-grams with a count of "
                f"{' or '.join(undefined)}, so {USUAL_DISCOUNT} is taken from those."
            )
        return discounts

    def _discount(self, n: int, counts: Ints) -> Floats:
        return self.discounts[n].take(counts, mode="clip")

    def weights(self, n: int, counts: Ints, totals: Ints) -> Floats:
        self.discounts[n] = self._estimate(n, counts)
        taken = self._taken[n] = self.tables.per_context(n, self._discount(n, counts))
        freed: Floats = np.where(taken > 0, taken / totals, 1 / (totals + 1))
        if n == 1:
            return freed
        shorter, contexts = self.levels[-1], self.tables.table(n - 1).contexts
        # The end of a seen n-gram was seen too, so only the unigram needs what lies below it.
        below = self.combine(shorter, contexts, shorter.counts, np.array([self.floor]))
        seen_below = self.tables.per_context(n, np.where(counts, below[self.tables.tails(n)], 0))
        nobody_unseen = self.different_followers(n, counts) == self.vocabulary_size
        return np.where(nobody_unseen, 0, freed / (1 - seen_below))

    def own(self, level: Level, contexts: Ints, counts: Ints) -> Floats:
        gives = level.weights[contexts] > 0
        totals = level.totals[contexts] + (gives & (self._taken[level.n][contexts] == 0))
        shares: Floats = (counts - np.where(gives, self._discount(level.n, counts), 0)) / totals
        return shares

    def working(self, level: Level, context: int, count: int, followers: Ints) -> tuple[str, str]:
        total, taken, weight = (
            followers.sum(),
            self._taken[level.n][context],
            level.weights[context],
        )
        if not weight:
            return f"{count:,} / {total:,}", "0"
        discount = self._discount(level.n, np.array([count]))[0]
        top = f"({count:,} − {figure(discount, 4)})" if discount else f"{count:,}"
        bottom = f"{total:,}" if taken else f"({total:,} + 1)"
        freed = f"{figure(taken, 5) if taken else 1} / {bottom}"
        if level.n > 1:
            left_below = (taken / total if taken else 1 / (total + 1)) / weight
            freed = f"({freed}) / {figure(left_below, 4)}"
        return f"{top} / {bottom}", freed
