"""How a game is won: `[rules.victory]` and `[rules.losses]`."""

from collections.abc import Mapping
from dataclasses import field
from typing import Literal

from wargame.names import CounterId, Places, SideId, SideWhen, ValueName
from wargame.record import record
from wargame.values import Number


@record
class Score:
    """Victory points for something other than an objective."""

    id: str
    name: str
    side: SideId = ""
    """Who scores it; each side, if left out."""
    points: Number = 1
    per: SideWhen = ""
    """A test that counts. The points are scored that many times."""
    when: SideWhen = ""
    each_turn: bool = False
    """Whether it is scored as each turn ends, and kept. Otherwise it counts as things stand."""
    rule: str = ""


@record
class Level:
    """One way for the game to end. The first that holds is the result."""

    id: str
    name: str
    winner: SideId = ""
    """Without one it is a draw."""
    when: SideWhen = ""
    tested: Literal["at-end", "each-turn", "at-once"] = "at-end"
    rule: str = ""
    text: str = ""
    """Words for its condition, in place of those that are made from it."""


@record
class Victory:
    objectives: Places = ""
    """Hexes that score for the side that last entered them."""
    points: ValueName = ""
    """The hex value that an objective scores; without it each scores 1."""
    held_at_start: Mapping[SideId, Places] = field(default_factory=dict)
    sudden_death: Mapping[SideId, Places] = field(default_factory=dict)
    """A side that enters any of these wins at once."""
    tie: SideId = ""
    """Who wins on equal points; without it the game is drawn."""
    scores: Mapping[str, Score] = field(default_factory=dict)
    levels: Mapping[str, Level] = field(default_factory=dict)


@record
class Losses:
    value: ValueName = ""
    """The counter value that a lost unit counts; without it each counts 1."""
    reduced: bool = False
    """Whether a reduced unit counts for what it has lost. Without `value`, steps are then counted."""
    rebuilt: Literal["still-count", "taken-off"] = "still-count"
    markers: Mapping[SideId, CounterId] = field(default_factory=dict)
    """The marker that shows each side's losses on a track."""
