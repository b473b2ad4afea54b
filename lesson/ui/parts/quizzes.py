"""A quiz file, as questions that are checked one by one."""

from functools import partial

import streamlit as st

from lesson.errors import LessonError
from lesson.quiz.grading import grade
from lesson.quiz.library import Quiz, load_quiz, quiz_files
from lesson.ui import browser, controls, safe
from lesson.ui.questions import Asking
from lesson.ui.safe import tag


def on_lesson_page() -> list[str]:
    """A broken file is listed too, so that it can say what is wrong with it."""

    def wanted(name: str) -> bool:
        try:
            return load_quiz(name).on_lesson_page
        except LessonError:
            return True

    return list(filter(wanted, quiz_files()))


def quiz(name: str) -> None:
    try:
        loaded = load_quiz(name)
    except LessonError as error:
        safe.problem(f"The quiz {name} cannot be shown until its file is mended.\n{error}")
        return
    st.subheader(safe.label(loaded.title), anchor=False)
    if loaded.description:
        safe.write(loaded.description)
    records = [f"quiz:{name}:{question.id}" for question in loaded.questions]
    tally = f"tally:{name}"
    shown = None
    for number, (question, record) in enumerate(zip(loaded.questions, records, strict=True), 1):
        same = bool(question.corpus) and shown == (question.corpus, question.convention)
        shown = question.corpus, question.convention
        asking = Asking(question, record, [record, tally])
        controls.fragment(record, partial(asking.draw, number, same))
    controls.fragment(tally, partial(_tally, loaded, records))


def _tally(quiz: Quiz, names: list[str]) -> None:
    progress, total = browser.progress(), len(names)
    records = [progress[name] for name in names]
    # Graded afresh, as a teacher may have changed a question since it was answered.
    right = sum(
        grade(question.key, record.answer).verdict == "correct"
        if record.checked and record.right
        else record.right
        for question, record in zip(quiz.questions, records, strict=True)
    )
    answered = sum(record.tries > 0 for record in records)
    first = f" ({sum(record.first_right for record in records)} at the first try)" * bool(right)

    def reset() -> None:
        progress.forget(f"quiz:{quiz.name}:")
        st.rerun([*names, f"tally:{quiz.name}", browser.FRAGMENT])

    with st.container(horizontal=True, vertical_alignment="center"):
        score = tag("b", f"Score: {right} / {total}")
        safe.show(tag("p", f"{answered} / {total} answered · ", score, first, role="status"))
        st.button("Reset quiz", key=f"reset-{quiz.name}", on_click=reset)
