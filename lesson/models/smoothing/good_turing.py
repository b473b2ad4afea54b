"""Good-Turing: what a count is worth in new text, from how many n-grams have each count."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from lesson.text.ids import Ints


def counts_of_counts(counts: Ints, highest: int) -> list[int]:
    """Item c is N(c), the number of n-grams seen c times. Item 0 is 0."""
    return [0, *(int(np.count_nonzero(counts == c)) for c in range(1, highest + 1))]


def good_turing(count: int, having: Sequence[int]) -> Fraction | None:
    """c* = (c + 1) N(c + 1) / N(c).

    >>> good_turing(1, [0, 10, 3])
    Fraction(3, 5)
    """
    return Fraction((count + 1) * having[count + 1], having[count]) if having[count] else None
