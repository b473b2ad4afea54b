"""Add-α: pretend that every token in V followed every context α more times than it did."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from lesson.conventions import Convention
from lesson.counting import Counts, Match, Searchable
from lesson.options import Options
from lesson.smoothing.model import Model
from lesson.support.errors import LessonError
from lesson.support.memo import remembered
from lesson.text.ids import END, START, Floats, Ints, Text

MAX_ALPHA = 1e9
MIN_ALPHA = 1e-12
_LONG_TEXT = 500  # from here on, tables beat searching for each token


def add_alpha(count: Any, context_count: Any, alpha: Any, vocabulary_size: int) -> Any:
    """(c(hw) + α) / (c(h) + α|V|), for numbers, fractions or arrays."""
    return (count + alpha) / (context_count + alpha * vocabulary_size)


@dataclass(frozen=True)
class Ratio:
    """One probability, with the numbers that made it."""

    history: tuple[str, ...]  # all that came before in the sentence
    context: tuple[str, ...]  # the part of it that was used
    token: str
    count: int
    context_count: int
    alpha: Fraction
    vocabulary_size: int
    in_vocabulary: bool = True

    @cached_property
    def numerator(self) -> Fraction:
        return self.count + self.alpha if self.in_vocabulary else Fraction(0)

    @cached_property
    def denominator(self) -> Fraction:
        return self.context_count + self.alpha * self.vocabulary_size

    @cached_property
    def value(self) -> Fraction | None:
        """None for 0/0."""
        return self.numerator / self.denominator if self.denominator else None


class AddAlpha(Model):
    """With α = 0 this is maximum likelihood, and with α = 1 Laplace smoothing.

    >>> model = AddAlpha(Counts.of(["a b", "a c", "a b"]), 2, Convention(False, False, False), 1)
    >>> model.ratio("a", "b").value  # (2 + 1) / (3 + 1 × 3)
    Fraction(1, 2)
    """

    name = "add-alpha"

    def __init__(
        self, counts: Searchable, order: int | None, convention: Convention, alpha: float = 1
    ) -> None:
        if not (alpha == 0 or MIN_ALPHA <= alpha <= MAX_ALPHA):
            raise LessonError(f"α must be 0, or from {MIN_ALPHA:g} to {MAX_ALPHA:g}; not {alpha}.")
        super().__init__(counts, order, convention)
        self.alpha, self._exact_alpha = alpha, Fraction(str(alpha))
        if alpha and self.vocabulary_size != len(self.predictable):
            self.notes.append(
                f"|V| is taken as {self.vocabulary_size:,}, but {len(self.predictable):,} tokens "
                "can come next, so the probabilities do not sum to 1."
            )

    @staticmethod
    def of(counts: Searchable, options: Options) -> AddAlpha:
        return AddAlpha(counts, options.order, options.rules, options.alpha)

    def distribution(self, context: Sequence[int], counts: Ints) -> Floats:
        return self._shares(counts, counts.sum())

    def _shares(self, counts: Ints, context_counts: Any) -> Floats:
        with np.errstate(invalid="ignore"):
            return add_alpha(counts, context_counts, self.alpha, self.vocabulary_size)  # type: ignore[no-any-return]

    def ratio(self, context: str | Sequence[str], token: str) -> Ratio:
        history = self.history(context)
        return self._ratio(history, self.match(self.counts.vocabulary.ids(history)), token)

    def _ratio(self, history: list[str], match: Match, token: str) -> Ratio:
        [token_id] = self.counts.vocabulary.ids([token])
        predicted = self.predicts(token_id)
        return Ratio(
            tuple(history),
            tuple(history[len(history) - match.length :]),
            token,
            match.then(token_id).count if predicted else 0,
            match.followed(self.convention.end),
            self._exact_alpha,
            self.vocabulary_size,
            predicted,
        )

    def walk(self, ids: Ints) -> Iterator[tuple[int, Match]]:
        """Each scored place in a text, with the context that predicts it."""
        history: list[int] = []
        match = None
        for place, token in enumerate(ids.tolist()):
            if token == START:
                history, match = [START] * self.convention.start, None
            elif token != END or self.convention.end:
                match = self.advance(history, match)
                yield place, match
                history.append(token)

    def advance(self, history: Sequence[int], previous: Match | None) -> Match:
        """The context for a history one token longer than the one that gave `previous`."""
        if previous is None:
            return self.match(history)
        # A context grows by at most one token a step, so try that before searching afresh.
        if self.order is None:
            longer = previous.then(history[-1])
            if longer.followed(self.convention.end):
                return longer
        return self.match(history[-previous.length - 1 :])

    def text_counts(self, text: Text, ids: Ints) -> tuple[Ints, Ints]:
        """c(hw) and c(h) at each place in a text."""
        if self.order and isinstance(self.counts, Counts) and len(ids) > _LONG_TEXT:
            start, end = self.convention.start, self.convention.end
            return _counts_from_tables(self.counts, text, self.order, start, end)
        counts, context_counts = np.zeros((2, len(ids)), np.int64)
        for place, match in self.walk(ids):
            counts[place] = match.then(int(ids[place])).count
            context_counts[place] = match.followed(self.convention.end)
        return counts, context_counts

    def text_probabilities(self, text: Text, ids: Ints) -> Floats:
        return self._shares(*self.text_counts(text, ids))

    def training_perplexity(self) -> float:
        """Perplexity on the corpus itself, from how many n-grams and contexts have each count."""
        counts = self.counts.in_memory("Training perplexity")
        if self.order is None:
            raise LessonError("Training perplexity needs a fixed order n.")
        convention = self.convention
        (c, c_tokens), (h, h_tokens) = _tallies(
            counts, self.order, convention.start, convention.end
        )
        above = (c_tokens * np.log(c + self.alpha)).sum()
        below = (h_tokens * np.log(h + self.alpha * self.vocabulary_size)).sum()
        length = convention.text_length(counts.word_count, counts.sentence_count)
        return math.exp((below - above) / length)


@remembered(16)
def _counts_from_tables(
    corpus: Counts, text: Text, order: int, start: bool, end: bool
) -> tuple[Ints, Ints]:
    ids = text.ids_in(corpus.vocabulary)
    orders = np.minimum(text.offsets() + start, order)  # lower near the start of a sentence
    counts, context_counts = np.zeros((2, len(ids)), np.int32)
    for length, found in enumerate(corpus.look_up(ids, int(orders.max())), 1):
        places, contexts, rows = (part[orders[found.places] == length] for part in found)
        counted = corpus.counted(length, start, end)
        counts[places[rows >= 0]] = counted[rows[rows >= 0]]
        context_counts[places] = corpus.per_context(length, counted)[contexts]
    return counts, context_counts


@remembered()
def _tallies(corpus: Counts, order: int, start: bool, end: bool) -> list[tuple[Ints, Ints]]:
    """For c(hw), then c(h): each value met in the training text, and at how many of its tokens."""
    tallies = []
    for met in _counts_of_own_tokens(corpus, order, start, end):
        tokens = np.bincount(met[0], weights=met[1]).astype(np.int64)
        values = np.flatnonzero(tokens)
        tallies.append((values, tokens[values]))
    return tallies


def _counts_of_own_tokens(corpus: Counts, order: int, start: bool, end: bool) -> list[Ints]:
    above, below = [], []
    for length in range(1, order + 1):
        table, counted = corpus.table(length), corpus.counted(length, start, end)
        if length == order:
            uses = counted
        else:  # a shorter n-gram is used only where it opens a sentence
            uses = np.zeros_like(counted)
            if start:
                opening = corpus.opening_rows(length)
                uses[opening] = counted[opening]
            else:
                opening = corpus.opening_rows(length + 1)
                uses[corpus.tails(length + 1)[opening]] = corpus.table(length + 1).counts[opening]
                uses *= counted > 0
        rows = np.flatnonzero(uses)
        above.append([counted[rows], uses[rows]])
        below.append([corpus.per_context(length, counted)[table.contexts[rows]], uses[rows]])
    return [np.concatenate(above, axis=1), np.concatenate(below, axis=1)]
