"""Where a unit may retreat to [S9.8]."""

from collections.abc import Iterator
from functools import cache, lru_cache

from adjudicator.engine import slips
from adjudicator.engine.findings import Finding, illegal, listed, note
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.movement.lift import AIRMOBILE, can_use
from adjudicator.games.next_war_poland.movement.transport import Transport
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import (
    AIRFIELDS,
    RIVERS,
    hexes_apart,
    is_a,
    is_bridged,
    is_within,
)
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.ground import Ground
from adjudicator.rules.movement import Movement
from adjudicator.rules.retreats import RetreatPaths
from adjudicator.rules.search import Spread
from adjudicator.rules.zoc import Front
from wargame.places import Place
from wargame.wording import counted

FRIENDLY_EDGES = {ALLIED: ("west-edge", "south-edge"), NON_ALLIED: ("east-edge",)}


@cache
def _apart(place: Place, edge: frozenset[Place]) -> int:
    return min((hexes for other in edge if (hexes := hexes_apart(place, other)) is not None), default=0)


@lru_cache(1024)
def _around(ground: Ground, start: Place, hexes: int) -> tuple[Place, ...]:
    return tuple(Spread({start: 0}, lambda at: ((to, 1) for to in ground.world.neighbours(at)), hexes).price)


@lru_cache(4096)
def _retreats(
    ground: Ground, start: Place, hexes: int, blocked: frozenset[Place], wades: bool, swims: bool
) -> frozenset[Place]:
    def is_open(place: Place, to: Place) -> bool:
        if swims:
            return bool(ground.overland(None, to))
        is_river = any(hexside.id in RIVERS for hexside in ground.world.terrain_between(place, to))
        return (wades or not is_river or is_bridged(ground.world, place, to)) and to in ground.exits(place)

    def onward(place: Place) -> Iterator[tuple[Place, int]]:
        return ((to, 1) for to in ground.world.neighbours(place) if to not in blocked and is_open(place, to))

    return frozenset(
        place for place in Spread({start: 0}, onward, hexes).price if hexes_apart(start, place) == hexes
    )


class Withdrawals(RetreatPaths, WarRule):
    faults = ("retreat.wrong-priority",)

    def reached(
        self, state: State, unit: Piece, hexes: int, closed: frozenset[Place], swims: bool = False
    ) -> set[Place]:
        """`swims` lets it over major rivers and lakes."""
        start, side = unit.place, state.position.side(unit)
        if start is None or not unit.number("movement"):
            return set()
        ground = self.book[Movement].ground(state, unit)
        control = self.book[Control]
        barred = self.campaign.closed_to(side)
        urban = self.theatre.where("urban hex")
        blocked = frozenset(
            place
            for place in _around(ground, start, hexes)
            if place in closed
            or place in barred
            or (place in urban and control.must_clear(state, side, place))
        )
        return set(_retreats(ground, start, hexes, blocked, unit.counter.movement_class == "light", swims))

    def stands(self, state: State, unit: Piece) -> bool:
        return False

    def closed(self, front: Front) -> frozenset[Place]:
        return front.held

    def open_to(self, state: State, unit: Piece, party: Party, front: Front) -> Iterator[Place]:
        """It may pass through an enemy zone of control, but not end alone in one."""
        control, closed = self.book[Control], self.closed(front)
        ends = self.reached(state, unit, party.retreat, front.enemies) - closed
        return (p for p in ends if p in front.friends or not control.must_clear(state, party.side, p))

    def runs_gauntlet(self, state: State, unit: Piece, to: Place, battle: Battle, party: Party) -> bool:
        """Whether every way there crosses an enemy zone of control."""
        safe = any(
            to in self.reached(state, unit, party.retreat, self.closed(front))
            for front in self.fronts(state, battle, party)
        )
        on_foot = self._ends_on_foot(state, unit, to, battle, party) and not self._by_helicopter(
            state, unit, to, party
        )
        return on_foot and not safe

    def _ends_on_foot(self, state: State, unit: Piece, to: Place, battle: Battle, party: Party) -> bool:
        return any(
            to in self.open_to(state, unit, party, front) for front in self.fronts(state, battle, party)
        )

    def _is_also_open(self, state: State, unit: Piece, to: Place, party: Party) -> bool:
        """The rarer ways out. A unit may take one, and is not blamed for overlooking it."""
        start, enemies, theatre = unit.place, party.front.enemies, self.theatre
        if self._by_helicopter(state, unit, to, party):
            return True
        if theatre.is_sea(to):
            return any(is_a(ship, "amph") for ship in state.position.at(to)) and is_within(start, to, 1)
        if not to.hex:
            # A Land Area beyond the edge takes up all that is left of a retreat.
            edge = {start, *(self.reached(state, unit, 1, enemies) if party.retreat > 1 else ())}
            return not edge.isdisjoint(theatre.edge_of(to)) and not self.campaign.barred(party.side, to)
        # A headquarters or artillery is company enough in an enemy zone.
        clear = to not in party.front.zoc and not self.book[Control].must_clear(state, party.side, to)
        company = any(other.id not in party.units for other in self.stack(state, to, party.side))
        swims = unit.counter.movement_class == "light"
        return (clear or company) and to in self.reached(state, unit, party.retreat, enemies, swims)

    def ways_out(self, state: State, unit: Piece, battle: Battle, party: Party) -> list[Place]:
        areas = dict.fromkeys(self.theatre.beyond.values())
        airfields = (
            sorted(self.theatre.where("airbase hex, airfield hex")) if can_use(unit, AIRMOBILE) else ()
        )
        rarer = (
            to
            for to in (*areas, *airfields)
            if to != unit.place and self._is_also_open(state, unit, to, party)
        )
        return list(dict.fromkeys((*sorted(super().ways_out(state, unit, battle, party)), *rarer)))

    def _priority(self, state: State, unit: Piece, to: Place, battle: Battle, party: Party) -> Finding | None:
        """A way clear of enemy zones comes first, and then one toward a friendly edge."""
        if party.excused or unit.place is None:
            return None
        ways = (
            self.reached(state, unit, party.retreat, front.enemies | front.zoc)
            & set(self.open_to(state, unit, party, front))
            for front in self.fronts(state, battle, party)
        )
        if not (clear := set.intersection(*ways)):
            return None
        if not self.runs_gauntlet(state, unit, to, battle, party):
            return self._wrong_way(state, unit, unit.place, to, clear, party.side)
        retreat = f"{unit.name} retreats from {self.at(unit.place)} to {self.at(to)} through an enemy zone of control"
        return illegal(
            "retreat.wrong-priority",
            f"{retreat}, and had a clear way to {listed(sorted(map(self.at, clear)), 'or')}.",
            rule="S9.8.1",
            pieces=(unit,),
            places=(to,),
            route=(unit.place, to),
            reconstructed=state.world.site(to).reconstructed,
        )

    def _wrong_way(
        self, state: State, unit: Piece, start: Place, to: Place, clear: set[Place], side: str
    ) -> Finding | None:
        """Only a note, as the rules do not measure `toward`. Here it is a hex that is nearer some friendly edge."""
        edges = [self.theatre.where(edge) for edge in FRIENDLY_EDGES[side]]
        # An edge that leads to a Land Area is friendly to the side that controls it [2.2].
        areas = (a for a in set(self.theatre.beyond.values()) if self.book[Control].holder(state, a) == side)
        edges += (frozenset(self.theatre.edge_of(area)) for area in areas)

        def gains(place: Place) -> bool:
            return any(_apart(place, edge) < _apart(start, edge) for edge in edges)

        if gains(to) or not (better := sorted(self.at(place) for place in clear if gains(place))):
            return None
        message = (
            f"{unit.name} retreats to {self.at(to)}, no nearer a "
            f"friendly map edge, though {listed(better, 'or')} is."
        )
        return note(
            "retreat.wrong-way", message, rule="S9.8.1", pieces=(unit,), places=(to,), route=(start, to)
        )

    def _by_helicopter(self, state: State, unit: Piece, to: Place, party: Party) -> bool:
        transport = self.book[Transport]
        has_lift = is_a(unit, "airmobile") or transport.capacity.limit(state, AIRMOBILE, party.side) > 0
        if (
            not (unit.place and has_lift and can_use(unit, AIRMOBILE))
            or self.book[Weather].now(state) == "storm"
        ):
            return False
        lift = transport.lift(state, party.side)
        return lift.serves(to, AIRFIELDS) and not lift.by_helicopter(unit.place, to)

    def objection(self, state: State, unit: Piece, to: Place, battle: Battle, party: Party) -> Finding | None:
        fronts = list(self.fronts(state, battle, party))
        if self._ends_on_foot(state, unit, to, battle, party):
            return self._priority(state, unit, to, battle, party)
        if unit.place is None or self._is_also_open(state, unit, to, party):
            return None
        if hexes_apart(unit.place, to) != party.retreat:
            code, why = "retreat.wrong-distance", f"it must end {counted(party.retreat, 'hex', 'hexes')} away"
        elif any(to in self.reached(state, unit, party.retreat, f.enemies) & self.closed(f) for f in fronts):
            code, why = "retreat.into-zoc", "it would be alone in an enemy zone of control"
        elif to in self.reached(state, unit, party.retreat, party.front.enemies, swims=True):
            code, why = "retreat.blocked", "a river or a lake is in the way, with no bridge"
        else:
            code, why = "retreat.blocked", "the enemy, or ground that it may not enter, is in the way"
        is_short = (hexes_apart(unit.place, to) or party.retreat) < party.retreat
        others = sorted(self.at(place) for place in self.open_to(state, unit, party, party.front))
        instead = (
            f"it could go to {listed(others, 'or')}"
            if others
            else "with no way out it stays, and checks efficiency"
        )
        return illegal(
            code,
            f"{unit.name} may not retreat from {self.at(unit.place)} to {self.at(to)}: {why}; {instead}.",
            # A unit that is dragged a hex at a time must not be blamed for its first, to excuse the rest.
            unlikely=slips.UNUSUAL if is_short else slips.OCCASIONAL,
            pieces=(unit,),
            places=(to,),
            route=(unit.place, to),
            reconstructed=state.world.site(to).reconstructed,
        )
