"""Held-out perplexity by method and order, and any of those models as a file."""

import math
import weakref
from dataclasses import replace
from itertools import product
from typing import NamedTuple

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
from lesson.ui.studied import heldout_named, studied

_LAPLACE, _TUNED = "Add-1 (Laplace)", "Add-α, tuned"
_RECURSIVE = {
    title: name for name, title in TITLES.items() if name not in ("add-alpha", "stupid-backoff")
}
_METHODS = [_LAPLACE, _TUNED, *_RECURSIVE]
_COUNTINGS = {"counted": "Unknown words counted", "left-out": "Left out"}


class _Entry(NamedTuple):
    method: str
    order: int
    alpha: float | None
    result: Result


def _entry(corpus: Corpus, split: studies.Split, method: str, order: int) -> _Entry:
    alpha = 1.0 if method == _LAPLACE else None
    if method == _TUNED:
        trials = studies.alpha_trials(split.training, order, corpus.options.rules)
        alpha = studies.best_trial(trials).alpha
    options = corpus.options.changed(
        n=order, alpha=alpha, smoothing=_RECURSIVE.get(method, "add-alpha")
    )
    return _Entry(
        method, order, alpha, studies.heldout_result(split.training, split.heldout, options)
    )


def scoreboard() -> None:
    corpus = studied()
    # With any other |V|, add-α would not sum to 1, and could not be compared with the rest.
    corpus = replace(corpus, options=corpus.options.changed(vocabulary="predicted"))
    split, convention = studies.Split.of(corpus), corpus.model().convention
    usual = "counted" if convention.unknown else "left-out"
    counted = controls.view("Unknown words", "scores", _COUNTINGS, usual) == "counted"
    cells = controls.with_progress(list(product(_METHODS, ORDERS)), "Scoring each model…")
    entries = [_entry(corpus, split, method, order) for method, order in cells]
    _heat_map(entries, counted)

    sample = entries[0].result
    warning = (
        "Katz back-off gives all its spare unigram mass to <unk>, which flatters it here."
        if convention.unknown
        else "V has no <unk>, so an unknown word makes every perplexity infinite."
    )
    details = [f"{e.method}, n = {e.order}: {note}" for e in entries for note in _choices(e)]
    safe.show(
        safe.notes(
            [f"{warning} Leave unknown words out to compare."] * bool(counted and sample.unknown)
        ),
        safe.small(
            f"Lower is better, and ★ is the lowest. {heldout_named(corpus, split)} "
            f"The length m is {sample.length:,}, with {sample.unknown:,} unknown words. "
            f"Convention {convention}. Stupid back-off is absent: it gives scores, not "
            "probabilities, so it has no perplexity."
        ),
        safe.folded("The α, weights and discounts that were used", *map(safe.small, details)),
    )
    header = ["corpus", "method", "order", "alpha", *Result._fields[:4], "convention"]
    rows = [[corpus.source.name, *e[:3], *e.result[:4], str(convention)] for e in entries]
    data = to_csv([header, *rows])
    st.download_button("Download as CSV", data, "scoreboard.csv", "text/csv", on_click="ignore")
    _arpa_drawer(corpus)


def _choices(entry: _Entry) -> list[str]:
    if entry.method == _TUNED and entry.alpha:
        return [f"α = {figures.plain(entry.alpha)}, the best on validation text."]
    return entry.result.notes


def _heat_map(entries: list[_Entry], counted: bool) -> None:
    values = [e.result.perplexity if counted else e.result.perplexity_known for e in entries]
    best = min((value for value in values if value and math.isfinite(value)), default=0)
    texts = [figures.perplexity(value) + " ★" * (value == best) for value in values]
    charts.draw(
        charts.heat_map(len(_METHODS), "", "order n"),
        {
            "row": [entry.method for entry in entries],
            "column": [str(entry.order) for entry in entries],
            "shade": [(best / value) ** 2 if value else 0.0 for value in values],
            "text": texts,
        },
        f"Heat map of perplexity by method and order, down to {figures.perplexity(best or None)}.",
    )
    width = len(ORDERS)
    rows = [[name, *texts[at * width : (at + 1) * width]] for at, name in enumerate(_METHODS)]
    safe.show(charts.as_table("Perplexity", ["method", *(f"n = {n}" for n in ORDERS)], rows))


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
        safe.show(safe.small(f"KenLM expects the convention {options.rules}. The file uses it."))
