"""Air defense fire at support whose attack is not declared yet, worked out once the target is known [S6.6, S24]."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, names, silent, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.flak import Flak
from adjudicator.games.next_war_poland.air.flights import AAA, DETECT, SAM, Flights, is_open
from adjudicator.games.next_war_poland.air.mission_rolls import MissionRoll
from adjudicator.games.next_war_poland.air.missions import EARLY_FIRE, MISSIONS, Mission
from adjudicator.games.next_war_poland.air.take_offs import TakeOffs
from adjudicator.games.next_war_poland.setting.campaign import BY_HAND
from adjudicator.games.next_war_poland.setting.verbs import WarVerb


class Fire(NamedTuple):
    roll: Action
    """Its `amount` is the mission's number."""
    fliers: tuple[Piece, ...]
    """As they then were. The players show a loss at once."""


UNPLACED = Fact[tuple[Fire, ...]]((), "phase")


class EarlyFire(WarVerb):
    id = EARLY_FIRE
    forms = (Form.ROLL,)
    buttons = (*Flak.buttons, DETECT, SAM, AAA)

    def meanings(self, state: State, seen: Action) -> Iterator[Action]:
        for mission in state[MISSIONS] if len(seen.dice) == 1 else ():
            if is_open(mission) and mission.place is None and self._is_at(state, mission, seen):
                yield seen._replace(pieces=seen.pieces or mission.pieces[:1], amount=mission.number)

    def _is_at(self, state: State, mission: Mission, seen: Action) -> bool:
        made = sum(fire.roll.amount == mission.number for fire in state[UNPLACED])
        if self.terms.advanced and seen.option:
            return seen.option in (DETECT, SAM, AAA) and seen.piece in mission.everyone
        if self.terms.advanced:
            # One roll to detect it, and SAMs and AAA at each aircraft.
            return made <= 2 * len(mission.everyone)
        is_due = made <= self.book[Flights].is_fired_at_start(state, mission)
        is_aimed = seen.option == self.book[Flak].button(mission) and seen.piece in ("", *mission.pieces)
        return is_due and (is_aimed or not seen.option)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if not action.option:
            yield silent(unlikely=slips.OCCASIONAL)

    def perform(self, state: State, action: Action) -> None:
        fliers = state[MISSIONS][action.amount or 0].everyone
        state[UNPLACED] += (Fire(action, tuple(state[id_] for id_ in fliers)),)

    def after(self, state: State, action: Action) -> None:
        for number in dict.fromkeys(fire.roll.amount or 0 for fire in state[UNPLACED]):
            if state[MISSIONS][number].place:
                fires = [fire for fire in state[UNPLACED] if fire.roll.amount == number]
                state[UNPLACED] = tuple(fire for fire in state[UNPLACED] if fire not in fires)
                self._work_out(state, fires)
                self.book[TakeOffs].follow_support(state)

    def _work_out(self, state: State, fires: list[Fire]) -> None:
        """From the fliers as they were, so that a loss which is already shown is not taken twice."""
        hurt = [(was, state[was.id]) for was in fires[0].fliers if self._has_lost(state, was)]
        for was, _ in hurt:
            state.put(was)
        for fire in fires:
            self._roll(state, fire.roll)
        for was, shown in hurt:
            if self._has_lost(state, was):
                continue
            state.put(shown)
            if not state[MISSIONS][fires[0].roll.amount or 0].loose:
                message = f"{was.name} took a loss that the air defense fire at it does not seem to give."
                state.say(unchecked("loss.unknown", message, rule="S6.6.1", pieces=(shown,)))

    def _has_lost(self, state: State, was: Piece) -> bool:
        return state[was.id].steps < was.steps or state.position.is_dead(state[was.id])

    def _roll(self, state: State, roll: Action) -> None:
        verbs = (verb for verb in self.book.showing_as(roll) if isinstance(verb, MissionRoll))
        meanings = (
            (verb, each) for verb in verbs for each in verb.meanings(state, roll._replace(verb=verb.id))
        )
        if not (found := next((pair for pair in meanings if pair[1].amount == roll.amount), None)):
            state[BY_HAND] = True
            state.say(self._unread(state, roll))
            return
        (verb, action), first = found, len(state.findings)
        verb.perform(state, action)
        cause = Cause((self.id,), roll.pieces, moment=state.moment)
        state.findings[first:] = [
            replace(each, cause=cause, subject=each.subject or (self.id, state.moment, action, each.message))
            for each in state.findings[first:]
        ]

    def _unread(self, state: State, roll: Action) -> Finding:
        pieces = tuple(state[id_] for id_ in roll.pieces)
        message = f"I take the {roll.total} for air defense fire at {names(pieces)}, and see no attack that it fits."
        return unchecked("air-defense.unknown", message, rule="S6.6", pieces=pieces)

    def unfinished(self, state: State) -> Iterator[Finding]:
        """With no combat roll to follow it, a plain die was that roll itself."""
        if any(not fire.roll.option for fire in state[UNPLACED]):
            yield silent(unlikely=slips.RULED_OUT)

    def end_phase(self, state: State) -> None:
        for fire in state[UNPLACED]:
            state.say(self._unread(state, fire.roll))

    def left_open(self, state: State) -> Iterator[Finding]:
        for roll, _ in state[UNPLACED]:
            yield self._unread(state, roll)
            if not roll.option and roll.by != self.side_of(state, roll):
                yield silent(unlikely=slips.RARE)

    def side_of(self, state: State, action: Action) -> str:
        return self.book[Flak].side_of(state, action)
