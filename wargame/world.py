"""Every place in a game, what is printed there, and how places join."""

from collections.abc import Iterable, Mapping
from dataclasses import field
from functools import cached_property
from itertools import count

from wargame.hexes import DIRECTIONS, Hex
from wargame.places import Board, Label, Place, Region, Route, Site, Track
from wargame.record import record
from wargame.terrain import Terrain
from wargame.values import Number, Row

Pair = tuple[str, str]


def pair(one: Place, other: Place) -> Pair:
    """The key of the hexside between two places, the same from either."""
    return (one.id, other.id) if one.id < other.id else (other.id, one.id)


@record
class Hexside(Row):
    terrain: tuple[str, ...]
    written_first: str = field(default="", compare=False)
    """The place in its row's `hex` column. A slope is drawn falling from it."""


@record
class World:
    boards: Mapping[str, Board]
    terrain: Mapping[str, Terrain]
    places: Mapping[str, Place]
    sites: Mapping[str, Site]
    """By place id."""
    regions: Mapping[str, Region] = field(default_factory=dict)
    hexsides: Mapping[Pair, Hexside] = field(default_factory=dict)
    routes: tuple[Route, ...] = ()
    tracks: Mapping[str, Track] = field(default_factory=dict)
    labels: tuple[Label, ...] = ()

    def site(self, place: Place) -> Site:
        return self.sites[place.id]

    def hex(self, board: str, hex_: Hex) -> Place | None:
        return self._hexes[board].get(hex_) if board in self._hexes else None

    def neighbours(self, place: Place) -> tuple[Place, ...]:
        known = self._neighbours.get(place.id)
        if known is None:
            around: list[Place | None] = []
            if place.hex:
                # As `Hex.neighbours`, without making a hex for each.
                (q, r), at = place.hex, self._hexes.get(place.board, {}).get
                around = [at((q + dq, r + dr)) for dq, dr in DIRECTIONS]
            known = (*filter(None, around), *self._joins.get(place.id, ()))
            self._neighbours[place.id] = known
        return known

    def terrain_in(self, place: Place) -> tuple[Terrain, ...]:
        return tuple([self.terrain[name] for name in self.sites[place.id].terrain])

    def terrain_between(self, one: Place, other: Place) -> tuple[Terrain, ...]:
        hexside = self.hexsides.get(pair(one, other))
        return tuple(self.terrain[name] for name in hexside.terrain) if hexside else ()

    def routes_between(self, one: Place, other: Place) -> tuple[Terrain, ...]:
        return self._links.get(pair(one, other), ())

    def routes_in(self, place: Place) -> tuple[Terrain, ...]:
        if place not in self._on_routes:
            return ()
        found = {way.id: way for other in self.neighbours(place) for way in self.routes_between(place, other)}
        return tuple(found.values())

    def box(self, role: str, side: str) -> Place:
        """A side's tray or dead pile; every side has both."""
        return self._boxes[role, side]

    def in_order(self, ids: Iterable[str]) -> tuple[Place, ...]:
        """The places of these ids, as `places` lists them."""
        return tuple(map(self.places.__getitem__, sorted(ids, key=self._order.__getitem__)))

    def order(self, place: Place) -> int:
        """Sorts places as `places` lists them."""
        return self._order[place.id]

    def title(self, place: Place) -> str:
        """A place as a report names it: `2017`, `Riga`, `Turn 3`."""
        name = self.sites[place.id].name
        if place.kind == "space":
            return f"{self.tracks[place.id.partition('.')[0]].name} {name}"
        return place.id if place.kind == "hex" else name or place.id

    @cached_property
    def described(self) -> dict[str, list[Place]]:
        """The places of each kind, board, region, terrain, route and track."""
        found: dict[str, list[Place]] = {id_: list(track.spaces) for id_, track in self.tracks.items()}
        for id_, place in self.places.items():
            site = self.sites[id_]
            for word in (place.kind, place.board, *site.regions, *site.terrain):
                found.setdefault(word, []).append(place)
        for route in self.routes:
            found.setdefault(route.terrain, []).extend(route.places)
        return found

    @cached_property
    def numbers(self) -> dict[Place, int]:
        """One for each place. On a grid, a step in one direction always adds the same."""
        found: dict[Place, int] = {}
        for hexes in self._hexes.values():
            left, right, top = min(hexes)[0], max(hexes)[0], min(r for _, r in hexes)
            first = max(found.values(), default=-1) + 1
            found |= {
                place: first + (r - top) * (right - left + 1) + q - left for (q, r), place in hexes.items()
            }
        others = (place for place in self.places.values() if place not in found)
        return found | dict(zip(others, count(max(found.values(), default=-1) + 1), strict=False))

    @cached_property
    def not_hexes(self) -> tuple[Place, ...]:
        """Areas, boxes, cups and spaces, which are few however large the map."""
        return tuple(place for place in self.places.values() if place.kind != "hex")

    @cached_property
    def picked(self) -> dict[str, set[str]]:
        """Where `wargame.select` remembers the places of each word."""
        return {}

    @cached_property
    def listed(self) -> dict[str, tuple[Place, ...]]:
        """And of each whole selector."""
        return {}

    @cached_property
    def selected(self) -> dict[str, frozenset[Place]]:
        """The same as sets."""
        return {}

    @cached_property
    def heights(self) -> dict[tuple[str, str], Number]:
        """Where `wargame.heights` remembers them."""
        return {}

    @cached_property
    def _on_routes(self) -> set[Place]:
        return {place for route in self.routes for place in route.places}

    @cached_property
    def _order(self) -> dict[str, int]:
        return {id_: index for index, id_ in enumerate(self.places)}

    @cached_property
    def _hexes(self) -> dict[str, dict[tuple[int, int], Place]]:
        """By board."""
        found: dict[str, dict[tuple[int, int], Place]] = {}
        for place in self.places.values():
            if place.hex:
                found.setdefault(place.board, {})[place.hex] = place
        return found

    @cached_property
    def _neighbours(self) -> dict[str, tuple[Place, ...]]:
        return {}

    @cached_property
    def _boxes(self) -> dict[tuple[str, str], Place]:
        return {(site.role, site.side): self.places[id_] for id_, site in self.sites.items() if site.role}

    @cached_property
    def _joins(self) -> dict[str, dict[Place, None]]:
        joins: dict[str, dict[Place, None]] = {}
        for id_, site in self.sites.items():
            for other in site.neighbours:
                joins.setdefault(id_, {})[self.places[other]] = None
                joins.setdefault(other, {})[self.places[id_]] = None
        return joins

    @cached_property
    def _links(self) -> dict[Pair, tuple[Terrain, ...]]:
        links: dict[Pair, tuple[Terrain, ...]] = {}
        for route in self.routes:
            way = self.terrain[route.terrain]
            for key in map(pair, route.places, route.places[1:]):
                if way not in links.get(key, ()):
                    links[key] = (*links.get(key, ()), way)
        return links
