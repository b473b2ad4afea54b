"""The corpus that the learner has chosen, counted."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import streamlit as st

from lesson.combining import combine, options_together
from lesson.corpus.finding import find
from lesson.corpus.inputs import Stamp, stamp
from lesson.corpus.source import Corpus, Source
from lesson.counting import Searchable
from lesson.options import READ_AS, Options
from lesson.smoothing import METHODS
from lesson.smoothing.model import Model
from lesson.support.errors import LessonError, quoted
from lesson.support.folders import OWN
from lesson.support.memo import remembered
from lesson.text.files import Document
from lesson.ui.hosting import Hosting
from lesson.ui.state import holdings, own_text, settings
from lesson.ui.state.readings import counted
from lesson.ui.state.visit import mine, visit

TOY, LARGE = "wiki", "speeches"  # the default, and the default where a toy would show little


class NoText(LessonError):
    """The learner has chosen their own text, and has not given one."""


class _Shelf(dict[str, Stamp]):
    """The corpora on offer, as their files stood at this visit's latest full run."""


def look() -> None:
    found = visit().hosting.folders.corpus_files()
    mine(_Shelf).clear()
    mine(_Shelf).update({name: stamp(path) for name, path in found.items()})


@remembered(64)
def _source(hosting: Hosting, name: str, saved: Stamp) -> Source:
    return find(name, folders=hosting.folders)


def names() -> list[str]:
    return [*sorted(mine(_Shelf), key=lambda name: name != TOY), OWN]


def open_in_widget(wanted: Mapping[str, str]) -> None:
    settings.open_on(TOY)
    settings.clear(*settings.WIDGET)
    settings.update(**wanted)


def check_address() -> list[str]:
    """Drop a corpus that is not on offer here, and say so."""
    name = settings.get("corpus")
    if name is None and settings.get("text"):
        settings.update(corpus=OWN)
    elif OWN not in (name, *settings.get("also", "").split("/")):
        settings.clear("text")
    if name is None or name in names():
        return []
    settings.clear("corpus")
    return [f"The address names the corpus {quoted(name)}. The corpora are: {', '.join(names())}."]


def source(name: str) -> Source:
    """A text that came in a link stands in for the learner's own, and does not replace it."""
    if name in mine(_Shelf):
        return _source(visit().hosting, name, mine(_Shelf)[name])
    if text := settings.get("text"):
        linked = partial(Source, OWN, [Document("", text)], description="The text in the link.")
        return holdings.mine().hold("link", ("link", text), len(text), linked)
    if own := own_text.source():
        return own
    raise NoText("Paste or upload a text.")


def title(name: str) -> str:
    if name != OWN:
        return name
    return "the link's text" if settings.get("text") else "your own text"


def named(corpus: Corpus) -> str:
    return f"the corpus {corpus.source.name}" if corpus.source.bundled else title(OWN)


def has_own_text() -> bool:
    return bool(own_text.listing() or settings.get("text"))


class _Met(set[object]):
    """The readings that this visit has waited for."""


def _counted(source: Source, options: Options, hold_out: bool, use: str) -> Corpus:
    hold_out = hold_out and not source.heldout_documents
    # A spinner costs as much as a control, so it is drawn only where there may be a wait.
    key, met = (id(source), options.reading, hold_out), mine(_Met)
    with contextlib.nullcontext() if key in met else st.spinner("Counting…"):
        corpus = counted(source, options.reading, hold_out, use)
    met.add(key)
    return corpus


def bundled(name: str) -> Corpus:
    """With its own options, whatever the learner has chosen."""
    found = source(name)
    return replace(_counted(found, found.options, False, "example"), options=found.options)


def chosen(default: str) -> Corpus:
    found = source(settings.get("corpus", default))
    options = found.options.changed(**settings.among(settings.COUNTING))
    corpus = _counted(found, options, settings.get("holdout", False), "reading")
    return replace(corpus, options=options)


def for_writing(default: str, combined: bool = True) -> Corpus:
    """With punctuation and sentence ends, and together with any other corpora that are ticked."""
    also = settings.get("also", "").split("/")
    wanted = dict.fromkeys([settings.get("corpus", default), *filter(names().__contains__, also)])
    sources = list(map(source, wanted))
    changes = settings.among(READ_AS) | {"convention": "textbook"}
    options = options_together([each.for_generating() for each in sources], changes)
    corpora = [_counted(sources[0], options[0], settings.get("holdout", False), "writing")]
    if len(sources) == 1:
        holdings.mine().drop("combined")
    if len(sources) == 1 or not combined:
        return replace(corpora[0], options=options[0])
    for other, its_options in zip(sources[1:], options[1:], strict=True):
        corpora.append(_counted(other, its_options, False, "writing"))
    size = 100 * sum(len(corpus.counts.vocabulary) for corpus in corpora)
    together = holdings.mine().hold("combined", tuple(corpora), size, partial(combine, corpora))
    return replace(together, options=options[0])


@remembered(6)
def _model(counts: Searchable, options: Options) -> Model:
    return options.model(counts)


def model(corpus: Corpus, **changes: object) -> Model:
    options = corpus.options.changed(**changes)
    if not METHODS[options.smoothing].needs_tables:
        return options.model(corpus.counts)
    holdings.mine().allow_studies(corpus)
    with st.spinner("Building the model…"):
        return _model(corpus.counts, replace(options, alpha=1))
