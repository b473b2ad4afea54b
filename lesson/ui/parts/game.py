"""Guess my next key."""

import secrets

import streamlit as st

from lesson import figures
from lesson.game import DEFAULT_WINDOW, KEYS, MAX_PRESSES, Game
from lesson.ui import browser, controls, safe, settings
from lesson.ui.safe import Html, tag

SETTINGS = ("game_n", "game_alpha", "window")
_WINDOWS = {10, 20, 30, 50, 100, 200, 500, DEFAULT_WINDOW, 5_000}
_RECENT, _ROWS = 20, 16


def _start() -> None:
    st.session_state["game"] = Game(), secrets.token_hex(8)


def game() -> None:
    if "game" not in st.session_state:
        _start()
    played, name = st.session_state["game"]
    with controls.row("game"):
        played.order = controls.order_slider("game_n", 3)
        played.alpha = controls.alpha_slider("game_alpha", 1)
        windows = sorted(_WINDOWS | {settings.get("window", DEFAULT_WINDOW)})
        played.window = controls.setting(
            st.select_slider,
            "Keys remembered",
            "window",
            DEFAULT_WINDOW,
            windows,
            variant=len(windows),
        )
    left, right = st.columns(2, gap="medium")
    with left:
        pad = browser.component("keypad.js")
        data = {"round": name, "received": len(played.presses), "keys": KEYS}
        typed = pad(key="keypad", data=data, on_typed_change=lambda: None).get("typed")
        # The browser resends every key until we have it, so none is lost or counted twice.
        if typed and typed["round"] == name:
            played.press(typed["keys"][max(0, len(played.presses) - typed["first"]) :])
        safe.show(_score(played))
        st.button("Start again", on_click=_start)
    with right:
        safe.show(_table(played))


def _score(played: Game) -> Html:
    if not (presses := played.presses):
        return tag("p.note", "The model has made its first guess. Press w, a, s or d.")
    last, recent = presses[-1], presses[-_RECENT:]
    verdict = f"It guessed {last.guess}, and you pressed {last.key}"
    verdict += f", which it had given {figures.probability(last.probability)}."
    strip = (
        tag(
            "li.hit" if p.guess == p.key else "li",
            tag("b", p.key),
            "✓" if p.guess == p.key else "·",
        )
        for p in recent
    )
    return safe.join(
        [
            safe.figures(
                ("Hit rate (chance is 25%)", figures.percent(played.hits() / len(presses))),
                (f"Last {len(recent)}", figures.percent(played.hits(_RECENT) / len(recent))),
                ("Perplexity (chance is 4)", figures.perplexity(played.perplexity)),
            ),
            tag(
                "p",
                f"{played.hits():,} of {figures.counted(len(presses), 'key')} guessed. {verdict}",
                role="status",
            ),
            tag("ol.strip", *strip, aria_label="Your last keys; a tick marks each that it guessed"),
            safe.notes(
                [f"A game ends at {MAX_PRESSES:,} keys. Start again."]
                * (len(presses) >= MAX_PRESSES)
            ),
        ]
    )


def _table(played: Game) -> Html:
    if not (table := played.table()):
        return safe.small("Its counts will appear here.")
    *before, key = [press.key for press in played.presses[-played.order :]]
    changed = "".join(before)
    shown = sorted(table, key=lambda context: (context != changed, -sum(table[context].values())))[
        :_ROWS
    ]

    def cell(context: str, column: str) -> object:
        count = table[context][column]
        return tag("mark", f"▲ {count}") if (context, column) == (changed, key) else count

    rows = [
        [context or "any", *(cell(context, column) for column in KEYS)] for context in sorted(shown)
    ]
    more = f" These are {_ROWS} of the {len(table)} contexts." * (len(table) > _ROWS)
    return safe.join(
        [
            safe.table("Counts of each next key", ["after", *KEYS], rows),
            safe.small(f"▲ marks the cell that your last key added to.{more}"),
        ]
    )
