"""Guess my next key: a model that commits to a guess, sees the key, and counts again."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lesson.conventions import PRESETS
from lesson.counting import Counts
from lesson.smoothing import AddAlpha
from lesson.text import Text, Vocabulary
from lesson.tokens import Tokenizer

KEYS = "wasd"
DEFAULT_WINDOW = 1_000
MAX_PRESSES = 100_000

_TOKENIZER, _VOCABULARY = Tokenizer("characters"), Vocabulary(KEYS)


class Press(NamedTuple):
    context: str
    guess: str
    key: str
    probability: float | None  # what the model gave this key beforehand; None for 0/0


@dataclass
class Game:
    order: int = 3
    alpha: float = 1
    window: int = DEFAULT_WINDOW
    presses: list[Press] = field(default_factory=list)

    def _recent(self, limit: int) -> str:
        limit = min(limit, self.window, len(self.presses))
        return "".join(press.key for press in self.presses[len(self.presses) - limit :])

    def counts(self) -> Counts | None:
        """A fresh count of the window. V is all four keys, pressed or not."""
        ids = np.array(_VOCABULARY.ids(["<s>", *self._recent(self.window), "</s>"]), np.int32)
        return Counts(Text(_TOKENIZER, _VOCABULARY, ids)) if self.presses else None

    def forecast(self) -> tuple[str, str, dict[str, float | None]]:
        """The context, the guess, and each key's probability: all from earlier presses alone."""
        context, counts = self._recent(self.order - 1), self.counts()
        chances: dict[str, float | None] = dict.fromkeys(KEYS, 1 / len(KEYS))
        if counts:
            rows = AddAlpha(counts, self.order, PRESETS["wiki"], self.alpha).next(context).top()
            chances = {row.token: row.probability for row in rows}
        best = max(chance or 0 for chance in chances.values())
        tied = [key for key in KEYS if (chances[key] or 0) == best]
        return context, random.Random(len(self.presses)).choice(tied), chances

    def press(self, keys: str) -> None:
        for key in keys:
            if key in KEYS and len(self.presses) < MAX_PRESSES:
                context, guess, chances = self.forecast()
                self.presses.append(Press(context, guess, key, chances[key]))

    def hits(self, last: int = 0) -> int:
        return sum(press.guess == press.key for press in self.presses[-last:])

    @property
    def perplexity(self) -> float:
        chances = [press.probability or 0 for press in self.presses]
        return math.exp(-sum(map(math.log, chances)) / len(chances)) if all(chances) else math.inf

    def table(self) -> dict[str, dict[str, int]]:
        """For each context in the window, how often each key came next."""
        table: dict[str, dict[str, int]] = {}
        if counts := self.counts():
            counted = counts.counted(self.order, start=False, end=False)
            for row in np.flatnonzero(counted).tolist():
                *context, key = counts.ngram(self.order, row)
                table.setdefault("".join(context), dict.fromkeys(KEYS, 0))[key] = int(counted[row])
        return table
