"""Typeset pages bound into one PDF, with their boxes, bookmarks and the maps beneath them."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import pikepdf
from pikepdf import Dictionary, Matrix, Name, Pdf

from builder.paper.pages import Area, Page, Section, Underlay
from wargame.errors import InputError

POINTS = 72 / 25.4


def read_rules(path: Path) -> tuple[bytes, int]:
    """A designer's own PDF, and how many pages it has."""
    if not path.is_file():
        raise InputError(f"{path}: no such file (rules_pdf in game.toml names it)")
    data = path.read_bytes()
    try:
        with Pdf.open(BytesIO(data)) as rules:
            # pikepdf mends what it can of a PDF that is cut short, and leaves pages out or blank.
            if rules.get_warnings() and b"%%EOF" not in data.rstrip(b"\0")[-1024:]:
                raise InputError(f"{path}: the PDF is cut short; save or download it again")
            if rules.pages:
                return data, len(rules.pages)
    except pikepdf.PasswordError as error:
        raise InputError(f"{path}: the PDF needs a password; save a copy without one") from error
    except pikepdf.PdfError as error:
        raise InputError(f"{path}: not a PDF, or a damaged one") from error
    raise InputError(f"{path}: the PDF has no pages")


def bind(title: str, sections: Sequence[Section], rules: bytes = b"") -> bytes:
    binder = _Binder()
    starts = []
    for section in sections:
        starts.append((section.title, len(binder.book.pages)))
        for run in section.runs:
            for source, page in zip(binder.open(run.pdf.result()).pages, run.pages, strict=True):
                binder.add(source, page)
    if rules:
        starts.append(("Rules", len(binder.book.pages)))
        binder.book.pages.extend(binder.open(rules).pages)
    return binder.finish(title, starts)


class _Binder:
    def __init__(self) -> None:
        self.book = Pdf.new()
        # Pages are read from their own files only when the book is saved.
        self._sources: list[Pdf] = []
        self._maps: dict[object, tuple[pikepdf.Object, float]] = {}

    def open(self, data: bytes) -> Pdf:
        self._sources.append(Pdf.open(BytesIO(data)))
        return self._sources[-1]

    def add(self, source: pikepdf.Page, page: Page) -> None:
        self.book.pages.append(source)
        added, height = self.book.pages[-1], page.drawing.height
        added.obj.MediaBox = _box(page.extent, height)
        added.obj.TrimBox = _box(page.trimmed, height)
        added.obj.BleedBox = _box(page.trimmed.grown(page.bleed), height)
        if page.under:
            self._underlay(added, page.under, height)

    def _underlay(self, page: pikepdf.Page, under: Underlay, height: float) -> None:
        if under.pdf not in self._maps:
            self._maps[under.pdf] = self._form(under.pdf.result())
        form, tall = self._maps[under.pdf]
        page.add_resource(form, Name.XObject, Name.Board)
        left, bottom, right, top = _box(under.window, height)
        matrix = Matrix().translated(0, -tall) @ Matrix().scaled(under.scale, under.scale).rotated(
            -under.angle
        )
        matrix @= Matrix().translated(under.x * POINTS, (height - under.y) * POINTS)
        placing = " ".join(f"{value:.6f}" for value in matrix.shorthand)
        commands = (
            f"q {left} {bottom} {right - left:.3f} {top - bottom:.3f} re W n {placing} cm /Board Do Q\n"
        )
        page.contents_add(self.book.make_stream(commands.encode()), prepend=True)

    def _form(self, data: bytes) -> tuple[pikepdf.Object, float]:
        """A map that is stored once however many pages show it, and never unpacked on the way."""
        page = self.open(data).pages[0]
        stream = page.obj.Contents
        stream.Type, stream.Subtype = Name.XObject, Name.Form
        stream.BBox, stream.Resources = page.mediabox, page.obj.Resources
        return self.book.copy_foreign(stream), float(page.mediabox[3])

    def finish(self, title: str, starts: Sequence[tuple[str, int]]) -> bytes:
        book = self.book
        if len(starts) > 1:
            with book.open_outline() as outline:
                outline.root.extend(pikepdf.OutlineItem(name, page) for name, page in starts)
        book.docinfo[Name.Title], book.docinfo[Name.Creator] = title, "Hexwright"
        book.Root.ViewerPreferences = Dictionary(PrintScaling=Name("/None"), DisplayDocTitle=True)
        saved = BytesIO()
        book.save(
            saved,
            deterministic_id=True,
            min_version="1.7",
            stream_decode_level=pikepdf.StreamDecodeLevel.none,
        )
        return saved.getvalue()


def _box(area: Area, page_height: float) -> list[float]:
    corners = (area.x, page_height - area.bottom, area.right, page_height - area.y)
    return [round(corner * POINTS, 3) for corner in corners]
