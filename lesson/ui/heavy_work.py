"""Slow Python, done so that other learners' sliders still answer."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_turn = threading.Lock()


@contextmanager
def politely() -> Iterator[None]:
    """One job at a time, giving way at once to any other thread.

    A move sends dozens of messages, and would wait out Python's usual 5 ms turn for each.
    Short turns cost a fifth more CPU, so they last only as long as the job.
    """
    with _turn:
        usual = sys.getswitchinterval()
        sys.setswitchinterval(0.00005)
        try:
            yield
        finally:
            sys.setswitchinterval(usual)
