"""Options and output that several commands share."""

import json
import math
import os
from collections.abc import Callable, Iterable
from functools import wraps
from glob import glob
from pathlib import Path
from typing import Any, TypeVar

import click

from lesson.corpus.finding import find
from lesson.options import CHOICES, Options, weights_in
from lesson.smoothing.model import Model
from lesson.support.figures import plain
from lesson.support.folders import Folders
from lesson.text.tokens import printable

Command = TypeVar("Command", bound=Callable[..., Any])


def _n(context: click.Context, option: click.Parameter, text: str | None) -> int | str | None:
    if text is None or text.lower() in ("inf", "∞"):
        return text and "inf"
    try:
        return int(text)
    except ValueError:
        raise click.BadParameter("give a whole number, or inf.") from None


def _choice(name: str, help: str) -> Any:
    return click.option(f"--{name}", type=click.Choice(CHOICES[name]), help=help)


def _switch(name: str, help: str) -> Any:
    return click.option(f"--{name}/--no-{name}", default=None, help=help)


def _together(*options: Any) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _folders(context: click.Context, option: click.Parameter, folder: Path | None) -> Folders:
    folders = Folders(folder)
    for note in folders.clashes():
        click.echo(printable(note), err=True)
    return folders


def expanded(context: click.Context, argument: click.Parameter, names: Iterable[str]) -> list[str]:
    """With each pattern such as *.txt replaced by its files, which Windows' shells do not do."""
    return [
        found
        for name in names
        for found in ([] if os.path.lexists(name) else sorted(glob(name))) or [name]  # noqa: PTH207
    ]


def _finding_corpora(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(corpora: list[str], column: str | None, folders: Folders, **options: Any) -> None:
        command(corpora=[find(name, column, folders) for name in corpora], **options)

    return run


FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

corpora_option = click.option(
    "--corpora", "folders", type=FOLDER, callback=_folders, help="A folder of your own corpora."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
pooling_options = _together(
    click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True, callback=expanded),
    click.option("--window", type=click.IntRange(min=1), help="Count only the last K tokens."),
    click.option(
        "--min-choices",
        type=click.IntRange(min=1),
        help="Shorten the context until K different tokens can follow.",
    ),
    _finding_corpora,
)
reading_options = _together(
    _choice("tokens", "What one token is (default: words)."),
    _switch("keep-case", "Tell capitals from small letters in words."),
    _switch("punctuation", "Keep punctuation marks as tokens among words."),
    _choice("split", "Where sentences end (default: auto)."),
    click.option(
        "--remove",
        multiple=True,
        callback=lambda context, option, asked: asked or None,
        metavar="ids|times|tags|REGEX",
        help="Leave this out of the files: each line's first field, a chat's stamps and names, "
        "the tags of word/TAG, or what matches. Repeatable.",
    ),
    click.option("--column", metavar="NAME", help="The text's column in a CSV, TSV or JSONL file."),
)
counting_options = _together(
    click.option("-n", "--order", "n", callback=_n, help="The order (default: 2), or inf."),
    _choice("smoothing", f"Default: {Options.smoothing}."),
    click.option("--alpha", type=float, help="For add-alpha (default: 1); 0 is no smoothing."),
    click.option("--discount", type=float, help="For back-off and discounting (default: 0.75)."),
    click.option(
        "--weights", type=weights_in, metavar="LIST", help="For interpolation, highest order first."
    ),
    _choice("convention", "Default: the corpus's own, or open for a file."),
    _switch("start", "Open each sentence with <s>."),
    _switch("end", "Close each sentence with </s>."),
    _switch("unknown", "Put <unk> in the vocabulary."),
    _choice("vocabulary", "What |V| counts."),
    _choice("length", "What perplexity's m counts."),
    _switch("pad-start", "Open each sentence with n − 1 of <s>."),
    _switch("pad-end", "Close each sentence with n − 1 of </s>."),
    _switch("count-start", "Let the unigram count <s>."),
    _switch("skip-opening", "Do not score the opening tokens that lack a full context."),
    click.option("--min-count", type=click.IntRange(min=1), help="Rarer words become <unk>."),
    click.option(
        "--shuffle",
        type=click.IntRange(min=0),
        metavar="SEED",
        help="Hold out a random tenth of the sentences.",
    ),
    reading_options,
    corpora_option,
)


def describe(model: Model, options: Options) -> str:
    alpha = f", α = {plain(options.alpha)}" if model.parameter == "alpha" else ""
    heading = f"n = {options.n}, {model.name}{alpha}. Convention {model.convention}."
    return "\n".join([heading, *model.estimates])


def _finite(value: Any) -> Any:
    """JSON has no infinity, so at any depth that is null."""
    if isinstance(value, dict):
        return {name: _finite(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def report(as_json: bool, fields: dict[str, Any], lines: Iterable[str]) -> None:
    if as_json:
        click.echo(json.dumps(_finite(fields), allow_nan=False))
    else:
        click.echo(printable("\n".join(lines)))
