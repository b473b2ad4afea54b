"""The answers that are right in someone else's course."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import cache
from itertools import product, starmap

from lesson.conventions import LENGTH_RULES, PRESETS, VOCABULARY_RULES, Convention
from lesson.quiz.question import Slip, Working
from lesson.smoothing.add_alpha import AddAlpha, Ratio, add_alpha
from lesson.smoothing.model import Tuning


@cache
def alternatives(ours: Convention) -> list[tuple[Convention, str]]:
    """Every other convention, with what to say of it; those that differ least come first."""
    others = []
    flag = (False, True)
    for theirs in starmap(Convention, product(flag, flag, flag, VOCABULARY_RULES, LENGTH_RULES)):
        switches = [
            f"--{name} {value}" if isinstance(value, str) else f"--{'' if value else 'no-'}{name}"
            for name, value in asdict(theirs).items()
            if value != getattr(ours, name)
        ]
        preset = next((name for name, convention in PRESETS.items() if convention == theirs), None)
        how = " ".join(switches) + (f", or --convention {preset}" if preset else "")
        cause = f"That is right under another convention ({theirs}). The switches: {how}."
        if switches:
            others.append((len(switches), not preset, theirs, cause))
    return [(theirs, cause) for *_, theirs, cause in sorted(others, key=lambda other: other[:2])]


def slips_by_convention(
    ours: Convention, answer: Callable[[Convention], float | None]
) -> Iterator[Slip]:
    for theirs, cause in alternatives(ours):
        if (value := answer(theirs)) is not None:
            yield Slip("convention", value, cause, harmless=True)


def under_other_conventions(work: Working) -> Iterator[Slip]:
    if not (model := work.model):
        return
    alpha, vocabulary = model.alpha, model.counts.vocabulary

    @cache
    def ratios(start: bool, end: bool) -> list[Ratio]:
        convention = Convention(start, end, unknown=True)
        theirs = AddAlpha(model.counts, model.n, convention, Tuning(alpha))
        if work.asks == "probability":
            return [theirs.ratio(work.context, work.ratios[0].token)]
        return [
            theirs.ratio(["<s>", *words[:place]], token)
            for words in work.sentences
            for place, token in enumerate([*words, *(["</s>"] if end else [])])
        ]

    def answer(theirs: Convention) -> float | None:
        if "<s>" in work.context and not theirs.start:
            return None  # the question could not be asked there
        size, factors = theirs.vocabulary_size(model.words), []
        for ratio in ratios(theirs.start, theirs.end):
            if not (ratio.context_count or alpha):
                return None
            possible = ratio.in_vocabulary and (theirs.unknown or ratio.token in vocabulary)
            factors.append(possible * add_alpha(ratio.count, ratio.context_count, alpha, size))
        words = sum(map(len, work.sentences))
        return work.result(factors, theirs.text_length(words, len(work.sentences)))

    yield from slips_by_convention(model.convention, answer)
