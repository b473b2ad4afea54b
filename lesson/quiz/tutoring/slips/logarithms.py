"""Slips in an answer that is asked for as a logarithm, and in logarithms that are given."""

import math
from collections.abc import Callable
from dataclasses import replace

from lesson.quiz.tutoring import workings
from lesson.quiz.tutoring.given_model import GivenRatio
from lesson.quiz.tutoring.logarithms import SCALES
from lesson.quiz.tutoring.slips.slip import CLASSIC, Slip, Slips, Words
from lesson.quiz.tutoring.steps import step_for
from lesson.quiz.tutoring.workings import Factors

# These give a logarithm or undo one, so `in_taking_it` has better words for what they would give.
_ABOUT_LOGARITHMS = (
    "cross-entropy",
    "mixed-logs",
    "logarithm",
    "wrong-base",
    "no-inverse",
    "no-root",
    "no-perplexity",
)


def in_a_logarithm(slips_in: Callable[[object], Slips], work: workings.Logarithm) -> Slips:
    yield from in_taking_it(work)
    for slip in slips_in(work.of):
        yield from carried_through(work, slip)


def carried_through(work: workings.Logarithm, slip: Slip) -> Slips:
    """A slip in the number itself, whose logarithm is then taken correctly."""
    if 0 < slip.value < math.inf and slip.id not in _ABOUT_LOGARITHMS:
        yield replace(slip, value=work.taken(slip.value), working=work.written(slip.working))


def in_taking_it(work: workings.Logarithm) -> Slips:
    scale = work.scale
    step = step_for(work.of)
    assert step
    plain = step.in_full()
    what = "perplexity" if work.is_perplexity else "probability"
    advice = (
        "the question asks for bits" if scale.is_bits else "the question asks for its logarithm"
    )
    words = Words("no-logarithm", f"Did you stop at the {what}?", advice, CLASSIC)
    yield words.slip(work.value_of, plain)
    right = work.taken(work.value_of)
    advice = "a probability's logarithm is never above 0"
    if right > 0:
        advice = "this one is never below 0"
    words = Words("wrong-sign", "Is your sign the wrong way round?", advice, CLASSIC)
    yield words.slip(-right, f"−({work.written(plain)})")
    if work.is_perplexity and isinstance(work.of, Factors) and work.of.length > 1:
        length = work.of.length
        advice = f"this is an average for one {work.of.tokenizer.unit}, not the whole text"
        words = Words("no-root", f"Did you forget to divide by {length}?", advice, CLASSIC)
        yield words.slip(right * length, f"{length} × ({work.written(plain)})")
    for other in SCALES.values():
        if other.base != scale.base and not other.is_bits:
            theirs = work._replace(scale=other._replace(is_bits=scale.is_bits))
            question = f"Did you take the logarithm to base {other.base}?"
            words = Words("wrong-base", question, f"here the base is {scale.base}")
            yield words.slip(theirs.taken(work.value_of), theirs.written(plain))


def in_given_logarithms(work: Factors) -> Slips:
    given = [ratio for ratio in work.ratios if isinstance(ratio, GivenRatio)]
    scales = {ratio.scale for ratio in given}
    if work.asks != "product" or len(given) < len(work.ratios) or len(scales) != 1:
        return
    [scale] = scales
    if not scale:
        return
    logarithms = [ratio.logarithm for ratio in given]
    written = [f"({ratio.written_logarithm})" for ratio in given]
    advice = f"the probability is {scale.base} to that power"
    words = Words("log-for-probability", "Did you stop at the sum of the logarithms?", advice)
    yield words._replace(weight=CLASSIC).slip(sum(logarithms), " + ".join(written))
    for other in SCALES.values():
        if other.base != scale.base and not other.is_bits:
            question = f"Did you raise {other.base} to that power?"
            words = Words("wrong-base", question, f"these logarithms are to base {scale.base}")
            power = f"{other.base}^({' + '.join(written)})"
            yield words.slip(other.power(sum(logarithms)), power)
