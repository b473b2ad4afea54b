"""The quick ways to sort, search and count in batches agree with the plain ones."""

from collections import Counter

import numpy as np
import pytest

from lesson.counts import tables
from lesson.counts.counting import Counts
from lesson.counts.searching import ascending, rows_of
from lesson.text.ids import END, START, Text, Vocabulary
from lesson.text.tokens import Tokenizer


@pytest.mark.parametrize("keys", [0, 1, 2, 255, 256, 257, 50_000])
@pytest.mark.parametrize("wanted", [0, 5, 2_000, 20_000])
def test_rows_are_those_of_a_dictionary(keys, wanted):
    dice = np.random.default_rng(0)
    listed = dice.integers(1, 4, keys).cumsum()
    asked = np.sort(dice.integers(0, 2 * keys + 300, wanted))
    rows = {key: row for row, key in enumerate(listed.tolist())}
    assert rows_of(listed, asked).tolist() == [rows.get(key, -1) for key in asked.tolist()]


@pytest.mark.parametrize("bits", [1, 20, 25, 26, 31])
def test_pairs_are_sorted_whether_or_not_their_places_fit_beside_them(bits):
    pairs = np.random.default_rng(0).integers(0, 1 << bits, (5_000, 2), np.int32)
    order = ascending(*pairs.T)
    assert sorted(order.tolist()) == list(range(len(pairs)))
    assert pairs[order].tolist() == sorted(pairs.tolist())


@pytest.mark.parametrize("highest", [4, 255, 256, 65_535, 65_536])
def test_suffixes_and_batched_tables_for_ids_of_any_width(monkeypatch, highest):
    monkeypatch.setattr(tables, "_BATCH", 7)
    words = np.random.default_rng(0).choice([3, highest // 2 + 1, highest], (60, 6)).tolist()
    sentences = [(START, *each, END) for each in words]
    ids = [token for sentence in sentences for token in sentence]
    vocabulary = Vocabulary(map(str, range(3, highest + 1)))
    counts = Counts(Text(Tokenizer(), vocabulary, np.array(ids, np.int32)))
    assert counts.suffixes.tolist() == sorted(range(len(ids)), key=lambda start: ids[start:])

    built = tables.tables_of(counts)
    expected = {
        n: Counter(s[at : at + n] for s in sentences for at in range(9 - n)) for n in (3, 4)
    }
    ngrams = list(map(tuple, built.ngram_ids(3, np.arange(len(expected[3]))).tolist()))
    assert built.table(3).counts.tolist() == [expected[3][ngram] for ngram in ngrams]
    before = Counter(ngram[1:] for ngram in expected[4])
    assert built.continuations(3, True, True).tolist() == [
        (expected[3] if ngram[0] == START else before)[ngram] for ngram in ngrams
    ]
