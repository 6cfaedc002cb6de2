"""A designer's own pictures."""

from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from wargame.errors import InputError

_EMBEDDED = {"PNG": "image/png", "JPEG": "image/jpeg"}
_SAMPLE = 32


class Embedded(NamedTuple):
    kind: str
    """Its media type, one that every viewer knows."""
    data: bytes


def read_image(file: Path) -> Embedded:
    if not file.is_file():
        raise InputError(f"{file}: no such picture")
    return _read(file, file.read_bytes())


@lru_cache(maxsize=64)
def _read(file: Path, data: bytes) -> Embedded:
    if file.suffix.lower() == ".svg":
        return _vector(file, data)
    from PIL import Image

    try:
        with Image.open(BytesIO(data)) as picture:
            picture.load()
            if picture.format in _EMBEDDED and picture.mode != "CMYK":
                return Embedded(_EMBEDDED[picture.format], data)
            converted = BytesIO()
            picture.convert("RGBA").save(converted, "PNG")
            return Embedded("image/png", converted.getvalue())
    except Image.DecompressionBombError as error:
        raise InputError(f"{file}: the picture has too many pixels; save it smaller") from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"{file}: not a picture that can be read; save it as PNG, JPEG or SVG") from error


def _vector(file: Path, data: bytes) -> Embedded:
    from lxml import etree

    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, huge_tree=True))
    except etree.XMLSyntaxError as error:
        raise InputError(f"{file}: not an SVG file that can be read ({error.msg})") from error
    if root.find(".//{*}text") is not None:
        # The renderer would leave it out without a word.
        raise InputError(
            f"{file}: has live text, whose font we lack; convert the text to paths and save it again"
        )
    return Embedded("image/svg+xml", data)


@lru_cache(maxsize=64)
def edge_colour(picture: Embedded) -> str:
    """The usual colour at a picture's edges, if they are opaque pixels."""
    if picture.kind not in _EMBEDDED.values():
        return ""
    from PIL import Image

    with Image.open(BytesIO(picture.data)) as opened:
        pixels = opened.resize((_SAMPLE, _SAMPLE), Image.Resampling.NEAREST).convert("RGBA").tobytes()
    ends = (0, _SAMPLE - 1)
    starts = [4 * (y * _SAMPLE + x) for y in range(_SAMPLE) for x in range(_SAMPLE) if x in ends or y in ends]
    *shade, opacity = (
        sorted(pixels[at + channel] for at in starts)[len(starts) // 2] for channel in range(4)
    )
    return f"#{bytes(shade).hex()}" if opacity == 255 else ""
