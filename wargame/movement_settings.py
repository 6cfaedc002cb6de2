"""Other ways to move than across country, ways off the map, and bridges."""

from collections.abc import Mapping
from dataclasses import field
from typing import Literal

from wargame.names import ActionId, CounterId, PlaceId, Places, Spans, TerrainId, UnitWhen
from wargame.places import Place
from wargame.record import record
from wargame.values import Number
from wargame.world import Pair, World

NORMAL = "normal"
"""Among a phase's `modes`: the usual way to move."""

Direction = Literal["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"]


@record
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


@record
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


@record
class Bridges:
    """Bridges that are blown and mended."""

    over: tuple[TerrainId, ...]
    """Hexsides. A route that crosses one is a bridge."""
    marker: CounterId
    """In a hex, it shows that the bridges on that hex's sides are down."""
    pointing: Mapping[CounterId, Direction] = field(default_factory=dict)
    """Markers that show only the bridge on one side of their hex to be down."""
    terrain: TerrainId = ""
    """A hexside that is a bridge in itself."""
    blow_when: UnitWhen = ""
    blow_roll: ActionId = ""
    blow_on: Spans = ""
    react_when: UnitWhen = ""
    """While this holds, a unit may blow one in the enemy's phase too."""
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

    def shown_down(self, world: World) -> dict[tuple[str, str], frozenset[Pair]]:
        """The bridges that a marker downs, by its counter and its hex."""
        found: dict[tuple[str, str], frozenset[Pair]] = {}
        for ends in self.sites(world):
            for here, there in (ends, ends[::-1]):
                side = _direction(world, world.places[here], world.places[there])
                for marker in (self.marker, *(id_ for id_, way in self.pointing.items() if way == side)):
                    found[marker, here] = found.get((marker, here), frozenset()) | {ends}
        return found


def _direction(world: World, start: Place, end: Place) -> str:
    """North is the top of the board."""
    grid = world.boards[start.board].grid
    if not (grid and start.hex and end.hex and start.board == end.board):
        return ""
    (x, y), (to_x, to_y) = grid.centre(start.hex), grid.centre(end.hex)
    ways = ((to_y - y, "south", "north"), (to_x - x, "east", "west"))
    return "-".join(more if step > 0 else less for step, more, less in ways if abs(step) > 0.01)
