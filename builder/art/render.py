"""Drawings as PNG and PDF, by way of Typst."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Literal

from builder.art import font, latin
from builder.art.drawing import Drawing
from wargame.errors import InputError

MOST_PIXELS = 160_000_000
"""In one picture. Drawing it takes about twelve bytes for each."""
_NOT_TYPST = b"<!--/*-->"
"""Typst parses every text file that it is handed as its own markup. To it, this opens a comment that never ends."""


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


def pixels(drawing: Drawing, scale: float = 1) -> tuple[int, int]:
    """The size of a drawing's PNG."""
    width, height = (max(1, round(side * scale)) for side in (drawing.width, drawing.height))
    if width * height > MOST_PIXELS:
        raise InputError(
            f"{drawing.title or 'a picture'} would be {width:,} by {height:,} pixels; "
            f"the limit is {MOST_PIXELS // 10**6} million. Split it into several boards"
        )
    return width, height


def pngs(drawings: Sequence[Drawing], scale: float = 1) -> list[bytes]:
    """Each drawing at `scale` pixels to its unit, clear where nothing is drawn. Many cost little more than one."""
    if not drawings:
        return []
    sizes = [pixels(drawing, scale) for drawing in drawings]
    return compile_typst(_pages([drawing.svg() for drawing in drawings], sizes, "pt"), "png", ppi=72)


def png(drawing: Drawing, scale: float = 1) -> bytes:
    return pngs([drawing], scale)[0]


def pdf(drawings: Sequence[Drawing], mm_per_unit: float = 1) -> bytes:
    """A vector PDF with a page for each drawing."""
    sizes = [(drawing.width * mm_per_unit, drawing.height * mm_per_unit) for drawing in drawings]
    svgs = [drawing.svg() for drawing in drawings]
    return compile_typst(_pages(svgs, sizes, "mm"), "pdf", all_latin=all(map(latin.serves, svgs)))[0]


def _pages(svgs: Sequence[str], sizes: Sequence[tuple[float, float]], unit: str) -> Mapping[str, bytes]:
    main = "#set page(margin: 0pt, fill: none)\n" + "".join(
        f"#page(width: {width:.4f}{unit}, height: {height:.4f}{unit}, "
        f'place(image("{index}.svg", width: 100%, height: 100%, fit: "stretch")))\n'
        for index, (width, height) in enumerate(sizes)
    )
    files = {f"{index}.svg": _NOT_TYPST + svg.encode() for index, svg in enumerate(svgs)}
    return {"main.typ": main.encode(), **files}
