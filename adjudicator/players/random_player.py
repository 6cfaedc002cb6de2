"""A player that chooses at random, but closes with the enemy so that games have fighting in them."""

import random
from collections.abc import Sequence

from adjudicator.engine.actions import END_PHASE, NEXT_PHASE, Action, Form
from adjudicator.engine.gambles import Gambles
from adjudicator.engine.state import State
from adjudicator.players.seat import Seat, in_order

PATIENCE = 12
GAMBLE = 0.005
"""How likely it is to stake the game, where another kind of action counts 1."""


def pick(state: State, actions: Sequence[Action], rng: random.Random, patience: int = PATIENCE) -> Action:
    """Each kind of action is as likely as another, but a phase lasts about `patience` choices, and units close in."""
    kinds: dict[tuple[str, Form, bool], list[Action]] = {}
    for action in actions:
        verb = state.book.verbs.get(action.verb)
        is_gamble = isinstance(verb, Gambles) and verb.is_gamble(state, action)
        kinds.setdefault((action.verb, action.form, is_gamble), []).append(action)
    weights = [
        GAMBLE if is_gamble else _weight(id_, form, len(each), patience)
        for (id_, form, is_gamble), each in kinds.items()
    ]
    (kind,) = rng.choices(list(kinds.values()), weights) if weights[1:] else kinds.values()
    if not kind[1:]:
        return kind[0]
    few = rng.sample(kind, min(len(kind), 6))
    if few[0].form is Form.AIM:
        return max(few, key=lambda action: len(action.pieces))
    return min(few, key=lambda action: _distance_to_enemy(state, action))


def _weight(verb: str, form: Form, count: int, patience: int) -> float:
    if verb == END_PHASE or form is Form.CANCEL:
        return 1 / patience
    return min(count, 8) / 2 if form is Form.DRAG else 1


def _distance_to_enemy(state: State, action: Action) -> int:
    place, position = action.place, state.position
    if not (place and place.hex and action.piece in position):
        return 0
    side = position.side(state[action.piece])
    enemies = state.remember(
        ("enemy hexes", side),
        lambda: {
            u.place.hex
            for u in position.enemies(side)
            if u.place and u.place.hex and u.place.board == place.board
        },
    )
    # As `Hex.distance`, doubled. Calling that for each enemy is most of the cost of a random move.
    q, r = place.hex
    return min([abs(q - eq) + abs(r - er) + abs(q + r - eq - er) for eq, er in enemies], default=0)


class RandomPlayer:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng

    def choose(self, seat: Seat) -> Action | None:
        action = self._among(seat, [*seat.offers, NEXT_PHASE])
        return None if action == NEXT_PHASE else action

    def _among(self, seat: Seat, actions: list[Action]) -> Action | None:
        while actions:
            action = pick(seat.view, actions, self.rng) if actions[1:] else actions[0]
            actions.remove(action)
            if action == NEXT_PHASE:
                if seat.may_stop:
                    return action
            elif seat.has_steps(action):
                if whole := self._among(seat, sorted(seat.choices(action), key=in_order)):
                    return whole
            elif seat.allows(action):
                return action
        return None
