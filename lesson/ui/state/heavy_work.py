"""Slow Python, done so that other learners' sliders still answer."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_USUAL_TURN, _SHORT_TURN = sys.getswitchinterval(), 0.00005  # seconds
# For jobs under 10 characters, under 100 and so on. None waits behind one ten times its size.
_QUEUES = [threading.Lock() for _ in range(10)]
_bookkeeping = threading.Lock()


@contextmanager
def politely(size: int = 10**6) -> Iterator[None]:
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
