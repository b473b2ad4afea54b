"""From a question's inputs to its prompt, key and worked solution."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from lesson.corpus.source import Corpus
from lesson.quiz import schema
from lesson.quiz.question import Markdown, Question
from lesson.quiz.solving import counts, given, methods, probabilities
from lesson.quiz.solving.wording import on_corpus
from lesson.support.errors import LessonError
from lesson.text.tokens import START_MARKER

_WITHOUT_CORPUS: dict[type, Callable[[Any], Question]] = {
    schema.MultipleChoice: given.multiple_choice,
    schema.TrueFalse: given.true_false,
    schema.ShortAnswer: given.short_answer,
    schema.GivenCounts: given.from_counts,
    schema.GivenProbabilities: given.from_probabilities,
    schema.Possible: given.possible,
}
_ON_CORPUS: dict[type, Callable[[Any, Corpus], Question]] = {
    schema.Count: counts.count,
    schema.Likeliest: counts.likeliest,
    schema.LongestSuffix: counts.longest_suffix,
    schema.Conditional: probabilities.conditional,
    schema.TableRow: probabilities.table_row,
    schema.SentenceProbability: probabilities.sentence_probability,
    schema.Perplexity: probabilities.perplexity,
    schema.Interpolated: methods.interpolated,
    schema.BackedOff: methods.backed_off,
    schema.Continuation: methods.continuation,
}


def solve(spec: schema.Spec, corpus: Corpus | None = None) -> Question:
    """A question on a corpus takes its order, α and convention from `corpus.options`."""
    if not isinstance(spec, schema.OnCorpus):
        question = _WITHOUT_CORPUS[type(spec)](spec)
    elif corpus is None:
        raise LessonError("field corpus: missing. Give the quiz a corpus or a corpus_text.")
    else:
        question = on_corpus(_ON_CORPUS[type(spec)](spec, corpus), corpus)
        question = replace(question, solution=[*_left_out(spec, corpus), *question.solution])
    return replace(
        question,
        prompt=Markdown(spec.prompt) if spec.prompt else question.prompt,
        hint=Markdown(spec.hint) if spec.hint else question.hint,
        solution=[*question.solution, *([Markdown(spec.explanation)] if spec.explanation else [])],
    )


def _left_out(spec: schema.OnCorpus, corpus: Corpus) -> list[str]:
    """A model ignores the <s> of a context under a convention that has none. A count does not."""
    context = "" if isinstance(spec, schema.Count) else getattr(spec, "context", "")
    if START_MARKER in corpus.counts.tokenizer.typed(context) and not corpus.convention.start:
        return ["This convention has no <s>, so it is left out of the context."]
    return []
