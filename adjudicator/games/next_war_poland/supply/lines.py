"""Which units can trace a supply line, and which are isolated [S13.1, S19, 10.1, 11.0]."""

from collections.abc import Iterable

from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.initiative import Initiative
from adjudicator.games.next_war_poland.setting.terms import NON_ALLIED
from adjudicator.games.next_war_poland.setting.terrain import Going
from adjudicator.games.next_war_poland.setting.theatre import is_a, is_marine
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.supply.network import RESUPPLIED, URBAN, Network
from adjudicator.games.next_war_poland.territory.control import LANDED
from adjudicator.games.next_war_poland.territory.railway import KALININGRAD, Railway, Status
from adjudicator.rules.supply import OUT
from adjudicator.rules.supply_lines import Line, SupplyLines

STOCKS = Fact((0, 0))
"""The Kaliningrad Stockpile and the Non-Allied Supply Points, before this turn's supply is paid for."""


def is_marked(state: State, unit: Piece) -> bool:
    return state.position.is_marked(unit, "out-of-supply") or state.position.is_marked(unit, "isolated")


class Communications(SupplyLines, WarRule):
    def network(self, state: State, side: str) -> Network:
        going = Going("motorised", self.book[Weather].now(state) == "storm")
        return Network(self, state, side, self.campaign.country(state, going))

    def cut_off(self, state: State, units: list[Piece]) -> list[Piece]:
        """Those of one side's units that are isolated as the table stands."""
        if not units:
            return []
        network = self.network(state, state.position.side(units[0]))
        hexes, areas = network.not_isolated(), network.areas(loosely=True)
        air_bridge = self.book[Initiative].has_air_superiority(state, network.side)

        def is_joined(unit: Piece) -> bool:
            if unit.place is None or unit.place in hexes or unit.place in areas:
                return True
            return (
                air_bridge
                and self.theatre.lies_in(unit.place, "island")
                and is_a(unit, "airborne", "air-assault")
            )

        return [unit for unit in units if not is_joined(unit)]

    def lines(self, state: State, units: Iterable[Piece], doubtful: bool = False) -> dict[str, Line | None]:
        units = list(units)
        found: dict[str, Line | None] = {}
        for side in {state.position.side(unit) for unit in units}:
            found |= self._lines(state, side, [unit for unit in units if state.position.side(unit) == side])
        return found

    def _lines(self, state: State, side: str, units: list[Piece]) -> dict[str, Line | None]:
        network = self.network(state, side)
        ashore = (unit for unit in units if not self.theatre.is_afloat(unit))
        hexes = {unit.id: unit.place for unit in ashore if unit.place and unit.place.hex}
        if not self.terms.advanced:
            by_hex = network.standard(hexes.values()) if hexes else {}
            lines = {id_: by_hex.get(place) for id_, place in hexes.items()}
        else:
            lines = dict.fromkeys(hexes) | (self._advanced(state, network) if hexes else {})
        areas = network.areas() if len(hexes) < len(units) else None
        for unit in units:
            place = unit.place
            if not place or unit.id in hexes or not areas:
                continue
            dropped = is_a(unit, "airborne", "air-assault") and state.position.has_marker(
                place, "airborne-supply"
            )
            dropped |= unit.id in state[RESUPPLIED] or state.position.is_marked(unit, "emergency-supply")
            dropped |= is_marine(unit) and any(
                msu.place == place for msu in state.position.select("msu usmc")
            )
            if place.id == "germany-area" and side == NON_ALLIED:
                lines[unit.id] = (place,) if network.reaches_germany() else None
            elif dropped or not self.theatre.is_land_area(place):
                lines[unit.id] = (place,)
            else:
                lines[unit.id] = areas.route(place)[::-1] if place in areas else None
        # One that was in supply when it flew or landed stays so for the turn [S19.2.1].
        fresh = state[LANDED] - state[OUT]
        return {
            unit.id: lines.get(unit.id) or ((unit.place,) if unit.place and unit.id in fresh else None)
            for unit in units
        }

    # Kaliningrad [11.1.2].

    def _advanced(self, state: State, network: Network) -> dict[str, Line]:
        lines, drawing = self.drawing(state, network)
        # A unit that its owner marks out of supply has gone without, to spare the stockpile.
        fed = {id_: line for id_, line in drawing.items() if not is_marked(state, state[id_])}
        return lines | (fed if self.can_feed(state) else {})

    def drawing(self, state: State, network: Network) -> tuple[dict[str, Line], dict[str, Line]]:
        """The lines that cost nothing, and those that draw on Kaliningrad."""
        city = self.theatre[KALININGRAD]
        if (
            network.side != NON_ALLIED
            or not network.owns(city)
            or self.book[Railway].status(state, KALININGRAD) is Status.FULLY
        ):
            return network.advanced(network.ranges()), {}
        free, drawing = network.advanced(network.ranges(without={city})), network.advanced({city: URBAN})
        needy = (id_ for id_ in drawing if id_ not in free and not is_a(state.position[id_], "logistics"))
        return free, {id_: drawing[id_] for id_ in needy}

    def can_feed(self, state: State) -> bool:
        return self.book[Railway].status(state, KALININGRAD) is Status.PARTIALLY or state[STOCKS][0] > 0
