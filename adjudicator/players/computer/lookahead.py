"""Judges an action of any verb by trying it out on the player's own view, with what must follow from it."""

import random
from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from statistics import fmean

from adjudicator.engine.actions import COMBAT, END_PHASE, Action, Form
from adjudicator.engine.pieces import is_on_map
from adjudicator.engine.state import State
from adjudicator.players.computer.fights import FORBIDDEN, Fights
from adjudicator.players.computer.outlook import Outlook
from adjudicator.players.computer.worth import WON
from adjudicator.players.declared import declared_attacks
from adjudicator.players.seat import in_order, whole_actions

DEPTH = 3
REPLIES = 2
"""How many ways to meet a duty are tried, for each verb."""
TRIES = 40
"""The most actions that are carried out to judge one."""
BOTHER = 0.012
"""For each piece or point that is used, so that none is used for nothing."""

_MISSING_SECRET = (LookupError, AssertionError, StopIteration, ValueError)
"""What a rule raises when it looks for something that the view has blanked."""


class Lookahead:
    def __init__(self, state: State, outlook: Outlook, fights: Fights, rng: random.Random) -> None:
        self.start, self.outlook, self.fights, self.rng = state, outlook, fights, rng
        self.side, self.worth = outlook.side, outlook.worth
        self._tries = 0

    def shortlist(self, state: State, actions: Iterable[Action], most: int) -> list[Action]:
        """A few of each verb, the likeliest first."""
        kept: list[Action] = []
        for _, kind in groupby(sorted(actions, key=in_order), key=lambda action: action[:2]):
            hints = {action: self._hint(state, action) for action in kind}
            kept += sorted(hints, key=hints.__getitem__, reverse=True)[:most]
        return kept

    def _hint(self, state: State, action: Action) -> float:
        hint = 0.05 * self.rng.random() - 0.02 * (action.amount or 0)
        if is_on_map(action.place):
            at, unit = action.place.id, state.position.pieces.get(action.piece)
            hint += min(self.outlook.prizes.get(at, 0), 3)
            if unit and unit.is_unit and action.form is Form.DRAG and state.position.side(unit) == self.side:
                score = self.outlook.scorer(unit)
                hint += score(at) - (score(unit.place.id) if is_on_map(unit.place) else 0)
            else:
                hint += 0.05 * self.outlook.enemies.get(at, 0) / self.worth.strength
        elif action.piece in state.position and (piece := state[action.piece]).is_unit:
            hint -= 0.2 * self.worth.unit(piece) * (1 if action.place else 0.3)
        return hint

    def gain(self, action: Action, depth: int = DEPTH) -> float:
        """Over doing nothing."""
        if action.option == COMBAT and action.form is Form.ROLL:
            return 0
        bother = BOTHER * (bool(action.pieces) + (action.amount or 0))
        self._tries = TRIES
        try:
            return self._after(self.start, action, depth) - self._attacks(self.start) - bother
        except _MISSING_SECRET:
            return -bother

    def _after(self, state: State, action: Action, depth: int) -> float:
        if action.form is not Form.ROLL:
            return self._settled(state.force(action), depth)
        count, faces = state.book.verbs[action.verb].dice_for(state, action), state.game.die.rolls
        # Every face of one die; of more dice, a low, a middling and a high roll.
        shown = (
            faces
            if count == 1
            else [faces[len(faces) // 4], faces[len(faces) // 2], faces[-1 - len(faces) // 4]]
        )
        states = [state.force(action._replace(dice=(face,) * count)) for face in shown]
        middling = states[len(states) // 2]
        if (duty := middling.pressing) and duty.optional and duty.side == self.side and action.pieces:
            # The roll only says how much the piece may do, such as how far it goes.
            return self._settled(middling, min(depth, 1))
        values: list[float] = []
        for index, after in enumerate(states):
            values.append(values[-1] if index and after == states[index - 1] else self._settled(after, depth))
        return fmean(values)

    def _settled(self, state: State, depth: int) -> float:
        """With each side meeting its duties as suits it."""
        self._tries -= 1
        duty = state.pressing if depth and self._tries > 0 and state.moment == self.start.moment else None
        replies = self._replies(state, duty.verbs) if duty and not (duty.blind or state.is_over) else []
        if not (duty and replies):
            return self._value(state)
        values = [self._after(state, reply, depth - 1) for reply in replies]
        return max(values) if duty.side == self.side else min(values)

    def _replies(self, state: State, verbs: Sequence[str]) -> list[Action]:
        offers = (offer for id_ in verbs if id_ != END_PHASE for offer in state.book.verbs[id_].offers(state))
        wholes = [
            whole
            for offer in offers
            if offer.form not in (Form.AIM, Form.CANCEL, Form.DIAL) and offer.option != COMBAT
            for whole in islice(whole_actions(state, offer), 20)
        ]
        return [reply for reply in self.shortlist(state, wholes, REPLIES) if not state.barred(reply)]

    def _value(self, state: State) -> float:
        """Against the state that it started from."""
        start, worth, side = self.start, self.worth, self.side
        if state.moment != start.moment:
            # It only ends the phase, as a pass does. What the next one brings comes whatever is done now.
            return WON * (bool(state.result) and state.winner == side)
        if state.result:
            return WON * (1 if state.winner == side else -1 if state.winner else 0)
        value = worth.victory(start) * (worth.standing(state, side) - worth.standing(start, side))
        for old, new in state.position.changes_since(start.position):
            if new is None:
                continue
            for piece, at, sign in ((new, state, 1), (old, start, -1)):
                if piece and (own := at.position.side(piece)):
                    value += sign * (1 if own == side else -1) * worth.piece(at, piece)
            moved = old and new.is_unit and old.on_map and new.on_map and old.place != new.place
            if moved and old and old.place and new.place and state.position.side(new) == side:
                score = self.outlook.scorer(old)
                value += score(new.place.id) - score(old.place.id)
                # Some games give a hex only later to the side that stands in it.
                value += 0.5 * (self._prize(new.place.id) - self._prize(old.place.id))
        return value + self._attacks(state)

    def _prize(self, at: str) -> float:
        return min(self.outlook.prizes.get(at, 0), 3)

    def _attacks(self, state: State) -> float:
        """What the attacks that wait for their dice are likely to bring."""

        def work_out() -> float:
            total = 0.0
            for attackers, target, reckoning in declared_attacks(state):
                own = state.position.side(attackers[0]) == self.side
                prize = (self.outlook.prizes if own else self.outlook.wards).get(target.id, 0) / 2
                gain = max(self.fights.gain(state, attackers, target, prize, reckoning), FORBIDDEN / 5)
                total += gain if own else -gain
            return total

        return state.remember(("attacks to come", self.side), work_out)
