"""The corpus of the smoothing page."""

from lesson import figures, studies
from lesson.corpus import Corpus
from lesson.ui import holdings, shelf


def studied() -> Corpus:
    corpus = shelf.chosen(shelf.LARGE)
    corpus.counts.in_memory("Comparing methods")
    holdings.mine().allow_studies(corpus)
    return corpus


def heldout_named(corpus: Corpus, split: studies.Split) -> str:
    size = figures.counted(split.heldout.word_count, "token")
    if corpus.heldout:
        return f"The held-out text is the corpus's own held-out part ({size})."
    return (
        f"The held-out text is the end of the corpus: {size} of {corpus.counts.word_count:,}, "
        "as near a tenth as whole sentences allow. It is tested against the rest."
    )
