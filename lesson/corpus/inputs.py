"""The files that a corpus is read from: to notice when they change, and never to overwrite them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from lesson.corpus.corpus_file import namesakes
from lesson.corpus.toml_files import read_toml
from lesson.support.errors import LessonError
from lesson.support.folders import Folders


class Stamp(NamedTuple):
    """One state of a file. Saving the file gives it another."""

    path: Path
    saved: tuple[int, ...]  # empty if there is no such file


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return Stamp(path, ())
    return Stamp(path, (status.st_mtime_ns, status.st_ctime_ns, status.st_size))


@lru_cache(maxsize=256)
def peek(file: Stamp) -> dict[str, Any]:
    """A TOML file's keys, unchecked; none if it is broken, which its own reader will report."""
    try:
        return read_toml(file.path)
    except LessonError:
        return {}


def corpus_inputs(name: str, folders: Folders, folder: Path = Path()) -> list[Path]:
    """Of a corpus by its name, or by its path from `folder`. No text is read, so it is quick."""
    path = folders.corpus_files().get(name, folder / name)
    if not stamp(path).saved:
        return [path]
    if path.is_dir():
        return sorted(path.iterdir())
    if path.suffix.lower() != ".toml":
        return [path]
    return [path, *_listed_in(path)]


def _listed_in(corpus_file: Path) -> Iterator[Path]:
    data, folder = peek(stamp(corpus_file)), corpus_file.parent
    if not (data.get("files") or "text" in data):
        yield from sorted(namesakes(corpus_file))
    # A file that is wrong in any of these ways is refused, with its cause, when it is read.
    with suppress(TypeError, ValueError, AttributeError, ImportError, NotImplementedError):
        if package := data.get("package"):
            spec = find_spec(package) if package.isidentifier() else None
            folder = Path(spec.origin).parent if spec and spec.origin else folder
        for pattern in (*data.get("files", ()), *data.get("heldout_files", ())):
            yield from sorted(folder.glob(pattern))
