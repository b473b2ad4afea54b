"""Start a server of our own on loopback, and stop it again."""

import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from typing import NamedTuple


class Server(NamedTuple):
    url: str
    port: int
    pid: int
    log: object

    def output(self):
        self.log.seek(0)
        return self.log.read().decode()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, port, base="/", **options):
    url, direct = (
        f"http://127.0.0.1:{port}{base}",
        urllib.request.build_opener(urllib.request.ProxyHandler({})),
    )
    with tempfile.TemporaryFile("a+b") as log:
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log, **options)
        server, deadline = Server(url, port, process.pid, log), time.monotonic() + 90
        try:
            while True:
                assert process.poll() is None and time.monotonic() < deadline, server.output()
                try:
                    direct.open(f"{url}_stcore/health").close()
                    break
                except OSError:
                    time.sleep(0.1)
            yield server
        finally:
            process.kill()
            process.wait()


def lesson_server(*arguments, port=None, base="/", **options):
    port = port or free_port()
    command = [sys.executable, "-m", "lesson", "serve", "--no-browser", "--port", port, *arguments]
    return running(command, port, base, **options)


def streamlit_server(script, *arguments, **options):
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", script, "--server.port", port]
    return running([*command, "--server.headless", "true", *arguments], port, **options)
