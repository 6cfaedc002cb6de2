"""The terrain chart."""

from collections.abc import Mapping
from dataclasses import field
from typing import Final, Literal

from wargame.record import record
from wargame.values import Number, Row, Values

PROHIBITED: Final = "prohibited"
Cost = Number | Literal["prohibited"]


@record
class Terrain(Row):
    id: str
    name: str
    kind: Literal["ground", "feature", "hexside", "route"] = "ground"
    """Ground covers a hex, a feature stands in one, and a route runs from centre to centre."""
    style: str = ""
    """Words that say how it is drawn: `woods`, `rough woods`, `capital`, `river`, `highway`."""
    costs: Mapping[str, Cost] = field(default_factory=dict)
    """By movement class, with "" for the rest. A hexside's cost is added; a route's replaces the hex's."""
    shift: int = 0
    """Columns; a negative shift is leftward and helps the defender."""
    modifier: int = 0
    """Added to the combat die."""
    multiplier: Number = 1
    """Of the defender's strength in a hex, or of an attacker's across a hexside."""
    note: str = ""
    values: Values = field(default_factory=dict)

    def cost(self, movement_class: str = "") -> Cost | None:
        """None where the other terrain in the hex decides."""
        return self.costs.get(movement_class, self.costs.get(""))
