"""How ships move, and what may stop them [S7.2.3, S8.5.6, S25.4, 4.1, 5.6, 6.6.2.1 to 6.6.4]."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, Owed, ids, illegal, legal, names, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.movement.lift import SEA_TRANSPORT
from adjudicator.games.next_war_poland.movement.marches import ELITE_REACTION, Marches
from adjudicator.games.next_war_poland.movement.transport import Transport
from adjudicator.games.next_war_poland.naval.amphibious import Sailing
from adjudicator.games.next_war_poland.naval.beaches import STAGED
from adjudicator.games.next_war_poland.setting.campaign import (
    PieceThenPlace,
    WarRule,
    has_had_its_move,
)
from adjudicator.games.next_war_poland.setting.initiative import Initiative
from adjudicator.games.next_war_poland.setting.markers import number_in
from adjudicator.games.next_war_poland.setting.steps import WarRoll
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.setting.weather import WINTERS, Weather
from adjudicator.games.next_war_poland.strikes.damage import MARKS, Damage
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.chart_rolls import ChartRoll, Effect
from adjudicator.rules.search import Spread
from wargame.places import Place
from wargame.sequence import Moment

CLOSED = {ALLIED: "gulf-of-finland", NON_ALLIED: "north-sea"}
LEVELS = {ALLIED: "asw", NON_ALLIED: "submarines"}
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


VOYAGES = Fact[Mapping[str, Voyage]]({}, "phase")
PERILS = Fact[Mapping[str, Peril]]({})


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

    def is_berth(self, state: State, side: str, place: Place) -> bool:
        return self.theatre.has(place, {"port"}) and self.book[Control].holder(state, place) == side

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
            mined = any(number_in(state, p, "mines") for p in (box, start, end) if theatre.sea_box(p) == box)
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

    def _may_move(self, state: State, ship: Piece) -> bool:
        in_play = is_a(ship, "naval") and self.theatre.is_in_play(ship.place) and ship.id not in state[PERILS]
        return (
            in_play
            and state.is_for("movement", state.position.side(ship))
            and state.moment.phase != ELITE_REACTION
        )

    def offers(self, state: State) -> Iterator[Action]:
        calm = "movement" in state.phase.does and self.book[Weather].now(state) != "storm"
        for ship in state.position.select("naval") if calm else ():
            is_pinned = self.terms.areas_only and state.position.side(ship) == NON_ALLIED
            if self._may_move(state, ship) and ship.id not in state[VOYAGES] and not is_pinned:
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
        if not (to and self._may_move(state, ship) and self.book[Weather].now(state) != "storm"):
            return False
        return self.theatre.is_sea(to) or self.book[Fleets].is_berth(state, state.position.side(ship), to)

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
        if not route:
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
        mined = (p for p in (box, voyage.start, voyage.end) if self.theatre.sea_box(p) == box)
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
                "mines": min(max(number_in(state, place, "mines") for place in mined), 2),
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


class Withdraw(Verb, WarRule):
    """A ship in peril goes to a haven, or stays and takes its hits."""

    id = "withdraw-ship"
    forms = (Form.DRAG, Form.MARK)
    routine = True

    def drive_out(self, state: State, box: Place, side: str) -> None:
        """The enemy has taken control."""
        fleets, holder = self.book[Fleets], self.book[Control].holder
        near = state.world.neighbours(box)
        seas = (p for p in near if self.theatre.is_sea(p) and holder(state, p) != enemy_of(side))
        havens = (*seas, *(p for p in near if fleets.is_berth(state, side, p)))
        for ship in fleets.ships_in(state, box, side):
            peril = Peril(havens or (state.position.dead_pile(ship),), int(self.terms.advanced), state.moment)
            state[PERILS] = {**state[PERILS], ship.id: peril}
            if not self.terms.advanced:
                self.book[Tracks].change(state, LEVELS[side], -1, "a ship's retreat", firm=False)

    def offers(self, state: State) -> Iterator[Action]:
        for id_, peril in state[PERILS].items():
            if peril.hits:
                yield Action(self.id, Form.MARK, (id_,), option=MARKS[peril.hits - 1])
            yield from (Action(self.id, Form.DRAG, (id_,), haven) for haven in peril.havens)

    def fits(self, state: State, seen: Action) -> bool:
        peril = state[PERILS].get(seen.piece)
        return bool(
            peril
            and (
                seen.place in peril.havens if seen.form is Form.DRAG else peril.hits and seen.option in MARKS
            )
        )

    def perform(self, state: State, action: Action) -> None:
        ship, peril = state[action.piece], state[PERILS][action.piece]
        self.corrected(state, ship)
        if action.form is Form.MARK:
            self.book[Fleets].hit(state, ship, peril.hits, "S27.4")
            return
        if state.position.role(action.place):
            self.book[Sailing].hit_cargo(state, ship, None, "S7.2.3")
        state.handle(action)
        if voyage := state[VOYAGES].get(ship.id):
            state[VOYAGES] = {**state[VOYAGES], ship.id: Voyage(voyage.start, voyage.start)}
        state.say(
            legal(
                "naval.moved",
                f"{ship.name} withdraws to {self.at(action.place)}.",
                rule="S7.2.3",
                pieces=(ship,),
            )
        )

    def corrected(self, state: State, piece: Piece) -> None:
        state[PERILS] = {id_: peril for id_, peril in state[PERILS].items() if id_ != piece.id}

    def end_phase(self, state: State) -> None:
        for id_, peril in state[PERILS].items():
            if peril.since != state.moment and has_had_its_move(
                state, state.position.side(ship := state[id_])
            ):
                message = (
                    f"{ship.name} had to withdraw{' or take damage' * bool(peril.hits)}, "
                    "and I did not see that done."
                )
                state.say(unchecked("naval.unknown", message, rule="S7.2.3", pieces=(ship,)))
                self.corrected(state, ship)

    def owed(self, state: State) -> Iterator[Owed]:
        for id_, peril in state[PERILS].items():
            what = f"withdraw {state[id_].name}" + (f", or give it Strike {peril.hits}" if peril.hits else "")
            yield Owed(state.position.side(state[id_]), what, (), (self.id,), optional=True)

    def words(self, state: State, action: Action) -> str:
        name = state[action.piece].name
        return (
            f"withdraw {name} to {self.at(action.place)}"
            if action.place
            else f"stay with {name}, and take damage"
        )
