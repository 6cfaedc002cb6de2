"""The size of a module's image, from its first bytes. A board takes its size from its image."""

import re
import struct

_SVG_TAG = re.compile(rb"<svg\s[^>]{0,20000}>")
_PIXELS_IN = {"": 1.0, "px": 1.0, "in": 96.0, "mm": 96 / 25.4, "cm": 96 / 2.54, "pt": 96 / 72, "pc": 16.0}


def image_size(head: bytes) -> tuple[int, int] | None:
    """Width and height of a PNG, GIF, BMP, JPEG or SVG; None if it is none of them."""
    try:
        if head.startswith(b"\x89PNG"):
            width, height = struct.unpack_from(">II", head, 16)
        elif head.startswith(b"GIF8"):
            width, height = struct.unpack_from("<HH", head, 6)
        elif head.startswith(b"BM"):
            width, height = struct.unpack_from("<ii", head, 18)
        elif head.startswith(b"\xff\xd8"):
            width, height = _jpeg(head)
        else:
            return _svg(head)
    except (struct.error, ValueError):
        return None
    return abs(width), abs(height)


def _jpeg(head: bytes) -> tuple[int, int]:
    at = 2
    while True:
        marker, length = struct.unpack_from(">xBH", head, at)
        if 0xC0 <= marker <= 0xCF and marker not in (0xC4, 0xC8, 0xCC):
            height, width = struct.unpack_from(">HH", head, at + 5)
            return width, height
        at += 1 if marker == 0xFF else 2 + length


def _svg(head: bytes) -> tuple[int, int] | None:
    start = head.find(b"<svg")
    tag = _SVG_TAG.match(head, start) if start >= 0 else None
    if tag is None:
        return None
    text = tag[0].decode("latin-1")
    width, height = _length(text, "width"), _length(text, "height")
    if width and height:
        return width, height
    box = re.search(r"""\sviewBox=["']([-\d.,\s]{1,80})["']""", text)
    if box is None:
        return None
    _, _, across, down = (round(float(number)) for number in box[1].replace(",", " ").split())
    return across, down


def _length(tag: str, name: str) -> int:
    found = re.search(rf"""\s{name}=["']([\d.]{{1,20}})([a-z]*)["']""", tag)
    return round(float(found[1]) * _PIXELS_IN.get(found[2], 0)) if found else 0
