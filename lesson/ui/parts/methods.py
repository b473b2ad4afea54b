"""One context under two methods, with the recursion behind a chosen word."""

import streamlit as st

from lesson.quiz.solving.wording import gram, p_of
from lesson.smoothing import AddAlpha, Model
from lesson.smoothing.discounting import KneserNey
from lesson.smoothing.model import Prediction
from lesson.smoothing.recursion import Recursive, Step
from lesson.support import figures
from lesson.support.errors import LessonError, quoted
from lesson.text.tokens import visible
from lesson.ui.state import settings, shelf
from lesson.ui.state.studied import worked_on
from lesson.ui.views import controls, next_words, safe, token_controls, working
from lesson.ui.views.safe import Html, tag

SETTINGS = ("n", "alpha", "context", "word", "left", "right", "weights")
TITLES = {
    "add-alpha": "Add-α",
    "stupid-backoff": "Stupid back-off",
    "backoff": "Katz back-off",
    "interpolation": "Interpolation",
    "witten-bell": "Witten-Bell",
    "absolute-discounting": "Absolute discounting",
    "kneser-ney": "Kneser-Ney",
    "modified-kneser-ney": "Modified Kneser-Ney",
}
_DISCOUNTING = (
    "Own share: (count − discount) / total. Weight: each discount × the number of followers "
    "that gave it up, / total."
)
_CONTINUING = " Below the top order, a count is of different tokens before, not of occurrences."
_KEYS = {
    "stupid-backoff": "Count / total if it was seen; otherwise 0.4 × the order below.",
    "backoff": (
        "(Count − discount) / total if it was seen. Otherwise the weight is the mass taken from "
        "the followers / what the order below gives to all other tokens. The unigram spreads "
        "what it takes over V."
    ),
    "interpolation": "Own share: this order's part of the weights so far × count / total.",
    "witten-bell": "With T different followers: count / (total + T), and a weight T / (total + T).",
    "absolute-discounting": _DISCOUNTING,
    "kneser-ney": _DISCOUNTING + _CONTINUING,
    "modified-kneser-ney": _DISCOUNTING + _CONTINUING,
}


def two_methods() -> None:
    corpus, counted = worked_on()
    with controls.row("methods"):
        order = controls.order_slider("n", 3)
        context = token_controls.context_controls(corpus, order)
        word_slot = st.container()
    columns = st.columns(2, gap="medium")
    predictions: dict[int, Prediction] = {}
    chosen: list[str] = []
    for side, (name, usual) in enumerate([("left", "add-alpha"), ("right", "modified-kneser-ney")]):
        with columns[side], controls.explained():
            with controls.row(name):
                chosen.append(
                    controls.choice(("First method", "Second method")[side], name, usual, TITLES)
                )
                changes = _parameters(
                    chosen[-1], corpus.options.alpha, ask=chosen.count(chosen[-1]) == 1
                )
            predictions[side] = shelf.model(corpus, n=order, smoothing=chosen[-1], **changes).next(
                context
            )
    if not predictions:
        return
    leading = predictions[max(predictions)]
    with word_slot:
        offer = token_controls.offer(leading, settings.get("word", ""))
        token_controls.word_picker(offer)
    word = offer.word
    tokens = [row.token for row in leading.top(8)]
    bars = {
        side: next_words.bars_of(p, list(map(p.row, tokens))) for side, p in predictions.items()
    }
    top = max(bar.value for each in bars.values() for bar in each)
    shared = [n for n in leading.notes if all(n in p.notes for p in predictions.values())]
    for side, prediction in predictions.items():
        with columns[side]:
            model = prediction.model
            if prediction.defined:
                next_words.chart_of(prediction, bars[side], word, top).draw()
            notes = [note for note in prediction.notes if note not in shared] + model.notes
            if not prediction.defined:
                notes.append(next_words.UNDEFINED)
            safe.show(_working(model, context, word), safe.notes(notes))
    convention = leading.model.convention
    if convention.unknown and word not in corpus.counts.vocabulary:
        shared.append(f"{quoted(visible(word))} was never counted, so it is scored as <unk>.")
    safe.show(safe.notes(shared), safe.small(f"{counted} Convention {convention}."))


def _parameters(method: str, usual_alpha: float, ask: bool) -> dict[str, object]:
    """When both sides use one method, the left's control serves both."""
    if method == "add-alpha":
        alpha = controls.alpha_slider("alpha", usual_alpha) if ask else None
        return {"alpha": alpha if ask else settings.get("alpha", usual_alpha)}
    if method != "interpolation":
        return {}
    if ask:
        label, empty = "Weights, highest order first", "Fitted; or 0.6 0.3 0.1"
        controls.setting(st.text_input, label, "weights", "", placeholder=empty)
    typed = settings.get("weights", "")
    try:
        return {"weights": tuple(map(float, typed.replace(",", " ").split())) or None}
    except ValueError:
        raise LessonError(
            f"{quoted(typed)} is not a list of weights such as 0.6 0.3 0.1."
        ) from None


def _working(model: Model, context: str, word: str) -> Html:
    tokenizer = model.counts.tokenizer
    if isinstance(model, AddAlpha):
        return working.fraction(model.ratio(context, word), tokenizer)
    assert isinstance(model, Recursive)
    if not (steps := model.steps(context, word)):
        return tag("p", f"{quoted(visible(word))} is not in V, so it gets 0.")
    lines = [_step(model, step, word) for step in steps]
    if model.floor:
        even = f"1 / {model.vocabulary_size:,} = {figures.figure(model.floor, 4)}"
        lines.insert(0, tag("li", tag("b", "Start evenly over V"), tag("div", even)))
    return safe.join([safe.small(_KEYS[model.name]), tag("ol.recursion", *lines)])


def _step(model: Recursive, step: Step, word: str) -> Html:
    order, name = len(step.context) + 1, p_of(word, step.context, model.counts.tokenizer)
    name = name if model.gives_probabilities else f"S{name[1:]}"
    own, weight, lower, value = (
        figures.figure(number, 4) for number in (step.own, step.weight, step.lower, step.value)
    )
    kept = f"Its own share: {step.own_working} = {own}"
    passed = f"Weight passed down: {step.weight_working} = {weight}"
    if not step.total:
        why, lines, arithmetic = "the context was never seen", [], f"{weight} × {lower}"
    elif model.interpolates(order):
        plain = order == model.order or step.context[:1] == ["<s>"]
        kind = "continuation count" if isinstance(model, KneserNey) and not plain else "count"
        why, lines = f"{kind} {step.count:,}", [kept, passed]
        arithmetic = f"{own} + {weight} × {lower}"
    elif step.count:
        why, lines, arithmetic = f"count {step.count:,}, so no backing off", [], step.own_working
    else:
        why, lines, arithmetic = "never seen, so back off", [passed], f"{weight} × {lower}"
    return tag(
        "li",
        tag("b", f"{gram(order).capitalize()}: {why}"),
        *(tag("div.small", line) for line in lines),
        tag("div", f"{name} = {arithmetic} = ", tag("b", value)),
    )
