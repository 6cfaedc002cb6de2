"""Silhouettes of aircraft and ships, and the pictures on markers."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple
from xml.etree import ElementTree

from builder.art.svg import Markup, from_xml, group, moved


class Box(NamedTuple):
    """A rectangle by its centre, in hundredths of a counter."""

    x: float
    y: float
    width: float
    height: float


@cache
def pictograms() -> dict[str, ElementTree.Element]:
    """Each `symbol` of our file, by its id."""
    source = files(__package__).joinpath("pictograms.svg").read_bytes()
    return {symbol.attrib["id"]: symbol for symbol in ElementTree.fromstring(source)}


@cache
def pictogram(name: str, box: Box, ink: str, behind: str) -> Markup:
    """As large as the box allows."""
    symbol = pictograms()[name]
    _, _, width, height = map(float, symbol.attrib["viewBox"].split())
    scale = min(box.width / width, box.height / height)
    shapes = from_xml(symbol, {"#fff": behind, "currentColor": ink})
    inked = group(shapes, fill=ink, stroke_linecap="round", stroke_linejoin="round")
    return moved(inked, box.x - width * scale / 2, box.y - height * scale / 2, scale)
