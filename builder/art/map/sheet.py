"""Everything round the map: the frame, the title, the boxes and the cards."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from builder.art.colour import mix
from builder.art.drawing import path, stroke
from builder.art.map import hexsides, paths
from builder.art.map.boxes import Boxes
from builder.art.map.field import window
from builder.art.map.ground import EVEN_ODD
from builder.art.map.packing import GAP, Card, Packer, Placed, bays
from builder.art.map.paths import HEX
from builder.art.map.plan import Box, Plan
from builder.art.map.title import Title
from builder.conventions.layout import MARGIN

_MARGIN = MARGIN * HEX


class Arrangement(NamedTuple):
    width: float
    height: float
    cards: list[Placed]


class Furniture:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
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
        self.taken = [*self._map(), *fixed, *filter(None, [self.title])]
        self.width = max(layout.width / plan.zoom, self.title.right + _MARGIN if self.title else 0)
        self.height = layout.height / plan.zoom

    def _map(self) -> list[Box]:
        """The map, in strips where its outline leaves room."""
        plan = self.plan
        if plan.rectangular or plan.areas:
            return (
                [plan.field.grown(_MARGIN - GAP)._replace(bottom=plan.field.bottom + 12)]
                if plan.places
                else []
            )
        strips: dict[int, list[Box]] = {}
        for place in plan.hexes.values():
            x, y = plan.centres[place]
            strips.setdefault(round(y / HEX * 2), []).append(Box.around(x, y, 1.2 * HEX, 1.2 * HEX))
        found = []
        for boxes in strips.values():
            boxes.sort()
            found.append(boxes[0])
            for box in boxes[1:]:
                if box.left - found[-1].right < 2 * HEX:
                    found[-1] = found[-1]._replace(right=box.right)
                else:
                    found.append(box)
        return found

    def arrange(self, needed: Sequence[Card], optional: Sequence[Card]) -> Arrangement:
        """The sheet grows as little as it must for the needed cards. The optional ones use up spare room."""
        needed = [*([] if self.title else [Title(self.plan)]), *needed]
        shapes = {card: card.sizes() for card in (*needed, *optional)}
        packer = Packer(needed, shapes)
        for step in count():
            more = step * (1 + step / 40) * HEX / 3
            sizes = [
                (self.width + more, self.height),
                (self.width, self.height + more * self.height / self.width),
            ]
            sizes += [(self.width + more / 2, self.height + more / 2 * self.height / self.width)] * (
                step > 30
            )
            for width, height in sizes[: 3 if step else 1]:
                room = bays(Box(_MARGIN, _MARGIN, width - _MARGIN, height - _MARGIN), self.taken)
                placed = packer.fit(room, 0.88 if step else 0.82)
                if placed is None:
                    continue
                for last in range(len(optional), 0, -1):
                    fuller = Packer([*needed[:-1], *optional[:last], *needed[-1:]], shapes).fit(room, 0.88)
                    if fuller is not None:
                        return Arrangement(width, height, fuller)
                return Arrangement(width, height, placed)
        raise AssertionError("count() has no end")

    def layers(self, arrangement: Arrangement) -> dict[str, str]:
        plan, sheet = self.plan, self.plan.theme.sheet
        rings = paths.polygons(window(plan))
        page = paths.polygons([Box(0, 0, arrangement.width, arrangement.height).grown(2).corners])
        frame = path(page + rings, sheet.surround, EVEN_ODD)
        frame += path(rings, "none", f"{stroke(mix(sheet.title, sheet.surround, 0.1), 3)} {hexsides.JOINED}")
        edge = Box(0, 0, arrangement.width, arrangement.height).grown(-26)
        frame += path(paths.polygons([edge.corners]), "none", stroke(sheet.accent, 2))
        return {
            "Frame": frame,
            "Title": Title(plan).draw(self.title) if self.title else "",
            "Boxes and tracks": Boxes(plan).markup(),
            "Key and charts": "".join(placed.markup() for placed in arrangement.cards),
        }
