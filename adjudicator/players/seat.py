"""One side's place at the table: what it may know, and what it may do."""

from collections.abc import Iterator
from functools import cached_property
from typing import Protocol

from adjudicator.engine.actions import END_PHASE, NEXT_PHASE, Action
from adjudicator.engine.findings import Finding, Owed
from adjudicator.engine.state import State
from adjudicator.rules.attacks import Attack
from adjudicator.rules.combat_roll import CombatRoll
from adjudicator.rules.mandatory import MandatoryAttacks


def in_order(action: Action) -> tuple[object, ...]:
    """Sorts actions, so that a seed gives the same game whatever order the rules list them in."""
    place = action.place.id if action.place else ""
    return action.verb, action.form, action.pieces, place, action.option, action.amount or 0, action.dice


def side_of(state: State, action: Action) -> str:
    return state.book.verbs[action.verb].side_of(state, action)


def whole_actions(state: State, action: Action) -> Iterator[Action]:
    """Every way to finish an action that is chosen in steps."""
    choices = state.book.verbs[action.verb].choices(state, action)
    if choices is None:
        yield action
    for choice in choices or ():
        yield from whole_actions(state, choice)


class Seat:
    """A player has nothing but this. The rules tell it what is allowed, as they would tell a person."""

    def __init__(self, state: State, side: str, urged: bool = False) -> None:
        self._state, self.side, self.moment, self._urged = state, side, state.moment, urged
        self.verbs_seen: set[str] = set()
        """Those of its offers, if the player has asked for them."""

    @cached_property
    def view(self) -> State:
        return self._state.view(self.side)

    @property
    def duty(self) -> Owed | None:
        """What must be done before anything else."""
        return self._state.pressing

    @cached_property
    def offers(self) -> list[Action]:
        """The first step of each thing that this side might do. `allows` has the last word."""
        return self.offers_but("")

    def offers_but(self, left_out: str) -> list[Action]:
        """Without one verb's, for a player that has its plans for that already."""
        return sorted(dict.fromkeys(self.unsorted_offers(left_out)), key=in_order)

    def unsorted_offers(self, left_out: str = "") -> list[Action]:
        state, duty, own = self._state, self.duty, []
        is_all_ours, ours = duty and duty.side == self.side, ("", self.side)
        for verb in state.open_verbs():
            if verb.id not in (END_PHASE, left_out):
                for offer in verb.offers(state):
                    if is_all_ours or verb.side_of(state, offer) in ours:
                        own.append(offer)
        self.verbs_seen.update([offer.verb for offer in own])
        return own

    def still_offers(self, offer: Action) -> bool:
        """For a plan that was made earlier in the phase."""
        return offer in self._state.book.verbs[offer.verb].offers(self._state)

    def has_steps(self, action: Action) -> bool:
        return self._state.has_steps(action)

    def choices(self, action: Action) -> list[Action]:
        """The next step of an action that has one."""
        return list(self._state.book.verbs[action.verb].choices(self._state, action) or ())

    def allows(self, action: Action) -> bool:
        return self._state.barred(action) is None

    def why_not_attack(self, aim: Action) -> Finding | None:
        """Also what would stop its roll and could not be put right after declaring it, such as hopeless odds."""
        state, combat = self._state, self._state.game.rules.combat
        if (objection := state.barred(aim)) or not (combat and aim.place):
            return objection
        if any(
            unit.hidden or unit.untried
            for unit in (*map(state.__getitem__, aim.pieces), *state.position.units_at(aim.place))
        ):
            return None
        attack, roll = state.book.find(Attack), state.book.find(CombatRoll)
        if not (
            attack and roll and (combat.mandatory or combat.overrun or combat.below_table == "forbidden")
        ):
            return None
        after = state.force(aim)
        rolled = roll.action(*attack.attackers(after, aim.place, aim.pieces), place=aim.place)
        found = [each for each in roll.objections(after, rolled) if each.is_fault]
        if mandatory := state.book.find(MandatoryAttacks):
            found += mandatory.forbids(after, rolled)
        return next(iter(found), None)

    @cached_property
    def unfinished(self) -> Finding | None:
        """Why the phase may not end yet."""
        return self._state.barred(NEXT_PHASE)

    @cached_property
    def may_stop(self) -> bool:
        """In a phase of both sides, it may leave things for later until it is `urged`."""
        state, duty = self._state, self.duty
        if duty and END_PHASE not in duty.verbs:
            return False
        return not (self._urged or state.to_act == self.side) or self.unfinished is None


class Player(Protocol):
    def choose(self, seat: Seat) -> Action | None:
        """A whole action that the seat allows, with no dice. None if it has no more to do in this phase."""
