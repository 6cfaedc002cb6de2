"""Where ships are, the ways between the seas, and their hazards [S7.4, S8.5.6, 4.1, 5.6, 6.6.2.1 to 6.6.4]."""

from collections.abc import Iterator, Mapping

from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.naval.amphibious import Sailing
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.markers import number_in
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.setting.weather import WINTERS, Weather
from adjudicator.games.next_war_poland.strikes.damage import DESTROYED, Damage, site_harm
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.search import Spread
from wargame.places import Place

CLOSED = {ALLIED: "gulf-of-finland", NON_ALLIED: "north-sea"}
LEVELS = {ALLIED: "asw", NON_ALLIED: "submarines"}
DENSEST = 2
NEW_SEA = 10
"""What a route's search charges for entering an At Sea Box. Any other step costs 1."""
LOST_PORTS = Fact[frozenset[Place]](frozenset())
MINED_BY = Fact[Mapping[str, Place]]({})
"""Where each ship lay as it last laid mines."""


class Fleets(WarRule):
    def ships_in(self, state: State, box: Place, side: str, fighting: bool = False) -> list[Piece]:
        """With those in its All-Sea hexes. `fighting` leaves out AMPHs."""
        ships = (ship for ship in state.position.select(f"naval {side}") if self.theatre.is_afloat(ship))
        return [
            s
            for s in ships
            if s.place and self.theatre.sea_box(s.place) == box and not (fighting and is_a(s, "amph"))
        ]

    def ships_about(self, state: State, box: Place, side: str, fighting: bool = False) -> list[Piece]:
        """In a sea and its Inshore Boxes, or in an Inshore Box and its seas."""
        others = (p for p in self.game.world.neighbours(box) if self.theatre.is_sea(p) and p.kind != box.kind)
        return [ship for place in (box, *others) for ship in self.ships_in(state, place, side, fighting)]

    def hit(self, state: State, ship: Piece, hits: int, rule: str) -> None:
        self.book[Damage].hit(state, ship.id, hits, rule)
        is_sunk = state.position.is_dead(state[ship.id])
        self.book[Sailing].hit_cargo(state, ship, None if is_sunk else hits, rule)
        if is_sunk:
            self.book[Tracks].change(state, LEVELS[state.position.side(ship)], -1, "the loss of a ship")

    def reinforced(self, state: State, ship: Piece) -> None:
        level = LEVELS[state.position.side(ship)]
        self.book[Tracks].change(state, level, 1, "the arrival of a ship", firm=False)

    def _lost_ports(self, state: State) -> frozenset[Place]:
        """One that was destroyed counts until it is whole again."""
        holder, home = self.book[Control].holder, self.theatre.home
        return frozenset(
            port
            for port in self.theatre.where("map port")
            if holder(state, port) != home(port)
            or site_harm(state, port, "port") >= (1 if port in state[LOST_PORTS] else DESTROYED)
        )

    def count_ports(self, state: State) -> None:
        """A side's level falls with each port that it loses, and rises as one is repaired [S7.4.3, 5.6.8]."""
        before, now, tracks = state[LOST_PORTS], self._lost_ports(state), self.book[Tracks]
        for port in sorted(before ^ now):
            level = LEVELS[self.theatre.home(port) or ALLIED]
            if port in now:
                tracks.change(
                    state, level, -1, "the loss of a port", site_harm(state, port, "port") == DESTROYED
                )
            elif state.position.has_marker(port, "site-port") and (
                level == "asw" or tracks.value(state, level)
            ):
                tracks.change(state, level, 1, "the repair of a port", firm=False)
        state[LOST_PORTS] = now

    def join(self, state: State) -> None:
        state[LOST_PORTS] = self._lost_ports(state) if self.terms.advanced else frozenset()

    def begin_phase(self, state: State) -> None:
        if self.terms.advanced and "reinforcement" in state.phase.does:
            self.count_ports(state)

    def density(self, state: State, piece: Piece, box: Place, ends: tuple[Place, Place]) -> int:
        """Of the mines in a box, and in those ends of a voyage that lie on it. A ship leaves its own freely."""
        theatre, near = self.theatre, state.world.neighbours
        own = state[MINED_BY].get(piece.id) == ends[0]
        fields = [] if own and box == ends[0] else [box]
        for end in ends[own:]:
            if theatre.sea_box(end) == box or (theatre.is_land_area(end) and box in near(end)):
                coast = (p for p in near(end) if end.hex and theatre.is_sea(end) and not theatre.is_sea(p))
                fields += (end, *coast)
        return min(max((number_in(state, place, "mines") for place in fields), default=0), DENSEST)

    def is_berth(self, state: State, side: str, place: Place) -> bool:
        works = self.theatre.has(place, {"port"}) and site_harm(state, place, "port") < DESTROYED
        return works and self.book[Control].holder(state, place) == side

    def route(self, state: State, piece: Piece, start: Place, end: Place) -> tuple[Place, ...]:
        """Through the fewest seas, from box to box. Empty if there is no way."""
        theatre, side = self.theatre, state.position.side(piece)
        first, last = theatre.sea_box(start), theatre.sea_box(end)
        shut = side == ALLIED and self.book[Control].holder(state, theatre["bornholm"]) == NON_ALLIED
        frozen = self.book[Weather].season(state) == "severe"

        def onward(place: Place) -> Iterator[tuple[Place, int]]:
            for other in state.world.neighbours(place) if place == first or theatre.is_sea(place) else ():
                by_canal = {place.id, other.id} == {"north-sea", "germany-area"} and is_a(
                    piece, "carrier", "amph"
                )
                blockaded = shut and (place.id, other.id) == ("north-sea", "bornholm-basin")
                closed = other.id == CLOSED[side] or (
                    frozen and other.id == CLOSED[ALLIED] and not piece.is_unit
                )
                if (theatre.is_sea(other) or (other == last and theatre.is_sea(place))) and not (
                    by_canal or blockaded or closed
                ):
                    yield other, NEW_SEA if other.kind == "area" and theatre.is_sea(other) else 1

        spread = Spread({first: 0}, onward)
        return tuple(spread.route(last)) if last in spread else ()

    def hazards(self, state: State, piece: Piece, start: Place, end: Place) -> tuple[Place, ...]:
        theatre, side, season = self.theatre, state.position.side(piece), self.book[Weather].season(state)
        route, foe = self.route(state, piece, start, end), enemy_of(side)
        holder = self.book[Control].holder

        def is_hazard(box: Place) -> bool:
            coastal = (
                any(p.hex and theatre.sea_box(p) == box for p in (start, end)) and holder(state, box) != side
            )
            entered = box != route[0] and (
                season == "severe" or any(self.batteries(state, foe, box).values())
            )
            mined = self.density(state, piece, box, (start, end)) > 0
            return (
                coastal
                or entered
                or mined
                or holder(state, box) == foe
                or bool(self.ships_in(state, box, foe))
            )

        found = tuple(box for box in route if theatre.is_sea(box) and is_hazard(box))
        return (*found, *[box for box in route if theatre.is_sea(box)][-1:]) if season in WINTERS else found

    def batteries(self, state: State, side: str, box: Place) -> dict[str, bool]:
        """The coasts that a side holds, and that contest a move into that sea."""
        holder, theatre = self.book[Control].holder, self.theatre
        return {
            "gotland": box.id in ("southern-baltic", "northern-baltic")
            and holder(state, theatre["gotland"]) == side,
            "kaliningrad": box.id == "southern-baltic" and holder(state, theatre["kaliningrad-area"]) == side,
        }
