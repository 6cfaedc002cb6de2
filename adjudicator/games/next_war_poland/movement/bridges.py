"""Bridges that are destroyed, and those that headquarters build [S8.3.4, S18.2.5]."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import (
    Finding,
    legal,
    unchecked,
)
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.theatre import RIVERS, is_bridged, is_within
from adjudicator.games.next_war_poland.setting.weather import Weather
from wargame.places import Place, Route
from wargame.sequence import SETUP
from wargame.world import Pair, World, pair

DESTROYED, BUILT = "bridge-destroyed", "hq-bridge"
SUCCEEDS_ON = 6
LONGEST_RETREAT = 2

DOWN = Fact[frozenset[Pair]](frozenset())
UNSURE = Fact[frozenset[Place]](frozenset())
"""Hexes whose marker leaves it in doubt which hexsides can be crossed."""
REPAIRED = Fact[frozenset[str]](frozenset())
"""Markers that a roll may have done away with, though they are still there."""


class Bridges(WarRule):
    """A marker lies in a hex and not on a hexside. Where it could mean several, each of them may be crossed."""

    def prepare(self) -> None:
        self._maps: dict[tuple[int, frozenset[Pair], frozenset[Pair]], World] = {}

    def is_unsure_near(self, state: State, place: Place) -> bool:
        return any(is_within(place, other, LONGEST_RETREAT) for other in state[UNSURE])

    def join(self, state: State) -> None:
        self._lay_out(state)

    def begin_phase(self, state: State) -> None:
        self._lay_out(state)

    def corrected(self, state: State, piece: Piece) -> None:
        self._lay_out(state)

    def after(self, state: State, action: Action) -> None:
        if action.form is Form.ROLL and action.option == "bridge" and action.total <= SUCCEEDS_ON:
            here = [state[id_].place for id_ in action.pieces]
            for marker in state.position.select(DESTROYED):
                if any(place and place.id in key for place in here for key in self._meant(state, marker)):
                    state[REPAIRED] |= {marker.id}
            self._lay_out(state)
        elif action.form in (Form.ADD, Form.DRAG, Form.REMOVE) and action.piece.startswith(
            (DESTROYED, BUILT)
        ):
            state[REPAIRED] -= {action.piece}
            self._lay_out(state)
            if action.place and action.place.hex:
                state.say(self._on_marker(state, state[action.piece], action.place))

    def _lay_out(self, state: State) -> None:
        """Gives the state its map, as the season and the markers leave it."""
        fallen, raised = state.position.select(DESTROYED), state.position.select(BUILT)
        sure = [m for m in fallen if len(self._meant(state, m)) <= 1 and m.id not in state[REPAIRED]]
        down = state[DOWN] = frozenset(key for marker in sure for key in self._meant(state, marker))
        built = frozenset(key for marker in raised for key in self._meant(state, marker))
        sure += [marker for marker in raised if len(self._meant(state, marker)) <= 1]
        world = self._bare(state)
        if down or built:
            if (id(world), down, built) not in self._maps:
                self._maps[id(world), down, built] = _changed(world, down, built)
            world = self._maps[id(world), down, built]
        state.world = world
        state[UNSURE] = frozenset(m.place for m in (*fallen, *raised) if m.place and m not in sure)

    def _bare(self, state: State) -> World:
        return self.game.world if state.moment.phase == SETUP else self.book[Weather].map(state)

    def _meant(self, state: State, marker: Piece) -> list[Pair]:
        """The hexsides that a marker may be for."""
        world, place, meant = self._bare(state), marker.place, []
        if place is None or not place.hex:
            return []
        for other in world.neighbours(place):
            terrain, key = {each.id for each in world.terrain_between(place, other)}, pair(place, other)
            bridged = is_bridged(world, place, other)
            if marker.counter.id == DESTROYED:
                fits = bridged and bool(terrain & {*RIVERS, "water"})
            else:
                fits = key in state[DOWN] or (not bridged and bool(terrain & RIVERS))
            if fits:
                meant.append(key)
        return meant

    def _on_marker(self, state: State, marker: Piece, place: Place) -> Finding:
        meant, down = self._meant(state, marker), marker.counter.id == DESTROYED
        rule = "S8.3.4" if down else "S18.2.5"
        if len(meant) == 1:
            message = (
                f"By its marker, the bridge from {' to '.join(meant[0])} is {'down' if down else 'built'}."
            )
            return legal("bridge.marked", message, rule=rule, places=(place,))
        doubt = (
            "could mean several hexsides, so I let units cross each"
            if meant
            else "has no such river beside it"
        )
        message = f"The {marker.name} marker in {self.at(place)} {doubt}."
        return unchecked("bridge.unknown", message, rule=rule, places=(place,))


def _changed(world: World, down: frozenset[Pair], built: frozenset[Pair]) -> World:
    hexsides = dict(world.hexsides)
    for key in down:
        left = tuple(terrain for terrain in hexsides[key].terrain if terrain != "bridge")
        hexsides[key] = replace(hexsides[key], terrain=left)
    for key in built:
        hexsides[key] = replace(hexsides[key], terrain=(*hexsides[key].terrain, "bridge"))
    # One that is built where another fell joins the road again.
    routes = tuple(part for route in world.routes for part in _cut(route, down - built))
    return replace(world, hexsides=hexsides, routes=routes)


def _cut(route: Route, down: frozenset[Pair]) -> Iterator[Route]:
    start = 0
    for index, step in enumerate(pairwise(route.places), 1):
        if pair(*step) in down:
            yield replace(route, places=route.places[start:index])
            start = index
    yield replace(route, places=route.places[start:])
