"""What courses disagree on: the markers, the size of V, and the length in perplexity."""

from dataclasses import dataclass
from typing import Literal

ConventionName = Literal["wiki", "exam", "textbook", "open"]
VocabularyRule = Literal["predicted", "words", "markers"]
LengthRule = Literal["predicted", "words", "padded"]

VOCABULARY_RULES: dict[VocabularyRule, str] = {
    "predicted": "every token that can come next",
    "words": "the words alone",
    "markers": "the words and both markers",
}
LENGTH_RULES: dict[LengthRule, str] = {
    "predicted": "the tokens scored",
    "words": "the words alone",
    "padded": "the tokens scored and one <s> a sentence",
}


@dataclass(frozen=True)
class Convention:
    start: bool = True  # <s> opens each sentence: a context, never predicted
    end: bool = True  # </s> closes each sentence, and is predicted
    unknown: bool = True  # <unk> stands for every word outside the training text
    vocabulary: VocabularyRule = "predicted"
    length: LengthRule = "predicted"

    def vocabulary_size(self, words: int) -> int:
        """|V|, for a corpus with this many different words."""
        extra = {"predicted": self.end + self.unknown, "words": 0, "markers": 2}
        return words + extra[self.vocabulary]

    def text_length(self, words: int, sentences: int) -> int:
        """The m of perplexity."""
        extra = {"predicted": self.end, "words": 0, "padded": self.end + 1}
        return words + sentences * extra[self.length]

    def in_words(self, unit: str = "word") -> str:
        """
        >>> PRESETS["wiki"].in_words("byte")
        'Sentences have no start or end markers. The vocabulary V is the different bytes.'
        """
        markers = {
            (False, False): "Sentences have no start or end markers.",
            (True, False): "Each sentence starts with <s>, and has no end marker.",
            (False, True): "Each sentence ends with </s>, and has no start marker.",
            (True, True): "Each sentence starts with <s> and ends with </s>.",
        }[self.start, self.end]
        extra = [name for name, used in (("</s>", self.end), ("<unk>", self.unknown)) if used]
        members = f", with {' and '.join(extra)}" if extra else ""
        parts = [markers, f"The vocabulary V is the different {unit}s{members}."]
        if self.vocabulary != "predicted":
            parts.append(f"|V| counts {VOCABULARY_RULES[self.vocabulary]}.")
        if self.length != "predicted":
            parts.append(f"Perplexity's m counts {LENGTH_RULES[self.length]}.")
        return " ".join(parts)

    def __str__(self) -> str:
        """
        >>> print(PRESETS["exam"])
        exam: <s> but no </s>; V is the tokens seen
        """
        markers = {
            (False, False): "no <s> or </s>",
            (True, False): "<s> but no </s>",
            (False, True): "</s> but no <s>",
            (True, True): "<s> and </s>",
        }[self.start, self.end]
        members = [
            "the tokens seen",
            *(["</s>"] if self.end else []),
            *(["<unk>"] if self.unknown else []),
        ]
        parts = [markers, "V is " + " + ".join(members)]
        if self.vocabulary != "predicted":
            parts.append(f"|V| counts {VOCABULARY_RULES[self.vocabulary]}")
        if self.length != "predicted":
            parts.append(f"m counts {LENGTH_RULES[self.length]}")
        name = next((name for name, preset in PRESETS.items() if preset == self), "custom")
        return f"{name}: {'; '.join(parts)}"


PRESETS: dict[ConventionName, Convention] = {
    "wiki": Convention(start=False, end=False, unknown=False),
    "exam": Convention(start=True, end=False, unknown=False),
    "textbook": Convention(start=True, end=True, unknown=False),
    "open": Convention(start=True, end=True, unknown=True),
}
