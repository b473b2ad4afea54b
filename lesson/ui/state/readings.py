"""Count a text once, however many learners choose it, and within the memory budget."""

from functools import partial
from types import SimpleNamespace

from lesson.corpus.source import Corpus, Source
from lesson.experiments import authorship
from lesson.experiments.authorship import Accuracy, Writers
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


@remembered()
def _presidents(_: object, names: tuple[str, ...]) -> tuple[Writers, dict[str, Accuracy]]:
    with politely(250_000 * len(names)):
        found = authorship.presidents(names)
        return found, authorship.accuracy(found)


presidents = partial(_presidents, SimpleNamespace())  # one owner, so once for everyone


def writers(source: Source, options: Options) -> Writers:
    """A learner's files, counted one by one."""

    def count() -> Writers:
        with politely(size):
            return authorship.of_files(source.documents, options.tokens, options.remove)

    size = _size(source)
    needed = holdings.STUDIED * size // 4  # characters are more, but have far fewer n-grams each
    return holdings.mine().hold("writers", (source, "writers", options), needed, count)
