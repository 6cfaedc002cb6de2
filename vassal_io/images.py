"""The size of a module's image, from its first bytes. A board takes its size from its image."""

import re
from contextlib import suppress
from io import BytesIO
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

_PNG_HEADER = 33
_PIXELS_IN = {"": 1.0, "px": 1.0, "in": 96.0, "mm": 96 / 25.4, "cm": 96 / 2.54, "pt": 96 / 72, "pc": 16.0}


def image_size(head: bytes) -> tuple[int, int] | None:
    """Width and height of a PNG, GIF, BMP, JPEG or SVG; None if it is none of them."""
    # Only other people's modules come here. Our own games are refereed without Pillow.
    from PIL import BmpImagePlugin, GifImagePlugin, JpegImagePlugin, PngImagePlugin

    if head.startswith(b"\x89PNG"):
        # Skip to the pixels: Pillow refuses some chunks of notes and colour profiles that VASSAL passes over.
        head = head[:_PNG_HEADER] + b"\0\0\0\0IDAT"
    # Not Image.open, which refuses a monster map as too large though no pixel is read.
    readers = (
        PngImagePlugin.PngImageFile,
        JpegImagePlugin.JpegImageFile,
        GifImagePlugin.GifImageFile,
        BmpImagePlugin.BmpImageFile,
    )
    for reader in readers:
        with suppress(SyntaxError, OSError, ValueError, EOFError):
            return reader(BytesIO(head)).size
    return _svg(head)


def _svg(head: bytes) -> tuple[int, int] | None:
    parser: XMLPullParser[Element] = XMLPullParser(["start"])
    try:
        parser.feed(head)
        root = next(event[-1] for event in parser.read_events())
        assert isinstance(root, Element)
        width, height = (_length(root.get(side, "")) for side in ("width", "height"))
        if not (width and height):
            _, _, width, height = (
                round(float(side)) for side in root.get("viewBox", "").replace(",", " ").split()
            )
    except (ParseError, StopIteration, ValueError, LookupError, OverflowError):
        return None
    return width, height


def _length(text: str) -> int:
    found = re.fullmatch(r"([\d.]{1,20})([a-z]*)", text.strip())
    return round(float(found[1]) * _PIXELS_IN.get(found[2], 0)) if found else 0
