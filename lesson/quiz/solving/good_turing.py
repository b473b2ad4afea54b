"""Good-Turing estimates from given counts of counts."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated

from pydantic import Field

from lesson.quiz.question import NumberKey, Question, Slip
from lesson.quiz.schema import Numeric
from lesson.quiz.solving.kinds import kind
from lesson.support.errors import LessonError
from lesson.support.figures import counted

_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_CAUSES = {
    "types-for-tokens": "The bottom counts different words. N counts every occurrence.",
    "not-divided": "That is how many words were seen once. Divide it by N.",
    "seen-mass": "That is what the seen words keep. The unseen get the rest.",
    "one-word": "That is the share of one word seen once. The unseen get the share of them all.",
    "singleton-count": "That is the adjusted count of a word seen once, not the unseen mass.",
    "no-factor": "The factor c + 1 is missing.",
    "c-for-next": "The factor is c + 1, not c.",
    "upside-down": "The counts of counts have changed places. That of c + 1 goes on top.",
    "probability": "That is the probability. The adjusted count is not divided by N.",
    "discount": "That is the discount: the adjusted count over the raw one.",
    "unsmoothed": "No smoothing was applied: that is the raw count.",
    "one-lower": "That is the adjusted count for c − 1.",
}


class GoodTuring(Numeric):
    # N1, N2 and so on, up to the highest count in the text.
    counts_of_counts: Annotated[
        list[Annotated[int, Field(ge=0, le=10**12)]], Field(min_length=1, max_length=50)
    ]
    count: Annotated[int, Field(ge=0)]  # 0 asks for the unseen mass


def _name(count: int) -> str:
    return f"N{count}".translate(_SUBSCRIPT)


def _slips(wrong: dict[str, tuple[int, int]]) -> list[Slip]:
    return [
        Slip(name, top / below, _CAUSES[name], f"{top}/{below}" if below > 1 else "")
        for name, (top, below) in wrong.items()
        if below
    ]


@kind("good-turing")
def good_turing(spec: GoodTuring) -> Question:
    words = dict(enumerate(spec.counts_of_counts, 1))
    if not (tokens := sum(count * many for count, many in words.items())):
        raise LessonError("field counts_of_counts: they are all 0. Give at least one word.")
    if spec.count:
        question = _adjusted(words, tokens, spec.count, spec.decimals)
    else:
        question = _unseen(words, tokens, spec.decimals)
    listed = ", ".join(f"{_name(count)} = {many:,}" for count, many in words.items())
    given = f"A text has these counts of counts, and no others: {listed}. Under Good-Turing, "
    meaning = f"{_name(1)} is the number of different words that occur once, {_name(2)} twice."
    shown = [listed] if spec.prompt else []  # the author's prompt replaces ours, which gave them
    return replace(question, prompt=given + question.prompt, convention=meaning, corpus=shown)


def _unseen(words: dict[int, int], tokens: int, decimals: int | None) -> Question:
    once = words[1]
    wrong = {
        "types-for-tokens": (once, sum(words.values())),
        "not-divided": (once, 1),
        "seen-mass": (tokens - once, tokens),
        "one-word": (1, tokens),
    }
    if words.get(2):
        wrong["singleton-count"] = 2 * words[2], once
    key = NumberKey(Fraction(once, tokens), decimals, slips=_slips(wrong))
    terms = " + ".join(f"{count} × {many:,}" for count, many in words.items())
    return Question(
        "what is the probability that the next word is one never seen before?",
        key,
        [
            f"The text has N = {terms} = {counted(tokens, 'token')}.",
            f"The unseen mass is {_name(1)} / N = {once}/{tokens} = {key}.",
        ],
        "The words seen once stand in for those not yet seen. What share of the tokens are they?",
    )


def _adjusted(words: dict[int, int], tokens: int, c: int, decimals: int | None) -> Question:
    for needed in (c, c + 1):
        if not words.get(needed):
            raise LessonError(
                f"field count: its adjusted count needs {_name(needed)} above 0. Choose another."
            )
    these, above = words[c], words[c + 1]
    wrong = {
        "no-factor": (above, these),
        "upside-down": ((c + 1) * these, above),
        "probability": ((c + 1) * above, these * tokens),
        "unsmoothed": (c, 1),
    }
    if c > 1:
        wrong["c-for-next"] = c * above, these
        wrong["discount"] = (c + 1) * above, these * c
        wrong["one-lower"] = c * these, words[c - 1]
    key = NumberKey(Fraction((c + 1) * above, these), decimals, slips=_slips(wrong))
    return Question(
        f"what is the adjusted count c* of a word seen {counted(c, 'time')}?",
        key,
        [
            f"With c = {c}, c* = (c + 1) × {_name(c + 1)} / {_name(c)}.",
            f"c* = {c + 1} × {above:,} / {these:,} = {key}.",
        ],
        "Share all the occurrences of the words seen c + 1 times among the words seen c times.",
    )
