"""Named values, and where a row of data came from."""

from collections.abc import Mapping
from dataclasses import field
from fractions import Fraction
from typing import NamedTuple

from wargame.record import record

Number = int | Fraction
Value = Number | str
Values = Mapping[str, Value]


class Source(NamedTuple):
    file: str = ""
    row: int = 0


@record
class Row:
    """Anything that a row of a table describes."""

    reconstructed: bool = False
    """A stand-in for something that the designer's own material would settle."""
    source: Source = field(default=Source(), compare=False)


def spell(value: Value) -> str:
    """A value as a player writes it: 7, ½, 1⅓, 2/5."""
    if type(value) is not Fraction or value.denominator == 1:
        return str(value)
    whole, part = divmod(abs(value), 1)
    glyph = {"1/2": "½", "1/3": "⅓", "2/3": "⅔", "1/4": "¼", "3/4": "¾"}.get(str(part))
    return f"{'-' * (value < 0)}{whole or ''}{glyph or (' ' * bool(whole) + str(part))}"
