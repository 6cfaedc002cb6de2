"""4.5, 5.5 to 5.7: deduction chits and the Administrative Phase.

A chit's value is read only when it is turned over, and is told only when it is paid.
"""

from copy import deepcopy

from adjudicator.games.red_dragon_falling import mandate
from adjudicator.games.red_dragon_falling.state import MOST_MHP, SIDES, Accounts, Assessment, Chit, Stamp
from adjudicator.games.red_dragon_falling.war import ACTIONS, ADMINISTRATION, DAM, War
from adjudicator.referee.findings import counted
from adjudicator.rulings import Verdict
from adjudicator.table.position import Piece

REGIONAL_PENALTY = 2


def handled(war: War, before: Piece | None, chit: Piece) -> None:
    """Follow a chit out of the cup, between the sides' boxes, face up, and back."""
    held = next((held for held in war.chits if held.piece == chit.id), None)
    if _in_cup(chit):
        if held and held.shown:
            held.piece = ""
        elif held:
            war.chits.remove(held)
        return
    if before and _in_cup(before):
        over = war.phase == ADMINISTRATION or war.display != (war.turn, ACTIONS)
        held = Chit(chit.id, "", late=over or any(purse.assessment for purse in war.purses.values()))
        war.chits.append(held)
    if not held:
        return
    if chit.place and not held.shown:
        held.side = war.world.site(chit.place).side or held.side
    if not chit.hidden and not held.shown:
        held.value, held.shown = int(chit.number("deduction")), war.now


def _in_cup(chit: Piece) -> bool:
    return chit.place is not None and chit.place.kind == "cup"


def hand(war: War, side: str, wanted: int = 0) -> list[Chit]:
    """A side's chits. If it is short of `wanted`, those left lying about are taken to be its own."""
    for chit in war.chits:
        if not chit.side and sum(other.side == side for other in war.chits) < wanted:
            chit.side = side
    return [chit for chit in war.chits if chit.side == side]


def charge(war: War, side: str, chits: int) -> None:
    purse = war.purses[side]
    # A later log's first action may have begun, and drawn its chits, in the log before.
    resumed = not war.referee.known and war.actions <= 1
    purse.owed = max(purse.owed, chits) if resumed else purse.owed + chits
    hand(war, side, purse.owed)


def judge_peeks(war: War, at: Stamp) -> None:
    """An action begins, so the chits that have been turned over were turned over too soon."""
    for side in SIDES:
        purse = war.purses[side]
        if purse.assessment:
            continue
        for index, chit in enumerate(hand(war, side)):
            if not chit.shown or chit.shown > at:
                continue
            if index >= purse.owed:
                # A side that has passed may draw its regional penalty early.
                if side not in war.order.passed:
                    war.chits.remove(chit)
            elif not chit.peeked:
                chit.peeked = True
                message = f"a chit that {war.who(side)} hold was turned over before the Administrative Phase."
                # Both sides may have passed in a log that was not given.
                verdict = Verdict.UNCHECKED if len(war.order.unseen) == len(SIDES) else Verdict.ILLEGAL
                war.say(verdict, "chit.peeked", "5.7", message, at=chit.shown)


def begin(war: War, at: Stamp) -> None:
    for side in SIDES:
        overdue(war, side, at)
    war.phase, war.accounts = ADMINISTRATION, Accounts(deepcopy(war.purses), len(war.ledger), list(war.chits))
    for side in SIDES:
        purse, cities = war.purses[side], war.cities(side)
        banks = len({war.land.bank(city) for city in cities} - {""})
        dam = war.truth[DAM].on_map and war.side(war.truth[DAM]) == side
        penalty = REGIONAL_PENALTY if banks < 2 else 0
        purse.assessment = Assessment(war.turn, at, penalty, len(cities) + dam, purse.owed)
        purse.owed, purse.assessed, war.banks[side] = 0, at, banks
    advance(war)


def call_off(war: War) -> None:
    """Go back to the turn's actions, by agreement. Chits that were turned over are held against nobody."""
    if accounts := war.accounts:
        war.purses, war.chits = accounts.purses, accounts.chits
        del war.ledger[accounts.entries :]
    for chit in war.chits:
        chit.peeked = chit.shown is not None
    war.phase, war.accounts, war.referee.result = ACTIONS, None, ""


def _chits(war: War, side: str, due: Assessment) -> tuple[list[Chit], list[Chit]]:
    """Those for the regional penalty, and those held from the turn."""
    chits = hand(war, side, due.penalty + due.held)
    early = [chit for chit in chits if not chit.late][: due.held]
    rest = [chit for chit in chits if chit not in early]
    return rest[: due.penalty], (early + rest[due.penalty :])[: due.held]


def _turned(chits: list[Chit], wanted: int) -> bool:
    return sum(chit.shown is not None for chit in chits) >= wanted


def advance(war: War) -> None:
    """Work out each side's phase as soon as its chits are face up."""
    settled = None
    for side in SIDES:
        due = war.purses[side].assessment
        if due and not war.result:
            penalty, held = _chits(war, side, due)
            if _turned(penalty, due.penalty) and _turned(held, due.held):
                settled = max([due.at, settled or due.at, *(c.shown for c in penalty + held if c.shown)])
                _settle(war, side, due, penalty, held)
    if settled and not any(purse.assessment for purse in war.purses.values()):
        mandate.judge_victory(war, settled)
    for side, purse in war.purses.items():
        if settled and not purse.assessment:
            mandate.pay(war, side, purse.bid, "a bid", settled)
            purse.bid = 0


def _settle(war: War, side: str, due: Assessment, penalty: list[Chit], held: list[Chit]) -> None:
    purse = war.purses[side]
    at = max([due.at, *(chit.shown for chit in penalty + held if chit.shown)])
    sums = [f"{purse.balance} MHP"]
    if penalty:
        mandate.enter(war, side, -sum(chit.value for chit in penalty), "the regional penalty", at, due.turn)
        sums.append(f"less {_values(penalty)} for lacking a city on each bank")
    if purse.balance:
        capped = f" (capped at {MOST_MHP})" if purse.balance + due.revenue > MOST_MHP else ""
        mandate.enter(war, side, due.revenue, f"revenue of {due.revenue}{capped}", at, due.turn)
        sums.append(f"plus {due.revenue} revenue{capped}")
    if held and purse.balance:
        what = counted(len(held), "deduction chit")
        mandate.enter(war, side, -sum(chit.value for chit in held), what, at, due.turn)
        sums.append(f"less {_values(held)} in chits")
    purse.assessment, purse.stale = None, len(purse.stages) - 1
    war.chits = [chit for chit in war.chits if chit.side != side or not chit.shown]
    message = f"{war.who(side)} end turn {due.turn} with {purse.balance}: {', '.join(sums)}."
    if purse.anchored:
        war.say(Verdict.LEGAL, "mhp.tally", "5.6", message, at=at)
    else:
        war.say(
            Verdict.UNCHECKED, "mhp.tally", "5.6", f"{message} The starting figure is not certain.", at=at
        )


def _values(chits: list[Chit]) -> str:
    return " + ".join(str(chit.value) for chit in chits)


def task(war: War, side: str) -> str:
    due = war.purses[side].assessment
    if not due:
        return ""
    penalty, held = _chits(war, side, due)
    if not _turned(penalty, due.penalty):
        return f"draw and turn over {due.penalty} chits for lacking a city on each bank of the Yangtze"
    return f"turn over {counted(due.held, 'deduction chit')} for turn {due.turn} ({len(held)} drawn)"


def overdue(war: War, side: str, at: Stamp) -> None:
    """A side plays on into the next turn."""
    advance(war)
    purse = war.purses[side]
    if not (due := purse.assessment):
        return
    regional = not _turned(_chits(war, side, due)[0], due.penalty)
    code, rule = ("chit.penalty-unpaid", "4.5") if regional else ("chit.unpaid", "5.7")
    message = f"{war.who(side)} had to {task(war, side)}, and play went on without it."
    verdict = Verdict.ILLEGAL if purse.anchored else Verdict.UNCHECKED
    war.say(verdict, code, rule, message, at=at, reconstructed=regional and war.stand_in(war.cities(side)))
    purse.assessment, purse.anchored, purse.exact, purse.bid = None, False, False, 0
    war.chits = [chit for chit in war.chits if chit.side != side]
