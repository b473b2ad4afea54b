"""Is this answer right?"""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from string import ascii_lowercase
from typing import Literal

from lesson.errors import quoted
from lesson.quiz.diagnosis import Cause, diagnose
from lesson.quiz.question import ChoiceKey, Key, NumberKey, RowKey, WordKey, numbers_in
from lesson.quiz.typed_numbers import MAX_ANSWER_CHARACTERS, TypedNumber, Unreadable, read_number

Verdict = Literal["correct", "incorrect", "retry"]

_INFINITE = ("inf", "infinity", "infinite", "∞")
_UNDEFINED = ("undefined", "0/0")
_TRUTH = {"t": "true", "yes": "true", "y": "true", "f": "false", "no": "false", "n": "false"}
_LEAD_IN = ("the", "a", "an", "it", "its", "s", "is", "called", "this", "that", "answer")


@dataclass(frozen=True)
class Grade:
    """`retry` costs no attempt: the answer is unreadable, ambiguous, or right but too short."""

    verdict: Verdict
    message: str
    feedback: str = ""  # the author's, on this choice
    causes: Sequence[Cause] = ()

    def __str__(self) -> str:
        parts = [self.message, self.feedback, *(cause.message for cause in self.causes)]
        return " ".join(filter(None, parts))


def grade(key: Key, answer: str) -> Grade:
    match key:
        case NumberKey():
            return _grade_number(key, answer)
        case RowKey():
            return _grade_row(key, answer)
        case ChoiceKey():
            return _grade_choice(key, answer)
        case WordKey():
            return _grade_words(key, answer)


def exam_grade(key: Key, answer: str) -> Grade:
    """An exam has no second try, so what is blank or too short is not right."""
    if not answer.strip("; "):
        return Grade("incorrect", "Not answered.")
    graded = grade(key, answer)
    return replace(graded, verdict="incorrect") if graded.verdict == "retry" else graded


def is_readable(key: Key, answer: str) -> bool:
    """Whether each number given can be read. It says nothing of whether any is right."""
    cells = numbers_in(key)
    try:
        for cell, typed in zip(cells, answer.split(";", len(cells) - 1), strict=False):
            if typed.strip():
                read_number(typed, whole=cell.is_count)
    except Unreadable:
        return False
    return True


def _grade_number(key: NumberKey, answer: str) -> Grade:
    word = answer.strip().lower()
    if (math.isinf(key.value) and word in _INFINITE) or (
        math.isnan(key.value) and word in _UNDEFINED
    ):
        return Grade("correct", "Correct.")
    try:
        typed = read_number(answer, whole=key.is_count)
    except Unreadable as error:
        return Grade("retry", str(error))
    echo = f"Your answer was read as {typed}."
    if key.accepts(typed.value):
        return Grade("correct", f"Correct. {echo}")
    if _is_cut_short(key, typed):
        return Grade("retry", f"{echo} That is right as far as it goes: give {key.precision}.")
    causes = diagnose(key, typed)
    remark = " More than one thing gives that number." if len(causes) > 1 else ""
    if not causes and typed.value > 1 and key.working and key.working.asks != "perplexity":
        remark = " A probability is never above 1; write a percentage with its % sign."
    return Grade("incorrect", f"Not right. {echo}{remark}", causes=causes)


def _is_cut_short(key: NumberKey, typed: TypedNumber) -> bool:
    if typed.places is None or not math.isfinite(key.value):
        return False
    # "Impossible" and "certain" are claims of their own, not roundings of a probability.
    if typed.places <= 0 and (typed.value == 0 or (typed.value == 1 and key.value < 1)):
        return False
    needed = -int(key.rounded(key.value).as_tuple().exponent)
    return typed.places < needed and typed.is_rounding_of(float(key.value))


def _grade_row(key: RowKey, answer: str) -> Grade:
    cells = answer.split(";") if ";" in answer else re.split(r",?\s+", answer.strip())
    if len(cells) != len(key.cells):
        return Grade("retry", f"Give {len(key.cells)} numbers, with semicolons between them.")
    grades = dict(zip(key.labels, map(_grade_number, key.cells, cells), strict=True))
    for label, graded in grades.items():
        if graded.verdict == "retry":
            return Grade("retry", f"Under {quoted(label)}: {graded.message}")
    echo = f"Your row was read as {'; '.join(str(read_number(cell)) for cell in cells)}."
    wrong = [label for label, graded in grades.items() if graded.verdict == "incorrect"]
    if not wrong:
        return Grade("correct", f"Correct. {echo}")
    causes: dict[str, Cause] = {}
    for label in wrong:
        for cause in grades[label].causes:
            causes.setdefault(cause.id, Cause(cause.id, f"Under {quoted(label)}: {cause.message}"))
    message = f"Not right under {', '.join(map(quoted, wrong))}. {echo}"
    return Grade("incorrect", message, causes=list(causes.values()))


def _grade_choice(key: ChoiceKey, answer: str) -> Grade:
    """A choice is named by its text; failing that, by its letter or number."""
    texts = [_bare(choice.text) for choice in key.choices]
    names = {str(place + 1): place for place in range(len(texts))}
    names |= dict(zip(ascii_lowercase, range(len(texts)), strict=False))
    if texts == ["true", "false"]:
        names = {short: texts.index(word) for short, word in _TRUTH.items()}
    names |= {text: place for place, text in enumerate(texts) if text}
    exact = [place for place, choice in enumerate(key.choices) if choice.text == answer]
    place = exact[0] if exact else names.get(_bare(answer))
    if place is None:
        listed = ", ".join(quoted(choice.text) for choice in key.choices)
        return Grade("retry", f"Choose one of: {listed}." if answer else "Choose an answer first.")
    choice = key.choices[place]
    if choice.correct:
        return Grade("correct", "Correct.", choice.feedback)
    return Grade("incorrect", "Not right.", choice.feedback)


def _bare(text: str) -> str:
    return " ".join(text.casefold().split()).strip(".()\"'“”")


def _grade_words(key: WordKey, answer: str) -> Grade:
    if len(answer) > MAX_ANSWER_CHARACTERS:
        return Grade("retry", f"An answer may have at most {MAX_ANSWER_CHARACTERS} characters.")
    if not _words(answer):
        return Grade("retry", "Type an answer first.")
    accepted = [_words(text) for text in key.accepted]
    # "perplexity (PPL)" names the thing twice; every name given must be right.
    names = [words for part in re.split(r"[(),/]| or ", answer) if (words := _words(part))]
    for reading in ([_words(answer)], names):
        if all(any(_spelt_like(name, right) for right in accepted) for name in reading):
            return Grade("correct", f"Correct. Your answer was read as {quoted(str(key))}.")
    return Grade("incorrect", f"Not right. Your answer was read as {quoted(answer.strip())}.")


def _words(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).casefold()
    words = "".join(" " if unicodedata.category(c)[0] == "P" else c for c in text).split()
    while len(words) > 1 and words[0] in _LEAD_IN:
        del words[0]
    return words


def _spelt_like(words: list[str], right: list[str]) -> bool:
    """Equal but for a slip of the finger in a long word. A first letter is never a slip."""
    return "".join(words) == "".join(right) or (
        len(words) == len(right)
        and all(
            word == wanted
            or (
                len(wanted) > 5
                and word[0] == wanted[0]
                and wanted.isalpha()
                and SequenceMatcher(None, word, wanted).ratio() >= 0.85
            )
            for word, wanted in zip(words, right, strict=True)
        )
    )
