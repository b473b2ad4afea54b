"""CSV that a spreadsheet opens as written."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# A spreadsheet would run =1+1 as a formula, and turn 2/3 into a date.
_MISREAD = re.compile(r"\s*[=+\-@]|[\t\r]|\s*\d+\s*[/-]\s*\d+(\s*[/-]\s*\d+)?\s*$")


def to_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """
    >>> to_csv([["=1+1", "2/3", -2, "é"]]).decode("utf-8-sig")
    "'=1+1,'2/3,-2,é\\r\\n"
    """
    out = io.StringIO()
    csv.writer(out).writerows(
        [f"'{cell}" if isinstance(cell, str) and _MISREAD.match(cell) else cell for cell in row]
        for row in rows
    )
    return out.getvalue().encode("utf-8-sig")
