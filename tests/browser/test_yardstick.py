import gzip
from importlib.util import find_spec

import pytest
from playwright.sync_api import expect

from lesson.support.figures import figure
from tests.serving import lesson_server

PART = "embed?embed=true&part=yardstick"


def test_the_stored_figure_is_shown_only_for_its_own_text(visit):
    me, text = visit(PART, width=375), "A <b>zebra</b> ![a](/leak.png) sat."
    me.sees("ngram-lesson yardstick speeches --neural distilbert/distilgpt2")
    me.sees("may have seen")
    me.press("Measure your own text")
    me.choose("Train on", "wiki")
    me.type("Your text", text)
    packed = 8 * len(gzip.compress(text.encode())) / len(text)
    expect(me.bars("yardstick").nth(1)).to_have_text(figure(packed))
    assert text in me.text() and "distilgpt2" not in me.text()
    me.type("Your text", "é" * 10_001)
    me.sees("20,002 bytes; the limit is 20,000")
    expect(me.root.get_by_role("textbox", name="Your text")).to_have_value("é" * 10_001)


@pytest.mark.skipif(
    not all(map(find_spec, ["torch", "transformers"])), reason="the neural extra is not installed"
)
def test_both_models_side_by_side(visit):
    with lesson_server("--neural", "distilbert/distilgpt2") as server:
        me = visit(f"{PART}&trained_on=wiki", at=server.url)
        expect(me.bars("yardstick")).to_have_count(10)
        me.type("What comes after", "The President of the United")
        expect(me.root.locator(".pair .bars").last.locator(".name").first).to_have_text("␣States")
        me.type("Who does better", "the cat sat on Thanksgiving")
        expect(me.root.locator(".strip .ngram").first).to_contain_text("the")
        expect(me.root.locator(".strip .neural").last).to_contain_text("Thanksgiving")


def test_share_does_not_claim_a_text_that_it_left_out(visit):
    me = visit("uses?trained_on=wiki")
    me.press("Measure your own text")
    me.type("Your text, up to", "the cat sat on the economy. " * 120)
    me.press("Share", me.part("yardstick"))
    me.sees("too long to travel in the link")
    assert "The link holds your text" not in me.text()
