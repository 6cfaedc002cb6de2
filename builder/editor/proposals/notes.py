"""What the tables have no column for: how sure each proposal is, and what a person has answered."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any


class Notes:
    """A thing is a hex's name, or two of them with a space between."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.sureness: dict[str, float] = {}
        """Of each hex's proposed ground."""
        self.scores: dict[str, dict[str, float]] = {}
        """For a feature, a hexside or a route: the things that were proposed or nearly so, and are unanswered."""
        self.answers: dict[str, dict[str, bool]] = {}
        """For the same: where a person has said that it is, or is not."""
        self.settled: dict[str, bool] = {}
        """Hexes whose ground is confirmed, though a proposed feature keeps their row reconstructed."""
        # Notes that are lost or damaged cost only the order of review.
        with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
            stored = json.loads(path.read_bytes())
            self.sureness = {thing: float(sure) for thing, sure in stored["sureness"].items()}
            self.scores = {
                id_: {t: float(s) for t, s in each.items()} for id_, each in stored["scores"].items()
            }
            self.answers = {id_: dict(each) for id_, each in stored["answers"].items()}
            self.settled = dict(stored["settled"])
        self._written = self._bytes()

    def answer(self, terrain: str, thing: str, there: bool) -> None:
        self.answers.setdefault(terrain, {})[thing] = there
        self.scores.get(terrain, {}).pop(thing, None)

    def changes(self) -> dict[Path, bytes | None]:
        before, self._written = self._written, self._bytes()
        return {} if before == self._written else {self._path: self._written}

    def _bytes(self) -> bytes:
        stored: dict[str, Any] = {
            name: getattr(self, name) for name in ("sureness", "scores", "answers", "settled")
        }
        return json.dumps(stored, separators=(",", ":")).encode()


def thing_between(one: str, other: str) -> str:
    return " ".join(sorted((one, other)))
