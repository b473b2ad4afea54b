from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lesson
from lesson.conventions import PRESETS
from lesson.counting import Counts
from lesson.experiments import studies
from tests.brute_force import Oracle, heldouts, lines, perplexity, sentences


@given(sentences, heldouts, st.integers(1, 5))
def test_sparsity_equals_a_scan(corpus, text, n):
    counts = Counts.of(lines(corpus))
    oracle, heldout = Oracle(corpus, "wiki"), Oracle(text, "wiki").grams(n)
    unseen = sum(count for gram, count in heldout.items() if gram not in oracle.grams(n))
    found = studies.Split(counts, Counts.of(lines(text)).text).sparsity(n)
    assert found == (n, len(oracle.words) ** n, len(oracle.grams(n)), heldout.total(), unseen)


def test_adjusted_counts_keep_each_rows_total():
    cells = studies.bigram_table(lesson.load("wiki"), 1)
    row = {cell.token: cell for cell in cells if cell.context == "the"}
    assert row["cat"][2:] == pytest.approx((3, 4 / 19, 40 / 19))
    assert sum(cell.adjusted for cell in row.values()) == pytest.approx(10)


def test_alpha_is_tried_on_text_that_is_neither_counted_nor_held_out():
    corpus = [list("abcab"), list("bcaab"), list("cabba"), list("acz")]
    oracle = Oracle(corpus[:-1], "open")
    split = studies.Split.of(lesson.from_text(lines([*corpus, list("zzb")])))
    assert list(split.heldout.sentences()) == [list("zzb")]
    assert list(split.validation.sentences()) == corpus[-1:]
    for alpha, training, validation in split.alpha_trials(2, PRESETS["open"]):

        def exact(h, w, alpha=alpha):
            return oracle.add_alpha(h, w, Fraction(str(alpha)))

        assert training == pytest.approx(perplexity(oracle.factors(corpus[:-1], 2, exact)))
        assert validation == pytest.approx(perplexity(oracle.factors(corpus[-1:], 2, exact)))


def test_a_word_that_keeps_to_one_neighbour_is_found():
    text = "\n".join(f"in san francisco {word} glasses" for word in ["my", "red", "two", "old"])
    narrow, wide = studies.habits(Counts.of(text), limit=2)
    assert narrow == [("san", 4, 1, "in", 4), ("francisco", 4, 1, "san", 4)]
    assert wide[:3] == ("glasses", 4, 4)
