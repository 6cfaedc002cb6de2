"""What players may choose in a state, step by step, and why something else is not allowed."""

from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING

from adjudicator.engine.actions import NEVER_MIND, Action, Form
from adjudicator.engine.findings import Finding, illegal

if TYPE_CHECKING:
    from adjudicator.engine.state import State

BOTH, CHANCE, NOBODY = "both", "chance", "nobody"


def to_act(state: "State") -> str:
    if state.is_over:
        return NOBODY
    if chosen := state.chosen:
        verb = state.book.verbs[chosen.verb]
        return CHANCE if _rolls(state, chosen) else verb.side_of(state, chosen) or BOTH
    if duty := state.pressing:
        return CHANCE if duty.blind else duty.side or BOTH
    return state.side or BOTH


def prompt(state: "State") -> str:
    if state.is_over:
        return state.result or "The last turn is over."
    if chosen := state.chosen:
        return f"{'Roll' if _rolls(state, chosen) else 'Choose how'} to {state.words(chosen)}."
    if duty := state.pressing:
        return f"{state.player(duty.side)} is to {duty.what}."
    return f"{state.player(state.to_act)} is to go on with {state.when}."


def actions(state: "State") -> list[Action]:
    if state.is_over:
        return []
    if state.chosen and _rolls(state, state.chosen):
        return [action for action, _ in chances(state)]
    if state.chosen:
        steps = state.book.verbs[state.chosen.verb].choices(state, state.chosen) or ()
        return [*(action for action in steps if not state.barred(action)), NEVER_MIND]
    offers = (offer for verb in state.open_verbs() for offer in state.book.verbs[verb].offers(state))
    return [offer for offer in dict.fromkeys(offers) if not state.barred(offer)]


def chances(state: "State") -> list[tuple[Action, Fraction]]:
    if not state.chosen and state.to_act == CHANCE:
        draws = actions(state)
        return [(draw, Fraction(1, len(draws))) for draw in draws]
    if not (state.chosen and _rolls(state, state.chosen)):
        return []
    count = state.book.verbs[state.chosen.verb].dice_for(state, state.chosen)
    rolls = list(product(state.game.die.rolls, repeat=count))
    return [(state.chosen._replace(dice=dice), Fraction(1, len(rolls))) for dice in rolls]


def why_not(state: "State", action: Action) -> Finding | None:
    if state.chosen and action != NEVER_MIND and not _rolls(state, state.chosen):
        is_step = action in (state.book.verbs[state.chosen.verb].choices(state, state.chosen) or ())
        return state.barred(action) if is_step else _not_now(state)
    if state.chosen:
        return None if action in actions(state) else _not_now(state)
    verb = state.book.verbs.get(action.verb)
    if not verb or state.is_over or (action.pieces and action.piece not in state.position):
        return None if verb and action.form is Form.ADD and action in actions(state) else _not_now(state)
    if state.pressing and action.verb not in state.pressing.verbs:
        return _not_now(state)
    if verb.is_offered(state, action):
        return state.barred(action) or _bad_dice(state, action)
    whole = action in verb.meanings(state, action) and action.form in verb.forms
    return (state.barred(action) if whole else None) or _not_now(state)


def apply(state: "State", action: Action) -> "State":
    if objection := why_not(state, action):
        raise ValueError(objection.message)
    if action == NEVER_MIND or _rolls(state, action) or state.has_steps(action):
        after = state.draft()
        after.chosen = None if action == NEVER_MIND else action
        return after
    return state.force(action)


def _rolls(state: "State", action: Action) -> bool:
    """Whether it wants only its dice."""
    return action.form is Form.ROLL and not action.dice and not state.has_steps(action)


def _bad_dice(state: "State", action: Action) -> Finding | None:
    wanted = state.book.verbs[action.verb].dice_for(state, action) if action.form is Form.ROLL else 0
    sound = len(action.dice) == wanted and all(die in state.game.die.rolls for die in action.dice)
    return None if sound or not action.dice else illegal("action.not-now", "Those are not its dice.")


def _not_now(state: "State") -> Finding:
    return illegal("action.not-now", f"That cannot be done now. {state.prompt}")
