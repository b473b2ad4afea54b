"""Choosing among sentences: the likeliest wins, and only the factors that differ can decide."""

import operator
from collections import Counter
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from lesson.models.scoring import Score, score
from lesson.models.smoothing.model import Model
from lesson.support.memo import cached_on_owner
from lesson.text.ids import Floats, Text
from lesson.topics.uses import comparing

_PAIRS = "from form, their there, than then, to too, peace piece, know no, by buy, right write"
_MISTAKEN_FOR = dict(pair.split()[::way] for pair in _PAIRS.split(", ") for way in (1, -1))


class Candidate(NamedTuple):
    text: str
    scored: Score
    share: float  # of all the candidates' probability
    deciding: list[int]  # the factors that some other candidate lacks


def ngrams_of(scored: Score) -> list[tuple[str, ...]]:
    """Each factor's context and token."""
    reach = scored.model.n or 0
    return [(*scored.model.history(before), token)[-reach:] for before, token in scored.tokens()]


def ranked(model: Model, texts: Sequence[str]) -> list[Candidate]:
    """The likeliest first. The model must give every text some probability."""
    results = comparing.ranked([model], texts)
    grams_of = [ngrams_of(result.score) for result in results]
    shared = reduce(operator.and_, map(Counter, grams_of))
    found = []
    for (_, text, scored, share), own in zip(results, grams_of, strict=True):
        deciding = [at for at, gram in enumerate(own) if own[: at + 1].count(gram) > shared[gram]]
        found.append(Candidate(text, scored, share or 0, deciding))
    return found


class Swaps(NamedTuple):
    """Held-out sentences, each against itself with one word mistaken for another."""

    tried: int
    right: list[int]  # how many each model chose rightly
    rescued: tuple[str, str] | None  # the shortest that only a longer n-gram's count got right


@cached_on_owner(2)
def swaps(heldout: Text, shorter: Model, longer: Model) -> Swaps:
    pairs = [
        (" ".join(words), " ".join([*words[:at], _MISTAKEN_FOR[word], *words[at + 1 :]]))
        for words in sorted(heldout.sentences(), key=len)
        for at, word in enumerate(words)
        if word in _MISTAKEN_FOR
    ]
    text = Text.of([sentence for pair in pairs for sentence in pair], heldout.tokenizer)
    leads = [-np.diff(_by_sentence(score(model, text)))[::2] for model in (shorter, longer)]
    mended = (pairs[at] for at in np.flatnonzero((leads[0] < 0) & (leads[1] > 0)))
    rescued = next((pair for pair in mended if _wins_by_a_count(longer, pair)), None)
    return Swaps(len(pairs), [int((lead > 0).sum()) for lead in leads], rescued)


def _wins_by_a_count(model: Model, texts: Sequence[str]) -> bool:
    winner = ranked(model, texts)[0]
    grams = (ngrams_of(winner.scored)[factor] for factor in winner.deciding)
    return any(len(gram) == model.n and times_seen(model, gram) > 1 for gram in grams)


def times_seen(model: Model, gram: Sequence[str]) -> int:
    return model.counts.match(model.counts.exact_ids(gram)).count


def _by_sentence(scored: Score) -> Floats:
    return np.add.reduceat(scored.log10s, np.searchsorted(scored.places, scored.text.starts))
