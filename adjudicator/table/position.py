"""Where every piece stands, and in what state."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeGuard

from adjudicator.table import events as ev
from wargame import select
from wargame.counters import Counter, Face
from wargame.game import Game
from wargame.places import Place
from wargame.scenarios import Scenario
from wargame.sequence import SETTING_UP, SETUP, Moment
from wargame.values import Number

NO_UNIT = "*"


def is_on_map(place: Place | None) -> TypeGuard[Place]:
    return place is not None and place.kind in ("hex", "area")


@dataclass(frozen=True, slots=True)
class Piece:
    id: str
    counter: Counter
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
        """Safe for a report: a chit's name would give its value away."""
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
    def steps(self) -> int:
        return 2 if self.counter.back and self.counter.back_is == "reduced" and not self.back else 1

    def moved(self, to: Place | None) -> "Piece":
        return Piece(self.id, self.counter, to, self.back, self.marks, self.hidden, self.option)

    def number(self, value: str) -> Number:
        """A printed factor; 0 if the face has none."""
        found = self.face.values.get(value, 0)
        return 0 if isinstance(found, str) else found


class Position:
    """The one thing that changes as a log is stepped through. Pieces themselves are values."""

    def __init__(self, game: Game, pieces: Iterable[Piece] = (), moment: Moment = SETTING_UP) -> None:
        self.game = game
        self.moment = moment
        """What the module's phase display shows."""
        self.correcting = False
        self.attacks: dict[Place, tuple[str, ...]] = {}
        """Attacks declared and not yet rolled for, by target."""
        self.pieces: dict[str, Piece] = {}
        self._stacks: dict[Place | None, dict[str, Piece]] = {}
        self._units: dict[str, dict[str, Piece]] = {}
        self._changes: dict[str, int] = {}
        self._picked: dict[tuple[str, str, bool], bool] = {}
        for piece in pieces:
            self.put(piece)

    def copy(self) -> "Position":
        return self.laid_out_as(self)

    def laid_out_as(self, other: "Position") -> "Position":
        """A copy of another position in the same game, which keeps what this one has learnt of the counters."""
        twin = Position(self.game, other.pieces.values(), other.moment)
        twin.correcting, twin.attacks, twin._picked = other.correcting, dict(other.attacks), self._picked
        return twin

    def __getitem__(self, piece: str) -> Piece:
        return self.pieces[piece]

    def __iter__(self) -> Iterator[Piece]:
        return iter(list(self.pieces.values()))

    def at(self, place: Place) -> list[Piece]:
        return list(self._stacks.get(place, {}).values())

    def units_at(self, place: Place) -> list[Piece]:
        return [piece for piece in self._stacks.get(place, {}).values() if piece.is_unit]

    def units(self, side: str | None = None) -> list[Piece]:
        """The units on the map, of one side or of all."""
        return [unit for own, units in self._units.items() if side in (None, own) for unit in units.values()]

    def enemies(self, side: str) -> list[Piece]:
        return [unit for own, units in self._units.items() if own != side for unit in units.values()]

    def changes_but_for(self, side: str) -> int:
        """A count that grows whenever anything changes other than one of that side's units."""
        return sum(count for whose, count in self._changes.items() if whose != side)

    def side(self, piece: Piece) -> str:
        return self.game.side_of(piece.counter.face(piece.back))

    def picks(self, selector: str, piece: Piece) -> bool:
        key = selector, piece.counter.id, piece.back
        picked = self._picked.get(key)
        if picked is None:
            picked = self._picked[key] = select.picks_counter(self.game, selector, piece.counter, piece.back)
        return picked

    def select(self, selector: str) -> list[Piece]:
        return [piece for piece in self.pieces.values() if self.picks(selector, piece)]

    def is_marked(self, piece: Piece, mark: str) -> bool:
        """By its menu, or by a marker dragged onto its hex."""
        if mark in piece.marks:
            return True
        return piece.place is not None and piece.on_map and self.has_marker(piece.place, mark)

    def has_marker(self, place: Place, counter: str) -> bool:
        return any(piece.counter.id == counter for piece in self._stacks.get(place, {}).values())

    def is_dead(self, piece: Piece) -> bool:
        return piece.place is not None and self.game.world.site(piece.place).role == "dead"

    def put(self, piece: Piece) -> None:
        if old := self.pieces.get(piece.id):
            self._lift(old)
        self.pieces[piece.id] = piece
        self._stacks.setdefault(piece.place, {})[piece.id] = piece
        whose = self._count(piece)
        if whose != NO_UNIT and piece.on_map:
            self._units.setdefault(whose, {})[piece.id] = piece

    def _count(self, piece: Piece) -> str:
        whose = self.side(piece) if piece.is_unit else NO_UNIT
        self._changes[whose] = self._changes.get(whose, 0) + 1
        return whose

    def _lift(self, piece: Piece) -> None:
        del self._stacks[piece.place][piece.id]
        self._units.get(self._count(piece), {}).pop(piece.id, None)

    def attack_with(self, piece: str) -> Place | None:
        """The target of the declared attack that a piece is part of."""
        place = self.pieces[piece].place if piece in self.pieces else None
        if place in self.attacks:
            return place
        return next((target for target, attackers in self.attacks.items() if piece in attackers), None)

    def apply(self, event: ev.Event) -> None:
        match event:
            case ev.Moved(piece, to):
                self.put(self[piece].moved(to))
            case ev.Flipped(piece, back):
                self.put(replace(self[piece], back=back))
            case ev.Marked(piece, mark, on):
                marks = self[piece].marks
                self.put(replace(self[piece], marks=marks | {mark} if on else marks - {mark}))
            case ev.Added(piece, counter, to, back):
                self.put(Piece(piece, self.game.counters[counter], to, back))
            case ev.Removed(piece):
                self._lift(self.pieces.pop(piece))
            case ev.Hidden(piece, hidden):
                self.put(replace(self[piece], hidden=hidden))
            case ev.Chose(piece, option):
                self.put(replace(self[piece], option=option))
            case ev.Attacked(target, attackers):
                self.attacks[target] = attackers
            case ev.Cancelled(target):
                self.attacks.pop(target, None)
            case ev.Rolled(purpose=ev.COMBAT, piece=piece):
                if resolved := self.attack_with(piece):
                    del self.attacks[resolved]
            case ev.Phased(moment):
                self.moment = moment
                self.attacks.clear()
            case ev.Correcting(on):
                self.correcting = on


def starting_position(game: Game, scenario: str) -> Position:
    """A scenario as the module's menu lays it out."""
    return Position(
        game,
        (
            Piece(
                line.piece,
                game.counters[line.counter],
                game.starting_place(line),
                line.back,
                frozenset(line.marks),
                hidden=game.counters[line.counter].kind == "chit",
            )
            for line in game.scenarios[scenario].placements
        ),
    )


def following(game: Game, scenario: Scenario, moment: Moment) -> Moment:
    """The phase that the module's button turns to next."""
    if moment.phase == SETUP:
        return Moment(scenario.first_turn, scenario.first_phase or next(iter(game.sequence.phases)))
    return game.sequence.after(moment)
