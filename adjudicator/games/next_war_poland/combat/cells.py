"""A cell of the combat table, and what it still asks of each side [S9.7, S9.8]."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from adjudicator.engine.findings import Finding, listed, names
from adjudicator.engine.pieces import Piece
from adjudicator.games.next_war_poland.combat.support import Aid
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.rules.battle import Battle
from adjudicator.rules.losses import Fate, Outcome, Standing
from adjudicator.rules.reckoning import Reckoning
from wargame.errors import InputError
from wargame.rules import Result
from wargame.wording import counted

OVERKILL_FROM = 11
"""The column."""
STAY, CROSS, SHAKEN = 0, 1, 2
"""What an efficiency check is for: to stay in the hex, to cross an enemy zone, or for being driven out twice."""


class Check(NamedTuple):
    unit: str
    purpose: int
    passed: bool


@dataclass(frozen=True, kw_only=True)
class Cell(Result):
    code: str
    steps: tuple[int, int]
    """The attacker's losses and the defender's."""
    leads: tuple[tuple[str, ...], ...] = ((), ())
    """For each side, the units that may have led, being equally efficient."""
    hexes: int = 0
    """How far a retreat from this ground goes."""
    retreats: bool = False
    may_stand: bool = False
    bystanders: frozenset[str] = frozenset()
    """Units that had retreated into the hex, and take none of the losses."""
    overstacked: bool = False
    """Whether only some of the defenders fought, so that the rest need not share the losses."""
    followers: frozenset[str] = frozenset()
    """Artillery and the like, stacked with attackers, that may advance with them."""
    marines: frozenset[str] = frozenset()
    """Attackers that come from the sea."""
    checks: tuple[Check, ...] = ()
    gauntlet: frozenset[str] = frozenset()
    """Defenders whose retreat crossed an enemy zone of control, as the table stood when it was made."""
    assumed: tuple[Aid, ...] = field(default=(), compare=False)
    """Support that was not declared, and that it needs."""
    doubts: int = field(default=0, compare=False)
    """How many things it needs that nobody spoke of either, or -1 if it counts what was said against the rules."""
    passed_over: frozenset[str] = field(default=frozenset(), compare=False)
    """The units that would lead by default. Only a first loss that spares them shows that another led."""
    hurt: tuple[str, ...] = field(default=(), compare=False)
    """The units that have taken losses, in that order."""
    is_guess: bool = field(default=False, compare=False)
    """Whether a plain die is all that shows the attack to have been made."""
    remarks: tuple[Finding, ...] = field(default=(), compare=False)
    """The arithmetic that gives it, and whatever that assumes."""
    others: Callable[[], Sequence["Cell"]] = field(default=tuple, compare=False)
    """Every cell that the roll could have given, with support or lead units that were not declared."""


def cell_of(battle: Battle) -> Cell:
    assert isinstance(battle.result, Cell)
    return battle.result


def is_overkill(reckoning: Reckoning) -> bool:
    return reckoning.chart.columns.index(reckoning.column) + 1 >= OVERKILL_FROM


def read_cell(
    reckoning: Reckoning, roll: int, attackers: Sequence[Piece], defenders: Sequence[Piece]
) -> list[tuple[int, int, bool]]:
    """Each side's losses, less the step that it is spared when the other cannot pay, and any retreat [S9.7.1.1]."""
    code = reckoning.result(roll)
    found = re.fullmatch(r"(\d+|-)/(\d+|-)(R?)", code)
    if not found:
        raise InputError(f"{reckoning.chart.source.file}: '{code}' is not a result such as 1/2R or -/1")
    own, other = (int(part) if part != "-" else 0 for part in found.groups()[:2])
    own_steps, other_steps = (sum(unit.steps for unit in units) for units in (attackers, defenders))
    if is_overkill(reckoning) and other > other_steps:
        own = max(own - 1, 0)
    # The series' editions differ on an attacker who can just pay, with its last step.
    spared = [1] if own > own_steps else [1, 0] if own == own_steps else [0]
    return [(own, max(other - step, 0), bool(found[3])) for step in spared]


def losses(
    fates: Sequence[Fate],
    due: int,
    leads: Sequence[str],
    extra: tuple[int, int] = (0, 0),
    shared: bool = True,
) -> Outcome:
    """`extra` is the fewest and the most steps that failed checks add. `shared` if every unit must take its turn."""
    units = tuple(fate.unit for fate in fates)
    lost, steps = sum(fate.lost for fate in fates), sum(unit.steps for unit in units)
    hurt = [fate for fate in fates if fate.lost]
    if lost > due + extra[1]:
        losers = names(fate.unit for fate in hurt)
        message = f"{losers} lost {counted(lost, 'step')}, and the result calls for {due + extra[1]}"
        return Outcome(Standing.WRONG, message, tuple(fate.unit for fate in hurt))
    if (short := min(due + extra[0], steps) - lost) > 0:
        alive = tuple(fate.unit for fate in fates if not fate.dead)
        return Outcome(
            Standing.OWED, f"take {counted(short, 'step loss', 'step losses')} from {names(alive)}", alive
        )
    if not due:
        return Outcome(Standing.DONE)
    led = [fate for fate in hurt if fate.unit.id in leads]
    if not led:
        spared = tuple(fate.unit for fate in fates if fate.unit.id in leads)
        message = (
            f"the first loss had to fall on the lead unit, {listed((unit.name for unit in spared), 'or')}"
        )
        return Outcome(Standing.WRONG, message, (*(fate.unit for fate in hurt), *spared))
    whole = [fate.unit for fate in fates if fate.unit.steps > 1 and not fate.lost]
    # A lead unit with one step goes first, whoever else is whole.
    first = next((fate for fate in led if fate.unit.steps == 1), None)
    dead = [fate.unit for fate in hurt if fate.dead and fate is not first]
    if shared and whole and dead and lost == due:
        return Outcome(
            Standing.WRONG, f"{names(whole)} had to lose a step before {names(dead)} could go", tuple(dead)
        )
    return Outcome(Standing.DONE)


def next_to_lose(fates: Sequence[Fate], leads: Sequence[str]) -> list[Piece]:
    """The lead unit takes the first loss, and every whole unit one before another goes."""
    alive = [fate for fate in fates if not fate.dead]
    alive = [fate for fate in alive if not is_a(fate.unit, "logistics")] or alive
    if not any(fate.lost for fate in fates):
        return [fate.unit for fate in alive if fate.unit.id in leads]
    return [fate.unit for fate in [fate for fate in alive if fate.unit.steps - fate.lost > 1] or alive]


class Defense:
    """Where the defenders stand with their losses, their retreat and their efficiency checks."""

    def __init__(self, cell: Cell, fates: Sequence[Fate]) -> None:
        # Depots and supply units lose a step only after everyone else, and a retreat may cost them all [S19.4.7].
        stores = [fate for fate in fates if is_a(fate.unit, "logistics")]
        self.doomed = [f for f in stores if cell.retreats and (f.trapped or f.unit.id in cell.gauntlet)]
        self.cell, self.fates = cell, (fates := [fate for fate in fates if fate not in self.doomed])
        own = [fate for fate in fates if fate.unit.id not in cell.bystanders]
        troops = sum(fate.unit.steps for fate in own if fate not in stores)
        steps = min(cell.steps[1], max(troops, cell.steps[1] - len(self.doomed)))
        self.paying = [fate for fate in fates if fate.lost or fate.unit.id not in cell.bystanders]
        self.due = min(steps, sum(fate.unit.steps for fate in own))
        # Those that had retreated here each check efficiency once the hex's own defenders are gone [S9.8.6].
        exposed = [fate for fate in fates if fate not in own] if all(fate.dead for fate in own) else []
        self.shaken = len(cell.bystanders) if all(fate.dead or fate.retreated for fate in own) else 0
        tested = {check.unit: check.passed for check in cell.checks if check.purpose == SHAKEN}
        self.broken = [fate for fate in exposed if tested.get(fate.unit.id) is False]
        self.untested = [fate.unit for fate in exposed if fate.unit.id not in tested and not fate.lost]
        self.staying = [fate for fate in fates if not (fate.dead or fate.retreated)]
        self.free = [fate.unit for fate in self.staying if not fate.trapped]
        self.stands = cell.may_stand and not any(fate.retreated for fate in fates)
        self.to_stay = [check.passed for check in cell.checks if check.purpose == STAY]
        crossings = [check for check in cell.checks if check.purpose == CROSS]
        through = [fate for fate in fates if fate.unit.id in cell.gauntlet]
        self.unchecked = [f.unit for f in through if all(check.unit != f.unit.id for check in crossings)]
        passed = {check.unit for check in crossings if check.passed}
        self.caught = [f for f in through if f.unit not in self.unchecked and f.unit.id not in passed]
        self.at_risk = len({check.unit for check in crossings if not check.passed}) + len(self.unchecked)
        self.over = sum(fate.lost for fate in fates) - self.due - len(self.caught)
        """Steps given up beyond those that are surely due. With no roll, each stands for a failed check."""

    @property
    def must_retreat(self) -> list[Piece]:
        holds = self.stands and (any(self.to_stay) or self.over > 0)
        return self.free if self.cell.retreats and not holds else []

    @property
    def is_trapped(self) -> bool:
        return self.cell.retreats and bool(self.staying) and not self.free

    def paid(self) -> Outcome:
        cell, least, most = self.cell, 0, self.shaken
        if cell.retreats:
            least = len(self.caught) + (self.is_trapped and bool(self.to_stay) and not any(self.to_stay))
            can_stay = self.stands or any(fate.trapped for fate in self.fates)
            most += self.at_risk + (can_stay and not (self.to_stay and all(self.to_stay)))
        if unpaid := tuple(fate.unit for fate in self.broken if not fate.lost):
            return Outcome(Standing.OWED, f"take a step from {names(unpaid)}, for the failed check", unpaid)
        stores = [fate.unit for fate in self.paying if fate.dead and is_a(fate.unit, "logistics")]
        troops = [fate.unit for fate in self.paying if not (fate.dead or is_a(fate.unit, "logistics"))]
        found = losses(self.paying, self.due, cell.leads[1], (least, most), not cell.overstacked)
        if found.standing is Standing.OWED and least:
            return found._replace(words=f"{found.words}, counting a failed efficiency check")
        if found.standing is Standing.DONE and stores and troops and not cell.overstacked:
            return Outcome(Standing.WRONG, f"{names(troops)} had to go before {names(stores)}", tuple(stores))
        return found

    @property
    def to_abandon(self) -> list[Piece]:
        """The depots and supply units that cannot follow a retreat."""
        holds = self.stands and (any(self.to_stay) or self.over > 0)
        return [] if holds or self.must_retreat else [fate.unit for fate in self.doomed if not fate.dead]

    def task(self) -> tuple[str, list[Piece]]:
        """What is still to do about the retreat."""
        if self.untested:
            return (
                f"roll an efficiency check for {names(self.untested)}, left alone in the hex",
                self.untested,
            )
        if units := self.must_retreat:
            other_way = (
                ", or give up another step to stay"
                if self.to_stay
                else ", or pass an efficiency check to stay"
            )
            return f"retreat {names(units)}{other_way if self.stands else ''}", units
        if self.is_trapped and not self.to_stay and self.over <= 0:
            units = [fate.unit for fate in self.staying]
            return f"roll an efficiency check for {names(units)}, with no way to retreat", units
        alive = [fate.unit for fate in self.fates if fate.unit in self.unchecked and not fate.dead]
        if alive and len(self.unchecked) > self.over:
            return f"roll an efficiency check for {names(alive)}, for crossing an enemy zone", alive
        if units := self.to_abandon:
            return f"eliminate {names(units)}, which cannot retreat", units
        return "", []

    def outcome(self) -> Outcome:
        if not self.cell.retreats and (gone := tuple(fate.unit for fate in self.fates if fate.retreated)):
            return Outcome(
                Standing.WRONG, f"{names(gone)} retreated, which the result does not call for", gone
            )
        paid, (task, units) = self.paid(), self.task()
        if paid.standing is Standing.WRONG or not task:
            return paid
        words = " and ".join(filter(None, (paid.words, task)))
        return Outcome(
            Standing.OWED, words, tuple({unit.id: unit for unit in (*paid.units, *units)}.values())
        )
