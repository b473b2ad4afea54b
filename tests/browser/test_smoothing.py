"""The Smoothing page's numbers agree with each other, and with KenLM's."""

import csv
import io
import random
import re
from urllib.parse import quote

import pytest

from tests.kenlm_scores import kenlm_perplexity


def test_every_step_and_the_download_share_one_split(visit, tmp_path):
    dice, words = random.Random(1), [f"w{number}" for number in range(30)]
    lines = [" ".join(dice.choices(words, range(30, 0, -1), k=4)) for _ in range(59)]
    text = quote("\n".join([*lines, "zebra zebra"]))
    me = visit(f"smoothing?corpus=own&text={text}&word=zebra")
    me.sees("“zebra” was never counted, so it is scored as <unk>.", me.part("methods"))
    rows = csv.DictReader(io.StringIO(me.download("Download as CSV")))
    board = {(row["method"], row["order"]): row for row in rows}
    me.sees(f"Take α = {float(board['Add-α, tuned', '2']['alpha']):g}", me.part("alpha"))
    me.press("Download a model for KenLM (ARPA)")
    model, heldout = me.download("Download ARPA"), me.download("Download held-out text")
    assert ("zebra" in model, "zebra" in heldout) == (False, True)
    ours = float(board["Modified Kneser-Ney", "3"]["perplexity"])
    assert kenlm_perplexity(model, heldout, tmp_path) == pytest.approx(ours, rel=1e-6)


def test_a_toy_corpus_explains_its_odd_ranking_and_names_its_copies(visit):
    me = visit("smoothing?corpus=wiki&n=2&word=cat&right=modified-kneser-ney")
    me.sees("counts of 3 or more is exactly 3", me.part("methods"))
    me.choose("First method", re.compile("^Back-off"))
    me.sees("Weight passed down: 0.75 × 9 / 28", me.part("methods"))
    me.open("generate?corpus=wiki&also=exam&prompt=i+would&order=inf")
    me.sees("I would like to sleep for an hour", me.part("writing"))
    me.sees("(exam, sentence 2)", me.part("writing"))


def test_the_table_takes_chosen_words_and_every_ngram_can_be_downloaded(visit):
    me = visit("smoothing?corpus=wiki&table=adjusted")
    me.type("Words in the table", "the cat zebra")
    me.sees("“zebra”", me.part("table"))
    assert me.part("table").locator("tbody td").all_inner_texts()[:2] == ["0.53", "2.11"]  # × 10/19
    me.press("List all the n-grams")
    rows = list(csv.reader(io.StringIO(me.download("Download the bigrams"))))
    assert ["the", "cat", "3", "0.3"] in rows


def test_the_table_holds_a_whole_alphabet_on_a_phone(visit):
    text = quote("abcdefghijklm\nnopqrstuvwxyz\nemma\nolivia")
    me = visit(f"smoothing?corpus=own&text={text}&tokens=characters&convention=textbook", width=375)
    me.sees("of the 729 cells are 0", me.part("table"))
    assert me.part("table").bounding_box()["width"] <= 375


def test_good_turing_uses_all_of_an_own_text(visit):
    me = visit("embed?part=good-turing&corpus=own")
    me.give("we eat rice\n" * 100)
    me.sees("counted (200 bigrams), and those between are held out (200)")
