"""The topics of the exported Practice, in the order and the groups in which it lists them."""

from typing import NamedTuple

from lesson.counts.conventions import ConventionName
from lesson.quiz.practice.schedule import IN_LESSON_TWO, IN_THE_LESSON, TITLES


class Topic(NamedTuple):
    name: str
    convention: ConventionName

    @property
    def is_met_again(self) -> bool:
        return self.name in IN_THE_LESSON and self.convention != "wiki"

    @property
    def id(self) -> str:
        return f"{self.name}-with-markers" if self.is_met_again else self.name

    @property
    def title(self) -> str:
        return TITLES[self.name] + (", with markers" if self.is_met_again else "")


_IN_NEITHER_LESSON = [name for name in TITLES if name not in (*IN_THE_LESSON, *IN_LESSON_TWO)]
LESSON_TWO = [Topic(name, "textbook") for name in IN_LESSON_TWO]
GROUPS = {
    "Lesson 1": [Topic(name, "wiki") for name in IN_THE_LESSON],
    "Lesson 2": LESSON_TWO,
    "More": [Topic(name, "textbook") for name in _IN_NEITHER_LESSON],
}
