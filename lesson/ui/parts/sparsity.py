"""How few of the possible n-grams a corpus holds."""

import streamlit as st

from lesson.corpus.toml_files import Alpha
from lesson.experiments import studies
from lesson.pictures import bars, markup
from lesson.pictures.markup import tag
from lesson.support import figures
from lesson.text.tokens import visible
from lesson.ui.parts.part import Part
from lesson.ui.state import settings, shelf
from lesson.ui.state.studied import heldout_named, studied, worked_on
from lesson.ui.views import charts, controls, safe

_TOY_WORDS = 20
_TABLES = {"counts": "Counts", "probabilities": "Probabilities", "adjusted": "Adjusted counts"}


def _large(number: int) -> str:
    return f"{number:,}" if number < 10**6 else figures.figure(number)


def sparsity() -> None:
    corpus, split = studied()
    rows = [split.sparsity(n) for n in controls.with_progress(studies.ORDERS, "Counting…")]
    left, right = st.columns([3, 2], gap="medium")
    with left:
        _possible_and_seen(rows)
    with right:
        _never_seen(rows)
    unit = corpus.counts.tokenizer.unit
    safe.show(
        markup.small(f"N-grams of {unit}s alone, without markers. {heldout_named(corpus, split)}")
    )


def _possible_and_seen(rows: list[studies.Sparsity]) -> None:
    points = [(row.n, row.possible, "possible") for row in rows]
    points += [(row.n, row.seen, "seen") for row in rows if row.seen]
    orders, sizes, series = zip(*points, strict=True)
    texts = [_large(size) if n in (3, 5) else "" for n, size, _ in points]
    table = [[row.n, _large(row.possible), f"{row.seen:,}"] for row in rows]
    charts.draw(
        charts.lines(("possible", "seen"), "order n", "n-grams (log scale)"),
        {"x": orders, "y": list(map(float, sizes)), "series": series, "text": texts},
        "Line chart. At order {}, {} n-grams are possible and {} were seen.".format(*table[-1]),
    )
    safe.show(charts.as_table("Possible and seen", ["order", "possible", "seen"], table))


def _never_seen(rows: list[studies.Sparsity]) -> None:
    title, shares = "Held-out n-grams never seen (%)", []
    for n, _, _, heldout, unseen in rows:
        text = f"{figures.percent(unseen / heldout)} of {heldout:,}" if heldout else "none held out"
        shares.append((f"n = {n}", 100 * unseen / (heldout or 1), text))
    safe.show(tag("p.title", tag("b", title)), bars.simple(title, "zero", shares, 100))


def bigram_table() -> None:
    corpus = shelf.chosen(shelf.LARGE)
    if len(corpus.counts.vocabulary.words) > _TOY_WORDS or corpus.source.index:
        corpus, note = (
            shelf.bundled(shelf.TOY),
            "This corpus's table is too large to draw, so this is wiki's.",
        )
    else:
        corpus, note = worked_on()
    with controls.row("table"):
        shown = controls.view("Show", "table", _TABLES)
        alpha = controls.alpha_slider("table_alpha", 1) if shown != "counts" else 0
    cells = studies.bigram_table(corpus, alpha)
    values = [
        {"counts": c.seen, "probabilities": c.probability, "adjusted": c.adjusted}[shown]
        for c in cells
    ]
    texts = [
        "0/0"
        if v is None
        else f"{v}"
        if shown == "counts"
        else f"{figures.to_places(v, 2)}"
        if v >= 0.005 or not v
        else "<.01"
        for v in values
    ]
    most = max(value or 0 for value in values) or 1
    contexts, tokens = (
        [visible(cell.context) for cell in cells],
        [visible(cell.token) for cell in cells],
    )
    rows, columns = list(dict.fromkeys(contexts)), list(dict.fromkeys(tokens))
    empty = sum(not cell.seen for cell in cells)
    charts.draw(
        charts.heat_map(len(rows), "context", "next token", word_columns=True),
        {
            "row": contexts,
            "column": tokens,
            "shade": [(v or 0) / most for v in values],
            "text": texts,
        },
        f"Heat map of the bigram table. {empty} of its {len(cells)} counts are 0.",
    )
    meaning = {
        "counts": f"{empty} of the {len(cells)} cells are 0.",
        "probabilities": "Each cell is (count + α) / (the row's count + α|V|).",
        "adjusted": (
            "Each cell is its probability times the row's count: what smoothing leaves of it."
        ),
    }[shown]
    lines = [
        [name, *texts[at * len(columns) : (at + 1) * len(columns)]] for at, name in enumerate(rows)
    ]
    safe.show(
        markup.small(f"{note} {meaning} {corpus.model().convention_in_words}"),
        charts.as_table("The bigram table", ["context", *columns], lines),
    )


PARTS = {
    "sparsity": Part("Sparsity", "smoothing", sparsity, settings.CORPUS),
    "table": Part(
        "The bigram table",
        "smoothing",
        bigram_table,
        (*settings.CORPUS, *settings.declare(table=settings.one_of(_TABLES), table_alpha=Alpha)),
    ),
}
