"""Plays any game by its `actions()`, and knows no game."""

import random
from itertools import filterfalse, islice

from adjudicator.engine.actions import END_PHASE, NEVER_MIND, Form
from adjudicator.engine.choices import CHANCE
from adjudicator.engine.findings import places_of
from adjudicator.engine.gambles import Gambles
from adjudicator.engine.rulebook import Rulebook
from adjudicator.players.game import Deed as Turn
from adjudicator.players.random_player import FEW, GAMBLE
from adjudicator.referee.rulesets import rules_of

MOST_ACTIONS = 40_000
LARGE_MAP = 1000
"""In places."""


def start(game, scenario="", options=None):
    return Rulebook(game, rules_of(game), scenario, options).start()


def doubled_range(state, side, place):
    """To the nearest enemy."""

    def enemies():
        places = places_of(state.position.enemies(side))
        return [(*each.hex, sum(each.hex)) for each in places if each.hex and each.board == place.board]

    (q, r), s = place.hex, sum(place.hex)
    held = state.remember(("enemies", side, place.board), enemies)
    return min([abs(q - a) + abs(r - b) + abs(s - c) for a, b, c in held], default=0)


def weight(kind, alike, patience):
    """Each kind is as likely as another, but drags are likelier, and a phase lasts about `patience` choices."""
    verb, form, is_gamble = kind
    if is_gamble:
        return GAMBLE
    if verb == END_PHASE or form is Form.CANCEL:
        return 1 / patience
    return min(len(alike), 8) / 2 if form is Form.DRAG else 1


def pick(state, actions, rng, patience):
    """A kind of action, and of a few of those the largest attack or the nearest to the enemy."""
    kinds = {}
    for action in actions:
        verb = state.book.verbs.get(action.verb)
        is_gamble = isinstance(verb, Gambles) and verb.is_gamble(state, action)
        kinds.setdefault((action.verb, action.form, is_gamble), []).append(action)
    weights = [weight(kind, alike, patience) for kind, alike in kinds.items()]
    alike = rng.choices([*kinds.values()], weights)[0] if len(kinds) > 1 else actions
    few = rng.sample(alike, min(len(alike), FEW)) if alike[1:] else alike
    if few[0].form is Form.AIM:
        return max(few, key=lambda action: len(action.pieces))

    def to_enemy(action):
        if not (action.place and action.place.hex and action.piece in state.position):
            return 0
        return doubled_range(state, state.position.side(state[action.piece]), action.place)

    return min(few, key=to_enemy)


def choose(state, rng, patience=12):
    """One step, from the engine's own list, so that a dead end in that list shows."""
    if len(state.world.places) > LARGE_MAP and (action := choose_then_judge(state, rng, patience)):
        return action
    actions = state.actions()
    assert actions, f"a dead end: {state.prompt}"
    if state.to_act == CHANCE:
        return rng.choice(actions)
    return pick(state, [action for action in actions if action != NEVER_MIND] or actions, rng, patience)


def choose_then_judge(state, rng, patience):
    """The same for a large map, where judging every offer is most of a game's time. None if none is allowed."""
    verbs, chosen = state.book.verbs, state.chosen
    if state.to_act == CHANCE:
        return None
    if chosen:
        offers = list(verbs[chosen.verb].choices(state, chosen))
        rng.shuffle(offers)
        offers = list(islice(filterfalse(state.barred, offers), 6))
    else:
        offers = [offer for verb in state.open_verbs() for offer in state.book.verbs[verb].offers(state)]
    while offers:
        if not state.barred(action := pick(state, offers, rng, patience)):
            return action
        offers.remove(action)
    return None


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
