"""The answers that are right in someone else's course."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any

from lesson.counts.conventions import LENGTH_RULES, PRESETS, SWITCHES, VOCABULARY_RULES, Convention
from lesson.models.smoothing.add_alpha import add_alpha
from lesson.quiz.slips import COMMON, REMOTE, Slip, slips_in
from lesson.quiz.workings import Factors, Tally, Working
from lesson.support.errors import LessonError

_SETTINGS: dict[str, list[Any]] = {"vocabulary": [*VOCABULARY_RULES], "length": [*LENGTH_RULES]}
_USED_BY = {"nltk": ", as in NLTK", "open": ", as in KenLM"}


@cache
def _alternatives(ours: Convention, free: tuple[str, ...]) -> list[tuple[Convention, Slip]]:
    """Each other setting of some switches, with what to say of it; the least different first."""
    presets: dict[Convention, list[str]] = {}
    for name, preset in PRESETS.items():
        alike = replace(ours, **{switch: getattr(preset, switch) for switch in free})
        presets.setdefault(alike, []).append(name)
    found = []
    for values in product(*(_SETTINGS.get(switch, (False, True)) for switch in free)):
        changes: dict[str, Any] = {
            s: v for s, v in zip(free, values, strict=True) if v != getattr(ours, s)
        }
        if changes:
            theirs = replace(ours, **changes)
            how = ", and ".join(map(theirs.meaning, changes)) + _USED_BY.get(
                "/".join(presets.get(theirs, [])), ""
            )
            rarity = COMMON if theirs in presets else min(len(changes) - 1, REMOTE)
            cause = f"That is right if {how}."
            found.append((theirs, Slip("convention", 0, cause, "", True, rarity, changes)))
    return sorted(found, key=lambda each: (len(each[1].changes), each[1].rarity))


def _by_convention(
    ours: Convention,
    answer: Callable[[Convention], float | None],
    free: tuple[str, ...] = ("start", "end"),
    rarest: int = REMOTE,
) -> Iterator[Slip]:
    for theirs, slip in _alternatives(ours, free):
        if slip.rarity <= rarest and (value := answer(theirs)) is not None:
            yield replace(slip, value=value)


def _free_switches(work: Factors, n: int) -> tuple[str, ...]:
    """Those that can bear on this question."""
    idle = {"pad_start"}
    if work.asks == "probability" or n < 2:
        idle.add("skip_opening")
    if work.asks == "probability" or n < 3:
        idle.add("pad_end")
    if work.asks != "perplexity":
        idle.add("length")
    if not (work.add_alpha and work.add_alpha.alpha):
        idle.add("vocabulary")
    if work.add_alpha and n > 1 and (work.asks != "probability" or work.ratios[0].context):
        idle.add("count_start")
    return tuple(switch for switch in SWITCHES if switch not in idle)


def right_elsewhere(work: Working | None, rarest: int) -> Iterator[Slip]:
    """The answers under other conventions. They are no mistakes, so they spoil no question."""
    if isinstance(work, Tally):
        yield from _by_convention(work.convention, work.redo)
    elif isinstance(work, Factors):
        yield from _under_other_conventions(work, rarest)
        yield from _logarithms(work)


def _logarithms(work: Factors) -> Iterator[Slip]:
    if work.asks != "perplexity" and (value := work.result(work.factors)) > 0:
        for base, log in {"10": math.log10, "e": math.log, "2": math.log2}.items():
            for sign, what, rarity in ((1, "the", COMMON), (-1, "minus the", REMOTE)):
                cause = f"That is {what} logarithm of the probability, to base {base}."
                yield Slip("logarithm", sign * log(value), cause, "", True, rarity)


def _under_other_conventions(work: Factors, rarest: int) -> Iterator[Slip]:
    if not (redo := work.redo):
        return
    ours = work.convention

    @cache
    def under(theirs: Convention) -> Factors | None:
        if "<s>" in work.context and not theirs.start:
            return None  # the question could not be asked there
        with suppress(LessonError):
            return redo(theirs)
        return None

    def answer(theirs: Convention) -> float | None:
        # Add-α's counts do not depend on V, and no method's depend on m.
        counted = replace(theirs, length="predicted")
        if not (
            other := under(
                replace(counted, unknown=True, vocabulary="predicted")
                if work.add_alpha
                else counted
            )
        ):
            return None
        factors = other.factors
        if model := other.add_alpha:
            size, known = theirs.vocabulary_size(model.words), model.counts.vocabulary
            if not (model.alpha * size or all(ratio.context_count for ratio in other.ratios)):
                return None
            factors = [
                add_alpha(r.count, r.context_count, model.alpha, size)
                if r.in_vocabulary and (theirs.unknown or r.token in known)
                else 0
                for r in other.ratios
            ]
        words = sum(map(len, work.sentences))
        return work.result(factors, theirs.text_length(len(factors), words, len(work.sentences)))

    free = _free_switches(work, (work.model and work.model.n) or 0)
    yield from _by_convention(ours, answer, free, rarest)
    if rarest == REMOTE:  # one slip, under each of the common conventions
        for theirs, right in _alternatives(ours, free):
            usual = any(
                all(getattr(p, s) == getattr(theirs, s) for s in free) for p in PRESETS.values()
            )
            for slip in slips_in(other) if usual and (other := under(theirs)) else ():
                counted = right.cause.replace("That is right if", "It was also counted as if")
                yield replace(slip, cause=f"{slip.cause} {counted}", rarity=REMOTE, harmless=True)
