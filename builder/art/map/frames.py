"""The borders and ornaments of a map sheet, in each of a theme's manners."""

from builder.art.colour import mix
from builder.art.map import paths
from builder.art.map.paths import HEX, Array
from builder.art.map.plan import Box
from builder.art.svg import Markup, circle, joined, moved, path, rect, stroke
from builder.art.themes.theme import Sheet

_ROSETTE = "M0-13Q5-5 0 0Q-5-5 0-13M13 0Q5 5 0 0Q5-5 13 0M0 13Q-5 5 0 0Q5 5 0 13M-13 0Q-5-5 0 0Q-5 5-13 0"


def frame(window: list[Array], page: Box, sheet: Sheet) -> Markup:
    """The surround, the neat line of the map that shows through it, and the border of the page."""
    rings = paths.polygons(window)
    markup = path(paths.polygons([page.grown(2).corners]) + rings, sheet.surround, fill_rule="evenodd")
    if sheet.frame == "engraved":
        # A diced border, as if of degrees.
        markup += path(rings, **stroke(sheet.ink, 9))
        markup += path(rings, stroke_dasharray=HEX / 2, **stroke(sheet.card, 6))
        border = _outline(page.grown(-27), sheet.ink, 4.5) + _outline(page.grown(-35), sheet.ink, 1.1)
        corner = rect(-15, -15, 30, 30, sheet.surround, **stroke(sheet.ink, 2)) + path(_ROSETTE, sheet.accent)
        return markup + border + joined(moved(corner, *at) for at in page.grown(-33).corners)
    line = mix(sheet.title, sheet.surround, 0.1)
    if sheet.frame == "survey":
        ticks = path(rings, stroke_dasharray=f"1.6 {HEX / 4 - 1.6}", **stroke(line, 15))
        markup += ticks + path(rings, stroke_dasharray=f"2.4 {HEX - 2.4}", **stroke(line, 26))
        markup += path(rings, **stroke(line, 7)) + path(rings, **stroke(sheet.ink, 2))
        return markup + _outline(page.grown(-22), line, 1.4) + _outline(page.grown(-29), sheet.accent, 5)
    markup += path(rings, stroke_linejoin="round", **stroke(line, 3))
    return markup + _outline(page.grown(-26), sheet.accent, 2)


def rule(left: float, y: float, width: float, sheet: Sheet) -> Markup:
    """The line under a title."""
    if sheet.frame != "engraved":
        return rect(
            left,
            y - 1.5 * (sheet.frame == "survey"),
            width,
            6 if sheet.frame == "survey" else 3,
            sheet.accent,
        )
    reach = width * 0.42
    swelled = "".join(
        f"M{side * 16} 0Q{side * 30}-4.5 {side * reach:.0f} 0Q{side * 30} 4.5 {side * 16} 0"
        for side in (1, -1)
    )
    return moved(
        path(swelled, sheet.title) + moved(path(_ROSETTE, sheet.accent), 0, 0, 0.8), left + width / 2, y + 1
    )


def cartouche(box: Box, sheet: Sheet) -> Markup:
    """A tablet with hollowed corners, for the title."""
    markup: Markup = ()
    for inset, fill, width in ((-4.5, sheet.card, 2.4), (1.5, "none", 0.9)):
        left, top, right, bottom = box.grown(-inset)
        bite = 26 + inset
        arc = f"A{bite} {bite} 0 0 0"
        data = (
            f"M{left + bite} {top}H{right - bite}{arc} {right} {top + bite}"
            f"V{bottom - bite}{arc} {right - bite} {bottom}H{left + bite}{arc} {left} {bottom - bite}"
            f"V{top + bite}{arc} {left + bite} {top}Z"
        )
        markup += path(data, fill, **stroke(sheet.ink, width))
    return markup + joined(circle(x, y, 4.5, sheet.accent) for x, y in box.grown(-2).corners)


def _outline(box: Box, ink: str, width: float) -> Markup:
    return rect(box.left, box.top, box.width, box.height, **stroke(ink, width))
