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
from builder.art.map.fitting import Fitting
from builder.art.map.packing import Card
from builder.art.map.plan import Plan
from builder.art.map.sheet import Arrangement, Furniture, shifted
from builder.art.map.window import Window
from builder.art.svg import Markup, group, rect
from builder.art.themes import load_theme, theme_of
from builder.conventions.layout import BoardLayout
from wargame.game import Game

_WORTH_MOVING = 0.97
"""The share of the module's area that a printed sheet must come under, to be laid out differently."""
_LIGHT_RELIEF = 700_000
"""The most characters of shaded relief that a report's map keeps."""


class BoardArt:
    """All of them are in the layout's pixels, and share one drawing of the map."""

    def __init__(self, game: Game, board_id: str, theme: str = "") -> None:
        self.game = game
        self.layout = BoardLayout(game.world, game.world.boards[board_id])
        self.mm_per_pixel = game.printing.hex_size / self.layout.scale
        self.plan = Plan(game, self.layout, load_theme(game, theme) if theme else theme_of(game))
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
        """As the module shows it."""
        return self._drawing(self._picture() if self._artwork else self.field.layers)

    def printed(self) -> Drawing:
        return self._drawing(self._picture() if self._artwork else self.field.layers, self.on_paper)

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
        return self._drawing(self._picture() | self._artwork.proof(self.field), self.on_paper)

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
        """In the module."""
        return self.furniture.arrange(*self._cards)

    @cached_property
    def on_paper(self) -> Arrangement:
        board, module = self.plan.board, self.arrangement
        fitting = Fitting(self.plan, self._window, *self._cards)
        if board.sheet:
            arrangement = fitting.on(board.sheet)
            self.warnings.extend(fitting.spare(board.sheet))
            return arrangement
        return (
            fitting.smallest(_WORTH_MOVING * module.width * module.height) if self.plan.places else None
        ) or module

    @cached_property
    def _cards(self) -> tuple[list[Card], list[Card]]:
        """Those that must be on the sheet, and those that may take spare room."""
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
        return [card for card in needed if card], [card for card in optional if card]

    @cached_property
    def _surround(self) -> dict[str, Markup]:
        return self.furniture.layers(self.arrangement)

    def _drawing(self, field: dict[str, Markup], paper: Arrangement | None = None) -> Drawing:
        arrangement, zoom = paper or self.arrangement, self.plan.zoom
        surround = self._surround if arrangement is self.arrangement else self.furniture.layers(arrangement)
        layers = {name: shifted(part, arrangement) for name, part in field.items()} | surround
        if zoom != 1:
            layers = {
                name: part and group(part, transform=f"scale({zoom:.8f})") for name, part in layers.items()
            }
        width, height = (side * zoom if paper else math.ceil(side * zoom - 1e-6) for side in arrangement[:2])
        return Drawing(width, height, layers, f"{self.game.title}: {self.plan.board.name}")
