"""The corpus that the learner has chosen, counted. A bundled one is counted once for everyone."""

import contextlib
from dataclasses import replace
from pathlib import Path

import streamlit as st

from lesson.combining import combine, options_together
from lesson.corpus import Corpus, Source, bundled_corpora, find
from lesson.counting import Searchable
from lesson.errors import LessonError, quoted
from lesson.files import Document
from lesson.memo import remembered
from lesson.options import READING, Options
from lesson.smoothing import Model, build_model
from lesson.ui import holdings, settings
from lesson.ui.heavy_work import politely
from lesson.ui.hosting import HOSTING

OWN = "own"
TOY, LARGE = "wiki", "speeches"  # the default, and the default where a toy would show little


class NoText(LessonError):
    """The learner has chosen their own text, and has not given one."""


class _Shelf:
    def __init__(self) -> None:
        self.paths: dict[str, tuple[Path, int]] = {}  # each with the time it was last saved

    def look(self) -> None:
        paths = {}
        for name, path in (bundled_corpora() | HOSTING.corpora).items():
            with contextlib.suppress(OSError):
                paths[name] = path, path.stat().st_mtime_ns
        self.paths = paths

    @remembered(64)
    def source(self, name: str, path: Path, saved: int) -> Source:
        return replace(find(path.resolve()), name=name, bundled=True)

    @remembered(4)
    def combined(self, *corpora: Corpus) -> Corpus:
        return combine(corpora)


_SHELF = _Shelf()
look = _SHELF.look


def names() -> list[str]:
    return [*sorted(_SHELF.paths, key=lambda name: name != TOY), OWN]


def check_address() -> list[str]:
    """Drop a corpus that is not on offer here, and say so."""
    name = settings.get("corpus")
    if name is None and settings.get("text"):
        settings.update(corpus=OWN)
    if name is None or name in names():
        return []
    settings.clear("corpus")
    return [f"The address names the corpus {quoted(name)}. The corpora are: {', '.join(names())}."]


def source(name: str) -> Source:
    if name in _SHELF.paths:
        return _SHELF.source(name, *_SHELF.paths[name])
    if held := holdings.mine().source:
        return held
    if text := settings.get("text"):
        return own_source([Document("", text)])
    raise NoText(
        "Paste or upload a text. It is kept only while this page is open, and nobody else sees it."
    )


def named(corpus: Corpus) -> str:
    return f"the corpus {corpus.source.name}" if corpus.source.bundled else "your own text"


def has_own_text() -> bool:
    return bool(holdings.mine().source or settings.get("text"))


def own_source(documents: list[Document]) -> Source:
    listed = ", ".join(document.name or "pasted text" for document in documents)
    return Source(OWN, documents, description=f"Your own text ({listed}).")


@remembered(6)
def _counted_for_all(source: Source, reading: Options, hold_out: bool) -> Corpus:
    with politely():
        return source.read(reading, hold_out)


def _counted(source: Source, options: Options, hold_out: bool = False) -> Corpus:
    hold_out = hold_out and not source.heldout_documents
    if not source.bundled:
        return holdings.mine().read(source, options.reading, hold_out)
    # A spinner costs as much as a control, so it is drawn only where there may be a wait.
    key, met = (source.name, options.reading, hold_out), st.session_state.setdefault("met", set())
    with contextlib.nullcontext() if key in met else st.spinner("Counting the corpus…"):
        corpus = _counted_for_all(source, options.reading, hold_out)
    met.add(key)
    return corpus


def bundled(name: str) -> Corpus:
    """With its own options, whatever the learner has chosen."""
    found = source(name)
    return replace(_counted(found, found.options), options=found.options)


def chosen(default: str) -> Corpus:
    found = source(settings.get("corpus", default))
    options = found.options.changed(**settings.among(settings.COUNTING))
    return replace(_counted(found, options, settings.get("holdout", False)), options=options)


def for_writing(default: str, combined: bool = True) -> Corpus:
    """With punctuation and sentence ends, and together with any other corpora that are ticked."""
    also = settings.get("also", "").split("/") if combined else []
    wanted = dict.fromkeys([settings.get("corpus", default), *filter(names().__contains__, also)])
    sources = list(map(source, wanted))
    changes = settings.among(READING) | {"convention": "textbook"}
    options = options_together([each.for_generating() for each in sources], changes)
    corpora = list(map(_counted, sources, options))
    if len(corpora) == 1:
        corpus = corpora[0]
    elif all(each.bundled for each in sources):
        corpus = _SHELF.combined(*corpora)
    else:
        mine, key = holdings.mine(), tuple(corpora)
        corpus = mine.kept.get(key) or mine.keep(key, combine(corpora))
    return replace(corpus, options=options[0])


@remembered(6)
def _model(counts: Searchable, options: Options) -> Model:
    return build_model(counts, options)


def model(corpus: Corpus, **changes: object) -> Model:
    options = corpus.options.changed(**changes)
    if options.smoothing == "add-alpha":
        return build_model(corpus.counts, options)
    holdings.mine().allow_studies(corpus)
    with st.spinner("Building the model…"):
        return _model(corpus.counts, replace(options, alpha=1))
