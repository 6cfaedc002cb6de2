"""The rules that a survey follows where its settings give none, guessed from the terrain chart."""

from dataclasses import replace

from builder.survey.settings import Ground, Hexsides, Labels, Routes, Settings, Towns, Where
from builder.survey.sheet import Sheet

# Style, layer, test and cover; later rows are laid over earlier ones.
GROUND: tuple[tuple[str, str, Where, float], ...] = (
    ("desert", "landcover", {"kind": "barren"}, 0.5),
    ("rough", "relief", {"min_relief_m": 150}, 0.5),
    ("woods", "landcover", {"kind": "forest"}, 0.45),
    ("mountain", "relief", {"min_relief_m": 400}, 0.5),
    ("marsh", "landcover", {"kind": "wetland"}, 0.4),
    ("urban", "urban", {}, 0.5),
)


def completed(settings: Settings, sheet: Sheet) -> Settings:
    return replace(
        settings,
        ground=_ground(sheet) if settings.ground is None else settings.ground,
        towns=_towns(sheet) if settings.towns is None else settings.towns,
        hexsides=_hexsides(sheet) if settings.hexsides is None else settings.hexsides,
        routes=_routes(sheet) if settings.routes is None else settings.routes,
        labels=_labels(sheet) if settings.labels is None else settings.labels,
    )


def _has(sheet: Sheet, terrain: str, layer: str) -> bool:
    """Whether the game has a terrain and the geography has the layer that shows it."""
    if terrain and not sheet.geography.file(layer):
        sheet.warnings.append(f"No {terrain} was looked for: there is no {layer}.geojson.")
        return False
    return bool(terrain)


def _ground(sheet: Sheet) -> tuple[Ground, ...]:
    rules = [
        Ground(terrain=terrain, layer=layer, where=where, cover=cover, smooth=0.2)
        for style, layer, where, cover in GROUND
        if _has(sheet, terrain := sheet.key.styled("ground", style), layer)
    ]
    woods, mix = sheet.key.styled("ground", "woods"), sheet.key.styled("ground", "rough woods")
    if woods and _has(sheet, mix, "relief"):
        rules.append(Ground(terrain=mix, within=woods, layer="relief", where={"min_relief_m": 150}))
    if _has(sheet, lake := sheet.key.styled("ground", "lake", "sea"), "lakes"):
        rules.append(Ground(terrain=lake, layer="lakes", cover=0.6))
    if _has(sheet, sea := sheet.key.styled("ground", "sea", "lake"), "land"):
        rules.append(Ground(terrain=sea, layer="land", outside=True, cover=0.6))
    return tuple(rules)


def _towns(sheet: Sheet) -> tuple[Towns, ...]:
    city, town = sheet.key.styled("feature", "city"), sheet.key.styled("feature", "town")
    if not _has(sheet, city or town, "towns"):
        return ()
    hexes = len(sheet.plots)
    rules = (
        Towns(terrain=city, most=max(hexes // (45 if town else 22), 2), apart=3),
        Towns(terrain=town, most=max(hexes // 20, 2)),
    )
    return tuple(rule for rule in rules if rule.terrain)


def _hexsides(sheet: Sheet) -> tuple[Hexsides, ...]:
    rules = []
    if _has(sheet, water := sheet.key.styled("hexside", "water"), "land"):
        rules.append(Hexsides(terrain=water, follow="water"))
    major, river = sheet.key.styled("hexside", "major-river"), sheet.key.styled("hexside", "river")
    if _has(sheet, river or major, "rivers"):
        if major and river and _are_ranked(sheet, "rivers"):
            rules.append(Hexsides(terrain=major, layer="rivers", where={"rank": "<= 5"}))
        # The lesser rivers of a continent would fence in every hex of a small-scale map.
        lesser = sheet.warp.hex_km < 20 and sheet.geography.file("rivers_minor")
        rules.append(Hexsides(terrain=river or major, layer="rivers rivers_minor" if lesser else "rivers"))
    if border := sheet.key.styled("hexside", "border"):
        rules.append(Hexsides(terrain=border, follow="borders"))
    return tuple(rules)


def _routes(sheet: Sheet) -> tuple[Routes, ...]:
    key, rules = sheet.key, []
    cities = [id_ for style in ("capital", "city") if (id_ := key.styled("feature", style))]
    towns = [*cities, *filter(None, [key.styled("feature", "town")])]
    road = key.styled("route", "road", "primary-road", "track", "highway")
    highway = key.styled("route", "highway", "primary-road")
    for terrain, stops, layer, detour in (
        (highway * (highway != road), cities, "roads", 2),
        (road, towns, "roads", 1.5),
        (key.styled("route", "railway"), cities or towns, "railways", 2.5),
    ):
        if terrain and stops:
            guide = layer if sheet.geography.file(layer) else ""
            rules.append(Routes(terrain=terrain, layer=guide, join=", ".join(stops), detour=detour))
    return tuple(rules)


def _labels(sheet: Sheet) -> tuple[Labels, ...]:
    layers = (("sea", "seas"), ("river", "rivers"))
    named = (Labels(style=style, layer=layer) for style, layer in layers if sheet.geography.file(layer))
    return Labels(style="country"), *named


def _are_ranked(sheet: Sheet, layer: str) -> bool:
    return any(feature.get("rank") is not None for feature in sheet.geography.features(layer))
