"""The lower half of the widget: a held-out text, its factors and its perplexity."""

import math
from contextlib import nullcontext
from functools import partial
from typing import NamedTuple

import streamlit as st

from lesson.corpus.source import Corpus
from lesson.counting import Searchable
from lesson.experiments import examples
from lesson.notation import p_of
from lesson.options import Options
from lesson.scoring import Score, encoded, score, training_perplexity
from lesson.smoothing.add_alpha import AddAlpha
from lesson.support import figures
from lesson.support.errors import LessonError, quoted
from lesson.support.memo import remembered
from lesson.text.ids import Text
from lesson.text.tokens import visible
from lesson.ui.state import settings
from lesson.ui.views import controls, corpus_controls, safe
from lesson.ui.views.safe import Html, tag

MAX_CHARACTERS = 10_000
_FACTORS, _FACTORS_OF_A_PART = 200, 8


class _Report(NamedTuple):
    html: Html
    remedies: dict[str, dict[str, object]]  # each button's label, and the settings it changes


def panel(corpus: Corpus, hidden: bool) -> None:
    usual, empty = corpus.source.heldout or "", "Type a sentence"
    if corpus.heldout:
        usual, empty = "", "The corpus's held-out part. Or type a sentence."
    typed = controls.setting(st.text_input, "Held-out text", "heldout", usual, placeholder=empty)
    if hidden:
        return
    with controls.explained():
        if len(typed) > MAX_CHARACTERS:
            raise LessonError(
                f"The held-out text has {len(typed):,} characters; the limit is {MAX_CHARACTERS:,}."
            )
        with st.spinner("Scoring…") if corpus.counts.word_count > 10**6 else nullcontext():
            report = _report(corpus.counts, corpus.options, typed.strip() or corpus.heldout)
        own = not corpus.source.bundled
        safe.show(report.html, safe.small(corpus_controls.summary(corpus)) if own else "")
        for label, changes in report.remedies.items():
            st.button(label, on_click=partial(settings.update, **changes))


@remembered(256)
def _report(counts: Searchable, options: Options, text: str | Text | None) -> _Report:
    model = options.add_alpha(counts)
    if isinstance(text, str):
        return _scored(model, encoded(model, text), whole=True)
    if text:
        return _scored(model, text, whole=False)
    report = _Report(safe.join([safe.figures(_training(model)), _convention(model)]), {})
    if not counts.on_disk and counts.word_count > 1:
        report.remedies["Hold out the last tenth"] = {"holdout": True}
    return report


def _convention(model: AddAlpha) -> Html:
    return safe.small(f"Convention {model.convention}.")


def _training(model: AddAlpha) -> tuple[str, str]:
    if model.counts.on_disk:
        return "Training perplexity", "needs the text in memory"
    return "Training perplexity", figures.perplexity(training_perplexity(model))


def _scored(model: AddAlpha, text: Text, whole: bool) -> _Report:
    scored, notes = score(model, text), []
    shown = min(len(scored.places), _FACTORS if whole else _FACTORS_OF_A_PART)
    seen = whole and examples.occurs_in_training(model.counts, text)
    outside = scored.unknown and not model.convention.unknown
    if len(scored.zeros):
        notes.append(_why_infinite(model, scored))
    if scored.unknown:
        words = scored.unknown_words
        listed = ", ".join(quoted(visible(word)) for word in words[:5])
        listed += f" and {len(words) - 5:,} more" if len(words) > 5 else ""
        known = figures.perplexity(scored.perplexity_known)
        fate = "Not in V" if outside else "Not in the corpus, so scored as <unk>"
        notes.append(f"{fate}: {listed}. With unknown words left out, the perplexity is {known}.")
    if seen:
        which = "This sentence" if len(text.starts) == 1 else "One of these sentences"
        notes.append(f"{which} is also in the training text, so the test is too easy.")

    headline = safe.figures(
        ("Held-out perplexity", figures.perplexity(scored.perplexity)), _training(model)
    )
    factors = tag("ol.factors", *(_factor(model, scored, place) for place in range(shown)))
    working = tag("div", factors, _arithmetic(scored, shown), _convention(model))
    results = tag("div.scored", headline, working)
    report = _Report(safe.join([results, safe.notes(notes)]), {})
    if outside:
        report.remedies["Add `<unk>` to V"] = {"unknown": True}
    if seen and (tokens := examples.new_sentence(model.counts)):
        new = model.counts.tokenizer.typeable(tokens)
        report.remedies["Try a sentence it has not seen"] = {"heldout": new}
    return report


def _factor(model: AddAlpha, scored: Score, place: int) -> Html:
    ratio = model.ratio(*scored.token(place))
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


def _why_infinite(model: AddAlpha, scored: Score) -> str:
    ratio, label = model.ratio(*scored.token(int(scored.zeros[0]))), model.counts.tokenizer.label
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
