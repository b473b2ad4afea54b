"""What every model does, whatever its smoothing: read a context, and give the next token's odds."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lesson.conventions import Convention
from lesson.counting import MAX_ORDER, Counts, Match, Searchable
from lesson.support.errors import LessonError, quoted
from lesson.text.ids import END, FIRST_WORD, START, UNKNOWN, Floats, Ints, Text
from lesson.text.tokens import END_MARKER, START_MARKER

MAX_CONTEXT_CHARACTERS = 2_000


class Row(NamedTuple):
    token: str
    count: int  # type: ignore[assignment]
    probability: float | None  # None for 0/0


@dataclass(frozen=True)
class Prediction:
    """What may follow one context. The arrays run over V."""

    model: Model
    context: list[str]  # the tokens that were used
    context_count: int
    ids: Ints
    counts: Ints
    probabilities: Floats  # NaN for 0/0
    notes: list[str]

    @property
    def defined(self) -> bool:
        return not np.isnan(self.probabilities[0])

    @property
    def effective_n(self) -> int:
        return len(self.context) + 1

    @cached_property
    def _ranking(self) -> Ints:
        return likeliest(self.probabilities if self.defined else self.counts, None)

    def top(self, limit: int | None = None) -> list[Row]:
        """The likeliest tokens first; ties in order of first appearance."""
        places = self._ranking[:limit]
        tokens = self.model.counts.vocabulary.spell(self.ids[places].tolist())
        shares = self.probabilities[places].tolist() if self.defined else [None] * len(tokens)
        return list(map(Row, tokens, self.counts[places].tolist(), shares))

    def row(self, token: str) -> Row:
        """One token's row. A token outside V has probability 0."""
        [token_id] = self.model.counts.vocabulary.ids([token])
        for place in np.flatnonzero(self.ids == token_id):
            share = float(self.probabilities[place]) if self.defined else None
            return Row(token, int(self.counts[place]), share)
        return Row(token, 0, 0)

    def __repr__(self) -> str:
        return f"Prediction(after {self.context}: {self.top(10)})"


def likeliest(values: Floats | Ints, limit: int | None) -> Ints:
    """The places of the largest values, the earlier first among equals."""
    return np.argsort(-values, kind="stable")[:limit]


class Model(ABC):
    """An n-gram model. An `order` of None is unbounded: the longest context that has been seen."""

    name: ClassVar[str]
    gives_probabilities: ClassVar[bool] = True

    def __init__(self, counts: Searchable, order: int | None, convention: Convention) -> None:
        if order is not None and not 1 <= order <= MAX_ORDER:
            raise LessonError(f"The order n must be from 1 to {MAX_ORDER}, or inf; not {order}.")
        if counts.has_unknown:
            convention = replace(convention, unknown=True)
        self.counts, self.order, self.convention = counts, order, convention
        self.words = len(counts.vocabulary) - FIRST_WORD
        self.vocabulary_size = convention.vocabulary_size(self.words)
        self.notes: list[str] = []  # what a reader of this model's figures should know
        if order and isinstance(counts, Counts):
            longest = int(counts.text.lengths.max()) - 2 + convention.start + convention.end
            if order > longest:
                self.notes.append(
                    f"n = {order} is longer than any sentence (the longest has {longest} "
                    f"tokens), so the corpus holds no {order}-gram."
                )

    @abstractmethod
    def distribution(self, context: Sequence[int], counts: Ints) -> Floats:
        """P(w | context) for each w in `predictable`, given how often each followed it."""

    @abstractmethod
    def text_probabilities(self, text: Text, ids: Ints) -> Floats:
        """A probability for each place in a text whose `ids` are in the corpus's vocabulary.

        The places that the convention does not score hold any number.
        """

    @cached_property
    def predictable(self) -> Ints:
        """V, as ids: the words, then the markers that can come next."""
        markers = [END] * self.convention.end + [UNKNOWN] * self.convention.unknown
        words = np.arange(FIRST_WORD, FIRST_WORD + self.words)
        return np.concatenate([words, np.array(markers, int)])

    def predicts(self, token: int) -> bool:
        if token == START:
            return False
        return {END: self.convention.end, UNKNOWN: self.convention.unknown}.get(token, True)

    def scored(self, ids: Ints) -> NDArray[np.bool_]:
        return (ids != START) & (self.convention.end | (ids != END))  # type: ignore[no-any-return]

    def history(self, context: str | Sequence[str]) -> list[str]:
        """The tokens of a typed context, from its last sentence boundary on."""
        if isinstance(context, str):
            if len(context) > MAX_CONTEXT_CHARACTERS:
                raise LessonError(
                    f"The context or prompt has {len(context):,} characters; "
                    f"the limit is {MAX_CONTEXT_CHARACTERS:,}."
                )
            context = self.counts.tokenizer.typed(context)
        tokens: list[str] = []
        for token in context:
            if token in (START_MARKER, END_MARKER):
                tokens = [START_MARKER] * self.convention.start
            else:
                tokens.append(token)
        return tokens

    def match(self, history: Sequence[int], min_choices: int = 0) -> Match:
        """The context that the model conditions on: the last n-1 tokens of the history.

        It is cut further until `min_choices` different tokens have followed it.
        """
        if self.order:
            history = history[max(0, len(history) - self.order + 1) :]
            if not min_choices:
                return self.counts.match(history)
        return self.counts.longest_continued(history, self.convention.end, max(1, min_choices))

    def follower_counts(self, match: Match) -> Ints:
        counts = np.zeros(len(self.counts.vocabulary), np.int64)
        followers = match.followers(self.convention.end)
        counts[followers.ids] = followers.counts
        return counts[self.predictable]

    def next(self, context: str | Sequence[str], min_choices: int = 0) -> Prediction:
        history = self.history(context)
        ids = self.counts.vocabulary.ids(history)
        match = self.match(ids, min_choices)
        first = len(history) - match.length
        counts = self.follower_counts(match)
        return Prediction(
            self,
            history[first:],
            int(counts.sum()),
            self.predictable,
            counts,
            self.distribution(ids[first:], counts),
            self._context_notes(context, history, first),
        )

    def _context_notes(
        self, typed: str | Sequence[str], history: list[str], first: int
    ) -> list[str]:
        label, used = self.counts.tokenizer.label, history[first:]
        notes = []
        if first and self.order:
            kept = f"only {quoted(label(used))} is used" if used else "none of it is used"
            notes.append(f"The context is longer than this model looks back, so {kept}.")
        elif self.order and len(used) < self.order - 1 and used[:1] != [START_MARKER]:
            notes.append(
                f"The context is shorter than n − 1 = {self.order - 1} tokens, "
                f"so {self._shorter_context(len(used) + 1)}."
            )
        if START_MARKER in typed and not self.convention.start:
            notes.append("This convention has no <s>, so it was left out.")
        if outside := [token for token in used if token not in self.counts.vocabulary]:
            read = ", so it is read as <unk>" if self.counts.has_unknown else ""
            notes.append(f"{quoted(label(outside))} is not in the corpus{read}.")
        return notes

    def _shorter_context(self, order: int) -> str:
        """What the values are when the context is only long enough for this lower order."""
        return f"these are the counts for n = {order}"
