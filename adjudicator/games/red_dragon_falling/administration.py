"""4.5, 5.5 to 5.7: deduction chits and the Administrative Phase.

A chit's value is read only when it is turned over, and is told only when it is paid.
"""

from copy import deepcopy

from adjudicator.games.red_dragon_falling import mandate
from adjudicator.games.red_dragon_falling.land import BANKS
from adjudicator.games.red_dragon_falling.state import MOST_MHP, SIDES, Accounts, Assessment, Chit, Stamp
from adjudicator.games.red_dragon_falling.war import ACTIONS, ADMINISTRATION, DAM, War
from adjudicator.rulings import Verdict
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.wording import counted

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
        over = (
            war.phase == ADMINISTRATION
            or war.display.turn > war.turn
            or war.display == (war.turn, ADMINISTRATION)
        )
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
    for chit in hand(war, side, purse.owed):
        # The turn's first action is read only after its chits are drawn.
        chit.late = chit.late and bool(purse.assessment or chit.shown)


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
                _peeked(war, side, chit.shown)


def _peeked(war: War, side: str, at: Stamp) -> None:
    message = f"a chit that {war.who(side)} hold was turned over before the Administrative Phase."
    if side in war.order.passed:
        message += " They had passed, so they gain nothing by it."
        war.say(Verdict.NOTE, "chit.shown-early", "5.7", message, at=at)
    else:
        # They may have passed in the chat, or in a log that was not given.
        verdict = Verdict.UNCHECKED if side in war.order.unseen | war.order.said_pass else Verdict.ILLEGAL
        war.say(verdict, "chit.peeked", "5.7", message, at=at)


def _assess(war: War, side: str, at: Stamp) -> Assessment:
    dam = war.truth[DAM].on_map and war.side(war.truth[DAM]) == side
    penalty = REGIONAL_PENALTY if _banks(war, side) < len(BANKS) else 0
    return Assessment(war.turn, at, penalty, len(war.cities(side)) + dam, war.purses[side].owed)


def _banks(war: War, side: str) -> int:
    return len({war.land.bank(city) for city in war.cities(side)} - {""})


def has_tallied(war: War, side: str, *, less: int = 0) -> bool:
    """Whether a side's marker has been put just where the turn's tally would leave it, or so much lower."""
    purse, shown = war.purses[side], mandate.marker(war, side)
    chits = [chit for chit in war.chits if chit.shown and chit.side in (side, "")]
    if shown is None or purse.assessment or not (purse.rise or chits):
        return False
    due = _assess(war, side, war.now)
    if not purse.exact:
        return (
            side in war.order.acted
            and purse.rise > 0
            and (shown > purse.balance or purse.rise >= due.revenue)
        )
    if shown == purse.balance or len(chits) != due.penalty + due.held:
        return False
    held, penalty = (sum(chit.value for chit in part) for part in (chits[: due.held], chits[due.held :]))
    return 0 <= min(MOST_MHP, purse.balance - penalty + due.revenue) - held - shown <= less


def begin(war: War, at: Stamp) -> None:
    while war.postponed:
        war.postponed.popitem()[1].give_up()
    for side in SIDES:
        overdue(war, side, at)
    war.phase, war.accounts = ADMINISTRATION, Accounts(deepcopy(war.purses), len(war.ledger), list(war.chits))
    for side in SIDES:
        purse, shown = war.purses[side], mandate.marker(war, side)
        purse.assessment = _assess(war, side, at)
        purse.owed, purse.assessed, war.banks[side] = 0, at, _banks(war, side)
        if shown is not None:
            # A tally that was made early may have been overtaken. It must be right once the side plays on.
            purse.stages.insert(0, shown)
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
        while settled and not purse.assessment and purse.deferred:
            mandate.pay(war, side, *purse.deferred.pop(0), settled)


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
    return f"turn over {counted(due.held, 'deduction chit')} (they have drawn {len(held)})"


def turns_over_later(war: War, side: str) -> bool:
    """Whether the rest of this log turns a chit over before the side's actions end."""
    for event in war.referee.upcoming() if war.purses[side].assessment else ():
        if isinstance(event, ev.Declared) and event.action == f"{side}-pass":
            break
        if (
            isinstance(event, ev.Hidden)
            and not event.hidden
            and war.table[event.piece].counter.kind == "chit"
        ):
            return True
    return False


def overdue(war: War, side: str, at: Stamp) -> None:
    """A side plays on into the next turn."""
    advance(war)
    purse = war.purses[side]
    if not (due := purse.assessment):
        return
    regional = not _turned(_chits(war, side, due)[0], due.penalty)
    code, rule = ("chit.penalty-unpaid", "4.5") if regional else ("chit.unpaid", "5.7")
    message = f"as turn {due.turn} ended, {war.who(side)} had to {task(war, side)}, and play has gone on without it."
    verdict = Verdict.ILLEGAL if purse.anchored else Verdict.UNCHECKED
    war.say(verdict, code, rule, message, at=at, reconstructed=regional and war.stand_in(war.cities(side)))
    purse.assessment, purse.anchored, purse.exact, purse.deferred = None, False, False, []
    war.chits = [chit for chit in war.chits if chit.side != side]
