"""Where each side stands under each cell that an attack may have given [S9.7, S9.8]."""

from adjudicator.games.next_war_poland.cells import Cell, Verdict, losses
from adjudicator.referee.findings import names
from adjudicator.rules.battle import Battle
from adjudicator.rules.losses import Fate, Outcome, Standing

Reading = tuple[Outcome, Outcome]
"""Where the attacker and the defender stand under one cell."""


def verdict_of(battle: Battle) -> Verdict:
    assert isinstance(battle.result, Verdict)
    return battle.result


def readings_of(
    battle: Battle, attackers: list[Fate], defenders: list[Fate], expecting: bool
) -> list[Reading]:
    """`expecting` while a drag is weighed that a failed check could call for."""
    verdict = verdict_of(battle)
    hurt = {fate.unit.id for fate in (*attackers, *defenders) if fate.lost}
    usual = {lead for leads in verdict.lead_choices for lead in leads}
    done = Outcome(Standing.DONE)
    return [
        (
            done if battle.attackers.excused else losses(attackers, cell.attacker, cell.leads[0]),
            done if battle.defenders.excused else _defense(battle, cell, defenders, expecting),
        )
        for cell in verdict.cells
        # A less efficient unit is taken to have led only if it took a loss.
        if all(lead in usual or lead in hurt for lead in cell.leads)
    ]


def _defense(battle: Battle, cell: Cell, fates: list[Fate], expecting: bool) -> Outcome:
    verdict = verdict_of(battle)
    must_go = cell.retreat and verdict.hexes > 0
    if not must_go and (gone := tuple(fate.unit for fate in fates if fate.retreated)):
        return Outcome(Standing.WRONG, f"{names(gone)} retreated, which the result does not call for", gone)
    paying = [fate for fate in fates if fate.lost or fate.unit.id not in verdict.bystanders]
    due = min(cell.defender, sum(f.unit.steps for f in fates if f.unit.id not in verdict.bystanders))
    # Those that had retreated here each check efficiency once the hex's own defenders are gone [S9.8.6].
    overrun = all(fate.dead or fate.retreated for fate in fates if fate.unit.id not in verdict.bystanders)
    shaken, shared = len(verdict.bystanders) * overrun, not verdict.overstacked
    if not must_go:
        return losses(paying, due, cell.leads[1], (0, shaken), shared)
    (least, most), task = _checks(battle, fates, sum(fate.lost for fate in fates) - due, expecting)
    paid = losses(paying, due, cell.leads[1], (least, most + shaken), shared)
    if paid.standing is Standing.WRONG or not task.words:
        return paid
    words = " and ".join(filter(None, (paid.words, task.words)))
    return Outcome(Standing.OWED, words, tuple({u.id: u for u in (*paid.units, *task.units)}.values()))


def _checks(battle: Battle, fates: list[Fate], over: int, expecting: bool) -> tuple[tuple[int, int], Outcome]:
    """The fewest and most steps that efficiency checks add, and what is still to do about the retreat."""
    verdict = verdict_of(battle)
    checks = verdict.checks
    staying = [fate for fate in fates if not (fate.dead or fate.retreated)]
    through = [fate for fate in fates if fate.retreated and fate.unit.id in verdict.gauntlet]
    can_stay = verdict.may_stand or any(fate.trapped for fate in fates)
    # A step given up without a roll stands for a failed check.
    unrolled = max(len(through) + can_stay - len(checks), 0)
    most = sum(check.may_fail for check in checks) + unrolled
    latest = {check.unit: check for check in checks}
    least = sum(not latest[fate.unit.id].may_pass for fate in through if fate.unit.id in latest)

    def owed(task: str, owing: list[Fate]) -> Outcome:
        units = tuple(fate.unit for fate in owing)
        return Outcome(Standing.OWED, task.format(names(units)) if units else "", units)

    free = [fate for fate in staying if not fate.trapped]
    stands = verdict.may_stand and not any(fate.retreated for fate in fates)
    passed = any(check.may_pass and not (expecting and check.may_fail) for check in checks)
    if free and not (stands and (passed or over > 0)):
        other_way = ", or give up another step to stay" if checks else ", or pass an efficiency check to stay"
        return (least, most), owed("retreat {}" + other_way * stands, free)
    if staying and not free and not checks and over <= 0:
        return (least, most), owed("roll an efficiency check for {}, with no way to retreat", staying)
    if staying and checks and not any(check.may_pass for check in checks):
        least += 1
    if len(checks) + max(over, 0) < len(through):
        unchecked = [fate for fate in through if fate.unit.id not in latest]
        return (least, most), owed("roll an efficiency check for {}, for crossing an enemy zone", unchecked)
    return (least, most), owed("", [])
