"""The tests of a condition that ask about a step from one hex to the next."""

from math import inf
from typing import NamedTuple

from adjudicator.engine.state import State
from adjudicator.rules.picking import places, whereabouts
from adjudicator.rules.scene import Amount, Scene, informants
from adjudicator.rules.search import Spread
from wargame import conditions
from wargame.conditions import Test
from wargame.heights import height, rises
from wargame.places import Place
from wargame.values import Number
from wargame.world import World

STARTS, ENDS = ("in", "from-zoc"), ("into", "into-zoc", "into-distance")
"""Tests of the hex that a step leaves, and of the one that it enters."""


class StepTest(NamedTuple):
    """A test of the hexes that a step joins, with nothing left in it that play changes."""

    test: Test
    places: frozenset[Place] = frozenset()
    height: str = ""
    on_routes: bool = False
    """Whether a hexside counts under a route that bridges it, as it does beside `along`."""
    unsure: bool = False

    def passes(self, world: World, start: Place | None, end: Place | None, route: str = "") -> bool:
        return self.test.passes(self.amount(world, start, end, route))

    def amount(self, world: World, start: Place | None, end: Place | None, route: str = "") -> Number | float:
        word, ids = self.test.word, self.test.ids
        if word == "into-distance":
            return min((distance(world, end, place) for place in self.places if end), default=inf)
        if word in STARTS or word in ENDS:
            return (start if word in STARTS else end) in self.places
        if word == "along":
            return route in ids
        if start is None or end is None:
            return 0
        if word == "climb":
            return height(world, end, self.height) - height(world, start, self.height)
        # A route bridges what it crosses.
        is_bridged = route and not self.on_routes
        if is_bridged or not any(hexside.id in ids for hexside in world.terrain_between(start, end)):
            return False
        return word == "across" or rises(world, start, end, self.height) == (word == "up")


class StepCondition(NamedTuple):
    """What is left of a condition once the unit and the state are known. Routes are searched with this."""

    alternatives: tuple[tuple[StepTest, ...], ...]
    unsure: bool = False

    def holds(self, world: World, start: Place | None, end: Place, route: str = "") -> bool:
        return any(all(t.passes(world, start, end, route) for t in group) for group in self.alternatives)


NO_STEP = StepCondition(())


def step_test(state: State, test: Test, scene: Scene) -> StepTest:
    if test.word == "into-distance":
        found = whereabouts(state, test.argument, scene)
        return StepTest(test, found or frozenset(), unsure=found is None)
    if test.word.endswith("-zoc"):
        return StepTest(test, informants(state.book)[2][test.word](state, scene))
    by_places = conditions.WORDS[test.word].takes == "places"
    return StepTest(
        test, places(state, test.argument) if by_places else frozenset(), state.game.rules.movement.height
    )


def on_the_ground(test: Test, state: State, scene: Scene) -> Amount:
    if test.word == "into":
        return scene.target in places(state, test.argument)
    step = step_test(state, test, scene)
    if step.unsure:
        return None
    if scene.place and (scene.place != scene.target or test.word in (*STARTS, *ENDS)):
        return step.amount(state.world, scene.place, scene.target)
    # Of a whole attack, or of its defender: by where the attackers come from.
    settings = state.game.rules.combat
    enough = max if settings and settings.hexside_when == "any" else min
    starts = [unit.place for unit in scene.attackers] or [None]
    if test.word == "across" and scene.target:
        # Guns at a range cross nothing.
        starts = [start for start in starts if start in state.world.neighbours(scene.target)] or starts
    amounts = [step.amount(state.world, start, scene.target) for start in starts]
    # If none attacks uphill, it is the drop that all of them must have, or any.
    return -enough(-each for each in amounts) if max(amounts) <= 0 else enough(amounts)


def distance(world: World, one: Place, other: Place) -> float:
    """In hexes or areas, whatever lies between."""
    if one.hex and other.hex and one.board == other.board:
        return one.hex.distance(other.hex)
    spread = Spread({one: 0}, lambda place: ((each, 1) for each in world.neighbours(place)), goals=[other])
    return spread.price.get(other, inf)
