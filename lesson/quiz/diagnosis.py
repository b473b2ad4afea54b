"""Which known mistake gives the learner's number?"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from lesson.quiz.mistakes import slips_in
from lesson.quiz.other_conventions import under_other_conventions
from lesson.quiz.question import NumberKey, Slip
from lesson.quiz.typed_numbers import TypedNumber


@dataclass(frozen=True)
class Cause:
    id: str
    message: str


def mistakes_of(key: NumberKey) -> Iterator[Slip]:
    yield from key.slips
    if key.working:
        yield from slips_in(key.working)


def wrong_answers(key: NumberKey) -> Iterator[Slip]:
    """Every known number that is not the key: mistakes first, then other conventions."""
    others = under_other_conventions(key.working) if key.working else ()
    for slip in (*mistakes_of(key), *others):
        if math.isfinite(slip.value) and not math.isclose(slip.value, key.value):
            yield slip


def diagnose(key: NumberKey, typed: TypedNumber) -> list[Cause]:
    fitting = [slip for slip in wrong_answers(key) if _fits(key, typed, slip.value)]
    # One digit, as in 0.5, is the rounding of too much: an exact match outranks the rest.
    exact = [slip for slip in fitting if math.isclose(slip.value, typed.value)]
    if len(typed.value.as_tuple().digits) == 1 and exact:
        fitting = exact
    causes: dict[str, Cause] = {}
    for slip in fitting:
        causes.setdefault(slip.id, Cause(slip.id, explanation(key, slip, str(typed))))
    return list(causes.values())


def _fits(key: NumberKey, typed: TypedNumber, value: float) -> bool:
    if typed.places is not None and typed.places <= 0 and typed.value in (0, 1):
        return value == typed.value
    if typed.is_rounding_of(value):
        return True
    # To three figures 1234.5 is written 1230, where the last zero claims nothing.
    return abs(value) >= 1000 and key.rounded(value) == typed.value


def explanation(key: NumberKey, slip: Slip, number: str) -> str:
    """The cause, after the learner's own arithmetic unless the key happens to stand in it."""
    numerals = re.findall(r"\d[\d,]*(?:\.\d+)?", slip.arithmetic)
    if slip.arithmetic and not any(key.accepts(float(n.replace(",", ""))) for n in numerals):
        return f"{number} is {slip.arithmetic}. {slip.cause}"
    return slip.cause
