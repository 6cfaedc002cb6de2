"""What fills a hex: its ground, its country and its zones."""

import shapely
from shapely.geometry.base import BaseGeometry

from builder.survey.geography import SettingError, folded, hint, read_degrees
from builder.survey.graphs import clumps
from builder.survey.settings import Ground, Patch, Pick, Zone
from builder.survey.sheet import Sheet
from wargame.hexes import Hex


def drawn(outline: str) -> shapely.Polygon:
    corners = read_degrees(outline)
    if len(corners) < 3:
        raise SettingError("an outline needs at least three corners, parted by commas.")
    return shapely.Polygon(corners)


def patch(sheet: Sheet, rule: Patch) -> list[Hex]:
    """The hexes that a rule picks."""
    hexes = sheet.chosen(rule.within)
    if rule.hexes:
        listed = set(sheet.listed(rule.hexes))
        hexes = [hex_ for hex_ in hexes if hex_ in listed]
    if rule.beside:
        others = set(sheet.chosen(rule.beside))
        hexes = [hex_ for hex_ in hexes if others.intersection(hex_.neighbours())]
    if rule.where and not rule.layer:
        raise SettingError("`where` tests the features of a layer, so it needs a `layer`.")
    if not (0 < rule.cover <= 1 and 0 <= rule.smooth <= 1):
        raise SettingError("`cover` and `smooth` are shares between 0 and 1: write 0.4 for 40%.")
    if rule.layer or rule.outline:
        cover = _cover(sheet, rule)
        hexes = [hex_ for hex_ in hexes if cover[hex_] >= rule.cover]
    seeds = set(sheet.listed(rule.reaching))
    large = (clump for clump in clumps(hexes, Hex.neighbours) if len(clump) >= rule.smallest)
    return [hex_ for clump in large if not rule.reaching or seeds.intersection(clump) for hex_ in clump]


def _cover(sheet: Sheet, rule: Patch) -> dict[Hex, float]:
    shapes = [shape for _, shape in sheet.shapes(rule)]
    if rule.outline:
        outline = sheet.warp.shape(drawn(rule.outline))
        shapes = [shape.intersection(outline) for shape in shapes] if rule.layer else [outline]
    cover = sheet.cover(shapes)
    if rule.outside:
        cover = {hex_: round(1 - share, 4) for hex_, share in cover.items()}
    smoothed = {}
    for hex_, share in cover.items():
        near = [cover[other] for other in hex_.neighbours() if other in cover] or [share]
        smoothed[hex_] = round((1 - rule.smooth) * share + rule.smooth * sum(near) / len(near), 4)
    return smoothed


def lay_plain(sheet: Sheet, fill: str) -> None:
    """The ground of hexes that no rule picks."""
    grounds = [id_ for id_, terrain in sheet.key.terrain.items() if terrain.kind == "ground"]
    if not grounds:
        raise SettingError("the terrain table has no ground, such as clear.")
    plain = sheet.key.styled("ground", "clear") or (fill if fill in grounds else grounds[0])
    for plot in sheet.plots.values():
        plot.ground = plain


def lay_ground(sheet: Sheet, rule: Ground) -> None:
    sheet.key.require(rule.terrain, "ground", "feature")
    for hex_ in patch(sheet, rule):
        put(sheet, hex_, rule.terrain)


def put(sheet: Sheet, hex_: Hex, terrain: str) -> None:
    """Ground replaces ground; a feature is added."""
    plot = sheet.plots[hex_]
    if sheet.key.terrain[terrain].kind == "ground":
        plot.ground = terrain
    elif terrain not in plot.features:
        plot.features.append(terrain)


def omit(sheet: Sheet, rule: Patch) -> None:
    for hex_ in patch(sheet, rule):
        del sheet.plots[hex_]


def find_countries(sheet: Sheet, named: dict[str, str]) -> dict[str, BaseGeometry]:
    """Give each hex to the country that has most of it, and return the shapes of the game's countries."""
    countries = [region for region in sheet.key.regions.values() if region.kind == "country"]
    for region in named.values():
        _require_region(sheet, region)
    if not countries or not (named or sheet.geography.file("countries")):
        return {}
    ids = {folded(name): region.id for region in countries for name in (region.id, region.name)}
    ids |= {folded(name): region for name, region in named.items()}
    parts: dict[str, list[BaseGeometry]] = {}
    for feature, shape in sheet.shapes(Pick(layer="countries")):
        names = (folded(str(feature.get(key))) for key in ("name", "name_en", "name_long", "admin"))
        region = next((ids[name] for name in names if name in ids), "")
        parts.setdefault(region, []).append(shape)
        if not region:
            sheet.foreign[feature.name] = shape
    shapes = {region: shapely.union_all(found) for region, found in parts.items()}
    covers = {region: sheet.cover([shape]) for region, shape in shapes.items()}
    for hex_, plot in sheet.plots.items():
        share, region = max(((cover[hex_], region) for region, cover in covers.items()), default=(0, ""))
        plot.country = region if share else ""
    return {region: shape for region, shape in shapes.items() if region}


def warn_of_strangers(sheet: Sheet) -> None:
    """Name the countries whose land is on the map and in no region."""
    stateless = [
        sheet.outlines[hex_] for hex_, plot in sheet.plots.items() if sheet.is_land(hex_) and not plot.country
    ]
    names = [name for name, shape in sheet.foreign.items() if shapely.intersects(shape, stateless).any()]
    if names:
        sheet.warnings.append(
            f"Land in {', '.join(sorted(names))} has no country. "
            f'Add rows to the regions table, or say under [countries] whose it is: "{min(names)}" = "id".'
        )


def mark_region(sheet: Sheet, rule: Zone) -> None:
    _require_region(sheet, rule.region)
    for hex_ in patch(sheet, rule):
        plot = sheet.plots[hex_]
        if sheet.key.regions[rule.region].kind == "country":
            plot.country = rule.region if sheet.is_land(hex_) else ""
        elif rule.region not in plot.zones:
            plot.zones.append(rule.region)


def _require_region(sheet: Sheet, region: str) -> None:
    if region not in sheet.key.regions:
        raise SettingError(f"the regions table has no '{region}'.{hint(region, list(sheet.key.regions))}")
