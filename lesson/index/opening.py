"""Open an index. Only its manifest and its word list are read; the arrays are mapped."""

import json
import zlib
from pathlib import Path
from typing import Any

from lesson.combining import Combined
from lesson.counting import SuffixArray
from lesson.index.manifest import Manifest, damaged
from lesson.index.stored_array import StoredArray
from lesson.options import Options
from lesson.text.ids import Text, Vocabulary
from lesson.text.tokens import Tokenizer


class Shard(SuffixArray):
    def __init__(
        self, folder: Path, entry: dict[str, Any], tokenizer: Tokenizer, vocabulary: Vocabulary
    ) -> None:
        def stored(kind: str, length: int) -> Any:
            return StoredArray(folder / f"{entry['name']}.{kind}", length)

        self.tokens = self.token_view = stored("tokens", entry["length"])
        self.suffixes = self.suffix_view = stored("suffixes", entry["length"])
        self.starts = stored("starts", entry["sentences"])
        sources = [(start, name) for start, name, _ in entry["sources"]]
        self.sentences_before = {start: before for start, _, before in entry["sources"]}
        self.text = Text(tokenizer, vocabulary, self.tokens, sources)


def read_vocabulary(folder: Path, manifest: Manifest) -> Vocabulary:
    path = folder / manifest.vocabulary
    if not path.is_file():
        raise damaged(path, "is missing")
    if zlib.crc32(data := path.read_bytes()) != manifest.vocabulary_checksum:
        raise damaged(path, "fails its checksum")
    return Vocabulary(json.loads(data))


def open_index(folder: Path, options: Options) -> Combined:
    manifest = Manifest.load(folder)
    manifest.check_reading(options)
    tokenizer, vocabulary = manifest.options.tokenizer, read_vocabulary(folder, manifest)
    return Combined([Shard(folder, entry, tokenizer, vocabulary) for entry in manifest.shards])
