"""The numbers behind each kind of key. Solutions and slips are both read from these."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

from lesson.counts.conventions import PRESETS, Convention
from lesson.models.scoring import perplexity_of, score
from lesson.models.smoothing.add_alpha import AddAlpha, Ratio
from lesson.models.smoothing.model import Model, Step
from lesson.quiz.count_table import CountTable
from lesson.support.errors import LessonError
from lesson.support.figures import Number

Asks = Literal["probability", "product", "perplexity"]

MAX_FACTORS = 200
HOMEWORK_TOKENS = 5_000  # a longer text is not counted again in every other way


@dataclass(frozen=True)
class Factors:
    """A probability, a product of probabilities or a perplexity."""

    asks: Asks
    factors: Sequence[float]
    length: int = 1  # perplexity's m
    ratios: Sequence[Ratio] = ()  # one for each factor, if it is add-α's fraction
    model: Model | None = None  # None where the numbers were given
    table: CountTable | None = None
    context: Sequence[str] = ()  # of a single probability, as typed
    token: str = ""
    sentences: Sequence[Sequence[str]] = ()
    redo: Callable[[Convention], Factors] | None = None  # the same question, counted another way

    @staticmethod
    def of_ratios(asks: Asks, ratios: Sequence[Ratio], table: CountTable | None = None) -> Factors:
        factors = [float(ratio.numerator / ratio.denominator) for ratio in ratios]
        return Factors(asks, factors, len(factors), ratios, table=table)

    @staticmethod
    def of_model(model: Model, asks: Asks, given: str, token: str = "") -> Factors:
        """`given` is the token's context, or else the text."""

        def under(convention: Convention) -> Factors:
            other = type(model)(model.counts, model.n, convention, model.tuning)
            return _counted(other, asks, given, token)

        work = _counted(model, asks, given, token)
        is_quick = not model.needs_tables or model.counts.word_count <= HOMEWORK_TOKENS
        return replace(work, redo=under) if is_quick else work

    @property
    def add_alpha(self) -> AddAlpha | None:
        return self.model if isinstance(self.model, AddAlpha) else None

    @property
    def convention(self) -> Convention:
        return self.model.convention if self.model else PRESETS["wiki"]

    @property
    def value(self) -> Number:
        """Exact for one fraction, and NaN if that is 0/0."""
        if self.asks == "probability" and self.ratios:
            return math.nan if self.ratios[0].value is None else self.ratios[0].value
        return self.result(self.factors)

    def result(self, factors: Sequence[float], length: int | None = None) -> float:
        """What this question's last step makes of some factors."""
        if self.asks != "perplexity":
            return math.prod(factors)
        try:
            return perplexity_of(factors, length or self.length)
        except LessonError:  # a mistake may give more than can be held
            return math.inf


def _counted(model: Model, asks: Asks, given: str, token: str) -> Factors:
    exact = model if isinstance(model, AddAlpha) else None
    made = partial(Factors, asks, model=model)
    if asks == "probability":
        ratios, steps = [exact.ratio(given, token)] if exact else [], model.steps(given, token)
        typed = model.counts.tokenizer.typed(given)
        return made([steps[-1].value if steps else 0], ratios=ratios, context=typed, token=token)
    scored = score(model, given)
    if len(scored.places) > MAX_FACTORS:
        raise LessonError(f"field text: it has over {MAX_FACTORS} tokens. Shorten it.")
    if asks == "product" and -math.inf < scored.log10_probability < -300:
        raise LessonError("field text: its probability is below 10⁻³⁰⁰. Shorten it.")
    ratios = [exact.ratio(*each) for each in scored.tokens()] if exact else []
    sentences = list(scored.text.sentences())
    return made(scored.probabilities.tolist(), scored.length, ratios, sentences=sentences)


class AdjustedCount(NamedTuple):
    """A smoothed probability from a table, times its context's count."""

    ratio: Ratio
    table: CountTable


class Tally(NamedTuple):
    """A count of n-grams."""

    convention: Convention
    redo: Callable[[Convention], int | None]
    tokens: int | None = None  # if different n-grams were asked for: all their occurrences
    types: int | None = None  # if occurrences were asked for: the different n-grams
    with_sentence_ends: int | None = None  # the context's count, where nothing follows it too


class PossibleNgrams(NamedTuple):
    size: int  # |V|
    n: int


class SuffixLength(NamedTuple):
    length: int


class Mixture(NamedTuple):
    """Interpolation. Both lists begin with the highest order."""

    steps: Sequence[Step]
    weights: Sequence[float]


class BackOff(NamedTuple):
    found: Step  # the longest n-gram that occurs
    misses: int  # the longer ones that do not
    factor: float


class ContinuationShare(NamedTuple):
    unigram: Step  # Kneser-Ney's: different bigrams that end in the word, of all different ones
    frequency: Ratio  # the word's plain share of the tokens
    followers: int  # different tokens after the word
    bigram_tokens: int


class KneserNeyBigram(NamedTuple):
    bigram: Step
    lower: ContinuationShare
    discount: float


class CountsOfCounts(NamedTuple):
    having: Sequence[int]  # item c is N(c)
    seen: int  # the count that is asked about; 0 for the unseen mass

    @property
    def tokens(self) -> int:
        return sum(count * many for count, many in enumerate(self.having))


Working = (
    Factors
    | AdjustedCount
    | Tally
    | PossibleNgrams
    | SuffixLength
    | Mixture
    | BackOff
    | ContinuationShare
    | KneserNeyBigram
    | CountsOfCounts
)
