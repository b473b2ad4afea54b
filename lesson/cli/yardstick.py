"""The command that measures everything in bits per byte."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from lesson.cli.shared import column_option, corpora_option, json_option, report
from lesson.corpus.finding import find
from lesson.experiments.byte_models import count_bytes
from lesson.experiments.yardstick import (
    UNEQUAL,
    as_fields,
    measurements,
    neural_row,
    own_trial,
    trial_on,
)
from lesson.neural import NeuralModel
from lesson.support.figures import figure
from lesson.support.folders import Folders
from lesson.text import files


def _progress(steps: Sequence[Any], label: str) -> Iterator[Any]:
    with click.progressbar(
        steps, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        yield from bar


@click.command()
@click.argument("name", metavar="CORPUS")
@click.option("--heldout", type=Path, help="A file to measure (default: up to 20 kB, held out).")
@click.option("--neural", metavar="MODEL", help="A Hugging Face model's name, or its folder.")
@column_option
@corpora_option
@json_option
def yardstick(
    name: str,
    heldout: Path | None,
    neural: str | None,
    column: str | None,
    folders: Folders,
    as_json: bool,
) -> None:
    """Compare compressors and models, in bits per byte."""
    source = find(name, column, folders)
    if heldout:
        trial = trial_on(source, files.read(heldout, column).text, heldout.name)
    else:
        trial = own_trial(source)
    # The neural model goes first, so that any refusal is quick.
    last = [] if neural is None else [neural_row(trial, NeuralModel(neural), _progress)]
    steps = measurements(trial, count_bytes(trial.training))
    rows = [*(step() for step in _progress(steps, "Measuring…")), *last]
    lines = [
        f"{'bits/byte':>9}  {'bits':>11}",
        *(
            f"{figure(bits / len(trial.heldout)):>9}  {bits:>11,.0f}  {row}"
            for row, _, bits in rows
        ),
        "",
        f"Lower is better. {trial}",
        "The n-grams use modified Kneser-Ney over all 256 bytes.",
    ]
    report(as_json, as_fields(trial, rows), [*lines, UNEQUAL] if last else lines)
