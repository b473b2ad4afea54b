from urllib.parse import urlencode

from lesson.quiz import practice
from lesson.quiz.exams import Exam
from lesson.quiz.practice import question_for
from lesson.quiz.question import ChoiceKey, RowKey
from lesson.quiz.slips import slips_in
from lesson.support.figures import figure
from tests.test_other_courses import OWLS, TABLE

DRAWER = "Choose topics, length and convention"


def test_a_chosen_exam_travels_in_its_link_and_is_found_beside_a_mixed_one(read):
    me = read("practice?mode=exam&exam=3")
    me.sees(question_for(*Exam(3, convention=None).paper()[0]).prompt)
    me.type("Your answer", "1", me.question("exam"))
    assert me.address == {"mode": "exam", "exam": "3"}
    me.unfold(DRAWER)
    me.click("Make one of my own")
    me.set("Topics", [])
    me.sees("An exam needs a topic")
    me.set("Topics", ["add-alpha"])
    me.type("Questions", 2)
    me.choose("Convention", "Start and end markers")
    exam = Exam(3, 2, "textbook", ("add-alpha",))
    questions = [question_for(*drawn, None, "textbook") for drawn in exam.paper()]
    me.sees(questions[1].prompt)

    student = read("practice?" + urlencode(me.address))
    student.sees("2 questions")
    student.sees(questions[1].prompt)

    for place, question in enumerate(questions, 1):
        me.type("Your answer", str(question.key), me.question("exam", place))
    me.click("Hand in")
    me.reload().sees("Score: 2 / 2")
    me.choose("Or one you began", "Exam 3, mixed")
    assert me.address == {"mode": "exam", "exam": "3"}
    assert me.field("Your answer").value == "1"
    me.choose("Or one you began", exam.title)
    me.sees("Score: 2 / 2")
    me.click("Take it again")
    assert me.field("Your answer").value == ""
    me.sees("2 of 2 right at the first try")


def test_the_usual_exam_spells_out_its_link_and_a_bad_topic_is_named(read):
    me = read("practice?mode=exam&exam_topics=counting.nonsense")
    me.sees("“nonsense” is not a topic")
    assert me.address["exam_convention"] == "wiki" and me.address["exam_length"] == "10"


def test_check_is_the_main_button_until_the_question_is_answered(read):
    me = read("practice?topic=add-alpha&question=7")
    for answer, main in {"": "Check", "no idea": "Check", "0.9": "Next question"}.items():
        if answer:
            me.answer(me.question("practice"), answer)
        assert [each.label for each in me.app.button if each.proto.type == "primary"] == [main]


def test_wrong_answer_diagnosis_retry_reload(read):
    key = practice.question_for("add-alpha", 7).key
    slip = next(slip for slip in slips_in(key.working) if slip.id == "alpha-once")
    me = read("practice?topic=add-alpha&question=7")
    question = me.question("practice")
    me.answer(question, figure(slip.value))
    me.sees(slip.cause, question)
    assert str(key) not in me.text(question)
    me.answer(question, str(key))
    me.sees("Correct.", question)
    me.reload().sees("Correct.", question)
    me.click("Next question")
    assert me.address["topic"] != "add-alpha"
    me.open("practice").unfold("Progress by topic")
    assert "Add-α smoothingmissed0 / 1" in me.texts("tr")
    assert f"practice,add-alpha,7,{key},2,no,yes,no" in me.download("Download results")


def test_an_exam_gives_its_feedback_at_the_end(read):
    me = read("practice?mode=exam&exam=3")
    keys = [practice.question_for(*drawn).key for drawn in Exam(3, convention=None).paper()]
    first, second, *_ = [
        n for n, key in enumerate(keys, 1) if not isinstance(key, ChoiceKey | RowKey)
    ]
    me.type("Your answer", str(keys[first - 1]), me.question("exam", first))
    me.type("Your answer", "no idea", me.question("exam", second))
    me.reload().click("Hand in")
    me.sees(f"cannot be read as numbers: {second}")
    assert "Correct. Your" not in me.text()
    me.type("Your answer", "", me.question("exam", second))
    me.click("Hand in")
    me.click("Leave them blank")
    me.reload().sees("Score: 1 / 10")


def test_why_does_my_answer_differ(read):
    me = read("practice")
    me.press("Why does my answer differ?")
    me.type("The corpus in your homework", "I am Sam\nSam I am\nI do not like green eggs and ham")
    me.type("Context", "Sam")
    me.type("Word", "I")
    me.type("Your answer, or your course's key", "1")
    me.sees("That is right if there is no </s>.")
    me.click("Show solution")
    me.sees("P(i | sam) = 1/2 = 0.500")


def test_a_cause_in_words_and_one_click_to_count_that_way(read):
    me = read(f"practice?mode=explain&{urlencode({'homework': OWLS})}")
    me.choose("Smoothing", "Interpolation")
    for label, text in {"Weights": "0.5 0.5", "Context": "owls", "Word": "hunt"}.items():
        me.type(label, text)
    me.type("Your answer, or your course's key", "13/44")
    me.sees("That is right if the unigram counts <s>.")
    me.click("Count it that way")
    me.reload().sees("Correct.")
    me.click("Show solution")
    me.sees("P(hunt | owls) = 0.5000 × 1 / 2 + 0.5000 × 0.09091 = 0.2955")

    me.press("A table of counts")
    me.type("The bigram counts", f"{TABLE}\nV = 1446")
    for label, text in {"Context": "want", "Word": "to", "Your answer, or": "608/927"}.items():
        me.type(label, text)
    me.sees("Correct.")
