from importlib.util import find_spec

import pytest
from playwright.sync_api import expect

from tests.serving import lesson_server

PART = "embed?embed=true&part=yardstick"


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
