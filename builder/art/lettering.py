"""Measuring, fitting and writing text, as live SVG text or as outlines."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape as _escape
from html import unescape
from typing import Literal, NamedTuple

from builder.art import font
from builder.art.colour import BLACK
from builder.art.font import CAP_HEIGHT, UNITS, WEIGHTS, Weight

Anchor = Literal["start", "middle", "end"]

_BEFORE_ANCHOR = {"start": 0.0, "middle": 0.5, "end": 1.0}
_WEIGHT_NAMES = {str(number): name for name, number in WEIGHTS.items()}
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LIVE_TEXT = re.compile(
    r'<text x="([^"]+)" y="([^"]+)" font-size="([^"]+)" font-weight="(\d+)"( font-style="italic")?'
    r'(?: letter-spacing="([^"]+)")? fill="([^"]+)">'
    r"([^<]*)</text>"
)
_GLYPH = re.compile(r'href="#g(\d00i?-\d+)"')


def escape(text: str) -> str:
    """Users' text, safe between tags or in an attribute."""
    return _escape(_UNPRINTABLE.sub(" ", text))


@lru_cache(maxsize=8192)
def number(value: float) -> str:
    """A coordinate, to two decimals and no longer than it need be."""
    # Adding zero turns -0.0 into 0.0, which the cache takes it for.
    return f"{value + 0.0:.2f}".rstrip("0").rstrip(".")


class Type(NamedTuple):
    """A style of lettering. Its size and spacing are in the drawing's units."""

    size: float
    weight: Weight = "regular"
    fill: str = BLACK
    italic: bool = False
    spacing: float = 0
    halo: str = ""
    halo_width: float = 0
    """How far the halo reaches; an eighth of the size if not given."""

    @property
    def cap_height(self) -> float:
        return self.size * CAP_HEIGHT

    def width(self, text: str) -> float:
        width, glyphs = font.measure(_tidy(text), self.weight, self.italic)
        return width * self.size / UNITS + self.spacing * (glyphs and glyphs - 1)

    def scaled(self, factor: float) -> "Type":
        return self._replace(
            size=self.size * factor, spacing=self.spacing * factor, halo_width=self.halo_width * factor
        )

    def fitted(self, text: str, width: float) -> "Type":
        """This style, smaller if need be, so that the text is no wider than `width`."""
        natural = self.width(text)
        return self.scaled(width / natural) if natural > width > 0 else self

    def wrap(self, text: str, width: float) -> list[str]:
        """Lines no wider than `width`, but for a single word that is."""
        words = text.split()
        if len(words) > 2 and self.width(text) <= width:
            return [" ".join(words)]
        lines: list[str] = []
        for word in words:
            if lines and self.width(f"{lines[-1]} {word}") <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines

    def boxed(
        self, text: str, width: float, height: float, leading: float = 1.15
    ) -> tuple["Type", list[str]]:
        """The largest style up to this one, and its lines, that fit a box from cap height to last baseline."""
        style = self.fitted(max(text.split() or [""], key=self.width), width)
        while True:
            lines = style.wrap(text, width + 1e-6)
            if (len(lines) - 1) * leading * style.size + style.cap_height <= max(height, 0.01) + 1e-6:
                return style, lines
            style = style.scaled(0.96)

    def text(self, text: str, x: float, y: float, anchor: Anchor = "start", angle: float = 0) -> str:
        """Live text on the baseline `y`, turned clockwise about (x, y)."""
        if not (text := _tidy(text)):
            return ""
        left = x - self.width(text) * _BEFORE_ANCHOR[anchor]
        style = ' font-style="italic"' * self.italic
        if self.spacing:
            style += f' letter-spacing="{number(self.spacing)}"'
        style += f' fill="{self.fill}"'
        start = f'<text x="{number(left)}" y="{number(y)}" font-size="{number(self.size)}"'
        live = f'{start} font-weight="{WEIGHTS[self.weight]}"{style}>{escape(text)}</text>'
        return _turned(self._halo(text, left, y) + live, x, y, angle)

    def glyphs(self, text: str, x: float, y: float, anchor: Anchor = "start", angle: float = 0) -> str:
        """The same as outlines, which cannot be searched for in a PDF."""
        text = _tidy(text)
        left = x - self.width(text) * _BEFORE_ANCHOR[anchor]
        letters = self._outlines(text, left, y, f'aria-label="{escape(text)}" fill="{self.fill}"')
        return _turned(self._halo(text, left, y) + letters, x, y, angle)

    def lines(
        self, lines: list[str], x: float, y: float, anchor: Anchor = "start", leading: float = 1.15
    ) -> str:
        """Live text, the first line on the baseline `y`."""
        return "".join(
            self.text(line, x, y + index * leading * self.size, anchor) for index, line in enumerate(lines)
        )

    def _halo(self, text: str, left: float, y: float) -> str:
        # Outlines, since a PDF strokes live text letter by letter, each over the one before.
        if not (self.halo and self.size):
            return ""
        width = round(2 * UNITS * (self.halo_width / self.size or 1 / 8))
        paint = f'fill="{self.halo}" stroke="{self.halo}" stroke-width="{width}" stroke-linejoin="round"'
        return self._outlines(text, left, y, paint)

    def _outlines(self, text: str, left: float, y: float, paint: str) -> str:
        scale = self.size / UNITS
        if not (text and scale):
            return ""
        uses = _uses(text, self.weight, self.italic, self.spacing / scale)
        return f'<g {paint} transform="matrix({scale:.5g} 0 0 {scale:.5g} {number(left)} {number(y)})">{uses}</g>'


@lru_cache(maxsize=8192)
def _uses(text: str, weight: Weight, italic: bool, spacing: float) -> str:
    name = f"g{WEIGHTS[weight]}{'i' * italic}"
    return "".join(
        f'<use href="#{name}-{glyph}" x="{round(along + index * spacing)}"/>'
        for index, (glyph, along) in enumerate(font.shape(text, weight, italic))
    )


def as_outlines(markup: str) -> str:
    """Markup with all its live text turned into glyphs."""
    return _LIVE_TEXT.sub(lambda found: _outlined(found.groups("")), markup)


@lru_cache(maxsize=8192)
def _outlined(live: tuple[str, ...]) -> str:
    # A counter's lettering comes again on every card that shows it.
    x, y, size, weight, italic, spacing, fill, text = live
    style = Type(float(size), _WEIGHT_NAMES[weight], fill, bool(italic), float(spacing or 0))
    return style.glyphs(unescape(text), float(x), float(y))


def glyph_definitions(markup: str) -> Iterator[str]:
    """A path for each glyph that the markup uses."""
    for name in sorted(set(_GLYPH.findall(markup))):
        style, glyph = name.split("-")
        data = font.outline(int(glyph), _WEIGHT_NAMES[style[:3]], style.endswith("i"))
        yield f'<path id="g{name}" d="{data}"/>'


@lru_cache(maxsize=32768)
def _tidy(text: str) -> str:
    # SVG runs white space together, so it is measured that way too.
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def _turned(markup: str, x: float, y: float, angle: float) -> str:
    return f'<g transform="rotate({number(angle)} {number(x)} {number(y)})">{markup}</g>' if angle else markup
