"""4.3 The MHP markers. One may lag behind the ledger or be moved early, but not show points that were never there."""

from collections.abc import Iterator
from dataclasses import replace

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, Owed, illegal, listed, note, silent
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling.administration import tally_now
from adjudicator.games.red_dragon_falling.alternation import ORDER, Act, may_act
from adjudicator.games.red_dragon_falling.hooks import DragonVerb, actor_of, passer_of
from adjudicator.games.red_dragon_falling.ledger import (
    ACCOUNTS,
    Shortfall,
    account,
    follow_marker,
    marker,
    pay,
)
from adjudicator.games.red_dragon_falling.passing import may_be_tallying, pass_by_tally
from adjudicator.games.red_dragon_falling.terms import ACTIONS, SIDES, TALLY, Who, enemy, space
from adjudicator.games.red_dragon_falling.turns import PLAYED_ON
from adjudicator.games.red_dragon_falling.unknowns import as_unchecked

MOST_ENTRIES = 6
ACTIONS_TO_MAKE_UP = 2
"""How many a side may take after a payment that fell short, before it is a fault."""


class MhpMarker(DragonVerb):
    id = "mark-mhp"
    forms = (Form.DRAG,)
    kinds = ("marker",)
    faults = ("mhp.marker-too-high",)
    nudged_within = 1
    in_setup = True

    def _wrong(self, state: State) -> Iterator[tuple[str, int]]:
        for side in SIDES:
            own = account(state, side)
            if (
                own.exact
                and not own.due
                and f"{side}-mhp" in state.position
                and marker(state, side) != own.balance
            ):
                yield side, own.balance

    def offers(self, state: State) -> list[Action]:
        places = state.world.places
        return [
            self.action(state[f"{side}-mhp"], place=places[f"mhp.{n}"]) for side, n in self._wrong(state)
        ][:1]

    def owed(self, state: State) -> Iterator[Owed]:
        for side, balance in self._wrong(state):
            yield Owed(side, f"put their MHP marker on {balance}", verbs=(self.id,), optional=True)

    def readings(self, state: State, seen: Action) -> Iterator[Action]:
        if seen.piece.endswith("-mhp"):
            yield seen
            side, shown = self.side_of(state, seen), space(seen.place, "mhp")
            if shown is not None and may_be_tallying(state, side) and self._looks_tallied(state, side, shown):
                yield seen._replace(option=TALLY)

    def _looks_tallied(self, state: State, side: str, shown: int) -> bool:
        own = account(state, side)
        loosely = not own.exact or enemy(side) in state[ORDER].passed
        has_risen = shown > max(own.balance, marker(state, side) or 0)
        return shown != own.balance and (shown == tally_now(state, side) or (loosely and has_risen))

    def _is_unsettled(self, state: State, side: str) -> bool:
        """Whether the figure that the marker should show is not known yet."""
        own = account(state, side)
        early = state.moment.phase == ACTIONS and side in state[ORDER].passed
        return bool(own.due or not own.is_in_step or early or state.result)

    def _too_high(self, state: State, side: str, shown: int | None) -> Finding | None:
        own = account(state, side)
        if shown is None or shown <= own.balance or shown in own.stages or self._is_unsettled(state, side):
            return None
        if not own.exact and shown < max(own.stages):
            return None
        return self._fault(state, side, shown)

    def _short(self, state: State, side: str) -> Finding | None:
        own, shown = account(state, side), marker(state, side)
        is_short = own.short and own.exact and not state.result and shown and shown > own.balance
        return self._fault(state, side, shown) if is_short and shown else None

    def _fault(self, state: State, side: str, shown: int) -> Finding:
        own = account(state, side)
        message = f"{Who(side)} show {shown} MHP on the track, and have {own.balance}."
        if own.short and own.short.entries and own.short.balance != own.balance:
            message += (
                f" It has been too high since they put it on {own.short.shown} and had {own.short.balance},"
            )
            message += f" after {listed(own.short.entries[-MOST_ENTRIES:])}."
        elif own.unmarked:
            message += f" Since it was last right, the ledger has {listed(own.unmarked[-MOST_ENTRIES:])}."
        fault = illegal("mhp.marker-too-high", message, rule="4.3", pieces=(state[f"{side}-mhp"],))
        guessed = [what for turn, what in own.guessed if turn >= state.moment.turn - 1]
        if shown - own.balance > len(guessed):
            return fault
        doubt = as_unchecked(fault, f"But I charged for {listed(dict.fromkeys(guessed))} on a guess.")
        return replace(doubt, unlikely=slips.FAR_FETCHED)  # No cheaper than the fault that it softens.

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        side, shown = self.side_of(state, action), space(action.place, "mhp")
        own = account(state, side)
        if shown is None:
            return
        if (
            action.option != TALLY
            and own.exact
            and not own.due
            and shown > own.balance
            and shown in own.stages
        ):
            yield silent("That is less than they have spent.", unlikely=slips.NEXT_BEST)
        if action.option == TALLY:
            yield silent(
                "They have not passed.",
                unlikely=slips.COMMON if shown == tally_now(state, side) else slips.OCCASIONAL,
            )
        elif shown < own.balance and not self._is_unsettled(state, side):
            yield silent("That is more than they have spent.", unlikely=slips.TIE_BREAK)
        # A figure on the way to another, or a tally made just before the pass, is judged as its side plays on.
        elif shown > max(own.stages) and shown - 1 != marker(state, side) and shown != tally_now(state, side):
            yield from filter(None, [self._too_high(state, side, shown)])
        elif shown not in own.stages and may_be_tallying(state, side) and shown == tally_now(state, side):
            yield silent("That is their tally, and they have not passed.", unlikely=slips.LESS_COMMON)

    def perform(self, state: State, action: Action) -> None:
        side, shown = self.side_of(state, action), space(action.place, "mhp")
        state.handle(action)
        if action.option == TALLY:
            pass_by_tally(state, side)
        own = account(state, side)
        if any(each.code == "mhp.marker-too-high" for each in state.objections):
            follow_marker(state, side, "the difference on the track")
        elif shown is None or own.due:
            return
        elif shown <= own.balance:
            stages = tuple(dict.fromkeys((shown, own.balance)))
            state[ACCOUNTS[side]] = own.marked()._replace(
                stages=stages, paid_ahead=shown < own.balance, gap=own.gap
            )
        elif (
            state.moment.phase == ACTIONS
            and side in state[ORDER].passed
            and shown <= (tally_now(state, side) or 0)
        ):
            self._allow(state, side, shown)
        elif own.exact and not (own.short and own.short.actions):
            state[ACCOUNTS[side]] = own._replace(short=Shortfall(shown, own.balance, own.unmarked))

    def _allow(self, state: State, side: str, shown: int) -> None:
        """An early tally stays honest even if a city is lost afterwards."""
        own = account(state, side)
        state[ACCOUNTS[side]] = own._replace(stages=(*own.stages, shown), short=None)

    # As a side plays on.

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        """Points that are paid for nothing are a sign of an action that was only said."""
        if side := actor_of(state, action) or passer_of(state, action):
            own, shown, verb = account(state, side), marker(state, side), self.book.verbs[action.verb]
            cost = verb.cost(state, action) if isinstance(verb, Act) else 0
            if (fault := self._overdue(state, side)) and not fault.is_fault:
                yield silent(unlikely=slips.FAULT)  # What is only said costs nothing, unless it is a fault.
            excess = 0 if shown is None else own.balance - shown - own.gap - cost
            if excess > 0 and own.exact and not own.due:
                yield silent(
                    "Their marker shows more spent than the ledger does.",
                    unlikely=slips.OCCASIONAL * min(excess, 3),
                )

    def _overdue(self, state: State, side: str) -> Finding | None:
        """What there is to say of a side's marker, as it acts or passes now."""
        short = account(state, side).short
        is_late = short and short.actions >= ACTIONS_TO_MAKE_UP
        return (self._short(state, side) if is_late else None) or self._too_high(
            state, side, marker(state, side)
        )

    def _check(self, state: State, side: str) -> None:
        own, shown = account(state, side), marker(state, side)
        if own.due or shown is None:
            return
        fault = self._overdue(state, side)
        if own.short:
            state[ACCOUNTS[side]] = own._replace(short=own.short._replace(actions=own.short.actions + 1))
        if fault:
            state.say(replace(fault, cause=Cause((self.id,), (f"{side}-mhp",))))
        if fault or (not own.is_in_step and shown > own.balance):
            follow_marker(state, side, "the difference on the track")
        own = account(state, side)
        state[ACCOUNTS[side]] = own._replace(
            is_in_step=True, exact=own.exact or state.known, gap=max(0, own.balance - shown)
        )

    def action_begins(self, state: State, side: str) -> None:
        self._check(state, side)

    def side_passes(self, state: State, side: str) -> None:
        own, shown = account(state, side), marker(state, side)
        if shown is None or own.due:
            return
        if shown != own.balance and (
            shown == tally_now(state, side) or any(f.code == "action.no-pass" for f in state.findings)
        ):
            if shown <= (tally_now(state, side) or 0):
                self._allow(state, side, shown)
            return
        self._check(state, side)
        if own.exact and shown != (balance := account(state, side).balance):
            message = f"{Who(side)} have {balance} MHP, and their marker shows {shown}."
            state.say(note("mhp.marker-differs", message, rule="4.3", pieces=(state[f"{side}-mhp"],)))

    def play_stops(self, state: State) -> None:
        """Paying the last point ends the game at once, so nothing more need show of the action."""
        for side in SIDES:
            if marker(state, side) == 0 and account(state, side).balance == 1 and may_act(state, side):
                pay(state, side, 1, "an action that is paid for on the track")

    def left_open(self, state: State) -> Iterator[Finding]:
        for side in SIDES:
            if fault := self._short(state, side) or self._too_high(state, side, marker(state, side)):
                yield replace(fault, cause=Cause((self.id,), (f"{side}-mhp",)))
                if not fault.is_fault:
                    yield silent(unlikely=slips.FAULT)  # As the logs end, a doubt would cost nothing.

    def corrected(self, state: State, piece: Piece) -> None:
        if piece.id.endswith("-mhp") and space(piece.place, "mhp") is not None:
            side = state.position.side(piece)
            follow_marker(state, side, "an agreed correction")
            if account(state, side).balance and state.moment.phase == ACTIONS:
                state.result, state[PLAYED_ON] = "", False

    def words(self, state: State, action: Action) -> str:
        return f"put {state[action.piece].name} on {space(action.place, 'mhp')}"
