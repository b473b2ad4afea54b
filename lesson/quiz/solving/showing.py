"""The settings under which the lesson's widget shows a question's number."""

import math

from lesson.corpus.finding import from_text
from lesson.corpus.source import Corpus
from lesson.options import MAX_N_IN_WIDGET, READING
from lesson.quiz.solving.wording import PRINTABLE_TOKENS
from lesson.text.removals import REMOVALS


def in_widget(
    corpus: Corpus, n: int | None = None, alpha: float | None = None, **typed: str
) -> dict[str, str]:
    """Empty where the widget cannot be given this corpus, order or α. It knows only add-α."""
    options = corpus.options.changed(n=n, alpha=alpha)
    if (options.fixed_n or math.inf) > MAX_N_IN_WIDGET or not (settings := _naming(corpus)):
        return {}
    if not {*options.remove} <= REMOVALS.keys():  # an address holds no regular expression
        return {}
    # The page starts from a corpus's own options, so a return to the usual must be spelt out.
    for name in READING:
        if getattr(options, name) != getattr(corpus.source.options, name):
            settings[name] = str(getattr(options, name)).lower()
    if corpus.heldout and not corpus.source.heldout_documents:
        settings["holdout"] = "true"
    return settings | options.as_settings() | typed


def _naming(corpus: Corpus) -> dict[str, str]:
    source, counts = corpus.source, corpus.counts
    if source.bundled:
        return {"corpus": source.name}
    if counts.on_disk or counts.word_count > PRINTABLE_TOKENS:
        return {}
    text = "\n".join(document.text.strip() for document in source.documents)
    if len(source.documents) > 1:  # as one text, their sentences may end elsewhere
        joined = from_text(text, **{name: getattr(corpus.options, name) for name in READING})
        if list(joined.counts.whole.text.sentences()) != [*counts.whole.text.sentences()]:
            return {}
    return {"corpus": "own", "text": text}
