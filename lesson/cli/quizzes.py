"""The commands on quizzes. They import as they run, to keep the other commands quick to start."""

from dataclasses import asdict

import click

from lesson.cli.shared import json_option, report
from lesson.errors import LessonError


# An answer such as -0.3 is not an option.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("name", metavar="QUIZ")
@click.argument("number", type=int)
@click.argument("answer")
@json_option
def grade(name: str, number: int, answer: str, as_json: bool) -> None:
    """Grade one answer to one question."""
    from lesson.quiz import grading
    from lesson.quiz.library import load_quiz

    questions = load_quiz(name).questions
    if not 1 <= number <= len(questions):
        raise LessonError(f"{name} has questions 1 to {len(questions)}; there is no {number}.")
    graded = grading.grade(questions[number - 1].key, answer)
    causes = [asdict(cause) for cause in graded.causes]
    fields = {"verdict": graded.verdict, "message": str(graded), "causes": causes}
    report(as_json, fields, [str(graded)])
