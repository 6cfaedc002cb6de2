"""Fitting a board to its printed sheet: the one that the designer chose, or the smallest that will do.

Only the module's pixels are fixed by saved games. On paper, tracks and boxes shrink to the counters that they hold.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence

from builder.art.map.cards import Note
from builder.art.map.packing import Card, Packer, bays
from builder.art.map.panel import loose_cards
from builder.art.map.paths import HEX
from builder.art.map.plan import Box, Plan
from builder.art.map.sheet import EDGE, Arrangement
from builder.art.map.title import Title
from builder.art.map.window import Window
from builder.art.sizes import sheet_size
from wargame.errors import InputError
from wargame.places import Track

_LEAST_HEX = 15.2
"""Cards are drawn no smaller than on a map with hexes of so many millimetres, where small print is 6 points."""
_ROUND_A_COUNTER = 1.5
"""The millimetres by which a track's space is wider than a counter."""
_ZOOMS = (1.9, 1.6, 1.4, 1.25, 1.12, 1.0)
_STEP = HEX / 3
_LOST = 0.5


class Fitting:
    def __init__(
        self,
        plan: Plan,
        window: Window,
        needed: Sequence[Card],
        optional: Sequence[Card],
        hex_size: float = 0,
    ) -> None:
        self._given, self.plan, self.optional = (plan, window, needed, optional), plan, optional
        printing = plan.game.printing
        self.hex_size = hex_size or printing.hex_size
        self.unit = self.hex_size / HEX
        """In millimetres."""
        least = round(_LEAST_HEX / self.hex_size, 3)
        space = (printing.counter_size + _ROUND_A_COUNTER) / self.unit / least
        self.needed = [Title(plan), *loose_cards(plan, space), *needed]
        cards = sorted([*self.needed, *optional], key=lambda card: isinstance(card, Note))
        self._packer = Packer(cards, [round(least * zoom, 4) for zoom in _ZOOMS])
        layout = plan.layout
        self.fixed = [item for item, corner, _ in layout.items() if corner is not None]
        boxes = [
            plan.box(layout.frames[item.id] if isinstance(item, Track) else layout.cells[item])
            for item in self.fixed
        ]
        self._taken = window.blocks + boxes
        held = [*boxes, plan.field] if plan.places else boxes
        self.width = max((box.right for box in held), default=EDGE) + EDGE
        self.height = max((box.bottom for box in held), default=EDGE) + EDGE
        """What the map and the boxes with an `at` take, with their margins."""

    def _room(self, width: float, height: float) -> list[Box]:
        # The neat line needs more air than two cards do.
        return bays(Box(EDGE, EDGE, width - EDGE, height - EDGE), [box.grown(14) for box in self._taken])

    def _left_out(self, width: float, height: float) -> list[Card]:
        return self._packer.left_out(self.needed, self._room(width, height))

    def _holds(self, width: float, height: float) -> bool:
        return width >= self.width and height >= self.height and not self._left_out(width, height)

    def _arranged(self, width: float, height: float) -> Arrangement:
        """If no card lies below the map, or none beside it, the spare room is shared by both its sides."""
        cards = self._packer.spread(self.needed, self.optional, self._room(width, height))
        right, bottom = self.width - EDGE, self.height - EDGE
        east = (width - self.width) / 2 if all(card.box.top >= bottom for card in cards) else 0
        south = (height - self.height) / 2 if all(card.box.left >= right for card in cards) else 0
        return Arrangement(width, height, cards, (east, south), self.fixed)

    def smallest(self, area: float) -> Arrangement | None:
        """With a panel to the east, or else to the south. None if that takes no less than this area."""
        steps = range(math.floor((area / self.height - self.width) / _STEP))
        east = bisect_left(steps, True, key=lambda step: self._holds(self.width + step * _STEP, self.height))
        if east < len(steps):
            return self._arranged(self.width + east * _STEP, self.height)
        steps = range(math.floor((area / self.width - self.height) / _STEP))
        south = bisect_left(steps, True, key=lambda step: self._holds(self.width, self.height + step * _STEP))
        return self._arranged(self.width, self.height + south * _STEP) if south < len(steps) else None

    def on(self, sheet: str) -> Arrangement:
        """On a sheet, whichever way round it fits."""
        if size := self._way_round(sheet):
            return self._arranged(*size)
        raise InputError(
            f"{self.plan.board.name} does not fit a sheet of {sheet}: {self._why_not(sheet)}. {self._advice(sheet)}"
        )

    def _turns(self, sheet: str) -> list[tuple[float, float]]:
        """On its side first, unless the map is a tall one."""
        short, long = sorted(side / self.unit for side in sheet_size(sheet))
        return [(long, short), (short, long)][:: 1 if self.height < 1.15 * self.width else -1]

    def _way_round(self, sheet: str) -> tuple[float, float] | None:
        return next((size for size in self._turns(sheet) if self._holds(*size)), None)

    def _why_not(self, sheet: str) -> str:
        roomy = [size for size in self._turns(sheet) if size[0] >= self.width and size[1] >= self.height]
        if not roomy:
            return f"the map and its margins alone take {self.width * self.unit:.0f} × {self.height * self.unit:.0f} mm"
        left = min((self._left_out(*size) for size in roomy), key=len)
        return f"beside the map there is no room for {'; '.join(card.name for card in left)}"

    def spare(self, sheet: str) -> list[str]:
        """A warning, if the map is lost on its sheet and its hexes could be larger."""
        width, height = self._turns(sheet)[0]
        if not self.plan.places or self.width * self.height > _LOST * width * height:
            return []
        size = self._largest_hex(sheet, 2 * self.hex_size)
        message = f"{self.plan.board.name} takes under half of its sheet, which has room for a hex_size of {size:g}mm"
        return [message] if size > 1.15 * self.hex_size else []

    def _largest_hex(self, sheet: str, under: float) -> float:
        """In half millimetres, and wider than a counter; or 0."""
        counter = self.plan.game.printing.counter_size
        sizes = [half / 2 for half in range(math.ceil(under * 2) - 1, math.ceil(counter * 2), -1)]
        index = bisect_left(sizes, True, key=lambda size: bool(Fitting(*self._given, size)._way_round(sheet)))
        return sizes[index] if index < len(sizes) else 0

    def _advice(self, sheet: str) -> str:
        if size := self._largest_hex(sheet, self.hex_size):
            return f"It fits with a hex_size of {size:g}mm; or choose a larger sheet"
        return "Choose a larger sheet, or move charts and boxes to another board"
