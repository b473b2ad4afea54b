"""Questions on a table of bigram counts that comes without its corpus."""

import math
import re
import string
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from lesson.counts.notation import p_of
from lesson.models.smoothing.add_alpha import Ratio
from lesson.models.smoothing.model import checked_alpha
from lesson.quiz import schema
from lesson.quiz.count_table import CountTable, read_table, with_plain_markers
from lesson.quiz.question import NumberKey, Question
from lesson.quiz.solving.kinds import kind
from lesson.quiz.solving.wording import count_lines, factor_line, in_field, solution_of
from lesson.quiz.workings import MAX_FACTORS, AdjustedCount, Factors
from lesson.support.errors import LessonError, isolated, quoted
from lesson.support.figures import plain
from lesson.text.tokens import END_MARKER, START_MARKER


@kind("table")
def from_table(spec: schema.GivenTable) -> Question:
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
    asks: schema.TableAsks,
    context: str = "",
    word: str = "",
    text: str = "",
    alpha: float = 0.0,
    decimals: int | None = None,
) -> Question:
    """A probability or an adjusted count needs `context` and `word`; the others need `text`."""
    if checked_alpha(alpha) and not table.vocabulary_size:
        raise LessonError("Smoothing needs |V|. Add a line such as V = 1446 to the table.")
    of_text = asks in ("product", "perplexity")
    if not (of_text or (context.strip() and word.strip())):
        raise LessonError("Give a context and a word: a row and a column of the table.")
    tokens = _sentence(table, text) if of_text else [context.split()[-1], word.strip()]
    pairs = [pair for pair in pairwise(tokens) if pair != (END_MARKER, START_MARKER)]
    if not (ratios := [_ratio(table, *pair, Fraction(str(alpha))) for pair in pairs]):
        raise LessonError("One word makes no bigram. Give at least two.")
    if asks == "adjusted":
        question = _adjusted(table, ratios[0], decimals)
    else:
        question = _of_factors(Factors.of_ratios(asks, ratios, table), tokens, decimals)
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


def _sentence(table: CountTable, text: str) -> list[str]:
    """Its words, with the markers that the table has."""
    tokens = re.sub(r"</?s>", r" \g<0> ", with_plain_markers(text)).split()
    if not 0 < len(tokens) <= MAX_FACTORS:
        raise LessonError(f"Give a sentence of 1 to {MAX_FACTORS} words.")
    if START_MARKER in table.contexts and tokens[0] != START_MARKER:
        tokens.insert(0, START_MARKER)
    if END_MARKER in table.words and tokens[-1] != END_MARKER:
        tokens.append(END_MARKER)
    return tokens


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


def _of_factors(work: Factors, tokens: list[str], decimals: int | None) -> Question:
    key = NumberKey(work.value, decimals, working=work)
    if work.asks == "probability":
        asked = p_of(work.ratios[0].token, work.ratios[0].context)
        hint = "The context is the row. Its unigram count goes below."
        return Question(f"what is {asked}?", key, solution_of(work, key), hint)
    if work.asks == "perplexity" and not all(work.factors):
        raise LessonError("A factor is 0, so the perplexity is infinite. Set α above 0.")
    if work.asks == "product" and all(work.factors) and math.prod(work.factors) < 1e-300:
        raise LessonError("The sentence's probability is below 10⁻³⁰⁰. Shorten it.")
    unscored = "The table has no row for <s>, so the first word is not scored. "
    return Question(
        f"what is the {work.asks.replace('product', 'probability')} of "
        f"{quoted(' '.join(tokens), 2000)}?",
        key,
        solution_of(work, key),
        "Write one factor for each pair of neighbours. The earlier word is the row.",
        f"{'' if tokens[0] == START_MARKER else unscored}Each bigram gives one factor.",
    )


def _adjusted(table: CountTable, ratio: Ratio, decimals: int | None) -> Question:
    total, share = ratio.context_count, ratio.numerator / ratio.denominator
    key = NumberKey(share * total, decimals, working=AdjustedCount(ratio, table))
    scaled = f"{plain(ratio.numerator)}/{plain(ratio.denominator)} × {total:,}"
    return Question(
        f"what is the adjusted count of {quoted(f'{ratio.context[0]} {ratio.token}')}?",
        key,
        [*count_lines(ratio), f"{factor_line(ratio)}.", f"The adjusted count is {scaled} = {key}."],
        "Find the smoothed probability, then multiply it by the context's unigram count.",
    )
