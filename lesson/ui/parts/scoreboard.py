"""Held-out perplexity by method and order, and any of those models as a file."""

import math
import weakref
from dataclasses import replace

import streamlit as st

from lesson import figures, studies
from lesson.arpa import arpa
from lesson.corpus import Corpus
from lesson.counting import Counts
from lesson.memo import remembered
from lesson.options import Options
from lesson.smoothing import build_model
from lesson.spreadsheets import to_csv
from lesson.studies import ORDERS, Result
from lesson.ui import charts, controls, safe
from lesson.ui.parts.methods import TITLES
from lesson.ui.parts.smoothing import heldout_named, studied

_LAPLACE, _TUNED = "Add-1 (Laplace)", "Add-α, tuned"
_RECURSIVE = {
    title: name for name, title in TITLES.items() if name not in ("add-alpha", "stupid-backoff")
}
_METHODS = [_LAPLACE, _TUNED, *_RECURSIVE]
_COUNTINGS = {"counted": "Unknown words counted", "left-out": "Unknown words left out"}


def _options(corpus: Corpus, split: studies.Split, method: str, order: int) -> Options:
    alpha = 1.0
    if method == _TUNED:
        alpha = studies.best_trial(
            studies.alpha_trials(split.training, order, corpus.options.rules)
        ).alpha
    return corpus.options.changed(
        n=order, alpha=alpha, smoothing=_RECURSIVE.get(method, "add-alpha")
    )


def scoreboard() -> None:
    corpus = studied()
    split = studies.Split.of(corpus)
    counted = controls.view("Unknown words", "scores", _COUNTINGS) == "counted"
    results: dict[tuple[str, int], tuple[Options, Result]] = {}
    cells = [(method, order) for method in _METHODS for order in ORDERS]
    for method, order in controls.with_progress(cells, "Building and scoring each model…"):
        options = _options(corpus, split, method, order)
        results[method, order] = (
            options,
            studies.heldout_result(split.training, split.heldout, options),
        )

    values = {
        cell: r.perplexity if counted else r.perplexity_known for cell, (_, r) in results.items()
    }
    finite = [value for value in values.values() if value is not None and math.isfinite(value)]
    best = min(finite, default=None)
    texts = {
        cell: figures.perplexity(v) + " ★" * (v == best and bool(finite))
        for cell, v in values.items()
    }
    charts.draw(
        charts.heat_map(len(_METHODS), "", "order n"),
        {
            "row": [method for method, _ in cells],
            "column": [str(order) for _, order in cells],
            "shade": [(best / value) ** 2 if best and value else 0.0 for value in values.values()],
            "text": list(texts.values()),
        },
        f"Heat map of perplexity by method and order. The lowest is {figures.perplexity(best)}.",
    )
    _, sample = results[cells[0]]
    convention = corpus.model().convention
    notes = []
    if counted and sample.unknown and not convention.unknown:
        notes.append(
            "V has no <unk>, so an unknown word makes every perplexity infinite. Leave them out "
            "to compare."
        )
    elif counted and sample.unknown:
        notes.append(
            "Katz back-off gives all its spare unigram mass to <unk>, which flatters it here. "
            "Leave unknown words out to compare."
        )
    details = [
        f"{_TUNED}, n = {n}: α = {figures.plain(results[_TUNED, n][0].alpha)}." for n in ORDERS
    ]
    details += [
        f"{method}, n = {n}: {note}" for (method, n), (_, r) in results.items() for note in r.notes
    ]
    safe.show(
        safe.notes(notes),
        safe.small(
            f"Lower is better, and ★ is the lowest. {heldout_named(corpus, split)} m = "
            f"{sample.length:,}, "
            f"of which {sample.unknown:,} are unknown words. Convention {convention}. Stupid "
            "back-off "
            "is absent: it gives scores, not probabilities, so it has no perplexity."
        ),
        charts.as_table(
            "Perplexity",
            ["method", *(f"n = {n}" for n in ORDERS)],
            [[m, *(texts[m, n] for n in ORDERS)] for m in _METHODS],
        ),
        safe.folded("The α and weights chosen on validation text", *map(safe.small, details)),
    )
    rows: list[list[object]] = [
        [
            "corpus",
            "method",
            "order",
            "alpha",
            "perplexity",
            "perplexity_known",
            "length",
            "unknown",
            "convention",
        ]
    ]
    for (method, order), (options, result) in results.items():
        alpha = "" if method in _RECURSIVE else options.alpha
        rows.append([corpus.source.name, method, order, alpha, *result[:4], str(convention)])
    st.download_button(
        "Download as CSV", to_csv(rows), "scoreboard.csv", "text/csv", on_click="ignore"
    )
    _arpa_drawer(corpus)


@remembered(1)
def _arpa_file(counts: Counts, options: Options) -> bytes:
    return b"".join(piece.encode() for piece in arpa(build_model(counts, options)))


def _arpa_drawer(corpus: Corpus) -> None:
    drawer = controls.drawer("Download a model for KenLM (ARPA)", "arpa")
    if not drawer.open:
        return
    with drawer:
        with controls.row("arpa"):
            method = st.selectbox("Method", _RECURSIVE, index=len(_RECURSIVE) - 1)
            order = st.selectbox("Order", ORDERS, index=2)
            options = replace(corpus.options.reading, n=order).changed(smoothing=_RECURSIVE[method])
            # The button outlives the visit, and must not keep a learner's text alive.
            counts = weakref.ref(corpus.counts.in_memory(""))
            st.download_button(
                "Download ARPA",
                lambda: _arpa_file(alive, options) if (alive := counts()) else b"",
                f"{corpus.source.name}.{order}.arpa",
                "text/plain",
                on_click="ignore",
            )
        safe.show(
            safe.small(
                f"Programs that read ARPA expect the convention {options.rules}, so the file uses "
                "it."
            )
        )
