"""Text into sentences: the stretches that no n-gram crosses."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Literal

import sentencex

Split = Literal["auto", "lines", "sentences", "documents"]
Layout = Literal["lines", "paragraphs", "wrapped", "documents"]

END_OF_TEXT = "<|endoftext|>"
LAYOUT_NAMES: dict[Layout, str] = {
    "lines": "one sentence a line",
    "paragraphs": "paragraphs of prose",
    "wrapped": "hard-wrapped prose",
    "documents": f"documents, each ending at {END_OF_TEXT}",
}
# Wrapping belongs to one file. Where sentences end must be the same for all that a model meets.
SPLITS: dict[Layout, Split] = {
    "lines": "lines",
    "paragraphs": "sentences",
    "wrapped": "sentences",
    "documents": "documents",
}

_MARKER = re.compile(r"</?s>", re.IGNORECASE)
_STOP = r"[.!?…।॥。！？؟][\"'”’»)\]_*]*"
_ENDS_WITH_STOP = re.compile(_STOP + "$")
# A stop with a space before it marks text that someone has already cut into tokens and lines.
_INNER_STOP = re.compile(rf"(?:(?<=\S){_STOP}\s|[।॥。！？])\s*\S")
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_SAMPLE = 200_000


def layout_of(text: str, split: Split = "auto") -> Layout:
    """Tell how the text is laid out, from its opening."""
    if split in ("lines", "documents"):
        return split
    sample = text[:_SAMPLE].replace(END_OF_TEXT, "\n\n")
    if split == "auto" and _MARKER.match(sample.lstrip()):
        return "lines"
    lines = [line.strip() for line in sample.splitlines()]
    several = sum(len(line) for line in lines if _holds_several_sentences(line))
    stops = several or any(_ENDS_WITH_STOP.search(line) for line in lines)
    if stops and _is_wrapped(lines, has_inner_stops=bool(several)):
        return "wrapped"
    if split == "sentences" or several > 0.2 * sum(map(len, lines)):
        return "paragraphs"
    return "lines"


def _holds_several_sentences(line: str) -> bool:
    return bool(_INNER_STOP.search(line)) and len(_segment(line)) > 1


def _is_wrapped(lines: list[str], has_inner_stops: bool) -> bool:
    """Wrapped lines break in mid-sentence, at a point where the next word would hardly fit."""
    breaks = [(line, below) for line, below in pairwise(lines) if line and below]
    if not breaks:
        return False
    width = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    forced = sum(
        len(line) + 1 + len(below.split(maxsplit=1)[0]) > 0.85 * width
        and not _ENDS_WITH_STOP.search(line)
        for line, below in breaks
    )
    # Without a stop inside any line, only a real margin tells prose from an even list.
    return (20 if has_inner_stops else 50) <= width <= 200 and forced > 0.6 * len(breaks)


def split_sentences(text: str, layout: Layout) -> Iterator[str]:
    """The sentences, without any `<s>`, `</s>` or `<|endoftext|>` typed between them.

    >>> list(split_sentences("Mr. Fox left. He\\nran.", "wrapped"))
    ['Mr. Fox left.', 'He ran.']
    """
    for document in text.split(END_OF_TEXT):
        lines = document.splitlines()
        if layout == "documents":
            pieces = ["\n".join(line.rstrip() for line in lines)]
        elif layout == "lines":
            pieces = lines
        else:
            paragraphs = _paragraphs(lines, layout == "wrapped")
            pieces = [sentence for paragraph in paragraphs for sentence in _segment(paragraph)]
        if "<" in document:
            pieces = [part for piece in pieces for part in _MARKER.split(piece)]
        yield from filter(None, map(str.strip, pieces))


def _paragraphs(lines: list[str], wrapped: bool) -> Iterator[str]:
    words: list[str] = []
    for line in lines:
        below = line.split()
        if words and not (below and (wrapped or _runs_on(words[-1], below[0]))):
            yield " ".join(words)
            words = []
        words += below
    yield " ".join(words)


def _runs_on(last_word: str, next_word: str) -> bool:
    return next_word[0].islower() and not _ENDS_WITH_STOP.search(last_word[-20:])


def _segment(paragraph: str) -> list[str]:
    """Cut by a copy with straight quotes, so that a word processor's curls change no count."""
    pieces = sentencex.segment("en", paragraph.translate(_STRAIGHT_QUOTES))
    cuts = [0, *accumulate(map(len, pieces[:-1])), len(paragraph)]
    return [paragraph[start:stop] for start, stop in pairwise(cuts)]
