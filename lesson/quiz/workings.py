"""The working behind a probability, a product or a perplexity, under any model."""

import math
from dataclasses import replace
from functools import partial

from lesson.conventions import Convention
from lesson.quiz.question import Asks, NumberKey, Working
from lesson.scoring import score
from lesson.smoothing.add_alpha import AddAlpha
from lesson.smoothing.model import Model
from lesson.support.errors import LessonError

MAX_FACTORS = 200
_REBUILT_TOKENS = 5_000  # homework is short; a book's model is not built again for every convention


def key_of(
    model: Model, asks: Asks, given: str, token: str = "", decimals: int | None = None
) -> NumberKey:
    """`given` is the token's context, or else the text."""
    work = _working(model, asks, given, token)
    if not model.needs_tables or model.counts.word_count <= _REBUILT_TOKENS:
        work = replace(work, redo=partial(_redone, model, asks, given, token))
    if asks == "probability" and work.ratios:
        exact = work.ratios[0].value
        return NumberKey(math.nan if exact is None else exact, decimals, working=work)
    return NumberKey(work.result(work.factors), decimals, working=work)


def _redone(model: Model, asks: Asks, given: str, token: str, convention: Convention) -> Working:
    return _working(
        type(model)(model.counts, model.n, convention, model.tuning), asks, given, token
    )


def _working(model: Model, asks: Asks, given: str, token: str) -> Working:
    exact = model if isinstance(model, AddAlpha) else None  # only it has one fraction a factor
    made = partial(Working, asks, model=exact, convention=model.convention, n=model.n or 0)
    if asks == "probability":
        ratios, steps = [exact.ratio(given, token)] if exact else [], model.steps(given, token)
        typed = model.counts.tokenizer.typed(given)
        return made([steps[-1].value if steps else 0], ratios=ratios, context=typed)
    scored = score(model, given)
    if len(scored.places) > MAX_FACTORS:
        raise LessonError(f"field text: it has over {MAX_FACTORS} tokens. Shorten it.")
    if asks == "product" and -math.inf < scored.log10_probability < -300:
        raise LessonError("field text: its probability is below 10⁻³⁰⁰. Shorten it.")
    ratios = [exact.ratio(*each) for each in scored.tokens()] if exact else []
    sentences = list(scored.text.sentences())
    return made(scored.probabilities.tolist(), scored.length, ratios, sentences=sentences)
