"""What a piece in one of our modules is to the referee."""

from collections.abc import Iterator
from functools import cache

from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from builder.conventions import names
from builder.conventions.windows import Windows
from vassal_io.pieces import Piece as ModulePiece
from vassal_io.traits import Trait, layer_design, properties_of, whole_number
from wargame.game import Game
from wargame.places import Place

_WITH_PROPERTIES = ("mark", "PROP", "piece")


class PieceReader:
    def __init__(self, game: Game) -> None:
        self.game = game
        # Most pieces, spots and traits recur in log after log, so each is read once.
        self.read = cache(self._read)
        self._place_at = cache(Windows(game.world).place_at)
        self._known: dict[tuple[str, str], dict[str, str]] = {}

    def place(self, piece: ModulePiece) -> Place | None:
        return self._place_at(*piece.spot)

    def _read(self, piece: ModulePiece) -> tuple[Piece, Place | None] | None:
        """The piece and the place that it attacks. None if it is none of the game's counters."""
        properties, shown = self._state(piece)
        counter = self.game.counters.get(properties.get(names.COUNTER, ""))
        if counter is None or piece.map is None:
            return None
        option = whole_number(properties.get(names.OPTION, ""))
        marks = (layer.removeprefix(names.WORN) for layer in shown if layer.startswith(names.WORN))
        seen = Piece(
            id=properties.get(names.PIECE) or f"{counter.id}@{properties.get('UniqueID') or piece.id}",
            counter=counter,
            place=self.place(piece),
            back=names.BACK in shown and counter.back is not None,
            marks=frozenset(mark for mark in marks if mark in self.game.counters),
            hidden=piece.masked or (piece.in_face_down_deck and counter.kind == "chit"),
            option=counter.options[option - 1] if 0 < option <= len(counter.options) else "",
        )
        return seen, self.target(properties.get(names.ATTACK, ""))

    def target(self, text: str) -> Place | None:
        return self.game.world.places.get(text.removeprefix(names.attack_on("")))

    def _state(self, piece: ModulePiece) -> tuple[dict[str, str], list[str]]:
        """Its properties, and the layers that it shows."""
        properties: dict[str, str] = {}
        shown = []
        for kind, type_, state in zip(piece.kinds, piece.types, piece.states, strict=True):
            if kind in _WITH_PROPERTIES:
                if (type_, state) not in self._known:
                    self._known[type_, state] = properties_of(Trait(kind, type_, state))
                properties |= self._known[type_, state]
            elif kind == "emb2" and not state.startswith("-"):
                shown.append(layer_design(type_).name)
        return properties, shown


def changes(before: Piece | None, after: Piece | None, chosen: bool = False) -> Iterator[ev.PieceEvent]:
    """The events that make one state of a piece into another. `chosen` says that a choice was made, even the same."""
    if after is None:
        if before:
            yield ev.Removed(before.id)
        return
    if before is None:
        yield ev.Added(after.id, after.counter.id, after.place, after.back)
        before = Piece(after.id, after.counter, after.place, after.back)
    if before.place != after.place:
        yield ev.Moved(after.id, after.place)
    if before.back != after.back:
        yield ev.Flipped(after.id, after.back)
    for mark in sorted(before.marks ^ after.marks):
        yield ev.Marked(after.id, mark, mark in after.marks)
    if before.option != after.option or chosen:
        yield ev.Chose(after.id, after.option)
    if before.hidden != after.hidden:
        yield ev.Hidden(after.id, after.hidden)
