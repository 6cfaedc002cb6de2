"""The settings of combat: `[rules.combat]` in game.toml, and the tables under it."""

from collections.abc import Mapping
from dataclasses import field
from typing import Literal

from wargame.names import (
    ActionId,
    AttackWhen,
    ChartId,
    Count,
    CounterId,
    FighterWhen,
    Pieces,
    Places,
    SideId,
    TerrainId,
    UnitWhen,
    ValueName,
)
from wargame.record import record
from wargame.values import Number

OddsKind = Literal["ratio", "percentage", "difference", "strength"]
Advancing = Literal["no", "may", "must", "after-retreat"]


@record
class Result:
    """A combat result. Effects are parted by commas, and the owner's choices by `or`.

    The effects are `eliminate`, `eliminate half`, `eliminate N`, `reduce`, `lose N`, `retreat N`, `exchange`,
    `exchange half` and `disrupt`.
    """

    name: str
    attacker: str = ""
    defender: str = ""
    advance: Advancing = "no"
    """Whether attackers enter the emptied hex."""
    defender_advance: Advancing = "no"
    """Whether defenders enter a hex that the attackers have left."""
    advance_hexes: Count | None = None
    """How far the advance goes after this result, if not as far as usual."""


@record
class Sight:
    """What blocks a line of sight, between the two hexes."""

    blocked_by: Places = ""
    not_across: tuple[TerrainId, ...] = ()
    """Hexsides, other than those of the two hexes themselves."""
    units: Pieces = ""
    height: ValueName = ""
    """The value of a hex, or of its terrain, that says how high it is."""


@record
class Bombardment:
    range: ValueName = "range"
    """The counter value that says how many hexes away a unit can fire."""
    strength: ValueName = ""
    """The counter value that it fires with, if not the one that it attacks with."""
    alone: bool = True
    """Whether guns may attack with no unit next to the defender."""
    when_engaged: bool = False
    """Whether a gun in an enemy zone of control may fire at a range."""
    suffers: bool = False
    """Whether guns that fire at a range share the attacker's result."""
    defends: bool = False
    """Whether the defender's guns may add their strength to a hex in range."""
    sight: Sight | None = None
    """Without it, guns need no line of sight."""


@record
class Retreats:
    displace: bool = False
    """Whether a unit with no other way out pushes a friend aside."""
    priorities: tuple[Literal["no-zoc", "vacant", "home", "away"], ...] = ()
    """Which of the open hexes a retreat must choose, the weightiest first."""
    home: Mapping[SideId, Places] = field(default_factory=dict)
    """What each side retreats toward, if not its supply sources."""
    chosen_by: Literal["owner", "enemy"] = "owner"


@record
class Advances:
    by: Pieces = "unit"
    limit: Count | None = None
    """How many units may advance after one combat."""
    hexes: Count = 1
    """How far they may go, the emptied hex being the first."""
    along_retreat: Pieces = ""
    """Units that may also follow a retreat, through the hexes that it crossed."""
    zoc: Literal["ignored", "stops", "stops-after-first"] = "ignored"
    """Whether an advance ends on entering an enemy zone of control."""


@record
class Exchange:
    """A side that has the effect `exchange` loses at least as much as the enemy."""

    measure: Literal["printed", "modified", "steps", "units"] = "printed"
    of: Literal["engaged", "lost"] = "engaged"
    """Whether it matches all the enemy's units in the combat, or only what the enemy loses."""
    flips: bool = False
    """Whether a unit that is reduced counts for the strength that it loses."""


@record
class Table:
    """Another combat table, and when it is used."""

    when: AttackWhen = ""
    """It is used while this holds; with a `button`, it may be chosen."""
    button: ActionId = ""
    """The action by which the attacker chooses it."""
    odds: OddsKind | None = None
    """How its columns are read, if not as the usual table's are."""


@record
class Overrun:
    """An attack during movement."""

    when: FighterWhen = ""
    """What must hold for each unit that takes part."""
    cost: Number = 0
    """Movement points, besides those for the defender's hex."""
    one_stack: bool = True
    limit: Count | None = None
    """How many a unit may make in a phase."""
    least: str = ""
    """The heading of the lowest column that one may be made on."""
    result: str = ""
    """With this, an overrun needs no roll and always has this result."""
    button: ActionId = ""
    """An action on the attacker's menu that rolls for one, with no declaration."""


@record
class Leaders:
    counters: Pieces
    rating: ValueName = ""
    """The counter value that a leader adds; without it each adds 1."""
    gives: Literal["strength", "shift", "die"] = "strength"
    radius: int = 0
    """How many hexes he may be from a unit in the combat."""
    own_formation: bool = False
    """Whether a leader who has a formation helps only that."""
    defend: bool = True
    limit: Count = 1
    """How many count for each side."""


@record
class Disruption:
    """What the effect `disrupt` does, and how a unit rallies."""

    marker: CounterId = "disrupted"
    again: Literal["nothing", "reduce", "eliminate"] = "nothing"
    """What befalls a unit that is disrupted already."""
    rally_when: UnitWhen = ""
    rally_button: ActionId = ""
    """The action on a unit's menu that rolls to rally it. Without it a rally needs no roll."""
    rally_on: int = 0
    """The highest roll that rallies, before the unit's own value and any modifiers."""
    rally_value: ValueName = ""
    """A counter value that is added to `rally_on`, such as morale."""


@record
class Combat:
    table: ChartId
    other_tables: tuple[ChartId, ...] = ()
    """Tables that the game's ruleset may call for instead."""
    tables: Mapping[ChartId, Table] = field(default_factory=dict)
    odds: OddsKind = "ratio"
    attack: ValueName = "combat"
    defense: ValueName = "combat"
    dice: int = 1
    below_table: Literal["lowest-column", "forbidden"] = "lowest-column"
    below_result: str = ""
    """The result of an attack at odds below the table, whatever the roll."""
    cap_before_shifts: bool = True
    """Whether odds beyond the table's end start from its end column when shifted."""
    hexside_when: Literal["any", "all"] = "all"
    """How many attackers must cross a hexside for its shift and modifier to count."""
    terrain: Literal["best", "sum"] = "best"
    """How several kinds of terrain in the defender's hex count."""
    surrounded_shift: int = 0
    """For attackers on opposite sides of the defender."""
    several_hexes: Literal["no", "next-to-all", "next-to-any"] = "no"
    """Whether one attack may be on several hexes, and which of them each attacker must be next to."""
    mandatory: bool = False
    """Whether every unit next to an enemy must attack, and every enemy next to one be attacked."""
    need_not_attack: FighterWhen = ""
    """While this holds for a unit and an enemy hex, their contact calls for no attack."""
    retreat_into_zoc: Literal["forbidden", "allowed", "step-loss"] = "forbidden"
    advance_at_once: bool = False
    """Whether the chance to advance is gone once another attack has been rolled for."""
    never_retreats: Pieces = ""
    """Units that lose a step instead of retreating."""
    support: Pieces = ""
    """Pieces that shift the odds for their side when they stand in the defender's hex."""
    support_shift: int = 1
    support_limit: int = 1
    """How many of them each side may add to a combat."""
    support_uses: Literal["any", "once-a-phase", "once-a-turn"] = "any"
    confirm: tuple[Literal["column", "support"], ...] = ("column",)
    """In a game with a ruleset: what that may change, so that the module asks the player."""
    bombardment: Bombardment | None = None
    overrun: Overrun | None = None
    leaders: Leaders | None = None
    disruption: Disruption | None = None
    retreat: Retreats = Retreats()
    advance: Advances = Advances()
    exchange: Exchange = Exchange()
    results: Mapping[str, Result] = field(default_factory=dict)

    @property
    def charts(self) -> tuple[str, ...]:
        """Every combat table, the usual one first."""
        return tuple(dict.fromkeys((self.table, *self.tables, *self.other_tables)))

    def odds_on(self, chart: str) -> OddsKind:
        return (self.tables[chart].odds if chart in self.tables else None) or self.odds
