"""The command line: a thin layer over the calls that the page makes."""

import io
import signal
import sys


def main(arguments: list[str] | None = None) -> None:
    # Redirected output may be in a code page that has neither α nor the corpus's letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A library that is interrupted as it loads may turn that into any error, so just stop.
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        from lesson.cli.commands import run
    finally:
        signal.signal(signal.SIGINT, usual)
    run(arguments)
