"""Why does my answer differ?"""

from contextlib import suppress
from functools import partial
from typing import Annotated, Any

import streamlit as st
from pydantic import Field

import lesson
from lesson.corpus.source import Corpus
from lesson.counts.conventions import SWITCHES
from lesson.models.options import OPTIONS, READING, weights_in
from lesson.models.smoothing.add_alpha import AddAlpha
from lesson.models.smoothing.model import MAX_ALPHA
from lesson.page import controls, display, own_text, settings, text_forms
from lesson.page.corpus_controls import PRESET_NAMES, removal_offers
from lesson.page.part import Part
from lesson.page.questions import show_grade, show_solution
from lesson.pictures import markup
from lesson.pictures.live import ALPHA
from lesson.quiz.count_table import read_table
from lesson.quiz.explaining import NO_CAUSE, homework_key, homework_solution
from lesson.quiz.grading import Grade, grade
from lesson.quiz.solving.table import table_question
from lesson.support.errors import LessonError

MAX_CHARACTERS = 20_000
_ASKS = {
    "probability": "P(word | context)",
    "product": "A sentence's probability",
    "perplexity": "A text's perplexity",
}
_SOURCES = {"corpus": "A corpus", "table": "A table of counts"}
_OPTIONS = settings.declare_options(OPTIONS, prefix="hw_")
_SETTINGS = _OPTIONS + settings.declare(
    **dict.fromkeys(["homework", "given", "asked", "sentence", "answer"], str),
    asks=settings.one_of([*_ASKS, "adjusted"]),
    hw_source=settings.one_of(_SOURCES),
    hw_size=Annotated[int, Field(ge=0)],
)
# These have no control: "Count it that way" sets them.
_SWITCHED = [f"hw_{name}" for name in (*SWITCHES, *READING, "min_count")]
_field = partial(controls.setting, st.text_input)


def explain() -> None:
    is_table = controls.view("The homework gives", "hw_source", _SOURCES) == "table"
    label = "The corpus in your homework, one sentence a line"
    if is_table:
        label = "The bigram counts, with the unigram counts as a last row"
    text = text_forms.kept_area(label, "homework", slot=_slot(), height=130)
    questions = _ASKS | ({"adjusted": "An adjusted count"} if is_table else {})
    if settings.get("asks") not in questions:
        settings.clear("asks")
    with controls.row("asks"):
        asks = controls.choice("The question", "asks", "probability", questions)
        if asks in ("probability", "adjusted"):
            given = _field("Context", "given", ""), _field("Word", "asked", ""), ""
        else:
            given = "", "", _field("Its text", "sentence", "")
    with controls.row("homework"):
        options = _table_options() if is_table else _corpus_options()
    answer = _field("Your answer, or your course's key", "answer", "")
    if not (text.strip() and "".join(given[1:]).strip() and answer.strip()):
        display.show(
            markup.small("Fill in the question and an answer, and the cause appears here.")
        )
        return
    if len(text) > MAX_CHARACTERS:
        raise LessonError(f"That has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    if is_table:
        question = table_question(read_table(text, options["size"]), asks, *given, options["alpha"])
        show_grade(grade(question.key, answer), NO_CAUSE)
    else:
        corpus = lesson.from_text(text, **options)
        _judge(corpus, grade(homework_key(corpus, asks, *given), answer))
    if st.button("Show solution"):
        show_solution(question if is_table else homework_solution(corpus, asks, *given))


def _slot() -> str:
    """Where the text is stored. A table has its own place, unless one was saved as the corpus."""
    if settings.get("hw_source") != "table":
        return "homework"
    with suppress(LessonError):
        if not own_text.typed("homework", "homework-table"):
            read_table(own_text.typed("homework"), settings.get("hw_size") or None)
            return "homework"
    return "homework-table"


def _texts() -> dict[str, str]:
    return {"homework": own_text.typed("homework", _slot())}


def _alpha() -> float:
    limits = 0.0, MAX_ALPHA
    return controls.setting(st.number_input, ALPHA, "hw_alpha", 0.0, *limits, step=0.1, format="%g")


def _table_options() -> dict[str, Any]:
    size = controls.setting(st.number_input, "|V|, unless the table gives it", "hw_size", 0, 0)
    return {"size": size or None, "alpha": _alpha()}


def _corpus_options() -> dict[str, Any]:
    options: dict[str, Any] = {"n": controls.n_slider("hw_n", 2)}
    method = controls.method("Smoothing", "hw_smoothing", AddAlpha)
    if method.parameter == "alpha":
        options["alpha"] = _alpha()
    elif method.parameter == "discount":
        options["discount"] = controls.setting(
            st.number_input, "Discount", "hw_discount", 0.75, 0.01, 0.99, step=0.05
        )
    elif method.parameter == "weights":
        options["weights"] = weights_in(_field("Weights, highest order first", "hw_weights", ""))
    forget = partial(settings.clear, *_SWITCHED)
    convention = controls.choice(
        "Convention", "hw_convention", "textbook", PRESET_NAMES, then=forget
    )
    switched = settings.among([*_SWITCHED, "hw_remove"])
    options |= {name.removeprefix("hw_"): value for name, value in switched.items()}
    return options | {"smoothing": method.name, "convention": convention}


def _judge(corpus: Corpus, graded: Grade) -> None:
    show_grade(graded, NO_CAUSE)
    if graded.causes and graded.causes[0].changes:
        changes = {f"hw_{name}": value for name, value in graded.causes[0].changes.items()}
        st.button("Count it that way", type="primary", on_click=settings.update, kwargs=changes)
    display.show(
        markup.small(f"Your corpus: {corpus.how_read} {corpus.model().convention_in_words}")
    )
    removal_offers(corpus.notes, "hw_remove")
    if settings.texts(_SWITCHED):
        st.button("Count it as at first", on_click=settings.clear, args=_SWITCHED)


PARTS = {
    "explain": Part("Why does my answer differ?", "practice", explain, _SETTINGS, texts=_texts),
}
