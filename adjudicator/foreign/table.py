"""Keeps the referee's position in step with a module's pieces."""

from collections.abc import Container, Iterator
from dataclasses import replace

from adjudicator.checking.face_down import NAMELESS
from adjudicator.engine.pieces import Piece
from adjudicator.foreign.pieces import Counters, shows
from adjudicator.foreign.places import Places
from adjudicator.table import events as ev
from adjudicator.table.position import Position
from vassal_io.pieces import Piece as ModulePiece
from vassal_io.position import Position as ModulePosition
from vassal_io.replay import Effect
from wargame.binding import Binding
from wargame.counters import Counter
from wargame.game import Game
from wargame.places import Place


class Table:
    def __init__(self, game: Game, binding: Binding, scenario: str, unbound: Container[str]) -> None:
        """`unbound` holds the counters that no piece of the module stands for."""
        self.game, self._binding, self._unbound = game, binding, unbound
        self.counters = Counters(game, binding)
        self.position = Position(game)
        self._lines = {line.piece: line for line in game.scenarios[scenario].placements}
        self._names: dict[str, tuple[str, Counter]] = {}
        """The referee's name for each of the module's pieces that is on a map, by the engine's id."""
        self._taken: set[str] = set()
        self.invisible: set[str] = set()

    @property
    def in_play(self) -> set[str]:
        """The referee's names for the pieces that are on any of the module's maps."""
        return self._taken

    def open(self, opening: ModulePosition, places: Places, secret: set[str]) -> None:
        """Take the position afresh. `secret` holds the ids of pieces that no ruling may name."""
        self.places, earlier = places, self.position
        there = {id_: piece for id_, piece in sorted(opening.pieces.items()) if piece.map is not None}
        for id_ in [id_ for id_ in self._names if id_ not in there]:
            self._forget(id_)
        self.position = Position(self.game, moment=earlier.moment)
        for id_, seen in there.items():
            if named := self._name(seen):
                last = earlier.pieces.get(named[0])
                piece = self._read(seen, *named, last)
                if id_ in secret and piece.counter.kind != "chit":
                    piece = replace(piece, counter=replace(piece.counter, name=NAMELESS))
                self.position.put(
                    piece if piece.place or last else replace(piece, place=self._waiting(piece))
                )
        for counter in self.game.counters.values():
            for name in counter.pieces:
                if name not in self.position.pieces and (name in self._lines or not counter.unlimited):
                    self.position.put(self._absent(name, counter, earlier.pieces.get(name)))

    def events(self, effect: Effect) -> Iterator[ev.Event]:
        """What a step did to the game's pieces. The caller applies each event before it asks for the next."""
        now: dict[str, Piece | None] = {}
        # Pieces leave first, so that one which replaces another in the same step takes over its name.
        for change in effect.pieces:
            if (change.after is None or change.after.map is None) and (name := self._forget(change.piece.id)):
                now[name] = None
        for change in effect.pieces:
            if change.after and change.after.map is not None and (named := self._name(change.after, now)):
                now[named[0]] = self._read(change.after, *named, self.position.pieces.get(named[0]))
        for name, piece in now.items():
            yield from self._changes(name, piece)

    def counter_of(self, seen: ModulePiece) -> Counter | None:
        return self._names[seen.id][1] if seen.id in self._names else self.counters.of(seen)

    def _changes(self, name: str, new: Piece | None) -> Iterator[ev.Event]:
        old = self.position.pieces.get(name)
        if old and not new and (old.is_unit or "@" not in name):
            # The game's own pieces never cease to be.
            new = replace(old, place=self._dead(old) if old.counter.kind != "marker" else None)
        return ev.changes(old, new)

    def _name(
        self, seen: ModulePiece, freed: dict[str, Piece | None] | None = None
    ) -> tuple[str, Counter] | None:
        if seen.id not in self._names:
            counter = self.counters.of(seen)
            if counter is None:
                return None
            free = [name for name in counter.pieces if name not in self._taken]
            free = [name for name in free if name in self._lines or not counter.unlimited]
            name = min(free, key=lambda name: self._unlikeness(name, seen, freed or {}), default=None)
            self._names[seen.id] = name or f"{counter.id}@{seen.id}", _trusted(self.game, counter)
            self._taken.add(self._names[seen.id][0])
        return self._names[seen.id]

    def _unlikeness(self, name: str, seen: ModulePiece, freed: dict[str, Piece | None]) -> tuple[bool, ...]:
        """Of a counter's copies, prefer the one just replaced, set up here, or not dead."""
        place, last = self.places.of(seen, next(iter(self.game.sides))), self.position.pieces.get(name)
        set_up_here = place is not None and name in self._lines and self._lines[name].where == place.id
        return name not in freed, not set_up_here, last is not None and self.position.is_dead(last)

    def _forget(self, id_: str) -> str | None:
        name = self._names.pop(id_)[0] if id_ in self._names else None
        self._taken.discard(name or "")
        return name

    def _read(self, seen: ModulePiece, name: str, counter: Counter, last: Piece | None) -> Piece:
        back = counter.back is not None and shows(seen, self._binding.back)
        marks = frozenset(mark for mark, tests in self._binding.marks.items() if shows(seen, tests))
        piece = Piece(name, counter, None, back, marks, seen.face_down)
        if seen.invisible:
            self.invisible.add(name)
        place = self.places.of(seen, self._side(piece))
        # Tidying pieces that are out of play, in the margin or another window, changes nothing.
        if place is None and last and not last.on_map and counter.kind != "marker":
            place = last.place
        return replace(piece, place=place)

    def _absent(self, name: str, counter: Counter, last: Piece | None) -> Piece:
        """A piece that is on none of the module's maps is either still in the palette, or deleted."""
        piece, line = Piece(name, _trusted(self.game, counter)), self._lines.get(name)
        if counter.id in self._unbound:
            # In the dead pile it is neither on the map nor due to arrive.
            return replace(piece, place=self._dead(piece) if counter.kind in ("unit", "support") else None)
        if last is not None:
            return replace(last, place=self._dead(last) if last.is_unit else None) if last.on_map else last
        began_on_map = line is not None and self.game.starting_place(line).kind in ("hex", "area")
        return replace(
            piece, place=self._dead(piece) if piece.is_unit and began_on_map else self._waiting(piece)
        )

    def _waiting(self, piece: Piece) -> Place:
        line = self._lines.get(piece.id)
        place = self.game.starting_place(line) if line else None
        return (
            place
            if place and place.kind not in ("hex", "area")
            else self.game.world.box("tray", self._side(piece))
        )

    def _dead(self, piece: Piece) -> Place:
        return self.game.world.box("dead", self._side(piece))

    def _side(self, piece: Piece) -> str:
        return self.game.side_of(piece.face) or next(iter(self.game.sides))


def _trusted(game: Game, counter: Counter) -> Counter:
    """A unit whose factors have not been filled in is a stand-in, and so earns no `illegal`."""
    rules = game.rules
    needed = [
        rules.movement.allowance,
        *((rules.combat.attack, rules.combat.defense) if rules.combat else ()),
    ]
    blank = any(value not in counter.front.values for value in needed)
    return replace(counter, reconstructed=True) if counter.kind == "unit" and blank else counter
