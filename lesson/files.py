"""Files as people save them, turned into text."""

import re
from dataclasses import dataclass
from pathlib import Path

import chardet

from lesson.errors import LessonError

MAX_BYTES = 20_000_000

_LONGEST_LICENCE = 100_000
_GUTENBERG_START = re.compile(r"\*\*\* ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,400}\*\*\*")
_GUTENBERG_END = re.compile(
    r"\*\*\* ?END OF (?:THE|THIS) PROJECT GUTENBERG|End of (?:the |this )?Project Gutenberg"
)


@dataclass(frozen=True)
class Document:
    """One file, or one pasted text."""

    name: str
    text: str


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise LessonError(
            f"{name} is over the limit of 20 MB ({size:,} bytes). Use a part of it, "
            "or build an index with `ngram-lesson index`."
        )


def encoding_of(data: bytes, name: str) -> str:
    encoding = chardet.detect(
        data,
        include_encodings=["utf-8", "utf-8-sig", "utf-16", "cp1252"],
        max_bytes=len(data) + 1,
    )["encoding"]
    if encoding is None:
        raise LessonError(f"{name} is a binary file, not text. Save it as plain text (UTF-8).")
    return encoding


def decode(data: bytes, name: str) -> Document:
    check_size(len(data), name)
    try:
        text = data.decode(encoding_of(data, name))
    except UnicodeError as error:
        raise LessonError(f"{name} is not readable text ({error}). Save it as UTF-8.") from None
    if not text.strip():
        raise LessonError(f"{name} is empty.")
    return Document(name, text)


def read(path: Path) -> Document:
    try:
        check_size(path.stat().st_size, path.name)
        with path.open("rb") as file:
            return decode(file.read(MAX_BYTES + 1), path.name)
    except OSError as error:
        raise LessonError(f"Cannot read {path}: {error.strerror}.") from None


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
