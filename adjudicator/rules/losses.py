"""Whether what happened to one side's units is what a combat result calls for.

Only the end state counts, so players may take losses and retreat in any order, and change their minds.
"""

import math
from collections.abc import Sequence
from enum import IntEnum
from fractions import Fraction
from typing import NamedTuple

from adjudicator.engine.findings import listed
from adjudicator.engine.pieces import Piece
from wargame.combat import HALF, Duty, duties
from wargame.values import Number, spell
from wargame.wording import counted

TRAPPED = "with no way to retreat"


class Standing(IntEnum):
    WRONG = 0
    OWED = 1
    DONE = 2


class Outcome(NamedTuple):
    standing: Standing
    words: str = ""
    """What is owed, to follow "to"; or what is wrong."""
    units: tuple[Piece, ...] = ()


class Fate(NamedTuple):
    """What has become of one unit since the roll."""

    unit: Piece
    """As it stood at the roll."""
    lost: int
    retreated: bool = False
    trapped: bool = False
    """Whether it has no legal retreat."""
    stands: bool = False
    """Whether it gives up a step in place of a retreat."""
    given: Number = 0
    """What its losses count for in an exchange."""
    toll: int = 0
    """The steps that its retreat costs it."""
    was_disrupted: bool = False
    is_disrupted: bool = False
    again: int = 0
    """The steps that a second disruption costs it."""

    @property
    def dead(self) -> bool:
        return self.lost >= self.unit.steps

    def paid(self, duty: Duty) -> tuple[int, int]:
        """The fewest and the most of its lost steps that can count as losses rather than as a failed retreat."""
        (least, most), extra = self._paid(duty), self.extra(duty)
        return max(least - extra, 0), most if self.dead else max(most - extra, 0)

    def extra(self, duty: Duty) -> int:
        """The steps that it owes besides the result's own losses."""
        return self.toll + (self.again if duty.disrupt and self.was_disrupted else 0)

    def _paid(self, duty: Duty) -> tuple[int, int]:
        if not duty.retreat or self.retreated or not self.lost:
            return self.lost, self.lost
        if self.stands:
            return self.lost - 1, self.lost if self.dead else self.lost - 1
        return 0 if self.trapped and self.dead else self.lost, self.lost

    def owes_retreat(self, duty: Duty) -> bool:
        return bool(duty.retreat) and not (self.dead or self.retreated or (self.stands and self.lost))


def outcome(effects: str, fates: Sequence[Fate], enemy_strength: Number = 0) -> Outcome:
    choices = duties(effects)
    if len(choices) == 1:
        return _against(choices[0], fates, enemy_strength)
    outcomes = [_against(duty, fates, enemy_strength) for duty in choices]
    best = max(outcomes, key=lambda found: found.standing)
    if best.standing is Standing.WRONG and any(fate.lost for fate in fates):
        # He chose to take losses, so say how many were due.
        best = next((found for duty, found in zip(choices, outcomes, strict=True) if duty.loss), best)
    if best.standing < Standing.DONE and all(d.amount is None and d.loss != "exchange" for d in choices):
        # Where each unit has the choice, they need not all choose alike.
        each = [outcome(effects, [fate]) for fate in fates] if len(fates) > 1 else []
        if each and min(found.standing for found in each) > best.standing:
            return min(each, key=lambda found: found.standing)
    owed = [found.words for found in outcomes if found.standing is Standing.OWED]
    # Nobody who has another choice takes a retreat that would destroy him.
    owed = [words for words in owed if TRAPPED not in words] or owed
    return best._replace(words=", or ".join(owed)) if best.standing is Standing.OWED else best


def with_leaders(
    effects: str, troops: Sequence[Fate], leaders: Sequence[Fate], enemy_strength: Number
) -> Outcome:
    """Leaders pay no losses. They fall with the last of the troops in their hex, and retreat if those do."""
    found = outcome(effects, troops, enemy_strength)
    for leader in leaders if found.standing is Standing.DONE else ():
        escort = [fate for fate in troops if fate.unit.place == leader.unit.place]
        escort = escort or list(troops)
        if all(fate.dead for fate in escort):
            duty = "eliminate"
        else:
            duty = "retreat" if any(fate.retreated for fate in escort) else ""
        own = outcome(duty, [leader._replace(was_disrupted=True, toll=0)])
        found = min(found, own, key=lambda each: each.standing)
    return found


def _against(duty: Duty, fates: Sequence[Fate], enemy_strength: Number) -> Outcome:
    if not duty.retreat and (moved := [fate for fate in fates if fate.retreated]):
        return _of(Standing.WRONG, "{} retreated, which the result does not call for", moved)
    if not duty.disrupt and (shaken := [f for f in fates if f.is_disrupted and not f.was_disrupted]):
        return _of(Standing.WRONG, "{} became disrupted, which the result does not call for", shaken)
    losses = _losses(duty, fates, enemy_strength)
    steady = [f for f in fates if duty.disrupt and not (f.dead or f.is_disrupted or f.was_disrupted)]
    has_survivors = duty.loss != "eliminate" or _whole_units_due(duty, fates) < len(fates)
    staying = [fate for fate in fates if has_survivors and fate.owes_retreat(duty)]
    unpaid = [fate for fate in fates if fate.lost < fate.extra(duty) and not fate.dead]
    if losses.standing is Standing.WRONG or not (staying or unpaid or steady):
        return losses
    tasks = [losses.words] if losses.words else []
    for task, owing in (
        ("reduce {}, which never retreats", [fate for fate in staying if fate.stands]),
        (
            f"eliminate {{}}, {TRAPPED}",
            [fate for fate in staying if fate.trapped and not fate.stands],
        ),
        ("retreat {}", [fate for fate in staying if not (fate.trapped or fate.stands)]),
        ("take a step from {} for each enemy zone of control entered", [f for f in unpaid if f.toll]),
        ("take the loss for a second disruption from {}", [fate for fate in unpaid if not fate.toll]),
        ("disrupt {}", steady),
    ):
        if owing:
            is_rest = tasks and duty.amount and duty.loss == "eliminate" and "retreat" in task
            tasks.append("retreat the rest" if is_rest else _of(Standing.OWED, task, owing).words)
    units = {unit.id: unit for unit in (*losses.units, *(fate.unit for fate in (*staying, *unpaid, *steady)))}
    return Outcome(Standing.OWED, listed(dict.fromkeys(tasks)), tuple(units.values()))


def _losses(duty: Duty, fates: Sequence[Fate], enemy_strength: Number) -> Outcome:
    alive = [fate for fate in fates if not fate.dead]
    hurt = [fate for fate in fates if fate.paid(duty)[0]]
    if duty.loss == "lose":
        least, most = (sum(fate.paid(duty)[end] for fate in fates) for end in (0, 1))
        owed = duty.amount or 0
        if least > owed:
            return _of(
                Standing.WRONG, f"{{}} lost {counted(least, 'step')}, and the result calls for {owed}", hurt
            )
        return _owed(
            f"take {counted(owed - most, 'step loss', 'step losses')} from {{}}", alive * (most < owed)
        )
    if duty.loss == "reduce":
        if over := [fate for fate in fates if fate.paid(duty)[0] > 1]:
            return _of(Standing.WRONG, "{} lost two steps, and the result calls for one", over)
        return _owed("reduce {}", [fate for fate in alive if not fate.paid(duty)[1]])
    if duty.wipes_out:
        return _owed("eliminate {}", alive)
    if not duty.loss:
        if worse := next((fate for fate in hurt if fate.paid(duty)[0] < fate.lost), None):
            lost, cost = counted(worse.lost, "step"), worse.lost - worse.paid(duty)[0]
            return _of(Standing.WRONG, f"{{}} lost {lost}, and the result costs it {cost}", [worse])
        return (
            _of(Standing.WRONG, "{} took a loss that the result does not call for", hurt)
            if hurt
            else _owed("", [])
        )
    if duty.loss == "exchange":
        due_worth = Fraction(enemy_strength, 2) if duty.amount == HALF else enemy_strength
        short = due_worth - sum(fate.given for fate in fates)
        return _owed(f"eliminate units worth {spell(short)} more from {{}}", alive * (short > 0))
    due = _whole_units_due(duty, fates)
    if (short := due - (len(fates) - len(alive))) > 0:
        return _owed(f"eliminate {short} of {{}}" if len(alive) > short else "eliminate {}", alive)
    if reduced := [fate for fate in hurt if not fate.dead]:
        return _of(Standing.WRONG, "{} took a step loss, and the result calls for whole units", reduced)
    if duty.amount != HALF and len(hurt) > due:
        return _of(Standing.WRONG, f"{{}} were eliminated, and the result calls for {due}", hurt)
    return Outcome(Standing.DONE)


def _whole_units_due(duty: Duty, fates: Sequence[Fate]) -> int:
    if duty.amount is None:
        return len(fates)
    return math.ceil(len(fates) / 2) if duty.amount == HALF else duty.amount


def _owed(task: str, fates: Sequence[Fate]) -> Outcome:
    return _of(Standing.OWED, task, fates) if fates else Outcome(Standing.DONE)


def _of(standing: Standing, words: str, fates: Sequence[Fate]) -> Outcome:
    units = tuple(fate.unit for fate in fates)
    return Outcome(standing, words.replace("{}", listed(unit.name for unit in units)), units)
