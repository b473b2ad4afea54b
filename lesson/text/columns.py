"""Which row of a table is its header, and which column holds the text."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from statistics import mean

from lesson.support.errors import LessonError, quoted

_TEXT_NAME = re.compile(
    r"(?:\w+[_.])?(?:text|sentence|content|body|review|message|tweet|comment|utterance)s?",
    re.IGNORECASE,
)
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|\S*?[^\W\d_]\S*")
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")


class WhichColumn(LessonError):
    """A table's text could be in any of `columns`."""

    def __init__(self, cause: str, columns: list[str]) -> None:
        self.columns = columns
        super().__init__(
            f"{cause} Choose the column that holds the text (in a command, with --column NAME): "
            f"{_listed(columns)}."
        )


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(quoted, names[:20])) + (", …" if len(names) > 20 else "")


def names_text(name: str) -> bool:
    return bool(_TEXT_NAME.fullmatch(name.strip(' "')))


def _words(cell: str) -> int:
    return len(_WORD.findall(cell[:200]))


def header(rows: Sequence[list[str]], wanted: str | None) -> tuple[list[str], int]:
    """The columns' names, and how many rows stand above the data. Unnamed ones are numbered."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    # A title fills one cell, above a header that fills several.
    top = next((place for place, cells in enumerate(filled[:10]) if cells > 1), 0)
    # A header may have a row of group names above it.
    below = rows[top + 1] if top + 1 < len(rows) else []
    only_names = not any(_NUMBER.fullmatch(cell) or _words(cell) > 2 for cell in below)
    if only_names and _names_a_text(below) and not _names_a_text(rows[top]):
        top += 1
    if rows and _is_header(rows[top], rows[top + 1 :], wanted):
        names = [cell.strip() or str(place) for place, cell in enumerate(rows[top], 1)]
        return [
            f"{name} ({place + 1})" if name in names[:place] else name
            for place, name in enumerate(names)
        ], top + 1
    if top and _is_header(rows[0], rows[1:], wanted) and len(rows[0]) == len(rows[top]):
        return [cell.strip() or str(place) for place, cell in enumerate(rows[0], 1)], 1
    width = sorted(map(len, rows))[(len(rows) - 1) // 2] if rows else 0
    return [str(place + 1) for place in range(width)], 0


def _names_a_text(row: list[str]) -> bool:
    return any(map(names_text, row))


def _is_header(row: list[str], below: Sequence[list[str]], wanted: str | None) -> bool:
    """Whether a row is surely a header: it names the text, or has a word above numbers."""
    cells = [cell.strip() for cell in row]
    if any(map(_NUMBER.fullmatch, cells)):
        # pandas numbers the columns that have no names.
        return cells == ["", *map(str, range(len(cells) - 1))]
    if _names_a_text(cells) or (wanted and wanted.strip().lower() in map(str.lower, cells)):
        return True
    columns = zip_longest(*below, fillvalue="")
    return any(
        cell and all(_NUMBER.fullmatch(other.strip()) for other in column)
        for cell, column in zip(cells, columns, strict=False)
    )


def first_row_note(cell: str) -> str:
    """For a table in which no header was found, and whose text begins with this cell."""
    if not 0 < _words(cell) <= 2:
        return ""
    return (
        f" Its first row, {quoted(cell.strip())}, was counted too. If that is a header, rename it "
        "“text”, or in a command give it as the --column."
    )


def choose(records: Sequence[dict[str, str]], name: str, wanted: str | None) -> tuple[str, str]:
    """The text column of these records, and a note that says so."""
    lengths: dict[str, list[int]] = {}
    for record in records:
        for column, cell in record.items():
            lengths.setdefault(column, []).append(_words(cell))
    lettered = [column for column, words in lengths.items() if any(words)]
    if wanted is not None:
        chosen = [column for column in lengths if column == wanted.strip()]
        chosen = chosen or [column for column in lengths if column.lower() == wanted.lower()]
        if not chosen:
            raise WhichColumn(f"{name} has no column {quoted(wanted)}.", lettered or [*lengths])
    elif not lettered:
        raise LessonError(f"{name} has no column of words. To count all of it, save it as .txt.")
    else:
        wordy = [column for column in lettered if mean(filter(None, lengths[column])) > 2]
        plain = [column for column in lettered if column.lower() == "text"]
        likely = [column for column in lettered if column in wordy or names_text(column)]
        chosen = plain or likely or lettered
        if len(chosen) > 1:
            raise WhichColumn(f"{name} has several columns of words.", lettered)
    others = [column for column in lengths if column != chosen[0]]
    left_out = f", and not {_listed(others)}" if others else ""
    return chosen[0], f"The column {quoted(chosen[0])} was read{left_out}."
