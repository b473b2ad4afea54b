"""The lower half of the widget: a held-out text, its factors and its perplexity."""

import math
from functools import partial

import streamlit as st

from lesson import examples, figures
from lesson.corpus import Corpus
from lesson.counting import Counts
from lesson.errors import LessonError, quoted
from lesson.quiz.solving.wording import p_of
from lesson.scoring import Score, score
from lesson.smoothing import AddAlpha
from lesson.text import Text
from lesson.tokens import visible
from lesson.ui import controls, safe, settings
from lesson.ui.safe import Html, tag

MAX_CHARACTERS = 10_000
_FACTORS, _FACTORS_OF_A_PART = 200, 8


def panel(corpus: Corpus, model: AddAlpha, hidden: bool) -> None:
    usual = "" if corpus.heldout else corpus.source.heldout or ""
    empty = (
        "The corpus's held-out part. Or type a sentence." if corpus.heldout else "Type a sentence"
    )
    typed = controls.setting(st.text_input, "Held-out text", "heldout", usual, placeholder=empty)
    if hidden:
        return
    with controls.explained():
        if len(typed) > MAX_CHARACTERS:
            raise LessonError(
                f"The held-out text has {len(typed):,} characters; the limit is {MAX_CHARACTERS:,}."
            )
        if typed.strip():
            _results(corpus, model, Text.of(typed, model.counts.tokenizer), whole=True)
        elif corpus.heldout:
            _results(corpus, model, corpus.heldout, whole=False)
        else:
            safe.show(safe.figures(_training(model)))
            if not corpus.source.index:
                st.button(
                    "Hold out the last tenth", on_click=partial(settings.update, holdout=True)
                )


def _training(model: AddAlpha) -> tuple[str, str]:
    if not isinstance(model.counts, Counts):
        return "Training perplexity", "needs the text in memory"
    return "Training perplexity", figures.perplexity(model.training_perplexity())


def _results(corpus: Corpus, model: AddAlpha, text: Text, whole: bool) -> None:
    scored, notes = score(model, text), []
    shown = min(len(scored.places), _FACTORS if whole else _FACTORS_OF_A_PART)
    seen = whole and examples.occurs_in_training(model.counts, text)
    outside = scored.unknown and not model.convention.unknown
    if len(scored.zeros):
        notes.append(_why_infinite(scored))
    if scored.unknown:
        words = scored.unknown_words
        listed = ", ".join(quoted(visible(word)) for word in words[:5])
        listed += f" and {len(words) - 5:,} more" * (len(words) > 5)
        known = figures.perplexity(scored.perplexity_known)
        fate = "Not in V" if outside else "Not in the corpus, so scored as <unk>"
        notes.append(f"{fate}: {listed}. With unknown words left out, the perplexity is {known}.")
    if seen:
        which = "This sentence" if len(text.starts) == 1 else "One of these sentences"
        notes.append(f"{which} is also in the training text, so the test is too easy.")

    headline = safe.figures(
        ("Held-out perplexity", figures.perplexity(scored.perplexity)), _training(model)
    )
    factors = tag("ol.factors", *(_factor(scored, place) for place in range(shown)))
    safe.show(
        tag("div.scored", headline, tag("div", factors, _arithmetic(scored, shown))),
        safe.notes(notes),
    )
    if outside:
        st.button("Add `<unk>` to V", on_click=partial(settings.update, unknown=True))
    if seen and (tokens := examples.new_sentence(corpus.counts)):
        new = model.counts.tokenizer.typeable(tokens)
        st.button("Try a sentence it has not seen", on_click=partial(settings.update, heldout=new))


def _factor(scored: Score, place: int) -> Html:
    ratio = scored.ratio(place)
    bits = f"{math.log2(1 / ratio.value):.2f}" if ratio.value else "∞"
    return tag(
        "li" if ratio.value else "li.zero",
        tag("b", visible(ratio.token)),
        tag("span", f"{figures.plain(ratio.numerator)}/{figures.plain(ratio.denominator)}"),
        tag("span.small", f"{bits} bits"),
        title=p_of(ratio.token, ratio.context, scored.model.counts.tokenizer),
    )


def _arithmetic(scored: Score, shown: int) -> Html:
    total = len(scored.places)
    which = f"The first {shown} of {total:,} tokens, each" if shown < total else "Each token"
    key = f"{which} with its factor and its surprisal, −log₂ of the factor."
    if len(scored.zeros):
        return safe.small(key)
    bits = abs(scored.log10_probability / math.log10(2))
    power = tag("sup", f"{bits:,.2f} / {scored.length:,}")
    result = figures.perplexity(scored.perplexity)
    summed = f"All sum to {bits:,.2f} bits over m = {scored.length:,} tokens, and 2"
    return safe.small(f"{key} {summed}", power, f" ≈ {result}.")


def _why_infinite(scored: Score) -> str:
    ratio, label = scored.ratio(int(scored.zeros[0])), scored.model.counts.tokenizer.label
    token, context = quoted(label([ratio.token])), quoted(label(ratio.context))
    if not ratio.in_vocabulary:
        cause = f"{token} is not in V, so its factor is 0"
    elif ratio.value is None:
        cause = f"nothing ever follows {context}, so the factor of {token} is 0/0"
    else:
        where = f"follows {context}" if ratio.context else "occurs"
        cause = f"{token} never {where} in the corpus, so its factor is 0"
    others = len(scored.zeros) - 1
    return f"Infinite, because {cause}." + (
        f" The same happens to {figures.counted(others, 'more token')}." if others else ""
    )
