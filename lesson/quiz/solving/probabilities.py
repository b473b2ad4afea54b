"""Questions on add-α probabilities, their products and their perplexities."""

import math

from lesson.corpus.source import Corpus
from lesson.notation import p_of
from lesson.quiz import schema
from lesson.quiz.question import Asks, NumberKey, Question, RowKey
from lesson.quiz.solving.kinds import kind
from lesson.quiz.solving.showing import in_widget
from lesson.quiz.solving.wording import fraction, model_name, one_token, perplexity_steps
from lesson.quiz.workings import key_of
from lesson.scoring import score
from lesson.smoothing.add_alpha import Ratio
from lesson.support.errors import LessonError, quoted


def probability_key(
    corpus: Corpus, context: str, word: str, decimals: int | None = None
) -> NumberKey:
    model = corpus.options.add_alpha(corpus.counts)
    return key_of(model, "probability", context, one_token(corpus, word), decimals)


def text_key(corpus: Corpus, text: str, asks: Asks, decimals: int | None = None) -> NumberKey:
    return key_of(corpus.options.add_alpha(corpus.counts), asks, text, decimals=decimals)


def _ratios(key: NumberKey, field: str) -> list[Ratio]:
    assert key.working
    for ratio in key.working.ratios:
        if ratio.value is None:
            raise LessonError(
                f"field {field}: {p_of(ratio.token, ratio.context)} is undefined (0/0), as "
                "nothing ever follows that context. Choose another, or set alpha above 0."
            )
    return list(key.working.ratios)


def _size_step(ratio: Ratio) -> list[str]:
    return [f"The vocabulary has |V| = {ratio.vocabulary_size:,} tokens."] if ratio.alpha else []


def _context_step(corpus: Corpus, ratio: Ratio) -> str:
    if not ratio.context:
        return f"The corpus has {ratio.context_count:,} tokens to predict."
    context = quoted(corpus.counts.tokenizer.label(ratio.context))
    return f"Times that {context} is followed by a token: {ratio.context_count:,}."


def _factor(corpus: Corpus, ratio: Ratio) -> str:
    return f"{p_of(ratio.token, ratio.context, corpus.counts.tokenizer)} = {fraction(ratio)}"


def _hint(corpus: Corpus) -> str:
    if corpus.options.alpha:
        return "Add α to the count on top, and α × |V| to the context's count below."
    return "Find each place where a token follows the context. How many have this word next?"


@kind("probability")
def conditional(spec: schema.Conditional, corpus: Corpus) -> Question:
    key = probability_key(corpus, spec.context, spec.word, spec.decimals)
    [ratio], tokenizer = _ratios(key, "context"), corpus.counts.tokenizer
    steps = [
        _context_step(corpus, ratio),
        f"Times that this token is {quoted(tokenizer.label([ratio.token]))}: {ratio.count:,}.",
        *_size_step(ratio),
        f"{_factor(corpus, ratio)} = {key}.",
    ]
    if ratio.history != ratio.context:
        steps.insert(0, f"The model looks back n − 1 = {len(ratio.context)} of the tokens given.")
    asked = p_of(ratio.token, ratio.history, tokenizer)
    return Question(
        f"Under {model_name(corpus.options)}, what is {asked}?",
        key,
        steps,
        _hint(corpus),
        widget=in_widget(corpus, context=spec.context, word=ratio.token),
    )


@kind("row")
def table_row(spec: schema.TableRow, corpus: Corpus) -> Question:
    tokenizer = corpus.counts.tokenizer
    words = dict.fromkeys(one_token(corpus, word, "words") for word in spec.words)
    typed = [tokenizer.typeable([word]) for word in words]
    keys = [probability_key(corpus, spec.context, word, spec.decimals) for word in typed]
    ratios = [_ratios(key, "context")[0] for key in keys]
    steps = [f"{_factor(corpus, ratio)} = {key}." for ratio, key in zip(ratios, keys, strict=True)]
    return Question(
        f"Under {model_name(corpus.options)}, fill in the table's row for "
        f"{quoted(tokenizer.label(ratios[0].context))}: how likely each token is to come next.",
        RowKey([tokenizer.label([word]) for word in words], keys),
        [_context_step(corpus, ratios[0]), *_size_step(ratios[0]), *steps],
        f"Every cell in a row has the same bottom. {_hint(corpus)}",
        widget=in_widget(corpus, context=spec.context, word=ratios[0].token),
    )


def _factor_steps(corpus: Corpus, key: NumberKey) -> list[str]:
    ratios = _ratios(key, "text")
    return [*_size_step(ratios[0]), *(_factor(corpus, ratio) for ratio in ratios)]


def _asking(what: str, corpus: Corpus, key: NumberKey) -> str:
    assert key.working
    label = corpus.counts.tokenizer.label
    text = " followed by ".join(quoted(label(words), 2000) for words in key.working.sentences)
    return f"Under {model_name(corpus.options)}, what is the {what} of {text}?"


def _scored_in_widget(corpus: Corpus, text: str) -> dict[str, str]:
    """The widget's held-out text is one line, which may not be cut as this one is."""
    line = " </s> ".join(line.strip() for line in text.splitlines() if line.strip())
    same = math.isclose(
        score(corpus.model(), line).perplexity, score(corpus.model(), text).perplexity
    )
    return in_widget(corpus, heldout=line) if same else {}


@kind("sentence-probability")
def sentence_probability(spec: schema.SentenceProbability, corpus: Corpus) -> Question:
    key = text_key(corpus, spec.text, "product", spec.decimals)
    return Question(
        _asking("probability", corpus, key),
        key,
        [*_factor_steps(corpus, key), f"Multiply the factors: {key}."],
        "Write one factor for each predicted token, then multiply. Without <s>, the first word "
        "has no context: use its share of all tokens.",
        widget=_scored_in_widget(corpus, spec.text),
    )


@kind("perplexity")
def perplexity(spec: schema.Perplexity, corpus: Corpus) -> Question:
    key = text_key(corpus, spec.text, "perplexity", spec.decimals)
    steps = _factor_steps(corpus, key)
    if math.isinf(key.value):
        raise LessonError(
            "field text: a factor is 0, so the perplexity is infinite. Use words from the corpus, "
            "and set alpha above 0."
        )
    assert key.working
    return Question(
        _asking("perplexity", corpus, key),
        key,
        [*steps, *perplexity_steps(key.working.factors, key, key.working.length)],
        "Multiply one factor for each predicted token. Then take the m-th root, and invert.",
        widget=_scored_in_widget(corpus, spec.text),
    )
