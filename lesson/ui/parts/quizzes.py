"""A quiz file, as questions that are checked one by one."""

from functools import partial

import streamlit as st

from lesson.pictures import markup
from lesson.pictures.markup import tag
from lesson.quiz.grading import grade
from lesson.quiz.library import load_quiz, quiz_files
from lesson.support.errors import LessonError
from lesson.ui.state import saved
from lesson.ui.state.visit import visit
from lesson.ui.views import controls, safe
from lesson.ui.views.questions import Asking, storage_note


def on_lesson_page() -> list[str]:
    """A broken file is listed too, so that it can say what is wrong with it."""

    def wanted(name: str) -> bool:
        try:
            return load_quiz(name, folders=visit().hosting.folders).on_lesson_page
        except LessonError:
            return True

    return list(filter(wanted, quiz_files(visit().hosting.folders)))


def quiz(name: str) -> None:
    try:
        loaded = load_quiz(name, folders=visit().hosting.folders)
    except LessonError as error:
        safe.problem(f"The quiz {name} cannot be shown until its file is mended.\n{error}")
        return
    st.markdown(
        f"### {safe.label(loaded.title)}\n\n{safe.label(loaded.description)}", anchors=False
    )
    asked = [Asking(question, f"quiz:{name}:{question.id}") for question in loaded.questions]
    shown = None
    for number, asking in enumerate(asked, 1):
        question = asking.question
        same = bool(question.corpus) and shown == (question.corpus, question.convention)
        shown = question.corpus, question.convention
        controls.fragment(asking.name, partial(asking.draw, number, same))
    controls.fragment(f"tally:{name}", partial(_tally, name, asked))


def _tally(name: str, asked: list[Asking]) -> None:
    checked = [each for each in asked if each.record.checked and each.record.tries]
    # Graded afresh, as a teacher may have changed a question since it was answered.
    right = [
        each.record
        for each in checked
        if grade(each.question.key, each.record.answer).verdict == "correct"
    ]
    first = f" ({sum(record.first_right for record in right)} at the first try)" if right else ""

    def reset() -> None:
        saved.forget(f"quiz:{name}:")
        for each in asked:
            each.reset()

    with st.container(horizontal=True, vertical_alignment="center"):
        score = tag("b", f"Score: {len(right)} / {len(asked)}")
        line = tag("p", f"{len(checked)} / {len(asked)} answered · ", score, first, role="status")
        safe.show(line, markup.notes([storage_note()]) if saved.is_blocked() else "")
        st.button("Reset quiz", key=f"reset-{name}", on_click=reset)
