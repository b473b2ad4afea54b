"""The corpus of the smoothing page, and the one split that all its steps share."""

from dataclasses import replace

from lesson.corpus.source import Corpus
from lesson.experiments.studies import Split
from lesson.pictures.working import SMALL_CORPUS
from lesson.support import figures
from lesson.ui.state import holdings, shelf


def whole() -> Corpus:
    corpus = shelf.chosen(shelf.LARGE)
    holdings.mine().allow_studies(corpus)
    return replace(corpus, counts=corpus.counts.whole)


def studied() -> tuple[Corpus, Split]:
    """For the steps that measure on validation or held-out text."""
    corpus = whole()
    # With any other |V|, add-α would not sum to 1, and could not be tuned or compared.
    corpus = replace(corpus, options=corpus.options.changed(vocabulary="predicted"))
    return corpus, Split.of(corpus)


def worked_on() -> tuple[Corpus, str]:
    """For the steps that only show arithmetic: what they count, and a sentence that says so."""
    corpus = whole()
    if corpus.counts.word_count <= SMALL_CORPUS and not corpus.heldout:
        return corpus, "Nothing is tested here, so this small corpus is counted whole."
    return replace(corpus, counts=Split.of(corpus).training), "The held-out text is not counted."


def heldout_named(corpus: Corpus, split: Split) -> str:
    size = figures.counted(split.heldout.word_count, "token")
    if corpus.heldout:
        return f"The held-out text is the corpus's own held-out part ({size})."
    return (
        f"The held-out text is the end of the corpus: {size} of {corpus.counts.word_count:,}, "
        "as near a tenth as whole sentences allow. It is tested against the rest."
    )
