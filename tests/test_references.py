"""Figures that other people published or computed."""

import json
from fractions import Fraction
from functools import cache

import pytest

import lesson
from lesson.text.ids import Text
from tests.conftest import reference_cases, shared


def test_the_wiki_pages_own_figures(cli):
    result = cli("next", "wiki")
    assert (result["context_count"], result["vocabulary_size"]) == (10, 9)
    rows = [(row["token"], row["count"], round(row["probability"], 3)) for row in result["next"]]
    assert rows[:5] == [
        ("cat", 3, 0.211),
        ("dog", 2, 0.158),
        ("log", 2, 0.158),
        ("rat", 2, 0.158),
        ("mat", 1, 0.105),
    ]
    assert [row[1:] for row in rows[5:]] == [(0, 0.053)] * 4
    assert round(cli("perplexity", "wiki")["perplexity"], 2) == 4.20


def test_the_last_ww_has_no_follower(cli):
    rows = cli("next", "wasd", "--context", "ww", "-n", 3, "--alpha", 0)["next"]
    assert [(row["token"], row["probability"]) for row in rows[:2]] == [("w", 2 / 3), ("a", 1 / 3)]


@pytest.mark.parametrize("case", reference_cases("textbook.json"))
def test_published_examples(case, cli, write):
    command, *options = case["command"]
    result = cli(command, write("corpus.txt", "\n".join(case["corpus"])), *options)
    if "token" in case:
        [result] = [row for row in result["next"] if row["token"] == case["token"]]
    assert result[case["field"]] == pytest.approx(case["value"], abs=1e-9)


@pytest.mark.parametrize("case", reference_cases("answers.json"), ids=lambda case: case["answer"])
def test_answers_as_learners_type_them(case, cli):
    assert cli("grade", case["quiz"], case["number"], case["answer"])["verdict"] == case["verdict"]


@cache
def reference(name):
    expected = json.loads(shared(f"reference/{name}.json").read_text())
    corpus = lesson.load(shared(f"reference/{name}.train.txt"), tokens="spaces")
    heldout = shared(f"reference/{name}.heldout.txt").read_text()
    return expected, corpus, Text.of(heldout, corpus.counts.tokenizer)


def assert_matches(name, exact, **options):
    expected, corpus, heldout = reference(name)
    model = corpus.model(**options)
    scored = lesson.score(model, heldout)
    assert scored.length == expected["heldout_scored_tokens"]
    assert scored.unknown == expected["heldout_oov"]
    assert scored.perplexity == pytest.approx(
        exact["perplexity_including_oov"], abs=1e-9, rel=1e-12
    )
    assert scored.perplexity_known == pytest.approx(exact["perplexity_excluding_oov"], rel=1e-12)
    for sentence, log10s in zip(expected["sentences"], exact["sentence_log10"], strict=True):
        found = lesson.score(model, " ".join(sentence["tokens"])).log10s.tolist()
        assert found == pytest.approx(log10s, abs=1e-9)
    return scored


@pytest.mark.parametrize("name", ["toy", "shakespeare"])
class TestExactAndKenLM:
    def test_add_alpha(self, name):
        for n, by_alpha in reference(name)[0]["add_alpha"].items():
            for alpha, exact in by_alpha.items():
                assert_matches(name, exact, n=int(n), alpha=float(Fraction(alpha)))

    def test_kneser_ney(self, name):
        for n, exact in reference(name)[0]["kn_fixed_0.75"].items():
            assert_matches(name, exact, n=int(n), smoothing="kneser-ney")

    def test_modified_kneser_ney(self, name):
        for n, both in reference(name)[0]["modified_kn"].items():
            scored = assert_matches(name, both["exact"], n=int(n), smoothing="modified-kneser-ney")
            kenlm = both["kenlm"]
            assert scored.perplexity == pytest.approx(kenlm["perplexity_including_oov"], rel=1e-6)
            assert scored.perplexity_known == pytest.approx(
                kenlm["perplexity_excluding_oov"], rel=1e-6
            )
