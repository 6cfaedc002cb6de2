"""Where a player takes up a game by email. Logs leave out some of what strict play asks, such as a plain "no"."""

import random
from collections.abc import Sequence
from itertools import takewhile

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.state import State
from adjudicator.players.screen.sitting import Sitting, Who, spoken
from adjudicator.players.seat import Seat
from adjudicator.referee.referee import Referee
from adjudicator.table import events as ev
from adjudicator.table.play import Play

MOST_UNSAID = 3


def reply_to(referee: Referee, side: str, dice: random.Random, own_log: bool) -> Sitting:
    """`own_log` says that this side sent the last one."""
    state = _with_words(referee.state, referee.plays)
    seats = {each: Who.PERSON if each == side else Who.AWAY for each in state.game.sides}
    if own_log:
        passed = [side] * (state.to_act not in seats)
    else:
        state = _handed_over(state, side, MOST_UNSAID) or state
        passed = [each for each in seats if each != side and state.to_act not in seats]
    return Sitting(state, seats, dice, referee.position, passed)


def _unseen(state: State) -> list[Action]:
    """What the side to act might do that leaves no trace on the table."""
    if state.to_act not in state.game.sides:
        return []
    seat = Seat(state, state.to_act)
    return [
        each
        for each in seat.offers
        if each.form is Form.NONE and not seat.has_steps(each) and seat.allows(each)
    ]


def _with_words(state: State, plays: Sequence[Play]) -> State:
    """The page says such things in chat, so those at the end of the logs can be done again."""
    events = (
        event for play in reversed(plays) for step in reversed(play.steps) for event in reversed(step.events)
    )
    for said in list(takewhile(lambda event: isinstance(event, ev.Said), events))[::-1]:
        if action := next((each for each in _unseen(state) if ev.Said(spoken(state, each)) == said), None):
            state = state.force(action)
    return state


def _handed_over(state: State, side: str, depth: int) -> State | None:
    """A player who sends his log has done his part, if nothing that shows is left of it."""
    if state.to_act == side or state.to_act not in state.game.sides:
        return state
    for action in _unseen(state) if depth else ():
        if after := _handed_over(state.force(action), side, depth - 1):
            return after
    return None
