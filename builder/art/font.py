"""Our font: the shapes and widths of its letters, in thousandths of the type size."""

from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

import uharfbuzz
from fontpkg_fira_sans_condensed import FAMILY, ROOT

Weight = Literal["regular", "medium", "semibold", "bold", "black"]
WEIGHTS: dict[Weight, int] = {"regular": 400, "medium": 500, "semibold": 600, "bold": 700, "black": 900}
NAME: str = FAMILY
FOLDER = str(ROOT / "files")
UNITS = 1000
CAP_HEIGHT = 0.69


class Extent(NamedTuple):
    width: int
    glyphs: int


@cache
def _font(weight: Weight, italic: bool) -> Any:
    style = ("" if italic and weight == "regular" else weight.title()) + "Italic" * italic
    path = ROOT / "files" / f"FiraSansCondensed-{style.replace('Semibold', 'SemiBold')}.ttf"
    return uharfbuzz.Font(uharfbuzz.Face(path.read_bytes()))


def _shaped(text: str, weight: Weight, italic: bool) -> Any:
    """Kerned as the renderer will kern it."""
    buffer = uharfbuzz.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    uharfbuzz.shape(_font(weight, italic), buffer)
    return buffer


@lru_cache(maxsize=32768)
def measure(text: str, weight: Weight, italic: bool) -> Extent:
    advances = [position.x_advance for position in _shaped(text, weight, italic).glyph_positions or ()]
    return Extent(sum(advances), len(advances))


def shape(text: str, weight: Weight, italic: bool) -> list[tuple[int, int]]:
    """Each glyph's number, and how far along it starts."""
    buffer, glyphs, along = _shaped(text, weight, italic), [], 0
    for glyph, position in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
        glyphs.append((glyph.codepoint, along + position.x_offset))
        along += position.x_advance
    return glyphs


def missing(text: str) -> str:
    """The characters that our font cannot print, each once."""
    if text.isascii():
        return ""
    font = _font("bold", False)
    return "".join(c for c in dict.fromkeys(text) if not c.isspace() and not font.get_nominal_glyph(ord(c)))


class _Pen:
    """Writes down an outline as SVG path data, in the calls of the font tools' pen protocol."""

    def __init__(self) -> None:
        self.data = ""

    def _add(self, verb: str, points: tuple[tuple[float, float], ...]) -> None:
        self.data += verb + " ".join(f"{round(x)} {round(-y)}" for x, y in points)

    def moveTo(self, *points: tuple[float, float]) -> None:
        self._add("M", points)

    def lineTo(self, *points: tuple[float, float]) -> None:
        self._add("L", points)

    def qCurveTo(self, *points: tuple[float, float]) -> None:
        self._add("Q", points)

    def curveTo(self, *points: tuple[float, float]) -> None:
        self._add("C", points)

    def closePath(self) -> None:
        self.data += "Z"


@cache
def outline(glyph: int, weight: Weight, italic: bool) -> str:
    """A glyph as SVG path data."""
    pen = _Pen()
    _font(weight, italic).draw_glyph_with_pen(glyph, pen)
    return pen.data
