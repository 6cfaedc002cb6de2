"""The survey of one board, rule by rule."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from builder.survey import cover
from builder.survey.areas import AreaMap
from builder.survey.geography import Degrees, Geography, SettingError, is_degrees, read_degrees
from builder.survey.guesses import completed
from builder.survey.hexsides import lay_hexsides
from builder.survey.labels import place_labels
from builder.survey.merge import Row
from builder.survey.plan import Plan
from builder.survey.resize import resized
from builder.survey.routes import build_bridges, lay_routes
from builder.survey.settings import Settings
from builder.survey.sheet import Sheet
from builder.survey.towns import place_towns
from builder.survey.warp import Warp
from wargame.errors import InputError
from wargame.grid import Point
from wargame.places import Board

Rule = TypeVar("Rule")


@dataclass
class Findings:
    tables: dict[str, list[Row]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    hex_km: float = 0


class Surveyor:
    def __init__(self, plan: Plan, board: Board, geography: Geography) -> None:
        self.plan, self.board, self.settings = plan, board, plan.settings[board.id]
        with self._following("hex_km"):
            self.board = resized(board, self.settings)
        self.geography = geography.calling(self.settings.layers)

    def survey(self) -> Findings:
        with self._following("anchors" if self.settings.anchors else "bounds"):
            size = self.board.grid.size if self.board.grid else self.board.size
            if not size:
                raise SettingError("the board has no grid and no size in game.toml. Give `hex_km` too.")
            warp = self._warp(size)
        found = Findings(hex_km=warp.hex_km)
        if self.board.grid:
            sheet = Sheet(self.board.grid, self.plan.key, self.geography, warp)
            self._fill(sheet, completed(self.settings, sheet))
            found.tables, found.warnings = _tables(sheet), sheet.warnings
            if not any(map(sheet.is_land, sheet.plots)):
                raise InputError(
                    f"{self.plan.path}, board {self.board.id}: the map has no land. "
                    "Do the layers cover this part of the world, and does longitude come first?"
                )
            if self.board.fill and self.settings.omit:
                found.warnings.append(f"Omitted hexes stay on board {self.board.id} while it has a `fill`.")
        if self.settings.areas:
            areas = AreaMap(self.board.id, size, self.geography, warp)
            self._follow("areas", self.settings.areas, areas.add)
            found.tables["areas"] = areas.rows()
        return found

    def _fill(self, sheet: Sheet, settings: Settings) -> None:
        spellings = settings.spellings
        with self._following("countries"):
            countries = cover.find_countries(sheet, settings.countries)
            cover.lay_plain(sheet, self.board.fill)
        self._follow("ground", settings.ground, partial(cover.lay_ground, sheet))
        for hex_, plot in sheet.plots.items():
            plot.country = plot.country if sheet.is_land(hex_) else ""
        self._follow("omit", settings.omit, partial(cover.omit, sheet))
        self._follow("towns", settings.towns, lambda rule: place_towns(sheet, rule, countries, spellings))
        self._follow("hexsides", settings.hexsides, partial(lay_hexsides, sheet))
        self._follow("routes", settings.routes, partial(lay_routes, sheet))
        build_bridges(sheet)
        self._follow("retouch", settings.retouch, partial(cover.lay_ground, sheet))
        self._follow("regions", settings.regions, partial(cover.mark_region, sheet))
        cover.warn_of_strangers(sheet)
        self._follow("labels", settings.labels, lambda rule: place_labels(sheet, rule, spellings))

    def _follow(self, setting: str, rules: Iterable[Rule] | None, apply: Callable[[Rule], None]) -> None:
        for number, rule in enumerate(rules or (), 1):
            with self._following(setting, number):
                apply(rule)

    def _warp(self, size: Point) -> Warp:
        settings = self.settings
        if bool(settings.anchors) == bool(settings.bounds):
            raise SettingError("give either `bounds` or `[anchors]`, to say where on Earth the map lies.")
        if settings.bounds:
            return Warp.boxed(settings.bounds, size, settings.hex_km)
        choices = [
            read_degrees(place)[:1] if is_degrees(place) else self.geography.namesakes(place)
            for place in settings.anchors
        ]
        spots = map(self._spot, settings.anchors.values())
        return Warp(list(zip(_nearest_together(choices), spots, strict=True)), size, settings.stiffness)

    def _spot(self, text: str) -> Point:
        """The middle of some hexes, or on a board with no grid, a position in hex widths."""
        grid = self.board.grid
        if not grid:
            try:
                x, y = map(float, text.split())
            except ValueError:
                raise SettingError(f"'{text}' is not a position on the board, like 3.5 2.") from None
            return x, y
        for name in text.split() or [""]:
            if name not in grid.named:
                raise SettingError(f"the grid has no hex '{name}'.")
        xs, ys = zip(*(grid.centre(grid.named[name]) for name in text.split()), strict=True)
        return sum(xs) / len(xs), sum(ys) / len(ys)

    @contextmanager
    def _following(self, setting: str, number: int = 0) -> Iterator[None]:
        """Blame a setting for what goes wrong while it is followed."""
        try:
            yield
        except SettingError as error:
            given = getattr(self.settings, setting) is not None
            where = f"[[{setting}]] number {number}" if number and given else setting
            raise InputError(f"{self.plan.path}, board {self.board.id}, {where}: {error}") from None


def _nearest_together(choices: list[list[Degrees]]) -> list[Degrees]:
    """Of towns that share a name, the one nearest to the other anchors."""
    sure = [towns[0] for towns in choices if len(towns) == 1] or [towns[0] for towns in choices]
    x, y = (sorted(axis)[len(axis) // 2] for axis in zip(*sure, strict=True))
    return [min(towns, key=lambda town: (town[0] - x) ** 2 + (town[1] - y) ** 2) for towns in choices]


def _tables(sheet: Sheet) -> dict[str, list[Row]]:
    name = sheet.grid.name
    hexes = [
        {
            "hex": name(hex_),
            "terrain": " ".join([plot.ground, *plot.features]),
            "name": plot.name,
            "regions": " ".join(filter(None, [plot.country, *plot.zones])),
        }
        for hex_, plot in sheet.plots.items()
    ]
    sides = sorted((*sorted(map(name, pair)), " ".join(terrain)) for pair, terrain in sheet.hexsides.items())
    return {
        "hexes": sorted(hexes, key=lambda row: (len(row["hex"]), row["hex"])),
        "hexsides": [dict(zip(("hex", "neighbour", "terrain"), row, strict=True)) for row in sides],
        "routes": [
            {"route": terrain, "name": title, "hexes": " ".join(map(name, way))}
            for terrain, title, way in sheet.routes
        ],
        "labels": [
            {"text": text, "style": style, "hex": name(hex_), "angle": str(angle or "")}
            for text, style, hex_, angle in sheet.labels
        ],
    }
