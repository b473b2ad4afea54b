"""The command that opens the page."""

from pathlib import Path

import click

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="0.0.0.0 serves the whole network."
)
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next free one.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--corpus", "extra", multiple=True, help="Also offer this file or index. Repeatable.")
@click.option("--corpora", type=_FOLDER, help="A folder of your own corpora.")
@click.option("--quizzes", type=_FOLDER, help="A folder of your own quizzes.")
@click.option("--public-url", help="The address that learners use, when behind a proxy.")
@click.option("--memory", type=click.IntRange(min=1), help="Megabytes for all learners' own texts.")
def serve(
    host: str,
    port: int | None,
    no_browser: bool,
    extra: tuple[str, ...],
    corpora: Path | None,
    quizzes: Path | None,
    public_url: str | None,
    memory: int | None,
) -> None:
    """Serve the lesson, and open it in a browser."""
    from lesson.launcher import launch, offer

    offer(extra, corpora, quizzes)
    launch(host, port, not no_browser, public_url, memory)
