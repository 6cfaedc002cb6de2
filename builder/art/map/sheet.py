"""Everything round the map: the frame, the title, the boxes and the cards."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from builder.art.map import frames
from builder.art.map.boxes import Boxes
from builder.art.map.cards import Note
from builder.art.map.packing import GAP, Card, Packer, Placed, bays
from builder.art.map.paths import HEX
from builder.art.map.plan import Box, Plan
from builder.art.map.title import Title
from builder.art.map.window import Window
from builder.art.svg import Markup, joined, moved
from builder.conventions.layout import MARGIN
from wargame.grid import Point
from wargame.places import Place, Track

EDGE = MARGIN * HEX


class Arrangement(NamedTuple):
    width: float
    height: float
    cards: list[Placed]
    shift: Point = (0, 0)
    """How far the map lies from where the module has it."""
    fixed: Sequence[Place | Track] | None = None
    """On paper, the boxes and tracks that keep their place by the map. The rest, and the title, are cards."""


class Furniture:
    def __init__(self, plan: Plan, window: Window) -> None:
        self.plan, self.window = plan, window
        layout = plan.layout
        fixed = [plan.box(rect) for place, rect in layout.cells.items() if place.kind != "space"]
        fixed += [plan.box(rect) for rect in layout.frames.values()]
        title = plan.box(layout.title)
        heads_panel = any(box.meets(title.grown(GAP + 1)) for box in fixed) and not any(
            map(title.meets, fixed)
        )
        self.title = title if heads_panel else None
        """Where the layout keeps room for the title. With no panel under it, it is placed like a card."""
        if self.title:
            # A narrow panel gets a narrow title.
            self.title = title._replace(
                right=min(title.right, max(title.left + 760, *(b.right for b in fixed)))
            )
        self.taken = [*window.blocks, *fixed, *filter(None, [self.title])]
        self.width = max(layout.width / plan.zoom, self.title.right + EDGE if self.title else 0)
        self.height = layout.height / plan.zoom

    def _room(self, width: float, height: float) -> list[Box]:
        """The free bays, lined up with the panel where they nearly are."""
        edge = self.plan.box(self.plan.layout.title).left
        found = bays(Box(EDGE, EDGE, width - EDGE, height - EDGE), self.taken)
        return [bay._replace(left=edge) if 0 < edge - bay.left < 2 * GAP else bay for bay in found]

    def _title(self, arrangement: Arrangement) -> Markup:
        """As wide as the sheet, if nothing else is beside it."""
        if self.title is None or arrangement.fixed is not None:
            return ()
        wide = self.title._replace(right=max(self.title.right, arrangement.width - EDGE))
        others = [
            *(box for box in self.taken if box is not self.title),
            *(card.box for card in arrangement.cards),
        ]
        return Title(self.plan).draw(self.title if any(map(wide.meets, others)) else wide)

    def arrange(self, needed: Sequence[Card], optional: Sequence[Card]) -> Arrangement:
        """The sheet grows as little as it must for the needed cards. The optional ones use up spare room."""
        needed = [*([] if self.title else [Title(self.plan)]), *needed]
        # Small print comes last.
        packer = Packer(sorted([*needed, *optional], key=lambda card: isinstance(card, Note)))
        width, height = next(size for size in self._sizes() if not packer.left_out(needed, self._room(*size)))
        return Arrangement(width, height, packer.spread(needed, optional, self._room(width, height)))

    def _sizes(self) -> Iterator[tuple[float, float]]:
        """Ever larger sheets: wider, taller, and at last both."""
        yield self.width, self.height
        for step in count(1):
            east = step * (1 + step / 40) * HEX / 3
            south = east * self.height / self.width
            yield self.width + east, self.height
            yield self.width, self.height + south
            if step > 30:
                yield self.width + east / 2, self.height + south / 2

    def layers(self, arrangement: Arrangement) -> dict[str, Markup]:
        plan, sheet = self.plan, self.plan.theme.sheet
        window = [ring + arrangement.shift for ring in self.window.rings]
        fixed = (
            [item for item, _, _ in plan.layout.items()] if arrangement.fixed is None else arrangement.fixed
        )
        return {
            "Frame": frames.frame(window, Box(0, 0, arrangement.width, arrangement.height), sheet),
            "Title": self._title(arrangement),
            "Boxes and tracks": shifted(Boxes(plan).markup(fixed), arrangement),
            "Key and charts": joined(placed.markup() for placed in arrangement.cards),
        }


def shifted(markup: Markup, arrangement: Arrangement) -> Markup:
    return moved(markup, *arrangement.shift) if markup and any(arrangement.shift) else markup
