import hashlib
from collections import Counter

import pytest

from lesson.conventions import PRESETS
from lesson.quiz import practice
from lesson.quiz.exams import CONVENTIONS, IN_THE_LESSON, MAX_LENGTH, Exam
from lesson.quiz.progress import Record


def digest(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def printed(questions):
    return [(str(q.prompt), list(q.corpus), str(q.key)) for q in questions]


def questions_of(exam):
    return [practice.question_for(*drawn, None, exam.convention) for drawn in exam.paper()]


def test_links_made_with_the_first_release_keep_their_questions():
    """Both digests come from running that release."""
    papers = [Exam(number, convention=None).paper() for number in range(100)]
    assert digest(papers) == "440521fa7571bfeb"
    topics = sorted({topic for paper in papers for topic, _ in paper})
    drawn = [*papers[1], *papers[2], *papers[3]]
    drawn += [(topic, seed) for topic in topics for seed in range(8)]
    drawn += [("concepts", seed) for seed in range(40)]
    assert digest(printed(practice.question_for(*each) for each in drawn)) == "88ce428cbc88d3d7"


def test_links_to_chosen_exams_keep_their_questions(monkeypatch):
    topics = (*IN_THE_LESSON, "kneser-ney", "good-turing", "interpolation", "concepts")
    exams = [Exam(), Exam(7, 15, "textbook", topics), Exam(2, 13, "exam", topics)]
    monkeypatch.setitem(practice.TITLES, "another", "A later topic")
    assert digest([printed(questions_of(exam)) for exam in exams]) == "36c5b1ad87c5def6"


def test_the_usual_exam_keeps_to_the_lesson():
    questions = questions_of(Exam())
    assert len(questions) == 10
    assert {q.id.partition(":")[0] for q in questions} == set(IN_THE_LESSON)
    for question in questions:
        assert "no start or end markers" in question.convention
        assert "s>" not in repr((question.marked_corpus, question.prompt, question.solution))


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_every_topic_can_be_set_under_every_convention(convention):
    exam = Exam(4, len(practice.TITLES), convention, tuple(practice.TITLES))
    for question in questions_of(exam):
        alike = convention == "open" and question.id.startswith("interpolation")
        if question.corpus and not question.id.startswith("concepts"):
            assert PRESETS["textbook" if alike else convention].in_words() in question.convention


def test_topics_take_turns_in_whatever_order_they_were_chosen():
    exam = Exam(1, 8, "wiki", ("possible", "counting", "concepts"))
    assert sorted(Counter(topic for topic, _ in set(exam.paper())).values()) == [2, 3, 3]
    assert exam.paper() == exam._replace(topics=exam.topics[::-1]).paper()
    concepts = questions_of(Exam(1, MAX_LENGTH, "wiki", ("concepts",)))
    assert len({question.prompt for question in concepts}) == len(concepts) > 10


def test_both_sorts_of_exam_count_towards_mastery():
    right = Record(tries=1, first_right=True)
    records = {"exam:counting:1": right, "exam:counting:1:wiki": right}
    assert practice.mastery(records)["counting"].right == 2
