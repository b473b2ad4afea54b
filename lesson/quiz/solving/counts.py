"""Questions answered by counting alone."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from lesson.corpus.source import Corpus
from lesson.counts.concordance import places_of
from lesson.counts.conventions import Convention
from lesson.counts.notation import gram
from lesson.counts.tables import tables_of
from lesson.models.smoothing.model import Prediction
from lesson.quiz import schema
from lesson.quiz.question import Choice, ChoiceKey, NumberKey, Question
from lesson.quiz.solving.kinds import kind
from lesson.quiz.solving.wording import in_widget, one_token
from lesson.quiz.workings import SuffixLength, Tally
from lesson.support.errors import LessonError, isolated, quoted
from lesson.support.figures import counted
from lesson.text.tokens import END_MARKER, START_MARKER


def _why_never(
    tokens: Sequence[str], corpus: Corpus, convention: Convention, followed: bool = False
) -> str | None:
    """Why the convention never counts these tokens, if so. The stored text has both markers."""
    for marker, used in ((START_MARKER, convention.start), (END_MARKER, convention.end)):
        if marker in tokens and not used:
            return f"This convention has no {marker}."
    if START_MARKER in tokens[1:] or END_MARKER in (tokens if followed else tokens[:-1]):
        return "No n-gram goes on past the end of a sentence."
    for token in tokens:
        if token not in corpus.counts.vocabulary:
            return f"{quoted(corpus.counts.tokenizer.label([token]))} is not in the corpus."
    return None


@kind("count")
def count(spec: schema.Count, corpus: Corpus) -> Question:
    if corpus.convention.count_start or corpus.convention.pad_start or corpus.convention.pad_end:
        raise LessonError("field convention: a count has one marker at each end. Use textbook.")
    if spec.ngram:
        return _one_ngram(spec.ngram, corpus)
    tables, convention = tables_of(corpus.counts), corpus.convention
    label = corpus.counts.tokenizer.label
    context = corpus.counts.tokenizer.typed(spec.context or "")
    n = len(context) + 1 if spec.context else corpus.options.fixed_n or 2
    match = corpus.counts.match(tables.vocabulary.ids(context))

    @cache
    def tokens_and_types(start: bool, end: bool) -> tuple[int, int]:
        if _why_never(context, corpus, Convention(start, end), followed=True):
            return 0, 0
        counts = match.followers(end).counts if context else tables.counted(n, start, end)
        return int(counts.sum()), int(np.count_nonzero(counts))

    def answer(theirs: Convention) -> int:
        return tokens_and_types(theirs.start, theirs.end)[spec.distinct]

    never = _why_never(context, corpus, convention, followed=True)
    tokens, types = tokens_and_types(convention.start, convention.end)
    # Small counts often match by chance, so a convention that no course has is not blamed.
    work = Tally(convention, lambda c: None if c.end > c.start else answer(c))
    if spec.distinct:
        work = work._replace(tokens=tokens)
    else:
        ends_sentences = context and not never and match.count != tokens
        work = work._replace(
            types=types, with_sentence_ends=match.count if ends_sentences else None
        )
    key = NumberKey(answer(convention), is_count=True, working=work)
    things = f"different {gram(n)}s" if spec.distinct else f"{gram(n)} tokens"
    if context:
        prompt = f"How many {things} begin with {quoted(label(context))}?"
        steps = [never or _followers_step(corpus.model(n=n).next(context))]
    else:
        prompt = f"How many {things} does the corpus hold?"
        counts = tables.counted(n, convention.start, convention.end)
        rows = np.flatnonzero(counts).tolist()
        listed = [f"{isolated(label(tables.ngram(n, row)))} ({counts[row]})" for row in rows[:40]]
        steps = [f"The {gram(n)}s, with their counts: {_listing(listed, len(rows))}."]
    steps.append(f"That is {counted(tokens, 'token')}, of {types:,} different {gram(n)}s.")
    shown = context and not (never or spec.distinct)
    typed = corpus.counts.tokenizer.typeable(context)
    return Question(
        prompt,
        key,
        [*steps, f"The answer is {key}."],
        "Go through one sentence at a time. A marker counts as a token.",
        widget=in_widget(corpus, n, alpha=0, context=typed) if shown else {},
    )


def _one_ngram(ngram: str, corpus: Corpus) -> Question:
    tokenizer, convention = corpus.counts.tokenizer, corpus.convention
    tokens = tokenizer.typed(ngram)
    if not tokens:
        raise LessonError("field ngram: it holds no token. Give one or more words.")
    match = corpus.counts.find(ngram)

    def answer(theirs: Convention) -> int:
        return 0 if _why_never(tokens, corpus, theirs) else match.count

    never = _why_never(tokens, corpus, convention)
    key = NumberKey(answer(convention), is_count=True, working=Tally(convention, answer))
    places = _listing([place.where for place in places_of(match, 10)], match.count)
    found = f"It occurs in: {places}." if match.count else "It never occurs."
    shown = not never and tokens[-1] != START_MARKER  # the widget counts what can be predicted
    context, word = tokenizer.typeable(tokens[:-1]), tokens[-1]
    return Question(
        f"How many times does {quoted(tokenizer.label(tokens))} occur?",
        key,
        [never or found, f"The count is {key}."],
        "The words must stand side by side, in this order, within one sentence.",
        widget=in_widget(corpus, len(tokens), alpha=0, context=context, word=word) if shown else {},
    )


def _listing(items: list[str], total: int) -> str:
    return "; ".join(items) + (f"; and {total - len(items):,} more" if total > len(items) else "")


def _followers_step(prediction: Prediction) -> str:
    label = prediction.model.counts.tokenizer.label
    seen = [
        f"{isolated(label([row.token]))} ({row.count})" for row in prediction.top(12) if row.count
    ]
    listed = _listing(seen, int(np.count_nonzero(prediction.counts))) or "nothing"
    if not prediction.context:
        return f"With no context, the counts are: {listed}."
    return f"{quoted(label(prediction.context))} is followed by: {listed}."


@kind("likeliest")
def likeliest(spec: schema.Likeliest, corpus: Corpus) -> Question:
    prediction = corpus.model().next(spec.context)
    tokenizer, most = corpus.counts.tokenizer, prediction.counts.max()
    if not most:
        raise LessonError("field context: nothing ever follows it. Choose one from the corpus.")
    best = corpus.counts.vocabulary.spell(prediction.ids[prediction.counts == most].tolist())
    tokens = list(dict.fromkeys(one_token(corpus, word, "choices") for word in spec.choices))
    if len(best) > 1 and not spec.accept_ties:
        raise LessonError(
            f"field context: {' and '.join(map(quoted, best[:3]))} tie, and the question has one "
            "key. Choose another context, or set accept_ties = true."
        )
    if not set(best) & set(tokens):
        raise LessonError(
            f"field choices: the likeliest word, {quoted(best[0])}, is missing. Add it."
        )
    seen = corpus.counts.vocabulary.spell(prediction.ids[prediction.counts > 0].tolist())

    def choice(token: str) -> Choice:
        shown, context = tokenizer.label([token]), quoted(tokenizer.label(prediction.context))
        if token in best:
            return Choice(shown, True)
        verb = f"follows {context}" if prediction.context else "occurs"
        how = f"{verb}, but less often than another" if token in seen else f"never {verb}"
        return Choice(shown, False, f"{quoted(shown)} {how}.")

    winners = " and ".join(quoted(tokenizer.label([token])) for token in best)
    return Question(
        f"Which token does a {gram(corpus.options.fixed_n or 0)} model find likeliest after "
        f"{quoted(tokenizer.label(tokenizer.typed(spec.context)))}?"
        + (" If several tie, any of them is right." if spec.accept_ties else ""),
        ChoiceKey([choice(token) for token in tokens]),
        [_followers_step(prediction), f"The highest count, {most}, belongs to {winners}."],
        "The bottom of the fraction is the same for every word, so compare the counts.",
        widget=in_widget(corpus, context=spec.context),
    )


@kind("longest-suffix")
def longest_suffix(spec: schema.LongestSuffix, corpus: Corpus) -> Question:
    model, label = corpus.model(n="inf", alpha=0), corpus.counts.tokenizer.label
    history, prediction = model.history(spec.context), model.next(spec.context)
    length = len(prediction.context)
    steps = [
        f"{quoted(label(history[start:]))} never occurs with a token after it."
        for start in range(len(history) - length)
    ]
    return Question(
        f"An unbounded n-gram model is given {quoted(label(history), 200)}. How many tokens long "
        "is the longest suffix that the corpus continues?",
        NumberKey(length, is_count=True, working=SuffixLength(length)),
        [*steps, _followers_step(prediction), f"Its length is {length}."],
        "A suffix ends where the context ends. Drop words from the front until you find it.",
        widget=in_widget(corpus, length + 1, alpha=0, context=spec.context),
    )
