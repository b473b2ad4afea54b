"""Why does my answer differ? Diagnosis for a question that the learner brings."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from lesson.corpus.source import Corpus
from lesson.notation import p_of
from lesson.quiz import schema
from lesson.quiz.question import REMOTE, UNCOMMON, Asks, NumberKey, Question, Slip
from lesson.quiz.solving import solve
from lesson.quiz.solving.wording import one_token, perplexity_steps
from lesson.quiz.workings import key_of
from lesson.scoring import score
from lesson.smoothing import METHODS
from lesson.support.errors import LessonError

NO_CAUSE = "No convention or slip that we know gives that number."

_REREAD_TOKENS = 5_000  # homework is short; a book is not read three more times
_READINGS: dict[str, dict[str, object]] = {
    "capitals are kept": {"keep_case": True},
    "punctuation marks are tokens": {"punctuation": True},
    "capitals are kept, and punctuation marks are tokens": {"keep_case": True, "punctuation": True},
    "a token is whatever lies between spaces": {"tokens": "spaces"},
    "each line is one sentence": {"split": "lines"},
    "words seen once become <unk>": {"min_count": 2},
}


@contextmanager
def _without_field_names() -> Iterator[None]:
    """The solvers speak to the author of a quiz file; here there is no file."""
    try:
        yield
    except LessonError as error:
        raise LessonError(str(error).replace("field ", "The ", 1)) from None


def _key(corpus: Corpus, asks: Asks, context: str, word: str, text: str) -> NumberKey:
    with _without_field_names():
        if asks == "probability":
            return key_of(corpus.model(), asks, context, one_token(corpus, word))
        return key_of(corpus.model(), asks, text)


def homework_key(corpus: Corpus, asks: Asks, context: str, word: str, text: str) -> NumberKey:
    """The key, knowing also what other ways of reading the corpus, and of smoothing, would give."""
    options, ours = corpus.options, _key(corpus, asks, context, word, text)
    slips = list(_recursion_slips(corpus, context, word)) if asks == "probability" else []
    others = dict(_READINGS) if options.tokens == "words" else {}
    if METHODS[options.smoothing].needs_tables:
        others |= {f"the method is {m.title}": {"smoothing": name} for name, m in METHODS.items()}
    for how, changes in others.items() if corpus.counts.word_count <= _REREAD_TOKENS else ():
        with suppress(LessonError):
            theirs = _key(corpus.source.read(options.changed(**changes)), asks, context, word, text)
            cause, rarity = (
                f"That is right if {how}.",
                REMOTE if "min_count" in changes else UNCOMMON,
            )
            slips.append(Slip("convention", float(theirs.value), cause, "", True, rarity, changes))
    return replace(ours, slips=slips, from_elsewhere=True)


def _recursion_slips(corpus: Corpus, context: str, word: str) -> Iterator[Slip]:
    model, token, options = corpus.model(), one_token(corpus, word), corpus.options
    if not (model.needs_tables and (steps := model.steps(context, token))):
        return
    top = steps[-1]
    yield Slip(
        "dropped-term",
        top.own,
        "That is the highest order's own share. Add what the lower ones give.",
    )
    yield Slip("no-weight", top.own + top.lower, "The lower order was added without its weight.")
    if top.total:
        yield Slip(
            "unsmoothed",
            top.count / top.total,
            "No smoothing was applied: those are the raw counts.",
        )
    if options.weights and model.parameter == "weights":
        swapped = corpus.model(weights=options.weights[::-1]).steps(context, token)[-1].value
        yield Slip("swapped-weights", swapped, "The weights were given to the wrong orders.")


def homework_solution(corpus: Corpus, asks: Asks, context: str, word: str, text: str) -> Question:
    model, tokenizer = corpus.model(), corpus.counts.tokenizer
    if not model.needs_tables:
        with _without_field_names():
            if asks == "probability":
                return solve(schema.Conditional(context=context, word=word), corpus)
            spec = schema.Perplexity if asks == "perplexity" else schema.SentenceProbability
            return solve(spec(text=text), corpus)
    key = _key(corpus, asks, context, word, text)
    asked = (
        [(tokenizer.typed(context), one_token(corpus, word))]
        if asks == "probability"
        else score(model, text).tokens()
    )
    steps = [model.explanation, *model.estimates]
    for before, token in asked:
        steps += (
            f"{p_of(token, step.context, tokenizer)} = {step.arithmetic}."
            for step in model.steps(before, token)
        )
    if asks == "perplexity" and key.working and math.isfinite(key.value):
        return Question(
            "", key, [*steps, *perplexity_steps(key.working.factors, key, key.working.length)]
        )
    return Question("", key, [*steps, f"The answer is {key}."])
