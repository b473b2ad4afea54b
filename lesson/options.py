"""The settings that corpus files, quiz files, the command line and the page share."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, get_args

from lesson.conventions import (
    PRESETS,
    SWITCHES,
    Convention,
    ConventionName,
    LengthRule,
    VocabularyRule,
)
from lesson.counting import Searchable
from lesson.smoothing import METHODS
from lesson.smoothing.add_alpha import AddAlpha
from lesson.smoothing.model import Model, Tuning
from lesson.support.errors import LessonError, quoted
from lesson.text.ids import Text
from lesson.text.removals import checked_removals
from lesson.text.sentences import Split
from lesson.text.tokens import Kind, Tokenizer

MAX_N_IN_WIDGET = 8
READING = ("tokens", "keep_case", "punctuation", "split")  # the options that decide the tokens
CHOICES: dict[str, tuple[str, ...]] = {
    "tokens": get_args(Kind),
    "split": get_args(Split),
    "convention": get_args(ConventionName),
    "vocabulary": get_args(VocabularyRule),
    "length": get_args(LengthRule),
    "smoothing": tuple(METHODS),
}


def weights_in(typed: str) -> tuple[float, ...] | None:
    try:
        return tuple(map(float, typed.replace(",", " ").split())) or None
    except ValueError:
        raise LessonError(
            f"{quoted(typed)} is not a list of weights such as 0.6 0.3 0.1."
        ) from None


def spelt(value: object) -> str:
    """A setting, as the page's address holds it."""
    if isinstance(value, tuple | list):
        return " ".join(map(spelt, value))
    return value if isinstance(value, str) else str(value).lower().removesuffix(".0")


@dataclass(frozen=True)
class Options:
    tokens: Kind = "words"
    keep_case: bool = False
    punctuation: bool = False
    split: Split = "auto"
    remove: tuple[str, ...] = ()  # names in `REMOVALS`, or regular expressions
    convention: ConventionName = "open"
    start: bool | None = None  # None leaves a switch as the convention has it
    end: bool | None = None
    unknown: bool | None = None
    vocabulary: VocabularyRule | None = None
    length: LengthRule | None = None
    pad_start: bool | None = None
    pad_end: bool | None = None
    count_start: bool | None = None
    skip_opening: bool | None = None
    min_count: int = 1  # rarer training words become <unk>
    shuffle: int | None = None  # a seed: hold out a random tenth of the sentences
    n: int | Literal["inf"] = 2
    smoothing: str = AddAlpha.name
    alpha: float = 1
    discount: float | None = None  # None is the usual 0.75
    weights: tuple[float, ...] | None = None

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in (*choices, None):
                raise LessonError(f"{name} must be one of: {', '.join(choices)}.")

    def changed(self, **changes: Any) -> Options:
        """With these settings; None means no change. A new convention resets its switches."""
        changes = {name: value for name, value in changes.items() if value is not None}
        if "remove" in changes:
            changes["remove"] = checked_removals(changes["remove"])
        if "convention" in changes:
            changes = dict.fromkeys(SWITCHES) | changes
        return replace(self, **changes)

    @property
    def tokenizer(self) -> Tokenizer:
        if self.tokens == "words":
            return Tokenizer("words", self.keep_case, self.punctuation)
        return Tokenizer(self.tokens)

    @property
    def reading(self) -> Options:
        """Only the options that decide the tokens: corpora that share them share their counts."""
        tokenizer = self.tokenizer
        cut = tokenizer.kind, tokenizer.keep_case, tokenizer.punctuation, self.split
        return Options(*cut, self.remove, min_count=self.min_count, shuffle=self.shuffle)

    def as_settings(self) -> dict[str, str]:
        """The options of an add-α model, as the page's address spells them."""
        settings = {}
        for name, value in asdict(self).items():
            always = name in ("tokens", "convention", "n", "alpha")
            if always or value != getattr(Options, name):
                settings[name] = spelt(value)
        return settings

    @property
    def full_convention(self) -> Convention:
        """The named convention, with the switches applied."""
        switches = {name: value for name in SWITCHES if (value := getattr(self, name)) is not None}
        return replace(PRESETS[self.convention], **switches)

    @property
    def fixed_n(self) -> int | None:
        return None if self.n == "inf" else self.n

    def model(self, counts: Searchable, validation: Text | None = None) -> Model:
        tuning = Tuning(self.alpha, self.discount, self.weights, validation)
        return METHODS[self.smoothing](counts, self.fixed_n, self.full_convention, tuning)

    def add_alpha(self, counts: Searchable) -> AddAlpha:
        """For what only add-α has: one exact fraction for each probability."""
        return AddAlpha(counts, self.fixed_n, self.full_convention, Tuning(self.alpha))
