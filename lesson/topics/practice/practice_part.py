"""Endless practice, and how far the learner has come."""

from functools import lru_cache
from random import Random

import streamlit as st

from lesson.page import (
    controls,
    corpora,
    corpus_controls,
    display,
    session,
    settings,
    storage,
)
from lesson.page.part import Part
from lesson.page.questions import QuestionOnPage, storage_note
from lesson.pictures import markup
from lesson.pictures.markup import tag
from lesson.quiz import practice as schedule
from lesson.quiz.practice import TITLES, question_for
from lesson.support.frames import to_csv

_FOCUS = {"mixed": "Mixed: returns to what you missed", **TITLES}
_SETTINGS = settings.declare(
    topic=settings.one_of(TITLES),
    question=settings.Seed,
    focus=settings.one_of(_FOCUS),
    own_corpus=bool,
)
_PRACTISED = ("practice:", "exam:", "paper:")
fresh_question = lru_cache(maxsize=512)(question_for)


def _advance(current: str | None = None) -> None:
    records, topic = storage.records()[0], settings.get("focus", "mixed")
    if topic == "mixed":
        topic = schedule.next_topic(records, current or settings.get("topic", schedule.CONCEPTS))
    settings.update(topic=topic, question=schedule.next_seed(records, topic, Random()))


def practice() -> None:
    # The first question is picked before the browser's records arrive, and again once they have.
    guessed = session.get("guessed") == settings.texts(["topic", "question"])
    if settings.get("topic") is None or (guessed and session.get("came with items")):
        _advance(schedule.CONCEPTS)
        blind = not storage.received()
        session.put("guessed", settings.texts(["topic", "question"]) if blind else None)
    topic, seed = settings.get("topic"), settings.get("question", 1)
    with controls.row("practice"):
        controls.choice("Topic", "focus", "mixed", _FOCUS, then=_advance)
        own = controls.setting(
            st.toggle, "Use the corpus I chose", "own_corpus", False, then=_new_seed
        )
        if own:
            corpus_controls.picker(corpora.TOY, then=_new_seed)
    waiting = False
    with controls.explained():
        corpus = corpus_controls.loaded(lambda: corpora.chosen(corpora.TOY)) if own else None
        if corpus or not own:
            question = question_for(topic, seed, corpus) if corpus else fresh_question(topic, seed)
            display.show(tag("p.title", tag("b", TITLES[topic])))
            asking = QuestionOnPage(question, f"practice:{question.id}")
            asking.draw()
            waiting = not asking.is_answered
    st.button(
        "Next question",
        key="next-question",
        type="secondary" if waiting else "primary",
        on_click=_advance,
    )
    progress_drawer()


def _new_seed() -> None:
    settings.update(
        question=schedule.next_seed(storage.records()[0], settings.get("topic"), Random())
    )


def progress_drawer() -> None:
    records, unreadable = storage.records()
    known = schedule.mastery(records)
    mastered = sum(each.state == "mastered" for each in known.values())
    attempted, right = (sum(each[field] for each in known.values()) for field in (0, 1))
    lost = ""
    if unreadable:
        lost = f" {unreadable} saved answers are in a form that this release cannot read."
    display.show(
        markup.small(
            f"{right} of {attempted} right at the first try; {mastered} of {len(known)} topics "
            f"mastered. {storage_note()}{lost}"
        )
    )
    drawer = controls.drawer("Progress by topic", "progress")
    if not drawer.open:
        return

    with drawer:
        rows = [
            [TITLES[topic], each.state, f"{each.right} / {each.attempted}"]
            for topic, each in known.items()
        ]
        display.show(
            markup.table("Progress", ["topic", "state", "right at the first try"], rows),
            markup.small(
                f"A topic is mastered after {schedule.MASTERY} first tries in a row are right."
            ),
        )
        with st.container(horizontal=True):
            results = to_csv(schedule.result_rows(records))
            st.download_button(
                "Download results as CSV", results, "results.csv", "text/csv", on_click="ignore"
            )
            with st.popover("Forget my progress"):
                st.button("Yes, forget it", on_click=storage.forget, args=_PRACTISED)


PARTS = {
    "practice": Part("Practice", "practice", practice, _SETTINGS),
}
