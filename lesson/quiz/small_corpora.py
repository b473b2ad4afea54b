"""Corpora small enough to count by hand: fresh ones, or a sample of the learner's own."""

from random import Random

from lesson.concordance import place_at
from lesson.corpus.source import Corpus, Source
from lesson.options import Options
from lesson.text.files import Document
from lesson.text.ids import FIRST_WORD

HAND_TOKENS = 36

# Who, does what, to what, and when or where. Any choice from each reads as English. Model-written.
_THEMES = [
    "the cook|my aunt|she; bakes|sells|likes; bread|warm bread|the bread|cake; daily|at home",
    "we|they|the children; read|write|like; stories|old stories|the stories|poems; at night",
    "the fox|a fox|a crow; saw|chased|heard; the hen|a mouse|the owl|a hen; today|at dawn",
    "i|we|my friends|you; drink|make|want; tea|green tea|hot tea|coffee; at noon|at home",
    "the girl|a boy|he; kicked|found|lost; the ball|a ball|the red ball|a boot; again|today",
    "the farmer|my uncle|she; grows|picks|sells; apples|red apples|beans|red beans; in town",
    "we|they|the sailors; painted|saw|mended; the boat|a boat|the old boat|the net; today",
    "the band|my sister|he; plays|loves|writes; music|loud music|songs|sad songs; at night",
]


def _corpus(lines: list[str], reading: Options) -> Corpus:
    return Source("practice", [Document("", "\n".join(lines))], options=reading).read()


def fresh_corpus(dice: Random) -> Corpus:
    """Few choices for each slot, so that words and pairs of words recur."""
    who, does, what, where = (slot.split("|") for slot in dice.choice(_THEMES).split("; "))
    slots = [dice.sample(who, 2), dice.sample(does, 2), dice.sample(what, 3), ["", "", *where]]
    lines: dict[str, None] = {}
    for _ in range(dice.choice([4, 5])):
        while (line := " ".join(map(dice.choice, slots)).strip()) in lines:
            pass
        lines[line] = None
    return _corpus(list(lines), Options(split="lines"))


def sample_of(corpus: Corpus, dice: Random) -> Corpus:
    """A small corpus whole; of a larger one, five fragments around one token."""
    counts = corpus.counts.whole
    if counts.word_count <= HAND_TOKENS:
        return corpus
    while (token := int(counts.tokens[dice.randrange(len(counts.tokens))])) < FIRST_WORD - 1:
        pass
    match = counts.match([token])
    rows = dice.sample(range(match.low, match.high), min(5, match.count))
    places = [
        place_at(counts.text, int(counts.suffixes[row]), 1, dice.choice([2, 3])) for row in rows
    ]
    lines = [counts.tokenizer.prose([*p.before, *p.found, *p.after]) for p in places]
    return _corpus(lines, corpus.options.reading.changed(split="lines"))
