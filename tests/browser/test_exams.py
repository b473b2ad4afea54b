from playwright.sync_api import expect

from lesson.quiz.exams import Exam
from lesson.quiz.practice import question_for

DRAWER = "Choose topics, length and convention"


def test_a_chosen_exam_travels_in_its_link_and_is_found_beside_a_mixed_one(visit):
    me = visit("practice?mode=exam&exam=3")
    me.sees(question_for(*Exam(3, convention=None).paper()[0]).prompt)
    me.type("Your answer", "1", me.question("exam"))
    assert me.address == {"mode": "exam", "exam": "3"}
    me.press(DRAWER)
    me.click("Make one of my own")
    me.click("Clear all")
    me.sees("An exam needs a topic")
    me.choose("Topics", "Add-α smoothing")
    me.page.keyboard.press("Escape")
    length = me.root.get_by_role("spinbutton", name="Questions")
    length.fill("2")
    length.blur()
    me.choose("Convention", "Start and end markers")
    exam = Exam(3, 2, "textbook", ("add-alpha",))
    questions = [question_for(*drawn, None, "textbook") for drawn in exam.paper()]
    me.sees(questions[1].prompt)

    student = visit("practice?" + me.page.url.partition("?")[2])
    student.sees("2 questions")
    student.sees(questions[1].prompt)

    for place, question in enumerate(questions, 1):
        me.type("Your answer", str(question.key), me.question("exam", place))
    me.click("Hand in")
    me.reload().sees("Score: 2 / 2")
    me.choose("Or one you began", "Exam 3, mixed")
    assert me.address == {"mode": "exam", "exam": "3"}
    expect(me.question("exam").get_by_role("textbox")).to_have_value("1")
    me.choose("Or one you began", exam.title)
    me.sees("Score: 2 / 2")
    me.click("Take it again")
    expect(me.question("exam").get_by_role("textbox")).to_have_value("")
    me.sees("2 of 2 right at the first try")


def test_the_usual_exam_spells_out_its_link_and_a_bad_topic_is_named(visit):
    me = visit("practice?mode=exam&exam_topics=counting.nonsense")
    me.sees("“nonsense” is not a topic")
    assert me.address["exam_convention"] == "wiki" and me.address["exam_length"] == "10"


def test_check_is_the_main_button_until_the_question_is_answered(visit):
    me = visit("practice?topic=add-alpha&question=7")
    main, question = me.root.get_by_test_id("stBaseButton-primary"), me.question("practice")
    expect(main).to_have_text("Check")
    me.answer(question, "no idea")
    expect(main).to_have_text("Check")
    me.answer(question, "0.9")
    expect(main).to_have_text("Next question")
