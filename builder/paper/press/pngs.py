"""A PDF's pages as sRGB pictures with their bleed, as print-on-demand services take them."""

from io import BytesIO

from PIL.PngImagePlugin import PngImageFile, PngInfo

from builder.art.render import MOST_PIXELS
from builder.paper.pages import INCH, Page
from builder.paper.typesetting import compile_files

DPI = 300


def png_size(page: Page) -> tuple[int, int]:
    area = page.trimmed.grown(page.bleed)
    return round(area.width / INCH * DPI), round(area.height / INCH * DPI)


def fits_a_png(page: Page) -> bool:
    width, height = png_size(page)
    return width * height <= MOST_PIXELS


def png(pdf: bytes, page: Page, number: int) -> bytes:
    """Typst draws it at a point to the pixel, so that its size comes out exact."""
    (width, height), shown, whole = png_size(page), page.trimmed.grown(page.bleed), page.extent
    left, top, wide, tall = (
        f"{length * DPI / INCH:.3f}pt"
        for length in (whole.x - shown.x, whole.y - shown.y, whole.width, whole.height)
    )
    picture = f'image("pages.pdf", page: {number}, width: {wide}, height: {tall}, fit: "stretch")'
    main = (
        f"#page(width: {width}pt, height: {height}pt, margin: 0pt, place(dx: {left}, dy: {top}, {picture}))"
    )
    return _tagged(compile_files({"main.typ": main.encode(), "pages.pdf": pdf}, "png", ppi=72)[0])


def _tagged(png: bytes) -> bytes:
    """Opaque, and with its resolution and colour space stated."""
    chunks, saved = PngInfo(), BytesIO()
    chunks.add(b"sRGB", b"\0")
    # Not `Image.open`, which warns of a picture as large as a map.
    picture = PngImageFile(BytesIO(png)).convert("RGB")
    picture.save(saved, "PNG", dpi=(DPI, DPI), pnginfo=chunks, compress_level=3)
    return saved.getvalue()
