"""How ships move, and what may stop them [S8.5.6, S25.4, 4.1, 5.6, 6.6.2.1 to 6.6.4]."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Cause, Finding, Owed, ids, illegal, legal, names, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.movement.lift import SEA_TRANSPORT
from adjudicator.games.next_war_poland.movement.marches import ELITE_REACTION, Marches
from adjudicator.games.next_war_poland.movement.transport import Transport
from adjudicator.games.next_war_poland.naval.amphibious import Sailing
from adjudicator.games.next_war_poland.naval.beaches import STAGED
from adjudicator.games.next_war_poland.setting.campaign import (
    PieceThenPlace,
    WarRule,
)
from adjudicator.games.next_war_poland.setting.initiative import Initiative
from adjudicator.games.next_war_poland.setting.markers import number_in
from adjudicator.games.next_war_poland.setting.steps import WarRoll
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.setting.weather import WINTERS, Weather
from adjudicator.games.next_war_poland.strikes.damage import DESTROYED, Damage, site_harm
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.chart_rolls import ChartRoll, Effect
from adjudicator.rules.search import Spread
from wargame.places import Place
from wargame.sequence import Moment

CLOSED = {ALLIED: "gulf-of-finland", NON_ALLIED: "north-sea"}
LEVELS = {ALLIED: "asw", NON_ALLIED: "submarines"}
DENSEST = 2
NEW_SEA = 10
"""What a route's search charges for entering an At Sea Box. Any other step costs 1."""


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
LOST_PORTS = Fact[frozenset[Place]](frozenset())
MINELAYERS = Fact[frozenset[str]](frozenset(), "phase")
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


class Steaming(PieceThenPlace):
    """A ship's move in its own segment, judged from where it began."""

    id = "steam"
    faults = ("naval.too-far",)
    rethought_until = "phase"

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
        ship, boxes = (
            state[action.piece],
            (p for p in state.world.places.values() if p.id.endswith("-inshore")),
        )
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

    def _ruling(self, state: State, action: Action) -> Finding:
        ship, start, end = self._ends(state, action)
        route, goes = (
            self.book[Fleets].route(state, ship, start, end),
            f"{ship.name} sails from {self.at(start)} to {self.at(end)}",
        )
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

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if (finding := self._ruling(state, action)).is_fault:
            yield finding

    def perform(self, state: State, action: Action) -> None:
        ship, start, end = self._ends(state, action)
        if not state.at_fault:
            state.say(self._ruling(state, action))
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
        state[VOYAGES] = {id_: voyage for id_, voyage in state[VOYAGES].items() if id_ != piece.id}


class ContestedMove(WarRoll):
    """One roll serves all that sail together."""

    id = "roll-contested-move"
    buttons = ("contested",)
    codes = ("naval.contested", "naval.unknown")

    def _convoy(self, state: State, id_: str) -> list[Piece]:
        voyage = state[VOYAGES][id_]
        return [state[other] for other, each in state[VOYAGES].items() if each == voyage]

    def offers(self, state: State) -> Iterator[Action]:
        firsts = {voyage: id_ for id_, voyage in reversed(list(state[VOYAGES].items())) if voyage.hazards}
        return (self.action(state[id_]) for id_ in firsts.values())

    def fits(self, state: State, seen: Action) -> bool:
        return seen.piece in state[VOYAGES] and bool(state[VOYAGES][seen.piece].hazards)

    def meanings(self, state: State, seen: Action) -> Iterable[Action]:
        if seen.option or len(seen.dice) != 1:
            return super().meanings(state, seen)
        return [offer._replace(dice=seen.dice) for offer in self.offers(state)]

    def owed(self, state: State) -> Iterator[Owed]:
        for offer in self.offers(state):
            what = f"roll for the contested move of {names(self._convoy(state, offer.piece))}"
            yield Owed(self.side_of(state, offer), what, (), (self.id,), optional=True)

    def roll(self, state: State, action: Action) -> ChartRoll:
        voyage, side, convoy = (
            state[VOYAGES][action.piece],
            self.side_of(state, action),
            self._convoy(state, action.piece),
        )
        box, foe, fleets, tracks = voyage.hazards[0], enemy_of(side), self.book[Fleets], self.book[Tracks]
        lead, holder = self.book[Initiative].lead_in_the_air(state, side), self.book[Control].holder
        inshore = {holder(state, p) for p in state.world.neighbours(box) if p.kind == "box"}
        own = {
            ship.id
            for ship in (*fleets.ships_about(state, box, side, True), *convoy)
            if is_a(ship, "naval") and not is_a(ship, "amph")
        }
        what = f"The move of {names(convoy)} through {self.at(box)}"
        return self.on(
            "contested-sea", "Advanced" if self.terms.advanced else "Standard", what, *convoy, at=box
        ).given(
            {
                "own-ships": len(own),
                "enemy-ships": len(fleets.ships_about(state, box, foe, True)),
                "own-supremacy": lead == 3,
                "enemy-supremacy": lead == -3,
                "own-inshore": side in inshore,
                "enemy-inshore": foe in inshore,
                "asw": tracks.value(state, "asw") * (side == ALLIED),
                "submarines": tracks.value(state, "submarines") * (side == ALLIED),
                "mines": fleets.density(state, convoy[0], box, voyage[:2]),
                **fleets.batteries(state, foe, box),
            }
        )

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        voyage, damage, rule = state[VOYAGES][action.piece], self.book[Damage], roll.chart.rule
        troops = [piece for piece in roll.pieces if piece.is_unit]
        if effect.word == "lose":
            self.book[Sailing].hit_cargo(state, roll.pieces[0], 1, rule)
            for unit in troops[:1]:
                damage.lose_step(state, action.piece if state[action.piece].is_unit else unit.id, rule)
        elif effect.word == "risk" and not troops:
            state[PERILS] = {
                **state[PERILS],
                action.piece: Peril((voyage.start,), effect.amount, state.moment),
            }
        else:
            for piece in roll.pieces:
                damage.show(
                    state,
                    piece.moved(voyage.start),
                    f"put {piece.name} back in {self.at(voyage.start)}",
                    rule,
                    moves=True,
                )

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        voyage = state[VOYAGES][action.piece]
        left = (
            voyage.hazards[1:] if state[action.piece].place == roll.pieces[0].place or result == "-" else ()
        )
        after = voyage._replace(
            hazards=() if result in ("A", "DA") or (result != "-" and roll.pieces[0].is_unit) else left,
            rolled=True,
        )
        state[VOYAGES] = {id_: after if each == voyage else each for id_, each in state[VOYAGES].items()}

    def end_phase(self, state: State) -> None:
        for offer in self.offers(state):
            convoy = tuple(self._convoy(state, offer.piece))
            message = (
                f"The move of {names(convoy)} by sea is contested, and I did not see every roll for that."
            )
            state.say(unchecked("naval.unknown", message, rule="S8.5.6.4", pieces=convoy))
