"""What the page shows now. The watcher writes it, and the server's threads read it."""

import json
from pathlib import Path
from secrets import token_hex
from threading import Condition
from typing import Any


class Display:
    def __init__(self) -> None:
        self.pictures: dict[str, bytes] = {}
        """By address. Each is named by its content, so a browser fetches only those that change."""
        self.kit: dict[str, Path] = {}
        """The last build's files, by address."""
        self._state: dict[str, Any] = {
            "status": "working",
            "faults": [],
            "game": "",
            "kit": [],
            "version": "0",
        }
        self._changed = Condition()

    def show(self, **news: Any) -> None:
        with self._changed:
            # Not a count, which a page left open from an earlier run might match.
            self._state |= news | {"version": token_hex(6)}
            self._changed.notify_all()

    def state_after(self, version: str, patience: float) -> bytes:
        """Waits until there is news for a page that has seen this version."""
        with self._changed:
            self._changed.wait_for(lambda: self._state["version"] != version, patience)
            return json.dumps(self._state).encode()
