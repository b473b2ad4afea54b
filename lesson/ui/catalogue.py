"""Every interactive part by name, for the pages, the iframe and the projector."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

import streamlit as st

from lesson.corpus.source import Corpus
from lesson.pictures import markup
from lesson.quiz.library import quiz_files
from lesson.support.errors import quoted
from lesson.support.folders import Folders
from lesson.ui.parts import quizzes
from lesson.ui.parts.part import Part
from lesson.ui.state import settings, shelf
from lesson.ui.state.visit import visit
from lesson.ui.views import controls, corpus_controls, safe, sharing

_QUIZ = "quiz-"
_FAIR_TEST = 1_000  # tokens
_TOO_SMALL = (
    "A corpus this small is good for following the arithmetic, but its held-out and validation "
    "figures are mostly chance. Choose speeches to see the usual pattern."
)


# In teaching order.
_MODULES = """widget ideas sparsity bigram_table choosing_alpha methods good_turing continuations
scoreboard writing infinigram candidates authors yardstick game practice exam explain"""
_PARTS: dict[str, Part] = {}
for _module in _MODULES.split():
    _PARTS |= import_module(f"lesson.ui.parts.{_module}").PARTS


def parts(folders: Folders) -> dict[str, Part]:
    return _PARTS | {_QUIZ + name: _quiz(name) for name in quiz_files(folders)}


def no_such_part(name: str) -> str:
    known = ", ".join(parts(visit().hosting.folders))
    return f"The address names the part {quoted(name)}. The parts are: {known}."


def _quiz(name: str) -> Part:
    return Part(f"Quiz: {name}", "", partial(quizzes.quiz, name), height=1_500)


def show(name: str) -> None:
    part = _PARTS.get(name) or _quiz(name.removeprefix(_QUIZ))

    def draw() -> None:
        with controls.explained():
            part.draw()
        if visit().page not in ("present", "embed"):
            on_own = name == "practice" and settings.get("own_corpus")
            names = [*part.settings, *(settings.CORPUS if on_own else ())]
            always = {"mode": name} if part.page == "practice" else {}
            sharing.share(name, part.title, part.page, names, always, part.height, part.texts)

    with st.container(key=f"part-{name}", border=name in _PARTS and part.page != "practice"):
        controls.fragment(name, draw)


def corpus_bar(page: str) -> bool:
    """The corpus for all the parts of one page. Returns whether there is one to work on."""
    if page not in ("smoothing", "generate"):
        return True
    generating = page == "generate"
    read: Callable[[str], Corpus] = shelf.for_writing if generating else shelf.chosen
    row = controls.row("corpus")
    with row:
        corpus_controls.picker(shelf.LARGE)
    corpus = corpus_controls.loaded(partial(read, shelf.LARGE))
    if corpus and visit().page != "present":
        with row:
            safe.show(markup.small(corpus.how_read))
        if not generating and corpus.counts.word_count < _FAIR_TEST:
            safe.show(markup.notes([_TOO_SMALL]))
        corpus_controls.removal_offers(corpus.notes)
        corpus_controls.corpus_drawer(corpus)
        corpus_controls.counting_drawer(corpus.options, conventions=not generating)
    if generating and visit().page != "present":
        corpus_controls.combining_drawer()
    return corpus is not None
