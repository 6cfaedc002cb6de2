"""The settings of the rules that games share: the `[rules]` tables of game.toml.

A `Pieces` or `Places` setting is a selector (see `wargame.select`). A table that is left out turns its rule off.
"""

from collections.abc import Mapping
from dataclasses import field
from functools import cached_property
from typing import Any, Literal

from wargame import bundled_games
from wargame.combat_settings import Combat as Combat
from wargame.combat_settings import Result as Result
from wargame.command_settings import Attrition, Command, MoreSources
from wargame.event_settings import Event, TerrainChange, Weather
from wargame.modifiers import Modifier, Restriction
from wargame.movement_settings import Bridges, Exit, Mode
from wargame.names import ChartId, CounterId, Pieces, Places, SideId, StepWhen, TerrainId, UnitWhen, ValueName
from wargame.record import record
from wargame.unit_settings import Breakdown, Marking
from wargame.values import Number
from wargame.victory_settings import Losses
from wargame.victory_settings import Victory as Victory

Rounding = Literal["down", "up", "none"]


@record
class Movement:
    allowance: ValueName = "movement"
    """The counter value that says how far a unit moves."""
    points: str = "MP"
    """What the rulebook calls movement points."""
    minimum_move: bool = True
    """Whether a unit that can move at all may always move one hex."""
    terrain: Literal["highest", "sum"] = "highest"
    """What a hex with several kinds of terrain costs."""
    ignores_terrain: Pieces = ""
    """Units that pay 1 for every hex that they may enter."""
    once: bool = False
    """Whether a unit's move is over once another unit has moved after it."""
    height: ValueName = ""
    """The value of a hex, or of its terrain, that says how high it is. Without it, as the map is drawn."""
    modes: Mapping[str, Mode] = field(default_factory=dict)


@record
class Zoc:
    stops: bool = True
    """Whether a unit must stop when it enters an enemy zone of control."""
    locks: bool = False
    """Whether a unit that starts in one must stay."""
    enter_cost: Number = 0
    leave_cost: Number = 0
    zoc_to_zoc: Literal["allowed", "forbidden", "whole-move"] = "allowed"
    """Moving straight from one enemy zone of control to another."""
    exerted_by: Pieces = "unit"
    ignored_by: Pieces = ""
    ignored_when: UnitWhen = ""
    """They do so only while this holds."""
    binds_all: Pieces = ""
    """Units whose zone of control holds even those that ignore others'."""
    not_into: Places = ""
    not_across: tuple[TerrainId, ...] = ()
    unless: StepWhen = ""
    """While this holds for a unit and a hex next to it, the unit has no zone there."""
    friends_negate: tuple[Literal["movement", "cost", "supply", "retreat"], ...] = ("supply",)
    """What a friendly unit in the hex cancels an enemy zone of control for."""


@record
class Stacking:
    limit: Number
    points: ValueName = ""
    """The counter value that counts against the limit; without it each unit counts 1."""
    counts: Pieces = "unit"
    terrain: Mapping[TerrainId, Number] = field(default_factory=dict)
    """Other limits in some terrain."""
    most: Mapping[Pieces, int] = field(default_factory=dict)
    """How many of some kind a hex may hold, within the limit."""
    apart: tuple[tuple[Pieces, Pieces], ...] = ()
    """Pairs of groups that may not share a hex."""


@record
class Supply:
    sources: Mapping[SideId, Places]
    marker: CounterId = "out-of-supply"
    length: int | None = None
    """The longest line, in hexes; with `roads`, the longest line to a road."""
    cost: Number | None = None
    """The dearest line, in movement points."""
    movement_class: str = ""
    """Whose costs a line pays, if not the unit's own."""
    roads: tuple[TerrainId, ...] = ()
    """Routes that carry a line any distance."""
    blocked: Places = ""
    """Hexes that a line enters only along a route."""
    zoc_blocks: bool = True
    captured: Literal["while-occupied", "until-retaken"] = "while-occupied"
    """How long a source that the enemy has entered gives no supply."""
    depots: Pieces = ""
    """Pieces that are sources for their side, wherever they stand."""
    relays: Pieces = ""
    """Pieces that pass supply on to units within their radius, if they have a line themselves."""
    radius: int | ValueName = "radius"
    """A relay's, counted as a line is: a number, or the counter value that gives it."""
    own_formation: bool = False
    """Whether a relay that has a formation feeds only its units."""
    chain: bool = False
    """Whether one relay can feed another."""
    direct: bool = True
    """Whether units that are no relays may trace straight to a source."""
    more_sources: Mapping[str, MoreSources] = field(default_factory=dict)
    exempt: Pieces = ""
    movement: Number = 1
    """What being out of supply multiplies a unit's movement by."""
    attack: Number = 1
    defense: Number = 1
    rounding: Rounding = "down"


@record
class Reinforcements:
    may_wait: bool = True
    """Whether a player may hold back units that are due."""
    may_move: bool = True
    """Whether they move on in the phase that they arrive. Those that come by a map edge pay for the first hex."""
    in_column: bool = False
    """Whether each of those pays that again for every unit that came by the hex before it in the phase."""


@record
class Replacements:
    chart: ChartId
    """A row for each turn."""
    columns: Mapping[SideId, str]
    """The chart's column of steps for each side."""
    rebuild_in: Mapping[SideId, Places] = field(default_factory=dict)
    """Where eliminated units return."""
    when: UnitWhen = ""
    """Which units may take steps, as and where they would then be."""
    in_zoc: bool = False
    out_of_supply: bool = False


@record
class Rules:
    ruleset: str = ""
    """The installed ruleset that adds this game's own rules to the shared ones."""
    movement: Movement = Movement()
    zoc: Zoc | None = None
    stacking: Stacking | None = None
    supply: Supply | None = None
    combat: Combat | None = None
    reinforcements: Reinforcements = Reinforcements()
    replacements: Replacements | None = None
    victory: Victory | None = None
    losses: Losses | None = None
    command: Command | None = None
    attrition: Attrition | None = None
    bridges: Bridges | None = None
    markers: Mapping[str, Marking] = field(default_factory=dict)
    breakdowns: Mapping[str, Breakdown] = field(default_factory=dict)
    exits: Mapping[str, Exit] = field(default_factory=dict)
    weather: Weather | None = None
    events: Mapping[str, Event] = field(default_factory=dict)
    terrain_changes: Mapping[str, TerrainChange] = field(default_factory=dict)
    modifiers: Mapping[str, Modifier] = field(default_factory=dict)
    restrictions: Mapping[str, Restriction] = field(default_factory=dict)
    numbers: Mapping[str, str] = field(default_factory=dict)
    """The rule number that a ruling cites, by its code or by the code's first word."""
    not_checked: tuple[str, ...] = ()
    """Rules that the referee leaves to the players; every report lists them."""
    special: Mapping[str, Any] = field(default_factory=dict)
    """Figures that only the ruleset reads."""

    def number_of(self, code: str, given: str = "") -> str:
        """The rule that a ruling cites."""
        return given or self.numbers.get(code) or self.numbers.get(code.partition(".")[0], "")

    @cached_property
    def bespoke(self) -> bool:
        """Whether a bundled game's referee reads the data in its own way. Other rulesets only add rules."""
        return bool(self.ruleset) and self.ruleset in bundled_games()


@record
class Option:
    """An optional rule, or a reading of an unclear one, that players agree on."""

    id: str
    name: str
    choices: tuple[str, ...] = ("no", "yes")
    """The first is the default."""
    rule: str = ""
    text: str = ""
