"""A game under way at one screen: who decides next, what needs no deciding, and what can be taken back."""

import random
from collections.abc import Iterable, Mapping
from enum import StrEnum
from itertools import islice
from typing import Any, NamedTuple

from adjudicator.engine.actions import END_PHASE, NEXT_PHASE, Action, Form
from adjudicator.engine.choices import CHANCE
from adjudicator.engine.findings import Finding, Owed
from adjudicator.engine.state import State
from adjudicator.players.computer.player import Computer
from adjudicator.players.game import Deed, done, draw, holding_up
from adjudicator.players.recording import Recording
from adjudicator.players.screen.story import Story
from adjudicator.players.seat import Seat
from adjudicator.rules.battles import LOSE
from adjudicator.table.position import Position

DONE = Action("done")
"""A side has no more to do in a phase that it cannot end by itself."""
MOST_UNASKED = 2_000
"""Actions in a row that nobody is asked about."""


class Who(StrEnum):
    PERSON = "person"
    COMPUTER = "computer"
    AWAY = "away"
    """An opponent by email."""
    RULES = "rules"
    """For an action to which there was no alternative."""


class Entry(NamedTuple):
    deed: Deed
    by: Who
    passed: frozenset[str]
    """Before it."""

    def stored(self) -> list[object]:
        action, place = self.deed.action, self.deed.action.place
        fields = action.verb, action.form, action.pieces, place and place.id, action.dice, action.amount
        return [self.deed.side, self.by, *fields, action.option]


def tells_something(deed: Deed) -> bool:
    """Whether a player learns by it what he could not know before: a roll, a draw, or a piece turned up."""
    before, after = deed.before.position.pieces, deed.after.position.pieces
    if deed.action.form in (Form.ROLL, Form.REVEAL) or deed.before.to_act == CHANCE:
        return True
    covered = (after.get(id_, old) for id_, old in before.items() if old.hidden or old.untried)
    return not all(piece.hidden or piece.untried for piece in covered)


class Sitting:
    def __init__(
        self,
        state: State,
        seats: Mapping[str, Who],
        dice: random.Random,
        table: Position | None = None,
        passed: Iterable[str] = (),
    ) -> None:
        self.state, self.seats, self.dice = state, seats, dice
        self.passed = frozenset(passed)
        """The sides that have no more to do in this phase."""
        self.story = Story()
        self.journal: list[list[object]] = []
        """All that has been done, as JSON, for `resume`."""
        self._recording = Recording(state, table)
        self._recording.catch_up(state)
        self._open: list[Entry] = []
        """Since the last thing that cannot be taken back. Those before are in the recording."""
        self._computers = {side: Computer(random.Random(dice.random())) for side in seats}
        self._seat: Seat | None = None
        self.moved: set[str] = set()
        """The pieces that have been dragged in this phase, but for any in `_open`."""

    # Whose decision it is.

    @property
    def seat(self) -> Seat | None:
        """None once the game is over. Ask only after `settle`."""
        return self._seat

    def settle(self) -> None:
        """Does all that nobody need be asked about, up to the next decision."""
        for _ in range(MOST_UNASKED):
            state, self._seat = self.state, None
            if state.is_over:
                return
            if state.to_act == CHANCE:
                self._enter(draw(state, self.dice), Who.RULES)
                continue
            self._seat = seat = self._deciding()
            action = self._only_way(seat) if seat else NEXT_PHASE
            if action is None:
                return
            self._enter(done(state, action, seat.side if seat else state.to_act, self.dice), Who.RULES)

    def _deciding(self) -> Seat | None:
        """None if all that is left is to end the phase."""
        state, to_act = self.state, self.state.to_act
        if state.pressing and to_act in self.seats:
            return Seat(state, to_act)
        # The computer goes first, so that a person sees what it did; the opponent last, to save an email.
        order = sorted(
            self.seats, key=lambda side: (Who.COMPUTER, Who.PERSON, Who.AWAY).index(self.seats[side])
        )
        for side in [to_act] if to_act in self.seats else order:
            if (state.pressing or side not in self.passed) and _has_a_choice(seat := Seat(state, side)):
                return seat
        objection = state.why_not(NEXT_PHASE)
        if objection is None:
            return None
        seats = [Seat(state, side, urged=True) for side in holding_up(state, objection) or order]
        return next(filter(_has_a_choice, seats), seats[0])

    def _only_way(self, seat: Seat) -> Action | None:
        """A player still throws his own dice and shows his own secrets."""
        if not seat.duty:
            return None
        if part := _settled_part(seat, seat.duty):
            return part
        found = list(islice(filter(seat.allows, seat.offers), 2))
        if seat.may_stop:
            return None if found else NEXT_PHASE
        if len(found) != 1 or seat.has_steps(found[0]):
            return None
        own = (Form.ROLL, Form.REVEAL, Form.DIAL) if self.seats[seat.side] is Who.AWAY else (Form.ROLL,)
        return None if found[0].form in own else found[0]

    # Deciding.

    def act(self, action: Action, by: Who = Who.PERSON) -> None:
        """One that the seat allows."""
        assert self._seat
        self._enter(done(self.state, action, self._seat.side, self.dice), by)
        self.settle()

    def why_not_stop(self) -> Finding | None:
        """A side may leave the phase to the other, if it is the other that holds it up."""
        seat, state = self._seat, self.state
        assert seat
        objection = state.why_not(NEXT_PHASE)
        if objection is None or any(state.position.side(piece) == seat.side for piece in objection.pieces):
            return objection
        if seat.may_stop:
            return None
        first = next(iter(holding_up(state, objection)), seat.side)
        return None if first != seat.side and seat.side not in self.passed else objection

    def stop(self, by: Who = Who.PERSON) -> None:
        """The side has no more to do in this phase."""
        seat, state = self._seat, self.state
        assert seat
        if seat.duty or (state.to_act == seat.side and not seat.unfinished):
            self.act(NEXT_PHASE, by)
        else:
            self._enter(Deed(state, DONE, state, seat.side), by)
            self.settle()

    def let_computer_act(self) -> bool:
        """One action. False if it can find no way on."""
        seat = self._seat
        assert seat
        if action := self._computers[seat.side].choose(seat):
            self.act(action, Who.COMPUTER)
        elif seat.may_stop or not (seat.duty or seat.side in self.passed):
            self.stop(Who.COMPUTER)
        else:
            return False
        return True

    def set_up_the_rest(self) -> None:
        """The computer places whatever the person has not. Each can be taken back, or moved again."""
        first = seat = self._seat
        computer = Computer(random.Random(self.dice.random()), spared=self.dragged)
        while seat and first and (seat.side, seat.moment) == (first.side, first.moment):
            action = computer.choose(seat)
            if action is None or action.form is not Form.DRAG:
                return
            self.act(action)
            seat = self._seat

    def _enter(self, deed: Deed, by: Who) -> None:
        entry = Entry(deed, by, self.passed)
        self._open.append(entry)
        self.journal.append(entry.stored())
        self.story.tell(deed)
        if deed.action is DONE:
            self.passed |= {deed.side}
        elif deed.after.moment != deed.before.moment:
            self.passed = frozenset()
        self.state = deed.after
        if by is Who.COMPUTER or tells_something(deed):
            self._seal()

    def _seal(self) -> None:
        self.moved = self.dragged
        for deed, by, _ in self._open:
            # The opponent must be told what leaves no trace on the table, or he would not know that he is awaited.
            silent = deed.action.form is Form.NONE and deed.action.verb not in (END_PHASE, DONE.verb)
            if silent and by is Who.PERSON and Who.AWAY in self.seats.values():
                self._recording.say(spoken(deed.before, deed.action))
            if deed.action is not DONE:
                self._recording.add(deed)
        self._open = []

    @property
    def dragged(self) -> set[str]:
        """The pieces that have been moved in this phase."""
        moved = set(self.moved)
        for before, action, after, _ in (entry.deed for entry in self._open):
            if after.moment != before.moment:
                moved = set()
            elif action.form is Form.DRAG:
                moved.add(action.piece)
        return moved

    # Taking back.

    @property
    def can_undo(self) -> bool:
        return any(entry.by is Who.PERSON for entry in self._open)

    def undo(self) -> None:
        """The last decision, with whatever followed from it."""
        while self.can_undo:
            deed, by, self.passed = self._open.pop()
            self.state = deed.before
            self.journal.pop()
            self.story.take_back()
            if by is Who.PERSON:
                break
        self.settle()

    # Keeping it.

    def recording(self) -> Recording:
        """All so far. None of it can be taken back afterwards."""
        self._seal()
        return self._recording

    def resume(self, journal: Iterable[list[Any]]) -> bool:
        """False if the rules or the game have changed so that only a first part could be followed."""
        for side, by, verb, form, pieces, place, dice, amount, option in journal:
            state = self.state
            if verb == DONE.verb:
                self._enter(Deed(state, DONE, state, side), Who(by))
                continue
            if verb not in state.book.verbs or (place and place not in state.world.places):
                return False
            if Form(form) is not Form.ADD and not all(id_ in state.position for id_ in pieces):
                return False
            at = state.world.places[place] if place else None
            action = Action(verb, Form(form), tuple(pieces), at, tuple(dice), amount, option)
            if state.barred(action):
                return False
            self._enter(Deed(state, action, state.force(action), side), Who(by))
        return True


def spoken(state: State, action: Action) -> str:
    return f"I {state.words(action)}."


def _settled_part(seat: Seat, duty: Owed) -> Action | None:
    """A marker, or a loss that only one unit can take, is owed whatever else is chosen."""
    if duty.optional or " or " in duty.what:
        return None
    if mark := next((each for each in seat.offers if each.form is Form.MARK and seat.allows(each)), None):
        return mark
    if not duty.what.startswith(("take ", "eliminate ", "reduce ")):
        return None
    losses = [each for each in seat.offers if each.verb == LOSE and seat.allows(each)]
    return losses[0] if len(losses) == 1 else None


def _has_a_choice(seat: Seat) -> bool:
    return any(map(seat.allows, seat.offers))
