"""Bits per byte: what guessing, compressors and models each pay for the same held-out text."""

import gzip
import hashlib
import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from importlib import resources
from typing import Any, NamedTuple

from lesson.corpus.source import Source
from lesson.counting import Counts
from lesson.experiments.byte_models import byte_bits, byte_model
from lesson.experiments.primed_xz import PrimedXz
from lesson.neural import NeuralModel, Progress, silently
from lesson.support.errors import LessonError
from lesson.support.memo import remembered

ORDERS = (1, 2, 3, 5, 7, 9)
SAMPLE = 20_000  # bytes of a corpus's own held-out text
FORMAT = 1  # of the command's JSON, which is also the stored result
REMAKE = "ngram-lesson yardstick speeches --neural {} --json"
UNEQUAL = (
    "The contest is uneven: the neural model was trained on far more text, "
    "and may have seen this very text."
)


class Row(NamedTuple):
    name: str
    kind: str  # baseline, ngram or neural
    bits: float  # for the whole text


@dataclass(frozen=True)
class Trial:
    training: bytes
    heldout: bytes
    origin: str  # of the held-out text

    def __post_init__(self) -> None:
        if not (self.training.strip() and self.heldout.strip()):
            raise LessonError("There is too little text to train on one part and test on another.")
        if self.heldout.strip() in self.training:
            raise LessonError(
                f"The held-out text ({self.origin}) is also in the training text, so the test "
                "would be too easy. Give a longer text, or one that the corpus does not hold."
            )

    @cached_property
    def digest(self) -> str:
        both = b"%d %b%b" % (len(self.training), self.training, self.heldout)
        return hashlib.sha256(both).hexdigest()

    def __str__(self) -> str:
        return (
            f"Every row pays for all {len(self.heldout):,} bytes of {self.origin}. "
            f"The training text has {len(self.training):,} other bytes."
        )


@remembered(1)
def _all_of(source: Source) -> bytes:
    if source.index:
        raise LessonError("An index keeps tokens, not every byte. Use the text it was built from.")
    return "\n".join(document.text for document in source.documents).encode(errors="replace")


def trial_on(source: Source, text: str, origin: str) -> Trial:
    return Trial(_all_of(source), text.encode(errors="replace"), origin)


@remembered(1)
def own_trial(source: Source) -> Trial:
    """On the corpus's last held-out document; with none, on its last tenth. At most a sample."""
    training = _all_of(source)
    if source.heldout_documents:
        last = source.heldout_documents[-1]
        sample = last.text.encode(errors="replace")[:SAMPLE].decode(errors="ignore")
        name = last.name or "the held-out text"
        return trial_on(source, sample, f"the start of {name}" if sample != last.text else name)
    size = min(SAMPLE, len(training.rstrip()) // 10)
    cut = len(training.rstrip()) - size
    # Begin with a whole line if one is near, and anyhow with a whole character.
    line = training.rfind(b"\n", max(0, len(training) - min(SAMPLE, 4 * size)), cut) + 1
    heldout = training[line or cut :].decode(errors="ignore").encode()
    return Trial(training.removesuffix(heldout), heldout, "the corpus's end")


@remembered(1)
def _primed(counts: Counts, training: bytes, reach: int) -> PrimedXz:
    """It lasts as long as the counts of the same text."""
    return PrimedXz(training, reach)


def _xz_bits(trial: Trial, counts: Counts) -> float:
    reach = len(trial.training) + max(SAMPLE, len(trial.heldout))
    return 8 * _primed(counts, trial.training, reach).extra_bytes(trial.heldout)


def measurements(trial: Trial, counts: Counts) -> list[Callable[[], Row]]:
    """The work for each row but the neural one. `counts` are of the training bytes."""

    def ngram(n: int) -> Row:
        bits = byte_bits(byte_model(counts, n), trial.heldout)
        return Row(f"byte {n}-gram", "ngram", float(bits.sum()))

    return [
        lambda: Row("blind guessing", "baseline", math.log2(256) * len(trial.heldout)),
        lambda: Row("gzip", "baseline", 8 * len(gzip.compress(trial.heldout))),
        lambda: Row("xz, primed", "baseline", _xz_bits(trial, counts)),
        *(partial(ngram, n) for n in ORDERS),
    ]


def neural_row(trial: Trial, model: NeuralModel, progress: Progress = silently) -> Row:
    return Row(model.name, "neural", sum(model.bits(trial.heldout.decode(), progress)))


def as_fields(trial: Trial, rows: list[Row]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "digest": trial.digest,
        "heldout": trial.origin,
        "bytes": len(trial.heldout),
        "training_bytes": len(trial.training),
        "rows": [row._asdict() | {"bits_per_byte": row.bits / len(trial.heldout)} for row in rows],
    }


@cache
def _stored() -> Any:
    return json.loads((resources.files(__package__) / "yardstick.json").read_bytes())


def stored_rows(trial: Trial) -> list[Row]:
    """What the `REMAKE` command printed, if that was for these very texts."""
    if (_stored()["format"], _stored()["digest"]) != (FORMAT, trial.digest):
        return []
    return [Row(row["name"], row["kind"], row["bits"]) for row in _stored()["rows"]]
