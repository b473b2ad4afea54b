"""N-gram language models that show their working.

>>> import lesson
>>> model = lesson.load("wiki").model(n=2, alpha=1)
>>> model.ratio("the", "cat").value
Fraction(4, 19)
>>> round(lesson.score(model, "the cat sat on the mat").perplexity, 2)
4.2
"""

from lesson.corpus import from_text, load
from lesson.errors import LessonError
from lesson.sampling import Sampler
from lesson.scoring import score

__all__ = ["LessonError", "Sampler", "from_text", "load", "score"]
