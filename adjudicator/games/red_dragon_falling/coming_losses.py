"""The losses that the next events show, which tell who fought in an attack that nobody declared."""

from collections.abc import Iterable
from itertools import takewhile

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling.air import FLOWN
from adjudicator.games.red_dragon_falling.attacks import (
    open_attacks,
)
from adjudicator.games.red_dragon_falling.forces import (
    AIR,
    hex_of,
    is_a,
)
from adjudicator.games.red_dragon_falling.ledger import account
from adjudicator.games.red_dragon_falling.recycling import shows_loss
from adjudicator.games.red_dragon_falling.terms import enemy, space


def moves_a_unit(state: State, sign: Action) -> bool:
    return sign.form is Form.DRAG and state[sign.piece].is_unit and is_on_map(sign.place)


def _coming_signs(state: State, hints: Hints) -> list[Action]:
    """Without nudges that are put back at once."""
    found: list[Action] = []
    for sign in (sign for sign in hints.next_signs if not sign.pieces or sign.piece in state.position):
        is_back = sign.form is Form.DRAG and sign.place == state[sign.piece].place
        if is_back and found[1:] and found[-1].form is Form.DRAG and found[-1].piece == sign.piece:
            found.pop()
        else:
            found.append(sign)
    return found


def with_losses(state: State, hints: Hints, attacker: str) -> Hints:
    """Only a loss, a capture or a reduction is handled as a result. It is late after a sign of another action."""
    soon, later, signs = set[str](), set[str](), _coming_signs(state, hints)
    found, has_paid = soon, any(attack.side == attacker for attack in open_attacks(state).values())
    once_paid = account(state, attacker).balance - (not has_paid)
    for sign in signs:
        is_beaten = sign.form is Form.FLIP and is_a(state, "static, taiwanese", state[sign.piece])
        if (is_beaten or shows_loss(state, sign)) and sign.piece not in soon:
            found.add(sign.piece)
        elif (
            sign.form in (Form.AIM, Form.PRESS)
            or (sign.form is Form.DIAL and soon)
            or sign.piece == f"{enemy(attacker)}-mhp"
            or (sign.piece == f"{attacker}-mhp" and (space(sign.place, "mhp") or once_paid) < once_paid)
            or moves_a_unit(state, sign)
        ):
            found = later
    before_next_roll = takewhile(lambda sign: not sign.dice, signs[1:])
    flown = (sign.place for sign in before_next_roll if sign.form is Form.DRAG and sign.piece in state[AIR])
    places = {*state[FLOWN].values(), *flown, *(hex_of(state, state[id_]) for id_ in soon)}
    return hints._replace(
        handled=frozenset(soon), handled_later=frozenset(later), places=frozenset(places), next_signs=signs
    )


def about_to_be_lost(pieces: Iterable[Piece], hints: Hints) -> list[Piece]:
    """Those that are about to be, in the order that they go."""
    lost = {each.id: each for each in pieces if each.id in hints.handled or each.id in hints.handled_later}
    return [lost.pop(sign.piece) for sign in hints.next_signs if sign.piece in lost]
