"""The lesson's widget: choose n, a context and α; see the next token's bars."""

from functools import partial

import streamlit as st

from lesson import examples, figures
from lesson.corpus import Corpus
from lesson.errors import LessonError, quoted
from lesson.smoothing import AddAlpha
from lesson.smoothing.model import Prediction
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

    hidden = _awaiting_reveal()
    if not hidden:
        with controls.explained():
            _prediction(model, context)
    heldout.panel(corpus, model, hidden)
    if st.session_state["page"] != "present":
        read = "" if corpus.source.bundled else f" {corpus_controls.summary(corpus)}"
        safe.show(safe.small(f"Convention {model.convention}.{read}"))
    corpus_controls.corpus_drawer(corpus)
    corpus_controls.counting_drawer(options)


def _awaiting_reveal() -> bool:
    """At the projector, every change hides the results again until the class has guessed."""
    if st.session_state["page"] != "present" or not settings.get("predict"):
        return False
    question = settings.among(name for name in SETTINGS if name != "word")
    if st.session_state.get("revealed") == question:
        return False
    with st.container(key="predict"):
        safe.show(tag("p", "What comes next, and how surprised will the model be?"))
        reveal = partial(st.session_state.__setitem__, "revealed", question)
        st.button("Reveal", type="primary", shortcut="V", on_click=reveal)
    return True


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
    labels = {visible(token): token for token in [*tokens, word]}
    key = controls.hold("word", visible(word))

    def pick() -> None:
        typed = st.session_state[key] or ""
        read = tokenizer.typed(typed)
        settings.update(word=labels.get(typed) or (read[0] if len(read) == 1 else typed))

    st.selectbox(
        f"Choose a {tokenizer.unit}", labels, key=key, on_change=pick, accept_new_options=True
    )
    return str(word)


def _prediction(model: AddAlpha, context: str) -> None:
    prediction, tokenizer = model.next(context), model.counts.tokenizer
    chart, side = st.columns([6, 5], gap="medium")
    with side:
        with controls.row("word"):
            word = word_picker(prediction)
            gap = " " * (tokenizer.spaced and bool(context))
            longer = f"{context}{gap}{tokenizer.typeable([word])}"
            st.button(
                "Add to context",
                on_click=partial(settings.update, context=longer, word=None),
                disabled=word == END_MARKER,
            )
        with controls.explained():
            if word not in model.counts.vocabulary and len(tokenizer.typed(word)) != 1:
                raise LessonError(
                    f"{quoted(word)} is not one token. Choose a single {tokenizer.unit}."
                )
            ratio = model.ratio(context, word)
            unknown = ratio.in_vocabulary and word not in model.counts.vocabulary
            safe.show(
                working.fraction(ratio, tokenizer),
                safe.notes(
                    [f"{quoted(word)} is not in the corpus, so it is scored as <unk>."] * unknown
                ),
                working.counted_places(model, ratio),
            )
    with chart:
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
