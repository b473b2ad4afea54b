"""The telling states of the widget: the lesson's "try this" buttons."""

from typing import NamedTuple


class Try(NamedTuple):
    title: str
    settings: dict[str, str]


_ZERO = {"context": "ate", "word": "on", "heldout": "the dog ate on the mat"}

TRIES = {
    "counts": Try("Plain counts", {"alpha": "0"}),
    "longer": Try("A longer context", {"alpha": "0", "n": "3", "context": "sat on"}),
    "zero": Try("A zero", {"alpha": "0", **_ZERO}),
    "unseen": Try(
        "An unseen context",
        {"alpha": "0", "n": "3", "context": "the rat", "heldout": "the rat sat on the mat"},
    ),
    "rescue": Try("Smoothing mends the zero", {"alpha": "1", **_ZERO}),
    "too-large": Try("α far too large", {"alpha": "100"}),
    "real": Try("Laplace on real text", {"corpus": "speeches", "context": "united"}),
    "sparse": Try(
        "A long context on real text",
        {"corpus": "speeches", "n": "5", "alpha": "0.001", "context": "we must continue to"},
    ),
}
