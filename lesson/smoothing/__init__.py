"""Counts into probabilities. Read `add_alpha`, then `recursion`, then any method."""

from lesson.counting import Searchable
from lesson.options import Options
from lesson.smoothing.add_alpha import AddAlpha
from lesson.smoothing.backoff import KatzBackoff, StupidBackoff
from lesson.smoothing.discounting import AbsoluteDiscounting, KneserNey, ModifiedKneserNey
from lesson.smoothing.interpolation import Interpolation, WittenBell, fit_weights
from lesson.smoothing.model import Model
from lesson.support.figures import figure
from lesson.text.ids import Text

__all__ = ["AddAlpha", "Model", "build_model"]


def build_model(counts: Searchable, options: Options, validation: Text | None = None) -> Model:
    basics = (counts, options.order, options.rules)
    match options.smoothing:
        case "add-alpha":
            return AddAlpha.of(counts, options)
        case "stupid-backoff":
            return StupidBackoff(*basics)
        case "backoff":
            return KatzBackoff(*basics, options.discount)
        case "interpolation":
            if options.weights or options.order is None:
                return Interpolation(*basics, options.weights or [1])
            return _fitted(counts, options.order, options, validation)
        case "witten-bell":
            return WittenBell(*basics)
        case "absolute-discounting":
            return AbsoluteDiscounting(*basics, options.discount)
        case "kneser-ney":
            return KneserNey(*basics, options.discount)
        case "modified-kneser-ney":
            return ModifiedKneserNey(*basics)


def _fitted(counts: Searchable, order: int, options: Options, validation: Text | None) -> Model:
    fitting, origin = counts, "the validation text"
    if validation is None:
        fitting, validation = counts.in_memory("Fitting weights").without_validation()
        origin = "the last tenth of the training text, set aside while fitting"
    weights = fit_weights(fitting, order, options.rules, validation)
    model = Interpolation(counts, order, options.rules, weights)
    listed = ", ".join(map(figure, weights))
    model.notes.append(f"Weights from order {order} down to 1/|V|: {listed}. Fitted on {origin}.")
    return model
