"""An exam, and the questions that its settings stand for."""

from random import Random
from typing import NamedTuple

from lesson.counts.conventions import ConventionName
from lesson.quiz.library import load_quiz
from lesson.quiz.practice import CONCEPTS, TITLES

MAX_LENGTH = 30
CONVENTIONS: dict[ConventionName, str] = {
    "wiki": "No markers, as in the lesson",
    "exam": "A start marker only",
    "textbook": "Start and end markers",
    "open": "Both markers, and an unknown word in V",
}
IN_THE_LESSON = (
    "counting",
    "conditional",
    "add-alpha",
    "likeliest",
    "sentence-probability",
    "perplexity",
    "given-perplexity",
    "table-row",
    "possible",
)
# A saved mixed exam holds only its number, so this list can never change.
MIXED = (
    *IN_THE_LESSON,
    "interpolation",
    "stupid-backoff",
    "continuation",
    "longest-suffix",
    CONCEPTS,
)


class Exam(NamedTuple):
    number: int = 1
    length: int = 10
    convention: ConventionName | None = "wiki"  # None for a mixed exam, which has only a number
    topics: tuple[str, ...] = IN_THE_LESSON

    @property
    def name(self) -> str:
        """
        >>> Exam(3, 5, "exam", ("possible", "counting")).name, Exam(3, convention=None).name
        ('3:5:exam:counting.possible', '3')
        """
        if not self.convention:
            return str(self.number)
        return f"{self.number}:{self.length}:{self.convention}:{'.'.join(sorted(self.topics))}"

    @property
    def title(self) -> str:
        """No two exams share one."""
        if not self.convention:
            return f"Exam {self.number}, mixed"
        if self.name == Exam(self.number).name:
            return f"Exam {self.number}, on the lesson"
        topics = ", ".join(topic for topic in TITLES if topic in self.topics)
        return f"Exam {self.number}: {self.length} on {topics} ({self.convention})"

    def paper(self) -> list[tuple[str, int]]:
        """Topics and seeds, in teaching order. No topic has a second turn before all had one."""
        rng = Random(f"exam {self.name}")
        if not self.convention:
            chosen = rng.sample(MIXED, self.length)
            return [(topic, rng.randrange(1, 10**6)) for topic in MIXED if topic in chosen]
        order = rng.sample(sorted(self.topics), len(self.topics))
        turns = (order * self.length)[: self.length]
        first = {topic: rng.randrange(1, 10**6) for topic in order}
        most = {CONCEPTS: len(load_quiz(CONCEPTS).questions)}
        return [
            (topic, first[topic] + turn)
            for topic in TITLES
            for turn in range(min(turns.count(topic), most.get(topic, MAX_LENGTH)))
        ]
