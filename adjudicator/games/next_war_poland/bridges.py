"""Bridges that are destroyed, and those that headquarters build [S8.3.4, S18.2.5]."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from adjudicator.games.next_war_poland.campaign import WarChapter
from adjudicator.games.next_war_poland.theatre import RIVERS, is_bridged, is_within
from adjudicator.referee.findings import Finding, legal, unchecked
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.places import Place, Route
from wargame.world import Pair, World, pair

DESTROYED, BUILT = "bridge-destroyed", "hq-bridge"
SUCCEEDS_ON = 6
LONGEST_RETREAT = 2


class Bridges(WarChapter):
    """A marker lies in a hex and not on a hexside. Where it could mean several, each of them may be crossed."""

    def join(self) -> None:
        self._down: set[Pair] = set()
        self._repaired: set[str] = set()
        """Markers that a roll may have done away with, though they are still there."""
        self.lay_over(self.game.world)

    def lay_over(self, world: World) -> None:
        """Gives the referee this map, as the season leaves it, with the markers' changes."""
        self._map = world
        down: set[Pair] = set()
        hexsides = dict(world.hexsides)
        self._unsure: set[Place] = set()
        for marker in self._markers():
            meant = self._meant(marker)
            if marker.place and (len(meant) > 1 or marker.id in self._repaired):
                self._unsure.add(marker.place)
            elif marker.counter.id == DESTROYED:
                down.update(meant)
        for key in down:
            left = tuple(terrain for terrain in hexsides[key].terrain if terrain != "bridge")
            hexsides[key] = replace(hexsides[key], terrain=left)
        self._down = down
        built = {
            key for marker in self._markers() if marker.counter.id == BUILT for key in self._meant(marker)
        }
        for key in built:
            hexsides[key] = replace(hexsides[key], terrain=(*hexsides[key].terrain, "bridge"))
        if down or built:
            # One that is built where another fell joins the road again.
            routes = tuple(part for route in world.routes for part in _cut(route, down - built))
            world = replace(world, hexsides=hexsides, routes=routes)
        self.referee.world = world

    def is_unsure_near(self, place: Place) -> bool:
        return any(is_within(place, other, LONGEST_RETREAT) for other in self._unsure)

    def _markers(self) -> list[Piece]:
        return [piece for piece in self.position.pieces.values() if piece.counter.id in (DESTROYED, BUILT)]

    def _meant(self, marker: Piece) -> list[Pair]:
        """The hexsides that a marker may be for."""
        world, place, meant = self._map, marker.place, []
        if place is None or not place.hex:
            return []
        for other in world.neighbours(place):
            terrain, key = {each.id for each in world.terrain_between(place, other)}, pair(place, other)
            if marker.counter.id == DESTROYED:
                meant += [key] * bool(terrain & {*RIVERS, "water"} and is_bridged(world, place, other))
            else:
                meant += [key] * bool(terrain & RIVERS and not is_bridged(world, place, other))
        if marker.counter.id == BUILT:
            meant += [key for key in sorted(self._down) if place.id in key]
        return meant

    def watch(self, event: ev.Event) -> None:
        if isinstance(event, ev.Rolled) and event.purpose == "bridge" and event.total <= SUCCEEDS_ON:
            unit = self.rolled_by(event)
            here = unit.place.id if unit and unit.place else ""
            fallen = (marker for marker in self._markers() if marker.counter.id == DESTROYED)
            if mended := {m.id for m in fallen if any(here in key for key in self._meant(m))}:
                self._repaired |= mended
                self.lay_over(self._map)
        elif isinstance(event, ev.Added | ev.Moved | ev.Removed) and event.piece.startswith(
            (DESTROYED, BUILT)
        ):
            self._repaired.discard(event.piece)
            self.lay_over(self._map)
            marker = self.position.pieces.get(event.piece)
            if marker and marker.place and marker.place.hex:
                self.referee.rule(self._on_marker(marker, marker.place))

    def _on_marker(self, marker: Piece, place: Place) -> Finding:
        meant, down = self._meant(marker), marker.counter.id == DESTROYED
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


def _cut(route: Route, down: set[Pair]) -> Iterator[Route]:
    start = 0
    for index, step in enumerate(pairwise(route.places), 1):
        if pair(*step) in down:
            yield replace(route, places=route.places[start:index])
            start = index
    yield replace(route, places=route.places[start:])
