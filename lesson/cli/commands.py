"""Every command, and what becomes of its errors."""

import sys

import click

from lesson.cli import comparing, counting, exporting, quizzes, serving
from lesson.support.errors import LessonError
from lesson.text.tokens import printable

_ON_CORPORA = [
    counting.next_,
    counting.perplexity,
    comparing.compare,
    comparing.yardstick,
    counting.generate,
    exporting.index,
]
_ON_QUIZZES = [quizzes.grade, quizzes.explain, quizzes.check, exporting.export]


@click.group(
    commands=[serving.serve, *_ON_CORPORA, *_ON_QUIZZES],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="ngram-lesson")
@click.pass_context
def commands(context: click.Context) -> None:
    """A lesson on n-gram language models. With no command, it opens the page."""
    if context.invoked_subcommand is None:
        context.invoke(serving.serve)


def run(arguments: list[str] | None) -> None:
    """Bad input exits with 2 and one message."""
    try:
        # On Windows, click would turn even a quoted --context "*" into the names of files.
        commands.main(arguments, "ngram-lesson", standalone_mode=False, windows_expand_args=False)
    except click.Abort:
        sys.exit(130)
    except (click.ClickException, LessonError, OSError) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else str(error)
        click.echo(f"Error: {printable(message)}", err=True)
        sys.exit(2)
