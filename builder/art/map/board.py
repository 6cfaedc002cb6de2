"""A board's pictures: for the module, for print, for reports and for proofing an artist's map."""

import math
from functools import cached_property

from builder.art.charts import tint
from builder.art.colour import mix
from builder.art.drawing import Drawing
from builder.art.map import key
from builder.art.map.artwork import Calibration
from builder.art.map.cards import ChartCard, Note
from builder.art.map.field import FieldArt
from builder.art.map.packing import Card
from builder.art.map.plan import Plan
from builder.art.map.sheet import Arrangement, Furniture
from builder.art.map.window import Window
from builder.art.svg import Markup, group, rect
from builder.art.themes import load_theme
from builder.conventions.layout import BoardLayout
from wargame.game import Game

_LIGHT_RELIEF = 700_000
"""The most characters of shaded relief that a report's map keeps."""


class BoardArt:
    """All of them share the layout's origin and pixels, and one drawing of the map."""

    def __init__(self, game: Game, board_id: str, theme: str = "") -> None:
        self.game = game
        self.layout = BoardLayout(game.world, game.world.boards[board_id])
        self.mm_per_pixel = game.printing.hex_size / self.layout.scale
        self.plan = Plan(game, self.layout, load_theme(game, theme))
        self._artwork = Calibration(self.plan) if self.plan.board.artwork else None

    @cached_property
    def _window(self) -> Window:
        return Window(self.plan)

    @cached_property
    def field(self) -> FieldArt:
        return FieldArt(self.plan, self._window)

    @property
    def warnings(self) -> list[str]:
        return (self._artwork or self.field).warnings

    def sheet(self) -> Drawing:
        """As it is printed, and as the module shows it."""
        return self._drawing(self._picture() if self._artwork else self.field.layers)

    def light(self) -> Drawing:
        """Small enough to put in a page: always our own drawing, with less shading."""
        heavy = sum(len(wash["d"]) for wash in self.field.layers["Relief"]) > _LIGHT_RELIEF
        return self._drawing(
            self.field.layers | dict.fromkeys(("Mottle", "Relief") if heavy else ("Mottle",), ())
        )

    def proof(self) -> Drawing:
        """The artist's picture with our terrain over it."""
        if self._artwork is None:
            raise ValueError(f"{self.plan.board.id} has no artwork to prove")
        return self._drawing(self._picture() | self._artwork.proof(self.field))

    def _picture(self) -> dict[str, Markup]:
        assert self._artwork
        box = self.plan.field.grown(20)
        paper = rect(box.left, box.top, box.width, box.height, self.plan.theme.sheet.card)
        return {"Artwork": paper + self._artwork.markup()}

    @cached_property
    def furniture(self) -> Furniture:
        return Furniture(self.plan, self._window)

    @cached_property
    def arrangement(self) -> Arrangement:
        game, plan, sheet = self.game, self.plan, self.plan.theme.sheet
        # Our swatches would not match an artist's terrain.
        terrain = None if self._artwork else key.terrain_key(self.field)
        tints = {code: tint(result, sheet.charts) for code, result in key.result_codes(game).items()}
        charts = [ChartCard(game.charts[id_], sheet, tints) for id_ in plan.board.charts]
        first = plan.board is next(iter(game.world.boards.values()))
        stamp = f"{game.title}, edition {game.edition}."
        credits = Note([*game.credits, stamp], sheet.type(19, fill=mix(sheet.title, sheet.surround, 0.2)))
        needed: list[Card | None] = [terrain, *charts, credits if first else None]
        optional = (key.results(plan), key.neighbours(plan), key.sequence(plan), None if first else credits)
        return self.furniture.arrange([card for card in needed if card], [card for card in optional if card])

    @cached_property
    def _surround(self) -> dict[str, Markup]:
        return self.furniture.layers(self.arrangement)

    def _drawing(self, field: dict[str, Markup]) -> Drawing:
        layers, zoom = field | self._surround, self.plan.zoom
        if zoom != 1:
            layers = {
                name: part and group(part, transform=f"scale({zoom:.8f})") for name, part in layers.items()
            }
        width, height = (math.ceil(side * zoom - 1e-6) for side in self.arrangement[:2])
        return Drawing(width, height, layers, f"{self.game.title}: {self.plan.board.name}")
