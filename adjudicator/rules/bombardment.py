"""Guns: units that fight at a range, in an attack or in support of a defence."""

from collections.abc import Collection, Iterator, Sequence
from typing import ClassVar

from adjudicator.engine.figures import Question
from adjudicator.engine.findings import Finding, illegal, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.state import State
from adjudicator.rules.scene import Informant, Scene, States
from adjudicator.rules.sight import obstacle
from adjudicator.rules.zoc import Zones
from wargame.combat_settings import Bombardment
from wargame.game import Game
from wargame.places import Place
from wargame.wording import counted


class Guns(Informant):
    faults: ClassVar[Sequence[str]] = ("combat.out-of-range", "combat.no-sight", "combat.cannot-fire")
    rules: Bombardment | None = None

    @classmethod
    def of(cls, book: Rulebook) -> "Guns":
        """In a game that has none, one to which no unit is a gun."""
        return book.find(cls) or cls()

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        combat = game.rules.combat
        return bool(combat and combat.bombardment)

    def prepare(self) -> None:
        self.rules = self.game.rules.combat.bombardment if self.game.rules.combat else None
        self._obstacles: dict[tuple[int, Place, Place], str] = {}

    def is_gun(self, unit: Piece) -> bool:
        return self.rules is not None and unit.number(self.rules.range) > 1

    def stands_off(self, state: State, unit: Piece, hexes: Collection[Place]) -> bool:
        """Whether it is a gun, and next to none of these."""
        return self.is_gun(unit) and all(unit.place not in state.world.neighbours(place) for place in hexes)

    def supports(self, state: State, unit: Piece, attackers: Sequence[Piece], target: Place) -> bool:
        """Whether one of the defender's units that is named in an attack fires from outside it."""
        defends = self.rules is not None and self.rules.defends and unit.place != target
        return defends and self.stands_off(state, unit, places_of(attackers))

    def states(self) -> States:
        return {"bombarding": self._is_bombarding}

    def _is_bombarding(self, state: State, unit: Piece, scene: Scene) -> bool:
        if scene.target is None or not self.is_gun(unit):
            return False
        if any(each.id == unit.id for each in scene.attackers):
            return self.stands_off(state, unit, (scene.target, *places_of(scene.defenders)))
        return self.supports(state, unit, scene.attackers, scene.target)

    def range_of(self, state: State, gun: Piece) -> int:
        assert self.rules
        return int(state.figure(gun.number(self.rules.range), Question("range", gun)).value)

    def in_range(self, state: State, gun: Piece, places: Collection[Place]) -> Iterator[Place]:
        if self.is_gun(gun):
            reach = self.range_of(state, gun)
            yield from [place for place in places if 0 < (_distance(gun, place) or 0) <= reach]

    def objection(self, state: State, gun: Piece, target: Place) -> Finding | None:
        """Why it may not fire into a hex that it is not next to."""
        assert self.rules and gun.place
        reach, distance = self.range_of(state, gun), _distance(gun, target)
        if distance is None or distance > reach:
            away = f"that is {counted(distance, 'hex', 'hexes')} away, and " if distance else ""
            code, why = "combat.out-of-range", f"{away}its range is {reach}"
        elif not self.rules.when_engaged and self._is_engaged(state, gun):
            code, why = "combat.cannot-fire", "the enemy is upon it"
        elif what := self._obstacle(state, gun.place, target):
            code, why = "combat.no-sight", f"the line of sight is blocked by {what}"
        else:
            return None
        message = f"{gun.name} cannot fire on {state.world.title(target)}: {why}."
        return illegal(code, message, pieces=(gun,), places=(target, gun.place))

    def _obstacle(self, state: State, start: Place, target: Place) -> str:
        sight, key = self.rules.sight if self.rules else None, (id(state.world), start, target)
        if sight and (sight.units or key not in self._obstacles):
            self._obstacles[key] = obstacle(state, sight, start, target)
        return self._obstacles.get(key, "")

    def _is_engaged(self, state: State, gun: Piece) -> bool:
        """In an enemy zone of control; in a game without them, next to an enemy."""
        assert gun.place
        zones = self.book[Zones]
        front = zones.front(state, state.position.side(gun))
        if zones.rules:
            return gun.place in front.zoc
        return not front.enemies.isdisjoint(state.world.neighbours(gun.place))


def _distance(unit: Piece, place: Place) -> int | None:
    here = unit.place
    return (
        here.hex.distance(place.hex)
        if here and here.hex and place.hex and here.board == place.board
        else None
    )
