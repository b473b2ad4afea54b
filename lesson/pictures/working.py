"""Where a number came from: its fraction, and the places in the corpus that were counted."""

from collections.abc import Sequence

from lesson.counts.concordance import Place, places_of
from lesson.counts.notation import p_of
from lesson.models.smoothing.add_alpha import AddAlpha, Ratio
from lesson.pictures.live import live, only
from lesson.pictures.markup import Html, join, small, tag
from lesson.support import figures
from lesson.support.errors import isolated, quoted
from lesson.text.tokens import MARKERS, Tokenizer, visible

SMALL_CORPUS = 120  # tokens; up to here the whole corpus is shown
_PLACES = 5


def stacked(top: object, bottom: object) -> Html:
    return tag("span.fraction", tag("span", top), tag("span.unseen", " / "), tag("span", bottom))


def fraction(ratio: Ratio, tokenizer: Tokenizer, alphas: Sequence[float]) -> Html:
    name = p_of(ratio.token, ratio.context, tokenizer)
    if not ratio.in_vocabulary:
        return tag("p.working", f"{name} = 0, because {quoted(visible(ratio.token))} is not in V.")
    alpha, parts = (
        live("span", text=list(map(figures.plain, alphas))),
        list(map(ratio.parts, alphas)),
    )
    top = join([tag("b.counted", f"{ratio.count:,}"), " + ", tag("span.added", alpha)])
    added = tag("span.added", alpha, f" × {ratio.vocabulary_size:,}")
    smoothed = stacked(top, join([f"{ratio.context_count:,} + ", added]))
    short = stacked(
        *(live("span", text=list(map(figures.plain, side))) for side in zip(*parts, strict=True))
    )
    values = [figures.probability(above / below if below else None) for above, below in parts]
    steps = only(alphas, "span", smoothed, " = "), short, " = ", live("b", text=values)
    return tag("p.working", name, " = ", *steps)


def marked(place: Place, tokenizer: Tokenizer) -> Html:
    gap = " " if tokenizer.spaced else ""
    before, found, after = (join(map(_token, tokens), gap) for tokens in place[1:])
    line = tag("bdi", before, gap, tag("mark", found), gap, after)
    return join([line, " ", tag("span.small", f"({isolated(place.where)})")])


def _token(token: str) -> Html:
    """A marker is isolated, so that a line of Hebrew that opens with one still runs leftwards."""
    return tag("bdi", token) if token in MARKERS else join([visible(token)])


def counted_places(model: AddAlpha, ratio: Ratio) -> Html:
    counts, label = model.counts, model.counts.tokenizer.label
    ngram = [*ratio.context, ratio.token]
    if counts.has_unknown:  # what was counted in place of a word that the corpus lacks
        ngram = counts.vocabulary.spell(counts.vocabulary.ids(ngram))
    times = f"{quoted(label(ngram))} occurs {figures.counted(ratio.count, 'time')}"
    if whole := small_corpus(model, ratio):
        key: list[object] = [tag("mark", times)]
        if ratio.context:
            followed = figures.counted(ratio.context_count, "time")
            key += ["; ", tag("u", f"a token follows {quoted(label(ngram[:-1]))} {followed}")]
        return join([whole, small(*key, ".")])
    match = counts.match(counts.vocabulary.ids(ngram))
    places = places_of(
        match, _PLACES if ratio.count else 0, margin=3 if counts.tokenizer.spaced else 12
    )
    lines = (tag("div", marked(place, counts.tokenizer)) for place in places)
    first = f"; these are the first {_PLACES}" if ratio.count > _PLACES else ""
    return join([tag("div.corpus", *lines) if places else "", small(f"{times}{first}.")])


def small_corpus(model: AddAlpha, ratio: Ratio | None = None) -> Html:
    """The whole corpus if it is small, with what a ratio counted marked in it."""
    counts = model.counts
    if counts.on_disk or counts.word_count > SMALL_CORPUS:
        return Html("")
    return corpus_lines(model, ratio)


def corpus_lines(model: AddAlpha, ratio: Ratio | None = None) -> Html:
    counts = model.counts.whole
    *context, token = counts.vocabulary.ids([*ratio.context, ratio.token] if ratio else ["<s>"])
    ids = counts.tokens.tolist()
    underlined: set[int] = set()
    highlighted: set[int] = set()
    for start in counts.match(context).positions().tolist():
        after = start + len(context)
        if model.predicts(ids[after]):
            underlined.update(range(start, after))
            if ids[after] == token:
                highlighted.update(range(start, after + 1))

    def shown(position: int) -> Html:
        text = _token(counts.vocabulary.tokens[ids[position]])
        text = tag("u", text) if position in underlined else text
        return tag("mark", text) if position in highlighted else text

    convention, lines = model.convention, []
    for start, length in zip(
        counts.text.starts.tolist(), counts.text.lengths.tolist(), strict=True
    ):
        positions = range(start + (not convention.start), start + length - (not convention.end))
        lines.append(
            tag("div", join(map(shown, positions), (" " if counts.tokenizer.spaced else "")))
        )
    return tag("div.corpus", *lines)
