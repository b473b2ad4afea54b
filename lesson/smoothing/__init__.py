"""Counts into probabilities. Read `add_alpha`, then `recursion`, then any method."""

from lesson.smoothing.absolute_discounting import AbsoluteDiscounting
from lesson.smoothing.add_alpha import AddAlpha
from lesson.smoothing.backoff import Backoff, Katz
from lesson.smoothing.interpolation import Interpolation
from lesson.smoothing.kneser_ney import KneserNey
from lesson.smoothing.model import Model
from lesson.smoothing.modified_kneser_ney import ModifiedKneserNey
from lesson.smoothing.stupid_backoff import StupidBackoff
from lesson.smoothing.witten_bell import WittenBell

# In teaching order. The options, the commands, the pages and the tests all take this list.
METHODS: dict[str, type[Model]] = {
    method.name: method
    for method in (
        AddAlpha,
        StupidBackoff,
        Backoff,
        Interpolation,
        WittenBell,
        AbsoluteDiscounting,
        Katz,
        KneserNey,
        ModifiedKneserNey,
    )
}
