"""The experiments on the smoothing page. Each is run once for a corpus, whoever asks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lesson.conventions import Convention
from lesson.corpus.source import Corpus
from lesson.counting import Counts
from lesson.options import Options
from lesson.scoring import score
from lesson.smoothing import AddAlpha, build_model
from lesson.support.errors import LessonError
from lesson.support.memo import remembered
from lesson.text.ids import END, FIRST_WORD, START, Text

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
        counts = corpus.counts.in_memory("Comparing methods")
        split = Split(
            *((counts, corpus.heldout) if corpus.heldout else counts.without_validation())
        )
        if split.training.word_count < 2:
            raise LessonError("This text is too short to set aside validation and held-out parts.")
        return split

    @property
    def validation(self) -> Text:
        return self.training.without_validation()[1]

    def sparsity(self, order: int) -> Sparsity:
        return _sparsity(self.training, self.heldout, order)

    def alpha_trials(self, order: int, rules: Convention) -> list[Trial]:
        return _alpha_trials(self.training, order, rules)

    def result(self, options: Options) -> Result:
        return _result(self.training, self.heldout, options)


class Sparsity(NamedTuple):
    """N-grams of words alone, without markers."""

    order: int
    possible: int
    seen: int
    heldout: int  # n-gram tokens in the held-out text
    unseen: int  # those of them that the training text lacks


@remembered()
def _sparsity(counts: Counts, heldout: Text, order: int) -> Sparsity:
    ids = heldout.ids_in(counts.vocabulary)
    whole = (heldout.offsets() >= order) & (ids != END)
    *_, found = counts.look_up(ids, order)
    rows = found.rows[whole[found.places] & (found.rows >= 0)]
    known = int(np.count_nonzero(counts.table(order).counts[rows]))
    seen = int(np.count_nonzero(counts.counted(order, start=False, end=False)))
    possible = (len(counts.vocabulary.words) + counts.has_unknown) ** order
    return Sparsity(order, possible, seen, int(whole.sum()), int(whole.sum()) - known)


class Cell(NamedTuple):
    context: str
    token: str
    seen: int
    probability: float | None
    adjusted: float | None  # the count that would give this probability with no smoothing


def bigram_table(counts: Counts, rules: Convention, alpha: float) -> list[Cell]:
    model = AddAlpha(counts, 2, rules, alpha)
    tokens = counts.vocabulary.spell(model.predictable.tolist())
    cells = []
    for context in ["<s>"] * rules.start + counts.vocabulary.words:
        for token in tokens:
            ratio = model.ratio([context], token)
            value = None if ratio.value is None else float(ratio.value)
            adjusted = None if value is None else value * ratio.context_count
            cells.append(Cell(context, token, ratio.count, value, adjusted))
    return cells


class Trial(NamedTuple):
    alpha: float
    training: float
    validation: float


@remembered()
def _alpha_trials(counts: Counts, order: int, rules: Convention) -> list[Trial]:
    """Count nine tenths and score the last. Without `<unk>`, its new words are left out."""
    training, validation = counts.without_validation()
    trials = []
    for alpha in ALPHAS:
        model = AddAlpha(training, order, rules, alpha)
        scored = score(model, validation)
        perplexity = scored.perplexity if model.convention.unknown else scored.perplexity_known
        if perplexity is None:
            raise LessonError("Every word of the validation text is new, so no α can be best.")
        trials.append(Trial(alpha, model.training_perplexity(), perplexity))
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
def habits(counts: Counts, limit: int = 6) -> tuple[list[Habit], Habit]:
    """Frequent words that follow the fewest others, and one no commoner that follows the most."""
    occurrences, different = counts.table(1).counts, counts.continuations(1, True, True)
    frequent = FIRST_WORD + np.argsort(-occurrences[FIRST_WORD:], kind="stable")[:1000]
    bigrams = counts.table(2)

    def habit(token: int) -> Habit:
        rows = np.flatnonzero(bigrams.tokens == token)
        usual = int(rows[bigrams.counts[rows].argmax()])
        before, word = counts.ngram(2, usual)
        numbers = int(occurrences[token]), int(different[token])
        return Habit(word, *numbers, before, int(bigrams.counts[usual]))

    narrow = frequent[np.argsort(different[frequent] / occurrences[frequent], kind="stable")]
    # Words that open sentences follow few others for a duller reason.
    opening = counts.match([START])
    inner = [t for t in narrow.tolist() if 2 * opening.then(t).count < occurrences[t]]
    chosen = (inner or narrow.tolist())[:limit]
    rarer = frequent[occurrences[frequent] <= occurrences[chosen[0]]]
    return [habit(token) for token in chosen], habit(int(rarer[different[rarer].argmax()]))


class Result(NamedTuple):
    perplexity: float
    perplexity_known: float | None
    length: int
    unknown: int
    notes: list[str]


@remembered(256)
def _result(training: Counts, heldout: Text, options: Options) -> Result:
    scored = score(build_model(training, options), heldout)
    figures = scored.perplexity, scored.perplexity_known, scored.length, scored.unknown
    return Result(*figures, scored.model.notes)
