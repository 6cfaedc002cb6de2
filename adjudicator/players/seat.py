"""One side's place at the table: what it may know, and what it may do."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Protocol

from adjudicator.engine.actions import END_PHASE, NEXT_PHASE, Action
from adjudicator.engine.findings import Finding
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
        self.book = state.book
        self.duty = state.pressing
        """What must be done before anything else."""
        self._owns_all = self.duty is not None and self.duty.side == side
        self._view: State | None = None
        self.verbs_seen: set[str] = set()
        """Those of its offers, if the player has asked for them."""

    @property
    def view(self) -> State:
        if self._view is None:
            self._view = self._state.view(self.side)
        return self._view

    @cached_property
    def offers(self) -> list[Action]:
        """The first step of each thing that this side might do. `allows` has the last word."""
        return self.offers_but("")

    def offers_but(self, left_out: str) -> list[Action]:
        """Without one verb's, for a player that has its plans for that already."""
        offers = (offer for verb in self.verbs if verb != left_out for offer in self.anyones_offers(verb))
        return sorted(filter(self.owns, dict.fromkeys(offers)), key=in_order)

    @property
    def verbs(self) -> list[str]:
        """Those that may have something to offer, besides ending the phase."""
        verbs = [*self._state.open_verbs()]
        if END_PHASE in verbs:
            verbs.remove(END_PHASE)
        return verbs

    def anyones_offers(self, verb: str) -> list[Action]:
        """One verb's, if it offers this side anything, in no set order. It `owns` only some."""
        offers = [*self.book.verbs[verb].offers(self._state)]
        if not (offers and any(map(self.owns, offers))):
            return []
        self.verbs_seen.add(verb)
        return offers

    def owns(self, offer: Action) -> bool:
        state = self._state
        return self._owns_all or state.book.verbs[offer.verb].side_of(state, offer) in ("", self.side)

    def still_offers(self, offer: Action) -> bool:
        """For a plan that was made earlier in the phase."""
        return offer in self._state.book.verbs[offer.verb].offers(self._state)

    def has_steps(self, action: Action) -> bool:
        return self._state.has_steps(action)

    def choices(self, action: Action) -> list[Action]:
        """The next step of an action that has one."""
        return list(self.next_steps(action) or ())

    def next_steps(self, action: Action) -> Iterable[Action] | None:
        """As its verb gives them: None if it is whole."""
        return self._state.book.verbs[action.verb].choices(self._state, action)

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

    @property
    def unfinished(self) -> Finding | None:
        """Why the phase may not end yet."""
        return self._state.barred(NEXT_PHASE)

    @property
    def may_stop(self) -> bool:
        """In a phase of both sides, it may leave things for later until it is `urged`."""
        state, duty = self._state, self.duty
        if duty and END_PHASE not in duty.verbs:
            return False
        return not (self._urged or state.to_act == self.side) or self.unfinished is None


class Player(Protocol):
    def choose(self, seat: Seat) -> Action | None:
        """A whole action that the seat allows, with no dice. None if it has no more to do in this phase."""
