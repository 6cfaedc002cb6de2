"""Towns and other named features."""

from collections.abc import Mapping

import shapely
from shapely.geometry.base import BaseGeometry

from builder.survey.cover import put
from builder.survey.geography import SettingError
from builder.survey.settings import Towns
from builder.survey.sheet import Sheet
from wargame.grid import Point
from wargame.hexes import Hex


def place_towns(
    sheet: Sheet, rule: Towns, countries: Mapping[str, BaseGeometry], spellings: Mapping[str, str]
) -> None:
    for terrain in rule.terrain.split():
        sheet.key.require(terrain, "ground", "feature")

    def found(name: str, hex_: Hex, point: Point | None = None) -> None:
        plot = sheet.plots[hex_]
        if name not in sheet.towns:
            plot.name = plot.name or spellings.get(name, name)
            sheet.towns[name] = sheet.towns[spellings.get(name, name)] = hex_
        if point:
            # A town by a border keeps its country, whoever has most of the hex.
            here = shapely.Point(point)
            plot.country = next((id_ for id_, land in countries.items() if land.contains(here)), plot.country)
        for terrain in rule.terrain.split():
            put(sheet, hex_, terrain)

    for name, hexes in rule.at.items():
        for hex_ in sheet.listed(hexes):
            found(name, hex_)
    allowed = set(filter(sheet.is_land, sheet.chosen(rule.within)))
    for name in rule.names:
        if name in sheet.towns:
            found(name, sheet.towns[name])
            continue
        point = sheet.locate(name)
        free = _room(sheet, point, {hex_ for hex_ in allowed if not sheet.plots[hex_].name}, 1.5)
        if free is None:
            raise SettingError(f"there is no free land hex on the map for {name}.")
        found(name, free, point)
    if rule.at or rule.names:
        return
    count = 0
    for town, shape in sorted(sheet.shapes(rule, "towns"), key=lambda found: -found[0].population):
        point = (shape.centroid.x, shape.centroid.y)
        if town.name in sheet.towns or sheet.grid.hex_under(point) not in sheet.plots:
            continue
        ashore = sheet.is_land(sheet.grid.hex_under(point))
        free = _room(sheet, point, allowed, 0.58 if ashore else 1)
        if free and all(free.distance(other) >= max(rule.apart, 1) for other in sheet.towns.values()):
            found(town.name or sheet.grid.name(free), free, point)
            sheet.plots[free].name = spellings.get(town.name, town.name)
            count += 1
            if count == rule.most:
                break


def _room(sheet: Sheet, point: Point, allowed: set[Hex], reach: float) -> Hex | None:
    """The nearest allowed hex: a port whose own hex is mostly sea moves ashore."""
    near = [(sheet.distance(hex_, point), hex_) for hex_ in sheet.grid.hex_under(point).within(2)]
    return next((hex_ for distance, hex_ in sorted(near) if distance <= reach and hex_ in allowed), None)
