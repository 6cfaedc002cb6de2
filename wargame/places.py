"""Boards, and the places on and off them where a piece can be."""

from dataclasses import field
from sys import intern
from typing import ClassVar, Literal, cast

from wargame.grid import Grid, Point
from wargame.hexes import Hex
from wargame.names import Anchor, ChartId, FileName, TerrainId
from wargame.record import record
from wargame.values import Row, Values

PlaceKind = Literal["hex", "area", "box", "cup", "space"]


def _own(text: str) -> str:
    """A place outlives the game that made it. Sharing that game's strings would change how only it is pickled."""
    return intern(text.encode().decode())


class Place:
    """A hex, an area, a box, a cup or a space on a track. It never changes.

    Equal places are one object, so that the sets and tables of a route search need not look inside them.
    """

    __slots__ = ("board", "hex", "id", "kind")
    _made: ClassVar[dict[tuple[object, ...], "Place"]] = {}

    id: str
    """A hex's printed name; `<track>.<label>` for a space. Unique in the game."""
    kind: PlaceKind
    board: str
    """Empty for a side's tray and dead pile, which lie beside the boards."""
    hex: Hex | None

    def __new__(cls, id_: str, kind: PlaceKind, board: str, hex_: Hex | None = None) -> "Place":
        place = object.__new__(cls)
        place.id, place.board, place.hex = _own(id_), _own(board), hex_
        place.kind = cast(PlaceKind, _own(kind))
        return cls._made.setdefault((id_, kind, board, hex_), place)

    def __reduce__(self) -> tuple[object, ...]:
        return Place, (self.id, self.kind, self.board, self.hex)

    def __lt__(self, other: "Place") -> bool:
        return self.id < other.id

    def __repr__(self) -> str:
        return f"Place({self.id!r}, {self.kind!r}, {self.board!r}, {self.hex!r})"


@record
class Site(Row):
    """What is printed in a place."""

    name: str = ""
    terrain: tuple[str, ...] = ()
    """Ground first, then features."""
    regions: tuple[str, ...] = ()
    values: Values = field(default_factory=dict)
    side: str = ""
    """Whose box this is."""
    role: Literal["", "tray", "dead"] = ""
    note: str = ""
    neighbours: tuple[str, ...] = ()
    """Places that join this one other than across a hexside. A join runs both ways."""
    outline: tuple[tuple[Point, ...], ...] = ()
    """An area's shape: one ring for each of its parts."""
    at: Point | None = None
    """A box's top left corner, or the spot in an area where pieces stand. Boxes without one are laid out."""
    size: Point | None = None


@record
class Track(Row):
    id: str
    name: str
    board: str
    spaces: tuple[Place, ...]
    """Each space's label is its site's name."""
    side: str = ""
    role: Literal["", "turn"] = ""
    note: str = ""
    at: Point | None = None
    across: int = 10
    """Spaces in a row."""


@record
class Region(Row):
    id: str
    name: str
    kind: Literal["country", "zone"] = "country"
    """Borders are drawn between countries; a zone only serves the rules."""
    colour: str = ""


@record
class Route(Row):
    terrain: str
    places: tuple[Place, ...]
    name: str = ""


@record
class Label(Row):
    """Lettering that belongs to no one hex: a country, a sea, a river, a range."""

    text: str
    style: str
    place: Place
    angle: float = 0


@record
class Artwork:
    """An artist's map that is printed in place of ours."""

    image: FileName
    anchors: dict[Anchor, Point]
    """The pixel at the centre of a few hexes, by name."""


@record
class Board:
    id: str
    name: str
    grid: Grid | None = None
    fill: TerrainId = ""
    """The terrain of hexes that have no row. Without it, such hexes are not on the map."""
    size: Point | None = None
    """The extent of a board with no grid, in hex widths."""
    scale: str = ""
    """The ground that a hex covers, such as `56 km`."""
    north: float = 0
    """Degrees clockwise from straight up."""
    charts: tuple[ChartId, ...] = ()
    """Charts printed beside the map."""
    sheet: str = ""
    """The paper that it is printed on, such as `22x17in`. Without one it takes the least that it can."""
    artwork: Artwork | None = None
