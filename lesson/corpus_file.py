"""The file that describes a corpus: where its text is, and the options it opens with."""

import re
from importlib.util import find_spec
from pathlib import Path

from pydantic import Field, field_validator

from lesson import files
from lesson.errors import LessonError
from lesson.files import Document
from lesson.toml_files import Counting, Versioned, read_toml, validated


class CorpusFile(Versioned, Counting):
    description: str
    source: str
    context: str | None = None
    heldout: str | None = None
    text: str | None = None
    package: str | None = None  # an installed package that holds the files
    files: list[str] = Field(default=[])  # patterns, relative to this file or to the package
    heldout_files: list[str] = Field(default=[])
    remove: str | None = None  # a regular expression for what is not part of the text

    @field_validator("remove")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        try:
            return re.compile(pattern).pattern
        except re.error as error:
            raise ValueError(f"not a regular expression ({error})") from None


def describe(path: Path) -> CorpusFile:
    described = validated(CorpusFile, read_toml(path), path.name)
    if (described.text is None) == (not described.files):
        raise LessonError(f"{path.name} needs either text or files, and not both.")
    return described


def documents(path: Path, described: CorpusFile) -> tuple[list[Document], list[Document]]:
    """The training documents, and those held out."""
    folder = path.parent
    if described.package:
        package = find_spec(described.package) if described.package.isidentifier() else None
        if package is None or package.origin is None:
            raise LessonError(f"{path.name} needs the package {described.package}. Install it.")
        folder = Path(package.origin).parent

    def matching(patterns: list[str]) -> list[Path]:
        found: set[Path] = set()
        for pattern in patterns:
            relative = pattern and not Path(pattern).is_absolute()
            if not (matches := list(folder.glob(pattern)) if relative else []):
                raise LessonError(f"{path.name}: no file beside it matches {pattern}.")
            found.update(matches)
        return sorted(found)

    def cleaned(name: str, text: str) -> Document:
        return Document(name, re.sub(described.remove, "", text) if described.remove else text)

    def read(paths: list[Path]) -> list[Document]:
        return [cleaned(file.stem, files.read(file).text) for file in paths]

    heldout = matching(described.heldout_files)
    if described.text is not None:
        return [cleaned("", described.text)], read(heldout)
    return read([file for file in matching(described.files) if file not in heldout]), read(heldout)
