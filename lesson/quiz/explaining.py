"""Why does my answer differ? Diagnosis for a question that the learner brings."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from lesson.corpus.source import Corpus
from lesson.counts.notation import p_of
from lesson.models.scoring import score
from lesson.models.smoothing import METHODS
from lesson.quiz import schema
from lesson.quiz.question import NumberKey, Question
from lesson.quiz.slips import REMOTE, UNCOMMON, Slip
from lesson.quiz.solving import solve
from lesson.quiz.solving.wording import one_token, solution_of
from lesson.quiz.workings import HOMEWORK_TOKENS, Asks, Factors
from lesson.support.errors import LessonError

NO_CAUSE = "No convention or slip that we know gives that number."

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
    """Remove the names of a quiz file's fields from errors, since a learner has no such file."""
    try:
        yield
    except LessonError as error:
        raise LessonError(str(error).replace("field ", "The ", 1)) from None


def _working(corpus: Corpus, asks: Asks, context: str, word: str, text: str) -> Factors:
    with _without_field_names():
        if asks == "probability":
            return Factors.of_model(corpus.model(), asks, context, one_token(corpus, word))
        return Factors.of_model(corpus.model(), asks, text)


def homework_key(corpus: Corpus, asks: Asks, context: str, word: str, text: str) -> NumberKey:
    """The key, together with what other ways of reading and smoothing the corpus would give."""
    options, ours = corpus.options, _working(corpus, asks, context, word, text)
    slips = []
    others = dict(_READINGS) if options.tokens == "words" else {}
    if METHODS[options.smoothing].needs_tables:
        others |= {f"the method is {m.title}": {"smoothing": name} for name, m in METHODS.items()}
    for how, changes in others.items() if corpus.counts.word_count <= HOMEWORK_TOKENS else ():
        with suppress(LessonError):
            theirs = _working(
                corpus.source.read(options.changed(**changes)), asks, context, word, text
            )
            cause, rarity = (
                f"That is right if {how}.",
                REMOTE if "min_count" in changes else UNCOMMON,
            )
            slips.append(Slip("convention", float(theirs.value), cause, "", True, rarity, changes))
    return NumberKey(ours.value, working=ours, recounts=slips, from_elsewhere=True)


def homework_solution(corpus: Corpus, asks: Asks, context: str, word: str, text: str) -> Question:
    model, tokenizer = corpus.model(), corpus.counts.tokenizer
    if not model.needs_tables:
        with _without_field_names():
            if asks == "probability":
                return solve(schema.Conditional(context=context, word=word), corpus)
            spec = schema.Perplexity if asks == "perplexity" else schema.SentenceProbability
            return solve(spec(text=text), corpus)
    work = _working(corpus, asks, context, word, text)
    key = NumberKey(work.value)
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
    if asks == "perplexity" and math.isfinite(key.value):
        return Question("", key, [*steps, *solution_of(work, key)])
    return Question("", key, [*steps, f"The answer is {key}."])
