"""Mistakes that learners make, each redone on the working that the solution uses.

c is the count of context h followed by word w, H the count of h as a context, and a is α.
A rule yields each number that its mistake can give, with the arithmetic that leads there,
and yields nothing where the mistake cannot be made.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

from lesson.quiz.question import COMMON, REMOTE, UNCOMMON, Slip, Working
from lesson.smoothing.add_alpha import AddAlpha, Ratio
from lesson.smoothing.model import Tuning
from lesson.support.figures import plain, to_places
from lesson.tables import tables_of

FACTORS_SHOWN = 4

Attempts = Iterator[tuple[float, str]]
Parts = tuple[float, float]  # a fraction's top and bottom
Rule = Callable[[Working], Attempts]

RULES: dict[Rule, str] = {}  # each with its cause; its name is its id
_SELDOM = ("divided-by-word", "reversed", "wrong-order", "no-alpha-above", "mixed-logs", "added")


def rule(cause: str) -> Callable[[Rule], None]:
    return lambda attempts: RULES.update({attempts: cause})


def slips_in(work: Working) -> Iterator[Slip]:
    for attempts, cause in RULES.items():
        name = attempts.__name__.replace("_", "-")
        for place, (value, arithmetic) in enumerate(attempts(work)):
            if math.isfinite(value):
                # Rounding to three places or more often does no harm, and need not.
                harmless = name == "early-rounding" and place > 0
                rarity = UNCOMMON if name in _SELDOM else COMMON
                yield Slip(name, value, cause, arithmetic, harmless, rarity)


def _multiplied(work: Working, factors: Sequence[str]) -> str:
    cut = len(factors) > FACTORS_SHOWN
    product = " × ".join([*factors[:FACTORS_SHOWN], "…"] if cut else factors)
    return f"the perplexity of {product}" if work.asks == "perplexity" else product


def _from_parts(work: Working, parts: Sequence[Parts]) -> Attempts:
    if parts and all(bottom for _, bottom in parts):
        shown = [f"{plain(top)}/{plain(bottom)}" for top, bottom in parts[: FACTORS_SHOWN + 1]]
        yield work.result([top / bottom for top, bottom in parts]), _multiplied(work, shown)


def _smoothed(count: int, total: int, ratio: Ratio) -> Parts:
    alpha = float(ratio.alpha)
    return count + alpha, total + alpha * ratio.vocabulary_size


def _with_totals(work: Working, counts: int, total: int) -> Attempts:
    """A wrong fraction for a single probability, as it stands and smoothed."""
    yield from _from_parts(work, [(counts, total)])
    if work.ratios[0].alpha:
        yield from _from_parts(work, [_smoothed(counts, total, work.ratios[0])])


def _of_ratios(work: Working, ratios: Sequence[Ratio]) -> Attempts:
    yield from _from_parts(work, [(float(r.numerator), float(r.denominator)) for r in ratios])


def _single(work: Working) -> Iterator[tuple[AddAlpha, Ratio]]:
    if work.model and work.asks == "probability" and work.ratios[0].context:
        yield work.model, work.ratios[0]


def _occurrences(model: AddAlpha, tokens: Sequence[str]) -> int:
    return model.counts.match(model.counts.vocabulary.ids(tokens)).count


@rule("The bottom is the count of the predicted word. It should be the count of the context.")
def divided_by_word(work: Working) -> Attempts:
    for model, ratio in _single(work):
        if ratio.count or ratio.alpha:
            yield from _with_totals(work, ratio.count, _occurrences(model, [ratio.token]))


@rule("The context and the word have changed places. The word after the bar comes first.")
def reversed(work: Working) -> Attempts:
    for model, ratio in _single(work):
        if len(ratio.context) == 1 and ratio.token != "</s>":
            swapped = model.ratio([ratio.token], ratio.context[0])
            yield from _with_totals(work, swapped.count, swapped.context_count)


@rule("The fraction is upside down. A probability is never above 1.")
def upside_down(work: Working) -> Attempts:
    if work.asks == "probability" and work.ratios:
        ratio = work.ratios[0]
        yield from _from_parts(work, [(float(ratio.denominator), float(ratio.numerator))])


@rule("The bottom counts all the n-grams in the corpus. Count only those that share the context.")
def joint(work: Working) -> Attempts:
    for model, ratio in _single(work):
        tables, convention = tables_of(model.counts), model.convention
        total = int(tables.counted(len(ratio.context) + 1, convention.start, convention.end).sum())
        yield from _with_totals(work, ratio.count, total)


@rule("The context was ignored: that uses how common a word is anywhere in the corpus.")
def ignored_context(work: Working) -> Attempts:
    if work.model and any(ratio.context for ratio in work.ratios):
        unigrams = [work.model.ratio([], ratio.token) for ratio in work.ratios]
        yield from _from_parts(work, [(r.count, r.context_count) for r in unigrams])
        if work.model.alpha:
            yield from _of_ratios(work, unigrams)


@rule("The bottom includes places where the context ends a sentence. Nothing follows it there.")
def final_context(work: Working) -> Attempts:
    if model := work.model:
        totals = [
            _occurrences(model, r.context) if r.context else r.context_count for r in work.ratios
        ]
        pairs = list(zip(work.ratios, totals, strict=True))
        if any(total != r.context_count for r, total in pairs):
            yield from _from_parts(work, [_smoothed(r.count, total, r) for r, total in pairs])


@rule("The context is one word too long. An n-gram model looks back n − 1 words, not n.")
def wrong_order(work: Working) -> Attempts:
    model = work.model
    if model and model.n and any(r.history != r.context for r in work.ratios):
        longer = AddAlpha(model.counts, model.n + 1, model.convention, Tuning(model.alpha))
        yield from _of_ratios(work, [longer.ratio(r.history, r.token) for r in work.ratios])


def _missmoothed(work: Working, parts: Callable[[int, int, float, int], Parts]) -> Attempts:
    if work.ratios and (alpha := float(work.ratios[0].alpha)):
        counted = [(r.count, r.context_count, alpha, r.vocabulary_size) for r in work.ratios]
        yield from _from_parts(work, [parts(*numbers) for numbers in counted])


@rule("No smoothing was applied: those are the raw counts.")
def unsmoothed(work: Working) -> Attempts:
    return _missmoothed(work, lambda c, H, a, V: (c, H))


@rule("That is Laplace smoothing, α = 1. Check which α the question asks for.")
def laplace(work: Working) -> Attempts:
    if work.ratios and work.ratios[0].alpha != 1 and (size := work.ratios[0].vocabulary_size):
        yield from _from_parts(work, [(r.count + 1, r.context_count + size) for r in work.ratios])


@rule("α was added on top, but nothing was added below.")
def no_alpha_below(work: Working) -> Attempts:
    return _missmoothed(work, lambda c, H, a, V: (c + a, H))


@rule("α was added below only once. Every word in V receives it.")
def alpha_once(work: Working) -> Attempts:
    return _missmoothed(work, lambda c, H, a, V: (c + a, H + a))


@rule("|V| was added below without multiplying it by α.")
def v_not_alpha_v(work: Working) -> Attempts:
    if work.ratios and work.ratios[0].alpha != 1:
        yield from _missmoothed(work, lambda c, H, a, V: (c + a, H + V))


@rule("The bottom is smoothed, but α is missing on top.")
def no_alpha_above(work: Working) -> Attempts:
    return _missmoothed(work, lambda c, H, a, V: (c, H + a * V))


@rule("The number of tokens was used for |V|. V holds each different word once.")
def tokens_for_v(work: Working) -> Attempts:
    if model := work.model:
        words = model.counts.word_count
        yield from _missmoothed(work, lambda c, H, a, V: (c + a, H + a * words))
        if model.convention.end:
            tokens = words + model.counts.sentence_count
            yield from _missmoothed(work, lambda c, H, a, V: (c + a, H + a * tokens))


@rule("A factor was left out. Check how the convention starts and ends a sentence.")
def dropped_factor(work: Working) -> Attempts:
    if len(work.factors) > 1:
        for which, rest in (("first", work.factors[1:]), ("last", work.factors[:-1])):
            yield work.result(rest), f"the result without the {which} factor"
            if work.asks == "perplexity" and work.length > 1:
                yield work.result(rest, work.length - 1), f"the result without the {which} token"


@rule("The factors were added. The chain rule multiplies them.")
def added(work: Working) -> Attempts:
    if len(work.factors) > 1:
        total = sum(work.factors)
        yield total, "the sum of the factors"
        if work.asks == "perplexity":
            yield work.result([total]), "the perplexity of the sum of the factors"


def _perplexity(work: Working) -> Iterator[float]:
    if work.asks == "perplexity" and math.isfinite(value := work.result(work.factors)):
        yield value


@rule("The root is missing. Perplexity is an average per token.")
def no_root(work: Working) -> Attempts:
    if work.length > 1 and work.asks == "perplexity" and (product := math.prod(work.factors)):
        yield 1 / product, "1 over the whole text's probability"


@rule("The last step is missing: perplexity is the inverse of that, and never below 1.")
def no_inverse(work: Working) -> Attempts:
    for perplexity in _perplexity(work):
        yield 1 / perplexity, "the typical probability of one token"


@rule("That is the cross-entropy. Perplexity is its exponential.")
def cross_entropy(work: Working) -> Attempts:
    for perplexity in _perplexity(work):
        yield math.log(perplexity), "the average of −ln p"
        yield math.log2(perplexity), "the average of −log₂ p"
        yield math.log10(perplexity), "the average of −log₁₀ p"


@rule("The logarithm and the exponential have different bases. Use one base for both.")
def mixed_logs(work: Working) -> Attempts:
    for perplexity in _perplexity(work):
        yield math.exp(min(709, math.log2(perplexity))), "e to the average of −log₂ p"
        yield 2 ** math.log(perplexity), "2 to the average of −ln p"


@rule("The probabilities were averaged by adding. Perplexity uses their geometric mean.")
def arithmetic_mean(work: Working) -> Attempts:
    if work.asks == "perplexity" and len(work.factors) > 1 and (total := sum(work.factors)):
        yield work.length / total, "1 over the plain average of the factors"


@rule("Each sentence was given its own perplexity. Take one root over all the tokens together.")
def mean_of_perplexities(work: Working) -> Attempts:
    if work.model and work.asks == "perplexity" and len(work.sentences) > 1:
        convention = work.model.convention
        if convention.skip_opening or work.model.extra_ends:
            return
        cuts = pairwise([0, *accumulate(len(words) + convention.end for words in work.sentences)])
        each = [
            work.result(
                work.factors[start:stop], convention.text_length(stop - start, len(words), 1)
            )
            for words, (start, stop) in zip(work.sentences, cuts, strict=True)
        ]
        yield sum(each) / len(each), "the average of the sentences' perplexities"


@rule("The factors were rounded too early. Keep them as fractions until the last step.")
def early_rounding(work: Working) -> Attempts:
    if len(work.factors) > 1:
        for places in (2, 3, 4, 1):
            rounded = [float(to_places(factor, places)) for factor in work.factors]
            if all(rounded) and not all(map(math.isclose, rounded, work.factors)):
                yield work.result(rounded), _multiplied(work, list(map(plain, rounded)))


def logarithms(work: Working) -> Iterator[Slip]:
    """A key that is the logarithm of ours is no mistake, so no question need avoid it."""
    if work.asks != "perplexity" and (value := work.result(work.factors)) > 0:
        for base, log in {"10": math.log10, "e": math.log, "2": math.log2}.items():
            for sign, what in ((1, "the"), (-1, "minus the")):
                cause = f"That is {what} logarithm of the probability, to base {base}."
                yield Slip(
                    "logarithm", sign * log(value), cause, "", True, COMMON if sign > 0 else REMOTE
                )
