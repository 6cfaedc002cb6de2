"""Other ways to move than across country, ways off the map, and bridges."""

from dataclasses import dataclass
from typing import Literal

from wargame.names import ActionId, CounterId, PlaceId, Places, Spans, TerrainId, UnitWhen
from wargame.values import Number
from wargame.world import Pair, World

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


@dataclass(frozen=True, kw_only=True)
class Bridges:
    """Bridges that are blown and mended."""

    over: tuple[TerrainId, ...]
    """Hexsides. A route that crosses one is a bridge."""
    marker: CounterId
    """In a hex, it shows that the bridges on that hex's sides are down."""
    terrain: TerrainId = ""
    """A hexside that is a bridge in itself."""
    blow_when: UnitWhen = ""
    blow_roll: ActionId = ""
    blow_on: Spans = ""
    mended: bool = True
    """Whether a bridge can be mended at all."""
    mend_when: UnitWhen = ""
    mend_roll: ActionId = ""
    mend_on: Spans = ""
    rule: str = ""

    def sites(self, world: World) -> list[Pair]:
        def is_bridged(ends: Pair, terrain: tuple[str, ...]) -> bool:
            routes = world.routes_between(*(world.places[id_] for id_ in ends))
            return self.terrain in terrain or (bool(routes) and not set(self.over).isdisjoint(terrain))

        return [ends for ends, hexside in world.hexsides.items() if is_bridged(ends, hexside.terrain)]
