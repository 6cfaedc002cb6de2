"""Boards for the module and for print. One whose data has not changed is not even drawn."""

import json
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from builder.art import render
from builder.art.arrivals import arrivals
from builder.art.images import read_image
from builder.art.themes import Theme, theme_of
from builder.art.workshop import Order, Workshop, finished, key
from wargame.game import Game, Printing

if TYPE_CHECKING:
    from builder.art.map import BoardArt

HUGE = 40_000_000
"""A build waits for a picture of so many pixels, so that the rest of the kit is not in memory beside it."""


class Rendered(NamedTuple):
    width: float
    height: float
    edge: str
    """The colour that runs off its edges."""
    files: dict[str, Order]
    """By suffix."""
    in_place: bool = True
    """Whether it has hexes or areas, and they lie where the module has them."""


class Boards:
    def __init__(self, game: Game, workshop: Workshop) -> None:
        self.game, self.workshop = game, workshop
        self.warnings: dict[str, None] = {}
        self._art: dict[str, BoardArt] = {}
        self._rendered: dict[tuple[str, str], Rendered] = {}

    def on_screen(self, board: str) -> Rendered:
        """A `png`, measured in pixels."""
        return self._once(board, "board", ("png",))

    def on_paper(self, board: str) -> Rendered:
        """A `pdf` and an `svg`, measured in millimetres."""
        return self._once(board, "sheet", ("pdf", "svg"))

    def as_laid_out(self, board: str) -> Rendered:
        """A `pdf` in millimetres on which every box lies as `BoardLayout` has it, to put counters on."""
        return self._once(board, "layout", ("pdf",))

    def backdrop(self, board: str) -> Rendered:
        """The same for a picture of hexes alone, for which the printed sheet mostly serves."""
        return printed if (printed := self.on_paper(board)).in_place else self.as_laid_out(board)

    def proof(self, board: str) -> Rendered:
        """A `pdf` of our terrain over an artist's map."""
        return self._once(board, "proof", ("pdf",))

    def _once(self, board: str, view: str, suffixes: tuple[str, ...]) -> Rendered:
        if (board, view) not in self._rendered:
            names = {suffix: key(self.source, board, view, suffix) for suffix in ("json", *suffixes)}
            self._rendered[board, view] = self._recalled(names) or self._drawn(board, view, names)
        return self._rendered[board, view]

    def _recalled(self, names: dict[str, str]) -> Rendered | None:
        known = {suffix: data for suffix, name in names.items() if (data := self.workshop.recall(name))}
        if len(known) < len(names):
            return None
        width, height, edge, warnings, in_place = json.loads(known.pop("json"))
        self.warnings.update(dict.fromkeys(warnings))
        files = {suffix: finished(names[suffix], data) for suffix, data in known.items()}
        return Rendered(width, height, edge, files, in_place)

    def art(self, board: str) -> "BoardArt":
        """The one drawing that all its views share."""
        from builder.art.map import BoardArt

        if board not in self._art:
            self._art[board] = BoardArt(self.game, board)
        return self._art[board]

    def _drawn(self, board: str, view: str, names: dict[str, str]) -> Rendered:
        art = self.art(board)
        drawing = {"board": art.sheet, "layout": art.sheet, "sheet": art.printed, "proof": art.proof}[view]()
        scale, edge = art.mm_per_pixel, self.theme.sheet.surround
        width, height = (
            render.pixels(drawing) if view == "board" else (drawing.width * scale, drawing.height * scale)
        )
        self.warnings.update(dict.fromkeys(art.warnings))
        in_place = view in ("board", "layout") or (bool(art.plan.places) and not any(art.on_paper.shift))
        self.workshop.keep(
            names.pop("json"), json.dumps([width, height, edge, art.warnings, in_place]).encode()
        )
        makers = {
            "png": lambda: render.png(drawing),
            "pdf": lambda: render.pdf([drawing], scale),
            "svg": lambda: drawing.svg(outlines=True, mm_per_unit=scale).encode(),
        }
        files = {suffix: self.workshop.later(name, makers[suffix]) for suffix, name in names.items()}
        if view == "board" and width * height > HUGE:
            files["png"].result()
        return Rendered(width, height, edge, files, in_place)

    @cached_property
    def theme(self) -> Theme:
        return theme_of(self.game)

    @cached_property
    def source(self) -> str:
        """A key to all that boards and aids are drawn from: the game without its counters, scenarios and paper."""
        game = self.game
        printing = Printing(hex_size=game.printing.hex_size, counter_size=game.printing.counter_size)
        rest = replace(game, counters={}, cards={}, scenarios={}, printing=printing, folders=())
        named = [board.artwork.image for board in game.world.boards.values() if board.artwork]
        pictures = [read_image(game.file(name)).data for name in named] if game.folders else []
        return key(repr(rest), *pictures, repr((self.theme, arrivals(game))))

    @cached_property
    def set_ups(self) -> dict[str, str]:
        """For each scenario, a key to all that its cards, trays and save rest on, but for the counters' faces."""
        roster = [
            (c.id, c.name, c.kind, c.back_is, c.options, c.front.nation, c.face(True).nation)
            for c in self.game.counters.values()
        ]
        shared = key(self.source, repr(roster))
        return {id_: key(shared, repr(scenario)) for id_, scenario in self.game.scenarios.items()}
