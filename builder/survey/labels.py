"""Lettering for countries, seas, rivers and ranges."""

import math
from collections.abc import Mapping

import shapely
from shapely.geometry.base import BaseGeometry

from builder.survey.geography import SettingError
from builder.survey.graphs import clumps
from builder.survey.hexsides import lines_of
from builder.survey.settings import Labels
from builder.survey.sheet import Sheet
from wargame.hexes import Hex

STYLES = ("country", "sea", "river", "range", "region")


def place_labels(sheet: Sheet, rule: Labels, spellings: Mapping[str, str]) -> None:
    if rule.style not in STYLES:
        raise SettingError(f"a label's style is one of {', '.join(STYLES)}, not '{rule.style}'.")
    for text, where in rule.at.items():
        name, _, angle = where.strip().partition(" ")
        if not (angle or "0").removeprefix("-").isdecimal():
            raise SettingError(f"'{where}' is not a hex and an angle, like 2017 -30.")
        sheet.labels.append((text, rule.style, sheet.spot(name), int(angle or 0)))
    if rule.layer:
        named: dict[str, list[BaseGeometry]] = {}
        for feature, shape in sheet.shapes(rule):
            name = feature.name.title() if feature.name.isupper() else feature.name
            named.setdefault(spellings.get(feature.name, name), []).append(shape)
        for text, shapes in named.items():
            if text and rule.style == "river":
                _along(sheet, rule, text, shapes)
            elif text:
                cover, ashore = sheet.cover(shapes), rule.style != "sea"
                hexes = [hex_ for hex_ in sheet.plots if cover[hex_] > 0.5 and sheet.is_land(hex_) == ashore]
                _amid(sheet, rule, text, hexes)
    elif rule.style == "country" and not rule.at:
        for region in sheet.key.regions.values():
            _amid(
                sheet, rule, region.name, [hex_ for hex_, p in sheet.plots.items() if p.country == region.id]
            )


def _is_free(sheet: Sheet, hex_: Hex) -> bool:
    return not sheet.plots[hex_].name and all(hex_.distance(label[2]) > 1 for label in sheet.labels)


def _amid(sheet: Sheet, rule: Labels, text: str, hexes: list[Hex]) -> None:
    """In the roomiest spot of the largest part, clear of towns and other labels."""
    part = max(clumps(hexes, Hex.neighbours), key=len, default=[])
    if not part or len(part) < rule.smallest or any(label[0] == text for label in sheet.labels):
        return
    inside = set(part)
    xs, ys = zip(*map(sheet.grid.centre, part), strict=True)
    middle = sum(xs) / len(xs), sum(ys) / len(ys)

    def merit(hex_: Hex) -> tuple[bool, float]:
        room = sum(other in inside and not sheet.plots[other].name for other in hex_.within(1))
        return _is_free(sheet, hex_), room - sheet.distance(hex_, middle) / 2

    sheet.labels.append((text, rule.style, max(part, key=merit), 0))


def _along(sheet: Sheet, rule: Labels, text: str, shapes: list[BaseGeometry]) -> None:
    """Beside the middle of a river, and turned to run with it."""
    inland = shapely.box(1, 1, sheet.grid.size[0] - 1, sheet.grid.size[1] - 1)
    lines = lines_of([shape.intersection(inland) for shape in shapes])
    if not lines or lines[0].length < rule.smallest or any(label[0] == text for label in sheet.labels):
        return
    banks = {hex_ for pair in sheet.hexsides for hex_ in pair}
    for share in (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8):
        before, here, after = (
            lines[0].interpolate(max(lines[0].length * share + by, 0)) for by in (-1, 0, 1)
        )
        hex_ = sheet.grid.hex_under((here.x, here.y))
        if hex_ in banks and _is_free(sheet, hex_):
            angle = (math.degrees(math.atan2(after.y - before.y, after.x - before.x)) + 90) % 180 - 90
            sheet.labels.append((text, rule.style, hex_, 5 * round(angle / 5)))
            return
