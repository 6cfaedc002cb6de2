"""Silhouettes of troops, aircraft and ships, and the pictures on markers."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple
from xml.etree import ElementTree

from builder.art.svg import Markup, from_xml, group, moved

_FILES = ("pictograms.svg", "period.svg")
TROOPS = (
    *("foot", "skirmisher", "horse", "lancer", "general", "cannon", "horse-artillery", "wagon"),
    *("rifleman", "trooper", "howitzer", "medium-tank", "assault-gun", "half-track", "armoured-car"),
)
"""The pictures that stand in for a framed symbol, and so keep its echelon."""


class Box(NamedTuple):
    """A rectangle by its centre, in hundredths of a counter."""

    x: float
    y: float
    width: float
    height: float


@cache
def _parts() -> dict[str, ElementTree.Element]:
    roots = (ElementTree.fromstring(files(__package__).joinpath(name).read_bytes()) for name in _FILES)
    return {node.attrib["id"]: node for root in roots for node in root.iterfind(".//*[@id]")}


@cache
def pictograms() -> dict[str, ElementTree.Element]:
    """Each `symbol` of our files, by its id."""
    return {name: node for name, node in _parts().items() if node.tag.endswith("symbol")}


def aspect(name: str) -> float:
    _, _, width, height = map(float, pictograms()[name].attrib["viewBox"].split())
    return width / height


@cache
def pictogram(name: str, box: Box, ink: str, behind: str) -> Markup:
    """As large as the box allows."""
    symbol = pictograms()[name]
    _, _, width, height = map(float, symbol.attrib["viewBox"].split())
    scale = min(box.width / width, box.height / height)
    shapes = from_xml(symbol, {"#fff": behind, "currentColor": ink}, _parts())
    inked = group(shapes, fill=ink, stroke_linecap="round", stroke_linejoin="round")
    return moved(inked, box.x - width * scale / 2, box.y - height * scale / 2, scale)
