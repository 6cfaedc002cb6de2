"""Charts, lists and credits that stretch to fill their part of the sheet."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from builder.art.colour import mix
from builder.art.lettering import Type
from builder.art.map.boxes import HEADING, PAD, keyline, plate
from builder.art.map.packing import Size
from builder.art.map.plan import Box
from builder.art.svg import Markup, moved, rect
from builder.art.themes.theme import Sheet
from wargame.charts import Chart

_LEADING = 1.18
STAND_IN = "reconstructed"


class Note:
    """Small print: paragraphs that wrap."""

    name = "the credits"

    def __init__(self, paragraphs: Sequence[str], style: Type) -> None:
        self.paragraphs, self.style = [text for text in paragraphs if text], style

    def lines(self, width: float) -> list[str]:
        return [line for text in self.paragraphs for line in self.style.wrap(text, width)]

    def height(self, width: float) -> float:
        return len(self.lines(width)) * self.style.size * _LEADING + 14 * bool(self.paragraphs)

    def sizes(self) -> list[Size]:
        least = max((self.style.narrowest(text) for text in self.paragraphs), default=0)
        return [Size(width + least, self.height(width + least)) for width in (260, 440, 700, 1000)]

    def draw(self, box: Box) -> Markup:
        """At the foot of the box."""
        lines = self.lines(box.width)
        first = box.bottom - (len(lines) - 1) * self.style.size * _LEADING - 5
        return self.style.lines(lines, box.left, first, leading=_LEADING)


class ChartCard:
    def __init__(self, chart: Chart, sheet: Sheet, tints: Mapping[str, str]) -> None:
        self.chart, self.name, self.sheet, self._tints = chart, chart.name, sheet, tints
        self._cell, self._head = sheet.type(22, "regular", sheet.ink), sheet.type(20, "semibold", sheet.ink)
        self._note = Note([chart.note], sheet.type(18, fill=sheet.muted, italic=True))
        self._rows = [(label, *cells) for label, cells in zip(chart.rows, chart.cells, strict=True)]
        self._headings = (chart.corner, *chart.columns)

    def _widths(self, longest: float) -> list[float]:
        """Each column's, if no cell need be wider than `longest` but for a single word."""
        widths: list[float] = []
        for heading, *cells in zip(self._headings, *self._rows, strict=True):
            style = self._cell if widths else self._head
            words = [(self._head.narrowest if len(heading) > 7 else self._head.width)(heading)]
            words += map(style.narrowest, cells)
            widths.append(max(24, *words, min(longest, max(map(style.width, cells), default=0))) + 18)
        return widths

    def _heights(self, widths: list[float]) -> list[float]:
        return [
            13
            + 25
            * max(
                1,
                *(
                    len(self._style(down, across).wrap(cell, widths[across] - 17.9))
                    for across, cell in enumerate(row)
                ),
            )
            for down, row in enumerate((self._headings, *self._rows))
        ]

    def _style(self, down: int, across: int) -> Type:
        return self._cell if down and across else self._head

    def sizes(self) -> list[Size]:
        found = []
        for widths in dict.fromkeys(tuple(self._widths(longest)) for longest in (200, 380, 900)):
            width = max(sum(widths), 380)
            found.append(
                Size(width, HEADING + sum(self._heights(list(widths))) + self._note.height(width - 2 * PAD))
            )
        return found

    def draw(self, box: Box) -> Markup:
        chart, sheet = self.chart, self.sheet
        options = [self._widths(longest) for longest in (900, 380, 200)]
        widths = next((widths for widths in options if sum(widths) <= box.width + 0.1), options[-1])
        widths = [width + (box.width - sum(widths)) / len(widths) for width in widths]
        heights = self._heights(widths)
        spare = (box.height - HEADING - self._note.height(box.width - 2 * PAD) - sum(heights)) / len(heights)
        aside = ", ".join(filter(None, (chart.rule, STAND_IN * chart.reconstructed)))
        markup = plate(box, sheet, chart.name, aside)
        y = box.top + HEADING
        text: Markup = ()
        for down, (row, natural) in enumerate(zip((self._headings, *self._rows), heights, strict=True)):
            height, x = natural + spare, box.left
            if down % 2 == 0:
                markup += rect(
                    x, y, box.width, height, sheet.stripe if down else mix(sheet.stripe, sheet.ink, 0.1)
                )
            for across, (cell, width) in enumerate(zip(row, widths, strict=True)):
                if down and across and self._tints.get(cell):
                    markup += rect(x, y, width, height - 1, mix(sheet.card, self._tints[cell], sheet.tint))
                style = self._style(down, across)
                lines = style.wrap(cell, width - 17.9)
                first = y + (height + style.cap_height - (len(lines) - 1) * 1.12 * style.size) / 2
                text += style.lines(lines, x + width / 2, first, "middle", 1.12)
                x += width
            y += height
        rule = mix(sheet.card, sheet.ink, 0.25)
        for across in range(1, len(widths)):
            markup += rect(box.left + sum(widths[:across]), box.top + HEADING, 1, y - box.top - HEADING, rule)
        markup += rect(box.left, y - 1, box.width, 1, rule)
        return (
            markup
            + text
            + self._note.draw(Box(box.left + PAD, y, box.right - PAD, box.bottom - 7))
            + keyline(box, sheet)
        )


class Entry(NamedTuple):
    picture: Markup
    """Drawn about the origin."""
    name: str
    details: tuple[str, ...] = ()


class ListCard:
    """Entries in as many columns as suit the room, each with a picture at its left."""

    def __init__(
        self, heading: str, entries: list[Entry], picture: Size, sheet: Sheet, note: str = ""
    ) -> None:
        self.name, self.entries, self.picture, self.sheet = heading, entries, picture, sheet
        self._name = sheet.type(22, "semibold", sheet.ink)
        self._details = (sheet.type(19, fill=sheet.ink), sheet.type(17, fill=sheet.muted, italic=True))
        self._note = Note([note], self._details[1])
        self._lines = cache(self._set)
        widest = max(self._name.width(entry.name) for entry in entries)
        wordy = any(len(detail) > 24 for entry in entries for detail in entry.details)
        self._column = picture.width + 22 + min(250, max(widest, 220 if wordy else 130))

    def _set(self, entry: Entry, column: float) -> list[tuple[Type, str]]:
        width = column - self.picture.width - 21.9
        styles = zip((self._name, *self._details), (entry.name, *entry.details), strict=False)
        return [
            (style.fitted(line, width), line) for style, text in styles for line in style.wrap(text, width)
        ]

    def _columns(self, count: int, column: float) -> list[list[tuple[Entry, float]]]:
        """The entries of each column, with their heights. Pictures line up in rows."""
        deep = math.ceil(len(self.entries) / count)
        tall = [
            max(self.picture.height, sum(style.size * 1.1 for style, _ in self._lines(entry, column))) + 9
            for entry in self.entries
        ]
        if self.picture.width:
            tall = [max(tall[index % deep :: deep]) for index in range(len(tall))]
        pairs = list(zip(self.entries, tall, strict=True))
        return [pairs[at : at + deep] for at in range(0, len(pairs), deep)]

    def _size(self, count: int) -> Size:
        width = max(380, count * self._column + PAD)
        deepest = max(sum(tall for _, tall in entries) for entries in self._columns(count, self._column))
        return Size(width, HEADING + PAD + deepest + self._note.height(width - 2 * PAD))

    def _counts(self) -> list[int]:
        total = len(self.entries)
        return sorted({math.ceil(total / math.ceil(total / count)) for count in range(1, min(total, 10) + 1)})

    def sizes(self) -> list[Size]:
        return [self._size(count) for count in self._counts()]

    def draw(self, box: Box) -> Markup:
        fitting = [
            (count, size) for count in self._counts() if (size := self._size(count)).width <= box.width + 0.1
        ]
        # The shape that needs the most even stretching.
        count = min(
            fitting,
            key=lambda one: (
                one[1].height > box.height + 0.1,
                max(box.width / one[1].width, box.height / one[1].height),
            ),
        )[0]
        column = (box.width - PAD) / count
        columns = self._columns(count, column)
        foot = self._note.height(box.width - 2 * PAD)
        free = box.height - HEADING - PAD - foot
        spare = min((free - sum(tall for _, tall in entries)) / len(entries) for entries in columns)
        markup = plate(box, self.sheet, self.name)
        for across, entries in enumerate(columns):
            x, y = box.left + PAD + across * column, box.top + HEADING + PAD / 2
            for entry, natural in entries:
                middle = y + (natural + spare) / 2
                markup += moved(entry.picture, x + self.picture.width / 2, middle)
                lines = self._lines(entry, column)
                base = middle - sum(style.size * 1.1 for style, _ in lines) / 2 - 4.5
                for style, line in lines:
                    base += style.size * 1.1
                    markup += style.text(line, x + self.picture.width + 10, base)
                y += natural + spare
        markup += self._note.draw(Box(box.left + PAD, box.top, box.right - PAD, box.bottom - 9))
        return markup + keyline(box, self.sheet)
