"""A picture as SVG markup in named layers."""

import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from builder.art import font
from builder.art.images import read_image
from builder.art.lettering import as_outlines, escape, glyph_definitions, number

_NAMESPACES = (
    'xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
)
_FONT = f'font-family="{font.NAME}, Fira Sans" font-stretch="condensed"'


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    layers: Mapping[str, str] = field(default_factory=dict)
    """Markup by the name that Inkscape shows, lowest first."""
    defs: str = ""
    title: str = ""

    def svg(self, *, outlines: bool = False, mm_per_unit: float = 0) -> str:
        """The whole file. With `outlines` it needs no font; with `mm_per_unit` it opens at true size."""
        body = "".join(
            f'<g id="layer-{re.sub("[^a-z0-9]+", "-", name.lower())}" inkscape:groupmode="layer" '
            f'inkscape:label="{escape(name)}">{markup}</g>\n'
            for name, markup in self.layers.items()
            if markup
        )
        defs = self.defs
        if outlines:
            body, defs = as_outlines(body), as_outlines(defs)
        defs += "".join(glyph_definitions(defs + body))
        width, height = (
            f"{side * mm_per_unit:.3f}mm" if mm_per_unit else number(side)
            for side in (self.width, self.height)
        )
        title = f"<title>{escape(self.title)}</title>" if self.title else ""
        return (
            f'<svg {_NAMESPACES} width="{width}" height="{height}" '
            f'viewBox="0 0 {number(self.width)} {number(self.height)}" {"" if outlines else _FONT}>'
            f"{title}<defs>{defs}</defs>\n{body}</svg>\n"
        )

    @cached_property
    def digest(self) -> bytes:
        """Equal for equal drawings."""
        parts = (f"{self.width} {self.height}", self.title, self.defs, *self.layers, *self.layers.values())
        return sha256("\0".join(parts).encode(errors="replace")).digest()

    def placed(self, x: float, y: float, scale: float = 1) -> str:
        """Markup that shows this inside another drawing, which must take over its `defs`."""
        inside = "".join(self.layers.values())
        return f'<g transform="matrix({scale:.6g} 0 0 {scale:.6g} {x:.3f} {y:.3f})">{inside}</g>'


def rect(x: float, y: float, width: float, height: float, fill: str = "none", more: str = "") -> str:
    size = f'width="{number(width)}" height="{number(height)}"'
    return f'<rect x="{number(x)}" y="{number(y)}" {size} fill="{fill}"{" " * bool(more)}{more}/>'


def stroke(colour: str, width: float) -> str:
    """The attributes of a line."""
    return f'stroke="{colour}" stroke-width="{number(width)}"'


def path(data: str, fill: str = "none", more: str = "") -> str:
    return f'<path d="{data}" fill="{fill}"{" " * bool(more)}{more}/>'


def image(file: Path, x: float, y: float, width: float, height: float, fit: str = "none") -> str:
    """A designer's picture, embedded. `fit` is SVG's `preserveAspectRatio`."""
    picture = read_image(file)
    return (
        f'<image x="{number(x)}" y="{number(y)}" width="{number(width)}" height="{number(height)}" '
        f'preserveAspectRatio="{fit}" href="data:{picture.kind};base64,{b64encode(picture.data).decode()}"/>'
    )
