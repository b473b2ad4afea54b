"""What a count is worth in new text: Good-Turing's forecast, beside what really happens."""

from typing import NamedTuple

import numpy as np

from lesson.conventions import Convention
from lesson.counting import Searchable
from lesson.smoothing.good_turing import counts_of_counts, good_turing
from lesson.support.errors import LessonError
from lesson.support.memo import remembered
from lesson.tables import tables_of
from lesson.text.ids import START

HIGHEST = 6


class Worth(NamedTuple):
    """The bigrams that the counted half holds `seen` times."""

    seen: int
    having: int  # N(c)
    having_next: int  # N(c + 1)
    adjusted: float  # c*
    found: int  # their occurrences in the other half
    heldout: float  # the same for one bigram, had the halves been equal


class Halves(NamedTuple):
    counted: int  # bigram tokens, N
    heldout: int
    once: int  # N(1)
    new: int  # held-out bigram tokens that the counted half lacks
    rows: list[Worth]


@remembered()
def halves(counts: Searchable, convention: Convention) -> Halves:
    """Count every other sentence, so that the two halves are alike in size and subject."""
    tables = tables_of(counts)
    both = tables.counted(2, convention.start, convention.end)
    *_, found = tables.look_up(tables.tokens, 2)
    odd = np.cumsum(tables.tokens == START)[found.places] % 2 == 1
    first = np.bincount(found.rows[odd & (found.rows >= 0)], minlength=len(both)) * (both > 0)
    second = both - first
    counted, heldout = int(first.sum()), int(second.sum())
    if not (counted and heldout):
        raise LessonError("This step needs at least two sentences that hold a bigram.")
    having, rows = counts_of_counts(first, HIGHEST + 1), []
    for c in range(1, HIGHEST + 1):
        if (adjusted := good_turing(c, having)) is not None:
            again = int(second[first == c].sum())
            each = again / having[c] * counted / heldout
            rows.append(Worth(c, having[c], having[c + 1], float(adjusted), again, each))
    return Halves(counted, heldout, having[1], int(second[first == 0].sum()), rows)
