"""Repaints one of the kit's PDFs in inks. Paths and text stay as they are: only their colours change."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from math import hypot
from typing import Any

import numpy as np
import pikepdf
from pikepdf import Array, Dictionary, Matrix, Name, Pdf, PdfImage

from builder.paper.press.inks import SOLID_BLACK, Colour, Inks
from wargame.errors import InputError

DETAIL = 28
"""In points, 10 mm. A smaller shape, such as a letter drawn as an outline, is fine work."""
SAMPLES = 256
"""Along a gradient."""

_PATH = frozenset(("m", "l", "c", "v", "y", "h", "re", "W", "W*"))
_FILLS = frozenset(("f", "F", "f*", "B", "B*", "b", "b*"))
_STROKES = frozenset(("S", "s", "B", "B*", "b", "b*"))
_TEXT = frozenset(("Tj", "TJ", "'", '"'))
_FILL_COLOUR = frozenset(("g", "rg", "sc", "scn"))
_STROKE_COLOUR = frozenset(("G", "RG", "SC", "SCN"))

Instruction = Any
Paint = Colour | str
"""An RGB colour, or a pattern's name."""


@dataclass
class _State:
    """The part of the graphics state that matters here, and what has been written for it."""

    matrix: Matrix
    fill: Paint = (0, 0, 0)
    stroke: Paint = (0, 0, 0)
    written: tuple[str, str, str] = ("", "", "")


def separate(pdf: Pdf, inks: Inks, spots: Mapping[Colour, str]) -> None:
    """`spots` names the colours that get a plate of their own, such as a die line."""
    separation = _Separation(pdf, inks, spots)
    for page in pdf.pages:
        page.obj.Contents = pdf.make_stream(separation.repainted(page, page.obj.Resources, Matrix(), False))
        page.obj.Group = Dictionary(S=Name.Transparency, CS=Name.DeviceCMYK)


class _Separation:
    """In a soft mask a colour is only an opacity, so wherever `mask` is true it becomes a grey."""

    def __init__(self, pdf: Pdf, inks: Inks, spots: Mapping[Colour, str]) -> None:
        self.pdf, self.inks, self.spots = pdf, inks, spots
        self._done: set[tuple[int, int]] = set()

    def repainted(self, content: Any, resources: Any, matrix: Matrix, mask: bool) -> bytes:
        """A colour is written just before each thing that it paints, since its inks depend on that thing."""
        out: list[Instruction] = []
        path: list[Instruction] = []
        states = [_State(matrix)]
        for instruction in pikepdf.parse_content_stream(content):
            operator, state = str(instruction.operator), states[-1]
            if operator in _PATH:
                path.append(instruction)
                continue
            if operator in _FILL_COLOUR:
                state.fill = _paint(instruction.operands)
            elif operator in _STROKE_COLOUR:
                state.stroke = _paint(instruction.operands)
            elif operator not in ("cs", "CS"):
                if operator == "q":
                    states.append(replace(state))
                elif operator == "Q":
                    states.pop()
                elif operator == "cm":
                    state.matrix = Matrix(*map(float, instruction.operands)) @ state.matrix
                elif operator in _TEXT:
                    out += self._settings(state, "text", "text", mask)
                elif operator in _FILLS or operator in _STROKES:
                    fill = _use(path, state.matrix) if operator in _FILLS else ""
                    out += self._settings(state, fill, "detail" * (operator in _STROKES), mask)
                elif operator in ("Do", "sh"):
                    out += self._settings(state, "", "", mask)
                    if operator == "Do":
                        self._object(resources.XObject[instruction.operands[0]], state.matrix, mask)
                out += (*path, instruction)
                path = []
        self._resources(resources, matrix, mask)
        return pikepdf.unparse_content_stream(out)

    def _settings(self, state: _State, fill_use: str, stroke_use: str, mask: bool) -> list[Instruction]:
        fill, over_fill = self._ink(state.fill, fill_use, mask)
        stroke, over_stroke = self._ink(state.stroke, stroke_use, mask)
        wanted = (
            fill.format("cs", "scn", "k", "g") or state.written[0],
            stroke.format("CS", "SCN", "K", "G") or state.written[1],
            f"/Over{over_fill:d}{over_stroke:d} gs",
        )
        changed = " ".join(new for new, old in zip(wanted, state.written, strict=True) if new != old)
        state.written = wanted
        return _parsed(changed)

    def _ink(self, paint: Paint, use: str, mask: bool) -> tuple[str, bool]:
        """Commands with gaps for their operators, and whether the ink is printed over what lies beneath."""
        if not use:
            return "", False
        if isinstance(paint, str):
            return f"/Pattern {{0}} {paint} {{1}}", False
        if mask:
            return f"{_opacity(paint):.4f} {{3}}", False
        if paint in self.spots:
            return f"/{self.spots[paint]} {{0}} 1 {{1}}", True
        inks = self.inks.of(paint, use)
        return "{:.3g} {:.3g} {:.3g} {:.3g} {{2}}".format(*inks), inks == SOLID_BLACK and self.inks.overprints

    def _first_sight(self, found: Any) -> bool:
        new = not found.is_indirect or found.objgen not in self._done
        self._done.add(found.objgen)
        return new

    def _resources(self, resources: Any, matrix: Matrix, mask: bool) -> None:
        states = resources.get("/ExtGState", Dictionary())
        for _, state in states.items():
            if isinstance(state.get("/SMask"), Dictionary):
                self._object(state.SMask.G, matrix, mask=Name.Luminosity == state.SMask.S or mask)
        for fill in (False, True):
            for stroke in (False, True):
                states[f"/Over{fill:d}{stroke:d}"] = Dictionary(op=fill, OP=stroke, OPM=1)
        resources.ExtGState = states
        resources.ColorSpace = Dictionary({f"/{name}": self._spot(rgb) for rgb, name in self.spots.items()})
        for _, pattern in resources.get("/Pattern", {}).items():
            if pattern.PatternType == 1:
                self._object(pattern, matrix, mask)
            else:
                self._gradient(pattern.Shading, mask)
        for _, gradient in resources.get("/Shading", {}).items():
            self._gradient(gradient, mask)
        for _, font in resources.get("/Font", {}).items():
            for _, glyph in font.get("/CharProcs", {}).items():
                # Only a coloured glyph, which starts with d0, may set colours.
                if self._first_sight(glyph) and b"d0" in glyph.read_bytes().split()[:3]:
                    glyph.write(self.repainted(glyph, font.Resources, Matrix().scaled(0, 0), mask))

    def _spot(self, rgb: Colour) -> Array:
        tint = Dictionary(FunctionType=2, Domain=[0, 1], C0=[0, 0, 0, 0], C1=list(self.inks.of(rgb)), N=1)
        return Array([Name.Separation, Name(f"/{self.spots[rgb]}"), Name.DeviceCMYK, tint])

    def _object(self, stream: Any, matrix: Matrix, mask: bool) -> None:
        """A picture, a form or a tile of a pattern."""
        if not self._first_sight(stream):
            return
        space = Name.DeviceGray if mask else Name.DeviceCMYK
        if stream.get("/Subtype") == Name.Image:
            # Without its mask, which would be merged into the pixels.
            opacity = stream.get("/SMask")
            if opacity is not None:
                del stream.SMask
            picture = PdfImage(stream).as_pil_image()
            stream.write((picture.convert("L") if mask else self.inks.picture(picture)).tobytes())
            stream.ColorSpace, stream.BitsPerComponent = space, 8
            if opacity is not None:
                stream.SMask = opacity
            return
        if "/Group" in stream:
            stream.Group.CS = space
        if "/Resources" not in stream:
            stream.Resources = Dictionary()
        own = Matrix(stream.Matrix) if "/Matrix" in stream else Matrix()
        stream.write(self.repainted(stream, stream.Resources, own @ matrix, mask))

    def _gradient(self, shading: Any, mask: bool) -> None:
        if not self._first_sight(shading):
            return
        start, end = map(float, shading.get("/Domain", [0, 1])[:2])
        colours = [_value(shading.Function, at) for at in np.linspace(start, end, SAMPLES).tolist()]
        if mask:
            levels = np.array([[round(_opacity(rgb) * 255)] for rgb in colours])
        else:
            levels = self.inks.separated((np.array(colours) * 255).round().astype(np.int32))
        shading.ColorSpace = Name.DeviceGray if mask else Name.DeviceCMYK
        shading.Function = self.pdf.make_stream(
            levels.astype(np.uint8).tobytes(),
            FunctionType=0,
            Domain=[start, end],
            Range=[0, 1] * levels.shape[1],
            Size=[SAMPLES],
            BitsPerSample=8,
        )


@cache
def _parsed(commands: str) -> list[Instruction]:
    with Pdf.new() as scratch:
        return list(pikepdf.parse_content_stream(scratch.make_stream(commands.encode())))


def _paint(operands: Any) -> Paint:
    return str(operands[-1]) if isinstance(operands[-1], Name) else _rgb(operands)


def _rgb(channels: Any) -> Colour:
    colour = tuple(round(float(channel) * 255) / 255 for channel in channels)
    return colour * 3 if len(colour) == 1 else colour


def _opacity(rgb: Colour) -> float:
    return 0.3 * rgb[0] + 0.59 * rgb[1] + 0.11 * rgb[2]


def _use(path: list[Instruction], matrix: Matrix) -> str:
    scale = max(hypot(matrix.a, matrix.b), hypot(matrix.c, matrix.d))
    return "area" if any(reach * scale > DETAIL for reach in _reaches(path)) else "detail"


def _reaches(path: list[Instruction]) -> Iterator[float]:
    """How far each point lies from the start of its shape."""
    left = top = 0.0
    for instruction in path:
        if len(operands := instruction.operands) >= 2:
            x, y, operator = float(operands[-2]), float(operands[-1]), str(instruction.operator)
            if operator == "m":
                left, top = x, y
            yield max(abs(x), abs(y)) if operator == "re" else max(abs(x - left), abs(y - top))


def _value(function: Any, at: float) -> Colour:
    """A gradient's colour: a blend of two, or blends end to end."""
    if function.FunctionType == 2:
        ends = zip(_rgb(function.C0), _rgb(function.C1), strict=True)
        return tuple(first + (last - first) * at ** float(function.N) for first, last in ends)
    if function.FunctionType != 3:
        raise InputError(
            "a picture has a gradient that repeats or reflects, which cannot be turned into inks; "
            "give it plain stops, or save the picture as PNG"
        )
    bounds = [float(each) for each in (function.Domain[0], *function.Bounds, function.Domain[1])]
    index = sum(at >= bound for bound in bounds[1:-1])
    start, end = float(function.Encode[2 * index]), float(function.Encode[2 * index + 1])
    share = (at - bounds[index]) / (bounds[index + 1] - bounds[index] or 1)
    return _value(function.Functions[index], start + (end - start) * share)
