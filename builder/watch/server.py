"""Serves the page of `watch`. It serves what is listed, never a path that a request spells."""

from contextlib import AbstractContextManager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from builder.serving import LocalHandler, LocalServer, serving
from builder.watch.display import Display

USUAL_PORT = 8765
PATIENCE = 25
"""Seconds that a request for news is held open."""

_PAGE = {name: Path(__file__).parent / name for name in ("page.html", "page.css", "page.js")}


def serve(display: Display, port: int | None) -> AbstractContextManager[LocalServer]:
    return serving(partial(Handler, display), port, USUAL_PORT)


class Handler(LocalHandler):
    def __init__(self, display: Display, *request: Any) -> None:
        self.display = display
        super().__init__(*request)

    def do_GET(self) -> None:
        address, _, version = self.path.partition("?")
        name = unquote(address).removeprefix("/") or "page.html"
        self.answer(name, self._body(name, version), lasting=name.startswith("made/"))

    def _body(self, name: str, version: str) -> bytes | None:
        if name == "state.json":
            return self.display.state_after(version, PATIENCE)
        if path := _PAGE.get(name) or self.display.kit.get(name):
            with suppress(OSError):
                return path.read_bytes()
        return self.display.pictures.get(name)
