"""The numbers in the lesson's prose, taken from the model so that the two cannot disagree."""

from functools import cache

from lesson.corpus.finding import load
from lesson.scoring import score, training_perplexity
from lesson.smoothing.add_alpha import AddAlpha, Ratio
from lesson.smoothing.model import Tuning
from lesson.support import figures
from lesson.support.folders import ROOT
from lesson.tables import tables_of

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
