"""A room's answers, grouped by why they are what they are.

No phone's own words reach a label: only numbers as we write them, choices and known causes.
"""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from lesson.quiz.grading import Grade, exam_grade
from lesson.quiz.question import ChoiceKey, Key, NumberKey
from lesson.quiz.typed_numbers import Unreadable, read_number
from lesson.support.figures import figure
from lesson.support.memo import cached_on_owner

RIGHT, OTHER = "Right", "Other"
_UNEXPLAINED = ", for no known reason"
_GROUPS = 6


class SameAnswer(NamedTuple):
    label: str
    answers: int
    right: bool = False


@cached_on_owner(2_000)
def graded_once(key: Key, answer: str) -> Grade:
    """Grade an answer once, for both the phone's feedback and the teacher's tally."""
    return exam_grade(key, answer)


def tally(key: Key, answers: Iterable[str]) -> list[SameAnswer]:
    """Group answers by their likeliest cause: the right ones first, then the largest groups."""
    found: Counter[str] = Counter()
    for answer, times in Counter(answers).items():
        found[_label(key, answer)] += times
    if isinstance(key, ChoiceKey):
        return [SameAnswer(c.text, found[c.text], c.correct) for c in key.choices]
    right, other = found.pop(RIGHT, 0), found.pop(OTHER, 0)
    # A number that nothing explains is worth showing only if several arrived at it.
    shown = [
        (label, times)
        for label, times in found.most_common()
        if times > 1 or not label.endswith(_UNEXPLAINED)
    ]
    groups = [SameAnswer(*each) for each in shown[: _GROUPS - 2]]
    other += found.total() - sum(group.answers for group in groups)
    return [SameAnswer(RIGHT, right, True), *groups, *([SameAnswer(OTHER, other)] if other else [])]


def _label(key: Key, answer: str) -> str:
    if isinstance(key, ChoiceKey):
        return answer
    graded = graded_once(key, answer)
    if graded.verdict == "correct":
        return RIGHT
    wrong = graded.wrong_cells or [graded]
    explains = Counter(
        summary for cell in wrong for summary in dict.fromkeys(c.summary for c in cell.causes)
    )
    for summary, cells in explains.most_common(1):
        if 2 * cells > len(wrong):
            return summary
    if isinstance(key, NumberKey):
        with suppress(Unreadable):
            return figure(float(read_number(answer, key.is_count).value)) + _UNEXPLAINED
    return OTHER
