"""A picture as SVG markup in named layers."""

import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path

from builder.art import font
from builder.art.lettering import as_outlines, escape, glyph_definitions, number
from wargame.errors import InputError

_NAMESPACES = (
    'xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
)
_FONT = f'font-family="{font.NAME}, Fira Sans" font-stretch="condensed"'
_EMBEDDED = {"PNG": "image/png", "JPEG": "image/jpeg"}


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
    kind, data = read_image(file)
    return (
        f'<image x="{number(x)}" y="{number(y)}" width="{number(width)}" height="{number(height)}" '
        f'preserveAspectRatio="{fit}" href="data:{kind};base64,{b64encode(data).decode()}"/>'
    )


def read_image(file: Path) -> tuple[str, bytes]:
    """A picture's media type and bytes, in a form that every viewer knows."""
    if not file.is_file():
        raise InputError(f"{file}: no such picture")
    data = file.read_bytes()
    if file.suffix.lower() == ".svg":
        from lxml import etree

        try:
            etree.fromstring(data, etree.XMLParser(resolve_entities=False, huge_tree=True))
        except etree.XMLSyntaxError as error:
            raise InputError(f"{file}: not an SVG file that can be read ({error.msg})") from error
        return "image/svg+xml", data
    from PIL import Image

    try:
        with Image.open(BytesIO(data)) as picture:
            picture.load()
            if picture.format in _EMBEDDED and picture.mode != "CMYK":
                return _EMBEDDED[picture.format], data
            converted = BytesIO()
            picture.convert("RGBA").save(converted, "PNG")
            return "image/png", converted.getvalue()
    except Image.DecompressionBombError as error:
        raise InputError(f"{file}: the picture has too many pixels; save it smaller") from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"{file}: not a picture that can be read; save it as PNG, JPEG or SVG") from error
