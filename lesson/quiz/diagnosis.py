"""Which known mistake gives the learner's number?"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from lesson.quiz.mistakes import slips_in
from lesson.quiz.other_conventions import under_other_conventions
from lesson.quiz.question import NumberKey, Slip
from lesson.quiz.typed_numbers import TypedNumber
from lesson.support.figures import decimal, to_places

_CUT_OFF = "That looks cut off, not rounded: when the next digit is 5 or more, round up."


@dataclass(frozen=True)
class Cause:
    id: str
    message: str
    summary: str = ""  # without the learner's own numbers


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


def diagnose(key: NumberKey, typed: TypedNumber, exactly: bool = False) -> list[Cause]:
    """`exactly` leaves out the mistakes that give the number only once they are rounded."""
    fitting = [slip for slip in wrong_answers(key) if _fits(key, typed, slip.value)]
    exact = [slip for slip in fitting if _equal(typed.value, slip.value)]
    if exactly or (exact and typed.figures == 1):
        fitting = exact
    causes: dict[str, Cause] = {}
    for slip in (*exact, *fitting):
        causes.setdefault(slip.id, Cause(slip.id, explanation(key, slip, typed), slip.summary))
    if not exactly and _is_cut_off(key, typed):
        causes["cut-off"] = Cause("cut-off", _CUT_OFF, "Cut off, not rounded.")
    return list(causes.values())


def _equal(number: Decimal, value: float) -> bool:
    """But for the noise of floating point."""
    return math.isclose(number, value, rel_tol=1e-13)


def _fits(key: NumberKey, typed: TypedNumber, value: float) -> bool:
    if typed.places is None:
        return typed.is_rounding_of(value)
    if typed.places <= 0 and typed.value in (0, 1):
        return _equal(typed.value, value)
    if typed.is_rounding_of(value):
        # One figure, as in 0.2, is the rounding of too much, unless no more was asked for.
        return typed.figures > 1 or key.rounded(value) == typed.value
    # To three figures 1234.5 is written 1230, where the last zero claims nothing.
    return typed.places == 0 and key.rounded(value) == typed.value


def _is_cut_off(key: NumberKey, typed: TypedNumber) -> bool:
    if typed.places is None or key.is_count or not (typed.value and math.isfinite(key.value)):
        return False
    if typed.figures == 1 and typed.places < key.places:
        return False
    places = min(typed.places, key.places)
    dropped = (decimal(key.value) - typed.value).scaleb(places)
    return 0.5 <= dropped < 1 and to_places(typed.value, places) == typed.value


def explanation(key: NumberKey, slip: Slip, number: TypedNumber) -> str:
    """The cause, after the learner's own arithmetic unless the key happens to stand in it."""
    numerals = re.findall(r"\d[\d,]*(?:\.\d+)?", slip.arithmetic)
    if not slip.arithmetic or any(key.accepts(float(n.replace(",", ""))) for n in numerals):
        return slip.cause
    if _equal(number.shown, slip.value):
        return f"{number} is {slip.arithmetic}. {slip.cause}"
    return f"Rounded, {slip.arithmetic} is {number}. {slip.cause}"
