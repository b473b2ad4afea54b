"""Back-off: use the longest n-gram that was seen, and a shorter one only when it was not."""

import numpy as np

from lesson.smoothing.recursion import Level, Recursive
from lesson.support.figures import figure, plain
from lesson.text.ids import Floats, Ints


class Backoff(Recursive):
    """Take d from each seen count, and share exactly that mass among the unseen tokens.

    weight(h) = (the mass taken) / (what the shorter context gives to the tokens unseen after h).
    A context that every token has followed has nobody to give to, so it keeps its counts whole.
    The unigram spreads what it takes over all of V, or `<unk>` would be among the likeliest words.
    """

    name = "backoff"
    title = "Back-off"
    formula = (
        r"P(w \mid h) = \begin{cases} (c(h\,w) - d) / c(h) & \text{if seen} \\ "
        r"\beta(h)\,P(w \mid h') & \text{if not} \end{cases}"
    )
    explanation = (
        "(Count − discount) / total if it was seen. Otherwise the weight is the mass taken from "
        "the followers / what the order below gives to all other tokens. The unigram spreads "
        "what it takes over V."
    )
    parameter = "discount"

    def interpolates(self, n: int) -> bool:
        return n == 1

    def weights(self, n: int, counts: Ints, totals: Ints) -> Floats:
        different = self.different_followers(n, counts)
        if n == 1:
            return self.discount * different / totals
        shorter, tails = self.levels[-1], self.tables.tails(n)
        # Sums of whole counts, so that a tiny remainder is not lost in rounding.
        seen_below = self.tables.per_context(n, shorter.counts[tails] * (counts > 0))
        below = self.tables.tails(n - 1) if n > 2 else np.zeros(len(totals), int)
        taken_below = self._discounts(shorter, below) * different
        if n == 2:  # the unigram gave some of it back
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
        if level.n == 1:
            return own, taken
        if not level.weights[context]:
            return f"{count:,} / {total:,}", "0"
        left_below = self.discount * len(followers) / total / level.weights[context]
        return own, f"({taken}) / {figure(left_below, 4)}"
