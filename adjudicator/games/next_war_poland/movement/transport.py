"""Moves by air and sea [5.3, 5.4, S8.5.2 to S8.5.7]."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, illegal, silent
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway, Passage
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.movement.capacity import RULES, WORDS, Capacity, Trip
from adjudicator.games.next_war_poland.movement.lift import (
    AIR_TRANSPORT,
    AIRMOBILE,
    MODES,
    PARADROP,
    SEA_TRANSPORT,
    Lift,
    can_use,
)
from adjudicator.games.next_war_poland.movement.marches import CARRIED, ELITE_REACTION, Marches
from adjudicator.games.next_war_poland.setting.facts import forget
from adjudicator.games.next_war_poland.setting.verbs import PieceThenPlace
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.strikes.damage import harm
from adjudicator.games.next_war_poland.territory.control import LANDED, Control
from adjudicator.rules.mover import Mover
from adjudicator.rules.travel import JOURNEYS, LAST_MOVED
from adjudicator.rules.zoc import Zones
from wargame.places import Place

TRIPS = Fact[tuple[Trip, ...]]((), "turn")
DECLARED = Fact[Mapping[str, str]]({}, "phase")
MARCHING = Fact[frozenset[str]](frozenset(), "turn")
"""The counters that the chat sends overland, until they have moved."""


class Transport(PieceThenPlace):
    """An action's `option` is its means. With none, it goes by the one declared, or else by any that has room."""

    id = "transport"
    faults = ("transport.not-allowed", "transport.over-limit", "transport.port-full")

    def prepare(self) -> None:
        self.marches, self.capacity = self.book[Marches], self.book[Capacity]

    def lift(self, state: State, side: str) -> Lift:
        return state.remember(
            ("lift", side), lambda: Lift(self, state, side, self.book[Zones].front(state, side))
        )

    def grounded(self, state: State, mode: str) -> str:
        if self.book[Weather].now(state) == "storm":
            return "nothing flies or sails in a storm"
        if state.moment.phase == ELITE_REACTION:
            return "elite reaction is by ground only"
        allowed = {AIR_TRANSPORT: self.terms.air_transport, SEA_TRANSPORT: self.terms.sea_transport}
        return "" if allowed.get(mode, True) else "this scenario does not allow it"

    def trip_of(self, state: State, unit: Piece) -> Trip | None:
        """In this segment."""
        return next((t for t in state[TRIPS] if (t.unit, t.phase) == (unit.id, state.moment.phase)), None)

    def _mover(self, state: State, unit: Piece) -> Mover:
        def work_out() -> Mover:
            return self.marches.mover(state, unit, self.marches.journey(state, unit).allowance)

        return state.remember(("carried", unit.id), work_out)

    def _modes(self, state: State, unit: Piece) -> list[str]:
        """Those that its kind of unit and its side have."""
        side = state.position.side(unit)
        modes = (mode for mode in MODES if can_use(unit, mode))
        return [
            mode
            for mode in modes
            if self.capacity.limit(state, mode, side) or not self.capacity.weight(state, unit, mode)
        ]

    def why_not(self, state: State, unit: Piece, mode: str, to: Place) -> str:
        start, lift = self.marches.start(state, unit), self.lift(state, state.position.side(unit))
        assert start
        return self._stays(state, unit, mode) or lift.objection(mode, self._mover(state, unit), start, to)

    def _stays(self, state: State, unit: Piece, mode: str) -> str:
        if harm(state, unit) == 2 and mode != AIR_TRANSPORT:
            return "it is under a Strike 2 marker"
        return self.grounded(state, mode)

    # Judging a trip, from where the unit began the segment.

    def judge(self, state: State, unit: Piece, to: Place, declared: str) -> tuple[Trip, Finding]:
        return state.remember(("trip", unit.id, to, declared), lambda: self._judge(state, unit, to, declared))

    def _judge(self, state: State, unit: Piece, to: Place, declared: str) -> tuple[Trip, Finding]:
        side = state.position.side(unit)
        start = self.marches.start(state, unit)
        earlier = self.trip_of(state, unit)
        assert start
        modes = [declared] if declared else self._modes(state, unit)
        weights = {
            m: self.capacity.weight(state, unit, m) for m in modes if not self.why_not(state, unit, m, to)
        }
        trip = Trip(unit.id, side, state.moment.phase, weights)
        words = f"{unit.name}, {self.at(start)} to {self.at(to)}"
        if list(weights) == [SEA_TRANSPORT]:
            trip = trip._replace(ports=tuple(self.lift(state, side).ports_for(self._mover(state, unit), to)))
        if weights:
            others = [each for each in state[TRIPS] if each != earlier]
            finding = self.capacity.load(state, unit, trip, others, words, declared)
            if not finding.is_fault:
                finding = self.capacity.unload(state, self.lift(state, side), trip, others, words) or finding
        else:
            mode = declared or next(iter(earlier.weights if earlier else modes), SEA_TRANSPORT)
            message = f"{words}, may not go by {WORDS[mode]}: {self.why_not(state, unit, mode, to)}."
            by_map = any(place.hex and state.world.site(place).reconstructed for place in (start, to))
            stand_in = by_map and not self.grounded(state, mode)
            finding = illegal("transport.not-allowed", message, rule=RULES[mode], reconstructed=stand_in)
        subject = "move", unit.id, state.moment
        return trip, replace(finding, pieces=(unit,), places=(to,), route=(start, to), subject=subject)

    def against(self, state: State, unit: Piece, to: Place, declared: str) -> Iterator[Finding]:
        if not self.marches.journey(state, unit).faulted:
            finding = self.marches.forbidden(state, unit, to) or self.judge(state, unit, to, declared)[1]
            if finding.is_fault:
                yield finding

    def carry(self, state: State, unit: Piece, to: Place, declared: str) -> None:
        """Record a trip, in place of any that the unit was thought to make in this segment."""
        journey, earlier = self.marches.journey(state, unit), self.trip_of(state, unit)
        trip, finding = self.judge(state, unit, to, declared)
        faulted = journey.faulted or state.at_fault
        others = [each for each in state[TRIPS] if each != earlier]
        # A trip that may be over the limit takes no room from the rest.
        if faulted or not self.capacity.ways_to_load(state, trip.side, [*others, trip]):
            trip = trip._replace(weights={}, ports=())
        if not faulted:
            state.say(finding)
        state[TRIPS] = (*others, trip)
        state[JOURNEYS] = {**state[JOURNEYS], unit.id: replace(journey, faulted=faulted)}
        state[CARRIED] |= {unit.id}
        self.book[Control].take_back(state, unit.id)
        if trip.weights and set(trip.weights) <= {PARADROP, AIRMOBILE}:
            state[LANDED] |= {unit.id}

    # The verb.

    def offers(self, state: State) -> Iterator[Action]:
        for unit in self.marches.movers(state):
            side, start = state.position.side(unit), self.marches.start(state, unit)
            if unit.id in (*state[JOURNEYS], *state[CARRIED]) or start is None or self.theatre.is_sea(start):
                continue
            for mode in self._modes(state, unit):
                if not self.grounded(state, mode) and self.lift(state, side).can_start(mode, start):
                    used = self.capacity.used(state, side, state[TRIPS], mode)
                    if used + self.capacity.weight(state, unit, mode) <= self.capacity.limit(
                        state, mode, side
                    ):
                        yield Action(self.id, Form.DRAG, (unit.id,), option=mode)

    def places(self, state: State, action: Action) -> Iterator[Place]:
        unit = self.theatre.grounded(state[action.piece])
        side, start, mode = state.position.side(unit), self.marches.start(state, unit), action.option
        if start and not self._stays(state, unit, mode):
            lift, mover = self.lift(state, side), self._mover(state, unit)
            places = sorted(
                lift.candidates(mode, mover, start) - self.campaign.closed_to(side) - {unit.place}
            )
            yield from (place for place in places if not lift.objection(mode, mover, start, place))

    def fits(self, state: State, seen: Action) -> bool:
        if not self.marches.is_a_move(state, seen) or self.book.verbs["sail"].fits(state, seen):
            return False
        unit, to = self.marches.ends(state, seen)
        has_sailed = unit.id in state[CARRIED] and unit.id not in state[JOURNEYS]
        if has_sailed or to == self.marches.start(state, unit):
            return False
        if unit.id in state[DECLARED]:
            return True
        if unit.counter.id in state[MARCHING]:
            return False
        if self.trip_of(state, unit):
            # If it could have walked there, the trip was only a slip of the hand.
            return self.marches.journey(state, unit).faulted or not self.marches.can_walk(state, unit, to)
        if self.marches.journey(state, unit).faulted or self.marches.can_walk(state, unit, to):
            return False
        return any(not self.why_not(state, unit, mode, to) for mode in self._modes(state, unit))

    def _means(self, state: State, action: Action) -> str:
        return action.option or state[DECLARED].get(action.piece, "")

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit, to = self.marches.ends(state, action)
        yield from self.against(state, unit, to, self._means(state, action))
        if unit.id in state[JOURNEYS] and not self._means(state, action):
            # A second drag more likely puts a march right than turns it into a flight, which would use up lift.
            yield silent(unlikely=slips.OCCASIONAL)

    def perform(self, state: State, action: Action) -> None:
        unit, to = self.marches.ends(state, action)
        self.marches.set_out(state, unit, to)
        self.carry(state, unit, to, self._means(state, action))
        if action.option:
            state[DECLARED] = {**state[DECLARED], unit.id: action.option}
        state[LAST_MOVED] = unit.id
        state.handle(action)
        state.pass_through(Passage(unit, to, kind="move", faulted=state.at_fault, start=unit.place))

    def in_later_phase(self, state: State) -> Leeway:
        return self.marches.in_later_phase(state)

    def words(self, state: State, action: Action) -> str:
        where = f" to {self.at(action.place)}" if action.place else ""
        return f"move {state[action.piece].name} by {WORDS.get(action.option, 'air or sea')}{where}"

    def corrected(self, state: State, piece: Piece) -> None:
        forget(state, DECLARED, piece.id)
