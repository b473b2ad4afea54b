"""The invisible part of every page that talks to the browser's storage."""

import streamlit as st

from lesson.ui import internals
from lesson.ui.state import own_text, saved, settings
from lesson.ui.state.visit import passing
from lesson.ui.views import browser, controls


def _hear() -> None:
    sent = internals.session_state()["storage"].get("message") or {}
    if news := sent.get("news"):
        saved.saved().hear(saved.News.model_validate(news))
    if piece := sent.get("piece"):
        own_text.receive(own_text.Piece.model_validate(piece))


def _set() -> None:
    """A button in a picture was pressed."""
    changes = internals.session_state()["storage"].get("set") or {}
    valid, _ = settings.checked({name: text for name, text in changes.items() if text is not None})
    settings.clear(*(name for name, text in changes.items() if text is None))
    settings.update(**valid)


def _exchange() -> None:
    own_text.finish()
    data = saved.saved().for_browser() | {
        "text": own_text.for_browser(),
        "settings": passing().get("unaddressed") or {},
    }
    scripts = browser.component(
        "page.js", "live.js", "controls.js", "presenter.js", "texts.js", "storage.js"
    )
    scripts(key="storage", data=data, on_message_change=_hear, on_set_change=_set)


def connect() -> None:
    controls.fragment("connection", _exchange)
    st.button("Catch up", key="catch-up")  # hidden; controls.js presses it on reconnecting
