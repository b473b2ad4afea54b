"""A fixed set of questions, with the feedback at the end."""

import secrets

import streamlit as st

from lesson.quiz import practice as schedule
from lesson.quiz.grading import exam_grade, is_readable
from lesson.ui import browser, safe, settings
from lesson.ui.parts.practice import fresh_question, progress_drawer
from lesson.ui.questions import Asking, show_grade, show_solution
from lesson.ui.safe import tag


def exam() -> None:
    number, progress = settings.get("exam", 1), browser.progress()
    paper = [fresh_question(topic, seed) for topic, seed in schedule.exam_paper(number)]
    asked = [Asking(question, f"exam:{question.id}", ["exam"]) for question in paper]
    finished = all(progress[each.name].checked for each in asked)
    terms = tag("span", f"{len(paper)} questions; feedback comes at the end")
    safe.show(tag("p.title", tag("b", f"Exam {number}"), " ", terms))
    for place, each in enumerate(asked, 1):
        with each.frame(place):
            each.answer_field(disabled=finished)
            if finished:
                answer = progress[each.name].answer
                show_grade(exam_grade(each.question.key, answer))
                show_solution(each.question)
    if unread := st.session_state.pop("unread", None):
        safe.problem(f"These answers cannot be read as numbers: {unread}. Correct or clear them.")
    with st.container(horizontal=True, vertical_alignment="center"):
        if finished:
            score = tag("b", f"Score: {sum(progress[e.name].right for e in asked)} / {len(paper)}")
            safe.show(tag("p", score, ". The feedback is under each question.", role="status"))
        else:
            st.button("Hand in", type="primary", on_click=_hand_in, args=(asked,))
        st.button("Another exam", on_click=lambda: settings.update(exam=secrets.randbelow(10**6)))
    progress_drawer("exam")


def _hand_in(asked: list[Asking]) -> None:
    progress = browser.progress()
    readable = [is_readable(each.question.key, each.typed()) for each in asked]
    if all(readable):
        for each in asked:
            graded = exam_grade(each.question.key, each.typed())
            progress[each.name] = progress[each.name].answered(each.typed(), graded)
    else:
        st.session_state["unread"] = ", ".join(str(n) for n, ok in enumerate(readable, 1) if not ok)
    st.rerun(["exam", browser.FRAGMENT])
