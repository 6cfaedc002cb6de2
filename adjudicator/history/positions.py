"""Comparing positions, blind to what the engine changes of its own accord."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import lru_cache

from vassal_io.pieces import Piece
from vassal_io.position import Position
from vassal_io.replay import Effect, PieceChange
from vassal_io.traits import layer_design

# Moved marks, trails, rotation and notes are housekeeping, and say nothing of the game.
_TELLING = frozenset({"emb", "emb2", "PROP", "obs", "hide", "mark"})


def advance(position: Position, effects: Iterable[Effect]) -> Position:
    """The position after some steps."""
    pieces, properties, turns = dict(position.pieces), dict(position.properties), dict(position.turns)
    for effect in effects:
        for change in effect.pieces:
            if change.after is None:
                pieces.pop(change.piece.id, None)
            else:
                pieces[change.after.id] = change.after
        properties.update((setting.key, setting.value) for setting in effect.properties)
        turns.update((turn.tracker, turn.state) for turn in effect.turns)
    return Position(pieces, properties, turns, position.boards, position.players)


def condition(piece: Piece) -> tuple[str, ...]:
    """The states that matter to the game: faces, steps, masks and properties."""
    if piece.deck is not None:
        # A deck turns its cards over without a word to the log.
        return ()
    states = piece.states
    return tuple(
        states[index].partition(";")[0] if is_layer else states[index]
        for index, is_layer in _telling(piece.kinds, piece.types)
    )


@lru_cache(maxsize=20_000)
def _telling(kinds: tuple[str, ...], types: tuple[str, ...]) -> list[tuple[int, bool]]:
    """Where in a piece each trait that matters is, and whether it is a layer."""
    return [
        (index, kind.startswith("emb"))
        for index, (kind, type_) in enumerate(zip(kinds, types, strict=True))
        # A layer that follows a property is brought up to date when drawn, which differs from screen to screen.
        if kind in _TELLING and not (kind == "emb2" and layer_design(type_).follows)
    ]


def alike(one: Piece | None, other: Piece | None) -> bool:
    """Whether two sightings of a piece agree. A piece on no map is as good as gone."""
    if one is None or other is None or one.map is None or other.map is None:
        return (one is None or one.map is None) == (other is None or other.map is None)
    if one.spot != other.spot:
        return False
    return one.states[:-1] == other.states[:-1] or condition(one) == condition(other)


def differences(before: Position, after: Position) -> list[PieceChange]:
    """The pieces that differ. One that Refresh Counters gave a new id is paired with its old self."""
    old = {id_: piece for id_, piece in before.pieces.items() if piece.map is not None}
    new = {id_: piece for id_, piece in after.pieces.items() if piece.map is not None}
    pairs = [(old.pop(id_), new.pop(id_)) for id_ in [id_ for id_ in old if id_ in new]]
    for key in (_in_place, _identity):
        waiting = defaultdict(list)
        for piece in old.values():
            waiting[key(piece)].append(piece)
        for piece in list(new.values()):
            if twins := waiting[key(piece)]:
                pairs.append((old.pop(twins.pop().id), new.pop(piece.id)))
    return [
        *(PieceChange(one, other) for one, other in pairs if not alike(one, other)),
        *(PieceChange(piece, None) for piece in old.values()),
        *(PieceChange(None, piece) for piece in new.values()),
    ]


def outline(position: Position) -> frozenset[Hashable]:
    """A position as a set, so that two are as far apart as their sets differ."""
    pieces = (piece for piece in position.pieces.values() if piece.map is not None)
    return frozenset([*((*_in_place(piece), condition(piece)) for piece in pieces), *position.turns.items()])


def _identity(piece: Piece) -> tuple[Hashable, ...]:
    return (piece.gpid or piece.name,)


def _in_place(piece: Piece) -> tuple[Hashable, ...]:
    return *_identity(piece), piece.spot
