"""Measuring, fitting and writing text, as live SVG text or as outlines."""

import re
from functools import cache, lru_cache
from hashlib import blake2b
from typing import Literal, NamedTuple

from builder.art.colour import BLACK
from builder.art.font import CAP_HEIGHT, HOUSE, NAME, UNITS, WEIGHTS, Font, Typeface, Weight
from builder.art.shaping import outline, pieces, shape
from builder.art.svg import Element, Markup, Text, Value, group, joined, number, path, stroke, use

Anchor = Literal["start", "middle", "end"]

_BEFORE_ANCHOR = {"start": 0.0, "middle": 0.5, "end": 1.0}
_WIDEST_SPACE = 0.8
"""In ems, with its kerning, in any font."""
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Users' text, without the characters that XML forbids."""
    return _UNPRINTABLE.sub(" ", text)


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
    font: Font = HOUSE

    @property
    def cap_height(self) -> float:
        return self.size * CAP_HEIGHT

    def width(self, text: str) -> float:
        width, gaps = _measure(text, self.font, self.weight, self.italic)
        return width * self.size / UNITS + self.spacing * gaps

    def narrowest(self, text: str) -> float:
        """The width of the text if it breaks wherever it may."""
        return max(map(self.width, pieces(text)), default=0)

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
        words = pieces(text)
        if len(words) < 2 or self.width(text) <= width:
            return ["".join(words).lstrip()] if words else []
        lines: list[str] = []
        most = 0.0
        for word in words:
            # Words are measured once each. A whole line is shaped only when it may be full.
            most += self.width(word) + self.size * _WIDEST_SPACE + 2 * self.spacing
            if lines and (most <= width or (most := self.width(lines[-1] + word)) <= width):
                lines[-1] += word
            else:
                lines.append(word.lstrip())
                most = self.width(word)
        return lines

    def boxed(
        self, text: str, width: float, height: float, leading: float = 1.15
    ) -> tuple["Type", list[str]]:
        """The largest style up to this one, and its lines, that fit a box from cap height to last baseline."""
        style = self.fitted(max(pieces(text) or [""], key=self.width), width)
        while True:
            lines = style.wrap(text, width + 1e-6)
            if (len(lines) - 1) * leading * style.size + style.cap_height <= max(height, 0.01) + 1e-6:
                return style, lines
            style = style.scaled(0.96)

    def text(self, text: str, x: float, y: float, anchor: Anchor = "start", angle: float = 0) -> Markup:
        """Live text on the baseline `y`, turned clockwise about (x, y). A game's own fonts print as outlines."""
        if not (text := _tidy(text)):
            return ()
        left = x - self.width(text) * _BEFORE_ANCHOR[anchor]
        typeface = shape(text, self.font, self.weight, self.italic).live
        # The renderer kerns a variable font as if it were regular, which would put letters off their halo.
        if typeface is None or (self.halo and typeface.weights[0] < typeface.weights[1]):
            return self.glyphs(text, x, y, anchor, angle)
        live = _LiveText(self, typeface, text, left, y)
        return _turned((*self._halo(text, left, y), live), x, y, angle) if angle or self.halo else (live,)

    def glyphs(self, text: str, x: float, y: float, anchor: Anchor = "start", angle: float = 0) -> Markup:
        """The same as outlines, which cannot be searched for in a PDF."""
        text = _tidy(text)
        left = x - self.width(text) * _BEFORE_ANCHOR[anchor]
        letters = self.outlines(text, left, y, aria_label=text, fill=self.fill)
        return _turned(self._halo(text, left, y) + letters, x, y, angle)

    def lines(
        self, lines: list[str], x: float, y: float, anchor: Anchor = "start", leading: float = 1.15
    ) -> Markup:
        """Live text, the first line on the baseline `y`."""
        return joined(
            self.text(line, x, y + index * leading * self.size, anchor) for index, line in enumerate(lines)
        )

    def _halo(self, text: str, left: float, y: float) -> Markup:
        # Outlines, since a PDF strokes live text letter by letter, each over the one before.
        if not (self.halo and self.size):
            return ()
        width = round(2 * UNITS * (self.halo_width / self.size or 1 / 8))
        return self.outlines(
            text, left, y, fill=self.halo, stroke_linejoin="round", **stroke(self.halo, width)
        )

    def outlines(self, text: str, left: float, y: float, **paint: Value) -> Markup:
        """The bare shapes of the letters."""
        scale = self.size / UNITS
        if not (text and scale):
            return ()
        word = _word(text, self.font, self.weight, self.italic, round(self.spacing / scale))
        return use(word, transform=f"matrix({scale:.5g} 0 0 {scale:.5g} {number(left)} {number(y)})", **paint)


class _LiveText(Text):
    _shapes: Markup | None = None

    def __init__(self, style: Type, typeface: Typeface, text: str, left: float, y: float) -> None:
        super().__init__(text)
        self.style, self.start = style, (left, y)
        self.attribs = {
            "x": number(left),
            "y": number(y),
            "font-size": number(style.size * typeface.scale),
            "font-weight": number(typeface.nearest(WEIGHTS[style.weight])),
            "fill": style.fill,
        }
        if typeface.family != NAME:
            self.attribs |= {"font-family": typeface.family, "font-stretch": "normal"}
        if typeface.italic:
            self.attribs["font-style"] = "italic"
        if style.spacing:
            self.attribs["letter-spacing"] = number(style.spacing)

    def outlined(self) -> Element:
        if self._shapes is None:
            self._shapes = self.style.outlines(
                self.text, *self.start, aria_label=self.text, fill=self.style.fill
            )
        return self._shapes[0] if self._shapes else self


@lru_cache(maxsize=32768)
def _measure(text: str, font: Font, weight: Weight, italic: bool) -> tuple[int, int]:
    shaped = shape(_tidy(text), font, weight, italic)
    return shaped.width, shaped.gaps


@lru_cache(maxsize=32768)
def _word(text: str, font: Font, weight: Weight, italic: bool, spacing: int) -> Element:
    """Defined once in a file, however often it is printed there."""
    letters = [
        letter
        for glyph in shape(text, font, weight, italic).glyphs
        for letter in _glyph_at(glyph.typeface, glyph.number, weight, glyph.x + glyph.gaps * spacing, glyph.y)
    ]
    name = blake2b(f"{text} {font} {weight} {italic} {spacing}".encode(), digest_size=6).hexdigest()
    return group(letters, id=f"w{name}")[0]


@lru_cache(maxsize=32768)
def _glyph_at(typeface: Typeface, glyph: int, weight: Weight, x: int, y: int) -> Markup:
    drawn = _glyph(typeface, glyph, weight)
    return drawn and use(drawn[0], x=x, y=-y or None)


@cache
def _glyph(typeface: Typeface, glyph: int, weight: Weight) -> Markup:
    return path(outline(typeface, glyph, weight), None, id=f"g{typeface.id}{WEIGHTS[weight] // 100}-{glyph}")


@lru_cache(maxsize=32768)
def _tidy(text: str) -> str:
    # SVG runs white space together, so it is measured that way too.
    return " ".join(printable(text).split())


def _turned(markup: Markup, x: float, y: float, angle: float) -> Markup:
    return group(markup, transform=f"rotate({number(angle)} {number(x)} {number(y)})") if angle else markup
