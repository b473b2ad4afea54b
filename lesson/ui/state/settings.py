"""What the learner has chosen. It follows them from page to page, and the address holds it."""

import math
from collections.abc import Callable, Collection, Iterable
from typing import Any
from urllib.parse import quote

import streamlit as st

from lesson.experiments.game import MAX_PRESSES
from lesson.options import CHOICES, READING
from lesson.quiz.practice import TITLES
from lesson.sampling import MAX_TOKENS
from lesson.support.errors import LessonError, quoted
from lesson.ui.state.visit import Watched, mine

MAX_IN_ADDRESS = 2_000  # characters of one setting, once encoded; proxies refuse long addresses
GENERATING_ORDERS = ("1", "2", "3", "4", "5", "6", "8", "12", "inf")

Parser = Callable[[str], Any]


def _one_of(choices: Collection[str]) -> Parser:
    def parse(text: str) -> str:
        if text not in choices:
            raise LessonError(f"one of {', '.join(choices)}")
        return text

    return parse


def _number(kind: type[int] | type[float], low: float, high: float, smallest: float = 0) -> Parser:
    def parse(text: str) -> float:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not low <= value <= high or 0 < value < smallest:
            whole = "whole " * (kind is int)
            raise LessonError(f"a {whole}number from {low:,} to {high:,}")
        return value

    return parse


def _switch(text: str) -> bool:
    return bool(_one_of(["true", "false"])(text.lower()) == "true")


_ALPHA = _number(float, 0, 1_000_000, smallest=1e-9)
_SEED = _number(int, 0, 10**9)
_METHOD = _one_of(CHOICES["smoothing"])

SWITCHES = ("start", "end", "unknown", "vocabulary", "length")
COUNTING = (*READING, "convention", *SWITCHES)
CORPUS = ("corpus", "text", "holdout", *COUNTING)
# These mean something only on the corpus that they were chosen for.
TIED_TO_CORPUS = (
    "text",
    "holdout",
    *COUNTING,
    "n",
    "context",
    "word",
    "heldout",
    "prompt",
    "query",
    "also",
)

PARSERS: dict[str, Parser] = {
    **dict.fromkeys(
        ["corpus", "text", "context", "word", "heldout", "weights", "part", "answer"], str
    ),
    **dict.fromkeys(["prompt", "query", "also", "homework", "given", "asked", "sentence"], str),
    **{name: _one_of(choices) for name, choices in CHOICES.items()},
    **dict.fromkeys(["keep_case", "punctuation", "start", "end", "unknown", "holdout"], _switch),
    **dict.fromkeys(["greedy", "own_corpus", "predict"], _switch),
    **dict.fromkeys(["alpha", "table_alpha", "write_alpha", "game_alpha", "hw_alpha"], _ALPHA),
    **dict.fromkeys(["seed", "question", "exam"], _SEED),
    **dict.fromkeys(["left", "right"], _METHOD),
    **dict.fromkeys(["tune_n", "game_n", "hw_n"], _number(int, 1, 5)),
    "n": _number(int, 1, 8),
    "table": _one_of(["counts", "probabilities", "adjusted"]),
    "scores": _one_of(["counted", "left-out"]),
    "order": _one_of(GENERATING_ORDERS),
    "view": _one_of(["text", "steps", "orders"]),
    "temperature": _number(float, 0.1, 3),
    "min_choices": _number(int, 1, 10),
    "count": _number(int, 1, MAX_TOKENS),
    "window": _number(int, 1, MAX_PRESSES),
    "mode": _one_of(["practice", "exam", "explain"]),
    "topic": _one_of(TITLES),
    "focus": _one_of(["mixed", *TITLES]),
    "asks": _one_of(["probability", "product", "perplexity"]),
    "hw_convention": _one_of(CHOICES["convention"]),
    "step": _number(int, 1, 99),
}


class _Settings(Watched[str]):
    """Each as the address spells it."""

    def __init__(self) -> None:
        super().__init__()
        self.link: dict[str, str] = {}  # what the visit began with
        self.address: dict[str, str] | None = None  # as last written
        self.default_corpus = ""
        self.set_aside: dict[str, str] = {}  # those made for the other default corpus


def read_address() -> list[str]:
    """Take the settings from the address. Returns what was wrong with it."""
    settings, problems = mine(_Settings), []
    for name, text in st.query_params.to_dict().items():
        if name in PARSERS:
            try:
                PARSERS[name](text)
                settings.link[name] = text
            except LessonError as wanted:
                problems.append(
                    f"The address gives {name} as {quoted(text)}, but it must be {wanted}. "
                    "The usual value is used instead."
                )
    update(**settings.link)
    return problems


def from_link() -> dict[str, str]:
    """The settings that the visit began with, and still has."""
    return dict(mine(_Settings).link.items() & chosen().items())


def chosen() -> dict[str, str]:
    return dict(mine(_Settings).all())


def get(name: str, default: Any = None) -> Any:
    text = mine(_Settings).get(name)
    return default if text is None else PARSERS[name](text)


def texts(names: Iterable[str]) -> dict[str, str]:
    settings = mine(_Settings)
    return {name: text for name in names if (text := settings.get(name)) is not None}


def among(names: Iterable[str]) -> dict[str, Any]:
    return {name: PARSERS[name](text) for name, text in texts(names).items()}


def update(**values: object) -> None:
    """None returns a setting to its default."""
    settings = mine(_Settings)
    for name, value in values.items():
        spelt = value is None or isinstance(value, str)
        settings.set(name, value if spelt else str(value).lower().removesuffix(".0"))  # type: ignore[arg-type]


def clear(*names: str) -> None:
    update(**dict.fromkeys(names))


def open_on(default_corpus: str) -> None:
    """Until a corpus is chosen each page has its own, and each keeps the settings made for it."""
    settings = mine(_Settings)
    before, settings.default_corpus = settings.default_corpus, default_corpus
    if settings.get("corpus"):
        settings.set_aside = {}
    elif before not in ("", default_corpus):
        leaving = texts((*TIED_TO_CORPUS, "alpha"))
        clear(*leaving)
        update(**settings.set_aside)
        settings.set_aside = leaving


def fits_in_address(text: str) -> bool:
    return len(text) <= MAX_IN_ADDRESS and len(quote(text, " ", errors="replace")) <= MAX_IN_ADDRESS


def write_address() -> None:
    settings = mine(_Settings)
    address = {name: text for name, text in settings.all().items() if fits_in_address(text)}
    # The browser reports the address that it had, which may be older than the last one written.
    if address != st.query_params.to_dict() or settings.address not in (None, address):
        st.query_params.from_dict(address)
    settings.address = address
