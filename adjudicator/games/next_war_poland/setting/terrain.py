"""What the ground costs: storms, Refugees, Border Guards and the passage between the maps [5.1, 6.7, 16.3]."""

import math
from fractions import Fraction
from typing import NamedTuple

from adjudicator.games.next_war_poland.setting.theatre import Theatre, is_bridged
from adjudicator.rules.ground import Ground, Toll
from wargame.charts import Chart
from wargame.places import Place
from wargame.terrain import PROHIBITED, Terrain
from wargame.values import Number, spell
from wargame.world import World

BORDER_GUARDS = 2
ONE_GRADE_DOWN = {"highway": "primary-road", "primary-road": "secondary-road"}


class Going(NamedTuple):
    """Everything but the ground itself that a step's cost depends on."""

    movement_class: str
    storm: bool = False
    refugees: int = 0
    """How badly they clog the roads for this side: 0, 1 or 2."""
    border_guards: bool = False


def clogging(turn: int, invader: bool) -> int:
    """The invader suffers on turns 1 and 2 what the defender does on turns 3 and 4."""
    return max((2 if turn <= 2 else 1 if turn <= 4 else 0) - invader, 0)


class Country(Ground):
    def __init__(self, world: World, theatre: Theatre, storms: Chart, going: Going) -> None:
        super().__init__(world, going.movement_class)
        self.theatre, self.storms, self.going = theatre, storms, going
        self._urban = theatre.where("urban")
        self._known: dict[tuple[str, str], Toll | None] = {}
        self._like: Country | None = None
        self._unlike: frozenset[str] = frozenset()

    def share(self, other: "Country", but_for: frozenset[str]) -> None:
        """Use what has been worked out for a map that differs only between these hexes."""
        self._like, self._unlike = other, but_for

    def _steps(self, start: Place) -> tuple[tuple[Place, int], ...]:
        return (
            self._like.steps(start) if self._like and start.id not in self._unlike else super()._steps(start)
        )

    def toll(self, start: Place, end: Place) -> Toll | None:
        if self._like and start.id not in self._unlike:
            return self._like.toll(start, end)
        key = start.id, end.id
        if key not in self._known:
            self._known[key] = super().toll(start, end)
        return self._known[key]

    def cost_of(self, terrain: Terrain) -> Number | str | None:
        column = self.movement_class.capitalize()
        if self.going.storm and terrain.name in self.storms.rows and column in self.storms.columns:
            cell = self.storms.cell(terrain.name, column)
            return Fraction(cell) if cell.replace("/", "", 1).isdecimal() else PROHIBITED
        return terrain.cost(self.movement_class)

    def _fair(self, terrain: Terrain) -> Number:
        cost = terrain.cost(self.movement_class)
        return 1 if isinstance(cost, str | None) else cost

    def _is_guarded(self, place: Place) -> bool:
        return self.going.border_guards and self.theatre.is_polish_border(place)

    def _is_clogged(self, place: Place) -> bool:
        return bool(self.going.refugees) and self.theatre.lies_in(place, "poland", "lithuania")

    def by_route(self, start: Place, end: Place) -> Toll | None:
        if self._is_guarded(end):
            return None
        ways = list(self.world.routes_between(start, end))
        if start in self._urban and end in self._urban and self.overland(start, end):
            ways.append(self.world.terrain["primary-road"])
        return min(self._along(way, end) for way in ways) if ways else None

    def _along(self, way: Terrain, end: Place) -> Toll:
        cost, name = self.cost_of(way), way.name.lower()
        if way.id != "rail" and self._is_clogged(end):
            if self.going.refugees == 1:
                cost = self._fair(self.world.terrain[ONE_GRADE_DOWN.get(way.id, way.id)])
            else:
                cost = Fraction(3, 2) if way.id == "primary-road" else 1
            cost, name = cost * (1 + self.going.storm), f"{name} with refugees"
        price = 1 if isinstance(cost, str | None) else cost
        return Toll(price, f"{spell(price)} {name}")

    def overland(self, start: Place | None, end: Place) -> Toll | None:
        # A bridge serves even a unit that may not use its road.
        bridged = start is not None and is_bridged(self.world, start, end)
        toll = super().overland(None if bridged else start, end)
        if toll is None:
            return None
        if self._is_guarded(end):
            return Toll(toll.cost + BORDER_GUARDS, f"{toll.words}+{BORDER_GUARDS} Border Guards")
        if not self._is_clogged(end):
            return toll
        fair = self._fair(self.world.terrain_in(end)[0])
        dear = (2 * fair if self.going.refugees == 2 else math.ceil(fair * Fraction(3, 2))) * (
            1 + self.going.storm
        )
        river = toll.cost - (super().overland(None, end) or toll).cost
        return Toll(
            dear + river, f"{spell(dear)} with refugees" + (f"+{spell(river)} river" if river else "")
        )
