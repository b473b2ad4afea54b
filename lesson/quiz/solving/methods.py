"""Questions on the methods that consult shorter contexts."""

import operator
from typing import NamedTuple

from lesson.corpus.source import Corpus
from lesson.notation import gram, p_of
from lesson.quiz import schema
from lesson.quiz.question import NumberKey, Question, Slip
from lesson.quiz.solving.kinds import kind
from lesson.quiz.solving.wording import in_field, one_token
from lesson.smoothing.interpolation import Interpolation
from lesson.smoothing.model import Step, Tuning
from lesson.smoothing.recursion import Recursive
from lesson.smoothing.stupid_backoff import StupidBackoff
from lesson.support.errors import LessonError, isolated, quoted
from lesson.support.figures import plain
from lesson.tables import tables_of

_CAUSES = {
    "swapped-weights": "The weights were given to the wrong orders.",
    "unweighted": "The estimates were added without their weights.",
    "equal-weights": "The estimates were averaged with equal weights.",
    "highest-only": "That is the highest order alone. Mix in the lower ones.",
    "dropped-term": "That is the first term alone. Add the lower orders.",
    "extra-penalty": "The factor was applied once too often.",
    "no-penalty": "The factor for backing off is missing.",
    "no-backoff": "The longest n-gram is unseen, so go on to a shorter one.",
    "one-penalty": "The factor applies at every step down.",
    "plain-unigram": "That is the word's plain frequency.",
    "occurrences-on-top": "The top counts occurrences, not different words before it.",
    "followers": "The top counts the words after it. Count those before it.",
    "tokens-for-types": "The bottom counts bigram tokens, not different bigrams.",
    "no-discount": "The discount was not taken from the bigram's count.",
    "own-share-only": "That is the discounted share alone. Add the continuation term.",
    "frequency-below": "The lower order uses the word's frequency. Use its continuation count.",
    "one-discount": "The weight holds one discount. Each different follower gives one up.",
    "no-weight": "The continuation probability was added without its weight.",
    "continuation-only": "That is the continuation probability alone.",
}


class _Term(NamedTuple):
    value: float
    shown: str


def _slip(name: str, value: float, arithmetic: str = "") -> Slip:
    return Slip(name, value, _CAUSES[name], arithmetic)


def _steps(model: Recursive, context: str, token: str) -> list[Step]:
    """The recursion, highest order first."""
    if token not in model.counts.vocabulary or not (steps := model.steps(context, token)):
        raise LessonError(f"field word: {quoted(token)} is not in V. Choose one from the corpus.")
    return steps[::-1]


@kind("interpolation")
def interpolated(spec: schema.Interpolated, corpus: Corpus) -> Question:
    weights, token = spec.weights, one_token(corpus, spec.word)
    if corpus.convention.unknown:
        raise LessonError("field convention: these weights leave nothing for <unk>. Use textbook.")
    with in_field("weights"):
        tuning = Tuning(weights=weights)
        model = Interpolation(corpus.counts, len(weights), corpus.convention, tuning)
    steps, tokenizer = _steps(model, spec.context, token), corpus.counts.tokenizer
    if len(steps) < len(weights) or not steps[0].total:
        raise LessonError(
            f"field context: the {gram(len(weights))} probability is undefined (0/0). "
            f"Give {len(weights) - 1} tokens that the corpus continues."
        )
    shares = [step.count / step.total for step in steps]
    slips = [
        _slip("swapped-weights", sum(map(operator.mul, weights[::-1], shares))),
        _slip("unweighted", sum(shares)),
        _slip("equal-weights", sum(shares) / len(shares)),
        _slip("highest-only", shares[0]),
        _slip("dropped-term", weights[0] * shares[0]),
    ]
    key = NumberKey(steps[0].value, spec.decimals, slips=slips)
    terms = [f"{plain(w)} × {s.count}/{s.total}" for w, s in zip(weights, steps, strict=True)]
    named = [f"{plain(w)} for the {gram(len(weights) - place)}" for place, w in enumerate(weights)]
    each = [f"{p_of(token, s.context, tokenizer)} = {s.count}/{s.total}" for s in steps]
    return Question(
        f"Interpolate the unsmoothed estimates, with weights {', '.join(named)}. "
        f"What is {p_of(token, steps[0].context, tokenizer)}?",
        key,
        [*(f"Unsmoothed, {estimate}." for estimate in each), f"{' + '.join(terms)} = {key}."],
        "Work out each order's fraction by itself. The unigram's bottom is every predicted token.",
    )


@kind("stupid-backoff")
def backed_off(spec: schema.BackedOff, corpus: Corpus) -> Question:
    model = StupidBackoff(corpus.counts, corpus.options.fixed_n, corpus.convention)
    token, label = one_token(corpus, spec.word), corpus.counts.tokenizer.label
    steps, factor = _steps(model, spec.context, token), model.unseen_weight
    misses = next((place for place, step in enumerate(steps) if step.count), None)
    if misses is None:
        raise LessonError(f"field word: {quoted(token)} never occurs. Choose one from the corpus.")
    found, value = steps[misses], steps[0].value
    slips = [_slip("extra-penalty", value * factor)]
    if misses:
        slips += [_slip("no-penalty", found.own, found.own_working), _slip("no-backoff", 0)]
    if misses > 1:
        slips.append(_slip("one-penalty", found.own * factor))
    key = NumberKey(value, spec.decimals, slips=slips)
    lines = [
        f"{quoted(label([*step.context, token]))} never occurs: drop a word, × {factor}."
        for step in steps[:misses]
    ]
    lines.append(f"{quoted(label([*found.context, token]))} does occur: {found.own_working}.")
    return Question(
        f"A {gram(model.n)} model uses stupid back-off with the factor {factor}. What score "
        f"does it give {quoted(label([token]))} after {quoted(label(steps[0].context))}?",
        key,
        [*lines, f"The score is {f'{factor} × ' * misses}{found.own_working} = {key}."],
        "Find the longest n-gram that occurs. Each word dropped on the way costs the factor.",
    )


@kind("continuation")
def continuation(spec: schema.Continuation, corpus: Corpus) -> Question:
    tables, start, end = tables_of(corpus.counts), corpus.convention.start, corpus.convention.end
    token, label = one_token(corpus, spec.word), corpus.counts.tokenizer.label
    [token_id] = tables.vocabulary.ids([token])
    different = tables.continuations(1, start, end)
    plain_counts = tables.counted(1, start, end)
    if not plain_counts[token_id] or not different.any():
        raise LessonError(f"field word: {quoted(token)} ends no bigram. Choose one that does.")
    count, total = int(different[token_id]), int(different.sum())
    bigrams = tables.counted(2, start, end)
    rows = ((tables.table(2).tokens == token_id) & (bigrams > 0)).nonzero()[0].tolist()
    before = ", ".join(isolated(label(tables.ngram(2, row)[:1])) for row in rows[:20])
    after = 0 if token == "</s>" else len(corpus.counts.match([token_id]).followers(end).ids)
    wrong = {
        "plain-unigram": (int(plain_counts[token_id]), int(plain_counts.sum())),
        "occurrences-on-top": (int(plain_counts[token_id]), total),
        "followers": (after, total),
        "tokens-for-types": (count, int(bigrams.sum())),
    }
    slips = [_slip(name, top / below, f"{top}/{below}") for name, (top, below) in wrong.items()]
    key = NumberKey(count / total, spec.decimals, slips=slips)
    return Question(
        f"What is the Kneser-Ney continuation probability of {quoted(label([token]))}?",
        key,
        [
            f"Different tokens that stand before it: {count} ({before or 'none'}).",
            f"Different bigrams in the corpus: {total}.",
            f"The continuation probability is {count}/{total} = {key}.",
        ],
        "Of all the different bigrams, what share ends in this word?",
    )


@kind("kneser-ney")
def kneser_ney(spec: schema.KneserNey, corpus: Corpus) -> Question:
    """As textbooks set it: a bigram model whose lower order is not discounted in its turn."""
    counts, start, end = corpus.counts, corpus.convention.start, corpus.convention.end
    token, d = one_token(corpus, spec.word), spec.discount
    ratio = corpus.options.changed(n=2).add_alpha(counts).ratio(spec.context, token)
    if not (ratio.context and ratio.context_count):
        raise LessonError("field context: nothing follows it. Choose one the corpus continues.")
    tables, [token_id] = tables_of(counts), counts.vocabulary.ids([token])
    different, plain_counts = tables.continuations(1, start, end), tables.counted(1, start, end)
    if not plain_counts[token_id]:
        raise LessonError(f"field word: {quoted(token)} never occurs. Choose one from the corpus.")
    count, total = ratio.count, ratio.context_count
    followers = len(counts.match(counts.vocabulary.ids(ratio.context)).followers(end).ids)

    def share(top: int, bottom: int) -> _Term:
        return _Term(top / bottom, f"{top}/{bottom}")

    def mixed(own: _Term, weight: _Term, lower: _Term) -> _Term:
        shown = f"{own.shown} + {weight.shown} × {lower.shown}"
        return _Term(own.value + weight.value * lower.value, shown)

    own = _Term((count - d) / total, f"({count} − {plain(d)})/{total}") if count else _Term(0, "0")
    weight = _Term(d * followers / total, f"{plain(d)} × {followers}/{total}")
    lower = share(int(different[token_id]), int(different.sum()))
    frequency = share(int(plain_counts[token_id]), int(plain_counts.sum()))
    wrong = {
        "own-share-only": own,
        "frequency-below": mixed(own, weight, frequency),
        "one-discount": mixed(own, _Term(d / total, f"{plain(d)}/{total}"), lower),
        "no-weight": _Term(own.value + lower.value, f"{own.shown} + {lower.shown}"),
    }
    if count:
        wrong["no-discount"] = mixed(share(count, total), weight, lower)
        wrong["continuation-only"] = lower
    right = mixed(own, weight, lower)
    slips = [_slip(name, *term) for name, term in wrong.items()]
    key = NumberKey(right.value, spec.decimals, slips=slips)
    context, word = (quoted(counts.tokenizer.label(each)) for each in (ratio.context, [token]))
    asked = p_of(token, ratio.context, counts.tokenizer)
    return Question(
        f"A bigram model uses interpolated Kneser-Ney with the discount {plain(d)}. Its lower "
        f"order is the continuation probability, with no discount. What is {asked}?",
        key,
        [
            f"Times that {context} is followed by a token: {total}; by {word}: {count}. "
            f"The bigram's own share is {own.shown}.",
            f"Different tokens after {context}: {followers}. Each gives up the discount, so the "
            f"weight is {weight.shown}.",
            f"The share of the different bigrams that end in {word} is {lower.shown}.",
            f"{asked} = {right.shown} = {key}.",
        ],
        "Take the discount from the count. Share out all that was taken from this context by "
        "continuation probability.",
    )
