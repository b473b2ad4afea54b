"""Why does my answer differ? Diagnosis for a question that the learner brings."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

from lesson.corpus.source import Corpus
from lesson.quiz import schema
from lesson.quiz.question import NumberKey, Question, Slip
from lesson.quiz.solving import solve
from lesson.quiz.solving.probabilities import probability_key, text_key
from lesson.smoothing.add_alpha import AddAlpha
from lesson.support.errors import LessonError

Asks = Literal["probability", "product", "perplexity"]

NO_CAUSE = "No convention or slip that we know gives that number."

_REREAD_TOKENS = 5_000  # homework is short; a book is not read three more times
_READINGS = {
    "--keep-case": {"keep_case": True},
    "--punctuation": {"punctuation": True},
    "--keep-case --punctuation": {"keep_case": True, "punctuation": True},
}


@contextmanager
def _without_field_names() -> Iterator[None]:
    """The solvers speak to the author of a quiz file; here there is no file."""
    try:
        yield
    except LessonError as error:
        raise LessonError(str(error).replace("field ", "The ", 1)) from None


def homework_solution(corpus: Corpus, asks: Asks, context: str, word: str, text: str) -> Question:
    with _without_field_names():
        if asks == "probability":
            return solve(schema.Conditional(context=context, word=word), corpus)
        spec = schema.Perplexity if asks == "perplexity" else schema.SentenceProbability
        return solve(spec(text=text), corpus)


def homework_key(corpus: Corpus, asks: Asks, context: str, word: str, text: str) -> NumberKey:
    """The key, knowing also what other ways of reading the corpus would give."""
    options = corpus.options
    if options.smoothing != AddAlpha.name or options.fixed_n is None:
        raise LessonError("Answers are explained for add-alpha with a fixed order n.")

    def key(read: Corpus) -> NumberKey:
        with _without_field_names():
            if asks == "probability":
                return probability_key(read, context, word)
            return text_key(read, text, asks)

    ours, slips = key(corpus), []
    if options.tokens == "words" and corpus.counts.word_count <= _REREAD_TOKENS:
        for switches, changes in _READINGS.items():
            try:
                theirs = key(corpus.source.read(options.changed(**changes)))
            except LessonError:
                continue
            cause = f"That is right when the text is read differently. The switches: {switches}."
            slips.append(Slip("convention", float(theirs.value), cause, harmless=True))
    return replace(ours, slips=slips)
