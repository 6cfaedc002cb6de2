"""The settings of combat: `[rules.combat]` in game.toml, and the tables under it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from wargame.names import ChartId, Pieces, ValueName


@dataclass(frozen=True, kw_only=True)
class Result:
    """A combat result. Effects are parted by commas, and the owner's choices by `or`.

    The effects are `eliminate`, `eliminate half`, `eliminate N`, `reduce`, `lose N`, `retreat N` and `exchange`.
    """

    name: str
    attacker: str = ""
    defender: str = ""
    advance: Literal["no", "may", "must", "after-retreat"] = "no"
    """Whether attackers enter the emptied hex."""


@dataclass(frozen=True, kw_only=True)
class Combat:
    table: ChartId
    other_tables: tuple[ChartId, ...] = ()
    """Tables that the game's ruleset may call for instead."""
    odds: Literal["ratio", "percentage", "difference"] = "ratio"
    attack: ValueName = "combat"
    defense: ValueName = "combat"
    dice: int = 1
    below_table: Literal["lowest-column", "forbidden"] = "lowest-column"
    cap_before_shifts: bool = True
    """Whether odds beyond the table's end start from its end column when shifted."""
    hexside_when: Literal["any", "all"] = "all"
    """How many attackers must cross a hexside for its shift and modifier to count."""
    terrain: Literal["best", "sum"] = "best"
    """How several kinds of terrain in the defender's hex count."""
    surrounded_shift: int = 0
    """For attackers on opposite sides of the defender."""
    mandatory: bool = False
    """Whether every unit next to an enemy must attack, and every enemy next to one be attacked."""
    retreat_into_zoc: Literal["forbidden", "allowed"] = "forbidden"
    never_retreats: Pieces = ""
    """Units that lose a step instead of retreating."""
    support: Pieces = ""
    """Pieces that shift the odds for their side when they stand in the defender's hex."""
    support_shift: int = 1
    support_limit: int = 1
    """How many of them each side may add to a combat."""
    results: Mapping[str, Result] = field(default_factory=dict)
