"""SVG elements: what is written, and what travels with it."""

import marshal
from xml.etree.ElementTree import canonicalize, fromstring

from support.drawings import found
from svgwrite.base import BaseElement
from svgwrite.validator2 import get_validator

from builder.art.drawing import Drawing
from builder.art.lettering import Type
from builder.art.map import BoardArt
from builder.art.svg import clipped, group, joined, path, pattern, rect

XLINK = "http://www.w3.org/1999/xlink"


def whole_map(made_up):
    game = made_up(
        ["woods", "rough", "sea"], ["town", "port", "city"], ["river"], ["road", "railway"], size=(5, 4)
    )
    return joined(BoardArt(game, "map").sheet().layers.values())


def test_we_write_what_svgwrite_writes(made_up):
    awkward = Type(9).glyphs('<b a="&">', 0, 0) + Type(9).text("'</text>&amp;", 0, 0)
    (whole,) = group(whole_map(made_up) + awkward, **{"xmlns:xlink": XLINK})
    assert canonicalize(whole.tostring()) == canonicalize(BaseElement.tostring(whole))


def test_svgwrite_finds_every_attribute_valid(made_up):
    nodes = found(whole_map(made_up), None)
    assert {"g", "path", "rect", "circle", "use", "text"} <= {node.tag for node in nodes}
    validator = get_validator("full")
    for node in nodes:
        for name in node.attrib.keys() - {"aria-label"}:
            assert validator.is_valid_svg_attribute(node.tag, name), (node.tag, name)


def test_definitions_travel_with_what_needs_them_even_through_the_cache():
    tile = pattern(rect(0, 0, 2, 2, "#f00"), 4)
    inner = Drawing(9, 9, {"": clipped(path("M0 0h9v9z", tile) + Type(5).text("AA", 0, 5), "M0 0h5v5z")})
    outer = Drawing(20, 20, {"Both": inner.placed(0, 0) + inner.placed(9, 9)})
    for drawing in (outer, Drawing.restored(marshal.loads(marshal.dumps(outer.stored())))):
        for outlines, kinds in (
            (False, ["clipPath", "pattern"]),
            (True, ["clipPath", "g", "path", "pattern"]),
        ):
            defs = fromstring(drawing.svg(outlines=outlines)).find("{*}defs")
            assert sorted(node.tag.partition("}")[2] for node in defs) == kinds
