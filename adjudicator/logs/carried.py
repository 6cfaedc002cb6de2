"""The end of one log as the opening of the next: the same pieces, with their ids, pixels and states.

Passwords were dropped as the log was read, so the roster is empty and anyone may turn a face-down piece over.
"""

from collections.abc import Iterator

from adjudicator.logs.pieces import PieceReader
from builder.conventions import cards, names
from builder.module import saves
from builder.module.designs import LAYERS, Designs
from builder.module.saves import Standing
from vassal_io.pieces import Piece
from vassal_io.position import Position
from vassal_io.sequence import join, split
from vassal_io.traits import OWNED, Trait, layer_design
from vassal_io.write import commands, traits
from vassal_io.write.commands import Spot
from vassal_io.write.text import label
from wargame.sequence import Moment

_ADDED = "+/"
_AT_REST = {names.ROLE: names.NO_ROLE}


class Carried:
    def __init__(self, designs: Designs, end: Position) -> None:
        self.designs, self.end, self.game = designs, end, designs.game
        reader = PieceReader(self.game)
        self._read = {id_: read[0] for id_, piece in end.pieces.items() if (read := reader.read(piece))}
        self.pieces = {read.id: end.pieces[id_] for id_, read in self._read.items()}
        """By the referee's names."""
        self._hands = {cards.hand(id_): label(side.name) for id_, side in self.game.sides.items()}

    def spots(self) -> dict[str, Spot]:
        return {name: _spot(piece) for name, piece in self.pieces.items()}

    def results(self) -> dict[str, str]:
        """What each dice button last showed."""
        rolled = (entry for entry in self.end.properties.items() if entry[0].endswith(names.RESULT))
        return {key.removesuffix(names.RESULT): value for key, value in rolled}

    def opening(self, scenario: str, moment: Moment) -> Iterator[str]:
        lying: dict[tuple[Spot, str], list[str]] = {}
        decks: dict[Spot, list[str]] = {}
        for id_, piece in self.end.pieces.items():
            if piece.map is None:
                continue
            yield commands.add(id_, traits.nest(piece.types), self._nested(piece, {}, _spot(piece)))
            if piece.deck is not None:
                decks.setdefault(_spot(piece), []).append(id_)
            elif piece.stacks:
                read = self._read.get(id_)
                layer = self.designs.design(read.counter).layer if read else piece.properties.get("Layer", "")
                lying.setdefault((_spot(piece), layer), []).append(id_)
        for (spot, layer), members in lying.items():
            level = LAYERS.index(layer) if layer in LAYERS else 0
            yield commands.add_stack(saves.engine_id(f"stack {members[0]}"), spot, members, level)
        yield from (
            commands.set_global(name, value)
            for name, value in self.end.properties.items()
            if "/" not in name and not name.endswith(("_result", "_total", "_keep", "_summary"))
        )
        # The rest is as in a new game with no pieces, but that the decks hold what they held.
        for command in saves.opening(self.designs, scenario, (), moment):
            if not command.startswith(_ADDED):
                yield command
                continue
            id_, type_, state = split(command.removeprefix(_ADDED), "/")
            if type_.startswith("deck;"):
                map_, x, y, face_down = split(state, ";")[:4]
                members = decks.get((map_, int(x), int(y)), [])
                yield commands.add(
                    id_, type_, join([map_, x, y, face_down, *[join(members, ",")] * bool(members)], ";")
                )

    def state(self, opening: Standing, now: Standing, spot: Spot) -> str:
        """Only the traits that have changed since the opening are touched."""
        old, new = saves.trait_states(opening), saves.trait_states(now)
        changed = {
            name: traits.OFF if name.startswith(names.WORN) else _AT_REST.get(name, "")
            for name in old.keys() - new
        }
        changed |= {name: state for name, state in new.items() if old.get(name) != state}
        return self._nested(self.pieces[now.piece], changed, spot)

    def _nested(self, piece: Piece, changed: dict[str, str], spot: Spot) -> str:
        states = []
        for trait in piece.traits[:-1]:
            state = trait.state
            if trait.kind == "obs":
                owner = self._hands.get(piece.map or "")
                masked = traits.masked_by(owner) if owner else traits.MASKED
                state = masked if state == OWNED else traits.UNMASKED
            elif trait.kind == "markmoved":
                state = "false"
            states.append(changed.get(_name(trait), state))
        return traits.nest([*states, join([*spot, *split(piece.states[-1], ";")[3:]], ";")])


def _spot(piece: Piece) -> Spot:
    return piece.map or "", piece.x, piece.y


def _name(trait: Trait) -> str:
    """Read from the piece itself, which may be of an earlier build than today's."""
    if trait.kind == "emb2":
        return layer_design(trait.type).name
    return names.MASK if trait.kind == "obs" else trait.field(0) if trait.kind == "PROP" else ""
