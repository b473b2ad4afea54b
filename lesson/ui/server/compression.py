"""Streamlit serves 4.5 MB of scripts as they are. Compress each once, for the whole room."""

import gzip
from functools import cache
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from lesson.ui import internals
from lesson.ui.hosting import base_path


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
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        respond = self.app
        path = _compressible().get(scope.get("path", "").removeprefix(base_path()))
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
