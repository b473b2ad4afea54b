"""What the learner has chosen. It follows them from page to page, and the address holds it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal
from urllib.parse import quote

import streamlit as st
from pydantic import AfterValidator, Field, TypeAdapter, ValidationError

from lesson.corpus.toml_files import option_type
from lesson.counts.conventions import SWITCHES
from lesson.models.options import MAX_N_IN_WIDGET, READ_AS, spelt
from lesson.models.smoothing import METHODS
from lesson.page import session
from lesson.support.errors import quoted
from lesson.text.removals import REMOVALS

MAX_IN_ADDRESS = 2_000  # characters of one setting, once encoded; proxies refuse long addresses

Seed = Annotated[int, Field(ge=0, le=10**9)]
SmallN = Annotated[int, Field(ge=1, le=5)]


@dataclass
class _Address:
    at_first: dict[str, str] = field(default_factory=dict)  # when the session began
    written: dict[str, str] | None = None  # by the latest run
    kept_out: dict[str, str] = field(default_factory=dict)  # values that it must not show


@dataclass
class _DefaultCorpus:
    name: str | None = None
    for_the_other: dict[str, str] = field(default_factory=dict)  # settings that are put aside


@dataclass
class _SwappedOut:
    """The learner's while Present is open, and otherwise the projector's."""

    settings: dict[str, str] = field(default_factory=dict)
    default_corpus: _DefaultCorpus = field(default_factory=_DefaultCorpus)


ADDRESS = session.Memo(_Address)
_DEFAULT_CORPUS = session.Memo(_DefaultCorpus)
_SWAPPED_OUT = session.Memo(_SwappedOut)


def _removals(text: str) -> tuple[str, ...]:
    """Only named removals are allowed: a visitor's regular expression could hang the server."""
    if not {*text.split()} <= REMOVALS.keys():
        raise ValueError(f"It should be among {', '.join(REMOVALS)}")
    return tuple(text.split())


Removals = Annotated[str, AfterValidator(_removals)]

_TYPES: dict[str, TypeAdapter[Any]] = {}


def declare(**types: Any) -> tuple[str, ...]:
    """Name some settings, each with the type of its values."""
    _TYPES.update({name: TypeAdapter(kind) for name, kind in types.items()})
    return tuple(types)


def one_of(choices: Iterable[str]) -> Any:
    return Literal[tuple(choices)]


def parsed(name: str, text: str) -> Any:
    return _TYPES[name].validate_strings(text)


def declare_options(names: Iterable[str], prefix: str = "") -> tuple[str, ...]:
    """A setting for each of these options. The page allows less of some than a file does."""
    narrower = {
        "n": Annotated[int, Field(ge=1, le=MAX_N_IN_WIDGET)],
        "smoothing": one_of(METHODS),
        "discount": Annotated[float, Field(ge=0.01, le=0.99)],
        "weights": str,
        "remove": Removals,
    }
    return declare(**{prefix + name: narrower.get(name) or option_type(name) for name in names})


COUNTING = declare_options((*READ_AS, "convention", *SWITCHES))
CORPUS = (*declare(corpus=str, text=str, holdout=bool), *COUNTING)
# Shared by the widget and the Smoothing page.
MODEL = (*declare_options(["n", "alpha"]), *declare(context=str, word=str))
WIDGET = (*CORPUS, *MODEL, *declare(heldout=str))
ALSO = declare(also=str)
# These mean something only on the corpus that they were chosen for.
TIED_TO_CORPUS = tuple({*WIDGET, *ALSO, "prompt", "query", "table_words"} - {"corpus", "alpha"})


def faults(texts: Mapping[str, str]) -> dict[str, str]:
    """What is wrong with each of these settings that has a bad value.

    >>> faults({"n": "two", "alpha": "0.5"})
    {'n': 'It should be a valid integer'}
    """
    found = {}
    for name, text in texts.items():
        if name not in _TYPES:
            continue
        try:
            parsed(name, text)
        except ValidationError as error:
            found[name] = _in_our_words(error)
    return found


def _in_our_words(error: ValidationError) -> str:
    first, *_ = error.errors()
    message = first["msg"].removeprefix("Value error, ").replace("Input", "It")
    why, _, _ = message.partition(", unable")  # "…, unable to parse string as an integer"
    return why.rstrip(".")


def checked(address: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """The valid settings in an address, and what is wrong with the others."""
    wrong = faults(address)
    valid = {name: text for name, text in address.items() if name in _TYPES and name not in wrong}
    problems = [
        f"The address gives {name} as {quoted(address[name])}. {why}. The usual value is used."
        for name, why in wrong.items()
    ]
    return valid, problems


def read_address() -> list[str]:
    """Take the settings from the address. Returns what was wrong with it."""
    link, problems = checked(st.query_params.to_dict())
    ADDRESS.get().at_first = link
    update(**link)
    return problems


def from_link() -> dict[str, str]:
    """The settings that the session began with, and still has."""
    return dict(ADDRESS.get().at_first.items() & chosen().items())


def chosen() -> dict[str, str]:
    """Each setting is kept as the address spells it."""
    return dict(session.everything("setting"))


def get(name: str, default: Any = None) -> Any:
    text = session.get(name, "setting")
    return default if text is None else parsed(name, text)


def also() -> list[str]:
    """The corpora that are counted together with the chosen one."""
    return corpora_in(get("also", ""))


def corpora_in(setting: str) -> list[str]:
    """
    >>> corpora_in("wiki/own")
    ['wiki', 'own']
    """
    return list(filter(None, setting.split("/")))


def count_also(name: str, is_counted: bool) -> None:
    names = [each for each in also() if each != name]
    if is_counted:
        names.append(name)
    update(also="/".join(names) or None)


def texts(names: Iterable[str]) -> dict[str, str]:
    """Those of these settings that are chosen, as the address spells them."""
    found = {name: session.get(name, "setting") for name in names}
    return {name: text for name, text in found.items() if text is not None}


def among(names: Iterable[str]) -> dict[str, Any]:
    return {name: parsed(name, text) for name, text in texts(names).items()}


def update(**values: object) -> None:
    """None returns a setting to its default."""
    for name, value in values.items():
        session.put(name, None if value is None else spelt(value), "setting")


def update_privately(**values: str) -> None:
    """Change settings without putting them in the address. The tab keeps them through a reload."""
    ADDRESS.get().kept_out.update(values)
    update(**values)


def clear(*names: str) -> None:
    update(**dict.fromkeys(names))


def open_on(default_corpus: str) -> None:
    """Note this page's default corpus.

    Until the learner chooses a corpus, pages have different defaults. The settings made for one
    default are put aside while the other is shown.
    """
    default = _DEFAULT_CORPUS.get()
    has_changed = default.name not in (None, default_corpus)
    default.name = default_corpus
    if get("corpus"):
        default.for_the_other = {}
    elif has_changed:
        leaving = texts((*TIED_TO_CORPUS, "alpha"))
        clear(*leaving)
        update(**default.for_the_other)
        default.for_the_other = leaving


def swap() -> None:
    """Exchange the learner's settings for the projector's, on entering or leaving Present."""
    returning = _SWAPPED_OUT.get()
    _SWAPPED_OUT.set(_SwappedOut(chosen(), _DEFAULT_CORPUS.get()))
    clear(*chosen())
    update(**returning.settings)
    _DEFAULT_CORPUS.set(returning.default_corpus)


def fits_in_address(text: str) -> bool:
    return len(text) <= MAX_IN_ADDRESS and len(quote(text, " ", errors="replace")) <= MAX_IN_ADDRESS


def not_in_address() -> dict[str, str]:
    """The settings that are private or too long. The tab keeps them through a reload."""
    kept_out = ADDRESS.get().kept_out
    return {
        name: text
        for name, text in chosen().items()
        if not fits_in_address(text) or text == kept_out.get(name)
    }


def write_address() -> None:
    address = ADDRESS.get()
    hidden = not_in_address()
    shown = {name: text for name, text in chosen().items() if name not in hidden}
    # The browser reports the address that it had, which may be older than the last one written.
    if shown != st.query_params.to_dict() or address.written not in (None, shown):
        st.query_params.from_dict(shown)
    address.written = shown
