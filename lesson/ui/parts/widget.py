"""The lesson's widget: choose n, a context and α; see the next token's bars."""

from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from lesson.counting import Searchable
from lesson.options import Options
from lesson.smoothing.add_alpha import AddAlpha
from lesson.smoothing.model import Prediction
from lesson.support import figures
from lesson.support.errors import quoted
from lesson.support.memo import remembered
from lesson.text.tokens import END_MARKER, Tokenizer
from lesson.ui.parts import heldout
from lesson.ui.parts.part import Part
from lesson.ui.state import settings, shelf
from lesson.ui.state.visit import passing, visit
from lesson.ui.views import controls, corpus_controls, next_words, safe, token_controls, working
from lesson.ui.views.safe import Html, tag


def widget() -> None:
    top_row = controls.row("widget")
    with top_row:
        corpus_controls.picker(shelf.TOY)
    if not (corpus := corpus_controls.loaded(partial(shelf.chosen, shelf.TOY))):
        return
    options = corpus.options
    with top_row:
        n = controls.n_slider("n", options.fixed_n or 2, 5 if options.tokenizer.spaced else 8)
        alpha = controls.alpha_slider("alpha", options.alpha)
        context = token_controls.context_controls(corpus, n)
    corpus = replace(corpus, options=options.changed(n=n, alpha=alpha))

    presenting = visit().page == "present"
    hidden = presenting and _awaiting_reveal()
    left, right = st.columns([6, 5], gap="medium")
    with left, controls.explained():
        if hidden:
            _ask_for_a_prediction(corpus.options.add_alpha(corpus.counts))
        else:
            view = _view(corpus.counts, corpus.options, context, settings.get("word", ""))
            _bars(view)
            if presenting:
                safe.show(view.places)
            with right:
                _word(view.offer, context, options.tokenizer)
                safe.show(view.fraction, "" if presenting else view.places)
    # A projector has no room below the bars, so there the perplexity stands beside them.
    with right if presenting else nullcontext():
        heldout.panel(corpus, hidden)
    if not presenting:
        corpus_controls.corpus_drawer(corpus)
        corpus_controls.counting_drawer(options)


def _question() -> dict[str, object]:
    return settings.among(name for name in settings.WIDGET if name != "word")


def _awaiting_reveal() -> bool:
    """Every change hides the results again, until the class has guessed."""
    return bool(settings.get("predict")) and passing().get("revealed") != _question()


def _ask_for_a_prediction(model: AddAlpha) -> None:
    asking = tag("p.title", tag("b", "What comes next, and how surprised will the model be?"))
    safe.show(asking, working.small_corpus(model))
    reveal = partial(passing().set, "revealed", _question())
    st.button("Reveal", type="primary", shortcut="V", on_click=reveal)


class _View(NamedTuple):
    offer: token_controls.Offer
    title: Html
    chart: next_words.Chart | None
    fraction: Html
    places: Html


@remembered(256)
def _view(counts: Searchable, options: Options, context: str, wanted: str) -> _View:
    """A class looks at the same few states, so each is worked out once."""
    model = options.add_alpha(counts)
    prediction = model.next(context)
    offer, chart = token_controls.offer(prediction, wanted), None
    if prediction.defined:
        bars = next_words.bars_of(prediction)
        chart = next_words.chart_of(prediction, bars, offer.word, alpha=model.alpha)
    ratio = model.ratio(context, offer.word)
    unknown = ratio.in_vocabulary and offer.word not in counts.vocabulary
    notes = (
        [f"{quoted(offer.word)} is not in the corpus, so it is scored as <unk>."] if unknown else []
    )
    fraction = safe.join([working.fraction(ratio, counts.tokenizer), safe.notes(notes)])
    return _View(offer, _title(prediction), chart, fraction, working.counted_places(model, ratio))


def _title(prediction: Prediction) -> Html:
    sizes = f"count {prediction.context_count:,} · |V| = {prediction.model.vocabulary_size:,}"
    notes = [*prediction.model.notes, *prediction.notes]
    if not prediction.defined:
        notes.append(next_words.UNDEFINED)
    elif not prediction.context_count:
        share = figures.probability(prediction.probabilities[0])
        notes.append(f"This context was never followed, so α gives every token {share}.")
    title = tag("p.title", tag("b", next_words.heading(prediction)), " ", tag("span", sizes))
    return safe.join([title, safe.notes(notes)])


def _bars(view: _View) -> None:
    safe.show(view.title)
    if not (chart := view.chart):
        return

    def clicked(state: Any) -> None:
        for point in state.selection.bar:
            if point["label"] in chart.tokens:
                settings.update(word=chart.tokens[point["label"]])

    wiring = controls.wired("bars", {"selection": {"bar": {}}}, clicked)
    chart.draw(key=wiring["key"], on_select=wiring["on_change"])


def _word(offer: token_controls.Offer, context: str, tokenizer: Tokenizer) -> None:
    with controls.row("word"):
        token_controls.word_picker(offer)
        gap = " " if tokenizer.spaced and bool(context) else ""
        longer = f"{context}{gap}{tokenizer.typeable([offer.word])}"
        append = partial(settings.update, context=longer, word=None)
        st.button("Add to context", on_click=append, disabled=offer.word == END_MARKER)


PARTS = {
    "widget": Part("The counting widget", "", widget, settings.WIDGET),
}
