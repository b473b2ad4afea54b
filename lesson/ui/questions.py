"""One question on the page. Its key stays on the server until the learner asks for it."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from lesson.quiz.grading import Grade, grade
from lesson.quiz.question import ChoiceKey, Key, Markdown, NumberKey, Question, RowKey
from lesson.ui import browser, controls, safe, settings, sharing, shelf
from lesson.ui.parts import widget
from lesson.ui.safe import tag

_SIGNS = {"correct": "✓", "incorrect": "✗", "retry": "↻"}
_STORED_CHARACTERS = 2_000


class Asking:
    """`name` is the question's record, and `fragments` are those that show anything of it."""

    def __init__(self, question: Question, name: str, fragments: Sequence[str]) -> None:
        self.question, self.name = question, name
        self.fragments = [*fragments, browser.FRAGMENT]
        self.inputs: list[str] = []

    def draw(self, number: int | None = None, same_corpus: bool = False) -> None:
        """With its own check, hint and solution."""
        with self.frame(number, same_corpus):
            self.answer_field()
            with st.container(horizontal=True, vertical_alignment="center"):
                self._button("Check", "check", self._check, "secondary")
                if self.question.hint:
                    self._button("Hint", "hint", self._toggle_hint)
                self._button("Show solution", "solution", self._reveal)
                self.widget_link()
            if st.session_state.get(f"hinted-{self.name}"):
                safe.write(self.question.hint)
            self.outcome("Change your answer and check again.")

    def frame(
        self, number: int | None, same_corpus: bool = False
    ) -> st.delta_generator.DeltaGenerator:
        question, box = self.question, st.container(border=True, key=f"question-{self.name}")
        with box:
            lead = f"{number}. " if number else ""
            if isinstance(question.prompt, Markdown):
                safe.write(Markdown(f"**{lead.strip()}** " * bool(lead) + question.prompt))
            else:
                safe.show(tag("p", tag("b", lead), question.prompt))
            if question.corpus or question.convention:
                lines = tag("div.corpus", *(tag("div", line) for line in question.corpus))
                setting = [lines if question.corpus else "", safe.small(question.convention)]
                safe.show(*[safe.folded("The same corpus", *setting)] if same_corpus else setting)
        return box

    def answer_field(self, disabled: bool = False) -> None:
        key, answer = self.question.key, browser.progress()[self.name].answer
        if isinstance(key, ChoiceKey):
            texts = [str.__str__(choice.text) for choice in key.choices]
            labels = {text: safe.label(c.text) for text, c in zip(texts, key.choices, strict=True)}
            self.inputs = [controls.hold(self.name, answer if answer in texts else None)]
            st.radio(
                "Your answer",
                texts,
                index=None,
                format_func=labels.__getitem__,
                key=self.inputs[0],
                on_change=self._draft,
                disabled=disabled,
                label_visibility="collapsed",
            )
            return
        names, cells = [f"Your answer{_precision(key)}"], [answer]
        if isinstance(key, RowKey):
            safe.show(safe.small(f"Your answers{_precision(key.cells[0])}"))
            names, cells = list(map(safe.label, key.labels)), answer.split(";")
            cells += [""] * len(names)
        self.inputs = [controls.hold(f"{self.name}-{at}", cells[at]) for at in range(len(names))]
        with controls.row(self.name):
            for name, field in zip(names, self.inputs, strict=True):
                st.text_input(
                    name, key=field, on_change=self._draft, disabled=disabled, autocomplete="off"
                )

    def outcome(self, if_unexplained: str = "") -> None:
        record = browser.progress()[self.name]
        if record.checked:
            show_grade(grade(self.question.key, record.answer), if_unexplained)
        if record.revealed:
            show_solution(self.question)

    def widget_link(self) -> None:
        if not (wanted := self.question.widget):
            return
        # A question's own text opens in a new tab, so that it cannot replace the learner's.
        if st.session_state["page"] == "lesson" and "text" not in wanted:
            key, go = f"to-widget-{self.name}", partial(open_in_widget, wanted)
            st.button("Open in the widget", key=key, on_click=go, type="tertiary")
        else:
            address = sharing.link("", wanted, "widget")
            st.link_button("Open in the widget", address, type="tertiary")

    def _button(self, label: str, key: str, action: object, kind: str = "tertiary") -> None:
        st.button(label, key=f"{key}-{self.name}", on_click=action, type=kind)  # type: ignore[arg-type]

    def typed(self) -> str:
        values = [st.session_state.get(field) or "" for field in self.inputs]
        return ";".join(values)[:_STORED_CHARACTERS]

    def _draft(self) -> None:
        progress = browser.progress()
        if self.typed() != progress[self.name].answer:
            progress[self.name] = progress[self.name].drafted(self.typed())
        st.rerun(self.fragments)

    def _check(self) -> None:
        progress, answer = browser.progress(), self.typed()
        progress[self.name] = progress[self.name].answered(answer, grade(self.question.key, answer))
        st.rerun(self.fragments)

    def _toggle_hint(self) -> None:
        st.session_state[f"hinted-{self.name}"] = not st.session_state.get(f"hinted-{self.name}")
        st.rerun(self.fragments)

    def _reveal(self) -> None:
        progress = browser.progress()
        progress[self.name] = progress[self.name].with_solution_seen()
        st.rerun(self.fragments)


def _precision(key: Key) -> str:
    if not isinstance(key, NumberKey):
        return ""
    return ", as a whole number" if key.is_count else f", as a fraction or to {key.precision}"


def show_grade(graded: Grade, if_unexplained: str = "") -> None:
    unexplained = graded.verdict == "incorrect" and not graded.causes
    message = f"{graded.message} {if_unexplained * unexplained}".strip()
    causes = tag("ul", *(tag("li", cause.message) for cause in graded.causes))
    verdict = tag("p", tag("b", _SIGNS[graded.verdict], aria_hidden="true"), " ", message)
    safe.show(
        tag(f"div.note.{graded.verdict}", verdict, causes if graded.causes else "", role="status")
    )
    if graded.feedback:
        safe.write(graded.feedback)


def show_solution(question: Question) -> None:
    steps = [tag("li", step) for step in question.solution if not isinstance(step, Markdown)]
    safe.show(tag("b", "Solution"), tag("ol", *steps) if steps else "")
    for step in question.solution:
        if isinstance(step, Markdown):
            safe.write(step)


def set_widget(wanted: dict[str, str]) -> None:
    """The learner's own text stays loaded, and can be chosen again."""
    settings.open_on(shelf.TOY)
    settings.clear(*(name for name in widget.SETTINGS if name != "text"))
    settings.update(**wanted)


def open_in_widget(wanted: dict[str, str]) -> None:
    set_widget(wanted)
    st.rerun("widget")
