"""Setting a part of a text aside."""

from lesson.counts.counting import Counts, Searchable
from lesson.support.errors import LessonError
from lesson.support.memo import cached_on_owner
from lesson.text.ids import Text


@cached_on_owner()
def without_last_tenth(counts: Searchable) -> tuple[Counts, Text]:
    """Counts of the first nine tenths, and the rest to tune or test on."""
    if counts.word_count < 2:
        raise LessonError("One token is too little text to set any aside for testing.")
    training, rest = counts.whole.text.split_off_tenth()
    return Counts(training), rest
