"""The lesson's figures, as parts."""

import streamlit as st

from lesson.pictures import ideas
from lesson.ui.parts.part import Part
from lesson.ui.state import shelf
from lesson.ui.state.visit import passing, visit
from lesson.ui.views import safe


def _long_tail() -> None:
    # Half a million words are counted only for a reader who gets this far; page.js presses this.
    if visit().page == "lesson" and not passing().get("long tail"):
        with st.container(key="when-near"):
            st.button("Count real speeches", on_click=passing().set, args=("long tail", True))
        return
    corpus = shelf.bundled(shelf.LARGE)
    assert corpus.heldout
    safe.show(ideas.long_tail(corpus.counts, corpus.heldout))


PARTS = {
    "window": Part("Counting with a window", "", lambda: safe.show(ideas.counting()), height=420),
    "chain": Part(
        "The chain rule and Markov", "", lambda: safe.show(ideas.chain_rule()), height=420
    ),
    "sharing-out": Part(
        "One bar, shared out", "", lambda: safe.show(ideas.sharing_out()), height=420
    ),
    "doors": Part("Perplexity as doors", "", lambda: safe.show(ideas.doors()), height=420),
    "long-tail": Part("The long tail", "", _long_tail, height=420),
}
