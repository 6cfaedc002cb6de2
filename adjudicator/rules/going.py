"""The ground as one unit finds it now: with the game's modifiers on costs, and its restrictions on entering."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from adjudicator.engine.figures import Modifier
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.state import State
from adjudicator.rules.conditions import for_steps
from adjudicator.rules.exits import Exits, Gate
from adjudicator.rules.ground import Ground, Toll
from adjudicator.rules.modifiers import Adjuster, in_force
from adjudicator.rules.scene import Scene
from adjudicator.rules.step_tests import StepCondition, StepTest, step_test
from wargame import conditions
from wargame.places import Place
from wargame.values import spell
from wargame.world import World

KEPT_GROUNDS = 64


class Going(NamedTuple):
    """Everything in it is fixed, so units and states that have the same share one `Ground`."""

    costs: tuple[tuple[StepCondition, Modifier, StepTest | None], ...] = ()
    """With the test that counts how often each is added, if that differs from step to step."""
    barred: tuple[tuple[StepCondition, str], ...] = ()
    """With the restriction's id."""
    gates: tuple[Gate, ...] = ()
    in_python: Callable[[Place | None, Place], Sequence[Modifier]] | None = None
    """Nothing says what such a rule looks at, so with one the ground is worked out afresh for each state."""

    @staticmethod
    def never_changes(book: Rulebook) -> bool:
        rules, adjuster = book.game.rules, book.find(Adjuster)
        costs = any("cost" in each.of for each in rules.modifiers.values())
        bars = any("enter" in each.forbids for each in rules.restrictions.values())
        return not (costs or bars or rules.exits or (adjuster and "cost" in adjuster.adjusts))

    @staticmethod
    def of(state: State, unit: Piece, mode: str = "") -> "Going":
        rules, in_python = state.game.rules, _in_python(state, unit)
        scene, exits = Scene(state.position.side(unit), unit, unit.place, mode=mode), state.book.find(Exits)
        costs = []
        for setting in rules.modifiers.values():
            if "cost" in setting.of and (when := for_steps(state, setting.when, scene)).alternatives:
                per = conditions.measure(setting.per) if setting.per else None
                each = step_test(state, per, scene) if per and per.subject == "step" else None
                if modifier := in_force(
                    state,
                    replace(setting, per="") if each else setting,
                    scene,
                    when.unsure or bool(each and each.unsure),
                ):
                    costs.append((when, modifier, each))
        gates = exits.gates(state, unit) if exits else ()
        return Going(tuple(costs), barred_steps(state, "enter", scene), gates, in_python)


AS_PRINTED = Going()


def barred_steps(state: State, deed: str, scene: Scene) -> tuple[tuple[StepCondition, str], ...]:
    return tuple(
        [
            (when, id_)
            for id_, setting in state.game.rules.restrictions.items()
            if deed in setting.forbids and (when := for_steps(state, setting.when, scene)).alternatives
        ]
    )


def _in_python(state: State, unit: Piece) -> Callable[[Place | None, Place], Sequence[Modifier]] | None:
    adjuster = state.book.find(Adjuster)
    if adjuster is None or "cost" not in adjuster.adjusts:
        return None
    then, scene = state.draft(), Scene.of(state, unit)

    def on_step(start: Place | None, end: Place) -> Sequence[Modifier]:
        return adjuster.adjusted(then, "cost", scene._replace(place=start, target=end))

    return state.remember(("costs", unit.id), lambda: cache(on_step))


class ChangedGround(Ground):
    """What may or may not apply, for all that the logs show, is taken in the mover's favour."""

    def __init__(self, world: World, movement_class: str, summed: bool, flat: bool, going: Going) -> None:
        super().__init__(world, movement_class, summed, flat)
        self.going = going

    def ends(self, start: Place) -> Iterable[Place]:
        gates = self.going.gates
        if not is_on_map(start):
            return dict.fromkeys(
                end for gate in gates if gate.way_back and gate.box == start for end in gate.hexes
            )
        boxes = dict.fromkeys(gate.box for gate in gates if start in gate.hexes)
        return (*filter(is_on_map, self.world.neighbours(start)), *boxes)

    def toll(self, start: Place, end: Place) -> Toll | None:
        if is_on_map(end) or not self.going.gates:
            return super().toll(start, end)
        costs = [g.cost for g in self.going.gates if g.box == end and start in g.hexes and g.cost is not None]
        return Toll(min(costs), spell(min(costs))) if costs else None

    def by_route(self, start: Place, end: Place) -> Toll | None:
        ways = self.world.routes_between(start, end)
        tolls = (self.changed(self.along(way), start, end, way.id) for way in ways)
        return min(filter(None, tolls), default=None)

    def overland(self, start: Place | None, end: Place) -> Toll | None:
        return self.changed(super().overland(start, end), start, end, "")

    def changed(self, toll: Toll | None, start: Place | None, end: Place, route: str) -> Toll | None:
        if toll is None or self.bar(start, end, route):
            return None
        for modifier in self._modifiers(start, end, route):
            cost = max(modifier.applied_to(toll.cost), 0)
            if cost < toll.cost or (cost > toll.cost and not modifier.doubt):
                toll = Toll(cost, f"{spell(cost)} ({toll.words}, {modifier.why})")
        return toll

    def _modifiers(self, start: Place | None, end: Place, route: str) -> Iterator[Modifier]:
        for when, modifier, each in self.going.costs:
            if when.holds(self.world, start, end, route):
                count = max(each.amount(self.world, start, end), 0) if each else 1
                yield modifier._replace(add=0 if isinstance(count, float) else modifier.add * count)
        if self.going.in_python:
            yield from self.going.in_python(start, end)

    def bar(self, start: Place | None, end: Place, route: str = "") -> str:
        """The id of a restriction that forbids a step."""
        barred = (
            id_
            for when, id_ in self.going.barred
            if not when.unsure and when.holds(self.world, start, end, route)
        )
        return next(barred, "")

    def bar_between(self, start: Place, end: Place) -> str:
        """The id of a restriction that closes every way from one hex to the next."""
        ways = ("", *(way.id for way in self.world.routes_between(start, end)))
        return (
            "" if self.toll(start, end) else next(filter(None, (self.bar(start, end, w) for w in ways)), "")
        )

    def unrestricted(self) -> "ChangedGround":
        going = self.going._replace(barred=())
        return ChangedGround(self.world, self.movement_class, self.summed, self.flat, going)

    def is_in_doubt(self, route: Sequence[Place]) -> bool:
        unsure = [when for when, _ in self.going.barred if when.unsure]
        return any(
            any(when.holds(self.world, start, end, way) for when in unsure)
            or any(modifier.doubt for modifier in self._modifiers(start, end, way))
            for start, end in pairwise(route)
            for way in ("", *(each.id for each in self.world.routes_between(start, end)))
        )
