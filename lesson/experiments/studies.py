"""The experiments on the smoothing page. Each is run once for a corpus, whoever asks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lesson.conventions import Convention
from lesson.corpus.source import Corpus
from lesson.counting import ABSENT, Counts, Searchable
from lesson.scoring import score, training_perplexity
from lesson.smoothing.add_alpha import AddAlpha
from lesson.smoothing.model import Tuning, likeliest
from lesson.support.errors import LessonError
from lesson.support.frames import Rows
from lesson.support.memo import remembered
from lesson.tables import Tables, tables_of
from lesson.text.ids import END, FIRST_WORD, START, UNKNOWN, Ints, Text
from lesson.validation import without_last_tenth

_WIDEST_TABLE = 300
ORDERS = range(1, 6)
ALPHAS = [float(f"{digit}e{power}") for power in range(-5, 1) for digit in (1, 2, 3, 5, 7)] + [10]


@dataclass(frozen=True)
class Split:
    """The three parts of a corpus: training, validation and held-out text.

    The validation text is the end of `training`. It is left uncounted while α or weights are
    chosen on it, and counted once they are, as the commands do. Nothing counts `heldout`.
    """

    training: Counts
    heldout: Text

    @staticmethod
    def of(corpus: Corpus) -> Split:
        """The corpus's own held-out part if it has one, and otherwise its last tenth."""
        counts = corpus.counts.whole
        split = Split(*((counts, corpus.heldout) if corpus.heldout else without_last_tenth(counts)))
        if split.training.word_count < 2:
            raise LessonError("This text is too short to set aside validation and held-out parts.")
        return split

    @property
    def validation(self) -> Text:
        return without_last_tenth(self.training)[1]

    def sparsity(self, n: int) -> Sparsity:
        return _sparsity(self.training, self.heldout, n)

    def alpha_trials(self, n: int, convention: Convention) -> list[Trial]:
        return _alpha_trials(self.training, n, convention)


class Sparsity(NamedTuple):
    """N-grams of words alone, without markers."""

    n: int
    possible: int
    seen: int
    heldout: int  # n-gram tokens in the held-out text
    unseen: int  # those of them that the training text lacks


@remembered()
def _sparsity(counts: Counts, heldout: Text, n: int) -> Sparsity:
    ids, tables = heldout.ids_in(counts.vocabulary), tables_of(counts)
    whole = (heldout.offsets() >= n) & (ids != END)
    *_, found = tables.look_up(ids, n)
    rows = found.rows[whole[found.places] & (found.rows >= 0)]
    known = int(np.count_nonzero(tables.table(n).counts[rows]))
    seen = int(np.count_nonzero(tables.counted(n, start=False, end=False)))
    possible = (len(counts.vocabulary.words) + counts.has_unknown) ** n
    return Sparsity(n, possible, seen, int(whole.sum()), int(whole.sum()) - known)


class Sample(NamedTuple):
    """What some amount of text has taught."""

    tokens: int
    words: int  # different ones
    once: int  # those that occur once
    commonest: list[int]  # the counts of the first hundred
    unseen: list[float]  # the share of held-out n-grams that it lacks, for n from 1 to 3


def growth(counts: Searchable, heldout: Text) -> list[Sample]:
    """For the whole text, and for its last quarter, sixteenth and so on; the smallest first."""
    samples = []
    for part in (256, 64, 16, 4, 1):
        some = Counts(counts.whole.text.last(counts.word_count // part)) if part > 1 else counts
        found = np.sort(tables_of(some).table(1).counts[FIRST_WORD:])[::-1]
        missing = [_sparsity(some.whole, heldout, n) for n in (1, 2, 3)]
        unseen = [each.unseen / each.heldout for each in missing]
        once = int(np.count_nonzero(found == 1))
        samples.append(Sample(some.word_count, len(found), once, found[:100].tolist(), unseen))
    return samples


class Cell(NamedTuple):
    context: str
    token: str
    seen: int
    probability: float | None
    adjusted: float | None  # the count that would give this probability with no smoothing


def bigram_table(
    corpus: Corpus, alpha: float = 0, words: Sequence[str] | None = None
) -> Rows[Cell]:
    """For every token, or for those of `words` that the corpus has."""
    counts, convention = corpus.counts, corpus.convention
    if len(counts.vocabulary if words is None else words) > _WIDEST_TABLE:
        raise LessonError(
            f"A table can have at most {_WIDEST_TABLE} different tokens. Choose some words."
        )
    model = AddAlpha(counts, 2, convention, Tuning(alpha))
    if words is None:
        words = ["<s>", *counts.vocabulary.spell(model.predictable.tolist())]
    elif isinstance(words, str):
        words = counts.tokenizer.typed(words)
    ids = dict(zip(words, counts.exact_ids(words), strict=True))
    if "<unk>" in ids:
        ids["<unk>"] = UNKNOWN
    tokens = [word for word, token in ids.items() if token != ABSENT and model.predicts(token)]
    contexts = ["<s>"] if convention.start and "<s>" in ids else []
    contexts += [w for w in tokens if ids[w] >= FIRST_WORD or (w == "<unk>" and counts.has_unknown)]
    cells = []
    for context in contexts:
        for token in tokens:
            ratio = model.ratio([context], token)
            value = None if ratio.value is None else float(ratio.value)
            adjusted = None if value is None else value * ratio.context_count
            cells.append(Cell(context, token, ratio.count, value, adjusted))
    return Rows(Cell, cells)


class Ngram(NamedTuple):
    context: str
    token: str
    seen: int
    probability: float  # with no smoothing


def ngrams(corpus: Corpus, n: int) -> Rows[Ngram]:
    """All those that the corpus holds, the commonest first."""
    return ngrams_in(corpus.counts, corpus.model(n=n).convention, n)


def ngrams_in(
    text: Searchable, convention: Convention, n: int, limit: int | None = None
) -> Rows[Ngram]:
    tables, convention = tables_of(text), convention.at_order(n)
    ids, counts, totals = _with_totals(tables, convention, n)
    rows = likeliest(counts, limit)
    spelt = map(tables.vocabulary.spell, ids[rows].tolist())
    label, found = text.tokenizer.label, zip(spelt, counts[rows], totals[rows], strict=True)
    return Rows(
        Ngram, (Ngram(label(g[:-1]), g[-1], int(c), float(c / total)) for g, c, total in found)
    )


def ngram_counts(text: Searchable, convention: Convention, n: int) -> Ints:
    return _with_totals(tables_of(text), convention.at_order(n), n)[1]


def _with_totals(tables: Tables, convention: Convention, n: int) -> tuple[Ints, Ints, Ints]:
    """Each n-gram's ids, its count and its context's count.

    The text holds one marker at each end, so an n-gram with more is a shorter one, padded.
    """
    starts, ends = convention.markers(n)
    pieces = []
    for length in range(n, 1 if max(starts, ends) > 1 else n - 1, -1):
        counts = tables.counted(length, convention.start, convention.end)
        if n == 1 and convention.count_start:
            counts[START] = starts * tables.table(1).counts[START]
        rows = np.flatnonzero(counts)
        ids, counts = tables.ngram_ids(length, rows), counts[rows]
        contexts = tables.table(length).contexts[rows]
        totals = np.bincount(contexts, counts).astype(int)[contexts]
        for before in range(n - length + 1):
            after = n - length - before
            if before < max(1, starts) and after < max(1, ends):
                fit = ((ids[:, 0] == START) | (not before)) & ((ids[:, -1] == END) | (not after))
                padded = np.pad(ids[fit], ((0, 0), (before, after)), constant_values=(START, END))
                # Only another </s> can follow </s>.
                pieces.append((padded, counts[fit], (counts if after else totals)[fit]))
    all_ids, all_counts, all_totals = map(np.concatenate, zip(*pieces, strict=True))
    return all_ids, all_counts, all_totals


class Trial(NamedTuple):
    alpha: float
    training: float
    validation: float


@remembered()
def _alpha_trials(counts: Counts, n: int, convention: Convention) -> list[Trial]:
    """Count nine tenths and score the last. Without `<unk>`, its new words are left out."""
    training, validation = without_last_tenth(counts)
    trials = []
    for alpha in ALPHAS:
        model = AddAlpha(training, n, convention, Tuning(alpha))
        scored = score(model, validation)
        perplexity = scored.perplexity if model.convention.unknown else scored.perplexity_known
        if perplexity is None:
            raise LessonError("Every word of the validation text is new, so no α can be best.")
        trials.append(Trial(alpha, training_perplexity(model), perplexity))
    return trials


def best_trial(trials: list[Trial]) -> Trial:
    return min(trials, key=lambda trial: trial.validation)


class Habit(NamedTuple):
    """How varied the company before a word is."""

    token: str
    occurrences: int
    different: int  # tokens that stand before it
    usual: str  # the commonest of them
    after_usual: int


@remembered()
def habits(counts: Searchable, limit: int = 6) -> tuple[list[Habit], Habit]:
    """Frequent words that follow the fewest others, and one no commoner that follows the most."""
    tables = tables_of(counts)
    if not counts.vocabulary.words:
        raise LessonError("Every word has become <unk>, so none can be compared. Keep rarer words.")
    occurrences, different = tables.table(1).counts, tables.continuations(1, True, True)
    frequent = FIRST_WORD + np.argsort(-occurrences[FIRST_WORD:], kind="stable")[:1000]
    bigrams = tables.table(2)

    def habit(token: int) -> Habit:
        rows = np.flatnonzero(bigrams.tokens == token)
        usual = int(rows[bigrams.counts[rows].argmax()])
        before, word = tables.ngram(2, usual)
        numbers = int(occurrences[token]), int(different[token])
        return Habit(word, *numbers, before, int(bigrams.counts[usual]))

    narrow = frequent[np.argsort(different[frequent] / occurrences[frequent], kind="stable")]
    # Words that open sentences follow few others for a duller reason.
    opening = counts.match([START])
    inner = [t for t in narrow.tolist() if 2 * opening.then(t).count < occurrences[t]]
    chosen = (inner or narrow.tolist())[:limit]
    rarer = frequent[occurrences[frequent] <= occurrences[chosen[0]]]
    return [habit(token) for token in chosen], habit(int(rarer[different[rarer].argmax()]))
