"""Where the corpora, the quizzes and the page's script live."""

import os
from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).parent
# A wheel carries the data inside the package; a clone has it at the top level.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


def data_files(kind: Literal["corpora", "quizzes"], *suffixes: str) -> dict[str, Path]:
    """Files by name. A teacher's folder adds to ours; a later suffix wins over an earlier one."""
    folders = [ROOT / kind]
    if teachers := os.environ.get(f"NGRAM_LESSON_{kind.upper()}"):
        folders.append(Path(teachers))
    return {
        path.stem: path
        for folder in folders
        for suffix in suffixes
        for path in sorted(folder.glob("[!.]*"))
        if path.suffix.lower() == suffix
    }
