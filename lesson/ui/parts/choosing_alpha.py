"""Training and validation perplexity against α."""

from functools import partial

import streamlit as st

from lesson import figures, studies
from lesson.ui import charts, controls, safe, settings
from lesson.ui.studied import studied


def choosing_alpha() -> None:
    corpus = studied()
    with controls.row("tune"):
        order = controls.order_slider("tune_n", 2)
        button = st.empty()
    with st.spinner("Trying each α…"):
        trials = studies.alpha_trials(corpus.counts.in_memory(""), order, corpus.options.rules)
    best, alphas = studies.best_trial(trials), [trial.alpha for trial in trials]
    name, lowest = figures.plain(best.alpha), figures.perplexity(best.validation)
    taken = {"corpus": corpus.source.name, "n": order, "alpha": best.alpha}
    if button.button(f"Take α = {name}", on_click=partial(settings.update, **taken)):
        st.rerun()
    charts.draw(
        charts.lines(
            ("validation", "training"), "α (log scale)", "perplexity (log scale)", log_x=True
        ),
        {
            "x": alphas * 2,
            "y": [trial.validation for trial in trials] + [trial.training for trial in trials],
            "series": ["validation"] * len(trials) + ["training"] * len(trials),
            "text": [f"best: {lowest}" * (trial is best) for trial in trials] + [""] * len(trials),
        },
        f"Line chart. Validation perplexity is lowest, {lowest}, at α = {name}.",
    )
    notes = []
    if settings.among(taken) == taken:
        notes.append(
            f"α = {name} and n = {order} are now set, in the next step and in the lesson's widget."
        )
    if best in (trials[0], trials[-1]):
        notes.append(
            "The best α is at the edge of those tried, so a more extreme one may be better."
        )
    convention = corpus.model().convention
    unknown = "" if convention.unknown else " Its unknown words are left out."
    safe.show(
        safe.notes(notes),
        safe.small(
            "The validation text is the last tenth of the training text, and is not "
            f"counted.{unknown} Convention {convention}."
        ),
        charts.as_table(
            "Perplexity by α",
            ["α", "training", "validation"],
            [[figures.plain(alpha), *map(figures.perplexity, both)] for alpha, *both in trials],
        ),
    )
