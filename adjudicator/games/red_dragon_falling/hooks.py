"""What this game's rules have in common: play is a run of actions, and each rule may mind one beginning."""

from collections.abc import Callable, Iterable
from typing import ClassVar, cast

from adjudicator.engine.actions import HANDLING, Action, Form
from adjudicator.engine.hints import Hints
from adjudicator.engine.rules import Rule, Verb
from adjudicator.engine.state import State


class DragonRule(Rule):
    def action_begins(self, state: State, side: str) -> None:
        """A side begins an action, so the one before is over."""

    def side_passes(self, state: State, side: str) -> None: ...

    def awaits_die(self, state: State, by: str) -> bool:
        """Whether a plain die in that side's log must be for this."""
        return self.holds_up_turn(state)

    def holds_up_turn(self, state: State) -> bool:
        """Whether an action that is paid for is still to be rolled for."""
        return False


def rules_with(state: State, hook: Callable[..., object]) -> list[DragonRule]:
    return cast(list[DragonRule], state.book.having(hook))


def is_turn_held_up(state: State) -> bool:
    return any(rule.holds_up_turn(state) for rule in rules_with(state, DragonRule.holds_up_turn))


class DragonVerb(DragonRule, Verb):
    nudged_within: ClassVar[int | None] = 0
    in_setup: ClassVar[bool] = False
    """Whether its pieces may be handled during the set-up."""

    def actor(self, state: State, action: Action) -> str:
        """The side that begins an action by this; empty if it begins none."""
        return ""

    def passer(self, state: State, action: Action) -> str:
        """The side that passes by this."""
        return ""

    def plain_rolls(self, action: Action) -> int:
        """How many of the plain rolls that are waiting it uses."""
        return 0

    def meanings(self, state: State, seen: Action) -> Iterable[Action]:
        if state.result or (not state.moment.turn and seen.form in HANDLING and not self.in_setup):
            return ()
        return self.readings(state, seen)

    def readings(self, state: State, seen: Action) -> Iterable[Action]:
        """Its meanings while the game is on."""
        return super().meanings(state, seen)


def actor_of(state: State, action: Action) -> str:
    verb = state.book.verbs[action.verb]
    return verb.actor(state, action) if isinstance(verb, DragonVerb) else ""


def passer_of(state: State, action: Action) -> str:
    verb = state.book.verbs[action.verb]
    return verb.passer(state, action) if isinstance(verb, DragonVerb) else ""


def rolled_together(hints: Hints) -> int:
    """How many dice came with the one that a guess is to account for, itself included."""
    return len(hints.next_signs[0].dice) if hints.next_signs and hints.sign.dice else 0


def is_plain(action: Action) -> bool:
    return action.form is Form.ROLL and not action.option
