"""The plain code behind a formula, behind a click."""

import inspect
from functools import cache

from lesson import by_hand
from lesson.pictures.markup import Html, folded, small, tag


@cache
def code_of(*functions: str) -> Html:
    source = "\n\n".join(inspect.getsource(getattr(by_hand, name)) for name in functions)
    listing = tag("pre.scroll", tag("code", source), tabindex=0, role="group", aria_label="Python")
    return folded("Show the code", listing, small("From by_hand.py, the lesson's last chapter."))
