"""Start the server: on loopback unless told otherwise, and with nothing sent out."""

import gc
import gzip
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click
import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from lesson.corpus.source import bundled_corpora, find
from lesson.support import folders
from lesson.support.errors import LessonError
from lesson.support.folders import ROOT
from lesson.ui import hosting, internals
from lesson.ui.hosting import HOSTING


@cache
def _compressible() -> dict[str, Path]:
    found = (
        path for path in (internals.STATIC / "static").rglob("*") if path.suffix in (".js", ".css")
    )
    return {path.relative_to(internals.STATIC).as_posix(): path for path in found}


@cache
def _compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes())


class CompressedScripts:
    """Streamlit serves 4.5 MB of scripts as they are. Compress each once, for the whole room."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        respond = self.app
        path = _compressible().get(scope.get("path", "").removeprefix(hosting.base_path()))
        if (
            path
            and scope["type"] == "http"
            and "gzip" in Headers(scope=scope).get("accept-encoding", "")
        ):
            headers = {
                "Content-Encoding": "gzip",
                "Vary": "Accept-Encoding",
                "Cache-Control": "public, max-age=31536000, immutable",  # the name holds a hash
            }
            kind = {".js": "text/javascript", ".css": "text/css"}[path.suffix]
            respond = Response(await run_in_threadpool(_compressed, path), 200, headers, kind)
        await respond(scope, receive, send)


def server_config(host: str, port: int | None, public_url: str | None) -> dict[str, Any]:
    config: dict[str, Any] = {
        "server.address": host,
        "server.headless": True,
        "browser.gatherUsageStats": False,
        "logger.hideWelcomeMessage": True,
    }
    if port:
        config["server.port"] = port
    if public_url:
        public = urlsplit(public_url)
        if public.scheme not in ("http", "https") or not public.hostname or public.query:
            raise LessonError("--public-url must look like https://example.org/ngrams/.")
        config["server.baseUrlPath"] = public.path.strip("/")
        config["server.corsAllowedOrigins"] = [f"{public.scheme}://{public.netloc}"]
    return config


def offer(names: Sequence[str], column: str | None = None) -> list[str]:
    """Add the corpora that a teacher named, which must be readable now. Return notes."""
    notes = []
    for name in names:
        source, path = find(name, column), Path(name).resolve()
        if source.index:
            source.read()
        if source.bundled or path in HOSTING.corpora.values():
            continue
        offered = folders.free_name(
            source.name, {*bundled_corpora(), *HOSTING.corpora, folders.OWN}
        )
        HOSTING.corpora[offered] = path
        if column:
            folders.COLUMNS[path] = column
        if offered != source.name:
            notes.append(folders.renaming(path, source.name, offered))
    return notes


def launch(
    host: str, port: int | None, open_browser: bool, public_url: str | None, megabytes: int | None
) -> None:
    config = server_config(host, port, public_url)
    HOSTING.public_url = public_url and public_url.rstrip("/") + "/"
    HOSTING.megabytes = megabytes or HOSTING.megabytes
    internals.forbid_address_lookups()

    @asynccontextmanager
    async def announce(app: st.App) -> AsyncIterator[None]:
        # Setting the libraries' objects aside makes every later garbage collection short.
        for library in ("pandas", "lesson.ui.site"):
            import_module(library)
        gc.freeze()
        port = st.get_option("server.port")
        local = hosting.address("127.0.0.1" if host in ("0.0.0.0", "::") else host, port)
        click.echo(f"The lesson is at {local}  (Ctrl+C stops it)")
        for address in hosting.room_addresses(host, port):
            click.echo(f"For the room: {address}  (QR code: {local}present?part=room)")
        click.echo(hosting.who_can_reach(host))
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(local,), daemon=True).start()
        yield

    script = ROOT / "app.py"
    sys.argv = [str(script)]  # Streamlit looks for .streamlit/config.toml beside this
    st.App(script, lifespan=announce, middleware=[Middleware(CompressedScripts)]).run(config=config)
