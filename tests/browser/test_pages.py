"""The smoothing, generate, game and practice pages."""

import csv
import io
import re

from playwright.sync_api import expect

from lesson.quiz import practice
from lesson.quiz.exams import Exam
from lesson.quiz.question import ChoiceKey, RowKey
from lesson.quiz.slips import slips_in
from lesson.support.figures import figure


def test_the_smoothing_story(visit):
    me = visit("smoothing")
    me.sees("157.8 ★", me.part("scoreboard"))
    me.press("Adjusted counts")
    me.sees("|V| = 13,910", me.part("table"))
    me.click("Take α")
    me.sees(f"{me.address['alpha']} × 13,910", me.part("methods"))
    me.choose("Choose a word", "nations")
    me.choose("Second method", "Modified Kneser-Ney")
    me.sees(re.compile(r"Unigram: continuation count.*P\(nations \| united\)"), me.part("methods"))
    me.choose("First method", "Stupid back-off")
    me.sees("scores, not probabilities", me.part("methods"))
    me.choose("First method", "Interpolation")
    me.type("Weights", "0.5 0.6")
    me.sees("these sum to 1.1", me.part("methods"))
    *_, last = csv.DictReader(io.StringIO(me.download("Download as CSV")))
    assert round(float(last["perplexity"]), 3) == 157.752
    me.choose("Corpus", "exam")
    me.press("Download a model for KenLM (ARPA)")
    assert "\t<s> i tell\n" in me.download("Download ARPA")
    me.go("Lesson")
    me.sees("After “to”", me.part("widget"))


def test_settings_stay_with_the_corpus_they_were_made_for(visit):
    me = visit()
    me.click("Try this: A zero")
    me.go("Smoothing")
    me.sees("Its own share: 448 / (", me.part("methods"))
    me.go("Lesson")
    me.sees("P(on | ate) = 0 / 2", me.part("widget"))


def test_generating(visit):
    me = visit("generate?corpus=wiki&prompt=the+dog&order=inf")
    writing = me.part("writing")
    whole = re.sub(r"\d", "", writing.locator(".written").inner_text())
    me.press("One token at a time")
    while writing.get_by_role("button", name="Draw a token").is_enabled():
        me.click("Draw a token")
    assert re.sub(r"\d", "", writing.locator(".written").inner_text()) == whole
    me.sees("The last token came from these", writing)
    me.type("Prompt", "the")
    me.choose("Or choose it", "mat")
    me.sees("After “the mat”: order 3", writing)

    me.press("Orders side by side")
    expect(writing.locator(".cards > div > b")).to_have_text([f"n = {n}" for n in "1234∞"])
    me.press("Count other corpora too")
    me.press("exam")
    me.sees("8 sentences, 48 tokens")
    me.press("Whole text")
    me.type("Prompt", "i would")
    writing.locator("a.copy").click()
    expect(writing.locator(".places li")).to_be_visible()
    me.sees("like to sleep for an hour", writing.locator(".places"))

    me.sees("its count: 3", me.part("suffixes"))
    me.slide("Search step", "Home")
    me.sees("among rows 1 to 28", me.part("suffixes"))


def test_fast_typing_drops_no_key(visit):
    me = visit("game?game_n=2")
    me.page.keyboard.type("wasd" * 60 + "x")
    me.click(re.compile("^w$"))
    me.sees("of 241 keys guessed")
    expect(me.root.get_by_role("row", name=re.compile("^d "))).to_have_text("d▲ 60000")
    me.slide("Keys cached_on_owner", "Home")
    expect(me.root.get_by_role("row", name=re.compile("^d "))).to_have_text("d▲ 3000")
    me.click("Start again")
    me.page.keyboard.type("ww")
    me.sees("of 2 keys guessed")


def test_wrong_answer_diagnosis_retry_reload(visit):
    key = practice.question_for("add-alpha", 7).key
    slip = next(slip for slip in slips_in(key.working) if slip.id == "alpha-once")
    me = visit("practice?topic=add-alpha&question=7")
    question = me.question("practice")
    me.answer(question, figure(slip.value))
    me.sees(slip.cause, question)
    expect(question).not_to_contain_text(str(key))
    me.answer(question, str(key))
    me.sees("Correct.", question)
    me.reload().sees("Correct.", question)
    me.click("Next question")
    assert me.address["topic"] != "add-alpha"
    me.open("practice").press("Progress by topic")
    expect(me.root.get_by_role("row", name="Add-α")).to_have_text("Add-α smoothingmissed0 / 1")
    assert f"practice,add-alpha,7,{key},2,no,yes,no" in me.download("Download results")


def test_an_exam_gives_its_feedback_at_the_end(visit):
    me = visit("practice?mode=exam&exam=3")
    keys = [practice.question_for(*drawn).key for drawn in Exam(3, convention=None).paper()]
    first, second, *_ = [
        n for n, key in enumerate(keys, 1) if not isinstance(key, ChoiceKey | RowKey)
    ]
    me.type("Your answer", str(keys[first - 1]), me.question("exam", first))
    me.type("Your answer", "no idea", me.question("exam", second))
    me.reload().click("Hand in")
    me.sees(f"cannot be read as numbers: {second}")
    expect(me.part("exam")).not_to_contain_text("Correct. Your")
    me.type("Your answer", "", me.question("exam", second))
    me.click("Hand in")
    me.click("Leave them blank")
    me.page.wait_for_function("JSON.stringify(localStorage).includes('true')")
    me.reload().sees("Score: 1 / 10")


def test_why_does_my_answer_differ(visit):
    me = visit("practice")
    me.press("Why does my answer differ?")
    me.type("The corpus in your homework", "I am Sam\nSam I am\nI do not like green eggs and ham")
    me.type("Context", "Sam")
    me.type("Word", "I")
    me.type("Your answer, or your course's key", "1")
    me.sees("That is right if there is no </s>.")
    me.click("Show solution")
    me.sees("P(i | sam) = 1/2 = 0.500")
