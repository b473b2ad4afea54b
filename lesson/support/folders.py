"""Where the corpora, the quizzes and the page's script live."""

import os
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the data inside the package; a clone has it at the top level.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

Kind = Literal["corpora", "quizzes"]

OWN = "own"  # the name of a learner's own text
SUFFIXES: dict[Kind, tuple[str, ...]] = {"corpora": (".txt", ".toml"), "quizzes": (".toml",)}
COLUMNS: dict[Path, str] = {}  # of the tables that `serve --corpus` offers


def _variable(kind: Kind) -> str:
    return f"NGRAM_LESSON_{kind.upper()}"


def _files_in(folder: Path, suffixes: tuple[str, ...]) -> dict[str, Path]:
    paths = sorted(folder.glob("[!.]*"))
    return {path.stem: path for end in suffixes for path in paths if path.suffix.lower() == end}


def data_files(kind: Kind, *suffixes: str) -> dict[str, Path]:
    """Files by name. A teacher's folder adds to ours; a later suffix wins over an earlier one."""
    found, folder = _files_in(ROOT / kind, suffixes), os.environ.get(_variable(kind))
    if folder and Path(folder).resolve() != (ROOT / kind).resolve():
        theirs, taken = _files_in(Path(folder), suffixes), {*found}
        if kind == "corpora":
            taken.add(OWN)
        for name, path in theirs.items():
            found[free_name(name, {*taken, *found, *theirs}) if name in taken else name] = path
    return found


def free_name(name: str, taken: Container[str]) -> str:
    while name in taken:
        name = f"my-{name}"
    return name


def renaming(path: Path, usual: str, name: str) -> str:
    return (
        f"The name {usual} is taken, so {path.name} is offered as {name}. "
        f"Write {name} in links, commands and quiz files, or rename the file."
    )


@contextmanager
def added(corpora: Path | None, quizzes: Path | None = None) -> Iterator[list[str]]:
    """A teacher's folders, for the length of one command, with a note on each clash of names."""
    before = {name: os.environ.get(name) for name in map(_variable, SUFFIXES)}
    for kind, folder in zip(SUFFIXES, (corpora, quizzes), strict=True):
        if folder:
            os.environ[_variable(kind)] = str(folder.resolve())
    try:
        yield [
            renaming(path, path.stem, name)
            for kind, suffixes in SUFFIXES.items()
            for name, path in data_files(kind, *suffixes).items()
            if name != path.stem
        ]
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
