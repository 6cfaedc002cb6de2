"""How ships move [S8.5.6, 5.6]."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Cause, Finding, ids, illegal, legal, names
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.movement.lift import SEA_TRANSPORT
from adjudicator.games.next_war_poland.movement.marches import ELITE_REACTION, Marches
from adjudicator.games.next_war_poland.movement.transport import Transport
from adjudicator.games.next_war_poland.naval.beaches import STAGED
from adjudicator.games.next_war_poland.naval.fleets import MINED_BY, Fleets
from adjudicator.games.next_war_poland.setting.facts import forget
from adjudicator.games.next_war_poland.setting.terms import NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.verbs import PieceThenPlace, Ruled
from adjudicator.games.next_war_poland.setting.weather import Weather
from wargame.places import Place
from wargame.sequence import Moment


class Voyage(NamedTuple):
    start: Place
    end: Place
    hazards: tuple[Place, ...] = ()
    """Where it has still to roll."""
    rolled: bool = False


class Peril(NamedTuple):
    """A ship must go to a haven, or else take hits where it is."""

    havens: tuple[Place, ...]
    hits: int
    since: Moment
    rule: str = "S7.2.3"


VOYAGES = Fact[Mapping[str, Voyage]]({}, "phase")
PERILS = Fact[Mapping[str, Peril]]({})
STRICKEN = Fact[Mapping[str, Moment]]({})
"""Ships that a strike has hit, and that may still retreat."""
DOCKED = Fact[frozenset[str]](frozenset(), "turn")
"""Those that have retreated to a port."""
MINELAYERS = Fact[frozenset[str]](frozenset(), "phase")


class Steaming(Ruled, PieceThenPlace):
    """A ship's move in its own segment, judged from where it began."""

    id = "steam"
    faults = ("naval.too-far",)

    def _stays(self, state: State, ship: Piece) -> tuple[str, str] | None:
        """Why it may not sail at all, and the rule."""
        reasons = (
            (self.book[Weather].now(state) == "storm", "no ship moves in a storm", "S8.5.6.5"),
            (ship.id in state[MINELAYERS], "it has laid mines instead", "S7.5.1.1"),
            (ship.id in state[DOCKED], "it has retreated to port this turn", "S27.4"),
            (
                self.terms.areas_only and state.position.side(ship) == NON_ALLIED,
                "in this scenario it only retreats",
                self.book.scenario.rule,
            ),
        )
        return next(((why, rule) for holds, why, rule in reasons if holds), None)

    def _may_move(self, state: State, ship: Piece) -> bool:
        in_play = is_a(ship, "naval") and self.theatre.is_in_play(ship.place) and ship.id not in state[PERILS]
        return (
            in_play
            and state.is_for("movement", state.position.side(ship))
            and state.moment.phase != ELITE_REACTION
        )

    def offers(self, state: State) -> Iterator[Action]:
        for ship in state.position.select("naval") if "movement" in state.phase.does else ():
            if self._may_move(state, ship) and not (ship.id in state[VOYAGES] or self._stays(state, ship)):
                yield self.action(ship)

    def places(self, state: State, action: Action) -> Iterator[Place]:
        ship = state[action.piece]
        boxes = (p for p in state.world.places.values() if p.id.endswith("-inshore"))
        side, fleets = state.position.side(ship), self.book[Fleets]
        ports = (port for port in sorted(self.theatre.where("port")) if fleets.is_berth(state, side, port))
        open_ports = (port for port in ports if not self.campaign.barred(side, port) or not port.hex)
        taken = {other.place for other in state.position.select("naval")}
        coast = (p for p in self._off_the_coast if p not in taken and not self.campaign.barred(side, p))
        places = (*sorted(self.theatre.where("sea area")), *boxes, *open_ports, *coast)
        return (place for place in places if place != ship.place)

    @cached_property
    def _off_the_coast(self) -> list[Place]:
        seas, near = sorted(self.theatre.where("sea hex")), self.game.world.neighbours
        return [sea for sea in seas if not all(map(self.theatre.is_sea, near(sea)))]

    def unfinished(self, state: State) -> Iterator[Finding]:
        ends = (state[id_].place for id_ in state[VOYAGES] if self.theatre.is_afloat(state[id_]))
        for place in dict.fromkeys(end for end in ends if end and end.hex):
            if (ships := tuple(p for p in state.position.at(place) if is_a(p, "naval")))[1:]:
                message = (
                    f"{names(ships)} end their move in {self.at(place)}, and an All-Sea hex holds one ship."
                )
                cause = Cause((self.id,), ids(ships))
                yield illegal("stacking.over-limit", message, rule="S7.3.5", pieces=ships, cause=cause)

    def fits(self, state: State, seen: Action) -> bool:
        ship, to = state[seen.piece], seen.place
        if not (to and self._may_move(state, ship)):
            return False
        return self.theatre.is_sea(to) or self.book[Fleets].is_berth(state, state.position.side(ship), to)

    def in_later_phase(self, state: State) -> Leeway:
        return self.book[Marches].in_later_phase(state)

    def _ends(self, state: State, action: Action) -> tuple[Piece, Place, Place]:
        ship, voyage = state[action.piece], state[VOYAGES].get(action.piece)
        start = voyage.start if voyage else self.theatre.grounded(ship).place
        assert start and action.place
        return ship, start, action.place

    def ruling(self, state: State, action: Action) -> Finding:
        ship, start, end = self._ends(state, action)
        route = self.book[Fleets].route(state, ship, start, end)
        goes = f"{ship.name} sails from {self.at(start)} to {self.at(end)}"
        seas = [place for place in route[1:] if place.kind == "area" and self.theatre.is_sea(place)]
        if start != end and (stays := self._stays(state, ship)):
            finding = illegal("naval.too-far", f"{goes}, but {stays[0]}.", rule=stays[1])
        elif not route:
            finding = illegal("naval.too-far", f"{goes}, but that way is closed to it.")
        elif seas[1:]:
            message = f"{goes}, which enters {len(seas)} At Sea Boxes; it may enter one in a segment."
            finding = illegal(
                "naval.too-far",
                message,
                rule="S8.5.6.4",
                reconstructed=start.kind == "box" or end.kind == "box",
            )
        else:
            finding = legal("naval.moved", f"{goes}.", rule="S8.5.6.4")
        return replace(finding, pieces=(ship,), places=(end,), subject=("voyage", ship.id, state.moment))

    def perform(self, state: State, action: Action) -> None:
        ship, start, end = self._ends(state, action)
        self.report(state, action)
        hazards = () if start == end or state.at_fault else self.book[Fleets].hazards(state, ship, start, end)
        state[VOYAGES] = {**state[VOYAGES], ship.id: Voyage(start, end, hazards)}
        if is_a(ship, "amph") and start.hex:
            state[STAGED] = {**state[STAGED], ship.id: self.theatre.sea_box(start) if start == end else None}
        state.handle(action)

    def after(self, state: State, action: Action) -> None:
        if (
            action.verb not in (Transport.id, "name-transport", "unsaid-transport")
            or action.piece not in state.position
        ):
            return
        unit = self.theatre.grounded(state[action.piece])
        trip, start = self.book[Transport].trip_of(state, unit), self.book[Marches].start(state, unit)
        if trip and start and unit.place and list(trip.weights) == [SEA_TRANSPORT]:
            port = next(iter(trip.ports), unit.place)
            hazards = self.book[Fleets].hazards(state, unit, start, port)
            state[VOYAGES] = {**state[VOYAGES], unit.id: Voyage(start, port, hazards)}

    def end_phase(self, state: State) -> None:
        if state[MINED_BY]:
            state[MINED_BY] = {
                id_: place for id_, place in state[MINED_BY].items() if state[id_].place == place
            }

    def corrected(self, state: State, piece: Piece) -> None:
        forget(state, VOYAGES, piece.id)
