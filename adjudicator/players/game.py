"""Plays a game from one decision to the next."""

import random
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from adjudicator.engine.actions import NEXT_PHASE, Action, Form
from adjudicator.engine.choices import CHANCE
from adjudicator.engine.findings import Finding
from adjudicator.engine.state import State
from adjudicator.players.seat import Player, Seat, in_order, side_of

MOST_IN_A_PHASE = 5_000


class Stuck(Exception):
    """The players find no way to go on."""


class Deed(NamedTuple):
    """One whole action."""

    before: State
    action: Action
    after: State
    side: str
    """Who decided on it."""


def done(state: State, action: Action, side: str, dice: random.Random) -> Deed:
    """Carries out an allowed action, and rolls for it if need be."""
    action = _drawn(state, action, dice)
    if action.form is Form.ROLL and not action.dice:
        count = state.book.verbs[action.verb].dice_for(state, action)
        action = action._replace(dice=tuple(dice.choice(state.game.die.rolls) for _ in range(count)))
    return Deed(state, action, state.force(action), side)


def _drawn(state: State, action: Action, dice: random.Random) -> Action:
    """Whichever untried unit a player reaches for, he gets one at random of those that lie with it."""
    piece = state.position.get(action.piece) if state.position.face_down else None
    if not (piece and piece.untried and not piece.on_map and action.form is Form.DRAG):
        return action
    alike = [each.id for each in state.position.at(piece.place) if each.untried and each.face == piece.face]
    others = (action._replace(pieces=(id_,)) for id_ in dice.sample(sorted(alike), len(alike)))
    return next((other for other in others if other == action or not state.why_not(other)), action)


def draw(state: State, dice: random.Random) -> Deed:
    """Chance picks from a cup."""
    if not (draws := sorted(state.actions(), key=in_order)):
        raise Stuck(state.prompt)
    action = dice.choice(draws)
    return done(state, action, state.pressing.side if state.pressing else side_of(state, action), dice)


def next_deed(state: State, players: Mapping[str, Player], dice: random.Random) -> Deed:
    """A phase of both sides ends when neither has more to do."""
    to_act = state.to_act
    if to_act == CHANCE:
        return draw(state, dice)
    for side in [to_act] if to_act in players else players:
        if action := players[side].choose(Seat(state, side)):
            return done(state, action, side, dice)
    objection = state.why_not(NEXT_PHASE)
    if objection is None:
        return done(state, NEXT_PHASE, to_act, dice)
    for side in holding_up(state, objection):
        if action := players[side].choose(Seat(state, side, urged=True)):
            return done(state, action, side, dice)
    raise Stuck(state.prompt if state.pressing else f"In {state.when}: {objection.message}")


def holding_up(state: State, objection: Finding) -> list[str]:
    """The sides that may have to do something before a phase can end, the likeliest first."""
    owing = (each.side for each in state.owed() if not each.optional)
    sides = (*map(state.position.side, objection.pieces), *owing, *state.game.sides)
    return [] if state.pressing else [side for side in dict.fromkeys(sides) if side in state.game.sides]


def play(state: State, players: Mapping[str, Player], dice: random.Random) -> Iterator[Deed]:
    """To the game's end. Raises `Stuck` if it cannot get there."""
    in_phase = 0
    while not state.is_over:
        deed = next_deed(state, players, dice)
        in_phase = in_phase + 1 if deed.after.moment == state.moment else 0
        if in_phase > MOST_IN_A_PHASE:
            raise Stuck(f"{state.when} does not come to an end.")
        yield deed
        state = deed.after
