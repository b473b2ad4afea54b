"""The command that writes text."""

import secrets
from typing import Any

import click

from lesson.cli.shared import counting_options, describe, json_option, pooling_options, report
from lesson.combining import read_together
from lesson.corpus.source import Source
from lesson.corpus.spelling import written_out
from lesson.experiments.copying import Copies
from lesson.sampling import MAX_TOKENS, Sampler
from lesson.smoothing.add_alpha import AddAlpha
from lesson.support import figures


@click.command()
@click.option("--prompt", default="", help="The text to go on from (default: none).")
@click.option("--count", type=click.IntRange(0, MAX_TOKENS), default=50, show_default=True)
@click.option("--seed", type=click.IntRange(min=0), help="The same seed gives the same text.")
@click.option("--temperature", type=float, default=1, show_default=True, help="0 is greedy.")
@click.option("--greedy", is_flag=True, help="Always take the likeliest token.")
@pooling_options
@counting_options
@json_option
def generate(
    corpora: list[Source],
    prompt: str,
    count: int,
    seed: int | None,
    temperature: float,
    greedy: bool,
    window: int | None,
    min_choices: int | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Let the model write. Here α is 0 unless you give it."""
    if options["smoothing"] in (None, AddAlpha.name):
        options["alpha"] = options["alpha"] or 0
    corpus = read_together([source.for_generating() for source in corpora], options, window)
    model = corpus.model()
    seed = secrets.randbelow(10**6) if seed is None else seed
    sampler = Sampler(model, 0 if greedy else temperature, min_choices or 0)
    written = sampler.generate(prompt, count, seed)
    copies, notes = Copies.of(corpus.counts, written.tokens), list(model.notes)
    if not model.convention.end:
        notes.append("This convention has no </s>, so only --count stops the text.")
    if model.parameter == "alpha" and corpus.options.alpha:
        notes.append("α lets any token follow any other. Leave --alpha out for the counts alone.")
    text = "".join(written_out(corpus, prompt, written.tokens))
    fields = {
        "tokens": written.tokens,
        "text": text,
        "effective_n": written.orders,
        "longest_copy": copies.longest,
        "new_4gram_share": copies.new_share,
        "seed": seed,
        "convention": str(model.convention),
        "notes": notes,
    }
    measured = f"Seed {seed}. Longest copy: {figures.counted(copies.longest, 'token')}."
    if copies.new_share is not None:
        measured += f" New 4-grams: {figures.percent(copies.new_share)}."
    report(as_json, fields, [text, "", measured, describe(model, corpus.options), *notes])
