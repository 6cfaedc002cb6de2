"""4.5, 4.7 and 5.5 to 5.7: deduction chits, the Administrative Phase and victory.

A chit's value is read only when it is turned over, and is told only when it is paid.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, legal, listed, note, silent, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Objective
from adjudicator.engine.state import Fact, State
from adjudicator.games.red_dragon_falling.alternation import ORDER
from adjudicator.games.red_dragon_falling.chores import DragonChore
from adjudicator.games.red_dragon_falling.forces import cities, dam_holder
from adjudicator.games.red_dragon_falling.hooks import DragonRule, DragonVerb
from adjudicator.games.red_dragon_falling.land import BANKS, Geography, land, named
from adjudicator.games.red_dragon_falling.ledger import (
    ACCOUNTS,
    MOST_MHP,
    Account,
    TallyDue,
    account,
    enter,
    lose_track,
    marker,
    pay,
)
from adjudicator.games.red_dragon_falling.passing import may_be_tallying, pass_by_tally
from adjudicator.games.red_dragon_falling.terms import ACTIONS, ADMINISTRATION, SIDES, TALLY, Who, enemy, who
from wargame.sequence import Moment
from wargame.wording import counted

REGIONAL_PENALTY = 2
MEAN_CHIT = 3.5


class Chit(NamedTuple):
    id: str
    side: str
    """Empty for one that lies about."""
    value: int = 0
    """Once it is turned over."""


CHITS = Fact[tuple[Chit, ...]]((), secret=True)
"""Those that are drawn and not yet paid, in the order of drawing."""
PUT_BACK = Fact[frozenset[str]](frozenset())
"""The sides that have returned a chit to the cup face down, when it was due to be paid, and are still short."""


def chits_wanted(state: State, side: str) -> int:
    own = account(state, side)
    return own.owed + (own.due.penalty + own.due.held if own.due else 0)


def chits_held(state: State, side: str) -> list[Chit]:
    """If a side is short of chits, those that lie about are taken to be its own."""
    chits = state[CHITS]
    short = max(0, chits_wanted(state, side) - sum(chit.side == side for chit in chits))
    stray = [chit for chit in chits if not chit.side][:short]
    return [chit for chit in chits if chit.side == side or chit in stray]


def _is_on_both_banks(state: State, side: str) -> bool:
    return set(map(land(state).banks.get, cities(state, side))).issuperset(BANKS)


def _assess(state: State, side: str) -> TallyDue:
    penalty = 0 if _is_on_both_banks(state, side) else REGIONAL_PENALTY
    revenue, owed = len(cities(state, side)) + (dam_holder(state) == side), account(state, side).owed
    return TallyDue(state.moment.turn, penalty, revenue, owed, min(owed, len(chits_held(state, side))))


def _sources(state: State, side: str) -> str:
    standing = land(state).cities
    gone = [
        named(state, city)
        for city in state.book[Geography].land(frozenset(), False).cities
        if city not in standing
    ]
    held = counted(len(cities(state, side)), "city", "cities") + (
        " and the dam" if dam_holder(state) == side else ""
    )
    return f"{held}; nothing for the ruins of {listed(gone)}" if gone else held


def _values(state: State, side: str, due: TallyDue) -> tuple[list[int], list[int]] | None:
    """Those of the regional penalty, and those held from the turn. None until all are face up."""
    values = [chit.value for chit in chits_held(state, side) if chit.value][: due.penalty + due.held]
    if len(values) < due.penalty + due.held:
        return None
    end = due.drawn + due.penalty
    return values[due.drawn : end], values[: due.drawn] + values[end:]


def tally_now(state: State, side: str) -> int | None:
    """What a side would have if the turn ended now, once its chits show that."""
    due = _assess(state, side)
    if (values := _values(state, side, due)) is None:
        return None
    return max(0, min(MOST_MHP, account(state, side).balance - sum(values[0]) + due.revenue) - sum(values[1]))


def _task(due: TallyDue, shown: int = 0) -> str:
    if shown:
        owed = due.penalty + due.held
        more = counted(owed - shown, "more deduction chit")
        return f"turn over {more} from turn {due.turn} ({owed} were owed, and they showed {shown})"
    penalty = [f"draw and turn over {due.penalty} chits for lacking a city on each bank of the Yangtze"]
    held = [f"turn over {counted(due.held, 'deduction chit')} from turn {due.turn}"]
    return listed((penalty if due.penalty else []) + (held if due.held else []))


def _write_off(state: State, side: str) -> None:
    state[CHITS] = tuple(chit for chit in state[CHITS] if chit.side != side)
    state[ACCOUNTS[side]] = account(state, side)._replace(due=None, deferred=())
    state[PUT_BACK] -= {side}
    lose_track(state, side)


def _unpaid(state: State, side: str) -> Finding:
    message = f"{Who(side)} end another turn before the last one's chits are turned over."
    if side in state[PUT_BACK] and account(state, side).exact:
        return illegal("chit.unpaid", f"{message} One went back in the cup face down.", rule="5.7")
    return unchecked("chit.unpaid", message, rule="5.7")


class ChitsDue(DragonChore):
    def is_done(self, state: State, id_: str, shown: Piece | None) -> bool:
        return not account(state, self.side).due

    def is_taken_up_by(self, state: State, id_: str, sign: Action) -> bool:
        return sign.form is Form.REVEAL and sign.piece.startswith("chit-")

    def give_up(self, state: State, shown: Piece | None) -> None:
        _write_off(state, self.side)


def _ask_for_chits(state: State, side: str) -> None:
    own = account(state, side)
    if due := own.due:
        code, rule = ("chit.penalty-unpaid", "4.5") if due.penalty else ("chit.unpaid", "5.7")
        what = _task(due, sum(bool(chit.value) for chit in chits_held(state, side)))
        doubt = "" if own.exact else "But I have not seen everything that bears on it."
        state.chores[f"{side}-chits"] = ChitsDue(
            side,
            what,
            code,
            Moment(due.turn, ADMINISTRATION),
            rule,
            waits_for_email=False,
            doubt=doubt,
            grace=0,
        )


class Administration(DragonRule):
    faults = ("chit.penalty-unpaid", "chit.unpaid")

    def join(self, state: State) -> None:
        for side in SIDES:
            shown, box = marker(state, side), state.position.at(state.world.places[f"{side}-chits"])
            balance = MOST_MHP if shown is None or not state.moment.turn else shown
            sure = state.known or not state.moment.turn
            held = [Chit(chit.id, side) for chit in box if chit.counter.kind == "chit" and chit.hidden]
            # A later log may open on any part of the Administrative Phase.
            held = held if sure or state.moment.phase == ACTIONS else []
            state[CHITS] = (*state[CHITS], *held)
            state[ACCOUNTS[side]] = Account(balance, (balance,), owed=len(held), is_in_step=sure, exact=sure)

    def begin_phase(self, state: State) -> None:
        if state.moment.phase != ADMINISTRATION or state.moment == state.joined or state.result:
            return
        for side in SIDES:
            if account(state, side).due:
                state.say(_unpaid(state, side))
                _write_off(state, side)
            due = _assess(state, side)._replace(sources=_sources(state, side))
            state[ACCOUNTS[side]] = account(state, side)._replace(due=due, owed=0)
            _ask_for_chits(state, side)
        self.settle(state)

    def objectives(self, state: State) -> Iterator[Objective]:
        """A city is worth its revenue for the rest of the game."""
        worth = (self.book.last_turn - state.moment.turn + 1) / MOST_MHP / 2
        for side in SIDES:
            yield from (Objective(city, enemy(side), worth) for city in cities(state, side))

    def prospects(self, state: State, side: str) -> float:
        """The MHP that it can expect after this turn's tally. Its last few count for far more."""
        own, due = account(state, side), _assess(state, side)
        left = own.balance - MEAN_CHIT * due.penalty
        expected = min(MOST_MHP, left + due.revenue) - MEAN_CHIT * due.held
        return (expected + own.balance / 20 + 3 * min(0, left - 8)) / MOST_MHP

    def settle(self, state: State) -> None:
        """Work out each side's phase as soon as its chits are face up."""
        settled = 0
        for side in SIDES:
            if (due := account(state, side).due) and (values := _values(state, side, due)):
                self._tally(state, side, due, *values)
                settled = due.turn
        if settled and not any(account(state, side).due for side in SIDES):
            self._judge_victory(state, settled)
        for side in SIDES:
            if (own := account(state, side)).deferred and not own.due:
                state[ACCOUNTS[side]] = own._replace(deferred=())
                for cost, what in own.deferred:
                    pay(state, side, cost, what)

    def _tally(self, state: State, side: str, due: TallyDue, penalty: list[int], held: list[int]) -> None:
        sums = [f"{account(state, side).balance} MHP"]
        if penalty:
            enter(state, side, -sum(penalty), "the regional penalty", due.turn)
            sums.append(f"less {' + '.join(map(str, penalty))} for lacking a city on each bank")
        if balance := account(state, side).balance:
            capped = f" (capped at {MOST_MHP})" if balance + due.revenue > MOST_MHP else ""
            enter(state, side, due.revenue, f"revenue of {due.revenue}{capped} ({due.sources})", due.turn)
            sums.append(f"plus {due.revenue} revenue{capped}")
            if held:
                enter(state, side, -sum(held), counted(len(held), "deduction chit"), due.turn)
                sums.append(f"less {' + '.join(map(str, held))} in chits")
        paid, own = [chit for chit in chits_held(state, side) if chit.value], account(state, side)
        state[CHITS] = tuple(chit for chit in state[CHITS] if chit not in paid)
        state[ACCOUNTS[side]] = own._replace(due=None, is_in_step=own.is_in_step and own.exact)
        message = f"{Who(side)} end turn {due.turn} with {own.balance}: {', '.join(sums)}."
        if own.is_in_step:
            state.say(legal("mhp.tally", message, rule="5.6"))
        else:
            state.say(unchecked("mhp.tally", f"{message} The starting figure is not certain.", rule="5.6"))

    def _judge_victory(self, state: State, turn: int) -> None:
        points = {side: account(state, side).balance for side in SIDES}
        leader = max(SIDES, key=points.__getitem__)
        most, least = points[leader], points[enemy(leader)]
        if not most:
            rule, result = "5.7", "Both sides fall to 0 MHP in one Administrative Phase: a draw."
        elif not least:
            rule, result = "4.6", f"{Who(enemy(leader))} fall to 0 MHP, so {who(leader)} win."
        elif turn < self.book.last_turn:
            return
        elif 2 * most < 3 * least:
            rule, result = "4.7", f"A draw: {most} MHP to {least} is less than half as many again."
        elif not _is_on_both_banks(state, leader):
            rule = "4.7"
            result = f"A draw: {who(leader)} lead by {most} MHP to {least}, but lack a city on each bank."
        else:
            rule = "4.7"
            result = f"{Who(leader)} win, by {most} MHP to {least} and with cities on both banks."
        if all(account(state, side).is_in_step for side in SIDES):
            state.finish(result, rule, "" if "draw" in result else leader)
        else:
            message = f"Not every MHP is accounted for in these logs. By the figures that are: {result}"
            state.say(unchecked("victory.unknown", message, rule=rule))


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
                yield Owed(side, _task(due, len(own) - len(hidden)), (), (self.id,), True), hidden[:1]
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
            _ask_for_chits(state, side)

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
