"""What comes with a text and is no part of it: licences, timings, labels and tags."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from lesson.text.sentences import (
    END_OF_TEXT,
    LAYOUT_NAMES,
    SAMPLE,
    SPACE,
    Layout,
    Split,
    layout_of,
    split_sentences,
    stretches,
)
from lesson.text.tokens import Kind

_OPENING = 10_000  # characters, for the signs that show in any few lines
_LONGEST_LICENCE = 100_000
_GUTENBERG_START = re.compile(r"\*\*\* ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,400}\*\*\*")
_GUTENBERG_END = re.compile(
    r"\*\*\* ?END OF (?:THE|THIS) PROJECT GUTENBERG|End of (?:the |this )?Project Gutenberg"
)


@dataclass(frozen=True)
class Clutter:
    pattern: re.Pattern[str]
    note: str
    replacement: str = ""
    between: re.Pattern[str] = re.compile(r"(?<=\n)")  # where no match lies across

    def removed(self, text: str) -> str:
        parts = stretches(text, self.between)
        return "".join(self.pattern.sub(self.replacement, part) for part in parts)

    def share(self, lines: list[str]) -> float:
        return sum(bool(self.pattern.match(line)) for line in lines) / len(lines)


def _opening_lines(pattern: str, note: str) -> Clutter:
    """Each such line begins a paragraph."""
    return Clutter(re.compile(rf"(?m)^[ \t]*(?:{pattern})"), note, "\n")


_TIMING = r"(?:\d+:)?\d\d:\d\d[.,]\d+ +--> +\d.*"
_CUES = Clutter(
    re.compile(
        rf"(?m)^(?:WEBVTT|NOTE|STYLE)\b.*\n(?:.+\n)*|^(?:.+\n)?{_TIMING}\n"
        r"|</?(?:[ibuvc]|font)\b[^<>\n]*>|<[\d:.]+>|\{\\[^{}\n]*\}|^[ \t]*\n"
    ),
    "These are subtitles: their numbers, timings and styles were left out.",
    between=re.compile(r"(?<=\n\n)"),
)
_DATE, _TIME = r"\d{1,4}[./-]\d\d?[./-]\d{1,4}", r"\d\d?:\d\d(?::\d\d)?(?:\s?[AaPp]\.?[Mm]\.?)?"
_STAMP = rf"\u200e?(?:\[(?:{_DATE},? )?{_TIME}\]|{_DATE},? {_TIME}(?: -)?)[ \t]"
_CHAT = _opening_lines(
    rf"{_STAMP}(?:<[^<>\n]{{1,40}}> |[^:\n]{{1,40}}: (?:<Media omitted>)?"
    r"|Messages and calls are end-to-end.*)?",
    "This is a chat or a log: the time and name before each message were left out.",
)
_LABELS = _opening_lines(
    r"(?:\(?(?:\d+|[a-zA-Z]|[ivx]{2,4})\)|\[\d+\]|(?:\d+|[a-z]|[ivx]{2,4})\.|[SDsd]?\d+:"
    r"|(?i:sentence|doc|document) ?\d+[:.]|[-–*])[ \t]+|[•◦▪‣●][ \t]*",
    "The labels or bullets that open the lines were left out.",
)
_CAPITAL_LABELS = _opening_lines(r"[A-Z]+\.[ \t]+", _LABELS.note)
_IDS = _opening_lines(
    r"(?=[^\s<]{0,60}\d)\S+[ \t]+",
    "The id that opens each line was left out. To count the ids, put <s> before the first.",
)
_TAGS = Clutter(
    re.compile(r"(?<=\S)[/_](?:[A-Z][A-Z$+*-]{0,9}|[a-z][a-z$+*-]{1,9}|[.,:;()$#`']{1,2})(?!\S)"),
    "The tag of each word/TAG was left out. To count the tags too, choose spaces as the tokens.",
    between=SPACE,
)
_MARKERS = Clutter(
    re.compile(r"(?i)[<⟨〈] ?(?:[\\/] ?s|s ?/|s|/?[bes]os|start|stop|end) ?[>⟩〉]|&lt;/?s&gt;"),
    "Markers such as <\\s> and <eos> were read as sentence boundaries.",
    "</s>",
)
_BRACKETED_MARKERS = Clutter(
    re.compile(r"(?i)[(\[](?:[bes]os|/s)[)\]]"),
    "Markers such as (eos) were read as sentence boundaries.",
    "</s>",
)
_UNSPACED = re.compile(r"[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff]")  # Thai to Khmer
_IDEOGRAPH = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]")
_MARKUP = re.compile(r"</(?:p|div|a|span|li|h\d)>|\]\(https?://")


@dataclass(frozen=True)
class Reading:
    """How one text is to be read, as told from its opening."""

    clutter: list[Clutter]
    layout: Layout
    notes: list[str]

    @staticmethod
    def of(text: str, split: Split, tokens: Kind) -> "Reading":
        body, found = without_gutenberg(text), []
        sample = _unix_lines(body[:SAMPLE])
        for kind in _clutter_in(sample, split, tokens):
            found.append(kind)
            sample = kind.removed(sample)
        layout = layout_of(sample, split, run_on=_CUES in found)
        notes = [f"Read as {LAYOUT_NAMES[layout]}.", *(kind.note for kind in found)]
        if body != text:
            notes.append("The Project Gutenberg header and licence were left out.")
        return Reading(found, layout, [*notes, *_doubts(sample[:_OPENING], tokens)])

    def sentences(self, text: str, continued: bool = False) -> Iterator[str]:
        text = _unix_lines(without_gutenberg(text, continued))
        for kind in self.clutter:
            text = kind.removed(text)
        return split_sentences(text, self.layout)


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _lines(sample: str) -> list[str]:
    return [line for line in map(str.strip, sample.replace(END_OF_TEXT, "").splitlines()) if line]


def _clutter_in(sample: str, split: Split, tokens: Kind) -> Iterator[Clutter]:
    """Only what runs through a text is clutter: one numbered line in a book is the book's own."""
    lines = _lines(sample)
    if len(sample) > SAMPLE / 2 and len(lines) > 1:
        lines.pop()  # the sample may have cut it short
    if not lines:
        return
    if any(re.fullmatch(_TIMING, line) for line in lines[:20]):
        yield _CUES
    elif _CHAT.pattern.match(lines[0]) and _CHAT.share(lines) > 0.3:
        yield _CHAT
    elif split == "documents":
        pass
    elif _LABELS.share(lines) > 0.6 and not re.match(r"\d{4}\.", lines[0]):
        yield _LABELS
    elif len(lines) > 1 and lines[0][:2] in ("A.", "I.") and _CAPITAL_LABELS.share(lines) == 1:
        yield _CAPITAL_LABELS
    elif _have_ids(lines):
        yield _IDS
    opening = sample[:_OPENING]
    tagged = len(_TAGS.pattern.findall(opening)) > max(1, 0.8 * len(opening.split()))
    if tagged and tokens == "words":
        yield _TAGS
    if {found.lower() for found in _MARKERS.pattern.findall(opening)} - {"<s>", "</s>"}:
        yield _MARKERS
    # In running prose, (EOS) is an abbreviation.
    if sum(bool(_BRACKETED_MARKERS.pattern.search(line[-7:])) for line in lines) > len(lines) / 2:
        yield _BRACKETED_MARKERS


def _have_ids(lines: list[str]) -> bool:
    """Every line opens with a different code, of a kind that the text itself does not use."""
    if _IDS.share(lines) < 1:
        return False
    if all(re.match(r"\S+\t", line) for line in lines):
        return True
    ids, rests = zip(*(line.split(maxsplit=1) for line in lines), strict=True)
    if len(set(ids)) < max(2, len(ids)):
        return False
    if all(re.fullmatch(r"[1-9]\d{0,3}|0", each) for each in ids):  # or years, or amounts
        return ids[0] in ("0", "1") and all(int(a) < int(b) for a, b in pairwise(ids))
    shapes = {re.sub(r"\d+", "0", each) for each in ids}
    if len(shapes) > 1 and min(len(re.findall(r"\d", each)) for each in ids) < 3:
        return False
    return sum(re.sub(r"\d+", "0", rest.split()[0]) in shapes for rest in rests) < len(rests) / 2


def _doubts(sample: str, tokens: Kind) -> Iterator[str]:
    """What was noticed and left as it is, with the way to change that."""
    lines, spaced = _lines(sample), tokens in ("words", "spaces")
    unspaced, ideographs = len(_UNSPACED.findall(sample)), len(_IDEOGRAPH.findall(sample))
    if tokens == "words" and ideographs > 0.3 * len(sample):
        yield (
            "This script puts no spaces between words, so each Chinese character or hiragana is "
            "one word. To count whole words, put spaces between them and choose spaces as the "
            "tokens."
        )
    elif spaced and unspaced + ideographs > max(0.3 * len(sample), 8 * len(sample.split())):
        yield (
            "This script puts no spaces between words, so a whole phrase counts as one. Choose "
            "characters as the tokens, or put spaces between the words."
        )
    if len(_MARKUP.findall(sample)) > len(lines) / 4:
        yield "This has markup, which was counted. To leave it out, save it as .html or .md."
    if lines and all(line.startswith('{"') for line in lines):
        yield "This looks like JSON, and all of it was counted. To pick a field, save it as .jsonl."
    elif len(lines) > 1 and re.fullmatch(r'"?\w*"?(?:[,;\t]"?\w+"?)+', lines[0][:500]):
        yield "This looks like a table, and all was counted. To pick a column, save it as .csv."


def without_gutenberg(text: str, continued: bool = False) -> str:
    """The book or books alone, without Project Gutenberg's header and licence.

    A `continued` text begins in the middle of a file, so what opens it is no header.
    """
    if "PROJECT GUTENBERG" not in text:
        return text
    before, *books = _GUTENBERG_START.split(text)
    if continued or not books:
        books.insert(0, before)
    return "\n\n".join(_GUTENBERG_END.split(book, maxsplit=1)[0] for book in books)


def open_licence(text: str) -> int | None:
    """Where a Project Gutenberg licence begins, if the text may end inside it."""
    found = _GUTENBERG_END.search(text, max(0, len(text) - _LONGEST_LICENCE))
    return found.start() if found else None
