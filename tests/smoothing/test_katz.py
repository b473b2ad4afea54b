import random

import pytest

import lesson
from tests.brute_force import Oracle, lines


def test_a_text_large_enough_for_good_turing_equals_exact_fractions():
    dice, words = random.Random(3), [f"w{rank}" for rank in range(1, 26)]
    corpus = [dice.choices(words, [1 / r for r in range(1, 26)], k=5) for _ in range(50)]
    model = lesson.from_text(lines(corpus), convention="open").model(n=2, smoothing="katz")
    oracle = Oracle(corpus, "open")
    assert len(set(model.discounts[2]) - {0, 0.75}) >= 3
    for word in ("w1", "w9", "</s>", "<unk>"):
        assert model.next("w2").row(word).probability == pytest.approx(oracle.katz(("w2",), word))


def test_the_discounts_free_exactly_the_unseen_mass():
    model = lesson.load("speeches").model(n=2, smoothing="katz")
    counts = model.levels[1].counts
    assert not model.notes
    assert model.discounts[2][counts.clip(max=6)].sum() == pytest.approx((counts == 1).sum())


def test_a_context_with_only_large_counts_still_leaves_something():
    model = lesson.from_text("a b\n" * 7).model(n=2, smoothing="katz")
    rows = model.next("a").top()
    assert rows[0] == ("b", 7, 7 / 8)
    assert all(row.probability > 0 for row in rows)
    assert model.steps("a", "b")[-1].own_working == "7 / (7 + 1)"


def test_an_undefined_discount_is_named():
    model = lesson.from_text("a b c").model(n=2, smoothing="katz")
    assert "2-grams with a count of 1, so 0.75 is taken" in model.notes[-1]
