"""The Advanced sequence, which has many steps to one press of the phase button."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import ClassVar

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, note, silent
from adjudicator.engine.rules import Otherwise
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.campaign import BY_HAND
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.rules.chart_rolls import RollOnChart
from adjudicator.rules.fights import PLANS
from wargame.sequence import SETUP


class Step(IntEnum):
    OPENING = 0
    ELECTRONIC_DETECTION = 1
    FIRST_SPECIAL_FORCES = 2
    SORTIES = 3
    AIR_SUPERIORITY = 4
    SEA_CONTROL = 5
    NAVAL_DETECTION_AND_MINES = 6
    SECOND_SPECIAL_FORCES = 7
    NUCLEAR_ATTACKS = 8
    MISSILES = 9
    AIR_STRIKES = 10
    NAVAL_BOMBARDMENT = 11
    COLLATERAL_DAMAGE = 12
    HEADQUARTERS_STRIKES = 13
    ARTILLERY_STRIKES = 14
    AERIAL_MINING = 15
    SECOND_SUPPLY = 16
    OVER = 17

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


STRIKE_PHASE = tuple(step for step in Step if Step.NUCLEAR_ATTACKS <= step <= Step.ARTILLERY_STRIKES)
BY_PLAYERS = "unchecked-procedure"
"""The verb of a roll for something that is done by hand."""

STEP = Fact(Step.OPENING, "phase")


def is_unread(action: Action) -> bool:
    """Whether it is a plain die that fits nothing."""
    return action.form is Form.ROLL and not action.option and action.verb in (Otherwise.id, BY_PLAYERS)


class Stepped(WarVerb):
    """A verb of some steps. Strict play is offered it only there; on a table the order is only remarked on."""

    steps: ClassVar[tuple[Step, ...]] = ()

    def is_pending(self, state: State) -> bool:
        """Whether strict play must use it before the step in hand can end."""
        return False

    def step_of(self, state: State, action: Action) -> Step | None:
        return self.steps[0] if len(self.steps) == 1 else None

    def out_of_step(self, state: State, action: Action) -> Iterator[Finding]:
        step = self.step_of(state, action)
        if step in self.book[Sequence].of_phase(state) and step is not None and step < state[STEP]:
            message = f"The step of {step!s} comes before that of {state[STEP]!s}, which has begun."
            yield note("sequence.out-of-step", message, rule="S3.0")

    def take_step(self, state: State, action: Action) -> None:
        if (step := self.step_of(state, action)) and step in self.book[Sequence].of_phase(state):
            state[STEP] = max(state[STEP], step)


class WarRoll(RollOnChart, Stepped):
    """A roll that has its own button."""

    plain_die: ClassVar[float | None] = None
    """How unlikely a plain die is to be for it, where one for nothing counts 6.5. None if it is never taken so."""

    def due(self, state: State) -> Iterable[Action]:
        """The rolls that a plain die may be."""
        return self.offers(state)

    def meanings(self, state: State, seen: Action) -> Iterable[Action]:
        if seen.option:
            return [seen] if self.fits(state, seen) else []
        rolls = self.due(state) if self.plain_die is not None and len(seen.dice) == 1 else ()
        return [roll._replace(dice=seen.dice, guessed=True, cues=seen.cues) for roll in rolls]

    def objections(self, state: State, action: Action) -> Iterable[Finding]:
        yield from self.out_of_step(state, action)
        if action.guessed and self.plain_die and self.cues.keys().isdisjoint(action.cues):
            yield silent(unlikely=self.plain_die)

    def perform(self, state: State, action: Action) -> None:
        # The die may have been for something else, so no fault may rest on it.
        state[BY_HAND] |= action.guessed and self.plain_die is not None
        self.take_step(state, action)
        super().perform(state, action)


class Sequence(WarVerb):
    """Its verb goes on to the next step that has anything in it, and shows on no table."""

    id = "next-step"

    def prepare(self) -> None:
        self._verbs = [verb for verb in self.book.verbs.values() if isinstance(verb, Stepped)]

    def of_phase(self, state: State) -> tuple[Step, ...]:
        if not self.terms.advanced:
            return ()
        if state.moment.phase == "initiative":
            return tuple(step for step in Step if Step.OPENING < step < Step.SECOND_SUPPLY)
        return (*STRIKE_PHASE, Step.SECOND_SUPPLY) if state.moment.phase == "reaction-combat" else ()

    def is_time_for(self, state: State, step: Step) -> bool:
        """On a table. Missiles and sea control also come before the game [17.4]."""
        before_the_game = state.moment.phase == SETUP and self.terms.advanced
        early = (Step.SEA_CONTROL, Step.NAVAL_DETECTION_AND_MINES, Step.MISSILES, Step.COLLATERAL_DAMAGE)
        return step in self.of_phase(state) or (before_the_game and step in early)

    def _in(self, step: Step) -> list[Stepped]:
        return [verb for verb in self._verbs if step in verb.steps]

    def _next(self, state: State) -> Step:
        return next((step for step in self.of_phase(state) if step > state[STEP]), Step.OVER)

    def offers(self, state: State) -> Iterator[Action]:
        is_open = self.of_phase(state) and state[STEP] < Step.OVER and not state[PLANS]
        # An attack at sea is rolled for as a strike is, and the Second Strike Phase waits for it.
        is_at_sea = not state[STEP] and "combat" in state.phase.does
        step = Step.AIR_STRIKES if is_at_sea else state[STEP]
        if is_open and not any(verb.is_pending(state) for verb in self._in(step)):
            yield self.action()

    def perform(self, state: State, action: Action) -> None:
        state[STEP] = self._next(state)
        while state[STEP] < Step.OVER and not any(any(verb.offers(state)) for verb in self._in(state[STEP])):
            state[STEP] = self._next(state)

    def owed(self, state: State) -> Iterator[Owed]:
        step = state[STEP]
        if self.of_phase(state) and step < Step.OVER and (step or state.moment.phase == "initiative"):
            verbs = (*(verb.id for verb in self._in(step)), self.id)
            yield Owed(
                "",
                f"go on with {step!s}" if step else "begin the air and naval steps",
                (),
                verbs,
                optional=True,
            )

    def side_of(self, state: State, action: Action) -> str:
        return ""

    def words(self, state: State, action: Action) -> str:
        return f"end the step of {state[STEP]!s}" if state[STEP] else "go on to the Advanced steps"
