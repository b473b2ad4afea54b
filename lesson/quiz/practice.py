"""Which question to ask next, and how well each topic is known.

A practice record is named `practice:TOPIC:SEED`, and an exam's `exam:TOPIC:SEED`, with
`:CONVENTION` after it if the exam has one.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from random import Random
from typing import NamedTuple

from lesson.corpus.source import Corpus
from lesson.counts.conventions import ConventionName
from lesson.quiz.library import load_quiz
from lesson.quiz.progress import Record
from lesson.quiz.question import Question
from lesson.quiz.templates import TOPICS, generate

CONCEPTS = "concepts"
TITLES = {name: topic.title for name, topic in TOPICS.items()} | {CONCEPTS: "Concepts"}
MASTERY = 3  # right at the first try, this many times running
_GAP = 2  # other questions before a missed topic returns

Records = Mapping[str, Record]


def question_for(
    topic: str, seed: int, own: Corpus | None = None, convention: ConventionName | None = None
) -> Question:
    if topic != CONCEPTS:
        return generate(topic, seed, own, convention)
    questions = load_quiz(CONCEPTS).questions
    return replace(questions[seed % len(questions)], id=f"{topic}:{seed}")


class Outcome(NamedTuple):
    topic: str
    seed: str
    record: Record


def outcomes(records: Records) -> list[Outcome]:
    """Every practice and exam question attempted, oldest first."""
    found = []
    for name, record in records.items():
        mode, topic, seed, *_ = [*name.split(":"), "", ""]
        if mode in ("practice", "exam") and topic in TITLES and record.attempted:
            found.append(Outcome(topic, seed, record))
    return sorted(found, key=lambda outcome: outcome.record.time)


class Mastery(NamedTuple):
    attempted: int = 0
    right: int = 0  # at the first try
    streak: int = 0

    @property
    def state(self) -> str:
        if not self.attempted:
            return "not tried"
        return "mastered" if self.streak >= MASTERY else "learning" if self.streak else "missed"


def mastery(records: Records) -> dict[str, Mastery]:
    known = dict.fromkeys(TITLES, Mastery())
    for topic, _, record in outcomes(records):
        before, right = known[topic], record.first_right
        streak = before.streak + 1 if right else 0
        known[topic] = Mastery(before.attempted + 1, before.right + right, streak)
    return known


def next_topic(records: Records, current: str) -> str:
    """A missed topic once two others have come between; otherwise the least mastered."""
    known, topics = mastery(records), list(TITLES)
    asked = [outcome.topic for outcome in outcomes(records)]
    after = topics.index(current) + 1
    rested = [t for t in topics[after:] + topics[: after - 1] if t not in asked[-_GAP:]]
    return min(rested, key=lambda t: (known[t].state != "missed", min(known[t].streak, MASTERY)))


def next_seed(records: Records, topic: str, rng: Random) -> int:
    """The next question's seed. Of the fixed concept questions, missed ones come first."""
    fresh = rng.randrange(1, 10**6)
    if topic != CONCEPTS:
        return fresh
    size = len(load_quiz(CONCEPTS).questions)
    history = [(int(s) % size, r) for t, s, r in outcomes(records) if t == topic and s.isdecimal()]
    right = {place: record.first_right for place, record in history}
    places = sorted(rng.sample(range(size), size), key=lambda place: right.get(place, 0.5))
    just_asked = [place for place, _ in history[-1:]]
    return fresh * size + next((place for place in places if place not in just_asked), 0)


def result_rows(records: Records) -> Iterator[list[object]]:
    asked = ["time", "kind", "topic or quiz", "question"]
    yield [*asked, "answer", "tries", "right at first try", "right", "saw solution"]
    for name, record in sorted(records.items(), key=lambda item: item[1].time):
        if record.attempted:
            when = datetime.fromtimestamp(record.time, UTC).isoformat(timespec="seconds")
            marks = (record.first_right, record.right, record.revealed)
            flags = ["yes" if mark else "no" for mark in marks]
            answer = record.latest_try if record.tries else ""
            yield [when, *[*name.split(":", 2), "", ""][:3], answer, record.tries, *flags]
