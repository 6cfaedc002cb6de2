"""What a piece in one of our modules is to the referee."""

from functools import cache

from adjudicator.engine.pieces import Piece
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

    def _read(self, piece: ModulePiece) -> tuple[Piece, Place | None, bool] | None:
        """The piece, its target, and whether it is picked to attack. None if it is none of the game's counters."""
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
        return seen, self.target(properties.get(names.ATTACK, "")), properties.get(names.ROLE) == names.PICKED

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
