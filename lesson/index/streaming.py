"""The sentences of a file too big to hold, read a block at a time."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from lesson.options import Options
from lesson.support.errors import LessonError
from lesson.text import files
from lesson.text.reading import Reading, open_licence
from lesson.text.sentences import END_OF_TEXT, Layout, Split

BLOCK = 8_000_000  # characters
MAX_UNBROKEN = 100_000_000


def stream_sentences(
    path: Path, options: Options, column: str | None, advance: Callable[[int], None]
) -> Iterator[tuple[Iterator[str], Split, list[str]]]:
    """The sentences of each block, with how the file is cut and the notes on how it is read.

    `advance` is told how many bytes have been dealt with.
    """
    reading: Reading | None = None
    carried, done, continued = "", 0, False
    with (
        path.open("rb") as raw,
        files.unpacked(raw, path.name) as file,
        files.reading(file, path.name, column) as (pieces, notes),
    ):
        for block in _blocks(pieces):
            text = carried + block
            reading = reading or Reading.of(text, options.split, options.tokens, options.remove)
            cut = _last_break(text, reading.layout) if len(block) == BLOCK else len(text)
            yield reading.sentences(text[:cut], continued), reading.split, reading.notes + notes
            advance(raw.tell() - done)
            carried, done, continued = text[cut:], raw.tell(), continued or cut > 0
            if len(carried) > MAX_UNBROKEN:
                raise LessonError(
                    f"{path.name} has a line or document of over 100 million characters. Break it."
                )


def _blocks(pieces: Iterable[str]) -> Iterator[str]:
    """The same text in full blocks, and then one that is shorter."""
    waiting, length = [], 0
    for piece in pieces:
        waiting.append(piece)
        length += len(piece)
        while length >= BLOCK:
            text = "".join(waiting)
            waiting, length = [text[BLOCK:]], length - BLOCK
            yield text[:BLOCK]
    yield "".join(waiting)


def _last_break(text: str, layout: Layout) -> int:
    """Where a block may end without cutting a sentence or a licence; 0 if nowhere."""
    if (licence := open_licence(text)) is not None:
        return licence
    breaks = {"documents": [], "lines": ["\n\n", "\n"]}.get(layout, ["\n\n", ".\n", "\n"])
    for mark in (END_OF_TEXT, *breaks):
        if (found := text.rfind(mark)) >= 0:
            return found + len(mark)
    return 0
