"""Ruled tables, as rows that can be stacked in a picture or run over several pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from builder.art.colour import BLACK, WHITE, ink_on, lighter, luminance, mix
from builder.art.drawing import Drawing
from builder.art.font import HOUSE, WEIGHTS, Font, Weight
from builder.art.lettering import Anchor, Type
from builder.art.svg import Markup, moved, number, path, rect, stroke
from builder.art.themes.theme import Charts, Sheet
from wargame.counters import Side

LEADING = 1.2
SLATE = "#2b3440"
HEADINGS, STRIPE, RULE = Charts.headings, Charts.stripe, Charts.rule
QUIET = "#585d64"


@dataclass(frozen=True)
class Block:
    """A strip of a table or card. A page may break between two."""

    height: float
    markup: Markup | Callable[[], Markup] = ()
    """Or what draws it, since a card may be laid out at two sizes and drawn at one."""
    keep: bool = False
    """Whether it must stay on the page of the block that follows."""
    under: "Block | None" = None
    """The heading that is repeated if it starts a page."""

    def drawn(self) -> Markup:
        return self.markup() if callable(self.markup) else self.markup


class Cell(NamedTuple):
    text: str = ""
    weight: Weight = "regular"
    anchor: Anchor = "middle"
    fill: str = ""
    picture: Drawing | None = None


def stacked(blocks: Sequence[Block], width: float, margin: float = 0, title: str = "") -> Drawing:
    """Blocks one under another, on white."""
    y = margin
    markup: Markup = ()
    for block in blocks:
        markup += moved(block.drawn(), margin, y)
        y += block.height
    width, height = width + 2 * margin, y + margin
    return Drawing(width, height, {"Table": rect(0, 0, width, height, WHITE) + markup}, title)


class Tables(NamedTuple):
    """Draws blocks of one width, in lettering of one size."""

    width: float
    size: float
    bar: str = SLATE
    """The colour behind a heading."""
    tint: float = 1
    """How much of a side's colour is printed."""
    colours: Charts = Charts()
    font: Font = HOUSE
    title_font: Font = HOUSE
    ruled: bool = False
    """Whether a heading has a fine line inside its edge, as on an engraved plate."""

    def type(self, *settings: Any, **named: Any) -> Type:
        """A `Type` in the game's font."""
        named["font"] = self.font
        return Type(*settings, **named)

    def themed(self, sheet: Sheet) -> "Tables":
        deeper = mix(sheet.heading, sheet.surround, 0.5)
        bar = sheet.charts.bar or min(sheet.heading, deeper, key=luminance)
        look = sheet.charts, sheet.font, sheet.title_font, sheet.frame == "engraved"
        return Tables(self.width, self.size, bar, sheet.tint, *look)

    def shade(self, side: Side | None) -> str:
        return lighter(side.colour, 1 - self.tint) if side and side.colour else self.bar

    def heading(self, text: str, aside: str = "", fill: str = "", scale: float = 1.15) -> Block:
        fill = fill or self.bar
        ink, height, pad = ink_on(fill), self.size * scale * 1.75, self.size * 0.55
        small = self.type(self.size * 0.85, "medium", ink).fitted(aside, self.width / 3)
        large = Type(self.size * scale, "bold", ink, spacing=self.size * 0.04, font=self.title_font)
        large = large.fitted(text.upper(), self.width - 3 * pad - small.width(aside))
        baseline = (height + large.cap_height) / 2
        markup = rect(0, 0, self.width, height, fill) + large.text(text.upper(), pad, baseline)
        if self.ruled:
            inset = self.size * 0.16
            line = stroke(mix(fill, ink, 0.6), self.size / 22)
            markup += rect(inset, inset, self.width - 2 * inset, height - 2 * inset, **line)
        return Block(height, markup + small.text(aside, self.width - pad, baseline, "end"), keep=True)

    def note(self, text: str, scale: float = 0.9) -> Block:
        if not text.strip():
            return Block(0)
        pad = self.size * 0.55
        style = self.type(self.size * scale, fill=QUIET, italic=True)
        style, lines = style.boxed(text, self.width - 2 * pad, float("inf"))
        height = len(lines) * style.size * LEADING + pad * 1.3
        return Block(height, style.lines(lines, pad, pad + style.size * 0.8, leading=LEADING))

    def natural_widths(self, rows: Sequence[Sequence[Cell]], *, wrapped: bool = False) -> list[float]:
        """What each column needs with no text wrapped, or with all of it."""
        styles = {weight: self.type(self.size, weight) for weight in WEIGHTS}

        def need(cell: Cell) -> float:
            if cell.picture:
                return self._picture_height * cell.picture.width / cell.picture.height + self.size * 0.7
            style = styles[cell.weight]
            return (style.narrowest if wrapped else style.width)(cell.text) + self.size * 1.15

        return [max(map(need, column)) for column in zip(*rows, strict=True)]

    def table(
        self, headings: Sequence[Cell], body: Sequence[Sequence[Cell]], stretch: int | None = None
    ) -> list[Block]:
        """Spare width goes to the column numbered `stretch`, or else evens the columns out."""
        headings = [cell._replace(weight="semibold", fill=self.colours.headings) for cell in headings]
        rows = [headings, *body] if headings else list(body)
        if not rows:
            return []
        least = self.natural_widths(rows, wrapped=True)
        if sum(least) > self.width + 1e-6:
            return self._replace(size=self.size * self.width / sum(least)).table(headings, body, stretch)
        widths = self._shared_out(rows, least, stretch)
        # A heading stays with the first row, and the last row is never alone on a page.
        first, *rest = (
            self._row(
                row,
                widths,
                self.colours.paper if index % 2 else self.colours.stripe,
                keep=index in (0, len(rows) - 2),
            )
            for index, row in enumerate(rows)
        )
        return [first, *(replace(row, under=first if headings else None) for row in rest)]

    def _shared_out(
        self, rows: Sequence[Sequence[Cell]], least: list[float], stretch: int | None
    ) -> list[float]:
        most = self.natural_widths(rows)
        if sum(most) > self.width + 1e-6:
            # The longest columns wrap first.
            if stretch is not None and sum(least) - least[stretch] < self.width * 0.8:
                # Headings wrap before the column of notes does.
                most = [*map(max, least, self.natural_widths(rows[1:] or rows))]
                most[stretch] += max(0, self.width - sum(most))
            limit = _level(list(zip(least, most, strict=True)), self.width)
            return [min(max(limit, low), high) for low, high in zip(least, most, strict=True)]
        if stretch is not None:
            air = min(self.size * 1.5, (self.width - sum(most)) / len(most))
            most = [need + air for need in most]
            most[stretch] += self.width - sum(most)
        fixed = [any(cell.picture for cell in column) for column in zip(*rows, strict=True)]
        ranges = [(need, need if stays else self.width) for need, stays in zip(most, fixed, strict=True)]
        limit = _level(ranges, self.width)
        return [min(max(limit, low), high) for low, high in ranges]

    @property
    def _picture_height(self) -> float:
        return self.size * 2.9

    def _row(self, cells: Sequence[Cell], widths: Sequence[float], fill: str, keep: bool) -> Block:
        pad = self.size * 0.55
        styles = [
            self.type(self.size, cell.weight, ink_on(cell.fill) if cell.fill else BLACK) for cell in cells
        ]
        texts = [
            style.wrap(cell.text, width - 2 * pad)
            for cell, style, width in zip(cells, styles, widths, strict=True)
        ]
        height = max(1, *map(len, texts)) * self.size * LEADING + pad
        if any(cell.picture for cell in cells):
            height = max(height, self._picture_height + self.size * 0.2)
        columns = list(zip(cells, styles, texts, widths, strict=True))
        return Block(height, partial(self._drawn_row, columns, height, fill), keep)

    def _drawn_row(
        self, columns: Sequence[tuple[Cell, Type, list[str], float]], height: float, fill: str
    ) -> Markup:
        pad = self.size * 0.55
        grounds, rules, x = rect(0, 0, self.width, height, fill), "", 0.0
        content: Markup = ()
        for cell, style, lines, width in columns:
            if cell.fill:
                grounds += rect(x, 0, width, height, cell.fill)
            if cell.picture:
                scale = self._picture_height / cell.picture.height
                left = x + (width - cell.picture.width * scale) / 2
                content += cell.picture.placed(left, (height - self._picture_height) / 2, scale)
            along = x + {"start": pad, "middle": width / 2, "end": width - pad}[cell.anchor]
            first = (height - (len(lines) - 1) * self.size * LEADING + style.cap_height) / 2
            content += style.lines(lines, along, first, cell.anchor, LEADING)
            rules += f"M{number(x)} 0V{number(height)}"
            x += width
        rules += f"M0 0H{number(self.width)}V{number(height)}H0"
        return grounds + path(rules, **stroke(self.colours.rule, self.size / 20)) + content


def _level(ranges: Sequence[tuple[float, float]], total: float) -> float:
    """The width at which columns, each kept within its range, add up to the total."""
    low, high = 0.0, total
    for _ in range(40):
        level = (low + high) / 2
        if sum(min(max(level, least), most) for least, most in ranges) > total:
            high = level
        else:
            low = level
    return low
