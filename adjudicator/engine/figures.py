"""A number as a base and its named modifiers: an allowance, a strength, a shift."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from adjudicator.engine.pieces import Piece
from wargame.places import Place
from wargame.values import Number, spell


class Question(NamedTuple):
    what: str
    """`movement`, `attack`, `defense` or `range` of a unit; `shift` or `die` of an attack."""
    unit: Piece | None = None
    target: Place | None = None
    attackers: Sequence[Piece] = ()
    defenders: Sequence[Piece] = ()


class Modifier(NamedTuple):
    why: str
    add: Number = 0
    times: Number = 1
    rounding: Literal["down", "up", "none"] = "none"
    rule: str = ""
    doubt: str = ""
    """If it may not apply, for all that the logs show: the code of the `unchecked` ruling that says so."""
    least: Number | None = None
    most: Number | None = None

    def applied_to(self, number: Number) -> Number:
        number = number * self.times + self.add
        if self.rounding != "none":
            number = math.floor(number) if self.rounding == "down" else math.ceil(number)
        if self.least is not None:
            number = max(number, self.least)
        return number if self.most is None else min(number, self.most)


class Figure(NamedTuple):
    base: Number
    modifiers: tuple[Modifier, ...] = ()

    @property
    def value(self) -> Number:
        number = self.base
        for modifier in self.modifiers:
            number = modifier.applied_to(number)
        return number

    @property
    def why(self) -> str:
        return ", ".join(modifier.why for modifier in self.modifiers)

    @property
    def doubts(self) -> list[Modifier]:
        return [modifier for modifier in self.modifiers if modifier.doubt]

    def without_doubts(self) -> "Figure":
        return Figure(self.base, tuple(modifier for modifier in self.modifiers if not modifier.doubt))

    def words(self) -> str:
        """`3 (6, out of supply)`."""
        return spell(self.value) + (f" ({spell(self.base)}, {self.why})" if self.modifiers else "")
