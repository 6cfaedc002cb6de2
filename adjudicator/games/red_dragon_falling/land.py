"""The map as the war has left it: bombs (13.5), the flood (8.13) and the monsoon (15.0) all change it."""

from collections.abc import Iterable
from dataclasses import replace

from adjudicator.engine.rules import Rule
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.terms import DAM
from adjudicator.games.red_dragon_falling.unknowns import TURN_UNKNOWN
from adjudicator.rules.ground import Ground
from wargame import select
from wargame.places import Place
from wargame.world import World

BANKS = ("north", "south")

RUINS = Fact[frozenset[Place]](frozenset())
"""Hexes that an atomic attack has hit."""
FLOODED = Fact[bool](False)
MONSOON = Fact[int](0)
"""Its turn; 0 if that is not known."""


class Land:
    def __init__(self, world: World, ruins: frozenset[Place], flooded: bool) -> None:
        self.sea, self.coast, self.taiwan, self.downriver, south = (
            frozenset(select.places(world, where))
            for where in ("sea", "coast", "taiwan", "downriver city", "south")
        )
        self.river = frozenset(
            p for route in world.routes if route.terrain == "corridor" for p in route.places
        )
        self.wet = south - self.river
        """Where the monsoon blows."""
        self.dam = select.places(world, "dam")[0]
        gone = ruins | ({self.dam, *self.downriver} if flooded else set())
        self.cities = tuple(city for city in select.places(world, "city") if city not in gone)
        if gone:
            sites = dict(world.sites)
            for place in (gone | (self.river if flooded else set())) - self.sea:
                site = sites[place.id]
                sites[place.id] = replace(
                    site, terrain=("rough", *(() if place in gone else site.terrain[1:]))
                )
            routes = tuple(way for way in world.routes if not (flooded and way.terrain == "corridor"))
            world = replace(world, sites=sites, routes=routes)
        self.world, self.ground = world, Ground(world)
        self.banks = {
            city: bank for city in self.cities for bank in BANKS if bank in world.site(city).regions
        }
        """The one that each city is on."""

    def along_corridor(self, one: Place, other: Place) -> bool:
        return one in self.river and bool(self.world.routes_between(one, other))

    def all_sea(self, one: Place, other: Place) -> bool:
        """Whether the hexside between two neighbours has no land in it."""
        water = any(kind.id == "all-sea" for kind in self.world.terrain_between(one, other))
        return water or one in self.sea or other in self.sea

    def some_sea(self, one: Place, other: Place) -> bool:
        """Whether the hexside between two neighbours is all sea, or ends at the shore."""
        if self.all_sea(one, other):
            return True
        if one not in self.coast or other not in self.coast:
            return False
        ends = set(self.world.neighbours(one)) & set(self.world.neighbours(other))
        return any(self.all_sea(one, end) and self.all_sea(other, end) for end in ends)


class Geography(Rule):
    def prepare(self) -> None:
        self._lands: dict[tuple[frozenset[Place], bool], Land] = {}
        places, counters = self.game.world.places, self.game.counters
        lines = (line for line in self.book.scenario.placements if "garrison" in counters[line.counter].tags)
        self.homes = {line.piece: places[line.where] for line in lines if line.where in places}
        """Each garrison's hex."""
        self.homes[DAM] = select.places(self.game.world, "dam")[0]
        self.garrisons = {place: id_ for id_, place in self.homes.items()}

    def land(self, ruins: frozenset[Place], flooded: bool) -> Land:
        key = ruins, flooded
        if key not in self._lands:
            self._lands[key] = Land(self.game.world, *key)
        return self._lands[key]


def land(state: State) -> Land:
    return state.book[Geography].land(state[RUINS], state[FLOODED])


def redraw(state: State, ruins: frozenset[Place], flooded: bool) -> None:
    state[RUINS], state[FLOODED] = ruins, flooded
    state.world = land(state).world


def is_monsoon(state: State) -> bool:
    return state[MONSOON] == state.moment.turn > 0


def why_monsoon_unknown(state: State) -> str:
    """Why a later log cannot show whether the monsoon is blowing; empty if it can."""
    if not (state[MONSOON] or state.known):
        return "The monsoon's turn is not in these logs."
    if state[TURN_UNKNOWN] and state[MONSOON] >= state.moment.turn:
        return f"The monsoon is in turn {state[MONSOON]}, and a later log's display may be behind."
    return ""


def weather(monsoon: bool) -> str:
    return "in the monsoon" if monsoon else "with no monsoon"


def named(state: State, place: Place | None) -> str:
    """`Beijing (2405)`, `2219`, `Turn 3`."""
    if place is None:
        return "the margin"
    name = state.world.site(place).name
    return f"{name} ({place.id})" if name and place.hex else state.world.title(place)


def is_stand_in(state: State, places: Iterable[Place]) -> bool:
    return any(state.world.site(place).reconstructed for place in places)
