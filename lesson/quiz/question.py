"""A question ready to ask, with its key and the working behind the key."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_EVEN, Context, Decimal

from lesson.quiz.slips import Slip
from lesson.quiz.workings import Working
from lesson.support.errors import isolated
from lesson.support.figures import Number, decimal, figure, to_figures, to_places

FIGURES = 3

_TO_EVEN = Context(prec=400, rounding=ROUND_HALF_EVEN)


class Markdown(str):
    """Text by a quiz's author. Every other string is plain, and may hold a learner's words."""


@dataclass(frozen=True)
class NumberKey:
    value: Number  # NaN for 0/0
    decimals: int | None = None  # None asks for three significant figures
    is_count: bool = False
    working: Working | None = None
    recounts: Sequence[Slip] = ()  # of homework: what other readings of its corpus give
    from_elsewhere: bool = False  # homework, whose convention we do not know

    def rounded(self, value: Number | Decimal) -> Decimal:
        if self.is_count:
            return decimal(value)
        if self.decimals is None:
            return to_figures(value, FIGURES)
        return to_places(value, self.decimals)

    def accepts(self, value: Number | Decimal) -> bool:
        """Whether a number rounds to the key, or is the true value written to more places.

        The two differ: 6/11 is 0.545, and also 0.5455, which would round to 0.546.
        A key that ends in an exact half may be rounded up, or to even as software does.
        """
        if not (math.isfinite(self.value) and math.isfinite(value)):
            return False
        key = self.rounded(self.value)
        to_even = decimal(self.value).quantize(key, context=_TO_EVEN)
        if self.rounded(value) in (key, to_even):
            return True
        # With two or more further places, the true value rounds to the key or equals this.
        return decimal(value) == to_places(self.value, self.places + 1)

    @property
    def places(self) -> int:
        """The decimal places asked for; negative where three figures stop short of the point."""
        return -int(self.rounded(self.value).as_tuple().exponent)

    @property
    def precision(self) -> str:
        if self.is_count:
            return "an exact count"
        if self.decimals is None:
            return "three significant figures"
        return f"{self.decimals} decimal place{'' if self.decimals == 1 else 's'}"

    def __str__(self) -> str:
        if self.decimals is None and not self.is_count:
            return figure(self.value, FIGURES)
        return f"{self.rounded(self.value):f}"


@dataclass(frozen=True)
class RowKey:
    """Several numbers, typed apart or with semicolons between them."""

    labels: Sequence[str]
    cells: Sequence[NumberKey]

    def __str__(self) -> str:
        return "; ".join(map(str, self.cells))


@dataclass(frozen=True)
class Choice:
    text: str
    correct: bool = False
    feedback: str = ""


@dataclass(frozen=True)
class ChoiceKey:
    choices: Sequence[Choice]

    def __str__(self) -> str:
        return next(choice.text for choice in self.choices if choice.correct)


@dataclass(frozen=True)
class WordKey:
    accepted: Sequence[str]

    def __str__(self) -> str:
        return self.accepted[0]


Key = NumberKey | RowKey | ChoiceKey | WordKey


def numbers_in(key: Key) -> Sequence[NumberKey]:
    return key.cells if isinstance(key, RowKey) else [key] if isinstance(key, NumberKey) else []


@dataclass(frozen=True)
class Question:
    prompt: str
    key: Key
    solution: Sequence[str] = ()
    hint: str = ""
    convention: str = ""
    corpus: Sequence[str] = ()  # its sentences, or the name of one too long to print
    widget: dict[str, str] = field(default_factory=dict)  # the settings that show it there
    id: str = ""
    markers: tuple[str, str] = ("", "")  # before and after each sentence

    @property
    def marked_corpus(self) -> list[str]:
        return [isolated(line.join(self.markers)) for line in self.corpus]
