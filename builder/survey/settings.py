"""What `survey.toml` may say."""

from dataclasses import dataclass, field
from typing import Any

Where = dict[str, Any]
"""Tests of a feature's properties: a value, a list of values, or a comparison such as `>= 500`."""


@dataclass(frozen=True, kw_only=True)
class Pick:
    """Some of the features of a layer."""

    layer: str = ""
    """A GeoJSON file's name without its ending; several are parted by spaces."""
    where: Where = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Patch(Pick):
    """The hexes that pass every test given."""

    outline: str = ""
    """A polygon drawn by hand: `longitude latitude, longitude latitude, ...`."""
    cover: float = 0.5
    """The share of a hex that the layer or the outline must cover."""
    outside: bool = False
    """Measure the share that is left uncovered."""
    smooth: float = 0
    """How far, from 0 to 1, a hex's cover is drawn towards its neighbours'."""
    hexes: str = ""
    within: str = ""
    beside: str = ""
    reaching: str = ""
    """Only the clumps that hold one of these hexes."""
    smallest: int = 1
    """Clumps of fewer hexes are dropped."""


@dataclass(frozen=True, kw_only=True)
class Ground(Patch):
    terrain: str


@dataclass(frozen=True, kw_only=True)
class Zone(Patch):
    region: str


@dataclass(frozen=True, kw_only=True)
class Towns(Pick):
    terrain: str
    names: tuple[str, ...] = ()
    at: dict[str, str] = field(default_factory=dict)
    """Hexes by the name to print in them, whatever the geography says."""
    within: str = ""
    apart: int = 2
    """The least distance, in hexes, from a town found in the layer to any other."""
    most: int = 0


@dataclass(frozen=True, kw_only=True)
class Hexsides(Pick):
    terrain: str
    follow: str = "lines"
    """`lines` of the layer, `water` between land hexes, or `borders` between countries."""
    course: str = ""
    """A line drawn by hand, in place of the layer."""
    between: tuple[str, ...] = ()
    """Pairs of hexes, in place of the layer."""
    shortest: int = 3


@dataclass(frozen=True, kw_only=True)
class Routes(Pick):
    terrain: str
    name: str = ""
    through: tuple[str, ...] = ()
    """One route a line: the towns or hexes that it passes, parted by commas."""
    join: str = ""
    """Hexes to bind into a network."""
    detour: float = 1.6
    """Two joined hexes get a route of their own if the way round is this many times as long."""
    within: str = ""


@dataclass(frozen=True, kw_only=True)
class Labels(Pick):
    style: str
    at: dict[str, str] = field(default_factory=dict)
    """By text: a hex, and perhaps an angle."""
    smallest: int = 6


@dataclass(frozen=True, kw_only=True)
class Area(Pick):
    id: str
    name: str = ""
    outline: str = ""
    """A polygon drawn by hand, which trims the layer's features if there are any."""
    enlarge: tuple[float, float] = (1, 1)
    """Across and down, so that an island has room for counters. It is then centred on `at`, if given."""
    smallest: float = 1.5
    """Outlying parts under this many square hex widths are dropped."""
    at: str = ""
    terrain: str = ""
    regions: str = ""
    neighbours: str | None = None
    """Found from the outlines unless given."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The survey of one board. A list of rules that is left out is guessed from the terrain chart."""

    bounds: tuple[float, ...] = ()
    """West, south, east and north, in degrees."""
    hex_km: float = 0
    anchors: dict[str, str] = field(default_factory=dict)
    """By town, or by `longitude latitude`: the hex that it falls in."""
    stiffness: float = 0
    """At 0 every anchor is met exactly; more gives a flatter map that misses them a little."""
    layers: dict[str, str] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)
    countries: dict[str, str] = field(default_factory=dict)
    """Region ids by the geography's names, where regions.csv spells them otherwise."""
    ground: tuple[Ground, ...] | None = None
    omit: tuple[Patch, ...] = ()
    towns: tuple[Towns, ...] | None = None
    hexsides: tuple[Hexsides, ...] | None = None
    routes: tuple[Routes, ...] | None = None
    retouch: tuple[Ground, ...] = ()
    """Ground that depends on where the towns and routes have fallen."""
    regions: tuple[Zone, ...] = ()
    labels: tuple[Labels, ...] | None = None
    areas: tuple[Area, ...] = ()
