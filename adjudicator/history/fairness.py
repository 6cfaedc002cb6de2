"""Each player's dice, and how likely fair dice are to look that way."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from adjudicator.history.rolls import KEEPS_RECORDS, Roll
from adjudicator.history.sequence import History
from vassal_io.dice import DiceButton

if TYPE_CHECKING:
    from vassal_io.module import Module

CAVEAT = (
    "A log cannot prove that dice were fair: a player can throw a log away and record it again, or edit it, "
    "and leave no trace. And fair dice fail this test one time in a hundred. A dice server gives proof."
)
UNLIKELY = 0.01
FEWEST = 10
_MOST_OUTCOMES = 1000
_NAMED = re.compile(r"(?<![a-z\d])(\d{0,2}) ?d(\d{1,3})\b", re.IGNORECASE)


@dataclass(slots=True)
class Tally:
    player: str
    dice: str
    chances: Mapping[int, float]
    """Of each result with fair dice; empty if the dice are not known."""
    results: Counter[int] = field(default_factory=Counter)
    undone: int = 0
    """Rolls that were taken back, which `results` leaves out."""

    @property
    def count(self) -> int:
        return self.results.total()

    @property
    def mean(self) -> float | None:
        return sum(self.results.elements()) / self.count if self.count else None

    @property
    def fair_mean(self) -> float | None:
        return sum(result * chance for result, chance in self.chances.items()) if self.chances else None

    @property
    def p_value(self) -> float | None:
        """The chance that fair dice stray as far, in their average (z) or their spread (chi-squared)."""
        mean, fair = self.mean, self.fair_mean
        if mean is None or fair is None or self.count < FEWEST or len(self.chances) < 2:
            return None
        variance = sum((result - fair) ** 2 * chance for result, chance in self.chances.items())
        # Totals are whole numbers: half a pip is allowed for that.
        excess = max(0.0, abs(mean - fair) * self.count - 0.5)
        tests = [math.erfc(excess / math.sqrt(2 * variance * self.count))]
        if len(bins := self._bins()) > 1:
            tests.append(chi_squared_tail(sum((seen - due) ** 2 / due for seen, due in bins), len(bins) - 1))
        return min(1.0, min(tests) * len(tests))

    def _bins(self) -> list[tuple[float, float]]:
        """Seen and expected counts, with neighbours pooled until each expects five."""
        bins, seen, due = [], 0.0, 0.0
        for result in sorted(self.chances):
            seen, due = seen + self.results[result], due + self.chances[result] * self.count
            if due >= 5 - 1e-9:
                bins.append((seen, due))
                seen = due = 0.0
        return [*bins[:-1], (bins[-1][0] + seen, bins[-1][1] + due)] if bins else []


def tabulate(history: History, buttons: Mapping[str, DiceButton]) -> list[Tally]:
    """One tally for each player and kind of dice. A copied roll counts once."""
    tallies: dict[tuple[str, str], Tally] = {}
    for chapter in history.chapters:
        for step, rolls in chapter.rolls.items():
            for roll in rolls if step not in chapter.borrowed else ():
                label, sides, results = _thrown(roll, buttons.get(roll.button) or _by_name(roll))
                key = roll.player or chapter.author or "unnamed player", label
                if key not in tallies:
                    tallies[key] = Tally(*key, _chances(sides))
                if step in chapter.undone:
                    tallies[key].undone += 1
                else:
                    tallies[key].results.update(results)
    return [tallies[key] for key in sorted(tallies)]


def tally_data(tally: Tally) -> dict[str, object]:
    keys = ("player", "dice", "count", "undone", "mean", "fair_mean", "p_value")
    return {key: getattr(tally, key) for key in keys} | {"results": dict(sorted(tally.results.items()))}


def missed_rolls(history: History, module: "Module | None") -> str:
    """Why someone else's module may have rolled more than was found; empty if it cannot have."""
    if module is None:
        return "Without --module only the usual dice buttons are known, so rolls may have been missed."
    if module.hides_rolls:
        return "This module can also roll in ways that leave no sure sign in a log, so rolls may have been missed."
    is_old = any(chapter.log.metadata.is_before(*KEEPS_RECORDS) for chapter in history.chapters)
    if is_old and any(
        not (one.faces or (one.report and any(one.report.numeric))) for one in module.dice.values()
    ):
        return (
            "This module has dice that report no number, and so old a VASSAL kept no other record of a roll."
        )
    return ""


def tally_lines(tallies: Sequence[Tally], missed: str = "") -> Iterator[str]:
    """The table as text, and what it cannot show."""
    yield "Dice" if tallies else "No rolls were recognised." if missed else "No dice were rolled."
    for tally in tallies:
        average = "" if tally.mean is None else f", average {tally.mean:.2f}"
        fair = f" (fair: {tally.fair_mean:.2f})" if average and tally.fair_mean else ""
        undone = f", and {tally.undone} undone" * bool(tally.undone)
        thrown = f"{tally.count} thrown{undone}{average}{fair}"
        yield f"  {tally.player}, {tally.dice}: {thrown}. {_finding(tally)}"
        shown = sorted({*tally.results, *(tally.chances if len(tally.chances) <= 20 else ())})[:100]
        width = max((len(str(number)) for number in (*shown, *tally.results.values())), default=0) + 1
        yield "    result" + "".join(f"{result:>{width + 1}}" for result in shown)
        yield "    times " + "".join(f"{tally.results[result]:>{width + 1}}" for result in shown)
    if missed:
        yield missed
    if tallies:
        yield CAVEAT


def _finding(tally: Tally) -> str:
    if not tally.chances:
        return "Not tested for fairness: what this button rolls is not known."
    if (chance := tally.p_value) is None:
        return "Too few to test for fairness."
    word = "Unusual" if chance < UNLIKELY else "A little unusual" if chance < 0.05 else "Nothing unusual"
    often = "under 0.1%" if chance < 0.001 else "most" if chance > 0.5 else f"{chance:.1%}"
    return f"{word}: fair dice stray as far {often} of the time."


def chi_squared_tail(statistic: float, freedom: int) -> float:
    """The chance of a statistic at least this large."""
    half = statistic / 2
    if half <= 0:
        return 1.0
    start = freedom % 2 / 2
    powers = (start + index for index in range(freedom // 2))
    terms = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(1.0, terms + (math.erfc(math.sqrt(half)) if freedom % 2 else 0.0))


def _by_name(roll: Roll) -> DiceButton | None:
    """Without the module, a button called `2d6` is taken at its word."""
    named = _NAMED.search(roll.button)
    if named is None:
        return None
    count = int(named[1] or 0) or len(roll.faces or roll.numbers)
    return DiceButton(roll.button, (int(named[2]),) * count, totalled=len(roll.numbers) == 1)


def _thrown(roll: Roll, button: DiceButton | None) -> tuple[str, tuple[int, ...], tuple[int, ...]]:
    """A name for the dice, the sides of those that make one result, and the results, less any modifier."""
    # A piece shows no roll that equals its last, so what is seen of its dice is not a fair sample.
    if button and button.plain and button.shown_by != "piece property" and len(set(button.sides)) == 1:
        count, sides = len(button.sides), button.sides[0]
        if roll.faces or not button.totalled or len(roll.numbers) > 1:
            # A symbolic die may have its numbers in any order.
            numbered = button.faces and all(
                {f.value for f in die} == {*range(1, sides + 1)} for die in button.faces
            )
            dice = roll.numbers if numbered else roll.faces or tuple(n - button.each for n in roll.numbers)
            if len(dice) == count and all(1 <= die <= sides for die in dice):
                return f"d{sides}", (sides,), dice
        elif len(roll.numbers) == 1 and count * sides <= _MOST_OUTCOMES:
            total = roll.numbers[0] - button.extra - count * button.each
            if count <= total <= count * sides:
                return f"{count}d{sides} totals" if count > 1 else f"d{sides}", button.sides, (total,)
    return f"button {roll.button}", (), roll.numbers or roll.faces


def _chances(sides: tuple[int, ...]) -> dict[int, float]:
    if not sides or sum(sides) > _MOST_OUTCOMES:
        return {}
    chances = {0: 1.0}
    for die in sides:
        thrown: dict[int, float] = {}
        for total, chance in chances.items():
            for face in range(1, die + 1):
                thrown[total + face] = thrown.get(total + face, 0.0) + chance / die
        chances = thrown
    return chances
