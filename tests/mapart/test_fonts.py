"""A game's own fonts: fallback, right-to-left text, and every sheet of the kit."""

import re

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from support.paper import printed, write_game

from builder.art.drawing import Drawing
from builder.art.font import BUNDLED, fonts_in
from builder.art.lettering import Type
from builder.art.shaping import shape
from builder.art.svg import rect
from builder.art.themes import load_theme
from builder.kit import build
from builder.proof import proofread
from wargame import load_game
from wargame.errors import InputError

LETTERS = "北京大学。אבגب"


def write_font(folder, family="Squares", weight=400):
    """Each letter is a square of 2,048 units. The Arabic one has a form for each end of a word."""
    names = [".notdef", *(f"u{ord(letter):04X}" for letter in LETTERS), "first", "last"]
    pen = TTGlyphPen(None)
    pen.moveTo((200, 0))
    for corner in ((200, 1500), (1800, 1500), (1800, 0)):
        pen.lineTo(corner)
    pen.closePath()
    made = FontBuilder(2048)
    made.setupGlyphOrder(names)
    made.setupCharacterMap(dict(zip(map(ord, LETTERS), names[1:], strict=False)))
    made.setupGlyf(dict.fromkeys(names, pen.glyph()))
    made.setupHorizontalMetrics(dict.fromkeys(names, (2048, 200)))
    made.setupHorizontalHeader()
    made.setupNameTable({"familyName": family, "styleName": "Regular"})
    made.setupOS2(usWeightClass=weight)
    made.setupPost()
    made.addOpenTypeFeatures(
        "languagesystem arab dflt; feature init {sub u0628 by first;} init; feature fina {sub u0628 by last;} fina;"
    )
    (folder / "fonts").mkdir(exist_ok=True)
    made.save(folder / "fonts" / f"{family}-{weight}.ttf")


@pytest.fixture
def font(tmp_path):
    write_font(tmp_path)
    return fonts_in((tmp_path,)).named("", "")


def left_to_right(text, font):
    glyphs = shape(text, font, "regular", False).glyphs
    names = [each.typeface._plain.get_glyph_name(each.number) for each in glyphs]
    return " ".join(chr(int(name[1:], 16)) if re.fullmatch(r"u[0-9A-F]{4}", name) else name for name in names)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("A北京B", "A 北 京 B"),
        ("אבג", "ג ב א"),
        ("אב 12 ג", "ג space one two space ב א"),
        ("A אב B", "A space ב א space B"),
        ("א (ב)", "parenleft ב parenright space א"),
        ("אב B C.", "ב א space B space C period"),
        ("א ב C (D)", "C space parenleft D parenright space ב space א"),
        ("A B א (ב)", "A space B space parenleft ב parenright space א"),
        ("A: א ב", "A colon space ב space א"),
        ("ببب", "last ب first"),
    ],
)
def test_each_letter_comes_from_a_font_that_has_it_in_reading_order(font, text, shown):
    assert left_to_right(text, font) == shown


def test_spacing_parts_ideographs_but_never_joined_letters(font):
    style = Type(10, spacing=3, font=font)
    assert (style.width("北京大"), style.width("ببب")) == (36, 30)


def test_chinese_wraps_between_characters_but_not_before_a_stop(font):
    assert Type(10, font=font).wrap("北京大。学北京 AB", 31) == ["北京", "大。学", "北京", "AB"]


def test_the_nearest_weight_of_a_named_family_is_taken(tmp_path):
    for weight in (300, 800):
        write_font(tmp_path, "Old Face", weight)
    font = load_theme(printed(write_game(tmp_path), font="old face")).lettering["city"].font
    files = [shape("北", font, weight, True).glyphs[0].typeface.file.name for weight in ("regular", "bold")]
    assert files == ["Old Face-300.ttf", "Old Face-800.ttf"]


@pytest.mark.parametrize("family", BUNDLED)
def test_live_text_falls_where_we_measure_it(family, pixels):
    font = fonts_in(()).named(family, "")
    live = rect(0, 0, 420, 200, "#fff")
    for row, (weight, italic) in enumerate(
        [("regular", False), ("semibold", True), ("bold", False), ("black", False)]
    ):
        live += Type(30, weight, italic=italic, font=font).text("AVTy Łódź 1815-44", 10, 40 + 45 * row)
    assert [each.elementname for each in live[1:]] == ["text"] * 4
    typed, drawn = (
        pixels(Drawing(420, 200, {"": each})) for each in (live, tuple(e.outlined() for e in live))
    )
    for row in range(4):
        inks = [picture[10 + 45 * row : 55 + 45 * row, :, 0] < 128 for picture in (typed, drawn)]
        assert inks[0].sum() == pytest.approx(inks[1].sum(), rel=0.04)
        assert np.nonzero(inks[0])[1].max() == pytest.approx(np.nonzero(inks[1])[1].max(), abs=3)


def test_no_sheet_of_the_kit_lacks_a_letter(tmp_path):
    folder = tmp_path / "game"
    write_game(folder)
    for name in ("game.toml", "counters.csv", "terrain.csv"):
        text = (folder / name).read_text(encoding="utf-8")
        for word in ("Tiny", "Drawn", "Red", "Map", "Forced", "Walk", "Odds", "Only", "Grd", "Ford", "runs"):
            text = text.replace(word, f"{word}北אב")
        (folder / name).write_text(text, encoding="utf-8")
    assert "no font has 北 (U+5317)" in str(proofread(folder).faults)
    write_font(folder)
    assert "no font has" not in str(proofread(folder).faults)
    built = build(load_game(folder), tmp_path / "out", only="print")
    sheets = [*built.folder.glob("print/*.svg"), built.folder / "index.html"]
    assert len(sheets) >= 6
    for sheet in sheets:
        svg = sheet.read_text(encoding="utf-8")
        assert "北" in svg and not re.search(r'id="g\w+-0"', svg), sheet.name


def test_a_font_that_cannot_be_used_is_named(tmp_path):
    game = write_game(tmp_path)
    with pytest.raises(InputError, match=r"print.font: unknown font 'Spectrl'; did you mean Spectral"):
        load_theme(printed(game, font="Spectrl"))
    (tmp_path / "fonts").mkdir()
    for name, message in (
        ("web.woff2", "fonts are read as .ttf"),
        ("cut.ttf", "not a TrueType or OpenType font"),
    ):
        (tmp_path / "fonts" / name).write_bytes(b"\0\1\0\0")
        with pytest.raises(InputError, match=f"{name}: {message}"):
            load_theme(game)
