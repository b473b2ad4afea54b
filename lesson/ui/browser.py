"""What lives in the learner's browser: the style sheet, a few key bindings, and their progress."""

import secrets
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from lesson.quiz.progress import Record, read_records

FRAGMENT = "browser"


@cache
def asset(name: str) -> str:
    return (files("lesson.ui") / "assets" / name).read_text(encoding="utf-8")


@cache
def component(*scripts: str) -> ComponentRenderer:
    code = "".join(map(asset, scripts))
    return st.components.v2.component(scripts[0].removesuffix(".js"), js=code, isolate_styles=False)


def style(name: str) -> None:
    st.html(f"<style>{asset(name)}</style>")


class Progress:
    """A copy of the browser's records, which lasts as long as the visit."""

    def __init__(self) -> None:
        self.visit = secrets.token_hex(8)
        self.records: dict[str, Record] = {}
        self.changes: dict[str, str | None] = {}
        self.blocked = False
        self.unreadable = 0

    def __getitem__(self, name: str) -> Record:
        return self.records.get(name) or Record()

    def __setitem__(self, name: str, record: Record) -> None:
        self.records[name], self.changes[name] = record, record.model_dump_json()

    def forget(self, *prefixes: str) -> None:
        for name in [name for name in self.records if name.startswith(prefixes)]:
            del self.records[name]
            self.changes[name] = None


def progress() -> Progress:
    if "progress" not in st.session_state:
        st.session_state["progress"] = Progress()
    return st.session_state["progress"]  # type: ignore[no-any-return]


def _receive() -> None:
    mine, stored = progress(), st.session_state["storage"].get("stored") or {}
    records, mine.unreadable = read_records(stored.get("items", {}))
    mine.records = {n: r for n, r in records.items() if n not in mine.changes} | mine.records
    mine.blocked = bool(stored.get("blocked"))
    st.session_state["progress-arrived"] = True
    st.rerun()


@st.fragment(key=FRAGMENT)
def connect() -> None:
    """Rerun this fragment to write the changes to the browser."""
    mine = progress()
    data: dict[str, Any] = {"visit": mine.visit, "changes": mine.changes}
    component("page.js", "storage.js")(key="storage", data=data, on_stored_change=_receive)
