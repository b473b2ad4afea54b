"""Learners' own texts: each visible to its owner alone, all within one memory budget."""

from __future__ import annotations

import gc
import threading
import time
from collections.abc import Hashable
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lesson.corpus import Corpus, Source
from lesson.errors import LessonError
from lesson.options import Options
from lesson.ui.heavy_work import politely
from lesson.ui.hosting import HOSTING

# Bytes a token: for its counts and tables, and for the models and trials that compare methods.
COUNTED, STUDIED = 80, 400
GRACE = 120  # seconds for a learner whose connection dropped to come back
_KEPT = 3  # ways of reading one text

_everyone: dict[Holdings, str] = {}  # with their session's id
_ledger = threading.RLock()


class Holdings:
    def __init__(self) -> None:
        self.source: Source | None = None
        self.kept: dict[Hashable, Any] = {}
        self.charges: dict[Hashable, int] = {}
        self.last_seen = time.monotonic()

    def charge(self, key: Hashable, size: int) -> None:
        """Reserve memory, giving up this learner's other readings before refusing."""
        with _ledger:
            if size <= self.charges.get(key, 0):
                self.charges[key] = size
                return
            others = sum(sum(each.charges.values()) for each in _everyone if each is not self)
            if size > (free := HOSTING.megabytes * 10**6 - others):
                raise LessonError(
                    f"This needs about {size // 10**6 + 1:,} MB, and only {free // 10**6:,} MB of "
                    f"the server's {HOSTING.megabytes:,} MB for learners' texts is free. Use a "
                    "shorter text, or words rather than characters, or try again later."
                )
            spare = [other for other in self.charges if other != key]
            while spare and (
                len(spare) >= _KEPT or size + sum(map(self.charges.__getitem__, spare)) > free
            ):
                self._drop(spare.pop(0))
            self.charges[key] = size
            if not _everyone:
                threading.Thread(target=_sweep_forever, daemon=True).start()
            context = get_script_run_ctx()
            _everyone[self] = context.session_id if context else ""

    def _drop(self, *keys: Hashable) -> None:
        freed = sum(self.charges.pop(key, 0) for key in keys)
        for key in keys:
            self.kept.pop(key, None)
        if freed > 50 * 10**6:
            gc.collect()  # counts and their models refer to each other

    def clear(self) -> None:
        with _ledger:
            self.source = None
            self._drop(*self.charges)

    def read(self, source: Source, reading: Options, hold_out: bool = False) -> Corpus:
        """Count a text. If it is a new one, it replaces the old only once it has been read."""
        key = (id(source), reading, hold_out)
        if key not in self.kept:
            size = sum(len(document.text) for document in source.documents)
            if reading.tokens == "bytes":
                size = sum(len(each.text.encode(errors="replace")) for each in source.documents)
            self.charge(key, COUNTED * (size // 5 if reading.tokenizer.spaced else size))
            try:
                with st.spinner("Counting your text…"), politely():
                    corpus = source.read(reading, hold_out)
                self.charge(key, COUNTED * _tokens(corpus) + size)
                self.kept[key] = corpus
            finally:
                if key not in self.kept:
                    self._drop(key)
        with _ledger:
            if source is not self.source:
                self._drop(*(old for old in self.charges if old != key))
                self.source = source
        return self.kept[key]  # type: ignore[no-any-return]

    def allow_studies(self, corpus: Corpus) -> None:
        for key, kept in list(self.kept.items()):
            if kept.counts is corpus.counts:
                self.charge(key, STUDIED * _tokens(corpus))

    def keep(self, key: Hashable, corpus: Corpus) -> Corpus:
        """Hold a combination that includes this learner's text."""
        self.charge(key, 100 * len(corpus.counts.vocabulary))
        return self.kept.setdefault(key, corpus)  # type: ignore[no-any-return]


def _tokens(corpus: Corpus) -> int:
    return corpus.counts.word_count + 2 * corpus.counts.sentence_count


def mine() -> Holdings:
    if "holdings" not in st.session_state:
        st.session_state["holdings"] = Holdings()
    return st.session_state["holdings"]  # type: ignore[no-any-return]


def sweep(now: float) -> bool:
    """Drop the texts of learners who have left. Returns whether anyone holds any still."""
    with _ledger:
        for holdings, session in list(_everyone.items()):
            if not runtime.exists() or runtime.get_instance().is_active_session(session):
                holdings.last_seen = now
            elif now - holdings.last_seen > GRACE:
                holdings.clear()
                del _everyone[holdings]
        remaining = bool(_everyone)
    gc.collect()
    return remaining


def _sweep_forever() -> None:
    time.sleep(30)
    while sweep(time.monotonic()):
        time.sleep(30)
