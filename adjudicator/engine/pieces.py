"""Where every piece stands, and in what state."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Self, TypeGuard

from wargame import select
from wargame.counters import Counter, Face
from wargame.game import Game
from wargame.places import Place
from wargame.values import Number

_VERSIONS = count(1)


def is_on_map(place: Place | None) -> TypeGuard[Place]:
    return place is not None and place.kind in ("hex", "area")


@dataclass(frozen=True, slots=True)
class Piece:
    id: str
    counter: Counter = field(hash=False, repr=False)
    place: Place | None = None
    back: bool = False
    marks: frozenset[str] = frozenset()
    hidden: bool = False
    option: str = ""

    @property
    def face(self) -> Face:
        return self.counter.face(self.back)

    @property
    def name(self) -> str:
        """Safe for a report: a chit's name would give its value away, and so might an untried unit's."""
        if self.untried:
            return self.counter.untried_name
        return "a face-down chit" if self.hidden and self.counter.kind == "chit" else self.counter.name

    @property
    def is_unit(self) -> bool:
        return self.counter.kind == "unit"

    @property
    def on_map(self) -> bool:
        return is_on_map(self.place)

    @property
    def reduced(self) -> bool:
        return self.back and self.counter.back_is == "reduced"

    @property
    def untried(self) -> bool:
        return self.back and self.counter.back_is == "untried"

    @property
    def steps(self) -> int:
        return 2 if self.counter.back and self.counter.back_is == "reduced" and not self.back else 1

    def moved(self, to: Place | None) -> "Piece":
        return Piece(self.id, self.counter, to, self.back, self.marks, self.hidden, self.option)

    def flipped(self) -> "Piece":
        return Piece(self.id, self.counter, self.place, not self.back, self.marks, self.hidden, self.option)

    def number(self, value: str) -> Number:
        """A printed factor; 0 if the face has none."""
        found = self.face.values.get(value, 0)
        return 0 if isinstance(found, str) else found


class Pieces:
    """Every piece, by id and by place. A copy costs nothing until one of the two is changed."""

    def __init__(self, game: Game, pieces: Iterable[Piece] = ()) -> None:
        self.game = game
        self.pieces: dict[str, Piece] = {}
        self._stacks: dict[Place | None, tuple[Piece, ...]] = {}
        self._units: dict[str, dict[str, Piece]] = {}
        """Those on the map, by side."""
        self._versions: dict[str, int] = {}
        self._sides = {"": "", **{id_: nation.side for id_, nation in game.nations.items()}}
        self._shared = False
        self._own_units: set[str] = set()
        self._picked: dict[tuple[str, str, bool], bool] = {}
        self._selected: dict[str, tuple[str, ...]] = {}
        for piece in pieces:
            self.put(piece)

    def copy(self) -> Self:
        self._shared = True
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pieces) and (self.pieces is other.pieces or self.pieces == other.pieces)

    def __getitem__(self, piece: str) -> Piece:
        return self.pieces[piece]

    def __contains__(self, piece: str) -> bool:
        return piece in self.pieces

    def __iter__(self) -> Iterator[Piece]:
        return iter(list(self.pieces.values()))

    def at(self, place: Place | None) -> list[Piece]:
        return list(self._stacks.get(place, ()))

    def units_at(self, place: Place | None, side: str | None = None) -> list[Piece]:
        units = [piece for piece in self._stacks.get(place, ()) if piece.counter.kind == "unit"]
        return units if side is None else [unit for unit in units if self.side(unit) == side]

    def units(self, side: str | None = None) -> list[Piece]:
        """The units on the map, of one side or of all."""
        return [unit for own, units in self._units.items() if side in (None, own) for unit in units.values()]

    def enemies(self, side: str) -> list[Piece]:
        return [unit for own, units in self._units.items() if own != side for unit in units.values()]

    def version(self, but_for: str | None = None) -> tuple[int, ...]:
        """A key for caches. Two positions with the same one have the same units on the map, one side's aside."""
        return tuple(version for side, version in self._versions.items() if side != but_for)

    def side(self, piece: Piece) -> str:
        counter = piece.counter
        return self._sides[(counter.back if piece.back and counter.back else counter.front).nation]

    def picks(self, selector: str, piece: Piece) -> bool:
        key = selector, piece.counter.id, piece.back
        picked = self._picked.get(key)
        if picked is None:
            picked = self._picked[key] = select.picks_counter(self.game, selector, piece.counter, piece.back)
        return picked

    def select(self, selector: str) -> list[Piece]:
        if selector not in self._selected:
            either_face = (p for p in self if self.picks(selector, p) or self.picks(selector, p.flipped()))
            self._selected[selector] = tuple(piece.id for piece in either_face)
        return [piece for id_ in self._selected[selector] if self.picks(selector, piece := self.pieces[id_])]

    def is_marked(self, piece: Piece, mark: str) -> bool:
        """By its menu, or by a marker dragged onto its hex."""
        return mark in piece.marks or (is_on_map(piece.place) and self.has_marker(piece.place, mark))

    def has_marker(self, place: Place, counter: str) -> bool:
        return any(piece.counter.id == counter for piece in self._stacks.get(place, ()))

    def role(self, place: Place | None) -> str:
        """`tray`, `dead`, or empty for any other place."""
        return self.game.world.sites[place.id].role if place else ""

    def is_dead(self, piece: Piece) -> bool:
        return self.role(piece.place) == "dead"

    def dead_pile(self, piece: Piece) -> Place:
        return self.game.world.box("dead", self.side(piece) or next(iter(self.game.sides)))

    def put(self, piece: Piece) -> None:
        self._unshare()
        if old := self.pieces.get(piece.id):
            self._lift(old)
        else:
            self._selected = {}
        self.pieces[piece.id] = piece
        self._stacks[piece.place] = (*self._stacks.get(piece.place, ()), piece)
        if piece.is_unit and piece.on_map:
            self._changing(self.side(piece))[piece.id] = piece

    def remove(self, piece: str) -> None:
        self._unshare()
        self._selected = {}
        self._lift(self.pieces.pop(piece))

    def _lift(self, piece: Piece) -> None:
        if rest := tuple(other for other in self._stacks[piece.place] if other is not piece):
            self._stacks[piece.place] = rest
        else:
            del self._stacks[piece.place]
        if piece.is_unit and piece.on_map:
            del self._changing(self.side(piece))[piece.id]

    def _changing(self, side: str) -> dict[str, Piece]:
        if side not in self._own_units:
            self._own_units.add(side)
            self._units[side] = self._units.get(side, {}).copy()
        self._versions[side] = next(_VERSIONS)
        return self._units[side]

    def _unshare(self) -> None:
        if self._shared:
            self.pieces, self._stacks = self.pieces.copy(), self._stacks.copy()
            self._units, self._versions = self._units.copy(), self._versions.copy()
            self._shared, self._own_units = False, set()
