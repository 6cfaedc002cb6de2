"""The map as it stands now: with terrain that the weather has changed, and without the bridges that are down."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from adjudicator.engine.actions import Action
from adjudicator.engine.figures import Modifier, Question
from adjudicator.engine.findings import Finding, listed
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from adjudicator.rules.bridges import Bridges
from adjudicator.rules.conditions import holds
from adjudicator.rules.modifiers import UNKNOWN
from adjudicator.rulings import Verdict
from wargame import movement_settings, select
from wargame.event_settings import TerrainChange
from wargame.game import Game
from wargame.places import Place, Route
from wargame.world import Pair, World, pair

BY_TERRAIN = ("move.too-far", "move.no-route", "move.through-zoc", "combat.cannot-attack")


class Landscape(Rule):
    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.terrain_changes or game.rules.bridges)

    def prepare(self) -> None:
        self.changes = self.game.rules.terrain_changes
        self.bridges = self.book.find(Bridges)
        # Other rules remember things by a map's identity, so none is ever let go.
        self._worlds: dict[tuple[tuple[str, ...], frozenset[Pair]], World] = {
            ((), frozenset()): self.game.world
        }

    def refresh(self, state: State) -> None:
        changes = tuple(id_ for id_, change in self.changes.items() if holds(state, change.when))
        down = self.bridges.down(state) if self.bridges else frozenset()
        if (changes, down) not in self._worlds:
            world = (
                _without_bridges(self.game.world, self.bridges.rules, down)
                if self.bridges
                else self.game.world
            )
            for id_ in changes:
                world = _changed(world, self.changes[id_], self.game.world)
            self._worlds[changes, down] = world
        state.change_world(self._worlds[changes, down])

    def begin_phase(self, state: State) -> None:
        self.refresh(state)

    def after(self, state: State, action: Action) -> None:
        self.refresh(state)

    def corrected(self, state: State, piece: Piece) -> None:
        self.refresh(state)

    def _unsure(self, state: State) -> list[str]:
        return [change.name for change in self.changes.values() if holds(state, change.when) is None]

    def modifiers(self, state: State, question: Question) -> Iterator[Modifier]:
        if question.what == "shift":
            yield from (Modifier(name, doubt=UNKNOWN) for name in self._unsure(state))

    def reconsidered(self, state: State, action: Action, objection: Finding) -> Finding | None:
        if objection.code not in BY_TERRAIN or not (unsure := self._unsure(state)):
            return objection
        message = f"{objection.message} But I cannot tell whether {listed(unsure)} applies."
        return replace(objection, verdict=Verdict.UNCHECKED, code=UNKNOWN, message=message)


def _changed(world: World, change: TerrainChange, printed: World) -> World:
    area = {place.id for place in select.places(printed, change.where)} if change.where else set(world.places)

    def swapped(terrain: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, (change.becomes.get(id_, id_) for id_ in terrain))))

    sites = {
        id_: replace(site, terrain=swapped(site.terrain))
        for id_, site in world.sites.items()
        if id_ in area and not change.becomes.keys().isdisjoint(site.terrain)
    }
    hexsides = {
        ends: replace(hexside, terrain=swapped(hexside.terrain))
        for ends, hexside in world.hexsides.items()
        if area.issuperset(ends)
    }
    routes = [
        piece
        for route in world.routes
        for piece in _relaid(
            route,
            {key: change.becomes[route.terrain] for key in _steps(route.places) if area.issuperset(key)}
            if route.terrain in change.becomes
            else {},
        )
    ]
    return replace(
        world, sites={**world.sites, **sites}, hexsides={**world.hexsides, **hexsides}, routes=tuple(routes)
    )


def _without_bridges(world: World, rules: movement_settings.Bridges, down: frozenset[Pair]) -> World:
    hexsides = dict(world.hexsides)
    for ends in down:
        terrain = [id_ for id_ in hexsides[ends].terrain if id_ != rules.terrain]
        terrain += rules.over[:1] if set(rules.over).isdisjoint(terrain) else ()
        hexsides[ends] = replace(hexsides[ends], terrain=tuple(terrain))
    routes = (piece for route in world.routes for piece in _relaid(route, dict.fromkeys(down, "")))
    return replace(world, hexsides=hexsides, routes=tuple(routes))


def _steps(places: Sequence[Place]) -> Iterator[Pair]:
    return map(pair, places, places[1:])


def _relaid(route: Route, steps: Mapping[Pair, str]) -> Iterator[Route]:
    """With some of its steps of other terrain, or of none."""
    if steps.keys().isdisjoint(_steps(route.places)):
        yield route
        return
    for ends in pairwise(route.places):
        if terrain := steps.get(pair(*ends), route.terrain):
            yield replace(route, terrain=terrain, places=ends)
