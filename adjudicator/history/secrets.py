"""Keeps what a face-down piece is out of a module's own reports and properties.

What is withheld must not depend on which piece is face down, or the gap would tell.
"""

import re
from collections import Counter

from vassal_io.pieces import Piece
from vassal_io.position import Position
from vassal_io.replay import Effect

_MOST_NAMES = 2000
_ENGINE_ID = re.compile(r"\d{6,}")
WITHHELD = "?"


class Secrets:
    """Follows a log's steps."""

    def __init__(self, opening: Position) -> None:
        self._ids: dict[str, str] = {}
        """The name of each face-down piece, by its id."""
        self._down: Counter[str] = Counter()
        self._up: Counter[str] = Counter()
        self._concerned = False
        """Whether the last step had to do with a face-down piece."""
        self._involved: set[str] = set()
        """If so, the names of all that it touched."""
        for piece in opening.pieces.values():
            self._count(piece, 1)

    def follow(self, effect: Effect) -> None:
        for change in effect.pieces:
            # A piece that is removed face down stays a secret.
            if change.before and (change.after or not change.before.face_down):
                self._count(change.before, -1)
            if change.after:
                self._count(change.after, 1)
        pieces = [change.piece for change in effect.pieces]
        # A piece's menu may set properties and report without changing it, and our modules then give its id.
        actors = {self._ids[one.value] for one in effect.properties if self._is_id(one.value)}
        self._concerned = bool(actors) or any(piece.face_down for piece in pieces)
        self._involved = actors | {piece.name for piece in pieces} if self._concerned else set()

    def report(self, text: str) -> str:
        # A name that a face-up piece has too is no secret.
        alone = (name for name in self._down if not self._up[name]) if len(self._down) <= _MOST_NAMES else ()
        names = [name for name in (*self._involved, *alone) if name and name in text]
        for name in sorted(names, key=len, reverse=True):
            text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", WITHHELD, text)
        return _ENGINE_ID.sub(lambda number: WITHHELD if self._is_id(number[0]) else number[0], text)

    def value(self, text: str) -> str:
        """Players do not see properties, so one that is set along with a face-down piece may hold anything of it."""
        return WITHHELD if self._concerned and text else self.report(text)

    def _is_id(self, text: str) -> bool:
        return text in self._ids and bool(_ENGINE_ID.fullmatch(text))

    def _count(self, piece: Piece, step: int) -> None:
        names = self._down if piece.face_down else self._up
        names[piece.name] += step
        if not names[piece.name]:
            del names[piece.name]
        self._ids.pop(piece.id, None)
        if piece.face_down and step > 0:
            self._ids[piece.id] = piece.name
