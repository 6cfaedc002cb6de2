"""Tracks and boxes as cards, for a printed sheet, where they need not lie as they do in the module."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from builder.art.map.boxes import HEADING, Boxes
from builder.art.map.packing import GAP, Size
from builder.art.map.plan import Box, Plan
from builder.art.svg import Markup, joined
from builder.conventions import layout
from wargame.places import Place, Track

_NARROWEST = 280
_MOST_IN_A_CARD = 6


class TrackCard:
    """`space` is the side of the least square that holds a counter."""

    def __init__(self, plan: Plan, track: Track, space: float) -> None:
        self.plan, self.track, self.space, self.name = plan, track, space, track.name
        count = len(track.spaces)
        # A long track is read in fives and tens.
        even = (math.ceil(count / rows) for rows in range(1, 5)) if count <= 20 else (5, 10, 20, 25, count)
        rows = {min(across, count) for across in even if across >= min(count, 3)}
        self._across = sorted(
            {across for across in rows if -count % across <= max(1, count // 12)} | {min(track.across, count)}
        )

    def _rows(self, across: int) -> int:
        return math.ceil(len(self.track.spaces) / across)

    def sizes(self) -> list[Size]:
        return [
            Size(max(across * self.space, _NARROWEST), HEADING + self._rows(across) * self.space)
            for across in self._across
        ]

    def _widest(self, box: Box) -> int:
        """The row that gives the roomiest spaces."""
        return max(
            self._across,
            key=lambda across: min(box.width / across, (box.height - HEADING) / self._rows(across)),
        )

    def cells(self, box: Box) -> dict[Place, Box]:
        across = self._widest(box)
        width, height = box.width / across, (box.height - HEADING) / self._rows(across)
        return {
            space: _cell(box.left, box.top + HEADING, index, across, width, height, 0)
            for index, space in enumerate(self.track.spaces)
        }

    def draw(self, box: Box) -> Markup:
        return Boxes(self.plan).track(self.track, box, list(self.cells(box).values()), self._widest(box))


class BoxesCard:
    """Boxes of one size, each with room for as many counters as its `size` has hexes."""

    def __init__(self, plan: Plan, places: Sequence[Place], space: float) -> None:
        self.plan, self.places, self.name = plan, places, ", ".join(map(plan.world.title, places))
        across, down = plan.world.site(places[0]).size or layout.BOX_SIZE
        depth = max(down - layout.HEADING, 1)
        self._shapes = [Size(max(across * space, _NARROWEST), HEADING + depth * space)]
        if across >= 5:
            self._shapes.append(Size(max(across * space * 0.6, _NARROWEST), HEADING + depth * space / 0.6))
        # Boxes that stand in pairs in the module, one for each side, stay in pairs.
        abreast = max(1, min(len(places), int((layout.PANEL_WIDTH + layout.GAP) / (across + layout.GAP))))
        counts = (count for count in range(1, len(places) + 1) if len(places) % count == 0)
        self._columns = [count for count in counts if count % abreast == 0 or abreast % count == 0]

    def _size(self, columns: int, shape: Size) -> Size:
        return Size(
            columns * (shape.width + GAP) - GAP, len(self.places) // columns * (shape.height + GAP) - GAP
        )

    def sizes(self) -> list[Size]:
        return sorted(self._size(columns, shape) for columns in self._columns for shape in self._shapes)

    def cells(self, box: Box) -> dict[Place, Box]:
        def slack(columns: int) -> float:
            sizes = (self._size(columns, shape) for shape in self._shapes)
            return max(min(box.width / size.width, box.height / size.height) for size in sizes)

        columns = max(self._columns, key=slack)
        width, height = (box.width + GAP) / columns, (box.height + GAP) / (len(self.places) // columns)
        return {
            place: _cell(box.left, box.top, index, columns, width, height, GAP)
            for index, place in enumerate(self.places)
        }

    def draw(self, box: Box) -> Markup:
        return joined(Boxes(self.plan).box(place, cell) for place, cell in self.cells(box).items())


def loose_cards(plan: Plan, space: float) -> Iterator[TrackCard | BoxesCard]:
    """The tracks and boxes that the designer gave no `at`, in the order of their table."""
    loose = [item for item, corner, _ in plan.layout.items() if corner is None]
    for _, run in groupby(
        loose, lambda item: item.id if isinstance(item, Track) else plan.world.site(item).size
    ):
        items = list(run)
        yield from (TrackCard(plan, item, space) for item in items if isinstance(item, Track))
        boxes = [item for item in items if isinstance(item, Place)]
        while boxes:
            # Five would stand only in a row or a column.
            count = 4 if len(boxes) == 5 else _MOST_IN_A_CARD
            yield BoxesCard(plan, boxes[:count], space)
            boxes = boxes[count:]


def _cell(left: float, top: float, index: int, across: int, width: float, height: float, gap: float) -> Box:
    row, column = divmod(index, across)
    x, y = left + column * width, top + row * height
    return Box(x, y, x + width - gap, y + height - gap)
