"""Moves by air and sea, against their limits [5.3, 5.4, S8.5.4.1]."""

import math
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import (
    Cause,
    Finding,
    illegal,
    legal,
    listed,
    silent,
    unchecked,
)
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway, Passage, Verb
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.movement.lift import (
    AIR_TRANSPORT,
    AIRMOBILE,
    MODES,
    PARADROP,
    PORT_CAPACITY,
    SEA_TRANSPORT,
    Lift,
    can_use,
)
from adjudicator.games.next_war_poland.movement.marches import (
    CARRIED,
    ELITE_REACTION,
    Marches,
)
from adjudicator.games.next_war_poland.setting.campaign import OPENING_PHASES, PieceThenPlace, WarRule
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import is_a, on_foot
from adjudicator.games.next_war_poland.setting.tracks import UNEXPLAINED
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.strikes.damage import harm
from adjudicator.games.next_war_poland.supply.status import Logistics
from adjudicator.games.next_war_poland.territory.control import LANDED
from adjudicator.rules.movement import JOURNEYS, LAST_MOVED
from adjudicator.rules.mover import Mover
from adjudicator.rules.zoc import Zones
from wargame.places import Place
from wargame.values import Number, spell

LIMITS = {
    AIR_TRANSPORT: {ALLIED: 6, NON_ALLIED: 4},
    SEA_TRANSPORT: {ALLIED: 4, NON_ALLIED: 3},
    PARADROP: {ALLIED: 6, NON_ALLIED: 3},
}
RULES = {AIR_TRANSPORT: "5.3.1", SEA_TRANSPORT: "5.3.2", PARADROP: "5.4", AIRMOBILE: "S8.5.4"}
WORDS = {AIR_TRANSPORT: "air transport", SEA_TRANSPORT: "sea", PARADROP: "paradrop", AIRMOBILE: "helicopter"}


HEAVY_DROPS = 2


AFTER_A_DRAG = 2.5
"""A second drag more likely puts a march right than turns it into a flight, which would use up lift."""


class Trip(NamedTuple):
    """A drag does not say how a unit travelled, so a trip keeps every means that it may have used."""

    unit: str
    side: str
    phase: str
    weights: Mapping[str, Number]
    """By means. Empty if the trip was a fault."""
    ports: tuple[Place, ...] = ()
    """If it can only have come by sea, those where it may have landed."""


TRIPS = Fact[tuple[Trip, ...]]((), "turn")
DECLARED = Fact[Mapping[str, str]]({}, "phase")

LOST_POINTS = Fact[tuple[tuple[str, int], ...]](())
"""Airmobile Points: each one's side, and the first turn without it."""

Loads = frozenset[tuple[Hashable, Number]]


def is_heavy_drop(unit: Piece) -> bool:
    return is_a(unit, "vdv") and not (on_foot(unit) or is_a(unit, "hq"))


def lose_airmobile_point(rule: WarRule, state: State, side: str) -> None:
    """One that is lost in mid-turn has been used already."""
    state[LOST_POINTS] += ((side, state.moment.turn + (state.moment.phase not in OPENING_PHASES)),)


def sharings(loads: Iterable[Mapping[Any, Number]], room: Callable[[Any], Number]) -> set[Loads]:
    """Every way to put each load in one of the holds that it may use, with none overfull."""
    ways: set[Loads] = {frozenset()}
    for options in loads:
        ways = {
            frozenset((dict(way) | {hold: total}).items())
            for way in ways
            for hold, weight in options.items()
            if (total := dict(way).get(hold, 0) + weight) <= room(hold)
        }
    return ways


class Transport(PieceThenPlace):
    """An action's `option` is its means. With none, it goes by the one declared, or else by any that has room."""

    id = "transport"
    faults = ("transport.not-allowed", "transport.over-limit", "transport.port-full")
    rethought_until = "phase"

    def prepare(self) -> None:
        self.marches = self.book[Marches]

    def lift(self, state: State, side: str) -> Lift:
        return state.remember(
            ("lift", side), lambda: Lift(self, state, side, self.book[Zones].front(state, side))
        )

    def limit(self, state: State, mode: str, side: str) -> int:
        if mode != AIRMOBILE:
            return LIMITS[mode][side]
        lost = sum(whose == side and turn <= state.moment.turn for whose, turn in state[LOST_POINTS])
        points = max(self.terms.airmobile.get(side, 0) - lost, 0)
        return math.ceil(points / 2) if self.book[Weather].now(state) == "overcast" else points

    def weight(self, state: State, unit: Piece, mode: str) -> Number:
        if mode == AIRMOBILE and is_a(unit, "airmobile") and not self.book[Logistics].is_out(state, unit):
            return 0
        if is_a(unit, "vdv") and mode == PARADROP and (is_a(unit, "hq") or not on_foot(unit)):
            # Two motorised regiments and a headquarters fill the aircraft [3.3.3].
            return 0 if is_a(unit, "hq") else Fraction(LIMITS[PARADROP][NON_ALLIED], 2)
        return (
            2
            if is_a(unit, "vdv") and not on_foot(unit) and mode != SEA_TRANSPORT
            else unit.number("stacking")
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
        allowance = self.marches.journey(state, unit).allowance
        return state.remember(("carried", unit.id), lambda: self.marches.mover(state, unit, allowance))

    def _modes(self, state: State, unit: Piece) -> list[str]:
        """Those that its kind of unit and its side have."""
        side = state.position.side(unit)
        modes = (mode for mode in MODES if can_use(unit, mode))
        return [mode for mode in modes if self.limit(state, mode, side) or not self.weight(state, unit, mode)]

    def _why_not(self, state: State, unit: Piece, mode: str, to: Place) -> str:
        start, lift = self.marches.start(state, unit), self.lift(state, state.position.side(unit))
        assert start
        if harm(state, unit) == 2 and mode != AIR_TRANSPORT:
            return "it is under a Strike 2 marker"
        return self.grounded(state, mode) or lift.objection(mode, self._mover(state, unit), start, to)

    # Judging a trip, from where the unit began the segment.

    def judge(self, state: State, unit: Piece, to: Place, declared: str) -> tuple[Trip, Finding]:
        return state.remember(("trip", unit.id, to, declared), lambda: self._judge(state, unit, to, declared))

    def _judge(self, state: State, unit: Piece, to: Place, declared: str) -> tuple[Trip, Finding]:
        side, start, earlier = (
            state.position.side(unit),
            self.marches.start(state, unit),
            self.trip_of(state, unit),
        )
        assert start
        modes = [declared] if declared else self._modes(state, unit)
        weights = {m: self.weight(state, unit, m) for m in modes if not self._why_not(state, unit, m, to)}
        trip, words = (
            Trip(unit.id, side, state.moment.phase, weights),
            f"{unit.name}, {self.at(start)} to {self.at(to)}",
        )
        if list(weights) == [SEA_TRANSPORT]:
            trip = trip._replace(ports=tuple(self.lift(state, side).ports_for(self._mover(state, unit), to)))
        if weights:
            others = [each for each in state[TRIPS] if each != earlier]
            finding = self._load(state, unit, trip, others, words, declared)
            if not finding.is_fault:
                finding = self._unload(state, trip, others, words) or finding
        else:
            mode = declared or next(iter(earlier.weights if earlier else modes), SEA_TRANSPORT)
            message = f"{words}, may not go by {WORDS[mode]}: {self._why_not(state, unit, mode, to)}."
            by_map = any(place.hex and state.world.site(place).reconstructed for place in (start, to))
            stand_in = by_map and not self.grounded(state, mode)
            finding = illegal("transport.not-allowed", message, rule=RULES[mode], reconstructed=stand_in)
        subject = "move", unit.id, state.moment
        return trip, replace(finding, pieces=(unit,), places=(to,), route=(start, to), subject=subject)

    def _sharings(self, state: State, side: str, trips: Iterable[Trip]) -> set[Loads]:
        """Airmobile points last a turn, and the other limits a segment."""
        loads = tuple(
            tuple(
                ((mode, "" if mode == AIRMOBILE else trip.phase), weight)
                for mode, weight in trip.weights.items()
            )
            for trip in trips
            if trip.side == side and trip.weights
        )
        return state.remember(
            ("loads", side, loads),
            lambda: sharings(map(dict, loads), lambda hold: self.limit(state, hold[0], side)),
        )

    def _used(self, state: State, side: str, trips: Iterable[Trip], mode: str) -> Number:
        """The least that can have gone by one means."""
        hold = mode, "" if mode == AIRMOBILE else state.moment.phase
        return min((dict(way).get(hold, 0) for way in self._sharings(state, side, trips)), default=0)

    def _load(
        self, state: State, unit: Piece, trip: Trip, others: list[Trip], words: str, declared: str
    ) -> Finding:
        side = trip.side
        heavy = [t for t in (*others, trip) if list(t.weights) == [PARADROP] and is_heavy_drop(state[t.unit])]
        if trip in heavy[HEAVY_DROPS:]:
            message = (
                f"{words}, makes {len(heavy)} motorised regiments dropped this turn; {HEAVY_DROPS} may be."
            )
            return illegal("transport.over-limit", message, rule="3.3.3")
        totals = {
            mode: self._used(state, side, others, mode) + weight for mode, weight in trip.weights.items()
        }
        if roomy := [mode for mode, total in totals.items() if total <= self.limit(state, mode, side)]:
            message = f"{words}, by {listed((WORDS[mode] for mode in roomy), 'or')}."
            if roomy == [PARADROP] and not declared:
                return unchecked(
                    "transport.unknown", f"{message} I saw no paradrop roll.", rule=RULES[PARADROP]
                )
            return legal("transport.legal", message, rule=RULES[roomy[0]])
        mode, total = next(iter(totals.items()))
        load = f"{spell(total)} stacking points by {WORDS[mode]} in this {'turn' if mode == AIRMOBILE else 'segment'}"
        message = f"{words}, makes {load}, and the limit is {self.limit(state, mode, side)}."
        if f"{side}-supply" in state[UNEXPLAINED] and totals.get(
            AIRMOBILE, math.inf
        ) <= self.terms.airmobile.get(side, 0):
            message += (
                " Supply Points that I could not account for may have bought back those that were lost."
            )
            return unchecked("transport.unknown", message, rule="S27.9.3.3")
        if side == ALLIED and self._has_had_letters(state) and list(totals) != [PARADROP]:
            message += " Reinforcements raise it, by a schedule that I lack."
            return unchecked("transport.unknown", message, rule=RULES[mode])
        return illegal(
            "transport.over-limit", message, rule=RULES[mode], reconstructed=unit.counter.reconstructed
        )

    def _has_had_letters(self, state: State) -> bool:
        """Whether any of the US schedule can have come. Three campaigns start with some of it."""
        lettered = (line for line in self.book.scenario.placements if line.note.startswith("Letter"))
        return self.terms.campaign and (state.moment.turn > 1 or any(line.at_start for line in lettered))

    def _unload(self, state: State, trip: Trip, others: list[Trip], words: str) -> Finding | None:
        """A drag does not show the port, so there need only be some way to share the turn's landings among them."""
        landings = (dict.fromkeys(t.ports, t.weights[SEA_TRANSPORT]) for t in (*others, trip) if t.ports)
        if not trip.ports or sharings(landings, self.lift(state, trip.side).capacity):
            return None
        full = f"has no room to land in {listed(map(self.at, trip.ports), 'or')}"
        message = f"{words}, {full}: a port or beachhead takes {PORT_CAPACITY} stacking points a turn, less its damage."
        return illegal("transport.port-full", message, rule="S8.5.7", reconstructed=True)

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
        if faulted or not self._sharings(state, trip.side, [*others, trip]):
            trip = trip._replace(weights={}, ports=())
        if not faulted:
            state.say(finding)
        state[TRIPS] = (*others, trip)
        state[JOURNEYS] = {**state[JOURNEYS], unit.id: replace(journey, faulted=faulted)}
        state[CARRIED] |= {unit.id}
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
                    used = self._used(state, side, state[TRIPS], mode)
                    if used + self.weight(state, unit, mode) <= self.limit(state, mode, side):
                        yield Action(self.id, Form.DRAG, (unit.id,), option=mode)

    def places(self, state: State, action: Action) -> Iterator[Place]:
        unit = self.theatre.grounded(state[action.piece])
        places = (
            self.theatre.where("hex, area")
            - self.campaign.closed_to(state.position.side(unit))
            - {unit.place}
        )
        yield from (place for place in sorted(places) if not self._why_not(state, unit, action.option, place))

    def fits(self, state: State, seen: Action) -> bool:
        if not self.marches.is_a_move(state, seen) or self.book.verbs["sail"].fits(state, seen):
            return False
        unit, to = self.marches.ends(state, seen)
        has_sailed = unit.id in state[CARRIED] and unit.id not in state[JOURNEYS]
        if has_sailed or to == self.marches.start(state, unit):
            return False
        if unit.id in state[DECLARED]:
            return True
        if self.trip_of(state, unit):
            # If it could have walked there, the trip was only a slip of the hand.
            return self.marches.journey(state, unit).faulted or not self.marches.can_walk(state, unit, to)
        if self.marches.journey(state, unit).faulted or self.marches.can_walk(state, unit, to):
            return False
        return any(not self._why_not(state, unit, mode, to) for mode in self._modes(state, unit))

    def _means(self, state: State, action: Action) -> str:
        return action.option or state[DECLARED].get(action.piece, "")

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit, to = self.marches.ends(state, action)
        yield from self.against(state, unit, to, self._means(state, action))
        if unit.id in state[JOURNEYS] and not self._means(state, action):
            yield silent(unlikely=AFTER_A_DRAG)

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

    def takes_something(self, state: State, action: Action) -> bool:
        return self.marches.takes_something(state, action)

    def words(self, state: State, action: Action) -> str:
        where = f" to {self.at(action.place)}" if action.place else ""
        return f"move {state[action.piece].name} by {WORDS.get(action.option, 'air or sea')}{where}"

    def corrected(self, state: State, piece: Piece) -> None:
        state[DECLARED] = {id_: mode for id_, mode in state[DECLARED].items() if id_ != piece.id}


class Means(Verb, WarRule):
    """A player says how a unit travels, before or after the drag."""

    id = "name-transport"
    forms: ClassVar[Collection[Form]] = (Form.PRESS,)
    buttons: Collection[str] = (AIRMOBILE, AIR_TRANSPORT, SEA_TRANSPORT)
    routine = True

    def fits(self, state: State, seen: Action) -> bool:
        return bool(
            seen.pieces
            and (self.arrival_turn(state) or self.book[Marches].may_move(state, state[seen.piece]))
        )

    def moved(self, state: State, action: Action) -> tuple[Piece, Place] | None:
        """The unit and where it is, if it has made its trip already."""
        unit = self.theatre.grounded(state[action.piece])
        gone = unit.id in state[JOURNEYS] and unit.place != self.book[Marches].start(state, unit)
        return (unit, unit.place) if gone and unit.place and unit.on_map else None

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if moved := self.moved(state, action):
            for finding in self.book[Transport].against(state, *moved, action.option):
                yield replace(finding, cause=Cause((Marches.id, Transport.id), action.pieces))

    def perform(self, state: State, action: Action) -> None:
        if moved := self.moved(state, action):
            self.book[Transport].carry(state, *moved, action.option)
        state[DECLARED] = {**state[DECLARED], action.piece: action.option}


class UnsaidMeans(Means):
    """A unit was only dragged, and a roll shows that it flew or sailed."""

    id = "unsaid-transport"
    forms = ()
    buttons = ()
    unseen = Leeway(price=-3.5)
    unseen_before = ("fire-flak", "detect-flight", "escort-with-points", "roll-contested-move")

    def guesses(self, state: State) -> Iterator[Action]:
        id_ = state[LAST_MOVED]
        moved = (
            id_ in state[JOURNEYS]
            and id_ not in state[DECLARED]
            and self.moved(state, self.action(state[id_]))
        )
        trip = moved and self.book[Transport].trip_of(state, moved[0])
        if moved and not (trip and len(trip.weights) == 1):
            modes = self.book[Transport].judge(state, *moved, "")[0].weights
            yield from (Action(self.id, Form.NONE, (id_,), option=mode) for mode in modes)

    def words(self, state: State, action: Action) -> str:
        return f"move {state[action.piece].name} by {WORDS[action.option]}"
