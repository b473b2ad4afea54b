"""A learner's work, on a slow or cut connection, in two tabs, and across a restart."""

import csv
import io
import os
import random
import re
import time
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

import lesson
from lesson.quiz.practice.exams import Exam
from lesson.quiz.practice.progress import Record
from lesson.quiz.question import NumberKey
from lesson.support import figures
from tests.browser.test_authors import upload
from tests.proxy import proxy_to
from tests.serving import lesson_server

BOOK = "".join(f"The white rabbit ran {n} miles.\n" for n in range(30_000))  # several pieces
STORED = "Object.fromEntries(Object.entries(localStorage).filter(([k]) => k.startsWith('ngram')))"


def away(me, proxy, seconds=2.0):
    proxy.cut()
    time.sleep(seconds)
    proxy.mend()
    back(me)


def back(me):
    expect(me.root.get_by_test_id("stApp")).to_have_attribute(
        "data-test-connection-state", "CONNECTED", timeout=90_000
    )
    me.settle()


def visit_of(me):
    return me.page.evaluate("ngramTab.session")


def score_two(me):
    me.answer(me.question("quiz-exam", 1), "3")
    me.answer(me.question("quiz-exam", 2), "2/3")
    me.sees("Score: 2 / 5", me.part("quiz-exam"))


def test_results_and_a_book_survive_a_sleeping_phone(visit, forgetful):
    with proxy_to(forgetful, 0.1) as proxy:
        me = visit("?corpus=own&context=white", at=proxy.url, width=375, height=700)
        me.quiet = 150
        me.upload({"book.txt": BOOK.encode()})
        score_two(me)
        first = visit_of(me)
        stored = me.page.evaluate(STORED)
        away(me, proxy)
        me.sees("P(rabbit | white) = 30,000", me.part("widget"))
        me.sees("Score: 2 / 5", me.part("quiz-exam"))
        assert visit_of(me) != first
        assert me.page.evaluate(STORED) == stored
        me.reload().sees("P(rabbit | white) = 30,000")

        me.press("See the corpus, edit it, or use your own text")
        me.click("Remove my text")
        me.reload().sees("Paste or upload a text")
        assert me.page.evaluate(
            """new Promise((done) => indexedDB.open("ngram-lesson").onsuccess = ({ target }) =>
            target.result.transaction("texts").objectStore("texts").count().onsuccess =
            ({ target }) => done(target.result === 0))"""
        )


def test_a_restart_keeps_every_tabs_score(visit):
    with lesson_server() as first:
        me = visit("embed?part=quiz-exam", at=first.url)
        score_two(me)
        idle = visit("embed?part=quiz-exam", at=first.url, beside=me)
        stored = me.page.evaluate(STORED)
    with lesson_server(port=first.port):
        for tab in (me, idle):
            back(tab)
            tab.sees("Score: 2 / 5")
        assert me.page.evaluate(STORED) == stored
        idle.answer(idle.question("quiz-exam", 3), "1/3")
        me.sees("Score: 3 / 5")


@pytest.mark.parametrize("seconds", [0.2, 2], ids=["same visit", "new visit"])
def test_what_is_typed_into_a_dead_connection_arrives(visit, forgetful, seconds):
    with proxy_to(forgetful) as proxy:
        me = visit("embed?part=quiz-exam", at=proxy.url)
        field = me.question("quiz-exam", 2).get_by_role("textbox")
        proxy.go_silent()
        field.press_sequentially("2/3")
        field.blur()
        away(me, proxy, seconds)
        me.page.wait_for_function(f"JSON.stringify({STORED}).includes('2/3')")
        expect(field).to_have_value("2/3")


def test_a_game_survives_a_cut_and_a_reload(visit, forgetful):
    with proxy_to(forgetful) as proxy:
        me = visit("game", at=proxy.url)
        me.page.keyboard.type("wasdw")
        me.sees("of 5 keys guessed")
        me.settle()
        proxy.go_silent()
        me.page.keyboard.type("ss")
        away(me, proxy)
        me.sees("of 7 keys guessed")
        me.settle().reload().sees("of 7 keys guessed")


def results_match_the_controls(me):
    """The fraction and the perplexity are the counting module's, for what the controls show."""
    widget = me.settle().part("widget")

    def shown(role, name):
        control = widget.get_by_role(role, name=name)
        return (
            control.input_value() if role != "slider" else control.get_attribute("aria-valuetext")
        )

    corpus = lesson.load(shown("combobox", "Corpus").split(":")[0])
    n = int(shown("slider", "Order n"))
    alpha = float(shown("slider", "Smoothing α"))
    model = corpus.model(n=n, alpha=alpha)
    word = me.address.get("word") or model.next(shown("textbox", "Context")).top(1)[0].token
    ratio = model.ratio(shown("textbox", "Context"), word)
    context = corpus.counts.tokenizer.label(ratio.context)
    name = f"P({ratio.token} | {context})" if context else f"P({ratio.token})"
    working = widget.locator(".working").inner_text()
    assert working.startswith(name)
    assert not ratio.in_vocabulary or working.endswith(figures.probability(ratio.value))
    scored = lesson.score(model, shown("textbox", "Held-out text"))
    assert figures.perplexity(scored.perplexity) in widget.locator(".figures").first.inner_text()
    assert int(me.address.get("n", corpus.options.n)) == n
    assert float(me.address.get("alpha", 1)) == alpha


def choose_at_once(me, label, option):
    """A list shuts when the page shifts under it, and a person would open it again."""
    for _ in range(5):
        me.root.get_by_role("combobox", name=label).click()
        with suppress(Error):
            return me.root.get_by_role("option", name=option).first.click(timeout=2000)
    pytest.fail(f"{option} cannot be chosen")


def test_a_control_that_is_about_to_change_is_not_taken_for_an_edit(visit, server):
    with proxy_to(server, 0.4) as proxy:
        me = visit("embed?part=widget&word=dog", at=proxy.url)
        me.quiet = 700
        alpha = me.root.get_by_role("slider", name="Smoothing α")
        me.root.get_by_role("textbox", name="Context").fill("sat")
        alpha.press("ArrowRight")
        results_match_the_controls(me)
        me.sees("P(on | sat)")
        choose_at_once(me, "Corpus", "wasd")
        alpha.press("ArrowRight")
        results_match_the_controls(me)
        me.sees("After “ww”")
        assert me.address == {"part": "widget", "corpus": "wasd", "alpha": "3"}


@pytest.mark.parametrize("seed", range(4 if os.environ.get("CI") else 1))
def test_a_random_walk_ends_with_results_that_match_the_controls(visit, forgetful, seed):
    dice = random.Random(seed)
    with proxy_to(forgetful, 0.2) as proxy:
        me = visit("embed?part=widget", at=proxy.url)
        me.quiet = 600

        def slide(label):
            key = dice.choice(["ArrowLeft", "ArrowRight", "Home"])
            me.root.get_by_role("slider", name=label).press(key)

        def enter(label, texts):
            me.root.get_by_role("textbox", name=label).fill(dice.choice(texts))
            me.page.keyboard.press("Tab")

        moves = [
            lambda: slide("Order n"),
            lambda: slide("Smoothing α"),
            lambda: enter("Context", ["sat", "the cat", "to", "wa"]),
            lambda: enter("Held-out text", ["the dog sat", "to sleep", "was"]),
            lambda: choose_at_once(me, "Corpus", dice.choice(["wiki", "exam", "wasd"])),
            lambda: me.root.locator("button.add").first.click(),
        ]
        for lap in range(4):
            for _ in range(5):
                dice.choice(moves)()
                time.sleep(dice.choice([0, 0.05, 0.15, 0.3]))
            if lap % 2:
                away(me, proxy, dice.choice([0.2, 2]))
            results_match_the_controls(me)


def test_going_back_to_a_picture_just_as_the_browser_would_forget_it(visit, server):
    with proxy_to(server) as proxy:
        me = visit("embed?part=widget", at=proxy.url)
        loads = []
        me.page.on("load", loads.append)
        field = me.root.get_by_role("textbox", name="Context")
        for context in ("cat", "dog"):
            me.type("Context", context)
        proxy.round_trip = 2
        for context in ("sat", "on", "ate", "cat"):
            field.fill(context)
            field.press("Enter")
            me.page.wait_for_timeout(300)
        proxy.round_trip = 0
        expect(me.root.locator(".working")).to_contain_text("P(sat | cat)")
        expect(field).to_have_value("cat")
        assert not loads


def test_a_page_that_streamlit_has_given_up_on_comes_back(visit):
    spy = "const on = WebSocket.prototype.addEventListener;"
    spy += (
        "WebSocket.prototype.addEventListener = function (...a) { on.apply(window.ws = this, a) }"
    )
    me = visit("embed?part=quiz-exam", before=spy)
    score_two(me)
    me.page.wait_for_function(f"Object.values({STORED}).filter((i) => JSON.parse(i).tries)[1]")
    with me.page.expect_event("load"):
        me.page.evaluate("ws.dispatchEvent(new MessageEvent('message', { data: 'unreadable' }))")
    me.loaded().sees("Score: 2 / 5")


def test_keys_during_loading_do_not_blank_the_page(visit, server):
    with proxy_to(server, 0.1) as proxy:
        me = visit("embed?part=quiz-exam", at=proxy.url)
        errors = []
        me.quiet = 300
        score_two(me)
        me.page.on("console", lambda message: errors.append(message.text))
        for _ in range(3):
            me.page.goto(f"{proxy.url}?reached=true")
            for _ in range(6):
                me.part("widget").get_by_role("slider", name="Smoothing α").press("ArrowRight")
            results_match_the_controls(me)
            me.sees("Score: 2 / 5")
        assert not [text for text in errors if "delta path" in text]


def test_a_replaced_control_keeps_the_keyboard(visit):
    me = visit("embed?part=widget")
    me.more()
    me.root.get_by_role("textbox", name="Context").fill("sat")
    me.root.get_by_role("combobox", name="Choose a word").focus()
    me.sees("P(on | sat)")
    expect(me.root.get_by_role("combobox", name="Choose a word")).to_be_focused()


def test_an_exam_is_handed_in_once_and_can_be_found_and_retaken(visit):
    keys = [drawn.question().key for drawn in Exam(3, convention=None).paper()]
    first, second, *_ = [n for n, key in enumerate(keys, 1) if isinstance(key, NumberKey)]
    me = visit("practice?mode=exam&exam=3")
    other = visit("practice?mode=exam&exam=3", beside=me)
    me.type("Your answer", str(keys[first - 1]), me.question("exam", first))
    expect(other.question("exam", first).get_by_role("textbox")).to_have_value(str(keys[first - 1]))
    late = other.question("exam", second).get_by_role("textbox").first
    late.fill("12")
    me.root.get_by_role("button", name="Hand in").dblclick()
    me.sees("No answer yet to 9 questions")
    me.click("Leave them blank")
    expect(late).to_be_disabled()
    expect(late).to_have_value("")  # the 12 was not handed in, and must not come back later
    assert other.settle().page.evaluate("ngramControls.unsent()") == {}
    other.page.keyboard.press("Tab")
    other.settle()
    me.reload().sees("Score: 1 / 10")
    me.sees("1 of 1 right at the first try")

    me.click("Another exam")
    me.choose("Or one you began", "Exam 3")
    me.sees("Score: 1 / 10")
    me.click("Take it again")
    me.click("Yes, clear my answers")
    expect(me.question("exam", first).get_by_role("textbox")).to_have_value("")
    me.type("Your answer", str(keys[second - 1]), me.question("exam", second))
    me.click("Hand in")
    me.click("Leave them blank")
    me.sees("Score: 1 / 10")
    me.sees("1 of 10 right at the first try")  # the other nine's solutions had been seen
    me.press("Save or load my progress")
    rows = list(csv.DictReader(io.StringIO(me.download("Download results"))))
    right = {(row["answer"], row["right at first try"]) for row in rows if row["right"] == "yes"}
    assert right == {(str(keys[first - 1]), "yes"), (str(keys[second - 1]), "no")}


def test_a_tab_that_has_not_heard_cannot_overwrite_an_answer(visit, server):
    me = visit("embed?part=quiz-exam")
    deaf = "addEventListener('storage', (event) => event.stopImmediatePropagation(), true)"
    me.page.context.add_init_script(deaf)
    other = visit("embed?part=quiz-exam", beside=me)
    me.answer(me.question("quiz-exam"), "3")
    other.page.wait_for_function(f"Object.values({STORED}).some((item) => JSON.parse(item).tries)")
    other.type("Your answer", "7", other.question("quiz-exam"))
    other.page.wait_for_function("ngramTab.data.received")
    other.settle()
    # The 7 may stay in the field as a new draft, as it would in a tab that had heard.
    kept = Record.from_json(me.reload().page.evaluate(STORED)["ngram-lesson:quiz:exam:1"])
    assert (kept.tries, kept.latest_try, kept.right, kept.first_right) == (1, "3", True, True)


def test_only_share_puts_a_text_in_a_link(visit):
    me = visit()
    me.paste("secret plans\nsecret words")
    me.share("widget")
    link = me.part("widget").locator("pre code").first.inner_text()
    me.go("Practice")
    me.press("Why does my answer differ?")
    me.type("The corpus in your homework", "secret homework")
    assert "secret" not in me.page.url
    expect(me.reload().root.get_by_role("textbox").first).to_have_value("secret homework")

    friend = visit("?corpus=own")
    friend.give("my book my rules")
    friend.open(link.removeprefix(friend.url)).sees("P(plans | secret)")
    friend.choose("Corpus", "wiki")
    assert "secret" not in friend.page.url
    friend.choose("Corpus", "your own text")
    friend.sees("P(book | my)")


def test_a_link_that_waits_for_a_text_keeps_its_settings(visit):
    me = visit("?corpus=own&n=3&context=b+c&convention=textbook&alpha=0.5")
    me.give("a b c d")
    me.sees("P(d | b c) = 1 + 0.5 / 1 + 0.5 × 5")


def test_a_table_asks_for_its_column_once(visit):
    me = visit("?corpus=own")
    rows = "".join(f"{n},is it {n} or not,yes it is {n}\n" for n in range(9))
    me.upload({"pairs.csv": f"id,question,reply\n{rows}".encode()})
    me.choose("Column", "reply")
    me.sees("P(it | yes)")
    me.reload().sees("P(it | yes)")


def test_too_many_files_never_leave_the_browser(visit, tmp_path):
    me = visit("?corpus=own")
    for name in "ab":
        (tmp_path / name).write_bytes(b"word " * 2_100_000)
    sent = me.page.evaluate("last.sent")
    me.root.locator("input[type=file]").first.set_input_files(list(tmp_path.iterdir()))
    me.click("Count my text")
    me.sees("21,000,000 bytes, over the limit of 20 MB")
    assert me.page.evaluate("last.sent") == sent


def test_a_reload_keeps_what_is_being_typed_and_what_the_address_cannot_hold(visit):
    me = visit("practice?mode=exam")
    field = me.question("exam").get_by_role("textbox")
    field.press_sequentially("12")
    me.reload()
    expect(field).to_have_value("12")

    text = "the cat sat on the mat " * 100
    me.open("").type("Held-out text", text)
    for _ in range(2):
        expect(me.reload().root.get_by_role("textbox", name="Held-out text")).to_have_value(text)
    me.open("?n=3")
    expect(me.root.get_by_role("textbox", name="Held-out text")).not_to_have_value(text)


# Hands the page the server's messages one at a time, so that every state between them lasts. In
# each, it notes whether a reload would find the typed 1234.
EVERY_MOMENT = """
const listen = WebSocket.prototype.addEventListener;
let turn = Promise.resolve();
WebSocket.prototype.addEventListener = function (kind, listener) {
  const later = (event) => {
    turn = turn.then(() => new Promise((done) => setTimeout(done, 5))).then(() => listener(event));
  };
  return listen.call(this, kind, kind === "message" ? later : listener);
};
window.wouldBeKept = [];
setInterval(() => {
  if (!window.ngramTab?.session) return;
  dispatchEvent(new Event("pagehide"));
  const isKept = JSON.stringify([sessionStorage, localStorage]).includes("1234");
  if (isKept !== wouldBeKept.at(-1)) wouldBeKept.push(isKept);
}, 1);
"""


@pytest.mark.parametrize(
    ("path", "label", "text"),
    [("", "Held-out text", "the cat 1234 " * 200), ("practice?mode=exam", "Your answer", "1234")],
    ids=["a long setting", "an answer"],
)
@pytest.mark.parametrize("is_left", [True, False], ids=["sent", "still being typed"])
def test_there_is_no_moment_at_which_a_reload_would_lose_a_text(visit, path, label, text, is_left):
    me = visit(path, before=EVERY_MOMENT)
    me.quiet = 300
    field = me.settle().root.get_by_role("textbox", name=label).first
    field.fill(text)
    if is_left:
        field.blur()
    assert me.settle().page.evaluate("wouldBeKept") == [False, True]
    me.reload()
    expect(field).to_have_value(text)
    assert me.settle().page.evaluate("wouldBeKept") == [True]


def test_a_text_outlasts_a_change_of_address_while_the_reload_is_under_way(visit, server):
    text = "the cat sat on the mat " * 100
    with proxy_to(server) as proxy:
        me = visit(at=proxy.url)
        me.type("Held-out text", text)
        proxy.round_trip = 1
        with me.page.expect_navigation(url=proxy.url, wait_until="commit"):
            me.page.evaluate(
                "location.reload(); setTimeout(() => history.pushState({}, '', '?n=3'), 200)"
            )
        proxy.round_trip = 0
        expect(me.loaded().root.get_by_role("textbox", name="Held-out text")).to_have_value(text)


@pytest.mark.parametrize("seconds", [0.2, 2], ids=["same visit", "new visit"])
def test_choices_made_into_a_dead_connection_arrive(visit, forgetful, seconds):
    with proxy_to(forgetful) as proxy:
        me = visit("?reached=True", at=proxy.url)
        proxy.go_silent()
        me.question("quiz-exam", 5).get_by_text("False").click()
        choose_at_once(me, "Corpus", "exam")
        me.part("widget").get_by_role("slider", name="Smoothing α").press("ArrowRight")
        me.page.wait_for_function("last.sent > last.input")  # a slider holds back its value
        away(me, proxy, seconds)
        me.sees("After “to”")
        assert me.settle().address == {"corpus": "exam", "alpha": "2", "reached": "True"}
        expect(me.reload().question("quiz-exam", 5).get_by_role("radio").last).to_be_checked()


def test_a_restart_does_not_undo_a_word_that_was_added(visit):
    with lesson_server() as first:
        me = visit("embed?part=widget&n=3", at=first.url)
        me.type("Context", "sat")
        me.click("Add on to the context")
        session = visit_of(me)
    with lesson_server(port=first.port):
        back(me)
        me.page.wait_for_function("(old) => ngramTab.session !== old", arg=session)
        expect(me.settle().root.get_by_role("textbox", name="Context")).to_have_value("sat on")


@pytest.mark.parametrize("delay", [0, 60, 150])
def test_typing_outlasts_the_answer_to_an_earlier_choice(visit, server, delay):
    with proxy_to(server, 0.2) as proxy:
        me = visit("embed?part=widget", at=proxy.url)
        me.quiet, field = 500, me.root.get_by_role("textbox", name="Context")
        choose_at_once(me, "Corpus", "exam")
        field.select_text()
        me.page.keyboard.type("sleep\n", delay=delay)
        me.sees("After “sleep”")
        expect(field).to_have_value("sleep")
        assert me.settle().address == {"part": "widget", "corpus": "exam", "context": "sleep"}


FULL = "Storage.prototype.setItem = () => { throw new DOMException() }"


@pytest.mark.parametrize("before", [FULL, ""], ids=["storage is full", "another tab writes"])
def test_a_new_learners_question_stays(visit, before):
    me = visit("practice", before=before)
    asked = me.address
    if not before:
        score_two(visit("embed?part=quiz-exam", beside=me))
    me.answer(me.question("practice"), "99")
    me.sees("Not quite")
    assert me.settle().address == asked


def test_each_text_has_its_own_place(visit):
    me = visit("?corpus=own")
    me.root.get_by_text("I have a held-out file too").click()
    held_out = {"name": "test.txt", "mimeType": "text/plain", "buffer": b"red fish swim far"}
    me.root.get_by_label("Held-out files").set_input_files(held_out)
    me.upload({"mine.txt": b"red fish\nred sea"})
    me.reload().press("See the corpus, edit it, or use your own text")
    me.root.get_by_role("textbox", name="Edit this corpus").fill("blue fish\nblue sea\nblue")
    me.click("Count the edited text")
    me.sees("3 sentences, 5 tokens, a vocabulary of 3 words; 4 more tokens held out")

    me.open("embed?part=authors&writers=own")
    upload(me, {"ann": "we eat rice", "bob": "they cook fish"})
    me.open("uses?writers=own&disputed=rice&meant_corpus=own").sees("Likeliest writerann")
    me.open("?corpus=own").sees("P(fish | blue)")

    me.open("practice?mode=explain").type("The corpus in your homework", "we eat rice")
    me.press("Counts or probabilities")
    me.type("The bigram counts", "a b unigram\na 0 6 10\nb 1 0 8")
    me.open("practice?mode=explain&homework=a+link").type("The corpus in your homework", "secret")
    assert "secret" not in me.page.url
    expect(me.reload().root.get_by_role("textbox").first).to_have_value("secret")
    me.open("practice?mode=explain")
    expect(me.root.get_by_role("textbox").first).to_have_value("we eat rice")
    me.press("Counts or probabilities")
    expect(me.root.get_by_role("textbox").first).to_have_value(re.compile("a 0 6 10"))
