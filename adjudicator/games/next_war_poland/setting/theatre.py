"""What the two maps mean: whose ground is whose, and where they join [2.2, 5.5, 6.0]."""

from functools import cache, cached_property

from adjudicator.engine.pieces import Piece
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED
from wargame import select
from wargame.errors import InputError
from wargame.places import Place
from wargame.world import World

OPERATIONAL_MAP = "map"
BALTIC_STATES = ("estonia", "latvia", "lithuania")
ONE_NATION = ("us", "uk", "canada", "denmark")
"""These count as one where nations are mixed."""
NON_ALLIED_LANDS = {"russia", "kaliningrad", "belarus"}
ALLIED_LANDS = {"poland", "germany", "denmark", *BALTIC_STATES}
HOLDING_BOXES = {
    "nato-holding": "germany-area",
    "russia-holding": "russia-area",
    "belarus-holding": "belarus-area",
}
EDGES = {
    "west-edge": "germany-area",
    "east-edge": "belarus-area",
    "zemaitija-edge": "zemaitija",
    "vilnius-edge": "vilnius",
    "aukstaitija-edge": "aukstaitija",
}
ISLAND_MAPS = {"gotland-map": "gotland", "bornholm-map": "bornholm"}
BEACHHEADS = {ALLIED: "beachhead", NON_ALLIED: "non-allied-beachhead"}
INSTALLATIONS = {"airbase", "port", "installation"}
AIRFIELDS = {"airbase", "airfield"}
OPEN_GROUND = {"flat", "flat-woods"}
HIGH_GROUND = {"highland", "highland-woods"}
RIVERS = {"minor-river", "canal", "major-river"}
LAST_POLISH_COLUMN = 25
MAIN_ROADS = {"highway", "primary-road"}


class Theatre:
    def __init__(self, world: World) -> None:
        self.world = world
        self.where = cache(lambda selector: frozenset(select.places(world, selector)))
        """The places that a selector picks."""

    def __getitem__(self, id_: str) -> Place:
        if id_ not in self.world.places:
            raise InputError(f'The rules of Next War: Poland name the place "{id_}", which this map lacks.')
        return self.world.places[id_]

    def has(self, place: Place, terrain: set[str]) -> bool:
        return not terrain.isdisjoint(self.world.sites[place.id].terrain)

    def lies_in(self, place: Place, *regions: str) -> bool:
        return not set(regions).isdisjoint(self.world.sites[place.id].regions)

    def home(self, place: Place) -> str:
        """The side whose country it is in; empty for a neutral's, and at sea."""
        return self._homes.get(place.id, "")

    @cached_property
    def _homes(self) -> dict[str, str]:
        lands = ((ALLIED, ALLIED_LANDS), (NON_ALLIED, NON_ALLIED_LANDS))
        sites = self.world.sites.items()
        return {id_: side for side, own in lands for id_, site in sites if not own.isdisjoint(site.regions)}

    def is_sea(self, place: Place) -> bool:
        return place.id in self._seas

    @cached_property
    def _seas(self) -> frozenset[str]:
        sites = self.world.sites.items()
        return frozenset(id_ for id_, site in sites if "sea" in site.terrain or id_.endswith("-inshore"))

    def sea_box(self, place: Place) -> Place:
        """The Inshore Box that a hex of sea or a port belongs to. Any other place is its own."""
        if not place.hex:
            return place
        if place.board in ISLAND_MAPS:
            return self[f"{ISLAND_MAPS[place.board]}-inshore"]
        if self.lies_in(place, "lithuania") or not place.id.isdecimal():
            return self["courland-inshore"]
        return self["poland-inshore" if int(place.id[:2]) <= LAST_POLISH_COLUMN else "kaliningrad-inshore"]

    def seas(self, place: Place) -> list[Place]:
        """The At Sea Boxes that a place is in, or on."""
        box = self.sea_box(place)
        near = [box] if box.kind == "area" and self.is_sea(box) else self.world.neighbours(box)
        return [sea for sea in near if sea.kind == "area" and self.is_sea(sea)]

    def is_land_area(self, place: Place) -> bool:
        return place.kind == "area" and not self.is_sea(place)

    def ground_of(self, place: Place) -> Place:
        """A Holding Box is part of a Land Area."""
        return self[HOLDING_BOXES[place.id]] if place.id in HOLDING_BOXES else place

    def grounded(self, piece: Piece) -> Piece:
        """A piece in a Holding Box, as if it stood in that Land Area."""
        boxed = piece.place is not None and piece.place.id in HOLDING_BOXES
        return piece.moved(self.ground_of(piece.place)) if boxed and piece.place else piece

    def is_afloat(self, piece: Piece) -> bool:
        return piece.place is not None and piece.place.id in self._seas

    def is_rear(self, place: Place) -> bool:
        """Whether it is a Land Area with a Holding Box."""
        return place.id in HOLDING_BOXES.values()

    def is_in_play(self, place: Place | None) -> bool:
        return place is not None and (
            place.kind in ("hex", "area") or place.id in HOLDING_BOXES or self.is_sea(place)
        )

    def is_built_up(self, place: Place) -> bool:
        """Whether a hex changes hands only by being cleared."""
        return place in self.built_up

    @cached_property
    def built_up(self) -> frozenset[Place]:
        return self.where(", ".join(f"{terrain} hex" for terrain in ("urban", "city", *INSTALLATIONS)))

    @cached_property
    def foreign(self) -> dict[str, frozenset[Place]]:
        """The built-up hexes that are not each side's at the start."""
        return {s: frozenset(p for p in self.built_up if self.home(p) != s) for s in (ALLIED, NON_ALLIED)}

    def installations(self, place: Place) -> int:
        return len(INSTALLATIONS.intersection(self.world.site(place).terrain))

    def roads(self, place: Place) -> set[str]:
        return {way.id for way in self.world.routes_in(place)}

    @cached_property
    def beyond(self) -> dict[Place, Place]:
        """The Land Area beyond each edge hex."""
        return {
            place: self[area]
            for edge, area in EDGES.items()
            for place in sorted(self.where(edge))
            if not self.is_sea(place)
        }

    def edge_of(self, area: Place) -> list[Place]:
        return self._edges.get(area, [])

    @cached_property
    def _edges(self) -> dict[Place, list[Place]]:
        areas = dict.fromkeys(self.beyond.values())
        return {area: [place for place, other in self.beyond.items() if other == area] for area in areas}

    def is_polish_border(self, place: Place) -> bool:
        others = self.world.neighbours(place)
        return self.lies_in(place, "poland") and any(
            self.lies_in(other, "kaliningrad", "belarus", "lithuania") for other in others
        )

    @cached_property
    def railway(self) -> tuple[Place, ...]:
        """From Belarus to Kaliningrad."""
        line = max((r.places for r in self.world.routes if r.terrain == "rail"), key=len, default=())
        return line[::-1] if line and line[0].id == "3002" else line


def is_bridged(world: World, one: Place, other: Place) -> bool:
    """By a road, or by a headquarters."""
    built = any(hexside.id == "bridge" for hexside in world.terrain_between(one, other))
    return built or bool(world.routes_between(one, other))


def hexes_apart(one: Place | None, other: Place | None) -> int | None:
    """None unless both are hexes of one map."""
    if one and other and one.hex and other.hex and one.board == other.board:
        return one.hex.distance(other.hex)
    return None


def is_within(one: Place | None, other: Place | None, hexes: int) -> bool:
    apart = hexes_apart(one, other)
    return apart is not None and apart <= hexes


def is_combat_unit(piece: Piece) -> bool:
    return piece.is_unit and piece.number("attack") > 0


def is_a(piece: Piece, *words: str) -> bool:
    """Whether its symbol or its tags have any of these words."""
    return not _words(piece.counter.tags, piece.face.symbol).isdisjoint(words)


@cache
def _words(tags: tuple[str, ...], symbol: str) -> frozenset[str]:
    return frozenset((*tags, *symbol.split()))


def is_heavy(unit: Piece) -> bool:
    return is_a(unit, "armour", "mechanised")


def is_marine(unit: Piece) -> bool:
    """Whether it may go aboard an AMPH, which only the US has."""
    return unit.face.nation == "usmc"


def on_foot(unit: Piece) -> bool:
    return unit.counter.movement_class in ("leg", "light")


def nation_of(piece: Piece) -> str:
    return "us" if piece.face.nation in ("usmc", "usn", "usaf") else piece.face.nation
