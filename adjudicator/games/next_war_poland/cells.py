"""A cell of the combat table, and whether a side's losses are the ones that it calls for [S9.7]."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from adjudicator.referee.findings import names
from adjudicator.rules.losses import Fate, Outcome, Standing
from adjudicator.rules.odds import Reckoning
from adjudicator.table.position import Piece
from wargame.errors import InputError
from wargame.rules import Result
from wargame.wording import counted

OVERKILL_FROM = 11
"""The column."""


class Cell(NamedTuple):
    """One reading of an attack's result."""

    attacker: int
    defender: int
    retreat: bool
    leads: tuple[str, str]

    def words(self) -> str:
        attacker, defender = (counted(n, "step") if n else "nothing" for n in (self.attacker, self.defender))
        return f"the attacker loses {attacker}, the defender {defender}" + " and retreats" * self.retreat


class Check(NamedTuple):
    """An efficiency check. Near the margin it counts both ways, as losses may be taken before or after it."""

    unit: str
    may_pass: bool
    may_fail: bool


@dataclass(frozen=True, kw_only=True)
class Verdict(Result):
    cells: tuple[Cell, ...]
    """The likeliest reading first. None at all if the result cannot be known."""
    lead_choices: frozenset[tuple[str, str]] = frozenset()
    """The pairs of lead units that need no sign of having been chosen."""
    hexes: int = 0
    """How far a retreat goes."""
    may_stand: bool = False
    bystanders: frozenset[str] = frozenset()
    """Units that had retreated into the hex, and take none of the losses."""
    overstacked: bool = False
    """Whether only some of the defenders fought, so that the rest need not share the losses."""
    followers: frozenset[str] = frozenset()
    """Artillery and the like, stacked with attackers, that may advance with them."""
    checks: list[Check] = field(default_factory=list, compare=False)
    gauntlet: set[str] = field(default_factory=set, compare=False)
    """Defenders whose retreat crossed an enemy zone of control, as the table stood when it was made."""


def read_cells(
    reckoning: Reckoning,
    roll: int,
    attackers: Sequence[Piece],
    defenders: Sequence[Piece],
    leads: tuple[str, str],
) -> list[Cell]:
    """What the table gives, less the step that a side is spared when the other cannot pay [S9.7.1.1]."""
    code = reckoning.result(roll)
    found = re.fullmatch(r"(\d+|-)/(\d+|-)(R?)", code)
    if not found:
        raise InputError(f"{reckoning.chart.source.file}: '{code}' is not a result such as 1/2R or -/1")
    own, other = (int(part) if part != "-" else 0 for part in found.groups()[:2])
    own_steps, other_steps = (sum(unit.steps for unit in units) for units in (attackers, defenders))
    if reckoning.chart.columns.index(reckoning.column) + 1 >= OVERKILL_FROM and other > other_steps:
        own = max(own - 1, 0)
    # The series' editions differ on an attacker who can just pay, with its last step.
    spared = [1] if own > own_steps else [1, 0] if own == own_steps else [0]
    return [Cell(own, max(other - step, 0), bool(found[3]), leads) for step in spared]


def losses(
    fates: Sequence[Fate], due: int, lead: str, extra: tuple[int, int] = (0, 0), shared: bool = True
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
    if spared := [fate.unit for fate in fates if fate.unit.id == lead and not fate.lost]:
        message = f"the first loss had to fall on the lead unit, {names(spared)}"
        return Outcome(Standing.WRONG, message, tuple(fate.unit for fate in hurt))
    whole = [fate.unit for fate in fates if fate.unit.steps > 1 and not fate.lost]
    dead = [fate.unit for fate in hurt if fate.dead and (fate.unit.id != lead or fate.lost > 1)]
    if shared and whole and dead and lost == due:
        return Outcome(
            Standing.WRONG, f"{names(whole)} had to lose a step before {names(dead)} could go", tuple(dead)
        )
    return Outcome(Standing.DONE)
