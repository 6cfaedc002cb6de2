"""One decision, made by clicks: a piece and then its place, or a target and then its attackers."""

from collections.abc import Iterable, Sequence

from adjudicator.engine.actions import COMBAT, Action, Form
from adjudicator.engine.findings import Finding
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.players.screen.aiming import Aiming, is_aim, sole_roll
from adjudicator.players.screen.refusals import discreet_refusal
from adjudicator.players.screen.sitting import Sitting
from adjudicator.players.seat import Seat
from wargame.places import Place

FEW = 8
"""So many actions of one verb are listed outright. With more, the player picks a piece or a place first."""


def is_placed(action: Action) -> bool:
    return action.place is not None and bool(action.place.board) and action.form is not Form.CANCEL


class Choosing:
    """Good for one state. `refusal` says why the last click did nothing."""

    def __init__(self, sitting: Sitting, seat: Seat) -> None:
        self.sitting, self.seat, self.state = sitting, seat, sitting.state
        self.refusal = ""
        self.piece = ""
        self.along: set[str] = set()
        """Others of its stack that go with it."""
        self.steps: list[Action] = []
        """The choices left, where the player has begun with a verb and not with a piece."""
        self.place: Place | None = None
        """One where several things could be meant."""
        self.joining: list[Action] = []
        """What the last click may have meant instead: to bring the piece that was picked before to this one."""
        self.joining_with: set[str] = set()
        """Those that would have gone along."""
        self.aim: Action | None = None
        """An attack that is being put together."""
        self.aiming = Aiming(self.state, seat)
        self.others = [offer for offer in seat.offers if not is_aim(offer) and seat.allows(offer)]
        """Every allowed offer but the attacks."""
        self.by_piece: dict[str, list[Action]] = {}
        for offer in sorted(self.others, key=self._where):
            if (
                offer.piece in self.state.position
                and offer.option != COMBAT
                and offer.form not in (Form.DIAL, Form.AIM)
            ):
                self.by_piece.setdefault(offer.piece, []).append(offer)
        self._mobile = [id_ for id_, offers in self.by_piece.items() if any(map(self.goes_somewhere, offers))]
        moved = () if seat.duty else sitting.dragged
        self.waiting = [id_ for id_ in self._mobile if id_ not in moved]
        self._wholes: dict[str, list[Action]] = {}
        self._begin()

    def _where(self, action: Action) -> tuple[bool, str]:
        """Sorts pieces so that the next is near the last, with those that are off the map first."""
        piece = self.state.position.pieces.get(action.piece)
        return (piece.on_map, piece.place.id) if piece and piece.place else (False, "")

    def _begin(self) -> None:
        """A duty saves the first click where it can, and so does a set-up."""
        if not self.seat.duty:
            self.piece = next(iter(self.unplaced), "")
        elif (self._mobile and len(self.others) > FEW) or (
            len(self._mobile) == 1 and any(map(self.seat.has_steps, self.others))
        ):
            self.piece = self._mobile[0]
        elif not self.by_piece and len(self.others) > FEW:
            self.steps = self.others

    def goes_somewhere(self, offer: Action) -> bool:
        return offer.form is Form.DRAG and (is_on_map(offer.place) or self.seat.has_steps(offer))

    @property
    def has_focus(self) -> bool:
        return bool(self.piece or self.steps or self.aim)

    def clear(self) -> None:
        self.piece, self.along, self.steps, self.place, self.aim = "", set(), [], None, None
        self.joining = []

    # Clicks.

    def click(self, place: Place, piece: str = "") -> None:
        """`piece` is the one under the pointer, if it is face up."""
        stack = [each.id for each in reversed(self.state.position.at(place))]
        stack.sort(key=lambda id_: id_ != piece)
        here = [action for action in self.in_focus() if action.place == place and is_placed(action)]
        ready = [id_ for id_ in stack if id_ in self.by_piece]
        attack = next((key for key in self.aiming.openings if key[1] == place), None)
        if self.aim and self.aim.place and (able := [i for i in stack if i in self.aiming.able(self.aim)]):
            self.toggle(*able)
        elif here and piece in self.waiting and not self.seat.duty:
            # A click on a counter that has yet to move more often picks it than joins it.
            along = self.along
            self.pick(piece)
            self.joining, self.joining_with = here, along
        elif len(here) == 1:
            self.take(here[0])
        elif here:
            self.place = place
        elif attack:
            self.aim_at(attack)
        elif ready:
            # A second click on a stack goes on to its next piece.
            self.pick(ready[(ready.index(self.piece) + 1) % len(ready)] if self.piece in ready else ready[0])
        elif own := next(
            (key for key, units in self.aiming.openings.items() if set(stack) & units.keys()), None
        ):
            self.aim_at(own)
        elif only := [
            each for each in self.others if each.place == place and is_placed(each) and not self.piece
        ]:
            self.steps, self.place = only, place
            if len(drags := [each for each in only if each.form is Form.DRAG]) == 1:
                self.take(drags[0])
        else:
            self._explain(place, stack)

    def _explain(self, place: Place, stack: Sequence[str]) -> None:
        state = self.state
        drag = next((each for each in self.by_piece.get(self.piece, ()) if self.goes_somewhere(each)), None)
        if drag and is_on_map(place):
            self.refuse(state.why_not(drag._replace(place=place)), state[self.piece])
        elif self.aim and stack and state.position.side(state[stack[0]]) == self.seat.side:
            self.refuse(state.barred(self.aim._replace(pieces=(*self.aim.pieces, stack[0]))), state[stack[0]])
        else:
            self.clear()
            aim = self.aiming.wished_for(place)
            if aim and (objection := state.barred(aim)) and objection.is_fault:
                self.refuse(objection, state[aim.piece])

    def refuse(self, objection: Finding | None, *pieces: Piece) -> None:
        self.refusal = discreet_refusal(self.state, objection, pieces)

    def pick(self, piece: str) -> None:
        self.clear()
        self.piece = piece

    def next_piece(self) -> None:
        """The next that has not moved, for the keyboard."""
        waiting = self.waiting or list(self.by_piece)
        if waiting:
            self.pick(waiting[(waiting.index(self.piece) + 1) % len(waiting) if self.piece in waiting else 0])
        elif self.aiming.openings:
            keys = list(self.aiming.openings)
            at = keys.index((self.aim.verb, self.aim.place)) + 1 if self.aim and self.aim.place else 0
            self.aim_at(keys[at % len(keys)])

    @property
    def unplaced(self) -> list[str]:
        """In a set-up, the pieces that are still off the map."""
        return [id_ for id_ in self.waiting if not (self.state.moment.turn or self.state[id_].on_map)]

    @property
    def idle(self) -> int:
        """How many units could still move, and have not."""
        return sum(self.state[id_].is_unit for id_ in self.waiting) * ("movement" in self.state.phase.does)

    def take(self, action: Action, others: set[str] | None = None) -> None:
        sitting, along = self.sitting, sorted(self.along if others is None else others)
        if self.seat.has_steps(action):
            self.clear()
            self.steps = self._expanded([action], 1)
            return
        if objection := self.state.barred(action):
            self.refuse(objection)
            return
        sitting.act(action)
        for id_ in along if action.form is Form.DRAG else ():
            follows = action._replace(pieces=(id_,))
            if sitting.seat and sitting.seat.side == self.seat.side and not sitting.state.why_not(follows):
                sitting.act(follows)
            else:
                self.refusal = f"{self.state[id_].name} could not go along."

    # Attacks.

    def aim_at(self, opening: tuple[str, Place]) -> None:
        self.clear()
        self.aim = self.aiming.first_aim(opening)

    def toggle(self, *pieces: str) -> None:
        assert self.aim
        self.aim = self.aiming.toggled(self.aim, pieces)

    def declare(self, aim: Action, and_roll: bool) -> None:
        self.sitting.act(aim)
        seat = self.sitting.seat
        if and_roll and seat and (roll := sole_roll(seat)):
            self.sitting.act(roll)

    # What is in focus.

    def _expanded(self, actions: Iterable[Action], depth: int) -> list[Action]:
        found: list[Action] = []
        for action in actions:
            if depth and self.seat.has_steps(action):
                found += self._expanded(self.seat.choices(action), depth - 1)
            elif self.seat.allows(action):
                found.append(action)
        return found

    def in_focus(self) -> list[Action]:
        if self.piece and self.piece not in self._wholes:
            self._wholes[self.piece] = self._expanded(self.by_piece[self.piece], 1)
        return self._wholes[self.piece] if self.piece else self.steps

    def use(self, actions: list[Action]) -> None:
        self.clear()
        self.steps = actions

    def take_along(self, piece: str) -> None:
        self.along ^= {piece}
