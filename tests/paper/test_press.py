"""The files for a shop, measured by readers that share no code with their writer: Ghostscript and PDFium."""

import shutil
import subprocess
from dataclasses import replace
from io import BytesIO

import numpy as np
import pikepdf
import pytest
from PIL import Image, ImageCms
from support.paper import PIXELS_PER_MM, box, pages, pixels, printed, text_of, with_counters

from builder.art import render
from builder.art.counters.faces import counter_art
from builder.art.drawing import Drawing, image
from builder.art.lettering import Type
from builder.art.svg import joined, path, rect
from builder.kit import build
from builder.paper.diecut import DIE_SLUG, die_sheets
from builder.paper.dies import chosen_die
from builder.paper.press.inks import DEFAULT_PROFILE, Inks
from builder.paper.press.pdfx import as_pdfx
from wargame.errors import InputError

HEAVY = ("#000000", "#0a1440", "#3b0a45", "#0b3010", "#400808", "#ff0000")
ARTWORK = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 10">
<linearGradient id="a"><stop stop-color="#d04030"/><stop offset=".5" stop-color="#e0d060"/>
<stop offset="1" stop-color="#4080c0"/></linearGradient>
<radialGradient id="b"><stop stop-color="#408040"/>
<stop offset="1" stop-color="#408040" stop-opacity="0"/></radialGradient>
<pattern id="c" width="4" height="4" patternUnits="userSpaceOnUse"><rect width="2" height="4" fill="#c08040"/></pattern>
<mask id="d"><rect x="45" width="7" height="10" fill="#fff"/></mask>
<rect width="15" height="10" fill="url(#a)"/><rect x="15" width="15" height="10" fill="url(#b)"/>
<rect x="30" width="15" height="10" fill="url(#c)"/><rect x="45" width="15" height="10" fill="#a05090" mask="url(#d)"/>
</svg>"""


@pytest.fixture(scope="module")
def inks():
    return Inks(None, 300)


@pytest.fixture(scope="module")
def shop(tiny, inks, tmp_path_factory):
    game = printed(tiny, hex_size=14)
    return build(game, tmp_path_factory.mktemp("shop"), only="print", inks=inks).folder


def plates(pdf, folder, dpi=100):
    """Each ink on each pixel of the first page, in per cent, as Ghostscript separates it."""
    if not shutil.which("gs"):
        pytest.skip("needs Ghostscript")
    (folder / "in.pdf").write_bytes(pdf)
    command = ["gs", "-q", "-dPDFSTOPONWARNING", "-dUsePDFX3Profile", "-sDEVICE=tiff32nc", "-dLastPage=1"]
    subprocess.run([*command, f"-r{dpi}", "-o", "out.tif", "in.pdf"], cwd=folder, check=True)
    return np.asarray(Image.open(folder / "out.tif")) / 2.55


def pressed(markup, inks, width=60, height=20):
    """A drawing for the screen, and for the press."""
    with pikepdf.open(BytesIO(render.pdf([Drawing(width, height, {"All": markup})]))) as pdf:
        pdf.docinfo.Title = pdf.docinfo.Creator = "Test"
        pdf.save(screen := BytesIO())
    return screen.getvalue(), as_pdfx(screen.getvalue(), inks, {})


def colour_in(pdf):
    """Every colour space and colour operator in a file."""
    found = set()

    def visit(each):
        if isinstance(each, pikepdf.Name):
            found.add(str(each))
        elif isinstance(each, pikepdf.Array | pikepdf.Dictionary | pikepdf.Stream):
            for inner in each if isinstance(each, pikepdf.Array) else (value for _, value in each.items()):
                if not getattr(inner, "is_indirect", False):
                    visit(inner)

    with pikepdf.open(BytesIO(pdf)) as opened:
        for each in opened.objects:
            visit(each)
        drawn = [each for each in opened.objects if isinstance(each, pikepdf.Stream) and "/BBox" in each]
        for content in (*opened.pages, *drawn):
            found |= {str(step.operator) for step in pikepdf.parse_content_stream(content)}
    return found & {"/DeviceRGB", "/CalRGB", "/ICCBased", "/Lab", "/Indexed", "rg", "RG", "k", "/Separation"}


def test_each_file_is_pdfx_with_its_profile_boxes_and_no_rgb(shop):
    files = sorted((shop / "press").glob("*.pdf"))
    assert {"map", "counters", "die-line", "player-aids", "setup-only"} <= {file.stem for file in files}
    assert "/ICCBased" in colour_in((shop / "print" / "map.pdf").read_bytes())
    for file in files:
        assert colour_in(file.read_bytes()) == ({"k", "/Separation"} if file.stem == "die-line" else {"k"})
        with pikepdf.open(file) as pdf:
            (intent,) = pdf.Root.OutputIntents
            assert (pdf.pdf_version, intent.S, intent.OutputConditionIdentifier) == (
                "1.6",
                "/GTS_PDFX",
                "FOGRA39",
            )
            assert intent.DestOutputProfile.read_bytes() == DEFAULT_PROFILE.read_bytes()
            assert pdf.open_metadata()["{http://www.npes.org/pdfx/ns/id/}GTS_PDFXVersion"] == "PDF/X-4"
            kinds = [each.get("/Subtype") for each in pdf.objects if isinstance(each, pikepdf.Stream)]
            assert "/Image" not in kinds
        for page in pages(file.read_bytes()):
            trim, bleed, media = (
                np.array(getattr(page, f"get_{b}box")(False)) for b in ("trim", "bleed", "media")
            )
            assert all((bleed - trim) * [-1, -1, 1, 1] >= 8.5) and all((media - bleed) * [-1, -1, 1, 1] >= 0)
    assert "Walk briskly." in text_of(*pages((shop / "press" / "player-aids.pdf").read_bytes()))


@pytest.mark.parametrize("limit", [240, 300])
def test_no_spot_passes_the_ink_limit_even_under_black(limit, tmp_path):
    photo = Image.fromarray(np.array([[list(bytes.fromhex(c[1:])) for c in HEAVY]], np.uint8))
    photo.resize((60, 10)).save(tmp_path / "dark.png")
    markup = joined(rect(10 * n, 0, 20, 14, c) for n, c in enumerate(HEAVY))
    markup += image(tmp_path / "dark.png", 0, 14, 60, 6) + path("M0 5H60M0 17H60", stroke="#000")
    most = plates(pressed(markup, Inks(None, limit))[1], tmp_path).sum(axis=2).max()
    assert limit - 8 < most <= limit


def test_black_and_grey_text_take_black_ink_alone(inks, tmp_path):
    markup = (
        Type(8).text("Live", 1, 8)
        + Type(8, fill="#585d64").text("grey", 30, 8)
        + Type(8).glyphs("Outline", 1, 17)
    )
    found = plates(pressed(markup, inks)[1], tmp_path)
    assert found[..., :3].max() == 0
    assert found[:35, :100, 3].max() == found[45:, :, 3].max() == 100
    assert 60 < found[:35, 115:, 3].max() < 90


def test_black_text_overprints_and_a_black_area_is_rich(inks, tmp_path):
    markup = rect(0, 0, 30, 20, "#f3c742") + rect(30, 0, 30, 20, "#000")
    found = plates(pressed(markup + Type(12, "black").text("H", 5, 15), inks)[1], tmp_path)
    yellow = found[2:-2, 2:110]
    assert yellow[..., 3].max() == 100 and yellow[..., 2].min() > 60
    assert found[40, 180].sum() > 240


def test_gradients_patterns_masks_and_pictures_keep_their_looks(inks, tmp_path):
    (tmp_path / "art.svg").write_text(ARTWORK)
    Image.new("RGBA", (8, 8), (60, 120, 180, 255)).rotate(45).resize((64, 64)).save(tmp_path / "clear.png")
    Image.new("RGB", (8, 8), (190, 90, 70)).save(tmp_path / "photo.jpg")
    Image.new("L", (8, 8), 120).save(tmp_path / "grey.png")
    markup = image(tmp_path / "art.svg", 0, 0, 60, 10)
    for index, name in enumerate(("clear.png", "photo.jpg", "grey.png")):
        markup += image(tmp_path / name, index * 20, 10, 20, 10)
    screen, press = pressed(markup, inks)
    assert colour_in(press) == {"k"}
    separated = Image.fromarray((plates(press, tmp_path, 127) * 2.55).round().astype(np.uint8)).tobytes()
    proof = ImageCms.profileToProfile(
        Image.frombytes("CMYK", (300, 100), separated),
        str(DEFAULT_PROFILE),
        ImageCms.createProfile("sRGB"),
        renderingIntent=ImageCms.Intent.RELATIVE_COLORIMETRIC,
        outputMode="RGB",
        flags=ImageCms.Flags.BLACKPOINTCOMPENSATION,
    )
    misses = np.abs(np.asarray(proof, int) - pixels(pages(screen)[0], 5)[:100, :300]).max(axis=2)
    for part in (*np.hsplit(misses[:50], 4), *np.hsplit(misses[50:], 3)):
        assert np.percentile(part, 70) < 16


def test_a_png_is_the_bleed_box_at_300_dpi(shop):
    for stem, name in (("map", "map"), ("counters", "counters-1-front"), ("player-aids", "player-aids")):
        page = pages((shop / "press" / f"{stem}.pdf").read_bytes())[0]
        left, top, right, bottom = box(page, "bleed")
        with Image.open(shop / "press" / "png" / f"{name}.png") as picture:
            assert picture.size == pytest.approx(
                ((right - left) / 25.4 * 300, (bottom - top) / 25.4 * 300), abs=0.6
            )
            assert picture.mode == "RGB" and picture.info["dpi"] == pytest.approx((300, 300), abs=0.01)
            if stem == "map":
                edges = np.asarray(picture)[[0, 20, -1]][:, [0, 20, -2]].reshape(-1, 3).astype(int)
                assert np.ptp(edges, axis=0).max() < 60 and edges.max() < 200


@pytest.mark.parametrize("gutter", ["3mm", "0mm"])
def test_no_colour_changes_at_a_die_cut(tiny, gutter):
    guard, tank, smoke = tiny.counters.values()
    game = with_counters(tiny, guard, replace(guard, id="one-step", back=None, count=3), tank, smoke)
    settings = {"sheet": "150x70mm", "columns": 5, "across": 2, "down": 2, "gutter": gutter}
    die = chosen_die(printed(game, die="d", dies={"d": settings}).printing)
    (sheet,) = die_sheets(counter_art(game), list(game.counters.values()), die)
    for side in sheet:
        picture = pixels(pages(render.pdf([side.drawing]))[0]).astype(int)
        picture = picture[:, ::-1] if side is sheet[1] else picture
        assert len(np.unique(picture[::9, ::9].reshape(-1, 3), axis=0)) > 3
        for x, y in die.corners(12.7):
            xs = [round((DIE_SLUG + x + 12.7 * n) * PIXELS_PER_MM) for n in range(die.columns + 1)]
            ys = [round((DIE_SLUG + y + 12.7 * n) * PIXELS_PER_MM) for n in range(die.rows + 1)]
            for cut in xs:
                assert np.ptp(picture[ys[0] : ys[-1], cut - 12 : cut + 12], axis=1).max() <= 2
            for cut in ys:
                assert np.ptp(picture[cut - 12 : cut + 12, xs[0] : xs[-1]], axis=0).max() <= 2


def test_the_page_says_what_to_send(shop):
    page = (shop / "index.html").read_text(encoding="utf-8")
    assert "ISO Coated v2 300%" in page and "at most 300%" in page
    for file in (shop / "press").rglob("*.*"):
        assert f'href="{file.relative_to(shop).as_posix()}"' in page


def test_a_profile_that_cannot_serve_is_named(tmp_path):
    (tmp_path / "screen.icc").write_bytes(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    (tmp_path / "cut.icc").write_bytes(DEFAULT_PROFILE.read_bytes()[:5000])
    for name, cause in (
        ("screen", "not a profile for a CMYK press"),
        ("cut", "not an ICC"),
        ("none", "no such"),
    ):
        with pytest.raises(InputError, match=f"{name}.icc: {cause}"):
            Inks(tmp_path / f"{name}.icc", 300)
    with pytest.raises(InputError, match="30% is not from 200 to 400"):
        Inks(None, 30)
