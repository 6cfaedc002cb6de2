"""Keeps the names and factors of face-down units out of a report.

The referee rules on them as on any others. Chits and secret choices are the rules' own to keep.
"""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from adjudicator.engine.pieces import Piece
from adjudicator.referee.referee import Awaited
from adjudicator.rulings import RECONSTRUCTED, Ruling
from adjudicator.table import events as ev
from adjudicator.table.play import Play
from adjudicator.table.position import Position

NAMELESS = "a face-down piece"
_FIGURE = re.compile(r"(?<!\S)[\d./¼-¾⅐-⅞]+(?!\S)")
_FORGIVEN = re.compile(r"Forgiven \(.*?\): ")
_WITHHELD = "so the details are withheld"


def is_secret(piece: Piece) -> bool:
    return piece.hidden and piece.counter.kind not in ("chit", "choice")


class FaceDown:
    """The pieces that are still face down when the last log ends. One that has been shown since is no secret."""

    def __init__(self, plays: Sequence[Play], end: Position, invisible: Container[str]) -> None:
        self._world, self._invisible = end.game.world, invisible
        self._logs = {play.name: index for index, play in enumerate(plays)}
        self._since = _face_down_since(plays)
        # A marker may have been removed without ever being shown.
        removed = (
            Piece(id_, end.game.counters[id_.split("@")[0]], hidden=True) for id_ in self._since if "@" in id_
        )
        self._pieces = {p.id: p for p in (*removed, *end) if p.id in self._since and is_secret(p)}
        self._chits = {p.id for p in end if p.id in self._since and p.counter.kind == "chit"}
        self._untried = {piece.id for piece in end if piece.untried}
        self._battles: set[str] = set()
        """Where a face-down unit has fought: an exchange there would give its strength away."""

    def rulings(self, rulings: Iterable[Ruling]) -> Iterator[Ruling]:
        """The same verdicts. Of a step's, the withheld come last and sorted, since their order would tell."""
        for _, of_a_step in groupby(self._cleaned(rulings), key=lambda ruling: (ruling.log, ruling.step)):
            yield from sorted(
                of_a_step, key=lambda one: (one.message, one.code) if _WITHHELD in one.message else ()
            )

    def _cleaned(self, rulings: Iterable[Ruling]) -> Iterator[Ruling]:
        for ruling in rulings:
            when = self._logs[ruling.log], ruling.step
            # A chit's id says what it is, and so does an untried unit's.
            if not self._untried.isdisjoint(ruling.pieces):
                ruling = replace(
                    ruling, pieces=tuple(id_ for id_ in ruling.pieces if id_ not in self._untried)
                )
            if chits := {id_ for id_ in self._chits.intersection(ruling.pieces) if self._since[id_] <= when}:
                ruling = replace(ruling, pieces=tuple(id_ for id_ in ruling.pieces if id_ not in chits))
            secret = {id_ for id_ in self._pieces if self._since[id_] <= when}
            concerned = secret.intersection(ruling.pieces)
            if ruling.code.startswith("combat."):
                (self._battles.update if concerned else self._battles.difference_update)(ruling.places)
            if concerned:
                yield self._withheld(ruling, concerned)
            elif ruling.code.startswith("result.") and self._battles.intersection(ruling.places):
                yield replace(ruling, message=self._blanked(ruling.message))
            elif secret and not ruling.pieces:
                yield replace(ruling, message=self._unnamed(ruling.message))
            else:
                yield ruling

    def awaited(self, duties: Iterable[Awaited]) -> Iterator[Awaited]:
        """To be asked after `rulings`."""
        places = self._battles | {piece.place.id for piece in self._pieces.values() if piece.place}
        for duty in duties:
            concerned = places.intersection(duty.places)
            yield replace(duty, what=(self._blanked if concerned else self._unnamed)(duty.what))

    def _withheld(self, ruling: Ruling, secret: set[str]) -> Ruling:
        """All that is left is what the opponent sees on the map."""
        seen = not any(id_ in self._invisible for id_ in secret)
        places, ends = (ruling.places, ruling.route[:1] + ruling.route[1:][-1:]) if seen else ((), ())
        titles = [self._world.title(self._world.places[id_]) for id_ in ends or places]
        where = f" ({(' to ' if ends else ', ').join(titles)})" if titles else ""
        forgiven = _FORGIVEN.match(ruling.message)
        message = (
            f"{forgiven[0] if forgiven else ''}This concerns {NAMELESS}{where}, {_WITHHELD}"
            f"{f' [{ruling.rule}]' * bool(ruling.rule)}.{RECONSTRUCTED * (RECONSTRUCTED in ruling.message)}"
        )
        pieces = tuple(id_ for id_ in ruling.pieces if id_ not in secret)
        return replace(ruling, message=message, pieces=pieces, places=places, route=ends, could_stop="")

    def _blanked(self, text: str) -> str:
        places = self._world.places
        return _FIGURE.sub(lambda figure: figure[0] if figure[0] in places else "?", self._unnamed(text))

    def _unnamed(self, text: str) -> str:
        """A log's reader leaves the names off all but the pieces that come face down from the palette."""
        for name in sorted({piece.name for piece in self._pieces.values()}, key=len, reverse=True):
            text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", NAMELESS, text) if name in text else text
        return text


def _face_down_since(plays: Sequence[Play]) -> dict[str, tuple[int, int]]:
    """The log and the step from which each piece has been face down without a break."""
    since: dict[str, tuple[int, int]] = {}
    for index, play in enumerate(plays):
        states = [(0, piece.id, piece.hidden) for piece in play.opening]
        for step in play.steps:
            states += [(step.number, e.piece, e.hidden) for e in step.events if isinstance(e, ev.Hidden)]
        for number, id_, hidden in states:
            if hidden:
                since.setdefault(id_, (index, number))
            else:
                since.pop(id_, None)
    return since
