"""Back-off: use the longest n-gram that was seen, and a shorter one only when it was not."""

import numpy as np

from lesson.conventions import Convention
from lesson.counting import Searchable
from lesson.smoothing.discounting import checked_discount
from lesson.smoothing.recursion import Level, Recursive
from lesson.support.figures import figure, plain
from lesson.text.ids import Floats, Ints


class StupidBackoff(Recursive):
    """S(w | h) = c(hw) / c(h), or else 0.4 × S(w | shorter h). Nothing is normalised."""

    name = "stupid-backoff"
    gives_probabilities = False
    unseen_weight = 0.4

    def __init__(self, counts: Searchable, order: int | None, convention: Convention) -> None:
        super().__init__(counts, order, convention)
        self.floor = 0.0
        self.notes.append("Stupid back-off gives scores, not probabilities: they do not sum to 1.")

    def interpolates(self, order: int) -> bool:
        return False

    def weights(self, order: int, counts: Ints, totals: Ints) -> Floats:
        return np.full(len(totals), self.unseen_weight)

    def own(self, level: Level, contexts: Ints, counts: Ints) -> Floats:
        return counts / level.totals[contexts]

    def working(self, level: Level, context: int, count: int, followers: Ints) -> tuple[str, str]:
        return f"{count:,} / {followers.sum():,}", plain(self.unseen_weight)


class KatzBackoff(Recursive):
    """Take d from each seen count, and share exactly that mass among the unseen tokens.

    weight(h) = (the mass taken) / (what the shorter context gives to the tokens unseen after h).
    A context that every token has followed has nobody to give to, so it keeps its counts whole.
    The unigram spreads what it takes over all of V, or `<unk>` would be among the likeliest words.
    """

    name = "backoff"

    def __init__(
        self, counts: Searchable, order: int | None, convention: Convention, discount: float = 0.75
    ) -> None:
        self.discount = checked_discount(discount)
        super().__init__(counts, order, convention)

    def interpolates(self, order: int) -> bool:
        return order == 1

    def weights(self, order: int, counts: Ints, totals: Ints) -> Floats:
        different = self.different_followers(order, counts)
        if order == 1:
            return self.discount * different / totals
        shorter, tails = self.levels[-1], self.tables.tails(order)
        # Sums of whole counts, so that a tiny remainder is not lost in rounding.
        seen_below = self.tables.per_context(order, shorter.counts[tails] * (counts > 0))
        below = self.tables.tails(order - 1) if order > 2 else np.zeros(len(totals), int)
        taken_below = self._discounts(shorter, below) * different
        if order == 2:  # the unigram gave some of it back
            taken_below *= 1 - np.count_nonzero(shorter.counts) / self.vocabulary_size
        left_below = (shorter.totals[below] - seen_below + taken_below) / shorter.totals[below]
        weights = self.discount * different / totals / left_below
        return np.where(different == self.vocabulary_size, 0, weights)

    def _discounts(self, level: Level, contexts: Ints) -> Floats:
        return np.where(level.weights[contexts] > 0, self.discount, 0.0)

    def own(self, level: Level, contexts: Ints, counts: Ints) -> Floats:
        return np.maximum(counts - self._discounts(level, contexts), 0) / level.totals[contexts]

    def working(self, level: Level, context: int, count: int, followers: Ints) -> tuple[str, str]:
        total, discount = followers.sum(), plain(self.discount)
        own = f"({count:,} − {discount}) / {total:,}" if count else f"0 / {total:,}"
        taken = f"{discount} × {len(followers):,} / {total:,}"
        if level.order == 1:
            return own, taken
        if not level.weights[context]:
            return f"{count:,} / {total:,}", "0"
        left_below = self.discount * len(followers) / total / level.weights[context]
        return own, f"({taken}) / {figure(left_below, 4)}"
