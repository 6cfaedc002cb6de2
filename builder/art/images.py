"""A designer's own pictures."""

from base64 import b64decode, b64encode
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote, urlsplit

from wargame.errors import InputError
from wargame.files import find

if TYPE_CHECKING:
    from PIL import Image

SVG = "image/svg+xml"
_EMBEDDED = {"PNG": "image/png", "JPEG": "image/jpeg"}
_SAMPLE = 32
_SVG_NAMESPACE = "http://www.w3.org/2000/svg"
_LINKS = ("href", "{http://www.w3.org/1999/xlink}href")
_MOST_NESTED = 3
_UNDRAWN = {
    "text": "live text, whose font we lack; convert the text to paths",
    "flowRoot": "flowed text, which is live text to Inkscape alone; convert the text to paths",
    "foreignObject": "a part that is not SVG, such as HTML text; convert it to paths",
    "meshgradient": "a mesh gradient, which only Inkscape draws; make it a bitmap",
}
"""What the renderer would leave out without a word."""


class Embedded(NamedTuple):
    kind: str
    """Its media type, one that every viewer knows."""
    data: bytes
    size: tuple[float, float] | None
    """In pixels, upright; or in the units of an SVG's view box, if it has one."""

    @property
    def address(self) -> str:
        return f"data:{self.kind};base64,{b64encode(self.data).decode()}"


def read_image(file: Path, depth: int = 0) -> Embedded:
    """A picture as a viewer shows it, in a form that needs no other file."""
    if not file.is_file():
        raise InputError(f"{file}: no such picture")
    data = file.read_bytes()
    return _vector(file, data, depth) if file.suffix.lower() == ".svg" else _raster(file, data)


@lru_cache(maxsize=64)
def _raster(file: Path, data: bytes) -> Embedded:
    from PIL import ExifTags, Image, ImageOps

    try:
        with Image.open(BytesIO(data)) as picture:
            picture.load()
            upright = picture.getexif().get(ExifTags.Base.Orientation, 1) not in range(2, 9)
            shown = _in_srgb(_eight_bit(ImageOps.exif_transpose(picture) if not upright else picture))
            if shown is picture and picture.format in _EMBEDDED:
                return Embedded(_EMBEDDED[picture.format], data, picture.size)
            # A photograph would be ten times the size as a PNG.
            kind = "JPEG" if picture.format in ("JPEG", "MPO") else "PNG"
            converted = BytesIO()
            plain = shown.convert("RGBA" if shown.has_transparency_data else "RGB")
            plain.save(converted, kind, quality=95, subsampling=0, icc_profile=None)
            return Embedded(_EMBEDDED[kind], converted.getvalue(), plain.size)
    except Image.DecompressionBombError as error:
        raise InputError(f"{file}: the picture has too many pixels; save it smaller") from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"{file}: not a picture that can be read; save it as PNG, JPEG or SVG") from error


def _eight_bit(picture: "Image.Image") -> "Image.Image":
    """Pillow's own conversion cuts deep greys off at 255, which turns them all white."""
    if picture.mode[0] not in "IF":
        return picture
    levels = picture.convert("F")
    lightest = levels.getextrema()[1]
    assert isinstance(lightest, float)
    white = 1 if picture.mode == "F" else 2**16 - 1 if lightest < 2**16 else 2**31 - 1
    return levels.point(lambda level: level * (255 / white) + 0.5).convert("L")


def _in_srgb(picture: "Image.Image") -> "Image.Image":
    """The renderer heeds no colour profile."""
    if picture.mode not in ("RGB", "RGBA", "CMYK") or not picture.info.get("icc_profile"):
        return picture.convert("RGB") if picture.mode == "CMYK" else picture
    from PIL import ImageCms

    mode = "RGBA" if picture.mode == "RGBA" else "RGB"
    try:
        own = ImageCms.getOpenProfile(BytesIO(picture.info["icc_profile"]))
        if "sRGB" in ImageCms.getProfileDescription(own):
            return picture
        return (
            ImageCms.profileToProfile(picture, own, ImageCms.createProfile("sRGB"), outputMode=mode)
            or picture
        )
    except ImageCms.PyCMSError:
        # Viewers, too, pass over a damaged profile.
        return picture.convert(mode)


def _vector(file: Path, data: bytes, depth: int) -> Embedded:
    """Not cached, since a picture that it links may have changed."""
    from lxml import etree

    try:
        # Illustrator keeps its styles in entities.
        root = etree.fromstring(data, etree.XMLParser(resolve_entities="internal", huge_tree=True))  # type: ignore[arg-type]
    except etree.XMLSyntaxError as error:
        raise InputError(f"{file}: not an SVG file that can be read ({error.msg})") from error
    if root.tag == "svg":
        root.set("xmlns", _SVG_NAMESPACE)
    elif root.tag != f"{{{_SVG_NAMESPACE}}}svg":
        raise InputError(f"{file}: not an SVG file that can be read (it has no svg element)")
    for element in root.iter("{*}*"):
        name, parent = etree.QName(element).localname, element.getparent()
        # A switch has a drawing to fall back on, and an empty text box shows nothing.
        spare = name == "foreignObject" and parent is not None and etree.QName(parent).localname == "switch"
        empty = name in ("text", "flowRoot") and not "".join(map(str, element.itertext())).strip()
        if name in _UNDRAWN and not (spare or empty):
            raise InputError(f"{file}: has {_UNDRAWN[name]} and save it again")
        for key in _LINKS:
            link = element.get(key, "#").strip()
            if name in ("image", "feImage") and not link.startswith("#"):
                element.set(key, _linked(file, link, depth).address)
            elif name == "use" and not link.startswith("#"):
                raise InputError(f"{file}: uses a part of '{link}'; copy that part in and save it again")
    sides = root.get("viewBox", "").replace(",", " ").split()[2:] or [
        root.get("width", ""),
        root.get("height", ""),
    ]
    try:
        width, height = (float(side.removesuffix("px")) for side in sides)
    except ValueError:
        return Embedded(SVG, etree.tostring(root), None)
    return Embedded(SVG, etree.tostring(root), (width, height))


def _linked(file: Path, link: str, depth: int) -> Embedded:
    """A picture inside an SVG, or beside it. None is fetched from elsewhere, lest a game print a private file."""
    if depth >= _MOST_NESTED:
        raise InputError(f"{file}: its pictures link one another more than {_MOST_NESTED} deep")
    if link.startswith("data:"):
        kind, _, text = link.partition(",")
        try:
            data = b64decode(text) if kind.endswith(";base64") else unquote(text).encode()
        except ValueError as error:
            raise InputError(f"{file}: a picture inside it is damaged") from error
        return _vector(file, data, depth + 1) if SVG in kind else _raster(file, data)
    name = unquote(urlsplit(link).path).replace("\\", "/")
    # Inkscape may write the whole path on the artist's own computer.
    for beside in (find(file.parent, name), find(file.parent, name.rpartition("/")[2])):
        if beside.is_file() and beside.resolve().is_relative_to(file.parent.resolve()):
            return read_image(beside, depth + 1)
    raise InputError(
        f"{file}: links the picture '{link}', which is not in its folder; put it there, or embed it"
    )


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
