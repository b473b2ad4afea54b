"""Several corpora as one. Their counts add, so none has to be built again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat
from typing import Any

import numpy as np

from lesson.corpus.source import Corpus, Source
from lesson.counting import ABSENT, Counts, Followers, Match, Place, Searchable, SuffixArray
from lesson.index.manifest import FirstRuleOptions
from lesson.options import Options
from lesson.support.errors import LessonError
from lesson.support.memo import remembered
from lesson.text.ids import Ints, Text, Vocabulary


class Part:
    """One suffix array, and how its ids translate to and from the shared vocabulary."""

    def __init__(self, array: SuffixArray, shared: Vocabulary, name: str) -> None:
        self.array, self.name = array, name
        self.to_shared: Ints = np.arange(len(shared))
        if array.text.vocabulary is not shared:
            self.to_shared = np.array(shared.ids(array.text.vocabulary.tokens))
        self.to_own = np.full(len(shared) + 1, ABSENT)  # the last entry translates ABSENT
        self.to_own[self.to_shared] = np.arange(len(self.to_shared))

    def named(self, place: Place) -> Place:
        """With the name of its corpus, unless its file's name already gives that."""
        if not self.name or place.where.startswith(f"{self.name}."):
            return place
        return place._replace(where=f"{self.name}, {place.where}")


class Combined(Searchable):
    """Counts exactly as the joined texts would: no n-gram crosses from one into the next."""

    def __init__(self, arrays: Sequence[SuffixArray], names: Sequence[str] = ()) -> None:
        """`names` gives the corpus that each array belongs to."""
        self.arrays = arrays
        self.tokenizer, self.vocabulary = arrays[0].text.tokenizer, arrays[0].text.vocabulary
        if any(array.text.tokenizer.first_rule != self.tokenizer.first_rule for array in arrays):
            raise LessonError(
                "An index of format 1 cuts words by an earlier rule than the rest do. Build it "
                "again in a new folder to combine them."
            )
        if any(array.text.tokenizer != self.tokenizer for array in arrays):
            raise LessonError("Corpora can be combined only when they use the same tokens.")
        vocabularies = dict.fromkeys(array.text.vocabulary for array in arrays)
        if len(vocabularies) > 1:
            self.vocabulary = Vocabulary(word for each in vocabularies for word in each.words)
        self.parts = list(map(Part, arrays, repeat(self.vocabulary), names or repeat("")))

    def match(self, ngram: Sequence[int]) -> Match:
        found = [(part, part.array.match(part.to_own[list(ngram)].tolist())) for part in self.parts]
        return Matches(found, len(ngram))

    def in_memory(self, purpose: str) -> Counts:
        if not all(isinstance(array, Counts) for array in self.arrays):
            raise LessonError(
                f"{purpose} needs the whole text in memory, and an index stays on disk."
            )
        return self._joined()

    @remembered()
    def _joined(self) -> Counts:
        return Counts(Text.joined([array.text for array in self.arrays]))


class Matches(Match):
    """One n-gram's occurrences in each part."""

    def __init__(self, found: Sequence[tuple[Part, Match]], length: int) -> None:
        self.found = [(part, match) for part, match in found if match.count]
        self.length, self.count = length, sum(match.count for _, match in self.found)

    @property
    def closed(self) -> bool:
        return any(match.closed for _, match in self.found)

    def then(self, token: int) -> Match:
        longer = [(part, match.then(int(part.to_own[token]))) for part, match in self.found]
        return Matches(longer, self.length + 1)

    def followers(self, end: bool = True) -> Followers:
        each = [(part, match.followers(end)) for part, match in self.found]
        none = np.zeros(0, np.int64)
        all_ids = np.concatenate([none, *(part.to_shared[found.ids] for part, found in each)])
        ids, where = np.unique(all_ids, return_inverse=True)
        counts = np.zeros(len(ids), np.int64)
        np.add.at(counts, where, np.concatenate([none, *(found.counts for _, found in each)]))
        return Followers(ids, counts)

    def places(self, limit: int, margin: int = 6) -> list[Place]:
        places: list[Place] = []
        for part, match in self.found:
            if len(places) < limit:
                places += map(part.named, match.places(limit - len(places), margin))
        return places


def combine(corpora: Sequence[Corpus]) -> Corpus:
    """The first corpus lends its options and its examples."""
    if len(corpora) == 1:
        return corpora[0]
    arrays: list[SuffixArray] = []
    names: list[str] = []
    for corpus in corpora:
        counts = corpus.counts
        parts = counts.parts if isinstance(counts, Combined) else []
        arrays += [part.array for part in parts] or [counts.in_memory("")]
        names += [part.name or corpus.source.name for part in parts] or [corpus.source.name]
    documents = [document for corpus in corpora for document in corpus.source.documents]
    return replace(
        corpora[0],
        source=replace(corpora[0].source, documents=documents),
        counts=Combined(arrays, names),
        notes=list(dict.fromkeys(note for corpus in corpora for note in corpus.notes)),
    )


def read_together(
    sources: Sequence[Source], changes: dict[str, Any], window: int | None = None
) -> Corpus:
    options = options_together(sources, changes)
    corpus = combine([source.read(each) for source, each in zip(sources, options, strict=True)])
    if window:
        return replace(corpus, counts=Counts(corpus.counts.in_memory("--window").text.last(window)))
    return corpus


def options_together(sources: Sequence[Source], changes: dict[str, Any]) -> list[Options]:
    """Each is read with the same tokens: an index's, which are fixed, or else the first's."""
    tokenizer = next((source for source in sources if source.index), sources[0]).options.tokenizer
    shared = {
        "tokens": tokenizer.kind,
        "keep_case": tokenizer.keep_case,
        "punctuation": tokenizer.punctuation,
    }
    options = [source.options.changed(**shared).changed(**changes) for source in sources]
    return list(map(FirstRuleOptions.of, options)) if tokenizer.first_rule else options
