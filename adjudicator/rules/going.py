"""The ground as one unit finds it now: with the game's modifiers on costs, and its restrictions on entering."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from adjudicator.engine.figures import Modifier
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.state import State
from adjudicator.rules.conditions import Scene, StepCondition, StepTest, for_steps, step_test
from adjudicator.rules.exits import Exits, Gate
from adjudicator.rules.ground import Ground, Toll
from adjudicator.rules.modifiers import in_force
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

    @staticmethod
    def of(state: State, unit: Piece) -> "Going":
        rules = state.game.rules
        if not (rules.modifiers or rules.restrictions or rules.exits):
            return Going()
        scene, exits = Scene.of(state, unit), state.book.find(Exits)
        costs = []
        for setting in rules.modifiers.values():
            if "cost" in setting.of and (when := for_steps(state, setting.when, scene)).alternatives:
                per = conditions.measure(setting.per) if setting.per else None
                each = step_test(state, per) if per and per.subject == "step" else None
                if modifier := in_force(
                    state, replace(setting, per="") if each else setting, scene, when.unsure
                ):
                    costs.append((when, modifier, each))
        barred = [
            (when, id_)
            for id_, setting in rules.restrictions.items()
            if "enter" in setting.forbids and (when := for_steps(state, setting.when, scene)).alternatives
        ]
        return Going(tuple(costs), tuple(barred), exits.gates(state, unit) if exits else ())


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
        if is_on_map(end):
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
        for when, modifier, each in self.going.costs:
            if when.holds(self.world, start, end, route):
                if each:
                    modifier = modifier._replace(
                        add=modifier.add * max(each.amount(self.world, start, end), 0)
                    )
                cost = max(modifier.applied_to(toll.cost), 0)
                if cost < toll.cost or (cost > toll.cost and not modifier.doubt):
                    toll = Toll(cost, f"{spell(cost)} ({toll.words}, {modifier.why})")
        return toll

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
        every = [each[0] for each in self.going.costs] + [each[0] for each in self.going.barred]
        unsure = [when for when in every if when.unsure]
        return any(
            when.holds(self.world, start, end, way)
            for when in unsure
            for start, end in pairwise(route)
            for way in ("", *(each.id for each in self.world.routes_between(start, end)))
        )
