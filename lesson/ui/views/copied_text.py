"""Generated text, with what it copied marked."""

from collections.abc import Sequence

from lesson.concordance import places_of
from lesson.corpus.spelling import written_out
from lesson.counting import Searchable
from lesson.experiments.copying import Copies
from lesson.pictures import markup, working
from lesson.pictures.markup import Html, tag
from lesson.ui.state import shelf


def coloured(
    counts: Searchable, prompt: str, tokens: Sequence[str], ended: bool, name: str
) -> tuple[Html, Html, Copies]:
    """The text with its copies marked and numbered, and the list of where each stands."""
    tokenizer, copies = counts.tokenizer, Copies.of(counts, tokens)
    shortest = 4 if tokenizer.spaced else 15
    opening, *written = written_out(shelf.for_writing(shelf.LARGE), prompt, tokens)
    pieces: list[object] = [tag("b", opening)]
    places: list[Html] = []
    for span in copies.spans():
        text = "".join(written[span.start : span.stop])
        if len(span) < shortest:
            pieces.append(text)
            continue
        match = counts.match(counts.vocabulary.ids(tokens[span.start : span.stop]))
        number, anchor = len(places) + 1, f"copy-{name}-{len(places) + 1}"
        others = f" It occurs {match.count:,} times." if match.count > 1 else ""
        places.append(
            tag("li", working.marked(places_of(match, 1)[0], tokenizer), others, id=anchor)
        )
        gap, text = text[: len(text) - len(text.lstrip(" "))], text.lstrip(" ")
        pieces += [
            gap,
            tag(f"a.copy.copy{number % 2}", text, tag("sup", number), href=f"#{anchor}"),
        ]
    pieces.append(tag("span.small", " </s>" if ended else " …"))
    title = f"Where each copy of {shortest} or more tokens is from"
    listing = markup.folded(title, tag("ol.places", *places)) if places else Html("")
    return tag("p.written", *pieces), listing, copies
