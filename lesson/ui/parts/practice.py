"""Endless practice, and an exam with its feedback at the end."""

import secrets
from functools import lru_cache
from random import Random

import streamlit as st

from lesson.quiz import practice as schedule
from lesson.quiz.grading import Grade, grade, is_readable
from lesson.quiz.practice import TITLES, question_for
from lesson.spreadsheets import to_csv
from lesson.ui import browser, controls, corpus_controls, safe, settings, shelf
from lesson.ui.questions import Asking, show_solution
from lesson.ui.safe import tag

_FOCUS = {"mixed": "Mixed: returns to what you missed", **TITLES}
_fresh = lru_cache(maxsize=512)(question_for)


def _advance(current: str | None = None) -> None:
    records, topic = browser.progress().records, settings.get("focus", "mixed")
    if topic == "mixed":
        topic = schedule.next_topic(records, current or settings.get("topic", schedule.CONCEPTS))
    settings.update(topic=topic, question=schedule.next_seed(records, topic, Random()))


def practice() -> None:
    # The first question is picked before the browser's records arrive, and again once they have.
    arrived = st.session_state.pop("progress-arrived", False) and browser.progress().records
    if settings.get("topic") is None or (arrived and st.session_state.get("unbidden")):
        st.session_state["unbidden"] = not arrived and not browser.progress().records
        _advance(schedule.CONCEPTS)
    topic, seed = settings.get("topic"), settings.get("question", 1)
    with controls.row("practice"):
        controls.choice("Topic", "focus", "mixed", _FOCUS, then=_advance)
        own = controls.setting(
            st.toggle, "Use the corpus I chose", "own_corpus", False, then=_new_seed
        )
        if own:
            corpus_controls.picker("wiki", then=_new_seed)
    with controls.explained():
        corpus = corpus_controls.loaded(lambda: shelf.chosen("wiki")) if own else None
        if corpus or not own:
            question = question_for(topic, seed, corpus) if corpus else _fresh(topic, seed)
            safe.show(tag("p.title", tag("b", TITLES[topic])))
            Asking(question, f"practice:{question.id}", ["practice"]).draw()
    st.button("Next question", type="primary", on_click=_advance)
    _progress_drawer("practice")


def _new_seed() -> None:
    settings.update(
        question=schedule.next_seed(browser.progress().records, settings.get("topic"), Random())
    )


def _progress_drawer(fragment: str) -> None:
    progress = browser.progress()
    known = schedule.mastery(progress.records)
    mastered = sum(each.state == "mastered" for each in known.values())
    attempted, right = (sum(each[field] for each in known.values()) for field in (0, 1))
    where = (
        "This browser blocks storage, so progress lasts until you close the page."
        if progress.blocked
        else "Progress is kept in this browser only."
    )
    lost = (
        f" {progress.unreadable} saved answers are in a form that this release cannot read."
        * bool(progress.unreadable)
    )
    safe.show(
        safe.small(
            f"{right} of {attempted} right at the first try; {mastered} of {len(known)} topics "
            f"mastered. {where}{lost}"
        )
    )
    drawer = controls.drawer("Progress by topic", "progress")
    if not drawer.open:
        return

    def forget() -> None:
        progress.forget("practice:", "exam:")
        st.rerun([fragment, browser.FRAGMENT])

    with drawer:
        rows = [
            [TITLES[topic], each.state, f"{each.right} / {each.attempted}"]
            for topic, each in known.items()
        ]
        safe.show(
            safe.table("Progress", ["topic", "state", "right at the first try"], rows),
            safe.small(
                f"A topic is mastered after {schedule.MASTERY} first tries in a row are right."
            ),
        )
        with st.container(horizontal=True):
            results = to_csv(schedule.result_rows(progress.records))
            st.download_button(
                "Download results as CSV", results, "results.csv", "text/csv", on_click="ignore"
            )
            with st.popover("Forget my progress"):
                st.button("Yes, forget it", on_click=forget)


def exam() -> None:
    number, progress = settings.get("exam", 1), browser.progress()
    paper = [_fresh(topic, seed) for topic, seed in schedule.exam_paper(number)]
    asked = [Asking(question, f"exam:{question.id}", ["exam"]) for question in paper]
    finished = all(progress[each.name].checked for each in asked)
    safe.show(
        tag(
            "p.title",
            tag("b", f"Exam {number}"),
            " ",
            tag("span", f"{len(paper)} questions; feedback comes at the end"),
        )
    )
    for place, each in enumerate(asked, 1):
        with each.frame(place):
            each.answer_field(disabled=finished)
            if finished:
                each.outcome()
                show_solution(each.question)

    def hand_in() -> None:
        answers = [each.typed() for each in asked]
        unread = [
            str(place)
            for place, (each, answer) in enumerate(zip(asked, answers, strict=True), 1)
            if not is_readable(each.question.key, answer)
        ]
        st.session_state["unread"] = unread
        for each, answer in zip(asked, answers, strict=True) if not unread else ():
            right = grade(each.question.key, answer).verdict == "correct"
            progress[each.name] = progress[each.name].answered(
                answer, Grade("correct" if right else "incorrect", "")
            )
        st.rerun(["exam", browser.FRAGMENT])

    if unread := st.session_state.pop("unread", None):
        safe.problem(
            f"These answers cannot be read as numbers: {', '.join(unread)}. Correct or clear them, "
            "then hand in."
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        if finished:
            score = sum(progress[each.name].right for each in asked)
            safe.show(
                tag(
                    "p",
                    tag("b", f"Score: {score} / {len(paper)}"),
                    ". The feedback is under each question.",
                    role="status",
                )
            )
        else:
            st.button("Hand in", type="primary", on_click=hand_in)
        st.button("Another exam", on_click=lambda: settings.update(exam=secrets.randbelow(10**6)))
    _progress_drawer("exam")
