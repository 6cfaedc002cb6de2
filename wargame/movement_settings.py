"""Other ways to move than across country, and ways off the map."""

from dataclasses import dataclass
from typing import Literal

from wargame.names import PlaceId, Places, TerrainId, UnitWhen
from wargame.values import Number

NORMAL = "normal"
"""Among a phase's `modes`: the usual way to move."""


@dataclass(frozen=True, kw_only=True)
class Mode:
    """Rail or strategic movement. A unit makes its whole move in one mode."""

    id: str
    name: str
    when: UnitWhen = ""
    """What must hold as the unit sets out."""
    along: tuple[TerrainId, ...] = ()
    """The routes that it must keep to."""
    allowance: Number | None = None
    """In place of the unit's own."""
    times: Number = 1
    cost: Number | None = None
    """Of every hex, whatever its terrain."""
    avoids: Literal["nothing", "zoc", "enemy"] = "nothing"
    """It may not start in or enter an enemy zone of control, or any hex next to the enemy."""
    limit: int | None = None
    """How many units a side may move so in a turn."""
    rule: str = ""


@dataclass(frozen=True, kw_only=True)
class Exit:
    """A way off the map, into a box."""

    id: str
    name: str
    box: PlaceId
    hexes: Places = ""
    """Where units leave from; the box's `neighbours` if left out."""
    when: UnitWhen = ""
    """Who may leave, and when. A box with a side is for that side alone."""
    cost: Number = 1
    returns: bool = False
    """Whether units may come back by those hexes in a later phase."""
    rule: str = ""
