"""Count a text once, however many learners choose it, and within the memory budget."""

from functools import partial

from lesson.corpus.source import Corpus, Source
from lesson.options import Options
from lesson.support.memo import remembered
from lesson.ui.state import holdings
from lesson.ui.state.heavy_work import politely

_TOY = 20_000  # characters; every reading of a corpus this small costs next to nothing


@remembered()
def _size(source: Source, as_bytes: bool = False) -> int:
    texts = [each.text for each in (*source.documents, *source.heldout_documents)]
    return sum(len(text.encode(errors="replace") if as_bytes else text) for text in texts)


def _count(source: Source, reading: Options, hold_out: bool) -> Corpus:
    with politely(_size(source)):
        return source.read(reading, hold_out)


_count_for_good = remembered(8)(_count)


def counted(source: Source, reading: Options, hold_out: bool, use: str) -> Corpus:
    """A learner holds one reading of a text for each `use`; the usual ones stay for everyone."""
    slot, mine = (source.name, use), holdings.mine()
    usual = reading in (source.options.reading, source.for_generating().options.reading)
    if source.bundled and ((usual and not hold_out) or _size(source) < _TOY):
        mine.drop(slot)
        return _count_for_good(source, reading, hold_out)
    size = _size(source, reading.tokens == "bytes")
    tokens = size // 4 if reading.tokenizer.spaced else size
    count = partial(_count, source, reading, hold_out)
    return mine.hold(slot, (source, reading, hold_out), holdings.COUNTED * tokens, count)
