"""4.0 How to win: the MHP ledger, the track that must follow it, and victory."""

from adjudicator.games.red_dragon_falling import chores
from adjudicator.games.red_dragon_falling.state import MOST_MHP, SIDES, Entry, Stamp, enemy
from adjudicator.games.red_dragon_falling.war import ACTIONS, ADMINISTRATION, War
from adjudicator.rulings import Verdict
from adjudicator.table import events as ev


def marker(war: War, side: str) -> int | None:
    return war.space(war.shown(f"{side}-mhp").place, "mhp")


def enter(war: War, side: str, change: int, what: str, at: Stamp, turn: int = 0) -> None:
    purse = war.purses[side]
    balance = max(0, min(MOST_MHP, purse.balance + change))
    war.ledger.append(Entry(turn or war.turn or 1, at, side, what, balance - purse.balance, balance))
    purse.balance = balance
    purse.stages.append(balance)


def pay(war: War, side: str, cost: int, what: str, at: Stamp) -> None:
    purse = war.purses[side]
    if not cost or war.result:
        return
    if purse.assessment:
        purse.deferred.append((cost, what))
        return
    if cost > purse.balance:
        message = f"{war.who(side)} spend {cost} MHP on {what}, but have only {purse.balance}."
        war.say(Verdict.ILLEGAL, "mhp.overspent", "4.3", message, at=at)
        purse.anchored = purse.exact = False
        return
    enter(war, side, -cost, what, at)
    if not purse.balance:
        finish(war, "4.6", f"{war.who(side)} spend their last MHP, so {war.who(enemy(side))} win.", at)


def follow_track(war: War, side: str, why: str, at: Stamp) -> None:
    """Carry on from where the marker stands."""
    purse, shown = war.purses[side], marker(war, side)
    if shown is not None and shown != purse.balance:
        enter(war, side, shown - purse.balance, why, at)
    purse.stages, purse.anchored, purse.stale, purse.shortfall = [purse.balance], True, 0, 0


def check_track(war: War, side: str, at: Stamp, *, playing_on: bool) -> None:
    """The marker may lag behind the ledger, or be moved early. It may not show points that were never there."""
    purse, shown = war.purses[side], marker(war, side)
    if shown is None or purse.assessment or war.result or purse.moved_since(at):
        return
    if not purse.anchored:
        if playing_on and shown > purse.balance:
            follow_track(war, side, "the difference on the track", at)
        purse.anchored = playing_on
        return
    tallied = purse.moved and purse.assessed and purse.moved > purse.assessed and war.phase == ACTIONS
    if (playing_on or tallied) and not (shown in purse.stages[: purse.stale] and _moves_later(war, side)):
        purse.stages, purse.stale = purse.stages[purse.stale :], 0
    lagging = shown in purse.stages or (not purse.exact and shown < max(purse.stages))
    if shown > purse.balance and not lagging:
        _too_high(war, side, shown, purse.moved if purse.moved and purse.moved.log == at.log else at)
        follow_track(war, side, "the difference on the track", at)
    elif shown == purse.balance:
        purse.stages, purse.stale = [shown], 0
    purse.moved = None if playing_on else purse.moved


def _moves_later(war: War, side: str) -> bool:
    return any(
        isinstance(event, ev.Moved) and event.piece == f"{side}-mhp" for event in war.referee.upcoming()
    )


def _too_high(war: War, side: str, shown: int, at: Stamp) -> None:
    balance = war.purses[side].balance
    lost = [u for u in war.table.units(side) if war.is_a("static", u) and u.id in war.chores]
    lost = [unit for unit in lost if not war.truth[unit.id].on_map or war.side(war.truth[unit.id]) != side]
    if shown - balance <= len(lost):
        # They counted cities that the table still shows as theirs: the fault is the chore left undone.
        chores.used(war, lost, at)
        return
    last = [entry for entry in war.ledger if entry.side == side][-3:]
    message = f"{war.who(side)} show {shown} MHP on the track, and have {balance}"
    if last:
        entries = ", ".join(f"{entry.change:+} for {entry.what}" for entry in last)
        message += f": from {last[0].balance - last[0].change}, {entries}"
    war.say(
        Verdict.ILLEGAL, "mhp.marker-too-high", "4.3", f"{message}.", at=at, pieces=[war.shown(f"{side}-mhp")]
    )


def note_difference(war: War, side: str, at: Stamp) -> None:
    """As a side passes, tell it of a marker that is behind, or that has paid too much."""
    purse, shown = war.purses[side], marker(war, side)
    if (
        shown is None
        or not purse.exact
        or purse.shortfall == purse.balance - shown
        or _moves_later(war, side)
    ):
        return
    purse.shortfall = purse.balance - shown
    if purse.shortfall:
        message = f"{war.who(side)} have {purse.balance} MHP, and their marker shows {shown}."
        war.say(Verdict.NOTE, "mhp.marker-differs", "4.3", message, at=at)


def finish(war: War, rule: str, result: str, at: Stamp) -> None:
    war.referee.finish(result[0].upper() + result[1:], rule, war.when(at))


def judge_victory(war: War, at: Stamp) -> None:
    """Once both sides have finished an Administrative Phase."""
    points = {side: war.purses[side].balance for side in SIDES}
    broke = [side for side in SIDES if not points[side]]
    if len(broke) == len(SIDES):
        finish(war, "5.7", "both sides fall to 0 MHP in one Administrative Phase: a draw.", at)
    elif broke:
        finish(war, "4.6", f"{war.who(broke[0])} fall to 0 MHP, so {war.who(enemy(broke[0]))} win.", at)
    elif war.turn >= war.game.sequence.turns and war.phase == ADMINISTRATION:
        leader = max(SIDES, key=points.__getitem__)
        most, least = points[leader], points[enemy(leader)]
        if 2 * most < 3 * least:
            result = f"a draw: {most} MHP to {least} is less than half as many again."
        elif war.banks[leader] < 2:
            result = f"a draw: {war.who(leader)} lead by {most} MHP to {least}, but lack a city on each bank."
        else:
            result = f"{war.who(leader)} win, by {most} MHP to {least} and with cities on both banks."
        if all(war.purses[side].anchored for side in SIDES):
            finish(war, "4.7", result, at)
        else:
            message = f"the last tally is not in these logs. By the figures that are, it ends so: {result}"
            war.say(Verdict.UNCHECKED, "victory.unknown", "4.7", message, at=at)
