"""Where every piece stands, and in what state."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import compress, count
from operator import is_not
from typing import Self, TypeGuard

from adjudicator.engine.memo import Remembering
from wargame import select
from wargame.counters import Counter, Face
from wargame.game import Game
from wargame.places import Place
from wargame.values import Number

_VERSIONS = count(1)
MOST_PUT_OFF = 64
"""How many changes may wait to be entered in a table that copies share."""


def is_on_map(place: Place | None) -> TypeGuard[Place]:
    return place is not None and place.kind in ("hex", "area")


@dataclass(slots=True, unsafe_hash=True)
class Piece:
    """Never changed once made. What follows from its fields is worked out then, as the rules ask for it constantly."""

    id: str
    counter: Counter = field(hash=False, repr=False)
    place: Place | None = None
    back: bool = False
    marks: frozenset[str] = frozenset()
    hidden: bool = False
    option: str = ""
    face: Face = field(init=False, compare=False, repr=False)
    is_unit: bool = field(init=False, compare=False, repr=False)
    on_map: bool = field(init=False, compare=False, repr=False)
    reduced: bool = field(init=False, compare=False, repr=False)
    untried: bool = field(init=False, compare=False, repr=False)
    steps: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        counter, back = self.counter, self.back
        self.face = counter.face(back)
        self.is_unit = counter.kind == "unit"
        self.on_map = is_on_map(self.place)
        self.reduced = back and counter.back_is == "reduced"
        self.untried = back and counter.back_is == "untried"
        self.steps = 2 if counter.back and counter.back_is == "reduced" and not back else 1

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Piece) or self.id != other.id:
            return False
        mine = self.place, self.back, self.marks, self.hidden, self.option, self.counter
        return mine == (other.place, other.back, other.marks, other.hidden, other.option, other.counter)

    @property
    def name(self) -> str:
        """Safe for a report: a chit's name would give its value away, and so might an untried unit's."""
        if self.untried:
            return self.counter.untried_name
        return "a face-down chit" if self.hidden and self.counter.kind == "chit" else self.counter.name

    def moved(self, to: Place | None) -> "Piece":
        return Piece(self.id, self.counter, to, self.back, self.marks, self.hidden, self.option)

    def flipped(self) -> "Piece":
        return Piece(self.id, self.counter, self.place, not self.back, self.marks, self.hidden, self.option)

    def number(self, value: str) -> Number:
        """A printed factor; 0 if the face has none."""
        found = self.face.values.get(value, 0)
        return 0 if isinstance(found, str) else found


class Pieces(Remembering):
    """Every piece, by id and by place. A copy costs nothing until one of the two is changed.

    What it is asked to `remember` is kept for as long as pieces do no more than move or get marked on the map.
    """

    __slots__ = (
        "_by_id",
        "_latest",
        "_picked",
        "_selected",
        "_shares_by_id",
        "_shares_index",
        "_sides",
        "_stacks",
        "_unindexed",
        "_units",
        "_versions",
        "face_down",
        "game",
    )

    def __init__(self, game: Game, pieces: Iterable[Piece] = ()) -> None:
        self.game = game
        self._by_id: dict[str, Piece] = {}
        self._latest: dict[str, Piece] = {}
        """Pieces that have changed since `_by_id`. In a large game, copying that for each move is dear."""
        self.face_down: frozenset[str] = frozenset()
        """Those that are hidden or untried."""
        self._stacks: dict[Place | None, tuple[Piece, ...]] = {}
        self._units: dict[str, dict[str, Piece]] = {}
        """Those on the map, by side."""
        self._unindexed: tuple[tuple[Piece | None, Piece | None], ...] = ()
        """Changes that the stacks and units have yet to show, for the same reason."""
        self._versions: dict[str | None, int] = dict.fromkeys((None, "", *game.sides), 0)
        """By the side that is left out."""
        self._sides = {"": "", **{id_: nation.side for id_, nation in game.nations.items()}}
        self._shares_by_id = self._shares_index = False
        self._picked: dict[tuple[str, str, bool], bool] = {}
        self._selected: dict[str, list[tuple[str, tuple[bool, bool]]]] = {}
        """The pieces that a selector picks by either face, each with whether it picks the front and the back."""
        self._memo = {}
        for piece in pieces:
            self.put(piece)

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.game, twin._sides, twin._picked = self.game, self._sides, self._picked
        twin._by_id, twin._latest = self._by_id, self._latest
        twin._stacks, twin.face_down = self._stacks, self.face_down
        twin._units, twin._versions, twin._unindexed = self._units, self._versions, self._unindexed
        twin._selected, twin._memo = self._selected, self._memo
        twin._shares_by_id = twin._shares_index = self._shares_by_id = self._shares_index = True
        return twin

    @property
    def pieces(self) -> dict[str, Piece]:
        """By id. For just one of them, `get` is quicker."""
        if self._latest:
            self._own_by_id()
        return self._by_id

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pieces) and (self.pieces is other.pieces or self.pieces == other.pieces)

    def get(self, piece: str) -> Piece | None:
        return self._latest.get(piece) or self._by_id.get(piece)

    def __getitem__(self, piece: str) -> Piece:
        return self._latest.get(piece) or self._by_id[piece]

    def __contains__(self, piece: str) -> bool:
        return piece in self._by_id

    def __iter__(self) -> Iterator[Piece]:
        return iter(list(self.pieces.values()))

    def changes_since(self, earlier: "Pieces") -> list[tuple[Piece | None, Piece | None]]:
        """Each piece that has been put down since, or removed: as it was, and as it is."""
        old, new = earlier.pieces, self.pieces
        if old is new:
            return []
        changed = compress(new, map(is_not, new.values(), map(old.get, new)))
        gone = sorted(old.keys() - new.keys()) if old.keys() != new.keys() else ()
        return [(old.get(id_), new.get(id_)) for id_ in (*changed, *gone)]

    def stack(self, place: Place | None) -> tuple[Piece, ...]:
        """The very same tuple, until a piece there is changed."""
        if self._unindexed:
            self._index()
        return self._stacks.get(place, ())

    def at(self, place: Place | None) -> list[Piece]:
        return list(self.stack(place))

    def units_at(self, place: Place | None, side: str | None = None) -> list[Piece]:
        stack, sides = self.stack(place), self._sides
        return [p for p in stack if p.is_unit and side in (None, sides[p.face.nation])] if stack else []

    def units(self, side: str | None = None) -> list[Piece]:
        """The units on the map, of one side or of all."""
        self._index()
        if side is not None:
            return [*self._units.get(side, {}).values()]
        return [unit for units in self._units.values() for unit in units.values()]

    def enemies(self, side: str) -> list[Piece]:
        self._index()
        return [unit for own, units in self._units.items() if own != side for unit in units.values()]

    def version(self, but_for: str | None = None) -> int:
        """A key for caches. Two positions with the same one have the same units on the map, one side's aside."""
        return self._versions.get(but_for, self._versions[None])

    def side(self, piece: Piece) -> str:
        return self._sides[piece.face.nation]

    def picks(self, selector: str, piece: Piece) -> bool:
        try:
            return self._picked[selector, piece.counter.id, piece.back]
        except KeyError:
            return self._picks_face(selector, piece.counter, piece.back)

    def select(self, selector: str) -> list[Piece]:
        if selector not in self._selected:
            every = ((piece.id, self._faces_picked(selector, piece.counter)) for piece in self)
            self._selected[selector] = [(id_, faces) for id_, faces in every if any(faces)]
        pieces = self.pieces
        return [piece for id_, faces in self._selected[selector] if faces[(piece := pieces[id_]).back]]

    def _selected_with(self, new: Piece) -> dict[str, list[tuple[str, tuple[bool, bool]]]]:
        """A large game has many selectors, and puts down many markers."""
        return {
            selector: [*picked, (new.id, faces)] if any(faces) else picked
            for selector, picked in self._selected.items()
            for faces in [self._faces_picked(selector, new.counter)]
        }

    def _faces_picked(self, selector: str, counter: Counter) -> tuple[bool, bool]:
        return self._picks_face(selector, counter, False), self._picks_face(selector, counter, True)

    def _picks_face(self, selector: str, counter: Counter, back: bool) -> bool:
        key = selector, counter.id, back
        if key not in self._picked:
            self._picked[key] = select.picks_counter(self.game, selector, counter, back)
        return self._picked[key]

    def is_marked(self, piece: Piece, mark: str) -> bool:
        """By its menu, or by a marker dragged onto its hex."""
        return mark in piece.marks or (is_on_map(piece.place) and self.has_marker(piece.place, mark))

    def has_marker(self, place: Place, counter: str) -> bool:
        return counter in [piece.counter.id for piece in self.stack(place)]

    def role(self, place: Place | None) -> str:
        """`tray`, `dead`, or empty for any other place."""
        return self.game.world.sites[place.id].role if place else ""

    def is_dead(self, piece: Piece) -> bool:
        return self.role(piece.place) == "dead"

    def dead_pile(self, piece: Piece) -> Place:
        return self.game.world.box("dead", self.side(piece) or next(iter(self.game.sides)))

    def put(self, piece: Piece) -> None:
        old = self.get(piece.id)
        if not (old and old.counter is piece.counter):
            self._selected, self._memo = {} if old else self._selected_with(piece), {}
        elif not (old.on_map and piece.on_map and old.back == piece.back):
            self._memo = {}
        self._note(old, piece)
        if old and self._shares_by_id and len(self._latest) < MOST_PUT_OFF:
            self._latest = {**self._latest, piece.id: piece}
        else:
            self._own_by_id()[piece.id] = piece
        if (piece.hidden or piece.untried) != (piece.id in self.face_down):
            self.face_down ^= {piece.id}

    def remove(self, piece: str) -> None:
        counter = self.pieces[piece].counter
        kept = (each for each in self._selected.items() if not any(self._faces_picked(each[0], counter)))
        self._selected, self._memo = dict(kept), {}
        self._note(self._own_by_id().pop(piece), None)
        if piece in self.face_down:
            self.face_down -= {piece}

    def _own_by_id(self) -> dict[str, Piece]:
        if self._shares_by_id:
            self._by_id, self._latest, self._shares_by_id = self._by_id | self._latest, {}, False
        return self._by_id

    def _note(self, old: Piece | None, new: Piece | None) -> None:
        sides = {
            self._sides[each.face.nation] for each in (old, new) if each and each.is_unit and each.on_map
        }
        if sides:
            kept = {side: self._versions[side] for side in sides} if len(sides) == 1 else {}
            self._versions = dict.fromkeys(self._versions, next(_VERSIONS)) | kept
        self._unindexed += ((old, new),)
        if len(self._unindexed) > MOST_PUT_OFF:
            self._index()

    def _index(self) -> None:
        if not self._unindexed:
            return
        if self._shares_index:
            self._stacks, self._shares_index = self._stacks.copy(), False
            self._units = {side: units.copy() for side, units in self._units.items()}
        stacks = self._stacks
        for old, new in self._unindexed:
            if old and len(stack := stacks.pop(old.place)) > 1:
                stacks[old.place] = tuple([other for other in stack if other is not old])
            if old and old.is_unit and old.on_map:
                del self._units[self.side(old)][old.id]
            if new:
                stacks[new.place] = (*stacks.get(new.place, ()), new)
            if new and new.is_unit and new.on_map:
                self._units.setdefault(self.side(new), {})[new.id] = new
        self._unindexed = ()
