"""What several kinds of question share: phrases, solutions and the link to the widget."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from lesson.corpus.finding import from_text
from lesson.corpus.source import Corpus
from lesson.counts.notation import gram, p_of
from lesson.models.options import MAX_N_IN_WIDGET, READING, Options
from lesson.models.smoothing.add_alpha import Ratio
from lesson.quiz.question import NumberKey, Question
from lesson.quiz.workings import Factors
from lesson.support.errors import LessonError, quoted
from lesson.support.figures import figure, plain
from lesson.text.removals import REMOVALS
from lesson.text.tokens import Tokenizer

PRINTABLE_TOKENS = 300


def model_name(options: Options) -> str:
    smoothing = f"add-α smoothing, α = {plain(options.alpha)}" if options.alpha else "no smoothing"
    return f"a {gram(options.fixed_n or 0)} model with {smoothing}"


def fraction(ratio: Ratio) -> str:
    """
    >>> from fractions import Fraction
    >>> fraction(Ratio((), (), "cat", 3, 10, Fraction(1), 9))
    '(3 + 1) / (10 + 1 × 9) = 4/19'
    """
    short = f"{plain(ratio.numerator)}/{plain(ratio.denominator)}"
    if not ratio.in_vocabulary:
        return "0, as it is not in V"
    if not ratio.alpha:
        return short
    alpha = plain(ratio.alpha)
    below = f"{ratio.context_count:,} + {alpha} × {ratio.vocabulary_size:,}"
    return f"({ratio.count:,} + {alpha}) / ({below}) = {short}"


def factor_line(ratio: Ratio, tokenizer: Tokenizer | None = None) -> str:
    return f"{p_of(ratio.token, ratio.context, tokenizer)} = {fraction(ratio)}"


def count_lines(ratio: Ratio, tokenizer: Tokenizer | None = None) -> list[str]:
    """c(h), then c(h w)."""
    label = (tokenizer or Tokenizer()).label
    below = (
        f"Times that {quoted(label(ratio.context))} is followed by a token: "
        f"{ratio.context_count:,}."
    )
    return [
        below if ratio.context else f"The corpus has {ratio.context_count:,} tokens to predict.",
        f"Times that this token is {quoted(label([ratio.token]))}: {ratio.count:,}.",
    ]


def size_lines(ratios: Sequence[Ratio]) -> list[str]:
    smoothed = [ratio for ratio in ratios[:1] if ratio.alpha]
    return [f"The vocabulary has |V| = {ratio.vocabulary_size:,} tokens." for ratio in smoothed]


def solution_of(work: Factors, key: NumberKey) -> list[str]:
    """The lines of the worked solution, from the counts to the key."""
    tokenizer = work.model.counts.tokenizer if work.model else None
    factors = [factor_line(ratio, tokenizer) for ratio in work.ratios]
    if work.asks == "probability":
        ratio, size = work.ratios[0], size_lines(work.ratios)
        reach = f"The model looks back n − 1 = {len(ratio.context)} of the tokens given."
        opening = [reach] if ratio.history != ratio.context else []
        return [*opening, *count_lines(ratio, tokenizer), *size, f"{factors[0]} = {key}."]
    lines = [*size_lines(work.ratios), *factors]
    if work.asks == "product":
        return [*lines, f"Multiply the factors: {key}."]
    bits = -sum(map(math.log2, work.factors))
    product = figure(2**-bits, 5) if bits < 1000 else f"2^−{figure(bits, 6)}"
    return [
        *lines,
        f"Multiply the factors: P = {product}.",
        f"The length is m = {work.length}.",
        f"Perplexity = P^(−1/m) = ({product})^(−1/{work.length}) = {key}.",
    ]


@contextmanager
def in_field(name: str) -> Iterator[None]:
    try:
        yield
    except LessonError as error:
        raise LessonError(f"field {name}: {error}") from None


def one_token(corpus: Corpus, word: str, field: str = "word") -> str:
    tokens = corpus.counts.tokenizer.typed(word)
    if len(tokens) != 1:
        cause = f"{quoted(word)} is {len(tokens)} tokens"
        raise LessonError(f"field {field}: {cause}. Give exactly one.")
    return tokens[0]


def on_corpus(question: Question, corpus: Corpus) -> Question:
    """The question with its corpus and its convention."""
    counts = corpus.counts
    lines = [f"The corpus {quoted(corpus.source.name)}: {corpus.summary}."]
    model, markers = corpus.model(), ("", "")
    if not counts.on_disk and counts.word_count <= PRINTABLE_TOKENS:
        markers = "<s> " if model.convention.start else "", " </s>" if model.convention.end else ""
        lines = [counts.tokenizer.typeable(tokens) for tokens in counts.whole.text.sentences()]
    reading = "Capitals and punctuation are ignored." if counts.tokenizer == Tokenizer() else ""
    convention = f"{model.convention_in_words} {reading}".strip()
    return replace(question, corpus=lines, markers=markers, convention=convention)


def in_widget(
    corpus: Corpus, n: int | None = None, alpha: float | None = None, **typed: str
) -> dict[str, str]:
    """The settings that show this in the widget; empty if it cannot take this corpus, n or α."""
    options = corpus.options.changed(n=n, alpha=alpha)
    if (options.fixed_n or math.inf) > MAX_N_IN_WIDGET or not (settings := _naming(corpus)):
        return {}
    if not {*options.remove} <= REMOVALS.keys():  # an address holds no regular expression
        return {}
    # The page starts from a corpus's own options, so a return to the usual must be spelt out.
    for name in READING:
        if getattr(options, name) != getattr(corpus.source.options, name):
            settings[name] = str(getattr(options, name)).lower()
    if corpus.heldout and not corpus.source.heldout_documents:
        settings["holdout"] = "true"
    return settings | options.as_settings() | typed


def _naming(corpus: Corpus) -> dict[str, str]:
    source, counts = corpus.source, corpus.counts
    if source.bundled:
        return {"corpus": source.name}
    if counts.on_disk or counts.word_count > PRINTABLE_TOKENS:
        return {}
    text = "\n".join(document.text.strip() for document in source.documents)
    if len(source.documents) > 1:  # as one text, their sentences may end elsewhere
        joined = from_text(text, **{name: getattr(corpus.options, name) for name in READING})
        if list(joined.counts.whole.text.sentences()) != [*counts.whole.text.sentences()]:
            return {}
    return {"corpus": "own", "text": text}
