"""Plays any game by its `actions()`, and knows no game."""

import random
from typing import NamedTuple

from adjudicator.engine.actions import END_PHASE, NEVER_MIND, Action, Form
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.state import CHANCE, State
from adjudicator.referee.rulesets import rules_of

MOST_ACTIONS = 40_000


class Turn(NamedTuple):
    """One whole action."""

    before: State
    action: Action
    after: State
    side: str
    """Who decided on it."""


def start(game, scenario="", options=None):
    return Rulebook(game, rules_of(game), scenario, options).start()


def choose(state, rng, patience=12):
    """Each kind of action is as likely as another, but a phase lasts about `patience` choices, and units close in."""
    actions = state.actions()
    assert actions, f"a dead end: {state.prompt}"
    if state.to_act == CHANCE:
        return rng.choice(actions)
    actions = [action for action in actions if action != NEVER_MIND] or actions
    kinds = {}
    for action in actions:
        kinds.setdefault((action.verb, action.form), []).append(action)
    weights = [_weight(verb, form, len(each), patience) for (verb, form), each in kinds.items()]
    (kind,) = rng.choices(list(kinds.values()), weights)
    few = rng.sample(kind, min(len(kind), 6))
    if few[0].form is Form.AIM:
        return max(few, key=lambda action: len(action.pieces))
    return min(few, key=lambda action: _distance_to_enemy(state, action))


def _weight(verb, form, count, patience):
    if verb == END_PHASE or form is Form.CANCEL:
        return 1 / patience
    return min(count, 8) / 2 if form is Form.DRAG else 1


def _distance_to_enemy(state, action):
    place, position = action.place, state.position
    if not (place and place.hex and action.piece in position):
        return 0
    enemies = state.remember(
        ("enemy hexes", side := position.side(state[action.piece])),
        lambda: (
            {unit.place.hex for unit in position.enemies(side) if unit.place.board == place.board} - {None}
        ),
    )
    return min(map(place.hex.distance, enemies), default=0)


def play(state, seed, last_turn=None, patience=12):
    """The whole actions of a game, to its end or to the end of a turn."""
    rng, before, side = random.Random(seed), state, ""
    for _ in range(MOST_ACTIONS):
        if state.is_over or (last_turn is not None and state.moment.turn > last_turn):
            return
        action = choose(state, rng, patience)
        if not state.chosen:
            before, side = state, state.book.verbs[action.verb].side_of(state, action) or state.to_act
        state = state.apply(action)
        if not state.chosen and action != NEVER_MIND:
            yield Turn(before, action, state, side)
    raise AssertionError(f"the game does not end: {state.prompt}")
