"""Which air defenses fire at a mission in the Advanced Game [S24.3, S17.1.5, 6.5.2, 13.7, 13.8, 16.11]."""

from functools import cache
from typing import NamedTuple

from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.missions import LOW_FLYING, TRANSPORTS, Kind, Mission
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.initiative import Initiative
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import (
    AIRFIELDS,
    BALTIC_STATES,
    HOLDING_BOXES,
    INSTALLATIONS,
    ISLAND_MAPS,
    OPERATIONAL_MAP,
    is_a,
    is_within,
)
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.strikes.damage import DESTROYED, harm, level_of
from adjudicator.games.next_war_poland.supply.status import Logistics
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.chart_rolls import chart_of
from wargame.places import Place

NEAR = 2
"""Hexes."""
UNDER_KALININGRAD = ("kurzeme", "zemaitija", "vilnius", "suduva", "kaliningrad-area", "southern-baltic")
UNDER_AEGIS = ("bornholm-basin", "southern-baltic")


class Cover(NamedTuple):
    """The values that fire. None is no fire of that kind."""

    detection: int | None
    sam: int | None
    aaa: int | None
    local: bool = False
    ship: Piece | None = None
    """The target, if these are its own."""


LOCAL = Cover(0, 0, 0, local=True)


class AirDefenses(WarRule):
    def prepare(self) -> None:
        self.control, self._sites_near = self.book[Control], cache(self._find_sites)
        self._around = cache(self._find_around)

    def is_near(self, one: Place | None, other: Place | None) -> bool:
        """Within two hexes, or in the same Land Area."""
        return one is not None and (self.theatre.ground_of(one) == other or is_within(one, other, NEAR))

    def units_near(self, state: State, side: str, place: Place) -> list[Piece]:
        return [unit for near in self._around(place) for unit in self.stack(state, near, side)]

    def _find_around(self, place: Place) -> list[Place]:
        hexes = (
            (self.game.world.hex(place.board, each) for each in place.hex.within(NEAR))
            if place.hex
            else [place]
        )
        return list(filter(None, hexes))

    def has_ship_near(self, state: State, side: str, place: Place) -> bool:
        ships = (ship for ship in state.position.select("naval") if state.position.side(ship) == side)
        return any(self.is_near(ship.place, place) for ship in ships)

    def has_hq_near(self, state: State, side: str, place: Place) -> bool:
        if place.id in HOLDING_BOXES.values() and self.theatre.home(place) == side:
            return True
        hqs = (unit for unit in self.units_near(state, side, place) if is_a(unit, "hq"))
        return any(not self.book[Logistics].is_out(state, hq) for hq in hqs)

    def has_site_near(self, state: State, side: str, place: Place, airfields: bool = False) -> bool:
        return any(self.control.holder(state, site) == side for site in self._sites_near(place, airfields))

    def _find_sites(self, place: Place, airfields: bool) -> list[Place]:
        kinds = INSTALLATIONS | AIRFIELDS if airfields else INSTALLATIONS
        return [site for site in self.theatre.where(", ".join(sorted(kinds))) if self.is_near(site, place)]

    def working(self, state: State, counter: str) -> list[Place]:
        pieces = (piece for piece in state.position.select(counter) if piece.on_map)
        whole = (p for p in pieces if max(harm(state, p), level_of(p.marks)) < DESTROYED)
        return [
            p.place
            for p in whole
            if p.place and self.control.holder(state, p.place) != enemy_of(state.position.side(p))
        ]

    def _is_at_sea(self, place: Place, seas: list[Place]) -> bool:
        inshore = place.kind == "box" and any(sea in seas for sea in self.game.world.neighbours(place))
        return place in seas or inshore

    def has_umbrella(self, state: State, side: str, place: Place) -> bool:
        """From an S-400 or from Aegis Ashore."""
        theatre, world = self.theatre, self.game.world
        place = theatre[ISLAND_MAPS.get(place.board, place.id)]
        if side == ALLIED:
            seas = [theatre[id_] for id_ in UNDER_AEGIS]
            coast = theatre.lies_in(place, "poland", "kaliningrad", "in-zemaitija") or any(
                sea in world.neighbours(place) for sea in seas if theatre.is_land_area(place)
            )
            return bool(self.working(state, "aegis")) and (coast or self._is_at_sea(place, seas))
        sites = [theatre[ISLAND_MAPS.get(site.board, site.id)] for site in self.working(state, "s-400")]
        islands = [site for site in sites if not site.hex]
        if len(islands) < len(sites):
            covered = [theatre[id_] for id_ in UNDER_KALININGRAD]
            if islands or place.board == OPERATIONAL_MAP or self._is_at_sea(place, covered):
                return True
        seas = [sea for island in islands for sea in world.neighbours(island) if sea.kind == "area"]
        return place in islands or self._is_at_sea(place, seas)

    def _is_under_russia(self, state: State, place: Place) -> bool:
        russia = self.theatre["russia-area"]
        sites = [s for s in state.position.select("site-sam") if harm(state, s) == DESTROYED]
        beside = place in self.game.world.neighbours(russia) and self.theatre.lies_in(place, *BALTIC_STATES)
        return place == russia or (beside and not sites[1:])

    def _fixed(self, row: str) -> Cover:
        chart = chart_of(self.game, "fixed-defenses")
        detection, sam, aaa = (int(chart.cell(row, column)) for column in ("Detection", "SAM", "AAA"))
        return Cover(detection, sam, aaa)

    def of_ship(self, ship: Piece) -> Cover:
        if is_a(ship, "amph"):
            return self._fixed("Other ship")
        return self._fixed("US carrier" if ship.counter.id == "usn-cvn" else "Other carrier or SAG")

    def _fleet(self, state: State, side: str, places: list[Place]) -> Cover | None:
        ships = [
            s for s in state.position.select("naval") if s.place in places and state.position.side(s) == side
        ]
        return max(map(self.of_ship, ships), key=lambda cover: cover[:2], default=None)

    def _normal(self, state: State, side: str) -> Cover:
        detection, sam, aaa = (
            self.book[Tracks].value(state, f"{side}-{id_}") for id_ in ("detection", "sam", "aaa")
        )
        return Cover(detection, sam, aaa)

    def _is_home(self, state: State, side: str, place: Place) -> bool:
        """A Baltic state's own defenses fail once any of its Land Areas has fallen."""
        if self.theatre.home(place) != side:
            return False
        country = (
            next((c for c in BALTIC_STATES if self.theatre.lies_in(place, c)), "") if not place.hex else ""
        )
        areas = self.theatre.where(f"{country} area") if country else () if place.hex else (place,)
        return all(self.control.holder(state, area) == side for area in areas)

    def cover(self, state: State, mission: Mission) -> Cover | None:
        return state.remember(("cover", mission[:5]), lambda: self._cover(state, mission))

    def _cover(self, state: State, mission: Mission) -> Cover | None:
        side, kind, place = enemy_of(mission.side), mission.kind, mission.place
        target = state.position.pieces.get(mission.target)
        if target and place and is_a(target, "naval") and self.theatre.is_sea(place):
            guns = Cover(None, None, self.of_ship(target).aaa, ship=target)
            if kind is Kind.AIR:
                fleet = self._fleet(state, side, [place]) or guns
                covers = (fleet, *[self._normal(state, side)] * self.has_umbrella(state, side, place))
                return guns._replace(
                    detection=max(cover.detection or 0 for cover in covers),
                    sam=max(cover.sam or 0 for cover in covers),
                )
            return guns if kind in (Kind.CRUISE, Kind.SURFACE) else None
        if kind is Kind.MINING and place:
            return self._against_mining(state, side, place)
        if kind not in (Kind.AIR, Kind.AIR_SUPPORT, *LOW_FLYING, *TRANSPORTS):
            return None
        if place is None:
            return None if not target else LOCAL if kind in LOW_FLYING else self._normal(state, side)
        if kind in LOW_FLYING:
            return self._low(state, side, kind, place)
        if side == NON_ALLIED and self._is_under_russia(state, place):
            return self._fixed("Russia")
        if kind in TRANSPORTS:
            return self._against_transports(state, side, place)
        is_port = bool(target and target.counter.id == "site-port")
        guarded = self.has_hq_near(state, side, place) or (
            bool(place.hex) and self.has_site_near(state, side, place)
        )
        if guarded or is_port or self._is_home(state, side, place):
            return self._normal(state, side)
        local = LOCAL if place.hex or self.stack(state, place, side) else None
        inshore = [box for box in self.game.world.neighbours(place) if self.theatre.lies_in(place, "island")]
        far = self._normal(state, side) if self.has_umbrella(state, side, place) else None
        far = far or self._fleet(state, side, [box for box in inshore if box.kind == "box"])
        return far._replace(aaa=local and 0) if far else local

    def _against_mining(self, state: State, side: str, place: Place) -> Cover:
        """Ships first, then the tracks for a hostile port or coast, and otherwise Local fire [S23.6, 6.5.2.1]."""
        world, is_port = self.game.world, self.theatre.is_land_area(place)
        coasts = (
            [place] if is_port or (place.hex and not self.theatre.is_sea(place)) else world.neighbours(place)
        )
        holders = {self.control.holder(state, p) for p in coasts if not self.theatre.is_sea(p)}
        ships = [
            s.place for s in state.position.select(f"naval {side}") if s.place and self.theatre.is_afloat(s)
        ]
        near = [
            p
            for p in ships
            if self.is_near(p, place) or (is_port and p.kind == "box" and p in world.neighbours(place))
        ]
        if fleet := self._fleet(state, side, near):
            return fleet._replace(aaa=None)
        guarded = self.has_hq_near(state, side, place) or (
            place.hex and self.has_site_near(state, side, place)
        )
        if guarded or (enemy_of(side) not in holders and (is_port or place.hex)):
            return self._normal(state, side)._replace(aaa=None)
        return LOCAL._replace(aaa=None)

    def _is_defended(self, state: State, side: str, place: Place) -> bool:
        return bool(self.units_near(state, side, place)) or (
            bool(place.hex) and self.has_site_near(state, side, place)
        )

    def _low(self, state: State, side: str, kind: Kind, place: Place) -> Cover | None:
        defended = self._is_defended(state, side, place)
        if kind in (Kind.HELICOPTER, Kind.HELICOPTER_SUPPORT) and (place.hex or defended):
            return LOCAL
        hostile = self._is_home(state, side, place) or self.has_umbrella(state, side, place)
        hostile |= self.has_hq_near(state, side, place) or (defended and not place.hex)
        hostile |= side == NON_ALLIED and self._is_under_russia(state, place)
        return LOCAL._replace(aaa=0 if defended else None) if hostile else None

    def _against_transports(self, state: State, side: str, place: Place) -> Cover | None:
        normal, defended = self._normal(state, side), self._is_defended(state, side, place)
        has_the_sky = self.book[Initiative].has_air_superiority(state, side)
        held = not place.hex and self.control.holder(state, place) == side
        if held or self._is_home(state, side, place):
            return normal if defended else normal._replace(aaa=None)
        if self.has_umbrella(state, side, place):
            return normal._replace(aaa=0 if defended else None)
        if self.has_hq_near(state, side, place) or (defended and not place.hex):
            return normal if has_the_sky else LOCAL
        if not has_the_sky:
            return None
        return normal if defended else Cover(normal.detection, None, None)
