"""The settings under which the lesson's widget shows a question's number."""

from lesson.corpus.source import Corpus, from_text
from lesson.counting import Counts
from lesson.options import READING
from lesson.quiz.solving.wording import PRINTABLE_TOKENS

_MAX_ORDER = 8
_MIN_ALPHA, _MAX_ALPHA = 1e-9, 1e6


def in_widget(
    corpus: Corpus, n: int | None = None, alpha: float | None = None, **typed: str
) -> dict[str, str]:
    """Empty where the widget cannot be given this corpus, order or α. It knows only add-α."""
    options = corpus.options.changed(n=n, alpha=alpha)
    order_fits = options.order is not None and options.order <= _MAX_ORDER
    alpha_fits = not options.alpha or _MIN_ALPHA <= options.alpha <= _MAX_ALPHA
    if not (order_fits and alpha_fits and (settings := _naming(corpus))):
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
    if not isinstance(counts, Counts) or counts.word_count > PRINTABLE_TOKENS:
        return {}
    text = "\n".join(document.text.strip() for document in source.documents)
    if len(source.documents) > 1:  # as one text, their sentences may end elsewhere
        joined = from_text(text, **{name: getattr(corpus.options, name) for name in READING})
        if list(joined.counts.in_memory("A quiz").text.sentences()) != [*counts.text.sentences()]:
            return {}
    return {"corpus": "own", "text": text}
