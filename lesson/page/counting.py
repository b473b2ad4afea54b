"""Count a text once for all who choose it: within the budget, and holding up nobody else."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from lesson.corpus.source import Corpus, Source
from lesson.models.options import Options
from lesson.page import memory
from lesson.support.memo import cached_on_owner

_USUAL_TURN, _SHORT_TURN = sys.getswitchinterval(), 0.00005  # seconds
# For jobs under 10 characters, under 100 and so on. None waits behind one ten times its size.
_QUEUES = [threading.Lock() for _ in range(10)]
_bookkeeping = threading.Lock()


@contextmanager
def in_turn(size: int = 10**6) -> Iterator[None]:
    """One job of this many characters at a time, giving way at once to any other thread.

    A move sends dozens of messages, and would wait out Python's usual 5 ms turn for each.
    Short turns cost a fifth more CPU, so they last only as long as the jobs.
    """
    try:
        with _QUEUES[min(len(str(size)), len(_QUEUES)) - 1]:
            _set_turns()
            yield
    finally:
        _set_turns()


def _set_turns() -> None:
    with _bookkeeping:
        busy = any(queue.locked() for queue in _QUEUES)
        sys.setswitchinterval(_SHORT_TURN if busy else _USUAL_TURN)


_SMALL = 20_000  # characters; every reading of a corpus this small costs next to nothing


@cached_on_owner()
def size_of(source: Source, as_bytes: bool = False) -> int:
    texts = [each.text for each in (*source.documents, *source.heldout_documents)]
    return sum(len(text.encode(errors="replace") if as_bytes else text) for text in texts)


def _count(source: Source, reading: Options, hold_out: bool) -> Corpus:
    with in_turn(size_of(source)):
        return source.read(reading, hold_out)


_count_for_good = cached_on_owner(8)(_count)


def counted(source: Source, reading: Options, hold_out: bool, use: str) -> Corpus:
    """A learner holds one reading of a text for each `use`; the usual ones stay for everyone."""
    slot = source.name, use
    usual = reading in (source.options.reading, source.for_generating().options.reading)
    if source.bundled and ((usual and not hold_out) or size_of(source) < _SMALL):
        memory.drop(slot)
        return _count_for_good(source, reading, hold_out)
    size = size_of(source, reading.tokens == "bytes")
    tokens = size // 4 if reading.tokenizer.spaced else size
    count = partial(_count, source, reading, hold_out)
    return memory.hold(slot, (source, reading, hold_out), memory.COUNTED * tokens, count)
