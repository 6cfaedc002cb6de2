"""Serves the editor to this computer alone, under an address that no other page or user can guess."""

import json
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from pathlib import Path
from secrets import compare_digest, token_urlsafe
from typing import Any

from builder.editor.session import Session
from builder.serving import LocalHandler, serving
from builder.terminal import progress

USUAL_PORT = 8766
LARGEST_EDIT = 20_000_000

_FOLDER = Path(__file__).parent / "page"
_PAGE = {path.relative_to(_FOLDER).as_posix(): path for path in _FOLDER.rglob("*.*")}


@contextmanager
def serve(session: Session, port: int | None) -> Iterator[str]:
    """Gives the page's address."""
    secret = token_urlsafe(16)
    with serving(partial(Handler, session, secret), port, USUAL_PORT) as server:
        yield f"{server.url}{secret}/"


class Handler(LocalHandler):
    def __init__(self, session: Session, secret: str, *request: Any) -> None:
        self.session, self.secret = session, secret
        super().__init__(*request)

    def do_GET(self) -> None:
        if not (name := self._asked_for()):
            return
        if name in ("state.json", "news.json"):
            self._answer_json(self.session.state if name == "state.json" else self.session.news)
        elif name in _PAGE:
            self.answer(name, _PAGE[name].read_bytes())
        else:
            self.answer(name, self.session.pictures.make(name), lasting=True)

    def do_POST(self) -> None:
        if not (name := self._asked_for()):
            return
        length = self.headers.get("Content-Length", "")
        # No form can send this type, and another site's script would have to ask first.
        if name != "edit.json" or self.headers.get_content_type() != "application/json":
            self.send_error(HTTPStatus.BAD_REQUEST)
        elif not length.isdecimal() or int(length) > LARGEST_EDIT:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        else:
            body = self.rfile.read(int(length))
            self._answer_json(lambda: self.session.edit(json.loads(body)))

    def _asked_for(self) -> str:
        """The name after the secret. If the request is not the editor's own, it is refused and this is empty."""
        secret, _, name = self.path.partition("?")[0].removeprefix("/").partition("/")
        own = f"http://{self.headers['Host']}"
        if compare_digest(secret.encode(), self.secret.encode()) and self.headers.get("Origin", own) == own:
            return name or "index.html"
        self.send_error(HTTPStatus.FORBIDDEN, explain="Open the whole address that hexwright edit printed")
        return ""

    def _answer_json(self, make: Any) -> None:
        try:
            answer = make()
        except Exception as error:  # One request that trips us up should not stop the editing.
            progress(traceback.format_exc())
            answer = {"refused": f"Hexwright failed on this: {error!r}", "failed": True}
        self.answer("answer.json", json.dumps(answer, separators=(",", ":")).encode())
