"""Counter faces, their layouts, and what the review says of them."""

import re
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.paper import pages, printed, text_of, with_counters, write_game

from builder.art import render
from builder.art.colour import colour, contrast
from builder.art.counters import CounterArt, review
from builder.art.counters.layouts import built_in, filled
from builder.art.counters.pictograms import pictograms
from builder.art.counters.symbols import ECHELONS, FRAMED
from builder.art.drawing import Drawing
from builder.art.lettering import Type
from builder.art.svg import rect
from wargame import bundled_games, load_game
from wargame.counters import Counter, Face, Nation
from wargame.errors import InputError


def counter(kind="unit", echelon="", **front):
    return Counter(id="it", name="It", kind=kind, echelon=echelon, front=Face(nation="reds", **front))


def seen(*drawings, scale=1):
    return [np.asarray(Image.open(BytesIO(png)).convert("RGBA")) for png in render.pngs(drawings, scale)]


def words(game, each, back=False):
    return sorted(lettered.text for lettered in CounterArt(game).paint(each, back).lettering)


def test_every_symbol_and_echelon_looks_different(tiny):
    mixes = ["mechanised infantry", "airborne infantry", "self-propelled artillery", "missile air-defence"]
    counters = [counter(symbol=symbol) for symbol in (*FRAMED, *pictograms(), *mixes)]
    counters += [counter(symbol="infantry", echelon=marks) for marks in set(ECHELONS.values())]
    pictures = seen(*(CounterArt(tiny).paint(each).drawing for each in counters))
    assert len({picture.tobytes() for picture in pictures}) == len(counters)


@pytest.mark.parametrize("safe_zone", [0.75, 1.5])
def test_nothing_leaves_the_safe_zone_however_long(tiny, safe_zone):
    art = CounterArt(printed(tiny, safe_zone=safe_zone))
    values = dict.fromkeys("abcdef", "888")
    fronts = [
        Face(nation="reds", label=label, symbol=symbol, values=values, layout=layout)
        for layout in built_in()
        for label, symbol in (("W" * 30, "infantry"), ("Very many words in a label", "fighter"))
    ]
    shown = counter(echelon="army-group")
    pictures = seen(
        *(Drawing(100, 100, {"": art.compose(shown, front).content}) for front in fronts), scale=2
    )
    edge = int(safe_zone / 12.7 * 200)
    for front, picture in zip(fronts, pictures, strict=True):
        ink = picture[..., 3] > 40
        assert ink.sum() == ink[edge:-edge, edge:-edge].sum() > 0, front.layout


def test_faces_carry_their_values_and_set_up(tiny):
    assert words(tiny, tiny.counters["guard"]) == ["0203", "7-4", "Grd"]
    assert words(tiny, tiny.counters["guard"], back=True) == ["3-4", "Grd"]
    assert words(tiny, tiny.counters["tank"]) == ["9-8", "T2", "Tnk"]
    five = counter(symbol="hq", values={"a": 1, "b": 2, "c": 3, "d": -4, "e": 5, "start": "0101"})
    assert words(tiny, five) == ["0101", "1-2-3", "5", "−4"]
    assert words(tiny, counter(symbol="hq", values={"a": 1, "start": 203})) == ["0203", "1"]


def test_a_layout_of_ones_own(tiny):
    layout = {
        "top": "",
        "bottom": "({combat}) {movement}",
        "left": {"text": "N", "badge": "circle", "when": "armour"},
        "stamp": {"text": "{nation}", "x": 50, "y": 12, "colour": "yellow"},
    }
    game = printed(tiny, layouts={"unit": layout})
    assert words(game, game.counters["guard"]) == ["(7) 4", "0203", "Reds"]
    assert words(game, game.counters["tank"]) == ["(9) 8", "Blues", "N", "T2"]


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("{a}-{x}-{b}", "1-2"),
        ("{x}-{a}", "1"),
        ("{a}/{x}", "1"),
        ("{a} ({x})", "1"),
        ("R{x}", ""),
        ("HQ", "HQ"),
    ],
)
def test_a_blank_value_takes_its_dash_with_it(template, text):
    assert filled(template, {"a": "1", "b": "2"}) == text


@pytest.mark.parametrize("theme", ["colour", "19th-century", "1940s"])
@pytest.mark.parametrize("echelon", ["corps", "army-group"])
@pytest.mark.parametrize("symbol", ["infantry", "cavalry", "artillery", "engineer"])
def test_a_set_up_hex_is_clear_of_the_echelon_and_the_symbol(tiny, theme, echelon, symbol):
    painted = CounterArt(printed(tiny, theme=theme)).paint(
        counter(echelon=echelon, symbol=symbol, values={"combat": 4, "start": "8888"})
    )
    (hex_,) = (each for each in painted.lettering if each.text == "8888")
    rest = tuple(element for element in painted.content if element not in hex_.markup)
    (picture,) = seen(Drawing(100, 100, {"": rest}), scale=2)
    line = picture[48:64, :, 3].max(axis=0) > 40
    assert line.any() and line.argmax() / 2 >= hex_.right + 3


def test_a_period_theme_has_pictures_for_horse_foot_and_guns(tiny, tmp_path):
    def drawn(theme, symbol, kind="unit"):
        game = replace(printed(tiny, theme=theme), folders=(tmp_path,))
        return CounterArt(game).paint(counter(kind, symbol=symbol, values={"combat": 1})).drawing.digest

    for theme, pictures in (
        ("19th-century", ("horse", "foot", "cannon")),
        ("1940s", ("trooper", "rifleman", "howitzer")),
    ):
        assert [drawn(theme, arm) for arm in ("cavalry", "infantry", "artillery")] == [
            drawn(theme, each) for each in pictures
        ]
    (tmp_path / "own.toml").write_text('extends = "1940s"\n[pictures]\ninfantry = ""\nengineer = "wrench"')
    assert drawn("own.toml", "infantry") != drawn("own.toml", "rifleman")
    assert drawn("own.toml", "engineers") == drawn("own.toml", "wrench")
    (tmp_path / "own.toml").write_text('[pictures]\ninfantry = "fooot"')
    with pytest.raises(InputError, match="unknown picture 'fooot'; did you mean foot"):
        drawn("own.toml", "infantry")


def test_a_designers_picture_fills_the_face_and_colours_the_bleed(tmp_path):
    game = write_game(tmp_path)
    picture = Image.new("RGB", (40, 40), "#123456")
    picture.paste("#ffee00", (10, 10, 30, 30))
    picture.save(tmp_path / "art.bmp")
    painted = CounterArt(game).paint(counter(image="art.bmp", label="Unseen"))
    assert painted.background == "#123456" and not painted.lettering
    assert tuple(seen(painted.drawing)[0][50, 50]) == (255, 238, 0, 255)
    assert words(game, counter(image="art.bmp", label="Seen", layout="unit")) == ["Seen"]
    (tmp_path / "cut.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    (tmp_path / "text.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><text>A</text></svg>')
    for name, message in (("cut.png", "not a picture"), ("text.svg", "live text"), ("gone.png", "no such")):
        (remark,) = review(with_counters(game, counter(image=name)))
        assert remark.error and name in remark.message and message in remark.message


@pytest.mark.parametrize(
    ("each", "column", "message"),
    [
        (counter(symbol="infantery"), "symbol", "unknown symbol 'infantery'; did you mean infantry?"),
        (counter(symbol="fighter infantry"), "symbol", "'fighter' stands alone"),
        (counter(colour="grene"), "colour", "unknown colour 'grene'; did you mean green?"),
        (counter(layout="markr"), "layout", "unknown layout 'markr'; did you mean marker?"),
        (counter(echelon="brigad"), "echelon", "did you mean brigade?"),
    ],
)
def test_unknown_words_are_errors(tiny, each, column, message):
    (remark,) = review(with_counters(tiny, each))
    assert remark.error and remark.column == column and message in remark.message


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ({"top": {"font": "Comic Sans"}}, "unknown font 'Comic Sans'"),
        ({"botom": "{label}"}, "did you mean bottom?"),
        ({"top": {"size": 0}}, "size must be from 1 to 100"),
        ({"top": {"badge": "star"}}, "unknown badge 'star'"),
        ({"top": {"fill": "#12"}}, "unknown colour '#12'"),
        ({"top": 3}, "top must be text"),
        ({"like": "nothing"}, "unknown layout 'nothing'"),
        ({"top": "{combt}"}, "no counter has a value named 'combt'; did you mean combat?"),
    ],
)
def test_faults_in_a_layout(tiny, layout, message):
    (remark,) = review(printed(tiny, layouts={"mine": layout}))
    assert "[print.layouts.mine]" in remark.message and message in remark.message


def test_poor_contrast_tiny_text_and_missing_glyphs_are_warnings(tiny):
    assert review(tiny) == []
    pale = replace(
        tiny, nations={**tiny.nations, "reds": Nation(id="reds", name="", colour="#ff0", ink="#fff")}
    )
    assert "poor contrast for reds: #ffffff on #ffff00 is 1.1 to 1" in review(pale)[0].message
    (small,) = review(
        with_counters(tiny, counter(label="A far too long designation", symbol="hq", values={"a": 1}))
    )
    assert "too small to read" in small.message
    (lacking,) = review(with_counters(tiny, counter(label="北京", symbol="garrison")))
    assert "北 (U+5317), 京 (U+4EAC)" in lacking.message and not lacking.error


@pytest.mark.parametrize("name", bundled_games())
def test_the_bundled_games_pass_review(name):
    assert review(load_game(name)) == []


def test_outlines_fall_where_live_text_does():
    style = Type(30, "bold", "#000", italic=True, spacing=1.5, halo="#f00")
    live = rect(0, 0, 500, 60, "#fff") + style.text('AVTy "Łódź" <&> Київ', 250, 40, "middle")
    typed, drawn = seen(
        Drawing(500, 60, {"": live}), Drawing(500, 60, {"": tuple(each.outlined() for each in live)})
    )
    assert (typed[..., 1] < 128).sum() > 3000
    assert (np.abs(typed.astype(int) - drawn).max(axis=2) > 100).sum() < 30
    assert "Київ" in text_of(*pages(render.pdf([Drawing(500, 60, {"": live})])))


def test_colours():
    assert [colour(text) for text in ("#ABC", "Olive", "sky blue")] == ["#aabbcc", "#808000", "#87ceeb"]
    assert contrast("#000", "#fff") == pytest.approx(21)
    assert contrast("#767676", "#fff") == pytest.approx(4.54, abs=0.01)


def test_too_many_pixels_are_refused():
    with pytest.raises(InputError, match="Vast would be 20,000 by 20,000 pixels"):
        render.png(Drawing(20000, 20000, title="Vast"))


def test_the_manual_lists_every_word():
    manual = (Path(__file__).parents[2] / "docs/printing.md").read_text(encoding="utf-8")
    assert {*FRAMED, *pictograms(), *ECHELONS, *built_in()} <= set(re.findall(r"[a-z-]+", manual))
