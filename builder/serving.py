"""Serving a page to this computer alone, for `watch` and `edit`."""

import os
import sys
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import PurePosixPath
from socketserver import ThreadingTCPServer
from threading import Thread
from typing import Any

from wargame.errors import InputError

LOOPBACK = "127.0.0.1"

_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".pdf": "application/pdf",
}
_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; font-src 'self' data:; "
    "frame-ancestors 'none'"
)


class LocalHandler(BaseHTTPRequestHandler):
    def parse_request(self) -> bool:
        if not super().parse_request():
            return False
        # A web site that points its own name at this computer must not read an unpublished game.
        if self.headers.get("Host", "").partition(":")[0].lower() not in (LOOPBACK, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
            return False
        return True

    def answer(self, name: str, body: bytes | None, *, lasting: bool = False) -> None:
        """The name's suffix gives the type."""
        if body is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        suffix = PurePosixPath(name).suffix
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", _TYPES.get(suffix, "application/octet-stream"))
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=86400" if lasting else "no-store")
        # A stranger's picture, opened in a tab of its own, runs no script.
        policy = _POLICY + ("; sandbox" if suffix == ".svg" else "")
        # The referee's page states a stricter one of its own, which names its one script.
        self.send_header(
            "Content-Security-Policy", "frame-ancestors 'none'" if name == "kit/referee.html" else policy
        )
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.send_header("Referrer-Policy", "same-origin")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        self.wfile.write(body)

    def handle(self) -> None:
        # A closed tab is no news.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass


class LocalServer(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64
    # On Windows this flag would let two servers share a port.
    allow_reuse_address = os.name != "nt"

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.server_address[1]}/"


@contextmanager
def serving(handler: Callable[..., LocalHandler], port: int | None, usual_port: int) -> Iterator[LocalServer]:
    """On the port that was asked for; or else on the usual one, or any that is free."""
    try:
        server = LocalServer((LOOPBACK, usual_port if port is None else port), handler)
    except OSError as error:
        if port is not None:
            raise InputError(f"port {port}: {error.strerror}. Name another, or leave --port out.") from None
        server = LocalServer((LOOPBACK, 0), handler)
    with server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def open_in_browser(url: str) -> None:
    """Unless a script is running us."""
    if sys.stdout.isatty():
        Thread(target=webbrowser.open, args=(url,), daemon=True).start()
