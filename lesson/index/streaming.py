"""The sentences of a file too big to hold, read a block at a time."""

from collections.abc import Callable, Iterator
from io import TextIOWrapper
from pathlib import Path

from lesson import files
from lesson.errors import LessonError
from lesson.sentences import END_OF_TEXT, Layout, Split, layout_of, split_sentences

BLOCK = 8_000_000  # characters
MAX_UNBROKEN = 100_000_000


def stream_sentences(
    path: Path, split: Split, advance: Callable[[int], None]
) -> Iterator[Iterator[str]]:
    """The sentences of each block. `advance` is told how many bytes have been dealt with."""
    with path.open("rb") as raw:
        encoding = files.encoding_of(raw.read(files.MAX_BYTES) + raw.readline(100_000), path.name)
    layout: Layout | None = None
    carried, done, continued = "", 0, False
    with path.open("rb") as raw, TextIOWrapper(raw, encoding) as file:
        while True:
            try:
                block = file.read(BLOCK)
            except UnicodeError:
                raise LessonError(f"{path.name} is not all {encoding}. Save it as UTF-8.") from None
            text = carried + block
            layout = layout or layout_of(files.without_gutenberg(text), split)
            cut = _last_break(text, layout) if len(block) == BLOCK else len(text)
            yield split_sentences(files.without_gutenberg(text[:cut], continued), layout)
            advance(raw.tell() - done)
            carried, done, continued = text[cut:], raw.tell(), continued or cut > 0
            if len(block) < BLOCK:
                return
            if len(carried) > MAX_UNBROKEN:
                raise LessonError(
                    f"{path.name} has a line or document of over 100 million characters. Break it."
                )


def _last_break(text: str, layout: Layout) -> int:
    """Where a block may end without cutting a sentence or a licence; 0 if nowhere."""
    if (licence := files.open_licence(text)) is not None:
        return licence
    breaks = {"documents": [], "lines": ["\n"]}.get(layout, ["\n\n", ".\n", "\n"])
    for mark in (END_OF_TEXT, *breaks):
        if (found := text.rfind(mark)) >= 0:
            return found + len(mark)
    return 0
