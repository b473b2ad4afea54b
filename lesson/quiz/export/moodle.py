"""Moodle XML."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from lesson.quiz.diagnosis import explanation, wrong_answers
from lesson.quiz.export.markup import Markup
from lesson.quiz.library import Quiz
from lesson.quiz.question import ChoiceKey, NumberKey, Question, RowKey, WordKey
from lesson.quiz.typed_numbers import TypedNumber
from lesson.support.figures import decimal
from lesson.text.tokens import printable

_ONE_CHOICE_IN_ORDER = {"single": "true", "shuffleanswers": "0", "answernumbering": "abc"}
_html = Markup(lambda latex: f"\\({escape(latex)}\\)", '<span class="nolink">{}</span>')


def moodle_xml(variants: Sequence[Quiz]) -> str:
    """A question's variants share a category, from which Moodle can draw one at random."""
    root, title = Element("quiz"), variants[0].title
    for number, versions in enumerate(zip(*(quiz.questions for quiz in variants), strict=True), 1):
        different = {(_html.question(each), str(each.key)): each for each in versions}
        path = ["$course$", "top", title.replace("/", "//")]
        if number == 1 or len(variants) > 1:
            path += [f"Question {number}"] if len(variants) > 1 else []
            _text(SubElement(root, "question", type="category"), "category", "/".join(path))
        for variant, question in enumerate(different.values(), 1):
            name = f"{title} {number}" + (f", variant {variant}" if len(different) > 1 else "")
            root.append(_question(question, name))
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, "unicode") + "\n"


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = printable(text)
    return element


def _question(question: Question, name: str) -> Element:
    element, key, body = Element("question"), question.key, _html.question(question)
    if isinstance(key, RowKey):
        body = body.replace("{", "&#123;") + _cloze_row(key)
    _text(element, "name", name)
    _text(element, "questiontext", body, format="html")
    _text(element, "generalfeedback", _html.solution(question), format="html")
    SubElement(element, "defaultgrade").text = "1"
    element.set("type", _add_answers(element, question))
    if question.hint:
        _text(element, "hint", _html(question.hint), format="html")
    return element


def _add_answers(element: Element, question: Question) -> str:
    """Returns Moodle's name for this type of question."""

    def answer(
        text: str, right: bool, feedback: str = "", form: str = "moodle_auto_format"
    ) -> Element:
        added = _text(element, "answer", text, fraction="100" if right else "0", format=form)
        _text(added, "feedback", feedback and _html(feedback), format="html")
        return added

    match key := question.key:
        case RowKey():
            return "cloze"
        case NumberKey():
            for value, tolerance, right, feedback in _numbers(key):
                SubElement(answer(value, right, feedback), "tolerance").text = tolerance
            return "numerical"
        case WordKey():
            SubElement(element, "usecase").text = "0"
            for accepted in key.accepted:
                answer(accepted.replace("*", "\\*"), True)  # a bare * is Moodle's wildcard
            return "shortanswer"
        case ChoiceKey() if [choice.text for choice in key.choices] == ["True", "False"]:
            for choice in key.choices:
                answer(choice.text.lower(), choice.correct, choice.feedback)
            return "truefalse"
        case ChoiceKey():
            for tag, text in _ONE_CHOICE_IN_ORDER.items():
                SubElement(element, tag).text = text
            for choice in key.choices:
                answer(_html(choice.text), choice.correct, choice.feedback, "html")
            return "multichoice"


def _numbers(key: NumberKey) -> Iterator[tuple[str, str, bool, str]]:
    """Each number, its tolerance, whether it is right, and its feedback. The key comes first."""

    def tolerance(rounded: Decimal) -> Decimal:
        exact = key.is_count or (not rounded and key.decimals is None)
        return Decimal(0) if exact else Decimal(5).scaleb(int(rounded.as_tuple().exponent) - 1)

    rounded, exact = key.rounded(key.value), decimal(key.value)
    margin = tolerance(rounded)
    if margin and key.accepts(rounded - 2 * margin):  # an exact half, which may round either way
        rounded, margin = exact, 2 * margin
    yield f"{rounded:f}", f"{margin:f}", True, ""
    causes: dict[Decimal, dict[str, str]] = {}
    for slip in wrong_answers(key):
        if not key.accepts(slip.value) and abs(slip.value) < 1e15:
            wrong = key.rounded(slip.value)
            message = explanation(key, slip, TypedNumber.written(wrong))
            causes.setdefault(wrong, {}).setdefault(slip.id, message)
    for value, messages in causes.items():
        yield f"{value:f}", f"{tolerance(value):f}", False, " Or: ".join(messages.values())


def _cloze_row(key: RowKey) -> str:
    def field(cell: NumberKey) -> str:
        answers = [
            f"{'=' if right else '%0%'}{value}:{tolerance}#{_in_cloze(feedback or 'Correct.')}"
            for value, tolerance, right, feedback in _numbers(cell)
        ]
        return f"{{1:NUMERICAL:{'~'.join(answers)}}}"

    labels = map(_html, key.labels)
    rows = map("<tr><th>{}</th><td>{}</td></tr>".format, labels, map(field, key.cells))
    return f"<table>{''.join(rows)}</table>"


def _in_cloze(text: str) -> str:
    """Moodle decodes entities once here, so escape twice; # ~ and } would end the feedback."""
    return escape(escape(re.sub(r"[#~{}\\]", " ", text), quote=False), quote=False)
