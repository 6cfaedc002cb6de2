"""Overruns: attacks that are made during movement, and paid for in movement points."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, illegal, names, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.rules import Leeway, Passage, Rule, Verb
from adjudicator.engine.state import Fact, State
from adjudicator.rules.conditions import holds
from adjudicator.rules.journey import Journey
from adjudicator.rules.movement import Movement
from adjudicator.rules.mover import Start, Way
from adjudicator.rules.scene import Informant, Scene, States
from adjudicator.rules.search import as_points, as_price
from adjudicator.rules.travel import JOURNEYS, Leg
from wargame.combat_settings import Overrun
from wargame.condition_words import condition_words
from wargame.game import Game
from wargame.places import Place
from wargame.values import Number, spell
from wargame.wording import counted


class Thrust(NamedTuple):
    """A unit's latest overrun."""

    start: Place
    target: Place
    made: int
    """How many it has made in this phase."""
    entered: bool = False
    failed: bool = False
    """Whether the hex was still held when play went on, so that nothing that empties it later helps."""


THRUSTS = Fact[Mapping[str, Thrust]]({}, "phase")
SETTLED = Fact[Mapping[str, Journey]]({}, "phase")
"""Each unit's move up to its last overrun, or the last hex where it took something."""


class Overruns(Verb, Informant):
    """Its verb is the step into the emptied hex, which no zone of control prevents."""

    id = "press-on"
    forms = (Form.DRAG,)
    faults: ClassVar[Sequence[str]] = ("move.after-overrun",)
    routine = True
    rethought_until = "phase"
    unseen = Leeway()
    unseen_before = (Movement.id,)
    rules: Overrun | None = None

    @classmethod
    def of(cls, book: Rulebook) -> "Overruns":
        """In a game that has none, one by which they are never made."""
        return book.find(cls) or cls()

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        combat = game.rules.combat
        return bool(combat and combat.overrun)

    def prepare(self) -> None:
        self.rules = self.game.rules.combat.overrun if self.game.rules.combat else None
        self.movement = self.book[Movement]

    def are_made(self, state: State) -> bool:
        """Whether an attack in this phase is an overrun."""
        return self.rules is not None and "movement" in state.phase.does and "combat" not in state.phase.does

    def states(self) -> States:
        return {
            "overrunning": lambda state, unit, _: (
                self.are_made(state) and state.position.side(unit) == state.side
            )
        }

    def is_halted(self, state: State, unit: Piece) -> bool:
        """By an overrun that did not empty the hex, or that threw it back."""
        thrust = state[THRUSTS].get(unit.id)
        if thrust is None or thrust.entered:
            return False
        position = state.position
        held = any(position.side(each) != position.side(unit) for each in position.units_at(thrust.target))
        thrown_back = unit.place != self.movement.journey(state, unit).next_starts[0].place
        return thrust.failed or thrown_back or (held and unit.place == thrust.start)

    def journey(self, state: State, unit: Piece) -> Journey:
        """Its move so far, by the cheapest way: hexes that it was dropped in for nothing may have been slips."""
        dragged = self.movement.journey(state, unit)
        if not (unit.place and dragged.stops[1:]) or dragged.faulted:
            return dragged
        settled = state[SETTLED].get(unit.id) or replace(dragged, way=Way((), 0), stops=())
        if not settled.arriving and any(start.place == unit.place for start in settled.next_starts):
            return settled
        way = settled.leg(self.movement.mover(state, unit, settled.allowance), unit.place)
        return settled.after(way) if way and way.price < dragged.way.price else dragged

    def passed(self, state: State, passage: Passage) -> None:
        unit, rules = passage.unit, self.book.having(Rule.would_take)
        if unit.id in state[JOURNEYS] and any(rule.would_take(state, unit, passage.end) for rule in rules):
            self._settle(state, unit)

    def _settle(self, state: State, unit: Piece) -> None:
        state[SETTLED] = {**state[SETTLED], unit.id: state[JOURNEYS][unit.id]}

    def faults_in(self, state: State, attackers: Sequence[Piece], target: Place) -> Iterator[Finding]:
        """An attack during movement that is no legal overrun is an attack in the wrong phase."""
        assert self.rules
        where, scene = state.world.title(target), Scene.of_attack(state, attackers, target)

        def fault(units: Sequence[Piece], why: str) -> Finding:
            message = f"{names(units)} may not overrun {where}: {why}."
            return illegal(
                "combat.wrong-phase",
                message,
                rule=self.game.rules.number_of("overrun"),
                pieces=tuple(units),
                places=(target, *places_of(units)),
            )

        if self.rules.one_stack and places_of(attackers)[1:]:
            yield fault(attackers, "an overrun is made from one hex")
        for unit in attackers:
            assert unit.place
            journey, thrust = self.journey(state, unit), state[THRUSTS].get(unit.id)
            toll = self.movement.ground(state, unit).toll(unit.place, target)
            left = journey.allowance.value - _spent(journey)
            if holds(state, self.rules.when, scene._replace(unit=unit, place=unit.place)) is False:
                yield fault([unit], f"that is allowed only {condition_words(self.game, self.rules.when)}")
            elif not self.movement.may_move(state, unit) or any(
                each.is_fault for each in self.movement.restricted(state, unit)
            ):
                yield fault([unit], "it may not move")
            elif journey.mode:
                yield fault([unit], f"it moves by {self.movement.rules.modes[journey.mode].name}")
            elif toll is None or target not in state.world.neighbours(unit.place):
                yield fault([unit], "it cannot enter that hex")
            elif self.is_halted(state, unit):
                yield fault([unit], "its last overrun ended its move")
            elif thrust and self.rules.limit and thrust.made >= self.rules.limit:
                yield fault([unit], f"it may make {counted(self.rules.limit, 'overrun')} in a phase")
            elif self.rules.cost + toll.cost > left and not journey.faulted:
                needs = f"{spell(self.rules.cost)} {self.movement.rules.points} and {spell(toll.cost)} for the hex"
                yield fault([unit], f"that takes {needs}, and it has {spell(left)} left")

    def pay(self, state: State, attackers: Sequence[Piece], target: Place) -> None:
        assert self.rules
        thrusts = {
            id_: thrust._replace(failed=self.is_halted(state, state[id_]))
            for id_, thrust in state[THRUSTS].items()
        }
        for unit in attackers:
            assert unit.place
            journey = replace(self.journey(state, unit), others=())
            if len(journey.way.route) > 1:
                way = Way(journey.way.route, journey.way.price + as_price(self.rules.cost))
                journey = replace(journey, way=way)
            else:
                start = Start(unit.place, _spent(journey) + self.rules.cost, walked_in=True)
                journey = replace(journey, starts=(start,))
            state[JOURNEYS] = {**state[JOURNEYS], unit.id: journey}
            self._settle(state, unit)
            made = thrusts[unit.id].made if unit.id in thrusts else 0
            thrusts[unit.id] = Thrust(unit.place, target, made + 1)
        state[THRUSTS] = thrusts

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        if action.verb == Movement.id and action.piece in state[THRUSTS]:
            unit, target = state[action.piece], state[THRUSTS][action.piece].target
            journey, to = self.movement.journey(state, unit), action.place
            # A move that has no legal route has a ruling of its own.
            if to and self.is_halted(state, unit) and self.movement.leg(state, unit, journey, to).way:
                message = f"{unit.name} moved on, but its overrun of {state.world.title(target)} had ended its move."
                yield illegal("move.after-overrun", message, pieces=(unit,), places=(target,))

    def corrected(self, state: State, piece: Piece) -> None:
        state.drop(THRUSTS, piece.id)
        state.drop(SETTLED, piece.id)

    # The verb.

    def offers(self, state: State) -> Iterator[Action]:
        for id_, thrust in state[THRUSTS].items():
            if state[id_].place == thrust.start and not (thrust.entered or self.is_halted(state, state[id_])):
                yield self.action(state[id_], place=thrust.target)

    def fits(self, state: State, seen: Action) -> bool:
        return any((each.pieces, each.place) == (seen.pieces, seen.place) for each in self.offers(state))

    def perform(self, state: State, action: Action) -> None:
        unit, thrust = state[action.piece], state[THRUSTS][action.piece]
        journey = self.movement.journey(state, unit)
        mover = self.movement.mover(state, unit, journey.allowance)
        toll = mover.ground.toll(thrust.start, thrust.target)
        way = Way((thrust.start, thrust.target), as_price(_spent(journey) + (toll.cost if toll else 0)))
        state[THRUSTS] = {**state[THRUSTS], unit.id: thrust._replace(entered=True)}
        self.movement.travel(state, Leg(journey, mover, way), thrust.target)
        self._settle(state, unit)

    def words(self, state: State, action: Action) -> str:
        return f"press on into {state.world.title(state[THRUSTS][action.piece].target)} with {state[action.piece].name}"


def _spent(journey: Journey) -> Number:
    return min((start.cost for start in journey.next_starts), default=as_points(journey.way.price))
