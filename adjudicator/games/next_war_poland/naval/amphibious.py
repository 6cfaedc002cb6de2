"""Marines board their AMPHs, go where those take them, and land [S8.5.5, S8.5.8, S27.4, 5.6.2, 5.6.6, 6.2].

A log does not show which AMPH a unit is on, so those in one place share their room.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, Owed, ids, illegal, legal, names, note, silent
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway, Passage
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.combat.attrition import Attrition
from adjudicator.games.next_war_poland.movement.lift import AIRMOBILE, HELICOPTER_RANGE, can_use
from adjudicator.games.next_war_poland.movement.marches import CARRIED, Marches
from adjudicator.games.next_war_poland.movement.stacking import ISLAND_LIMIT
from adjudicator.games.next_war_poland.movement.transport import DECLARED, Transport
from adjudicator.games.next_war_poland.naval.beaches import Beaches, amphs_in, beachhead_in
from adjudicator.games.next_war_poland.setting.campaign import has_had_its_move, stacking_points
from adjudicator.games.next_war_poland.setting.facts import forget
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import is_a, is_marine, is_within
from adjudicator.games.next_war_poland.setting.verbs import PieceThenPlace
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.strikes.damage import Damage
from adjudicator.games.next_war_poland.territory.control import LANDED, Control
from adjudicator.rules.battles import Battles
from adjudicator.rules.travel import JOURNEYS
from wargame.places import Place
from wargame.values import Number, spell

MARINES = "usmc unit, usmc helicopter"
TRANSIT = {"north-sea", "germany-area"}

BERTHS = Fact[Mapping[str, Place]]({}, "phase")
"""Where each AMPH began the phase."""
CROSSINGS = Fact[Mapping[str, Place]]({}, "phase")
"""Where each piece began it that has since gone by ship. It may be dragged before its AMPH or after."""
AIRLIFTED = Fact[Mapping[str, Place]]({}, "phase")
"""The same, for those that an AMPH's helicopters have carried."""


def spare_room(state: State, place: Place | None, without: str = "") -> Number:
    """In stacking points. Less than none if the AMPHs there cannot hold all who are."""
    ships = (ship for ship in amphs_in(state, place) if ship.id != without)
    return stacking_points(ships) - stacking_points(filter(is_marine, state.position.units_at(place)))


def has_room(state: State, piece: Piece, place: Place) -> bool:
    return bool(amphs_in(state, place)) and spare_room(state, place) >= piece.number("stacking")


class Sailing(PieceThenPlace):
    """A landing is judged at once, and a move with a ship as the phase ends."""

    id = "sail"
    faults = ("naval.not-aboard",)
    early = Leeway(excuses=("naval.no-assault",))

    def prepare(self) -> None:
        self.beaches, self.marches = self.book[Beaches], self.book[Marches]

    def begin_phase(self, state: State) -> None:
        state[BERTHS] = {ship.id: ship.place for ship in self._ships(state) if ship.place}

    def _ships(self, state: State) -> list[Piece]:
        ships = state.position.select("amph")
        return [self.theatre.grounded(ship) for ship in ships if self.theatre.is_in_play(ship.place)]

    def _ends(self, state: State, action: Action) -> tuple[Piece, Place, Place]:
        piece, to = self.marches.ends(state, action)
        start = state[CROSSINGS].get(piece.id) or self.marches.start(state, piece)
        assert start
        return piece, start, to

    def _may_transfer(self, state: State) -> bool:
        return has_had_its_move(state, ALLIED) and self.book[Weather].now(state) != "storm"

    # The three ways to go.

    def by_ship(self, state: State, piece: Piece, start: Place, end: Place) -> str:
        """How the AMPHs' moves account for it; empty if they do not."""
        for ship in self._ships(state):
            was, now = state[BERTHS].get(ship.id, ship.place), ship.place
            if (was, now) == (start, end):
                return "sails with its AMPH to"
            if not (was and now and self._may_transfer(state)):
                continue
            if {start.id, end.id} == TRANSIT and was == now and now.id == "north-sea":
                return "boards its AMPH in" if now == end else "leaves its AMPH for"
            ashore_by_boat = "marine" in piece.face.symbol or is_a(piece, "hq")
            if now == end and ashore_by_boat and any(self._is_shore(state, start, p) for p in (was, now)):
                return "boards its AMPH in"
            is_friendly = end.hex or self.book[Control].holder(state, end) == ALLIED
            if was == start and is_friendly and any(self._is_shore(state, end, p) for p in (was, now)):
                return "lands from its AMPH in"
        return ""

    def _is_shore(self, state: State, land: Place, water: Place) -> bool:
        """Whether units may pass between the two with no assault."""
        if water.kind == "area" or land not in state.world.neighbours(water) or self.theatre.is_sea(land):
            return False
        if not land.hex:
            return not self.campaign.barred(ALLIED, land)
        control = self.book[Control]
        is_held = control.holder(state, land) == ALLIED or control.chit_in(state, land)
        is_open = self.beaches.is_beach(state, land) and not self._is_defended(state, land)
        return self.theatre.is_sea(water) and bool(beachhead_in(state, land, ALLIED) or (is_held and is_open))

    def _is_defended(self, state: State, place: Place) -> bool:
        return bool(
            place.hex and (self.stack(state, place, NON_ALLIED) or beachhead_in(state, place, NON_ALLIED))
        )

    def _by_air(self, state: State, unit: Piece, to: Place) -> bool:
        """Each AMPH lifts one stacking point a segment."""
        assert unit.place
        water, land = (to, unit.place) if self.theatre.is_sea(to) else (unit.place, to)
        ships = amphs_in(state, water) if self.theatre.is_sea(water) and not self.theatre.is_sea(land) else []
        if not (ships and can_use(unit, AIRMOBILE) and self._may_transfer(state)):
            return False
        beside = water.kind == "box" and land in state.world.neighbours(water)
        if unit.id in (*state[JOURNEYS], *state[AIRLIFTED]) or not (
            beside or is_within(water, land, HELICOPTER_RANGE)
        ):
            return False
        flown = [state[id_] for id_, start in state[AIRLIFTED].items() if water in (start, state[id_].place)]
        fits = stacking_points([unit, *flown]) <= len(ships)
        return fits and (to == water or not self.book[Transport].lift(state, ALLIED).landing(land))

    def _no_assault(self, state: State, unit: Piece, to: Place) -> str:
        if not (has_had_its_move(state, ALLIED) or state.is_for("combat", ALLIED)):
            return f"this is {state.phase.name}"
        if barred := self.campaign.barred(ALLIED, to):
            return barred[0]
        if self._is_defended(state, to):
            return "the enemy is there, and must be attacked"
        return self.beaches.objection(state, unit, to)

    def _way(self, state: State, action: Action) -> str:
        """`ship`, `air` or `assault`."""
        piece, start, to = self._ends(state, action)
        is_landing = self.theatre.is_afloat(piece) and not self.theatre.is_sea(to)
        by_air = self._by_air(state, piece, to)
        if by_air and state[DECLARED].get(piece.id) == AIRMOBILE:
            return "air"
        if to == start or self.by_ship(state, piece, start, to):
            return "ship"
        if is_landing and not self._no_assault(state, piece, to):
            return "assault"
        if by_air and not (start in state[BERTHS].values() and self.theatre.has(start, {"port"})):
            return "air"
        # Its ship may be yet to follow it into a port.
        is_berth = self.theatre.has(to, {"port"}) and self.book[Control].holder(state, to) == ALLIED
        return "assault" if is_landing and not is_berth else "ship"

    # The verb.

    def fits(self, state: State, seen: Action) -> bool:
        piece, theatre = state[seen.piece], self.theatre
        if not (is_marine(piece) and theatre.is_in_play(seen.place) and theatre.is_in_play(piece.place)):
            return False
        piece, start, to = self._ends(state, seen)
        battles = (battle for battle, _ in self.book[Battles].concerning(state, piece.id))
        if any(not b.is_closed and (b.moment == state.moment or b.target == to) for b in battles):
            return False
        if not state.moment.turn or to == piece.place:
            return False
        if piece.is_unit and (theatre.is_afloat(piece) or theatre.is_sea(to)):
            return True
        if piece.id in state[CROSSINGS] and to == start:
            return True
        if not (theatre.is_sea(start) or start in state[BERTHS].values()):
            return False
        walks = piece.is_unit and (piece.id in state[DECLARED] or self.marches.can_walk(state, piece, to))
        return theatre.is_sea(to) or (not walks and self.by_ship(state, piece, start, to).startswith("sails"))

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        piece, _, to = self._ends(state, action)
        if self._way(state, action) != "assault":
            return
        if why := self._no_assault(state, piece, to):
            message = f"{piece.name} may not land in {self.at(to)}: {why}."
            yield illegal("naval.no-assault", message, rule="S8.5.8", pieces=(piece,), places=(to,))
        elif to.hex and "movement" in state.phase.does:
            message = (
                f"{piece.name} lands in {self.at(to)} now, though an assault is made in the combat segment."
            )
            yield note("sequence.out-of-step", message, rule="S8.5.8", pieces=(piece,), places=(to,))

    def perform(self, state: State, action: Action) -> None:
        (piece, start, to), way = self._ends(state, action), self._way(state, action)
        crossings = {id_: place for id_, place in state[CROSSINGS].items() if id_ != piece.id}
        state[CROSSINGS] = {**crossings, piece.id: start} if way == "ship" and to != start else crossings
        if way == "assault":
            self.beaches.assault(state, [piece], to)
        elif way == "air" and piece.place:
            state[AIRLIFTED] = {**state[AIRLIFTED], piece.id: piece.place}
            state[LANDED] |= {piece.id}
        state[CARRIED] = state[CARRIED] - {piece.id} if to == start else state[CARRIED] | {piece.id}
        state.handle(action)
        how = {"assault": "lands from its AMPH in", "air": "is flown by its AMPH to"}.get(way, "")
        if not state.at_fault:
            state.say(self._account(state, state[piece.id], start, how))
        if piece.is_unit:
            state.pass_through(Passage(piece, to, faulted=state.at_fault))

    def _account(self, state: State, piece: Piece, start: Place, how: str = "") -> Finding:
        end, subject = self.theatre.grounded(piece).place, ("move", piece.id, state.moment)
        if not (end and end != start and (how := how or self.by_ship(state, piece, start, end))):
            return silent(subject=subject)
        message = f"{piece.name} {how} {self.at(end)}."
        found = legal(
            "naval.moved", message, rule="S8.5.8", pieces=(piece,), places=(end,), route=(start, end)
        )
        return replace(found, subject=subject)

    def after(self, state: State, action: Action) -> None:
        if action.form is Form.DRAG and action.piece in state[BERTHS]:
            for id_, start in state[CROSSINGS].items():
                state.say(self._account(state, state[id_], start))

    def corrected(self, state: State, piece: Piece) -> None:
        forget(state, CROSSINGS, piece.id)
        forget(state, BERTHS, piece.id)

    # Those whom no AMPH holds.

    def _adrift(self, state: State) -> Iterator[tuple[list[Piece], str]]:
        sunk = any(not self.theatre.is_in_play(state[id_].place) for id_ in state[BERTHS])
        for id_, start in state[CROSSINGS].items():
            piece = self.theatre.grounded(state[id_])
            end = piece.place if self.theatre.is_in_play(piece.place) and not sunk else None
            if end and not self.by_ship(state, piece, start, end):
                way = f"from {self.at(start)} to {self.at(end)}"
                yield [piece], f"{piece.name} went {way}, and no AMPH was placed to take it"
        left = (was for s in self._ships(state) if (was := state[BERTHS].get(s.id)) and was != s.place)
        boarded = (state[id_].place for id_ in (*state[CROSSINGS], *state[AIRLIFTED]))
        for place in dict.fromkeys((*left, *boarded)):
            there = [p for p in state.position.at(place) if is_marine(p) and self.theatre.is_afloat(p)]
            ships, where = amphs_in(state, place), self.at(place)
            if not ships and (there := [piece for piece in there if piece.id not in state[CROSSINGS]]):
                yield there, f"No AMPH was left in {where} to hold {names(there)}"
            elif ships and (units := [p for p in there if p.is_unit]) and spare_room(state, place) < 0:
                load, room = (spell(stacking_points(pieces)) for pieces in (units, ships))
                yield units, f"{load} stacking points are afloat in {where}, with room aboard for {room}"

    def unfinished(self, state: State) -> Iterator[Finding]:
        for pieces, what in self._adrift(state) if state.moment.turn else ():
            yield self.breach(
                state,
                "naval.not-aboard",
                f"{what}.",
                past=state.moment == state.joined,
                rule="S8.5.8",
                pieces=tuple(pieces),
                reconstructed="room aboard" in what,
                cause=Cause(pieces=(*ids(pieces), *state[BERTHS])),
            )

    def _to_move(self, state: State) -> list[Piece]:
        return [piece for pieces, _ in self._adrift(state) for piece in pieces] if state.moment.turn else []

    def owed(self, state: State) -> Iterator[Owed]:
        if pieces := self._to_move(state):
            verbs = (self.id,) if any(self.offers(state)) else ()
            yield Owed(ALLIED, f"put {names(pieces)} with an AMPH that has room", (), verbs)

    def offers(self, state: State) -> Iterator[Action]:
        pieces = self._to_move(state)
        if not pieces and (has_had_its_move(state, ALLIED) or state.is_for("combat", ALLIED)):
            marines = state.position.select(MARINES) if state[BERTHS] else ()
            moved = (*state[CARRIED], *state[JOURNEYS])
            pieces = [p for p in marines if self.theatre.is_in_play(p.place) and p.id not in moved]
        return (offer for offer in map(self.action, pieces) if any(self.places(state, offer)))

    def places(self, state: State, action: Action) -> Iterator[Place]:
        piece, theatre = self.theatre.grounded(state[action.piece]), self.theatre
        here, must = piece.place, piece.id in ids(self._to_move(state))
        assert here
        start = state[CROSSINGS].get(piece.id, here)
        places = [ship.place for ship in self._ships(state) if ship.place]
        if must:
            places.append(start)
        elif theatre.is_sea(here):
            places += state.world.neighbours(here)
            places += sorted(theatre.where("hex !sea")) if here.hex and self._may_transfer(state) else ()
        for to in dict.fromkeys(places):
            drag = action._replace(place=to)
            if not self.fits(state, drag) or (theatre.is_sea(to) and not has_room(state, piece, to)):
                continue
            if self._way(state, drag) == "ship" and not (
                to == start or self.by_ship(state, piece, start, to)
            ):
                continue
            crowds = not (to.hex or theatre.is_sea(to)) and theatre.lies_in(to, "island")
            if (
                crowds
                and stacking_points([piece, *self.stack(state, to, ALLIED)]) > ISLAND_LIMIT
                and not must
            ):
                continue
            if not any(self.objections(state, drag)):
                yield to

    def words(self, state: State, action: Action) -> str:
        return f"move {state[action.piece].name} by AMPH" + (
            f" to {self.at(action.place)}" if action.place else ""
        )

    # Losses at sea.

    def hit_cargo(self, state: State, ship: Piece, steps: int | None, rule: str) -> None:
        """The ship is as it stood; no `steps` means that it is sunk. Those who fit on another AMPH are spared."""
        if not (is_a(ship, "amph") and self.theatre.is_afloat(ship)):
            return
        units = list(filter(is_marine, state.position.units_at(ship.place)))
        if any(other.id != ship.id for other in amphs_in(state, ship.place)):
            # Marines have two steps to a stacking point.
            aboard = math.ceil(-2 * spare_room(state, ship.place, without=ship.id))
        else:
            aboard = sum(unit.steps for unit in units)
            for piece in state.position.select("usmc helicopter") if steps is None else ():
                if piece.place == ship.place:
                    self.book[Damage].eliminate(state, piece.id, rule)
        if (lost := min(aboard, steps or aboard)) > 0:
            self.book[Attrition].owe_one_of(state, ids(units), f"the hit on {ship.name}", rule, lost)
