"""5.7: drawing, turning over and returning deduction chits.

A chit's value is read only when it is turned over, and is told only when it is paid.
"""

from collections.abc import Iterator
from dataclasses import replace

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, note, silent, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling.administration import (
    CHITS,
    PUT_BACK,
    Administration,
    Chit,
    ask_for_chits,
    chits_held,
    chits_to_show,
    chits_wanted,
)
from adjudicator.games.red_dragon_falling.alternation import ORDER
from adjudicator.games.red_dragon_falling.hooks import DragonVerb
from adjudicator.games.red_dragon_falling.ledger import (
    ACCOUNTS,
    account,
)
from adjudicator.games.red_dragon_falling.passing import may_be_tallying, pass_by_tally
from adjudicator.games.red_dragon_falling.terms import SIDES, TALLY, enemy, who
from wargame.wording import counted


class Chits(DragonVerb):
    """Out of the cup, face up, and back."""

    id = "chit"
    forms = (Form.DRAG, Form.REVEAL)
    kinds = ("chit",)
    faults = ("chit.peeked",)

    def _steps(self, state: State) -> Iterator[tuple[Owed, list[Action]]]:
        cup = state.world.places["chit-cup"]
        for side in SIDES:
            own, box, due = (
                chits_held(state, side),
                state.world.places[f"{side}-chits"],
                account(state, side).due,
            )
            inside = [chit for chit in state.position.at(box) if chit.counter.kind == "chit"]
            if (short := chits_wanted(state, side) - len(own)) > 0 and (left := state.position.at(cup)):
                what = f"draw {counted(short, 'deduction chit')}, face down"
                yield (
                    Owed(side, what, (), (self.id,), True, blind=True),
                    [self.action(c, place=box) for c in left],
                )
            if due:
                hidden = [Action(self.id, Form.REVEAL, (chit.id,)) for chit in own if not chit.value]
                yield Owed(side, chits_to_show(due, len(own) - len(hidden)), (), (self.id,), True), hidden[:1]
            elif paid := [c for c in inside if not c.hidden and all(c.id != held.id for held in own)]:
                yield (
                    Owed(side, "return their paid chits to the cup", (), (self.id,), True),
                    [self.action(paid[0], place=cup)],
                )

    def owed(self, state: State) -> list[Owed]:
        return [owed for owed, _ in self._steps(state)]

    def offers(self, state: State) -> list[Action]:
        return next((actions for _, actions in self._steps(state)), [])

    def _holder(self, state: State, id_: str) -> str:
        return next((side for side in SIDES if any(chit.id == id_ for chit in chits_held(state, side))), "")

    def readings(self, state: State, seen: Action) -> Iterator[Action]:
        if state[seen.piece].counter.kind != "chit":
            return
        yield seen
        side, order = self._holder(state, seen.piece), state[ORDER]
        if seen.form is Form.REVEAL and side and may_be_tallying(state, side) and enemy(side) in order.passed:
            yield seen._replace(option=TALLY)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if action.option == TALLY:
            yield silent("They have not passed.", unlikely=slips.COMMON)
            return
        side, order = self._holder(state, action.piece), state[ORDER]
        if action.form is not Form.REVEAL or not side or account(state, side).due:
            return
        if all(
            chit.id != action.piece or chit.value
            for chit in chits_held(state, side)[: account(state, side).owed]
        ):
            return
        message = f"A chit that {who(side)} hold was turned over before the Administrative Phase."
        if side in order.passed:
            yield note(
                "chit.shown-early", f"{message} They had passed, so they gain nothing by it.", rule="5.7"
            )
        elif side in order.unseen:
            yield unchecked(
                "chit.peeked", f"{message} They may have passed in a log that was not given.", rule="5.7"
            )
        else:
            yield illegal("chit.peeked", message, rule="5.7")

    def perform(self, state: State, action: Action) -> None:
        before, side = state[action.piece], self._holder(state, action.piece)
        state.handle(action)
        if action.form is Form.DRAG:
            self._follow(state, before)
            short = {each for each in SIDES if len(chits_held(state, each)) < chits_wanted(state, each)}
            is_due = side and before.hidden and account(state, side).due
            state[PUT_BACK] = (state[PUT_BACK] | ({side} if is_due else set())) & short
            return
        if action.option == TALLY:
            pass_by_tally(state, side)
        value = int(before.number("deduction"))
        state[CHITS] = tuple(c._replace(value=value) if c.id == before.id else c for c in state[CHITS])
        self.book[Administration].settle(state)
        if side:
            ask_for_chits(state, side)

    def _follow(self, state: State, before: Piece) -> None:
        chit, chits = state[before.id], state[CHITS]
        side = state.world.site(chit.place).side if chit.place else ""
        if _in_cup(chit):
            # One that has been seen cannot be swapped for another.
            state[CHITS] = tuple(
                c._replace(id="") if c.id == chit.id else c for c in chits if c.id != chit.id or c.value
            )
            state.put(replace(chit, hidden=True))
        elif _in_cup(before):
            state[CHITS] = (*chits, Chit(chit.id, side))
        elif side:
            state[CHITS] = tuple(
                c._replace(side=side) if c.id == chit.id and not c.value else c for c in chits
            )

    def action_begins(self, state: State, side: str) -> None:
        """Chits that a side turns over beyond those that it owes count for nothing."""
        if not account(state, side).due and side not in state[ORDER].passed:
            spare = [chit for chit in chits_held(state, side)[account(state, side).owed :] if chit.value]
            state[CHITS] = tuple(chit for chit in state[CHITS] if chit not in spare)

    def corrected(self, state: State, piece: Piece) -> None:
        """A chit that is put back is no longer owed, and one that is handed over is."""
        if piece.counter.kind != "chit":
            return
        old = self._holder(state, piece.id)
        new = state.world.site(piece.place).side if piece.place else ""
        state[CHITS] = tuple(chit for chit in state[CHITS] if chit.id != piece.id)
        if old and old != new:
            state[ACCOUNTS[old]] = account(state, old)._replace(owed=max(0, account(state, old).owed - 1))
        if new:
            state[CHITS] = (
                *state[CHITS],
                Chit(piece.id, new, 0 if piece.hidden else int(piece.number("deduction"))),
            )
            short = max(0, len(chits_held(state, new)) - chits_wanted(state, new))
            state[ACCOUNTS[new]] = account(state, new)._replace(owed=account(state, new).owed + short)
        self.book[Administration].settle(state)

    def side_of(self, state: State, action: Action) -> str:
        return self._holder(state, action.piece)

    def words(self, state: State, action: Action) -> str:
        if action.form is Form.REVEAL:
            return "turn over a chit"
        return "return a chit to the cup" if action.place and action.place.kind == "cup" else "draw a chit"


def _in_cup(chit: Piece) -> bool:
    return chit.place is not None and chit.place.kind == "cup"
