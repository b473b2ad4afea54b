"""The command that ranks texts and corpora."""

from collections.abc import Iterator, Sequence
from typing import Any

import click

from lesson.cli.shared import counting_options, describe, expanded, json_option, report
from lesson.corpus.finding import find
from lesson.experiments.comparing import Result, Rivals, ranked
from lesson.support import figures
from lesson.support.errors import isolated, quoted
from lesson.support.folders import Folders


@click.command()
@click.argument("names", metavar="CORPUS...", nargs=-1, required=True, callback=expanded)
@click.option("--text", "texts", multiple=True, required=True, help="A text; may be repeated.")
@counting_options
@json_option
def compare(
    names: Sequence[str],
    texts: Sequence[str],
    column: str | None,
    folders: Folders,
    as_json: bool,
    **options: Any,
) -> None:
    """Which text is likeliest, and under which corpus."""
    rivals = Rivals.of([find(name, column, folders) for name in names], **options)
    models = rivals.models()
    results, first = ranked(models, texts), models[0]
    notes = list(rivals.notes)
    for name, model in zip(names, models, strict=True):
        notes += [f"{name}: {note}" if len(names) > 1 else note for note in model.notes]
    notes += _cautions(results)
    rows = [
        {
            "corpus": names[model],
            "text": text,
            "log10_probability": scored.log10_probability,
            "perplexity": scored.perplexity,
            "share": share,
            "length": scored.length,
            "unknown": scored.unknown,
        }
        for model, text, scored, share in results
    ]
    fields = {
        "results": rows,
        "vocabulary_size": first.vocabulary_size,
        "convention": str(first.convention),
        "notes": notes,
    }
    width = max(map(len, [*names, "corpus"]))
    lines = [
        describe(first, rivals.options),
        f"Tokens are {rivals.options.tokens}, and |V| = {first.vocabulary_size:,} for every row.",
        f"{'share':>9} {'probability':>16} {'perplexity':>11}  {'corpus':{width}}  text",
    ]
    lines += [
        f"{'undefined' if share is None else figures.percent(share):>9} "
        f"{figures.from_log10(scored.log10_probability):>16} "
        f"{figures.perplexity(scored.perplexity):>11}  "
        f"{isolated(f'{names[model]:{width}}')}  {quoted(' '.join(text.split()))}"
        for model, text, scored, share in results
    ]
    report(as_json, fields, [*lines, *notes])


def _cautions(results: Sequence[Result]) -> Iterator[str]:
    scores = [result.score for result in results]
    if words := dict.fromkeys(word for each in scores for word in each.unknown_words):
        model = scores[0].model
        listed = quoted(", ".join(model.counts.tokenizer.label([word]) for word in words))
        how = "counts as <unk>" if model.convention.unknown else "has probability 0"
        yield f"In no corpus: {listed}. Each {how}."
    if results[0].share is None:
        yield "Every probability is 0, so nothing is ranked and the shares are undefined (0/0)."
    elif len({len(each.places) for each in scores}) > 1:
        yield "The texts differ in length, which favours the shorter. Perplexity allows for that."
