"""The file that says what an index holds. Replacing it is the one step that changes an index."""

from __future__ import annotations

import json
import os
import zlib
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from lesson.options import READING, Options
from lesson.support.errors import LessonError
from lesson.text.tokens import Tokenizer

FORMAT = 2  # format 1 differs only in its word rule: see `Tokenizer.first_rule`
NAME = "manifest.json"


def damaged(path: Path, how: str) -> LessonError:
    return LessonError(
        f"The index {path.parent.resolve().name} is damaged: {path.name} {how}. "
        "Build it again in a new folder."
    )


def write_durably(path: Path, data: bytes | memoryview) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


class FirstRuleOptions(Options):
    """Whatever is asked of an index of format 1, or added to it, is cut as its own text was."""

    @staticmethod
    def of(options: Options) -> Options:
        return FirstRuleOptions(**asdict(options))

    @property
    def tokenizer(self) -> Tokenizer:
        return replace(super().tokenizer, first_rule=super().tokenizer.spaced)

    @property
    def reading(self) -> Options:
        return self.of(super().reading)


@dataclass
class Manifest:
    reading: dict[str, Any]
    vocabulary: str = ""  # the file's name
    vocabulary_checksum: int = 0
    shards: list[dict[str, Any]] = field(default_factory=list)
    digests: list[str] = field(default_factory=list)  # of the files indexed
    format: int = FORMAT

    @property
    def options(self) -> Options:
        return (FirstRuleOptions if self.format == 1 else Options)(**self.reading)

    def check_reading(self, options: Options) -> None:
        for name in READING:
            if getattr(options.reading, name) != self.reading[name]:
                raise LessonError(
                    f"This index was built with {name} = {str(self.reading[name]).lower()}, which "
                    "cannot change. Leave that option out, or build another index."
                )

    def save(self, folder: Path) -> None:
        body = asdict(self)
        whole = {"format": body.pop("format"), "checksum": _checksum(body), **body}
        write_durably(folder / "manifest.new", json.dumps(whole, indent=1).encode())
        (folder / "manifest.new").replace(folder / NAME)

    @staticmethod
    def load(folder: Path) -> Manifest:
        path = folder / NAME
        if not path.is_file():
            raise LessonError(
                f"{folder} is a folder with no {NAME}, so it is not a whole index. Name a text "
                "file, or build an index with `ngram-lesson index`."
            )
        try:
            body = json.loads(path.read_bytes())
            version = body.pop("format")
        except (ValueError, KeyError, TypeError, AttributeError):
            raise damaged(path, "cannot be read") from None
        if version not in range(1, FORMAT + 1):
            raise LessonError(
                f"The index {folder} has format {version}, and this release reads formats "
                f"up to {FORMAT}. Upgrade ngram-lesson."
            )
        if body.pop("checksum", None) != _checksum(body):
            raise damaged(path, "has been changed")
        return Manifest(**body, format=version)


def _checksum(body: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(body, sort_keys=True).encode())
