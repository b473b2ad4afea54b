"""The invisible part of every page that talks to the browser's storage."""

from typing import Any

from lesson.page import controls, display, internals, own_text, settings, storage
from lesson.pictures import markup
from lesson.quiz.practice import progress_file


def _sent(event: str) -> Any:
    return internals.session_state()["storage"].get(event) or {}


def _receive() -> None:
    message = _sent("message")
    if changes := message.get("changes"):
        storage.receive(storage.Changes.model_validate(changes))
    if piece := message.get("piece"):
        own_text.receive(own_text.Piece.model_validate(piece))


def _set() -> None:
    """A button in a picture was pressed."""
    changes = _sent("set")
    valid, _ = settings.checked({name: text for name, text in changes.items() if text is not None})
    settings.clear(*(name for name, text in changes.items() if text is None))
    settings.update(**valid)


def _load() -> None:
    """A file of progress was chosen."""
    text = str(_sent("load").get("text"))
    storage.PROGRESS_LOADED.set(progress_file.load(storage.history, text))


def _exchange() -> None:
    own_text.finish()
    scripts = ("page", "controls", "texts", "storage")
    display.component(*(f"page/{name}.js" for name in scripts), *markup.SCRIPTS)(
        key="storage",
        data=storage.for_browser() | {"text": own_text.for_browser()},
        on_message_change=_receive,
        on_set_change=_set,
        on_load_change=_load,
    )
    display.show(storage.unseen_mark())


def connect() -> None:
    controls.fragment(storage.FRAGMENT, _exchange)
    # Outside the fragment, because a new session ignores a message for an old one's fragment.
    display.component("page/reconnect.js")(key="reconnect", on_reconnected_change=lambda: None)
