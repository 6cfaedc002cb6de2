"""Losses, retreats and advances. They come so often that they are judged by sight, and not tried out."""

from collections.abc import Sequence

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.pieces import is_on_map
from adjudicator.engine.state import State
from adjudicator.players.computer.fights import UPSET
from adjudicator.players.computer.outlook import Outlook
from adjudicator.players.seat import Seat
from adjudicator.rules.battles import ADVANCE, BATTLES

_PLAIN = (Form.DRAG, Form.FLIP, Form.MARK, Form.NONE)


def is_a_result(seat: Seat, state: State) -> bool:
    """Whether all that is on offer is to carry out one."""
    plain = all(
        each.form in _PLAIN and not each.pieces[1:] and not seat.has_steps(each) for each in seat.offers
    )
    return bool(seat.duty and state[BATTLES] and plain)


def by_preference(state: State, outlook: Outlook, actions: Sequence[Action]) -> list[Action]:
    return sorted(actions, key=lambda action: -_gain(state, outlook, action))


def _gain(state: State, outlook: Outlook, action: Action) -> float:
    unit, worth = state.position.pieces.get(action.piece), outlook.worth
    if not (unit and unit.is_unit and unit.place):
        return 0
    sign = 1 if state.position.side(unit) == outlook.side else -1
    if action.form is Form.MARK:
        # It is owed whatever else is chosen, so it may as well come first.
        return UPSET
    if action.form is Form.FLIP:
        return -sign * worth.step(unit)
    if not is_on_map(action.place):
        return -sign * worth.unit(unit)
    to, start = action.place.id, unit.place.id
    if sign < 0:
        return 0.01 * len(outlook.held.keys() & outlook.distances.beside[to])
    score, prizes, wards = outlook.scorer(unit), outlook.prizes, outlook.wards
    gain = score(to) - score(start)
    # The outlook is as the phase began, so it does not know who has come and gone since.
    if not state.position.units_at(action.place):
        gain += prizes.get(to, 0)
    if len(state.position.units_at(unit.place)) == 1:
        gain -= min(prizes.get(start, 0), 3) / 2 + (wards.get(start, 0) / 2 if action.verb == ADVANCE else 0)
    combat = state.game.rules.combat
    if action.verb != ADVANCE and to in outlook.contact and combat and combat.retreat_into_zoc == "step-loss":
        gain -= worth.step(unit)
    return gain
