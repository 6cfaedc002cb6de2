"""The size of a module's image, from its first bytes. A board takes its size from its image.

Pillow would serve, but the referee also runs in a browser, where it has the standard library alone.
"""

import re
import struct
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

_PIXELS_IN = {"": 1.0, "px": 1.0, "in": 96.0, "mm": 96 / 25.4, "cm": 96 / 2.54, "pt": 96 / 72, "pc": 16.0}
_JPEG_MARKER = re.compile(rb"\xff([^\x00\xff\x01\xd0-\xd9])")
_JPEG_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


def image_size(head: bytes) -> tuple[int, int] | None:
    """Width and height of a PNG, GIF, BMP, JPEG or SVG; None if it is none of them."""
    try:
        if head.startswith(b"\x89PNG"):
            width, height = struct.unpack_from(">II", head, 16)
        elif head.startswith(b"GIF8"):
            width, height = struct.unpack_from("<HH", head, 6)
        elif head.startswith(b"BM"):
            # The oldest header has 12 bytes. A negative height means that the rows run from the top.
            width, height = struct.unpack_from("<HH" if head[14:15] == b"\x0c" else "<ii", head, 18)
        else:
            return _jpeg(head) if head.startswith(b"\xff\xd8") else _svg(head)
    except struct.error:
        return None
    return (width, abs(height)) if width > 0 and height else None


def _jpeg(head: bytes) -> tuple[int, int] | None:
    """Goes from segment to segment, since one may hold a thumbnail with a size of its own."""
    at = 2
    while marker := _JPEG_MARKER.search(head, at):
        if marker[1][0] in _JPEG_FRAMES:
            height, width = struct.unpack_from(">HH", head, marker.end() + 3)
            return (width, height) if width and height else None
        at = marker.end() + struct.unpack_from(">H", head, marker.end())[0]
    return None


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
