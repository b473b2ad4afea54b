"""What the learner has chosen. It follows them from page to page, and the address holds it."""

import math
from collections.abc import Callable, Collection, Iterable
from typing import Any
from urllib.parse import quote

import streamlit as st

from lesson.errors import LessonError, quoted
from lesson.game import MAX_PRESSES
from lesson.options import CHOICES, READING
from lesson.quiz.practice import TITLES
from lesson.sampling import MAX_TOKENS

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


def read_address() -> list[str]:
    """Take the settings from the address, once a visit. Returns what was wrong with it."""
    if "settings" in st.session_state:
        return []
    chosen, problems = {}, []
    for name, text in st.query_params.to_dict().items():
        if name in PARSERS:
            try:
                PARSERS[name](text)
                chosen[name] = text
            except LessonError as wanted:
                problems.append(
                    f"The address gives {name} as {quoted(text)}, but it must be {wanted}. "
                    "The usual value is used instead."
                )
    st.session_state["settings"] = chosen
    return problems


def chosen() -> dict[str, str]:
    return st.session_state["settings"]  # type: ignore[no-any-return]


def get(name: str, default: Any = None) -> Any:
    text = chosen().get(name)
    return default if text is None else PARSERS[name](text)


def among(names: Iterable[str]) -> dict[str, Any]:
    texts = chosen()
    return {name: PARSERS[name](texts[name]) for name in names if name in texts}


def update(**values: object) -> None:
    """None returns a setting to its default."""
    texts = chosen()
    for name, value in values.items():
        if value is None:
            texts.pop(name, None)
        else:
            texts[name] = value if isinstance(value, str) else str(value).lower().removesuffix(".0")


def clear(*names: str) -> None:
    update(**dict.fromkeys(names))


def open_on(default_corpus: str) -> None:
    """Until a corpus is chosen each page has its own, and each keeps the settings made for it."""
    state, texts = st.session_state, chosen()
    before, state["default-corpus"] = state.get("default-corpus", default_corpus), default_corpus
    if "corpus" in texts:
        state.pop("set-aside", None)
    elif before != default_corpus:
        leaving = {name: texts.pop(name) for name in (*TIED_TO_CORPUS, "alpha") if name in texts}
        texts |= state.get("set-aside", {})
        state["set-aside"] = leaving


def fits_in_address(text: str) -> bool:
    return len(text) <= MAX_IN_ADDRESS and len(quote(text, " ", errors="replace")) <= MAX_IN_ADDRESS


def write_address() -> None:
    address = {name: text for name, text in chosen().items() if fits_in_address(text)}
    if address != st.query_params.to_dict():
        st.query_params.from_dict(address)
