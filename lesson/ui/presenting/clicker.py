"""The presses that clicker.js reports, each of them once and in order."""

import secrets
from collections.abc import Iterator

from lesson.ui import internals
from lesson.ui.state.visit import passing
from lesson.ui.views import browser


class Clicker:
    """For one stay in Present."""

    def __init__(self) -> None:
        self._stay, self._done = secrets.token_hex(4), 0

    def presses(self) -> Iterator[str]:
        script = browser.component("clicker.js")
        script(key="clicker", data={"stay": self._stay}, on_pressed_change=_hear)
        pressed = passing().get("pressed")
        if pressed and pressed["stay"] == self._stay:
            for move in pressed["moves"][self._done :]:
                yield move
                self._done += 1  # only now, as the next press may end this run during a wait


def _hear() -> None:
    passing().set("pressed", internals.session_state()["clicker"].get("pressed"))
