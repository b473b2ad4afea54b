"""Questions on a table of bigram counts that comes without its corpus."""

import math
import re
import string
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import Field

from lesson.notation import p_of
from lesson.quiz.count_table import CountTable, read_table, with_plain_markers
from lesson.quiz.question import NumberKey, Question, Slip, Working
from lesson.quiz.schema import Numeric, Words
from lesson.quiz.solving.kinds import kind
from lesson.quiz.solving.wording import fraction, in_field, perplexity_steps
from lesson.smoothing.add_alpha import Ratio
from lesson.smoothing.model import checked_alpha
from lesson.support.errors import LessonError, isolated, quoted
from lesson.support.figures import plain
from lesson.text.tokens import END_MARKER, START_MARKER

Asks = Literal["probability", "adjusted", "product", "perplexity"]
MAX_WORDS = 200


class GivenTable(Numeric):
    table: Words
    asks: Asks = "probability"
    context: str = ""
    word: str = ""
    text: str = ""
    alpha: Annotated[float, Field(ge=0)] = 0
    vocabulary_size: Annotated[int, Field(ge=1)] | None = None


@kind("table")
def from_table(spec: GivenTable) -> Question:
    if spec.text and spec.asks in ("probability", "adjusted"):
        raise LessonError('field asks: a text needs "product" or "perplexity". Choose one.')
    with in_field("table"):
        table = read_table(spec.table, spec.vocabulary_size)
        asked = spec.context, spec.word, spec.text
        question = table_question(table, spec.asks, *asked, spec.alpha, spec.decimals)
    if spec.prompt and spec.alpha:  # the author's prompt replaces ours, which gave α
        return replace(question, corpus=[*question.corpus, f"α = {plain(spec.alpha)}"])
    return question


def table_question(
    table: CountTable,
    asks: Asks,
    context: str = "",
    word: str = "",
    text: str = "",
    alpha: float = 0.0,
    decimals: int | None = None,
) -> Question:
    """A probability or an adjusted count needs `context` and `word`; the others need `text`."""
    if checked_alpha(alpha) and not table.vocabulary_size:
        raise LessonError("Smoothing needs |V|. Add a line such as V = 1446 to the table.")
    exact = Fraction(str(alpha))
    if asks in ("product", "perplexity"):
        question = _of_text(
            table, "product" if asks == "product" else "perplexity", text, exact, decimals
        )
    elif not (context.strip() and word.strip()):
        raise LessonError("Give a context and a word: a row and a column of the table.")
    else:
        ratio = _ratio(table, context.split()[-1], word.strip(), exact)
        question = (_adjusted if asks == "adjusted" else _probability)(table, ratio, decimals)
    size = f"α = {plain(alpha)} and |V| = {table.vocabulary_size or 0:,}"
    prompt = f"From the table, with {size if alpha else 'no smoothing'}, {question.prompt}"
    return replace(question, prompt=prompt, corpus=_lines(table))


def _lines(table: CountTable) -> list[str]:
    """The table in words, which every page and export can show."""

    def listed(counts: dict[str, int]) -> str:
        return ", ".join(f"{isolated(word)} {count}" for word, count in counts.items())

    lines = [f"After {isolated(context)}: {listed(row)}" for context, row in table.bigrams.items()]
    lines.append(f"Unigram counts: {listed(table.unigrams)}")
    return [*lines, f"|V| = {table.vocabulary_size:,}"] if table.vocabulary_size else lines


def _among(names: Collection[str], typed: str, line: str) -> str:
    for spelling in (with_plain_markers(typed), typed.strip(string.punctuation + "“”")):
        alike = [name for name in names if name.casefold() == spelling.casefold()]
        if spelling in alike or len(alike) == 1:
            return spelling if spelling in alike else alike[0]
    listed = quoted(", ".join(names), 200)
    raise LessonError(f"The table has no {line} {quoted(typed)}. Its {line}s are {listed}.")


def _ratio(table: CountTable, context: str, word: str, alpha: Fraction) -> Ratio:
    context, word = _among(table.contexts, context, "row"), _among(table.words, word, "column")
    if context not in table.unigrams:
        raise LessonError(f"The unigram count of {quoted(context)} is missing. Add it.")
    counts = table.bigrams[context][word], table.unigrams[context]
    ratio = Ratio((context,), (context,), word, *counts, alpha, table.vocabulary_size or 0)
    if ratio.value is None:
        raise LessonError(
            f"{p_of(word, [context])} is undefined (0/0), as {quoted(context)} has a count of 0. "
            "Set α above 0."
        )
    return ratio


def _misreadings(
    table: CountTable, ratios: Sequence[Ratio], result: Callable[[list[float]], float]
) -> Iterator[Slip]:
    """The slips that only a table invites."""
    rows, unigrams = table.bigrams, table.unigrams
    misread: dict[tuple[str, str], Callable[[Ratio], Ratio]] = {
        ("row-sum", "The bottom is the sum of the row. Use the context's unigram count."): (
            lambda r: replace(r, context_count=sum(rows[r.context[0]].values()))
        ),
        ("divided-by-word", "The bottom is the count of the predicted word. Use the context's."): (
            lambda r: replace(r, context_count=unigrams[r.token])
        ),
        ("reversed", "The row and the column have changed places. The context is the row."): (
            lambda r: replace(r, count=rows[r.token][r.context[0]], context_count=unigrams[r.token])
        ),
        ("wrong-cell", "The top comes from the mirrored cell. The context is the row."): (
            lambda r: replace(r, count=rows[r.token][r.context[0]])
        ),
        ("table-for-v", "|V| was taken as the number of words in the table. Use the |V| given."): (
            lambda r: replace(r, vocabulary_size=len(table.words))
        ),
    }
    for (name, cause), change in misread.items():
        try:
            theirs = [change(ratio) for ratio in ratios]
        except KeyError:  # the table lacks the number that this slip would read
            continue
        values = [ratio.value for ratio in theirs]
        if None not in values and values != [ratio.value for ratio in ratios]:
            yield Slip(name, result([float(value or 0) for value in values]), cause)


def _counts_step(ratio: Ratio) -> str:
    return (
        f"Row {quoted(ratio.context[0])}, column {quoted(ratio.token)} holds {ratio.count:,}. "
        f"The unigram count of {quoted(ratio.context[0])} is {ratio.context_count:,}."
    )


def _factor(ratio: Ratio) -> str:
    return f"{p_of(ratio.token, ratio.context)} = {fraction(ratio)}"


def _probability(table: CountTable, ratio: Ratio, decimals: int | None) -> Question:
    value = ratio.numerator / ratio.denominator
    working = Working("probability", [float(value)], ratios=[ratio])
    slips = list(_misreadings(table, [ratio], working.result))
    key = NumberKey(value, decimals, working=working, slips=slips)
    return Question(
        f"what is {p_of(ratio.token, ratio.context)}?",
        key,
        [_counts_step(ratio), f"{_factor(ratio)} = {key}."],
        "The context is the row. Its unigram count goes below.",
    )


def _adjusted(table: CountTable, ratio: Ratio, decimals: int | None) -> Question:
    total, share = ratio.context_count, ratio.numerator / ratio.denominator
    top = float(ratio.numerator)
    slips = [
        Slip("not-scaled", float(share), "That is the probability. Multiply it by c(context)."),
        Slip("not-normalised", top, "That is the count plus α. Scale it to keep the row's total."),
        Slip("unsmoothed", ratio.count, "No smoothing was applied: that is the raw count."),
        Slip(
            "alpha-once", top * total / float(total + ratio.alpha), "α was added below only once."
        ),
        *_misreadings(table, [ratio], lambda factors: factors[0] * total),
    ]
    if ratio.count:
        cause = "That is the discount: the adjusted count over the raw one."
        slips.append(Slip("discount", float(share * total / ratio.count), cause))
    key = NumberKey(share * total, decimals, slips=slips)
    scaled = f"{plain(ratio.numerator)}/{plain(ratio.denominator)} × {total:,}"
    return Question(
        f"what is the adjusted count of {quoted(f'{ratio.context[0]} {ratio.token}')}?",
        key,
        [_counts_step(ratio), f"{_factor(ratio)}.", f"The adjusted count is {scaled} = {key}."],
        "Find the smoothed probability, then multiply it by the context's unigram count.",
    )


def _of_text(
    table: CountTable,
    asks: Literal["product", "perplexity"],
    text: str,
    alpha: Fraction,
    decimals: int | None,
) -> Question:
    tokens = re.sub(r"</?s>", r" \g<0> ", with_plain_markers(text)).split()
    if not 0 < len(tokens) <= MAX_WORDS:
        raise LessonError(f"Give a sentence of 1 to {MAX_WORDS} words.")
    if START_MARKER in table.contexts and tokens[0] != START_MARKER:
        tokens.insert(0, START_MARKER)
    if END_MARKER in table.words and tokens[-1] != END_MARKER:
        tokens.append(END_MARKER)
    pairs = [pair for pair in pairwise(tokens) if pair != (END_MARKER, START_MARKER)]
    if not (ratios := [_ratio(table, context, word, alpha) for context, word in pairs]):
        raise LessonError("One word makes no bigram. Give at least two.")
    factors = [float(ratio.numerator / ratio.denominator) for ratio in ratios]
    working = Working(asks, factors, len(factors), ratios)
    if asks == "perplexity" and not all(factors):
        raise LessonError("A factor is 0, so the perplexity is infinite. Set α above 0.")
    if asks == "product" and all(factors) and math.prod(factors) < 1e-300:
        raise LessonError("The sentence's probability is below 10⁻³⁰⁰. Shorten it.")
    slips = list(_misreadings(table, ratios, working.result))
    key = NumberKey(working.result(factors), decimals, working=working, slips=slips)
    last = [f"Multiply the factors: {key}."]
    if asks == "perplexity":
        last = perplexity_steps(factors, key, len(factors))
    unscored = "The table has no row for <s>, so the first word is not scored. "
    return Question(
        f"what is the {'probability' if asks == 'product' else asks} of "
        f"{quoted(' '.join(tokens), 2000)}?",
        key,
        [*map(_factor, ratios), *last],
        "Write one factor for each pair of neighbours. The earlier word is the row.",
        f"{'' if tokens[0] == START_MARKER else unscored}Each bigram gives one factor.",
    )
