"""A whole lecture on one key, and a room that answers back."""

import csv
import io
import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import lesson
from lesson.classroom.lecture import OUR_LECTURE
from lesson.classroom.projector.lectures import load_lecture
from lesson.support import figures
from lesson.support.folders import OURS
from tests.conftest import ROOT
from tests.proxy import proxy_to

SLIDES = load_lecture(OUR_LECTURE, OURS).slides
FITS = """() => { const main = document.querySelector(".stMain");
  return main.scrollHeight <= main.clientHeight && main.scrollWidth <= main.clientWidth }"""


def key(me, *names):
    for name in names:
        me.page.keyboard.press(name)
        me.settle()


def place(me):
    return int(me.address["slide"]), int(me.address.get("beat", 0))


def test_one_key_goes_through_the_whole_lecture_and_every_slide_fits(visit):
    me, seen = visit("present", width=1024, height=768), []
    while not seen or place(me) != seen[-1]:
        seen.append(place(me))
        slide = SLIDES[seen[-1][0] - 1]
        expect(me.root.get_by_role("heading", level=1)).to_have_text(slide.heading)
        assert "must be" not in me.text() and "The address" not in me.text()
        if slide.ask or slide.quiz or slide.topic:
            results = me.root.locator(".bars, .vega-embed, .written, .st-key-slide-answer, ol")
            assert bool(results.count()) == bool(seen[-1][1]), seen[-1]
        for width, height in ((1920, 1080), (1024, 768)):
            me.page.set_viewport_size({"width": width, "height": height})
            me.page.wait_for_function(FITS, timeout=5000)
        key(me, "PageDown")
    assert sorted(set(seen)) == seen
    assert {number for number, _ in seen} == set(range(1, len(SLIDES) + 1))
    assert len({slide.ask for slide in SLIDES if slide.part == "widget"}) == 8


def test_the_keys_work_from_any_part_and_after_a_slider(visit):
    me = visit("present?part=room")
    key(me, "n")
    assert place(me) == (2, 0)
    me.open("present?part=scoreboard&corpus=wiki")
    key(me, "n")
    assert SLIDES[place(me)[0] - 2].part == "scoreboard"

    me.open("present?slide=9&predict=true").sees("How likely is the dog ate on the mat?")
    key(me, "v", "v")
    me.sees("P(on | ate) = 0 / 2")
    me.slide("Smoothing α", "ArrowRight")
    me.reload().sees("0.001 / 2.009")
    number, _ = place(me)
    me.root.get_by_role("slider", name="Order n").focus()
    key(me, "PageDown")
    assert (place(me), me.address["n"]) == ((number + 1, 0), "3")
    key(me, "b")
    assert place(me) == (number, 1)

    me.open("present?part=widget")
    me.press("Predict, then reveal")
    expect(me.root.locator(".bars")).to_have_count(0)
    key(me, "v")
    expect(me.root.locator(".bars")).to_have_count(1)


def hurry(me, keys):
    for name in keys:
        me.page.keyboard.press(name)
        me.page.wait_for_timeout(40)


def reaches(me, number, beat=0):
    me.sees(f"{number} / {len(SLIDES)}")
    me.quiet = 400
    assert place(me.settle()) == (number, beat)


def test_every_quick_press_counts_on_a_slow_connection_that_drops(visit, server):
    with proxy_to(server, 0.2) as proxy:
        me = visit("present?slide=8", at=proxy.url)
        hurry(me, "nnnnnn")
        reaches(me, 11)
        hurry(me, "bbbb")
        me.root.get_by_role("button", name="Back").dblclick()
        reaches(me, 8)
        proxy.go_silent()
        hurry(me, "nn")
        proxy.cut()
        expect(me.root.get_by_role("button", name="Back")).to_be_disabled()
        hurry(me, "nnnn")
        proxy.mend()
        reaches(me, 9)
        hurry(me, "nnn")
        reaches(me, 10, 1)


def test_a_projected_row_shows_its_columns_and_precision(visit):
    me = visit("present?pose=table-row&variant=634540", width=1024, height=768)
    me.sees("Give a fraction, or three significant figures.")
    expect(me.root.get_by_role("columnheader")).to_have_count(5)
    expect(me.root.get_by_role("cell")).to_have_text(["?"] * 4)
    key(me, "n")
    expect(me.root.get_by_role("cell")).to_have_text(["0.188", "0.0625", "0.188", "0.188"])
    me.page.wait_for_function(FITS, timeout=5000)


def test_the_projected_quiz_keeps_the_teachers_answers_to_itself(visit):
    me = visit("embed?part=quiz-exam")
    me.answer(me.question("quiz-exam"), "3")
    me.click("Show solution")
    me.open("present?part=quiz-exam").sees("0 / 5 answered")
    assert "The answer is 3" not in me.text()
    me.answer(me.question("quiz-exam"), "9")
    me.open("embed?part=quiz-exam").sees("Score: 1 / 5")


def test_the_lesson_plans_links(visit):
    plan = (ROOT / "docs/teach/lecture.md").read_text("utf-8")
    for heading, number in re.findall(r"\[([^]]+)]\(http[^)]*slide=(\d+)\)", plan):
        assert SLIDES[int(number) - 1].heading == heading
    visit("present?part=writing&order=inf").sees("Longest copy")


def open_room(teacher):
    teacher.click("Open a room")
    return teacher.root.locator(".code").inner_text()


def phone(visit, url, code):
    return visit(f"join?room={code.lower()}", at=url, width=375, height=700)


def send(me, text, said="Sent."):
    me.root.get_by_role("textbox").last.fill(text)
    me.page.keyboard.press("Enter")
    me.sees(said)


def test_a_teacher_and_three_phones(visit, server):
    teacher = visit("present", width=1024, height=768)
    code = open_room(teacher)
    with proxy_to(server, 0.1) as proxy:
        ann, bob = (phone(visit, server.url, code) for _ in range(2))
        cat, heard = phone(visit, proxy.url, code), []
        ann.page.on("response", lambda response: heard.append(response.text()))
        teacher.sees("3 phones joined")
        teacher.open("present?slide=5")  # P(sleep | to) = 2/3; the room outlasts the reload
        ann.sees("P(sleep | to)")
        send(ann, "<b>rude</b>", "could not be read")
        send(ann, "0.1")
        send(ann, "2/3")
        send(bob, "3/2")
        cat.sees("P(sleep | to)")
        proxy.cut()
        send(cat, "1.5", "No connection")
        teacher.sees("2 of 3 answered")
        proxy.mend()
        teacher.sees("3 of 3 answered")
        assert "0.667" not in "".join(heard) + teacher.text()
        assert not Axe().run(ann.page).response["violations"]

        stranger = visit("present?slide=5&beat=1")
        assert "answers" not in stranger.text()
        ann.sees("Your answer")

        key(teacher, "n")
        teacher.sees("33% ✓ Right67% The fraction is upside down.")
        ann.sees("Correct.")
        cat.page.reload()
        cat.sees("1.5 is 3/2. The fraction is upside down.")

        key(teacher, *"nbb")
        teacher.sees("3 of 3 answered, and the round has closed")
        key(teacher, "n")
        teacher.sees("3 answers33% ✓ Right")
        assert "Round" not in teacher.text()
        ann.sees("Correct.")

        teacher.click("Ask again")
        for each in (ann, bob):
            send(each, "0.667")
        key(teacher, "n")
        teacher.sees(re.compile("Round 1: 3 answers.*Round 2: 2 answers100% ✓ Right"))
        teacher.page.wait_for_function(FITS)

    teacher.click("5 / ")
    rows = list(csv.reader(io.StringIO(teacher.download("Download the tallies"))))
    assert [row[1:5] for row in rows[1:]] == [
        ["1", "Right", "yes", "1"],
        ["1", "The fraction is upside down.", "no", "2"],
        ["2", "Right", "yes", "2"],
    ]
    teacher.choose("Pose a fresh question", "How many n-grams are possible")
    ann.sees("A vocabulary has")
    teacher.click("End the room")
    ann.sees("the room may have ended")


def test_the_class_as_a_language_model(visit, server):
    teacher = visit("present")
    me = phone(visit, server.url, open_room(teacher))
    [(number, slide)] = [(n, slide) for n, slide in enumerate(SLIDES, 1) if slide.guess]
    teacher.open(f"present?slide={number}")
    words = slide.guess.split()
    for known, guess in enumerate([words[1].title(), "zzrude", *words[3:]], 1):
        me.sees(f"{' '.join(words[:known])} …")
        send(me, guess)
        if known == 3:  # so quickly that the reveal is never drawn
            teacher.page.evaluate(
                "for (const key of 'nn') dispatchEvent(new KeyboardEvent('keydown', { key }))"
            )
            continue
        key(teacher, "n")
        teacher.sees("The class")
        assert "zzrude" not in teacher.text()
        key(teacher, "n")
    model = lesson.load("speeches").model(alpha=0.001)
    below, guessed = 1 + 0.001 * model.vocabulary_size, len(words) - 1
    theirs = below / (1.001 ** (guessed - 1) * 0.001) ** (1 / guessed)
    ours = lesson.score(model, words).probabilities[1:-1].prod() ** (-1 / guessed)
    key(teacher, *"bbnn")
    teacher.sees(f"The class's perplexity{figures.perplexity(theirs)}")
    teacher.sees(f"The bigram's perplexity{figures.perplexity(ours)}")


def test_present_and_the_lesson_each_keep_their_place(visit):
    me = visit("?context=sat&heldout=the+dog+sat")
    mine = me.address
    me.go("Present")
    me.click("1 / ")
    me.choose("Go to a slide", "3. ")
    key(me, "Escape", "PageDown", "PageDown", "PageDown")
    there = me.address
    me.click(f"{there['slide']} / ")
    me.go("Exit")
    assert me.address == mine == {"context": "sat", "heldout": "the dog sat"}
    me.go("Present")
    assert me.address == there
    key(me, "PageDown")
    assert place(me) > (int(there["slide"]), int(there.get("beat", 0)))
    me.page.go_back()
    expect(me.part("widget")).to_be_attached()
    assert me.settle().address == mine
