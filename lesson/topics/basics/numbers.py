"""What fills the lesson's prose: numbers taken from the model, and the states to try."""

from functools import cache
from typing import NamedTuple

from lesson.corpus.finding import load
from lesson.counts.tables import tables_of
from lesson.models.scoring import score, training_perplexity
from lesson.models.smoothing.add_alpha import AddAlpha, Ratio
from lesson.models.smoothing.model import Tuning
from lesson.support import figures
from lesson.support.folders import ROOT

LARGE_VOCABULARY = 50_000


def _fraction(ratio: Ratio) -> str:
    return f"{figures.plain(ratio.numerator)}/{figures.plain(ratio.denominator)}"


@cache
def prose_figures() -> dict[str, str]:
    corpus = load(ROOT / "corpora" / "wiki.toml")
    raw, laplace = (
        AddAlpha(corpus.counts, 2, corpus.convention, Tuning(alpha)) for alpha in (0, 1)
    )
    cat = laplace.ratio("the", "cat")
    scored = score(laplace, "the cat sat on the mat")
    seen = int((tables_of(corpus.counts).counted(2, start=False, end=False) > 0).sum())
    return {
        "the": str(cat.context_count),
        "the_cat": str(cat.count),
        "V": str(cat.vocabulary_size),
        "raw_cat": figures.probability(raw.ratio("the", "cat").value),
        "cat_fraction": _fraction(cat),
        "cat": figures.probability(cat.value),
        "factors": " × ".join(_fraction(laplace.ratio(*each)) for each in scored.tokens()),
        "product": figures.figure(10**scored.log10_probability),
        "m": str(scored.length),
        "perplexity": figures.perplexity(scored.perplexity),
        "raw_training": figures.perplexity(training_perplexity(raw)),
        "training": figures.perplexity(training_perplexity(laplace)),
        "first": _fraction(laplace.ratio("", "the")),
        "the_alone": str(corpus.counts.count("the")),
        "N": str(corpus.counts.word_count),
        "cells": str(cat.vocabulary_size**2),
        "seen": str(seen),
        "large": f"{LARGE_VOCABULARY:,}",
        "bigrams": f"{figures.plain(LARGE_VOCABULARY**2 / 10**9)} billion",
        "table": f"{128**5:,}",
    }


class Try(NamedTuple):
    title: str
    settings: dict[str, str]


_ZERO = {"context": "ate", "word": "on", "heldout": "the dog ate on the mat"}

TRIES = {
    "counts": Try("Plain counts", {"alpha": "0"}),
    "longer": Try("A longer context", {"alpha": "0", "n": "3", "context": "sat on"}),
    "zero": Try("A zero", {"alpha": "0", **_ZERO}),
    "unseen": Try(
        "An unseen context",
        {"alpha": "0", "n": "3", "context": "the rat", "heldout": "the rat sat on the mat"},
    ),
    "rescue": Try("Smoothing mends the zero", {"alpha": "1", **_ZERO}),
    "too-large": Try("α far too large", {"alpha": "100"}),
    "real": Try("Laplace on real text", {"corpus": "speeches", "context": "united"}),
    "sparse": Try(
        "A long context on real text",
        {"corpus": "speeches", "n": "5", "alpha": "0.001", "context": "we must continue to"},
    ),
}
