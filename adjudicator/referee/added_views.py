"""What another package's rules are shown. They get only copies, so nothing that they do changes a state."""

from collections.abc import Callable, Collection, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from adjudicator import ruleset
from adjudicator.engine.findings import Finding
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.rules.conditions import holds
from adjudicator.rules.scene import Scene
from adjudicator.rules.step_tests import distance
from wargame import select
from wargame.values import Number

MEMORY = Fact[Mapping[str, Any]]({})


@dataclass(unsafe_hash=True)
class Unit:
    id: str
    name: str
    side: str
    place: str
    values: Mapping[str, Number | str] = field(compare=False)


@dataclass
class Move:
    unit: Unit
    kind: str
    start: str
    _enters: Callable[[Collection[str]], bool]

    def enters(self, places: Collection[str]) -> bool:
        return self._enters([places] if isinstance(places, str) else places)


@dataclass
class Attack:
    target: str
    attackers: Sequence[ruleset.Unit]
    defenders: Sequence[ruleset.Unit]


@dataclass
class Deed:
    kind: str
    units: Sequence[ruleset.Unit] = ()
    place: str = ""
    roll: int | None = None
    amount: int | None = None


@dataclass
class Quantity:
    what: str
    side: str
    unit: ruleset.Unit | None
    place: str
    target: str
    attackers: Sequence[ruleset.Unit]
    defenders: Sequence[ruleset.Unit]

    @staticmethod
    def of(state: State, what: str, scene: Scene) -> "Quantity":
        place, target = (each.id if each else "" for each in (scene.place, scene.target))
        sides = ([shown(unit, state) for unit in units] for units in (scene.attackers, scene.defenders))
        return Quantity(
            what, scene.side, shown(scene.unit, state) if scene.unit else None, place, target, *sides
        )


class Table:
    def __init__(self, state: State) -> None:
        self._state = state
        self.turn, self.phase = state.moment
        self.side, self.known = state.side, state.known
        self.options: Mapping[str, str] = dict(state.book.options)

    def units(self, selector: str = "unit") -> list[Unit]:
        position = self._state.position
        return [shown(unit, self._state) for unit in position.units() if position.picks(selector, unit)]

    def pieces(self, selector: str, places: str) -> list[Unit]:
        state, where = self._state, select.place_set(self._state.game.world, places)
        found = (
            piece for piece in state.position.select(selector) if piece.place in where and not piece.hidden
        )
        return [shown(piece, state) for piece in found]

    def places(self, selector: str) -> frozenset[str]:
        return frozenset(place.id for place in select.places(self._state.game.world, selector))

    def distance(self, one: str, other: str) -> float:
        world = self._state.world
        return distance(world, world.places[one], world.places[other])

    def holds(self, condition: str, unit: ruleset.Unit | None = None) -> bool | None:
        return holds(self._state, condition, Scene.of(self._state, self._state[unit.id]) if unit else None)

    def recall(self, key: str, default: Any = None) -> Any:
        return deepcopy(self._state[MEMORY].get(key, default))


def shown(unit: Piece, state: State) -> Unit:
    place = unit.place.id if unit.place and unit.on_map else ""
    return Unit(unit.id, unit.name, state.position.side(unit), place, dict(unit.face.values))


def ruling_in(yielded: Any, rule: ruleset.Rule, state: State) -> Finding:
    match yielded:
        case Finding() as finding, ids:
            if finding.is_fault and finding.code not in rule.faults:
                raise ValueError(f"'{finding.code}' is not among its `faults`")
            return replace(finding, pieces=tuple(state.position[id_] for id_ in ids))
    raise TypeError("a hook must yield illegal(...), unchecked(...) or note(...)")
