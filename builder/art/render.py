"""Drawings as PNG and PDF, by way of Typst."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Literal

from builder.art import font, latin
from builder.art.collage import Collage
from builder.art.drawing import Drawing
from wargame.errors import InputError

MOST_PIXELS = 160_000_000
"""In one picture. Drawing it takes about twelve bytes for each."""
MANY_TEXTS = 400
_NOT_TYPST = b"<!--/*-->"
"""Typst parses every text file that it is handed as its own markup. To it, this opens a comment that never ends."""
_OPENING = """#set page(margin: 0pt, fill: none)
#let collage(width, height, boxes, patches) = page(width: width * 1pt, height: height * 1pt, {
  for (x, y, wide, tall, fill, corner, edge, line) in boxes {
    let stroke = if line > 0 { rgb(edge) + line * 1pt }
    let shape = rect(width: wide * 1pt, height: tall * 1pt, fill: rgb(fill), radius: corner * 1pt, stroke: stroke)
    place(dx: x * 1pt, dy: y * 1pt, shape)
  }
  for (x, y, wide, tall, file) in patches {
    place(dx: x * 1pt, dy: y * 1pt, image(str(file) + ".svg", width: wide * 1pt, height: tall * 1pt))
  }
})"""


@cache
def _fonts(own: tuple[str, ...], all_latin: bool) -> Any:
    import typst

    folders = [
        latin.folder() if all_latin and family == font.NAME else str(font.bundled_folder(family))
        for family in font.BUNDLED
    ]
    # Without the machine's own fonts, every machine gives the same bytes.
    return typst.Fonts(False, False, [*folders, *own])


def compile_typst(
    source: Any,
    format_: Literal["pdf", "png"],
    fonts: tuple[str, ...] = (),
    all_latin: bool = False,
    **options: Any,
) -> list[bytes]:
    """Run Typst on a main file, or on text files by name with a `main.typ` among them.

    `fonts` are the folders of a game's own, which drawings do without.
    """
    import typst

    result = typst.compile(
        source, font_paths=_fonts(fonts, all_latin), format=format_, timestamp=0, pdf_tags=False, **options
    )
    return result if isinstance(result, list) else [result]


def pixels(drawing: Drawing | Collage, scale: float = 1) -> tuple[int, int]:
    """The size of a drawing's PNG."""
    width, height = (max(1, round(side * scale)) for side in (drawing.width, drawing.height))
    if width * height > MOST_PIXELS:
        title = drawing.title if isinstance(drawing, Drawing) else ""
        raise InputError(
            f"{title or 'a picture'} would be {width:,} by {height:,} pixels; "
            f"the limit is {MOST_PIXELS // 10**6} million. Split it into several boards"
        )
    return width, height


def pngs(drawings: Sequence[Drawing | Collage], scale: float = 1) -> list[bytes]:
    """Each drawing at `scale` pixels to its unit, clear where nothing is drawn. Many cost little more than one."""
    if not drawings:
        return []
    pages = _Pages()
    for each in drawings:
        width, height = pixels(each, scale)
        if isinstance(each, Drawing):
            pages.add_drawing(each, width, height, "pt")
        else:
            pages.add_collage(each)
    # Cutting the font down takes longer than it saves on a few words.
    is_wordy = sum(svg.count("<text") for svg in pages.svgs) > MANY_TEXTS
    return compile_typst(pages.files(), "png", all_latin=is_wordy and pages.are_latin(), ppi=72)


def png(drawing: Drawing, scale: float = 1) -> bytes:
    return pngs([drawing], scale)[0]


def pdf(drawings: Sequence[Drawing], mm_per_unit: float = 1) -> bytes:
    """A vector PDF with a page for each drawing."""
    pages = _Pages()
    for drawing in drawings:
        pages.add_drawing(drawing, drawing.width * mm_per_unit, drawing.height * mm_per_unit, "mm")
    return compile_typst(pages.files(), "pdf", all_latin=pages.are_latin())[0]


class _Pages:
    """A document for Typst."""

    def __init__(self) -> None:
        self.svgs: list[str] = []
        self._main = [_OPENING]

    def add_drawing(self, drawing: Drawing, width: float, height: float, unit: str) -> None:
        self._main.append(
            f"#page(width: {width:.4f}{unit}, height: {height:.4f}{unit}, "
            f'place(image("{self._file(drawing.svg())}.svg", width: 100%, height: 100%, fit: "stretch")))'
        )

    def add_collage(self, collage: Collage) -> None:
        patches = [(*place, self._file(svg)) for *place, svg in collage.patches]
        given = json.dumps([collage.width, collage.height, collage.boxes, patches])
        self._main.append(f"#collage(..json(bytes({json.dumps(given)})))")

    def are_latin(self) -> bool:
        return all(map(latin.serves, self.svgs))

    def files(self) -> Mapping[str, bytes]:
        files = {f"{index}.svg": _NOT_TYPST + svg.encode() for index, svg in enumerate(self.svgs)}
        return {"main.typ": "\n".join(self._main).encode(), **files}

    def _file(self, svg: str) -> int:
        self.svgs.append(svg)
        return len(self.svgs) - 1
