"""Held-out perplexity by method and order, and any of those models as a file."""

import math
import weakref
from itertools import product
from typing import NamedTuple

import streamlit as st

from lesson.arpa import arpa, as_lines
from lesson.corpus.source import Corpus
from lesson.counting import Counts
from lesson.experiments import studies
from lesson.experiments.studies import ORDERS, Result
from lesson.options import Options
from lesson.smoothing import build_model
from lesson.support import figures
from lesson.support.memo import remembered
from lesson.support.spreadsheets import to_csv
from lesson.ui.parts.methods import TITLES
from lesson.ui.state.studied import heldout_named, studied
from lesson.ui.views import charts, controls, safe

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
        trials = split.alpha_trials(order, corpus.options.rules)
        alpha = studies.best_trial(trials).alpha
    options = corpus.options.changed(
        n=order, alpha=alpha, smoothing=_RECURSIVE.get(method, "add-alpha")
    )
    return _Entry(method, order, alpha, split.result(options))


def scoreboard() -> None:
    corpus, split = studied()
    convention = corpus.model().convention
    usual = "counted" if convention.unknown else "left-out"
    counted = controls.view("Unknown words", "scores", _COUNTINGS, usual) == "counted"
    cells = controls.with_progress(list(product(_METHODS, ORDERS)), "Scoring each model…")
    entries = [_entry(corpus, split, method, order) for method, order in cells]
    _heat_map(entries, counted)

    sample = entries[0].result
    warning = (
        "V has no <unk>, so an unknown word makes every perplexity infinite. Leave unknown words "
        "out to compare."
    )
    infinite = counted and sample.unknown and not convention.unknown
    details = [f"{e.method}, n = {e.order}: {note}" for e in entries for note in _choices(e)]
    safe.show(
        safe.notes([warning] if infinite else []),
        safe.small(
            f"Lower is better, and ★ is the lowest. {heldout_named(corpus, split)} "
            "Once α and the weights are chosen, the validation text is counted too. "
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
    _arpa_drawer(corpus, split)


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


def _arpa_drawer(corpus: Corpus, split: studies.Split) -> None:
    drawer = controls.drawer("Download a model for KenLM (ARPA)", "arpa")
    if not drawer.open:
        return
    with drawer:
        with controls.row("arpa"):
            method = st.selectbox("Method", _RECURSIVE, index=len(_RECURSIVE) - 1)
            order = st.selectbox("Order", ORDERS, index=2)
            options = corpus.options.changed(
                convention="open", n=order, smoothing=_RECURSIVE[method]
            )
            # The buttons outlive the visit, and must not keep a learner's text alive.
            training, heldout = weakref.ref(split.training), weakref.ref(split.heldout)
            st.download_button(
                "Download ARPA",
                lambda: _arpa_file(alive, options) if (alive := training()) else b"",
                f"{corpus.source.name}.{order}.arpa",
                "text/plain",
                on_click="ignore",
            )
            st.download_button(
                "Download held-out text",
                lambda: as_lines(alive) if (alive := heldout()) else "",
                f"{corpus.source.name}.heldout.txt",
                "text/plain",
                on_click="ignore",
            )
        safe.show(
            safe.small(
                f"KenLM expects the convention {options.rules}, so the file uses it. It has not "
                "counted the held-out text, and gives that a perplexity of "
                f"{figures.perplexity(split.result(options).perplexity)}, with unknown words."
            )
        )
