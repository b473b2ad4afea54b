"""Counts into probabilities. Read `add_alpha`, then `recursion`, then any method."""

from lesson.models.smoothing.absolute_discounting import AbsoluteDiscounting
from lesson.models.smoothing.add_alpha import AddAlpha
from lesson.models.smoothing.backoff import Backoff, Katz
from lesson.models.smoothing.interpolation import Interpolation
from lesson.models.smoothing.kneser_ney import KneserNey
from lesson.models.smoothing.model import Model
from lesson.models.smoothing.modified_kneser_ney import ModifiedKneserNey
from lesson.models.smoothing.stupid_backoff import StupidBackoff
from lesson.models.smoothing.witten_bell import WittenBell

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
