"""The commands that write files."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from lesson.arpa import arpa
from lesson.cli.shared import counting_options, json_option, reading_options, report
from lesson.corpus import load
from lesson.errors import LessonError


@click.command()
@click.argument("name", metavar="QUIZ|CORPUS")
@click.option("--format", "form", required=True, type=click.Choice(["moodle", "html", "arpa"]))
@click.option("--out", type=Path, help="Default: standard output. For html, NAME-key.html too.")
@click.option("--variants", type=click.IntRange(1, 100), default=1, help="Versions of a quiz.")
@click.option("--key", is_flag=True, help="For html: write the key instead of the worksheet.")
@counting_options
def export(
    name: str, form: str, out: Path | None, variants: int, key: bool, **options: Any
) -> None:
    """Write a quiz for Moodle or for printing, or a corpus's model as ARPA."""
    if out and out.exists() and Path(name).exists() and out.samefile(name):
        raise LessonError(f"--out would overwrite {name} itself. Name another file.")
    if form == "arpa":
        options["smoothing"] = options["smoothing"] or "modified-kneser-ney"
        model = load(name, **options).model()
        _write(out, arpa(model))
        for note in model.notes:
            click.echo(note, err=True)
        return
    from lesson.quiz.export import moodle, paper
    from lesson.quiz.library import load_quiz

    if any(value is not None for value in options.values()):
        raise LessonError("A quiz takes its counting options from its file. Set them there.")
    quizzes = [load_quiz(name, variant) for variant in range(variants)]
    if form == "moodle":
        _write(out, [moodle.moodle_xml(quizzes)])
    elif key:
        _write(out, [paper.answer_key(quizzes)])
    else:
        _write(out, [paper.worksheet(quizzes)])
        if out:
            _write(out.with_stem(f"{out.stem}-key"), [paper.answer_key(quizzes)])
        else:
            click.echo("This is the worksheet. Add --key for its key.", err=True)


def _write(out: Path | None, pieces: Iterable[str]) -> None:
    with click.open_file(out or "-", "wb") as file:
        for piece in pieces:
            file.write(piece.encode())
    if out:
        click.echo(f"Wrote {out}.", err=True)


@click.command()
@click.argument(
    "paths",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
@reading_options
@json_option
def index(paths: tuple[Path, ...], out: Path, as_json: bool, **options: Any) -> None:
    """Build an index of big texts in the folder --out, or add to the one that is there."""
    from lesson.index.building import build_index

    size = sum(path.stat().st_size for path in paths)
    with click.progressbar(
        length=size, label="Indexing", file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        skipped = build_index(paths, out, options, bar.update)
    corpus = load(out.resolve())
    fields = {"tokens": corpus.counts.word_count, "skipped": [path.name for path in skipped]}
    lines = [f"{path.name} was already in the index, and is not counted twice." for path in skipped]
    report(as_json, fields, [*lines, f"{out}: {corpus.summary}."])
