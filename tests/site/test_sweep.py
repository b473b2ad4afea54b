"""Every part, under seeded draws of its settings, gives a result or a plain message."""

import os
import random
from urllib.parse import urlencode

import pytest

from lesson.page import settings
from lesson.support.folders import OURS
from lesson.topics.catalogue import parts

TEXTS = ["", "the", "<s>", "the </s>", "<unk> cat", "zebra", "a b c d e f", "?!", "שלום", "1/2"]
CORPORA = ["wiki", "exam", "wasd", "own"]
# Whichever of these a setting accepts are drawn for it.
VALUES = ["0", "1", "2", "3", "5", "6", "0.5", "100", "true", "false", "ids", "counting.concepts"]
SPECIAL = {
    **dict.fromkeys(["corpus", "also", "meant_corpus", "trained_on"], CORPORA),
    **dict.fromkeys(["weights", "hw_weights"], ("", "0.5 0.5", "1 0 0", "0 0 1", "x")),
    "text": ["a", "a b", "a a a a", "a\nb\nc", "<unk> <unk>\na b <unk>", "One. Two three. Four!"],
    "homework": ["a b\nb a c", "the", "a b unigram\na 0 6 10\nb 1 0 8\nV = 40"],
    "candidates": ["the cat\nthe dog", "<s>\n</s>", "a\n<unk>"],
}


def values_for(name):
    schema = settings._TYPES[name].json_schema()
    if name in SPECIAL or (schema == {"type": "string"} and "remove" not in name):
        listed = SPECIAL.get(name, TEXTS + VALUES[-1:])
    else:
        listed = [v for each in schema.get("anyOf", [schema]) for v in each.get("enum", VALUES)]
    return [value for value in listed if not settings.faults({name: value})]


def shows_something(read, **wanted):
    """The reader itself fails on a traceback."""
    print(wanted)
    return read(f"embed?{urlencode(wanted)}").text()


@pytest.mark.parametrize("name", [name for name, part in parts(OURS).items() if part.settings])
def test_no_settings_give_a_traceback(read, name):
    names = parts(OURS)[name].settings
    for seed in range(int(os.environ.get("SWEEP", 10 if os.environ.get("CI") else 6))):
        dice = random.Random(f"{name} {seed}")
        share = dice.choice([0.15, 0.4, 0.9])
        drawn = [each for each in names if each in SPECIAL or dice.random() < share]
        wanted = {each: dice.choice(values_for(each)) for each in drawn}
        assert shows_something(read, part=name, **wanted)


@pytest.mark.parametrize(
    "wanted",
    [
        {"part": "writing", "min_count": "2", "seed": "6"},
        *(
            {"part": name, "corpus": "exam", "min_count": "5"}
            for name, part in parts(OURS).items()
            if part.page == "smoothing"
        ),
    ],
    ids=lambda wanted: wanted["part"],
)
def test_a_corpus_whose_words_are_rare(read, wanted):
    assert shows_something(read, **wanted)


@pytest.mark.parametrize("name", parts(OURS))
def test_every_part_stands_alone(read, name):
    me = read(f"embed?part={name}&corpus=wiki")
    assert me.text(me.part(name)) and not me.select(".problem")
    assert len(me.containers("-part-")) == 1
