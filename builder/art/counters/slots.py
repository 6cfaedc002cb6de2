"""One piece of text on a counter, fitted to its slot, with the badge behind it."""

from functools import lru_cache
from typing import NamedTuple

from builder.art.colour import BLACK, WHITE, contrast, darker, ink_on, lighter, luminance, mix
from builder.art.counters.layouts import Slot
from builder.art.counters.palettes import Palette
from builder.art.font import Font
from builder.art.lettering import Type
from builder.art.svg import Markup, circle, number, path, rect, stroke

LEADING = 0.98


class Lettered(NamedTuple):
    markup: Markup
    text: str
    style: Type
    behind: str
    level: float
    """How far down the counter it stands."""
    left: float
    right: float


@lru_cache(maxsize=8192)
def letter(slot: Slot, text: str, palette: Palette, font: Font) -> Lettered:
    fill = _fill(slot, palette)
    own_ink = palette.formation if slot.colour == "formation" else slot.colour
    style = Type(slot.size, slot.weight, own_ink or (ink_on(fill) if fill else palette.ink), font=font)
    room = slot.width * {"box": 0.84, "circle": 0.7, "hexagon": 0.7, "ring": 0.66}.get(slot.badge, 1)
    if slot.badge in ("box", "circle", "hexagon"):
        style = style.scaled(0.86)
    style, lines = _fit(style, text, room, slot.height)
    width = max(map(style.width, lines))
    height = (len(lines) - 1) * LEADING * style.size + style.cap_height
    x = slot.x + width * {"start": 0.5, "middle": 0, "end": -0.5}[slot.anchor]
    markup = _badge(slot, x, width, height, fill, palette)
    markup += style.lines(lines, x, slot.y - height / 2 + style.cap_height, "middle", LEADING)
    return Lettered(markup, text, style, fill or palette.background, slot.y, x - width / 2, x + width / 2)


def _fit(style: Type, text: str, width: float, height: float) -> tuple[Type, list[str]]:
    """One line, unless more lines give clearly larger letters."""
    single = style.fitted(text, width)
    if height and single.size < style.size:
        wrapped, lines = style.boxed(text, width, height, LEADING)
        if wrapped.size > single.size * 1.08:
            return wrapped, lines
    return single, [text]


def _fill(slot: Slot, palette: Palette) -> str:
    fill = palette.formation if slot.fill == "formation" else slot.fill
    if fill or slot.badge in ("", "rules"):
        return fill if slot.badge else ""
    if slot.badge == "band":
        return palette.formation
    if slot.badge == "ring":
        return lighter(palette.background, 0.86)
    if slot.badge == "plate":
        dark = luminance(palette.background) < 0.09
        if dark:
            return lighter(palette.background, 0.88)
        own = palette.ink != BLACK and luminance(palette.ink) < 0.1
        return palette.ink if own else darker(palette.background, 0.72)
    return max((WHITE, BLACK), key=lambda plain: contrast(plain, palette.background) + 4 * (plain == WHITE))


def _badge(slot: Slot, x: float, width: float, height: float, fill: str, palette: Palette) -> Markup:
    y = slot.y
    if slot.badge == "rules":
        lines = "".join(f"M10 {number(y + side * 33)}H90" for side in (-1, 1))
        thin = "".join(f"M10 {number(y + side * 38.5)}H90" for side in (-1, 1))
        return path(lines, **stroke(palette.ink, 1.2)) + path(thin, **stroke(palette.ink, 4))
    if not fill:
        return ()
    if slot.badge in ("band", "plate"):
        tall = slot.height + 7 if slot.height else slot.size
        return rect(6, y - tall / 2, 88, tall, fill, rx=3.5)
    if slot.badge == "ring":
        edge = stroke(mix(palette.background, palette.ink, 0.55), 1.6)
        return circle(x, y, slot.width / 2, "none", **edge) + circle(x, y, slot.width / 2 - 4, fill)
    edge = stroke(BLACK, 0.7) if contrast(fill, palette.background) < 1.6 else {}
    if slot.badge == "box":
        wide, tall = max(width + 4, min(slot.width, height + 4)), height + 6
        return rect(x - wide / 2, y - tall / 2, wide, tall, fill, rx=1.5, **edge)
    radius = min(slot.width * 0.54, slot.size * 0.48)
    if slot.badge == "circle":
        return circle(x, y, radius, fill, **edge)
    corners = ((0, -1.12), (0.97, -0.56), (0.97, 0.56), (0, 1.12), (-0.97, 0.56), (-0.97, -0.56))
    points = " ".join(
        f"{number(x + across * radius)} {number(y + down * radius)}" for across, down in corners
    )
    return path(f"M{points}Z", fill, **edge)
