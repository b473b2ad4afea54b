"""One question on the page. Its key stays on the server until the learner asks for it."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any

import streamlit as st

from lesson.page import controls, corpora, display, session, sharing, storage
from lesson.pictures import markup
from lesson.pictures.markup import Html, tag
from lesson.quiz.grading import Grade, grade
from lesson.quiz.progress import Record
from lesson.quiz.question import ChoiceKey, Key, Markdown, NumberKey, Question, RowKey

_SIGNS = {"correct": "✓", "incorrect": "✗", "retry": "↻"}
_STORED_CHARACTERS = 2_000


class QuestionOnPage:
    """`name` is where its answer is stored. In an exam, an answer is checked by handing it in."""

    def __init__(self, question: Question, name: str, in_exam: bool = False) -> None:
        self.question, self.name, self.in_exam = question, name, in_exam

    @property
    def record(self) -> Record:
        return storage.record(self.name)

    @property
    def is_answered(self) -> bool:
        record = self.record
        read = record.checked and grade(self.question.key, record.answer).verdict != "retry"
        return read or record.revealed

    def draw(self, number: int | None = None, same_corpus: bool = False) -> None:
        """Draw the question, with buttons to check it and to see its hint and solution."""
        with self.frame(number, same_corpus):
            self.answer_field()
            self._button(
                "Check", "check", self._check, "secondary" if self.is_answered else "primary"
            )
            if self.question.hint:
                self._button("Hint", "hint", self._toggle_hint)
            self._button("Show solution", "solution", self._reveal)
            self.widget_link()
            if session.get(f"hint:{self.name}"):
                display.write(self.question.hint)
            self.outcome("Change your answer and check again.")

    def reset(self) -> None:
        storage.keep(self.name, None)
        session.put(f"hint:{self.name}", None)

    def frame(self, number: int | None, same_corpus: bool = False) -> Any:
        # One wrapping row, as a second container costs the server; page.css gives the lines.
        box = st.container(border=True, horizontal=True, key=f"question-{self.name}")
        with box:
            show_question(self.question, number, same_corpus)
        return box

    def answer_field(self, disabled: bool = False) -> None:
        key, answer = self.question.key, self.record.answer
        if isinstance(key, ChoiceKey):
            labels = {
                str.__str__(choice.text): display.label(choice.text) for choice in key.choices
            }
            options = {"disabled": disabled, "label_visibility": "collapsed"}
            controls.pick(
                st.radio, "Your answer", self.name, answer, labels, self._draft, **options
            )
            return
        names = [f"Your answer{_precision(key)}"]
        if isinstance(key, RowKey):
            display.show(markup.small(f"Your answers{_precision(key.cells[0])}"))
            names = list(map(display.label, key.labels))

        def cells() -> list[str]:
            typed = self.record.answer.split(";", len(names) - 1)
            return typed + [""] * (len(names) - len(typed))

        def edit(place: int, text: str) -> None:
            self._draft(";".join([*cells()[:place], text, *cells()[place + 1 :]]))

        with controls.row(self.name) if len(names) > 1 else nullcontext():
            for place, (name, cell) in enumerate(zip(names, cells(), strict=True)):
                connection = controls.connected(f"{self.name}-{place}", cell, partial(edit, place))
                st.text_input(name, cell, disabled=disabled, autocomplete="off", **connection)

    def outcome(self, if_unexplained: str = "") -> None:
        record = self.record
        if record.checked:
            show_grade(grade(self.question.key, record.answer), if_unexplained)
        if record.revealed:
            show_solution(self.question)

    def widget_link(self) -> None:
        if not (wanted := self.question.widget):
            return
        # A question's own text opens in a new tab, so that it cannot replace the learner's.
        if session.current().page == "lesson" and "text" not in wanted:
            key, go = f"to-widget-{self.name}", partial(corpora.open_in_widget, wanted)
            st.button("Open in the widget", key=key, on_click=go, type="tertiary")
        else:
            address = sharing.link("", wanted, "widget")
            st.link_button("Open in the widget", address, type="tertiary")

    def _button(
        self, label: str, key: str, action: Callable[[], None], kind: str = "tertiary"
    ) -> None:
        controls.button(label, action, key=f"{key}-{self.name}", type=kind)

    def _draft(self, answer: str) -> None:
        record = self.record
        if answer != record.answer and not (self.in_exam and record.checked):
            storage.keep(self.name, record.drafted(answer[:_STORED_CHARACTERS]))

    def _check(self) -> None:
        record = self.record
        storage.keep(self.name, record.answered(grade(self.question.key, record.answer)))

    def _toggle_hint(self) -> None:
        session.put(f"hint:{self.name}", not session.get(f"hint:{self.name}"))

    def _reveal(self) -> None:
        storage.keep(self.name, self.record.with_solution_seen())


def _precision(key: Key) -> str:
    if not isinstance(key, NumberKey):
        return ""
    return ", as a whole number" if key.is_count else f", as a fraction or to {key.precision}"


def show_question(question: Question, number: int | None = None, same_corpus: bool = False) -> None:
    lead = f"{number}. " if number else ""
    shown: list[Html] = []
    if isinstance(question.prompt, Markdown):
        display.write(Markdown((f"**{lead.strip()}** " if lead else "") + question.prompt))
    else:
        shown.append(tag("p", tag("b", lead), question.prompt))
    if question.corpus or question.convention:
        lines = tag("div.corpus", *(tag("div", line) for line in question.marked_corpus))
        setting = [lines if question.corpus else Html(), markup.small(question.convention)]
        shown += [markup.folded("The same corpus", *setting)] if same_corpus else setting
    if shown:
        display.show(*shown)


def show_grade(graded: Grade, if_unexplained: str = "") -> None:
    unexplained = graded.verdict == "incorrect" and not graded.causes
    message = f"{graded.message} {if_unexplained}".strip() if unexplained else graded.message
    causes = [tag("li", cause.message) for cause in graded.causes]  # the likeliest comes first
    shown = [tag("p", tag("b", _SIGNS[graded.verdict], aria_hidden="true"), " ", message)]
    if causes:
        shown.append(tag("ul", causes[0]))
    if causes[1:]:
        shown.append(markup.folded("Other possible causes", tag("ul", *causes[1:])))
    display.show(tag(f"div.note.{graded.verdict}", *shown, role="status"))
    if graded.feedback:
        display.write(graded.feedback)


def show_solution(question: Question) -> None:
    steps = [tag("li", step) for step in question.solution if not isinstance(step, Markdown)]
    display.show(tag("b", "Solution"), tag("ol", *steps) if steps else "")
    for step in question.solution:
        if isinstance(step, Markdown):
            display.write(step)


def storage_note() -> str:
    if storage.is_blocked():
        return "This browser blocks storage here, so your answers last until you close the page."
    return "Your answers are kept in this browser only."
