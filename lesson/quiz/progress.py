"""What a learner has answered. It is kept in their browser, one JSON item a question."""

from __future__ import annotations

import time
from typing import Annotated

from pydantic import ConfigDict, Field

from lesson.quiz.grading import Grade
from lesson.support.versioned import Versioned

Answer = Annotated[str, Field(max_length=2000)]


class Record(Versioned):
    model_config = ConfigDict(frozen=True)

    answer: Answer = ""  # what the field holds
    checked: bool = False  # False while an exam is still being written
    tries: Annotated[int, Field(ge=0)] = 0
    right: bool = False  # at the latest try
    first_right: bool = False  # at the first try, without having seen the solution
    revealed: bool = False
    time: Annotated[float, Field(ge=0, le=1e11)] = 0  # of the first try, in Unix seconds
    tried: Answer | None = None  # the answer of the latest try, once the field holds another

    def drafted(self, answer: str) -> Record:
        tried = self.latest_try if self.tries else None
        return self.model_copy(update={"answer": answer, "checked": False, "tried": tried})

    def answered(self, grade: Grade) -> Record:
        """The record after a check. A blank is no attempt, and nor is the same answer checked
        again.
        """
        changes: dict[str, object] = {"checked": True}
        if grade.verdict != "retry" and not (self.checked or self.is_blank):
            right = grade.verdict == "correct"
            changes |= {"tries": self.tries + 1, "right": right, "tried": None}
            if not self.tries:
                changes |= {"first_right": right and not self.revealed, "time": time.time()}
        return self.model_copy(update=changes)

    @property
    def latest_try(self) -> str:
        return self.answer if self.tried is None else self.tried

    def with_solution_seen(self) -> Record:
        return self.model_copy(update={"revealed": True, "time": self.time or time.time()})

    @property
    def is_blank(self) -> bool:
        return not self.answer.strip("; ")

    @property
    def attempted(self) -> bool:
        """Looking at the solution first counts as a miss."""
        return bool(self.tries or self.revealed)
