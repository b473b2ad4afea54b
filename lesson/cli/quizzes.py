"""The commands on quizzes. They import as they run, to keep the other commands quick to start."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lesson.cli.shared import (
    FOLDER,
    corpora_option,
    counting_options,
    describe,
    json_option,
    report,
)
from lesson.corpus.finding import load
from lesson.support.errors import LessonError
from lesson.support.figures import counted
from lesson.support.folders import Folders

if TYPE_CHECKING:
    from lesson.quiz.grading import Grade


# An answer such as -0.3 is not an option.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("name", metavar="QUIZ")
@click.argument("number", type=int)
@click.argument("answer")
@corpora_option
@json_option
def grade(name: str, number: int, answer: str, folders: Folders, as_json: bool) -> None:
    """Grade one answer to one question."""
    from lesson.quiz import grading
    from lesson.quiz.library import load_quiz

    questions = load_quiz(name, folders=folders).questions
    if not 1 <= number <= len(questions):
        raise LessonError(f"{name} has questions 1 to {len(questions)}; there is no {number}.")
    graded = grading.grade(questions[number - 1].key, answer)
    report(as_json, _fields(graded), [str(graded)])


@click.command()
@click.argument("name", metavar="CORPUS")
@click.option("--answer", required=True, help="Your answer, or your course's key.")
@click.option("--context", help="With --word: the question is P(word | context).")
@click.option("--word")
@click.option("--text", help="The question is this text's perplexity.")
@click.option("--probability", is_flag=True, help="With --text: its probability instead.")
@counting_options
@json_option
def explain(
    name: str,
    answer: str,
    context: str | None,
    word: str | None,
    text: str | None,
    probability: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Find the convention or the slip that gives a number."""
    from lesson.quiz import grading
    from lesson.quiz.explaining import NO_CAUSE, Asks, homework_key

    if (word is None) == (text is None):
        raise LessonError("Give either --context and --word, or --text.")
    corpus = load(name, **options)
    if word is not None and context is None and corpus.options.n != 1:
        raise LessonError("Give the word's --context too.")
    asks: Asks = "probability" if text is None else "product" if probability else "perplexity"
    key = homework_key(corpus, asks, context or "", word or "", text or "")
    graded = grading.grade(key, answer)
    lines = [describe(corpus.model(), corpus.options), graded.message]
    lines += [cause.message for cause in graded.causes]
    if graded.verdict == "incorrect" and not graded.causes:
        lines.append(NO_CAUSE)
    report(as_json, _fields(graded), lines)


@click.command()
@click.argument("name", metavar="QUIZ|LECTURE")
@click.option("--quizzes", type=FOLDER, help="A folder of the quizzes that a lecture names.")
@corpora_option
@json_option
def check(name: str, quizzes: Path | None, folders: Folders, as_json: bool) -> None:
    """Report every error in a quiz file or a lecture file."""
    from lesson.classroom.lecture import is_lecture
    from lesson.quiz.library import load_quiz

    if is_lecture(Path(name)):
        from lesson.ui.presenting.lectures import check_guesses, load_lecture

        check_guesses(lecture := load_lecture(Path(name), replace(folders, quizzes=quizzes)))
        number = len(lecture.slides)
        report(as_json, {"slides": number}, [f"{name}: {counted(number, 'slide')}, no errors."])
        return
    number = len(load_quiz(name, folders=folders).questions)
    report(as_json, {"questions": number}, [f"{name}: {counted(number, 'question')}, no errors."])


def _fields(graded: "Grade") -> dict[str, Any]:
    causes = [asdict(cause) for cause in graded.causes]
    return {"verdict": graded.verdict, "message": str(graded), "causes": causes}
