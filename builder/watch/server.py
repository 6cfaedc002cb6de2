"""Serves the page to this computer alone. It serves what is listed, never a path that a request spells."""

import os
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path, PurePosixPath
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import unquote

from builder.watch.display import Display
from wargame.errors import InputError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8765
PATIENCE = 25
"""Seconds that a request for news is held open."""

_PAGE = {name: Path(__file__).parent / name for name in ("page.html", "page.css", "page.js")}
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
_POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; font-src 'self' data:"


class Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64
    # On Windows this flag would let two servers share a port.
    allow_reuse_address = os.name != "nt"

    def __init__(self, port: int, display: Display) -> None:
        super().__init__((LOOPBACK, port), Handler)
        self.display = display
        self.url = f"http://{LOOPBACK}:{self.server_address[1]}/"

    @classmethod
    def on(cls, port: int | None, display: Display) -> "Server":
        try:
            return cls(USUAL_PORT if port is None else port, display)
        except OSError as error:
            if port is None:
                return cls(0, display)
            raise InputError(f"port {port}: {error.strerror}. Name another, or leave --port out.") from None


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        address, _, version = self.path.partition("?")
        name = unquote(address).removeprefix("/") or "page.html"
        # A web site that points its own name at this computer must not read an unpublished game.
        if self.headers.get("Host", "").partition(":")[0].lower() not in (LOOPBACK, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
        elif (body := self._body(name, version)) is None:
            self.send_error(HTTPStatus.NOT_FOUND)
        else:
            self.send_response(HTTPStatus.OK)
            self.send_header(
                "Content-Type", _TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
            )
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "max-age=86400" if name.startswith("made/") else "no-store")
            self.send_header("Content-Security-Policy", _POLICY)
            self.send_header("Cross-Origin-Resource-Policy", "same-origin")
            self.send_header("X-Content-Type-Options", "nosniff")
            self.end_headers()
            self.wfile.write(body)

    def _body(self, name: str, version: str) -> bytes | None:
        display = self.server.display
        if name == "state.json":
            return display.state_after(version, PATIENCE)
        if path := _PAGE.get(name) or display.kit.get(name):
            with suppress(OSError):
                return path.read_bytes()
        return display.pictures.get(name)

    def handle(self) -> None:
        # A closed tab is no news.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass
