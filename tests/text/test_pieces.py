"""Sentences encoded together get the ids that they get one at a time."""

import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lesson.text import ids
from lesson.text.ids import Text
from lesson.text.tokens import Tokenizer

AWKWARD = [
    *(
        "a",
        "B",
        "7",
        "ab",
        " ",
        " ",
        " ",
        "  ",
        ".",
        ",",
        "'",
        "’",
        "<unk>",
        "<UNK>",
        "<s>",
        "U.S.",
    ),
    *"\t\n\r\0\x1c\x85\xa0\u2003\u2028\u3000\u200b\u200d\ufeff\xad\u0301\u0600\ud800ΣİéK猫👍🏽",
]
SENTENCES = st.lists(st.lists(st.sampled_from(AWKWARD) | st.characters()).map("".join))
PLAIN = st.lists(st.lists(st.sampled_from(["a", "b", "é", "<unk>"]), min_size=1).map(" ".join))
TOKENIZERS = st.builds(
    Tokenizer,
    st.sampled_from(["words", "spaces", "characters", "bytes"]),
    *[st.booleans()] * 3,
)


def encoded(sentences, tokenizer, shortest, batch):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ids, "_SHORT", shortest)
        patch.setattr(ids, "_BATCH", batch)
        text = Text.of(sentences, tokenizer)
    return text.ids.tolist(), text.vocabulary.tokens


@settings(max_examples=400, derandomize=True, deadline=None)
@given(SENTENCES | PLAIN, TOKENIZERS, st.sampled_from([5, 1000]))
def test_together_equals_one_at_a_time(sentences, tokenizer, batch):
    expected = encoded(sentences, tokenizer, sys.maxsize, sys.maxsize)
    assert encoded(sentences, tokenizer, 0, batch) == expected


@settings(derandomize=True, deadline=None)
@given(st.text("azAZ09unk_'.é²", min_size=1), st.booleans(), st.booleans(), st.booleans())
def test_a_plain_word_is_read_as_the_full_rule_reads_it(word, keep_case, punctuation, first_rule):
    tokenizer = Tokenizer("words", keep_case, punctuation, first_rule)
    assert tokenizer.tokens(word) == tokenizer.tokens(f"{word} ")
