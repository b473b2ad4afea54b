"""Start the server: on loopback unless told otherwise, and with nothing sent out."""

import gc
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

import click
import streamlit as st
from starlette.middleware import Middleware

from lesson.support.errors import LessonError
from lesson.support.folders import ROOT
from lesson.ui import internals, site
from lesson.ui.hosting import Hosting, address
from lesson.ui.server.compression import CompressedScripts
from lesson.ui.server.phones import Phones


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


def ingredients(hosting: Hosting) -> dict[str, Any]:
    """The arguments of `st.App`, for both ways of starting."""
    internals.forbid_address_lookups()
    if (
        sys.platform != "win32"
    ):  # each phone holds a connection or two, and the usual limit is 1,024
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 8192 if most == resource.RLIM_INFINITY else min(8192, most)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, wanted), most))

    def page() -> None:
        site.run(hosting)

    return {
        "script_path": page,
        "middleware": [Middleware(Phones, hosting.rooms), Middleware(CompressedScripts)],
    }


def launch(hosting: Hosting, host: str, port: int | None, open_browser: bool) -> None:
    config = server_config(host, port, hosting.public_url)

    @asynccontextmanager
    async def announce(app: st.App) -> AsyncIterator[None]:
        # Setting the libraries' objects aside makes every later garbage collection short.
        import_module("pandas")
        gc.freeze()
        port = st.get_option("server.port")
        local = address("127.0.0.1" if host in ("0.0.0.0", "::") else host, port)
        click.echo(f"The lesson is at {local}  (Ctrl+C stops it)")
        for reached in hosting.room_addresses(host, port):
            click.echo(f"For the room: {reached}  (QR code: {local}present)")
        click.echo(hosting.who_can_reach(host))
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(local,), daemon=True).start()
        yield

    sys.argv = [str(ROOT / "app.py")]  # Streamlit looks for .streamlit/config.toml beside this
    st.App(**ingredients(hosting), lifespan=announce).run(config=config)
