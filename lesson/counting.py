"""The one place that counts.

A corpus is an array of token ids. Its *suffix array* lists every position, sorted by the text
that starts there. All places where an n-gram occurs are then neighbours in that list, so

- its **count** is the width of a range, which two binary searches find;
- its **positions** are the entries in that range;
- its **followers** are the tokens one step further on, already grouped;
- the **table** of all k-grams is the list cut wherever neighbours share fewer than k tokens.

>>> counts = Counts.of("the cat sat\\nthe dog sat\\nthe cat ate")
>>> counts.count("the cat")
2
>>> counts.followers("the")
{'cat': 2, 'dog': 1}
>>> counts.positions("sat")
[3, 8]
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydivsufsort import divsufsort, kasai

from lesson.support.errors import LessonError
from lesson.support.memo import remembered
from lesson.text.ids import END, START, UNKNOWN, Ints, Text, Vocabulary
from lesson.text.tokens import END_MARKER, Tokenizer

MAX_ORDER = 50
ABSENT = -1  # an id that no corpus holds
_BATCH = 1 << 16  # rows at a time, so that what is worked out on the way stays small
_WIDE_RANGE = 20_000  # past this many rows, searching for the followers beats reading them all


class Followers(NamedTuple):
    ids: Ints  # ascending
    counts: Ints


class Place(NamedTuple):
    """One occurrence, with the tokens around it in its sentence."""

    where: str
    before: list[str]
    found: list[str]
    after: list[str]


class Match(ABC):
    """All the occurrences of one n-gram."""

    length: int  # of the n-gram
    count: int

    @property
    @abstractmethod
    def closed(self) -> bool:
        """Whether the n-gram ends in `</s>`, so that nothing follows it."""

    @abstractmethod
    def then(self, token: int) -> Match:
        """The occurrences that go on with `token`."""

    @abstractmethod
    def followers(self, end: bool = True) -> Followers:
        """What comes next, and how often. `end` says whether `</s>` counts; `<s>` never does."""

    @abstractmethod
    def places(self, limit: int, margin: int = 6) -> list[Place]:
        """The first occurrences, in the order of the text."""

    def followed(self, end: bool = True) -> int:
        """c(h): the occurrences that a token follows."""
        if self.closed:
            return 0
        starts = 0 if self.length else self.then(START).count
        return self.count - starts - (0 if end else self.then(END).count)


class Searchable(ABC):
    """Anything that can be counted in: one corpus, several together, or an index on disk."""

    tokenizer: Tokenizer
    vocabulary: Vocabulary

    @abstractmethod
    def match(self, ngram: Sequence[int]) -> Match: ...

    @abstractmethod
    def in_memory(self, purpose: str) -> Counts:
        """The whole text as one `Counts`, for work that needs tables."""

    def find(self, text: str) -> Match:
        """The text itself: only a model reads a word that the corpus lacks as `<unk>`."""
        tokens = self.tokenizer.typed(text)
        if END_MARKER in tokens[:-1]:
            raise LessonError("No n-gram goes on past </s>.")
        return self.match(self.exact_ids(tokens))

    def exact_ids(self, tokens: Sequence[str]) -> list[int]:
        numbered = zip(tokens, self.vocabulary.ids(tokens), strict=True)
        return [number if token in self.vocabulary else ABSENT for token, number in numbered]

    def count(self, text: str) -> int:
        """How often the text occurs, whether or not anything follows it."""
        return self.find(text).count

    def followers(self, text: str, end: bool = True) -> dict[str, int]:
        ids, counts = self.find(text).followers(end)
        return dict(zip(self.vocabulary.spell(ids.tolist()), counts.tolist(), strict=True))

    @cached_property
    def sentence_count(self) -> int:
        return self.match([START]).count

    @cached_property
    def word_count(self) -> int:
        return self.match([]).followed(end=False)

    @cached_property
    def has_unknown(self) -> bool:
        """Whether the text itself holds `<unk>`, as prepared corpora do."""
        return self.match([UNKNOWN]).count > 0

    def longest_continued(self, history: Sequence[int], end: bool, choices: int = 1) -> Match:
        """The longest suffix of `history` that at least `choices` different tokens follow.

        A shorter suffix has every follower that a longer one has, so bisection finds it.
        """

        def enough(start: int) -> bool:
            match = self.match(history[start:])
            return (
                match.followed(end) if choices == 1 else len(match.followers(end).ids)
            ) >= choices

        return self.match(history[bisect_left(range(len(history)), True, key=enough) :])


@dataclass(slots=True)
class Range(Match):
    """Rows `low` to `high - 1` of one suffix array."""

    corpus: SuffixArray
    low: int
    high: int
    length: int

    def __post_init__(self) -> None:
        self.count = self.high - self.low

    @property
    def closed(self) -> bool:
        if not (self.count and self.length):
            return False
        last = self.corpus.suffix_view[self.low] + self.length - 1
        return bool(self.corpus.token_view[last] == END)

    def then(self, token: int) -> Range:
        if self.closed:
            return Range(self.corpus, self.low, self.low, self.length + 1)
        tokens, rows, length = self.corpus.token_view, self.corpus.suffix_view, self.length

        def next_token(position: int) -> int:
            return tokens[position + length]  # type: ignore[no-any-return]

        low = bisect_left(rows, token, self.low, self.high, key=next_token)
        high = bisect_right(rows, token, low, self.high, key=next_token)
        return Range(self.corpus, low, high, length + 1)

    def followers(self, end: bool = True) -> Followers:
        if self.closed:
            return Followers(*np.zeros((2, 0), np.int64))
        if self.count == 1:
            token = self.corpus.token_view[self.corpus.suffix_view[self.low] + self.length]
            ids, counts = np.array([token]), np.array([1])
        elif self.count > _WIDE_RANGE:
            ids, counts = self.corpus.search_followers(self.low, self.high, self.length)
        else:
            following = self.corpus.tokens[self.corpus.suffixes[self.low : self.high] + self.length]
            ids, counts = _runs(following, np.arange(self.count + 1))
        if end and self.length:
            return Followers(ids, counts)
        counted = (ids != START) & (end | (ids != END))
        return Followers(ids[counted], counts[counted])

    def positions(self) -> Ints:
        return np.sort(self.corpus.suffixes[self.low : self.high])

    def places(self, limit: int, margin: int = 6) -> list[Place]:
        positions = self.positions()[:limit].tolist()
        return [self.corpus.place(position, self.length, margin) for position in positions]


def _runs(values: Ints, edges: Ints) -> Followers:
    """Merge equal neighbours, where `values[i]` fills the rows from `edges[i]` to `edges[i+1]`."""
    cuts = np.ones(len(edges), bool)
    np.not_equal(values[1:], values[:-1], out=cuts[1:-1])
    edges = edges[cuts]
    return Followers(values[cuts[:-1]], edges[1:] - edges[:-1])


def sort_suffixes(tokens: Ints) -> Ints:
    return divsufsort(tokens)  # type: ignore[no-any-return]


class SuffixArray:
    """Tokens and their sorted suffixes, wherever the two arrays are kept."""

    def __init__(self, text: Text, suffixes: Ints) -> None:
        self.text, self.tokens, self.suffixes, self.starts = text, text.ids, suffixes, text.starts
        self.sentences_before: dict[int, int] = {}  # of a file that began in an earlier shard
        # One element at a time, a memoryview is several times quicker than NumPy.
        self.token_view: Any = self.tokens.view(np.intc).data
        self.suffix_view: Any = self.suffixes.view(np.intc).data

    def match(self, ngram: Sequence[int]) -> Range:
        wanted, length = list(ngram), len(ngram)

        def opening(position: int) -> list[int]:
            return self.token_view[position : position + length].tolist()  # type: ignore[no-any-return]

        low = bisect_left(self.suffix_view, wanted, key=opening)
        high = bisect_right(self.suffix_view, wanted, low, key=opening)
        return Range(self, low, high, length)

    @remembered(256)
    def search_followers(self, low: int, high: int, length: int) -> Followers:
        """Halve every stretch whose two ends differ, until each change of follower is found."""
        rows = np.array([low, high - 1])
        following = self.tokens[self.suffixes[rows] + length]
        while True:
            gaps = np.flatnonzero((following[1:] != following[:-1]) & (np.diff(rows) > 1))
            if not len(gaps):
                return _runs(following, np.append(rows, high))
            middles = (rows[gaps] + rows[gaps + 1]) // 2
            rows = np.insert(rows, gaps + 1, middles)
            following = np.insert(following, gaps + 1, self.tokens[self.suffixes[middles] + length])

    def place(self, position: int, length: int, margin: int) -> Place:
        before = self.tokens[max(0, position - margin) : position].tolist()
        found = self.tokens[position : position + length].tolist()
        after = self.tokens[position + length : position + length + margin].tolist()
        while END in before or START in before:
            del before[0]
        after = [] if END in found else after[: [*after, END].index(END)]
        return Place(self.where(position), *map(self.text.vocabulary.spell, (before, found, after)))

    def where(self, position: int) -> str:
        start, name = self.source(position)
        number = bisect_right(self.starts, position) - bisect_left(self.starts, start)
        number += self.sentences_before.get(start, 0)
        stretch = "document" if self.text.split == "documents" else "sentence"
        return f"{name}, {stretch} {number:,}".removeprefix(", ")

    def source(self, position: int) -> tuple[int, str]:
        sources = [(0, ""), *self.text.sources]
        return sources[bisect_right(sources, position, key=lambda source: source[0]) - 1]


class Found(NamedTuple):
    """Some k-grams of a text, looked up in a table."""

    places: Ints  # where each ends in the text
    contexts: Ints  # the row of its first k-1 tokens, in the table before
    rows: Ints  # its own row; -1 if the corpus does not have it


@dataclass(frozen=True, eq=False)
class Table:
    """Every different k-gram, sorted.

    A k-gram is its first k-1 tokens, named by their row in the table before, and one more token.
    In the table of single tokens, a token's row is its id.
    """

    keys: Ints  # context row << 32 | token
    counts: Ints

    @property
    def contexts(self) -> Ints:
        return self.keys >> 32

    @property
    def tokens(self) -> Ints:
        return self.keys.astype(np.int32)

    def rows_after(self, first: int, past: int) -> slice:
        """The k-grams whose context is one of the rows `first` to `past - 1`."""
        return slice(*np.searchsorted(self.keys, [first << 32, past << 32]).tolist())

    def look_up(self, places: Ints, contexts: Ints, tokens: Ints) -> Found:
        keys = contexts.astype(np.int64, copy=False) << 32 | tokens
        order = keys.argsort()  # sorted searches, and all that follows, stay in the cache
        keys = keys[order]
        rows = np.searchsorted(self.keys[:-1], keys)
        rows[self.keys[rows] != keys if len(self.keys) else ...] = -1
        return Found(places[order], keys >> 32, rows)


def _sums_of_runs(marked: NDArray[np.bool_], first: NDArray[np.bool_]) -> Ints:
    """How many rows are marked, from each `first` row up to the next."""
    before = np.zeros(len(marked) + 1, np.int32)
    np.cumsum(marked, dtype=np.int32, out=before[1:])
    sums: Ints = np.diff(before[np.append(first, True)])
    return sums


class Counts(SuffixArray, Searchable):
    """A corpus in memory: searches for one n-gram at a time, and tables for all at once."""

    def __init__(self, text: Text) -> None:
        if not text.word_count:
            raise LessonError(f"There is nothing to count: the text has no {text.tokenizer.unit}s.")
        super().__init__(text, sort_suffixes(text.ids))
        self.tokenizer, self.vocabulary = text.tokenizer, text.vocabulary

    @staticmethod
    def of(text: str | Sequence[str], tokenizer: Tokenizer | None = None) -> Counts:
        return Counts(Text.of(text, tokenizer or Tokenizer()))

    def in_memory(self, purpose: str) -> Counts:
        return self

    def positions(self, text: str) -> list[int]:
        """Where the text occurs in `tokens`, which has markers around each sentence."""
        match = self.find(text)
        assert isinstance(match, Range)
        return match.positions().tolist()  # type: ignore[no-any-return]

    @remembered()
    def _neighbours(self) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        """For each row: the tokens it shares with the row above, and those left in its sentence."""
        shared = np.zeros(len(self.tokens), np.uint8)
        shared[1:] = np.minimum(kasai(self.tokens, self.suffixes)[:-1], 255)
        lengths = self.text.lengths
        room = np.repeat(lengths.astype(np.int32), lengths) - self.text.offsets()
        return shared, np.minimum(room, 255).astype(np.uint8)[self.suffixes]

    def _cuts(self, order: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Whether each row begins a new k-gram, and whether that k-gram fits in its sentence."""
        shared, room = self._neighbours()
        return shared < order, room >= order

    @remembered()
    def table(self, order: int) -> Table:
        if order == 1:
            size = len(self.vocabulary)
            return Table(np.arange(size), np.bincount(self.tokens, minlength=size))
        shorter, (new, fits) = self.table(order - 1), self._cuts(order)
        first = new & fits
        counts = _sums_of_runs(fits, first)
        # The k-grams meet their contexts in order: every shorter one that something follows.
        continued = np.flatnonzero((shorter.tokens != END) & (shorter.counts > 0))
        keys = continued[np.cumsum(self._cuts(order - 1)[0][first], dtype=np.int32) - 1]
        del continued  # the peak of memory is here
        keys <<= 32
        keys |= self.tokens[order - 1 :][self.suffixes[first]]
        return Table(keys, counts)

    def opening_rows(self, order: int) -> slice:
        """The rows of a table whose k-gram begins with `<s>`."""
        if order == 1:
            return slice(START, START + 1)
        shorter = self.opening_rows(order - 1)
        return self.table(order).rows_after(shorter.start, shorter.stop)

    def counted(self, order: int, start: bool, end: bool) -> Ints:
        """A table's counts, with 0 for the k-grams that a convention does not count."""
        return self._under(order, self.table(order).counts, start, end)

    def _under(self, order: int, counts: Ints, start: bool, end: bool) -> Ints:
        if start and end and order > 1:
            return counts
        counts = np.where(end | (self.table(order).tokens != END), counts, 0)
        if order == 1 or not start:
            counts[self.opening_rows(order)] = 0
        return counts

    def per_context(
        self,
        order: int,
        values: NDArray[Any],
        worth: Callable[[NDArray[Any]], NDArray[Any]] = np.asarray,
    ) -> NDArray[Any]:
        """Add up the worth of one value for each k-gram, by context. Counts add up to c(h)."""
        size = len(self.table(order - 1).keys) if order > 1 else 1
        keys, totals = self.table(order).keys, np.zeros(size, worth(values[:0]).dtype)
        for start in range(0, len(keys), _BATCH):
            rows = slice(start, start + _BATCH)
            np.add.at(totals, keys[rows] >> 32, worth(values[rows]))
        return totals

    @remembered()
    def _shared_one_back(self) -> NDArray[np.uint8]:
        """For each row, what the suffix one token earlier shares with the row above its own."""
        by_position = np.empty(len(self.tokens), np.uint8)
        by_position[self.suffixes] = self._neighbours()[0]
        return np.roll(by_position, 1)[self.suffixes]

    def continuations(self, order: int, start: bool, end: bool) -> Ints:
        """For each k-gram, how many different tokens stand before it: Kneser-Ney's count.

        Nothing stands before `<s>`, so a k-gram that begins with it keeps its plain count.
        """
        # Exactly one occurrence of each different (k+1)-gram is the first of its range.
        first = self._shared_one_back() <= order
        if not start:
            first &= self.tokens[self.suffixes - 1] != START
        new, fits = self._cuts(order)
        different = _sums_of_runs(first & fits, new & fits)
        plain, opening = self.table(order).counts, self.opening_rows(order)
        if order == 1:
            different, seen = np.zeros_like(plain), different
            different[plain > 0] = seen
        different[opening] = plain[opening]
        return self._under(order, different, start, end)

    def look_up(self, ids: Ints, order: int) -> Iterator[Found]:
        """For k from 1 to `order`, a text's k-grams whose first k-1 tokens are in the corpus."""
        yield (found := Found(np.arange(len(ids)), np.zeros(len(ids), np.intp), ids))
        for length in range(2, order + 1):
            going_on = np.flatnonzero((found.rows >= 0) & (found.places < len(ids) - 1))
            places = found.places[going_on] + 1
            yield (found := self.table(length).look_up(places, found.rows[going_on], ids[places]))

    def tails(self, order: int) -> Ints:
        """For each k-gram, the row of its last k-1 tokens in the table before."""
        table, rows = self.table(order), self.table(order).tokens
        if order > 2:
            contexts = self.tails(order - 1)[table.contexts]
            found = self.table(order - 1).look_up(np.arange(len(rows)), contexts, rows)
            rows[found.places] = found.rows
        return rows

    def ngram_ids(self, order: int, rows: Ints) -> Ints:
        """The token ids in some rows of a table, one n-gram a line."""
        ids = np.empty((len(rows), order), np.int32)
        for length in range(order, 0, -1):
            rows, ids[:, length - 1] = np.divmod(self.table(length).keys[rows], 1 << 32)
        return ids

    def ngram(self, order: int, row: int) -> list[str]:
        return self.vocabulary.spell(self.ngram_ids(order, np.array([row]))[0].tolist())

    @remembered()
    def without_validation(self) -> tuple[Counts, Text]:
        """Counts of the first nine tenths, and the last tenth to tune on."""
        if self.word_count < 2:
            raise LessonError("One token is too little text to set any aside for testing.")
        training, validation = self.text.split_off_tenth()
        return Counts(training), validation
