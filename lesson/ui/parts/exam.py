"""A fixed set of questions, with the feedback at the end."""

import secrets
from functools import partial

import streamlit as st

from lesson.pictures.markup import tag
from lesson.quiz import practice as schedule
from lesson.quiz.grading import exam_grade, is_readable
from lesson.support.figures import counted
from lesson.ui.parts.part import Part
from lesson.ui.parts.practice import fresh_question, progress_drawer
from lesson.ui.state import saved, settings
from lesson.ui.state.visit import passing
from lesson.ui.views import controls, safe
from lesson.ui.views.questions import Asking, show_grade, show_solution

_BEGUN = "paper:"  # one saved item for each exam begun, so that it can be found again


def exam() -> None:
    with controls.row("exam"):
        number = controls.setting(st.number_input, "Exam number", "exam", 1, 0, 10**9)
        _begun_before()
        st.button("Another exam", on_click=lambda: settings.update(exam=secrets.randbelow(10**6)))
    paper = [fresh_question(topic, seed) for topic, seed in schedule.exam_paper(number)]
    asked = [Asking(question, f"exam:{question.id}", in_exam=True) for question in paper]
    finished = _is_finished(asked)
    if finished or not all(each.record.is_blank for each in asked):
        saved.saved().set(f"{_BEGUN}{number}", '{"format":1}')
    terms = tag("span", f"{len(paper)} questions; feedback comes at the end")
    safe.show(tag("p.title", tag("b", f"Exam {number}"), " ", terms))
    for place, each in enumerate(asked, 1):
        with each.frame(place):
            each.answer_field(disabled=finished)
            if finished:
                show_grade(exam_grade(each.question.key, each.record.answer))
                show_solution(each.question)
    if finished:
        score = tag("b", f"Score: {sum(each.record.right for each in asked)} / {len(paper)}")
        safe.show(tag("p", score, ". The feedback is under each question.", role="status"))
        st.button("Take it again", on_click=_retake, args=(asked,))
    else:
        _handing_in(asked)
    progress_drawer()


def _begun_before() -> None:
    names = [name.removeprefix(_BEGUN) for name in saved.saved().all() if name.startswith(_BEGUN)]
    titles = {number: f"Exam {number}" for number in sorted(map(int, filter(str.isdecimal, names)))}
    controls.pick(
        st.selectbox,
        "Or one you began",
        "begun",
        None,
        titles,
        lambda number: settings.update(exam=number),
        placeholder="Choose",
        disabled=not titles,
    )


def _is_finished(asked: list[Asking]) -> bool:
    return all(each.record.checked for each in asked)


def _answers(asked: list[Asking]) -> list[tuple[str, str]]:
    return [(each.name, each.record.answer) for each in asked]


def _doubts(asked: list[Asking]) -> tuple[list[str], list[str]]:
    """The numbers of the answers that cannot be read, and of the blanks."""
    numbered = [(str(n), each.question.key, each.record) for n, each in enumerate(asked, 1)]
    return (
        [n for n, key, record in numbered if not is_readable(key, record.answer)],
        [n for n, _, record in numbered if record.is_blank],
    )


def _handing_in(asked: list[Asking]) -> None:
    unread, blank = _doubts(asked) if passing().get("held back") == _answers(asked) else ([], [])
    if unread:
        listed = ", ".join(unread)
        safe.problem(f"These answers cannot be read as numbers: {listed}. Correct or clear them.")
    with st.container(horizontal=True, vertical_alignment="center"):
        # The second button stands elsewhere, so that a double click cannot answer the question.
        controls.button("Hand in", partial(_hand_in, asked, False), type="primary")
        if blank and not unread:
            asking = f"No answer yet to {counted(len(blank), 'question')}: {', '.join(blank)}."
            safe.show(tag("p", asking, role="alert"))
            controls.button("Leave them blank and hand in", partial(_hand_in, asked, True))


def _hand_in(asked: list[Asking], with_blanks: bool) -> None:
    unread, blank = _doubts(asked)
    if unread or (blank and not with_blanks):
        passing().set("held back", _answers(asked))
        return
    passing().set("held back", None)
    for each in asked:
        record = each.record
        saved.keep(each.name, record.answered(exam_grade(each.question.key, record.answer)))


def _retake(asked: list[Asking]) -> None:
    """The first tries stay on record, as mastery counts those alone."""
    for each in asked:
        saved.keep(each.name, each.record.drafted(""))


PARTS = {
    "exam": Part("Exam", "practice", exam, settings.declare(exam=settings.Seed)),
}
