"""Why does my answer differ?"""

from functools import partial

import streamlit as st

import lesson
from lesson.conventions import ConventionName
from lesson.corpus.toml_files import Alpha
from lesson.pictures import markup
from lesson.quiz.explaining import NO_CAUSE, homework_key, homework_solution
from lesson.quiz.grading import grade
from lesson.smoothing.model import MAX_ALPHA
from lesson.support.errors import LessonError
from lesson.ui.parts.part import Part
from lesson.ui.state import own_text, settings
from lesson.ui.views import controls, safe
from lesson.ui.views.corpus_controls import PRESET_NAMES
from lesson.ui.views.questions import show_grade, show_solution

MAX_CHARACTERS = 20_000
_ASKS = {
    "probability": "P(word | context)",
    "product": "A sentence's probability",
    "perplexity": "A text's perplexity",
}
_SETTINGS = settings.declare(
    **dict.fromkeys(["homework", "given", "asked", "sentence", "answer"], str),
    asks=settings.one_of(_ASKS),
    hw_n=settings.SmallN,
    hw_alpha=Alpha,
    hw_convention=ConventionName,
)


def explain() -> None:
    field = partial(controls.setting, st.text_input)
    text = own_text.homework()
    wiring = controls.wired("homework", text, own_text.keep_homework)
    st.text_area("The corpus in your homework, one sentence a line", text, 130, **wiring)
    with controls.row("asks"):
        asks = controls.choice("The question", "asks", "probability", _ASKS)
        single = asks == "probability"
        context, word = (
            (field("Context", "given", ""), field("Word", "asked", "")) if single else ("", "")
        )
        sentence = "" if single else field("Its text", "sentence", "")
    with controls.row("homework"):
        n = controls.n_slider("hw_n", 2)
        alpha = controls.setting(
            st.number_input, "Smoothing α", "hw_alpha", 0.0, 0.0, MAX_ALPHA, step=0.1, format="%g"
        )
        convention = controls.choice("Convention", "hw_convention", "textbook", PRESET_NAMES)
    answer = field("Your answer, or your course's key", "answer", "")
    if not (text.strip() and (word or sentence).strip() and answer.strip()):
        safe.show(
            markup.small(
                "Fill in the corpus, the question and an answer, and the cause appears here."
            )
        )
        return
    if len(text) > MAX_CHARACTERS:
        raise LessonError(
            f"The corpus has {len(text):,} characters; the limit here is {MAX_CHARACTERS:,}."
        )
    corpus = lesson.from_text(text, n=n, alpha=alpha, convention=convention)
    graded = grade(homework_key(corpus, asks, context, word, sentence), answer)
    show_grade(graded, NO_CAUSE)
    safe.show(markup.small(f"Your corpus: {corpus.summary}. {' '.join(corpus.notes)}"))
    if st.button("Show solution"):
        show_solution(homework_solution(corpus, asks, context, word, sentence))


PARTS = {
    "explain": Part("Why does my answer differ?", "practice", explain, _SETTINGS),
}
