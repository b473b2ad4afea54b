import csv
import io
from random import Random

from lesson.quiz import practice
from lesson.quiz.grading import Grade
from lesson.quiz.progress import Record
from lesson.support.frames import to_csv

RIGHT, WRONG, RETRY = (Grade(verdict, "") for verdict in ("correct", "incorrect", "retry"))

# As format 1 writes it. Every later release must read this.
STORED = (
    '{"format":1,"answer":"2/3","checked":true,"tries":2,"right":true,"first_right":false,'
    '"revealed":false,"time":1798700000.5}'
)


def test_format_one_opens_whole():
    assert Record.from_json(STORED).to_json() == STORED
    assert Record.from_json("{") is Record.from_json('{"format":2}') is None


def test_what_counts_as_a_first_try():
    assert Record().drafted("x").answered(RETRY).drafted("1").answered(RIGHT).first_right
    assert not Record().drafted("2").answered(WRONG).drafted("1").answered(RIGHT).first_right
    assert not Record().with_solution_seen().drafted("1").answered(RIGHT).first_right
    assert Record().drafted("2").answered(WRONG).answered(WRONG).tries == 1
    assert not Record().drafted(" ;").answered(WRONG).attempted


def session(length, is_right):
    records, topic, asked = {}, "counting", []
    for seed in range(length):
        record = Record().drafted("1").answered(RIGHT if is_right(seed) else WRONG)
        records[f"practice:{topic}:{seed}"] = record.model_copy(update={"time": seed})
        asked.append(topic)
        topic = practice.next_topic(records, topic)
    return records, asked


def test_a_missed_topic_returns_after_two_others():
    _, asked = session(4, lambda seed: seed > 0)
    assert asked == ["counting", "conditional", "add-alpha", "counting"]


def test_right_answers_master_every_topic():
    records, _ = session(3 * len(practice.TITLES), lambda seed: True)
    assert {known.state for known in practice.mastery(records).values()} == {"mastered"}


def test_a_missed_concept_returns():
    records = {
        "practice:concepts:5": Record(tries=1, time=1),
        "practice:concepts:6": Record(tries=1, first_right=True, time=2),
    }
    seed = practice.next_seed(records, "concepts", Random(0))
    assert (
        practice.question_for("concepts", seed).prompt
        == practice.question_for("concepts", 5).prompt
    )


def test_results_keep_answers_as_text():
    data = to_csv(practice.result_rows({"quiz:exam:2": Record().drafted("=1+1").answered(WRONG)}))
    [_, row] = csv.reader(io.StringIO(data.decode("utf-8-sig")))
    assert row[1:] == ["quiz", "exam", "2", "'=1+1", "1", "no", "no", "no"]


def test_a_new_draft_leaves_the_last_try_in_the_results():
    record = Record().drafted("2/3").answered(RIGHT).drafted("").drafted("9")
    *_, answer, tries, first, right, _ = list(practice.result_rows({"exam:a:1": record}))[1]
    assert (answer, tries, first, right) == ("2/3", 1, "yes", "yes")
    assert (record.answered(WRONG).latest_try, record.answered(WRONG).right) == ("9", False)
