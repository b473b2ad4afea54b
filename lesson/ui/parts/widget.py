"""The lesson's widget: choose n, a context and α; see the next token's bars."""

from contextlib import nullcontext
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator as Column

from lesson import examples, figures
from lesson.corpus import Corpus
from lesson.errors import quoted
from lesson.smoothing import AddAlpha
from lesson.smoothing.model import MAX_CONTEXT_CHARACTERS, Prediction
from lesson.tokens import END_MARKER, visible
from lesson.ui import controls, corpus_controls, next_words, safe, settings, shelf, working
from lesson.ui.parts import heldout
from lesson.ui.safe import tag

SETTINGS = (*settings.CORPUS, "n", "alpha", "context", "word", "heldout")


def widget() -> None:
    top_row = controls.row("widget")
    with top_row:
        corpus_controls.picker("wiki")
    if not (corpus := corpus_controls.loaded(partial(shelf.chosen, "wiki"))):
        return
    options = corpus.options
    with top_row:
        order = controls.order_slider("n", options.order or 2, 5 if options.tokenizer.spaced else 8)
        alpha = controls.alpha_slider("alpha", options.alpha)
        context = context_controls(corpus, order)
    model = AddAlpha(corpus.counts, order, options.rules, alpha)

    presenting = st.session_state["page"] == "present"
    chart, side = st.columns([6, 5], gap="medium")
    hidden = presenting and _awaiting_reveal()
    if hidden:
        with chart:
            _ask_for_a_prediction(model)
    else:
        with controls.explained():
            _prediction(model, context, chart, side, places=chart if presenting else side)
    # A projector has no room below the bars, so there the perplexity stands beside them.
    with side if presenting else nullcontext():
        heldout.panel(corpus, model, hidden)
        read = "" if corpus.source.bundled else f" {corpus_controls.summary(corpus)}"
        safe.show(safe.small(f"Convention {model.convention}.{read}"))
    if not presenting:
        corpus_controls.corpus_drawer(corpus)
        corpus_controls.counting_drawer(options)


def _question() -> dict[str, object]:
    return settings.among(name for name in SETTINGS if name != "word")


def _awaiting_reveal() -> bool:
    """Every change hides the results again, until the class has guessed."""
    return bool(settings.get("predict")) and st.session_state.get("revealed") != _question()


def _ask_for_a_prediction(model: AddAlpha) -> None:
    asking = tag("p.title", tag("b", "What comes next, and how surprised will the model be?"))
    safe.show(asking, working.small_corpus(model))
    reveal = partial(st.session_state.__setitem__, "revealed", _question())
    st.button("Reveal", type="primary", shortcut="V", on_click=reveal)


def context_controls(corpus: Corpus, order: int) -> str:
    tokenizer, rules = corpus.counts.tokenizer, corpus.options.rules
    seen = {
        f"{tokenizer.label(tokens)}  ({count:,})": tokenizer.typeable(tokens)
        for tokens, count in examples.seen_contexts(corpus.counts, order, rules.start, rules.end)
    }
    usual = corpus.source.context or next(iter(seen.values()), "")
    forget = partial(settings.clear, "word")
    context = controls.setting(st.text_input, "Context", "context", usual, then=forget)
    key = controls.hold("seen", None)

    def pick() -> None:
        if st.session_state[key] in seen:
            settings.update(context=seen[st.session_state[key]], word=None)

    st.selectbox(
        "Or pick one seen",
        seen,
        index=None,
        key=key,
        on_change=pick,
        placeholder="Choose",
        disabled=not seen,
    )
    return context


def word_picker(prediction: Prediction) -> str:
    tokenizer = prediction.model.counts.tokenizer
    tokens = [row.token for row in prediction.top(40)]
    word = settings.get("word") or tokens[0]
    if word not in prediction.model.counts.vocabulary:
        if len(read := tokenizer.typed(word[:MAX_CONTEXT_CHARACTERS])) != 1:
            safe.problem(f"{quoted(word)} is not one {tokenizer.unit}. Choose a single one.")
        word = read[0] if len(read) == 1 else tokens[0]
    labels = {visible(token): token for token in [*tokens, word]}
    key = controls.hold("word", visible(word))

    def pick() -> None:
        settings.update(word=labels.get(st.session_state[key], st.session_state[key]))

    st.selectbox(
        f"Choose a {tokenizer.unit}", labels, key=key, on_change=pick, accept_new_options=True
    )
    return str(word)


def _prediction(model: AddAlpha, context: str, chart: Column, side: Column, places: Column) -> None:
    prediction, tokenizer = model.next(context), model.counts.tokenizer
    with side, controls.row("word"):
        word = word_picker(prediction)
        gap = " " * (tokenizer.spaced and bool(context))
        longer = f"{context}{gap}{tokenizer.typeable([word])}"
        append = partial(settings.update, context=longer, word=None)
        st.button("Add to context", on_click=append, disabled=word == END_MARKER)
    with chart:
        _bars(model, prediction, word)
    ratio = model.ratio(context, word)
    unknown = ratio.in_vocabulary and word not in model.counts.vocabulary
    note = f"{quoted(word)} is not in the corpus, so it is scored as <unk>."
    with side:
        safe.show(working.fraction(ratio, tokenizer), safe.notes([note] * unknown))
    with places:
        safe.show(working.counted_places(model, ratio))


def _bars(model: AddAlpha, prediction: Prediction, word: str) -> None:
    sizes = f"count {prediction.context_count:,} · |V| = {model.vocabulary_size:,}"
    notes = [*model.notes, *prediction.notes]
    if not prediction.defined:
        notes.append(
            "Nothing ever follows this context, so every probability is 0/0: undefined. "
            "Raise α above 0, or shorten the context."
        )
    elif not prediction.context_count:
        share = figures.probability(prediction.probabilities[0])
        notes.append(f"This context was never followed, so α gives every token {share}.")
    title = tag("p.title", tag("b", next_words.heading(prediction)), " ", tag("span", sizes))
    safe.show(title, safe.notes(notes))
    if prediction.defined:
        bars = next_words.bars_of(prediction)
        next_words.draw(prediction, bars, alpha=model.alpha, marked=word, choose=_choose)


def _choose(word: str) -> None:
    settings.update(word=word)
