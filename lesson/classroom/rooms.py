"""Rooms: a teacher shows something, and phones answer. All of it is anonymous, and in memory."""

from __future__ import annotations

import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date

from lesson.classroom.phone_view import Prompt
from lesson.classroom.tallies import SameAnswer
from lesson.support.errors import LessonError
from lesson.support.memo import cached_on_owner

MAX_ROOMS, MAX_PHONES, MAX_ROUNDS = 50, 1_000, 200
MAX_ANSWER = 100  # characters
BURST, WINDOW = 10, 10  # a phone may send this many answers in this many seconds
IDLE = 60 * 60  # seconds without a slide or an answer, after which a room ends
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # no vowels, so no words


class Refusal(LessonError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status  # HTTP's


@dataclass(eq=False)
class Round:
    """The answers to a question, from when it is asked until it is revealed."""

    number: int  # counted over all the room's questions
    prompt: Prompt
    answers: dict[str, tuple[int, str]] = field(default_factory=dict)  # by phone, with its serial
    revealed: bool = False
    again: bool = False  # the teacher wants another round

    def texts(self) -> list[str]:
        return [text for _, text in list(self.answers.values())]

    def groups(self) -> list[SameAnswer]:
        answers = tuple(self.texts())
        return self._grouped(answers) if answers else []

    @cached_on_owner(1)
    def _grouped(self, answers: tuple[str, ...]) -> list[SameAnswer]:
        return self.prompt.groups(answers)


class Room:
    def __init__(self, code: str) -> None:
        self.code, self.secret = code, secrets.token_urlsafe(16)
        self.opened = date.today()
        self.phones: dict[str, deque[float]] = {}  # each with the times of its latest answers
        self.rounds: list[Round] = []
        self.prompt = Prompt("", "<h1>Waiting for the lecture</h1>")
        self.round: Round | None = None
        self.version, self.used, self.ended = 0, time.monotonic(), False
        self.on_change: Callable[[], object] = lambda: None
        self._lock = threading.Lock()

    def rounds_of(self, name: str) -> list[Round]:
        return [each for each in self.rounds if each.prompt.name == name]

    def tally_rows(self) -> Iterator[list[object]]:
        for each in list(self.rounds):
            groups, number = each.groups(), self.rounds_of(each.prompt.name).index(each) + 1
            for label, times, right in groups:
                share = round(times / sum(group.answers for group in groups), 4)
                verdict, revealed = ("yes" if mark else "no" for mark in (right, each.revealed))
                yield [each.prompt.name, number, label, verdict, times, share, revealed]

    def show(self, prompt: Prompt, revealed: bool) -> None:
        """Follow the teacher's slide. Going back leaves revealed answers as they are."""
        with self._lock:
            before, latest = (
                (self.prompt.name, self.round, self.round and self.round.revealed),
                None,
            )
            if prompt.fields:
                *_, latest = None, *self.rounds_of(prompt.name)
                if latest is None or (latest.again and not revealed):
                    if len(self.rounds) >= MAX_ROUNDS:
                        raise LessonError(f"A room holds {MAX_ROUNDS} questions. Open a new one.")
                    self.rounds.append(latest := Round(len(self.rounds) + 1, prompt))
                latest.revealed = revealed or (latest.revealed and bool(latest.answers))
            self.prompt, self.round = prompt, latest
            if before != (prompt.name, latest, latest and latest.revealed):
                self._changed()

    def ask_again(self) -> None:
        """A new round opens when the question is next shown unrevealed."""
        if self.round and self.round.revealed and self.round.answers:
            self.round.again = True

    def end(self) -> None:
        self.ended = True
        self._changed()

    def _changed(self) -> None:
        self.version, self.used = self.version + 1, time.monotonic()
        self.on_change()

    def enter(self, phone: str) -> None:
        if phone not in self.phones and len(self.phones) >= MAX_PHONES:
            raise Refusal(403, f"This room is full: it takes {MAX_PHONES:,} phones.")
        self.phones.setdefault(phone, deque(maxlen=BURST))

    def answer(self, phone: str, number: int, serial: int, text: str) -> None:
        """A phone numbers its answers, so one that is sent twice or late changes nothing."""
        self.enter(phone)
        with self._lock:
            now, times, current = time.monotonic(), self.phones[phone], self.round
            if (
                current
                and current.number == number
                and serial <= current.answers.get(phone, (0,))[0]
            ):
                return
            if not current or current.number != number or current.revealed:
                raise Refusal(409, "That question had closed, so your answer was not counted.")
            if len(times) == BURST and now - times[0] < WINDOW:
                raise Refusal(429, f"Too fast: at most {BURST} answers in {WINDOW} seconds.")
            times.append(now)
            if len(text) > MAX_ANSWER:
                raise Refusal(413, f"An answer may have at most {MAX_ANSWER} characters.")
            if problem := current.prompt.problem(text):
                raise Refusal(422, problem)
            current.answers[phone], self.used = (serial, text), now

    def seen_by(self, phone: str) -> dict[str, object]:
        """All that a phone is told. The key is worked out only once it has been revealed."""
        with self._lock:
            prompt, current = self.prompt, self.round
            view: dict[str, object] = {"version": self.version, "html": prompt.html}
            if not current:
                return view
            revealed, (serial, text) = current.revealed, current.answers.get(phone, (0, ""))
        view |= {"round": current.number, "serial": serial, "answer": text}
        if revealed:
            return view | {"feedback": current.prompt.feedback(text)}
        return view | {"fields": prompt.fields, "choices": prompt.choices}


class Rooms:
    def __init__(self) -> None:
        self._rooms: dict[str, Room] = {}
        self._lock = threading.Lock()

    def open(self) -> Room:
        with self._lock:
            for code in list(self._rooms):
                self.find(code)  # which ends it, if it is idle
            if len(self._rooms) >= MAX_ROOMS:
                raise LessonError(f"This server has its limit of {MAX_ROOMS} rooms. Try later.")
            while (code := "".join(secrets.choice(_LETTERS) for _ in range(5))) in self._rooms:
                pass
            return self._rooms.setdefault(code, Room(code))

    def find(self, code: str) -> Room | None:
        room = self._rooms.get(code.strip().upper())
        if room and not room.ended and time.monotonic() - room.used > IDLE:
            room.end()
        if room and room.ended:
            self._rooms.pop(room.code, None)
        return None if not room or room.ended else room

    def find_for_teacher(self, code: str, secret: str) -> Room | None:
        room = self.find(code)
        return (
            room if room and secrets.compare_digest(room.secret.encode(), secret.encode()) else None
        )


ROOMS = Rooms()
