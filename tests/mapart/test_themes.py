"""Themes: the bundled ones, a game's own, and mistakes in them."""

from dataclasses import replace
from itertools import combinations

import pytest

from builder.art import render
from builder.art.drawing import Drawing
from builder.art.map import BoardArt
from builder.art.map.swatches import sample
from builder.art.svg import moved
from builder.art.themes import BUNDLED, load_theme
from builder.art.themes.theme import SHAPES
from wargame.errors import InputError
from wargame.terrain import Terrain
from wargame.values import Source


@pytest.fixture
def themed(visegrad, tmp_path):
    def load(text):
        (tmp_path / "own.toml").write_text(text, encoding="utf-16")
        return load_theme(replace(visegrad, folders=(tmp_path,)), "own.toml")

    return load


def test_low_ink_uses_a_fraction_of_the_ink(made_up, pixels):
    game = made_up(["clear", "clear", "woods", "rough", "sea"], ["city"], ["river"], ["road"])
    full, low = (
        1 - pixels(BoardArt(game, "map", t).sheet())[..., :3].mean() / 255 for t in ("colour", "low-ink")
    )
    assert low < 0.1
    assert low < full / 4


def test_a_theme_changes_some_settings_and_adds_styles(themed, visegrad):
    theme = themed(
        'extends = "low-ink"\n[sheet]\nink = "navy"\n[ground.jungle]\nlike = "woods"\nfill = "#060"\n'
        '[lettering.ocean]\nlike = "sea"\nsize = 70'
    )
    plain = load_theme(visegrad, "low-ink")
    assert theme.sheet == replace(plain.sheet, ink="#000080")
    (jungle,) = theme.styles_of(Terrain(id="x", name="X", style="jungle"))
    assert (jungle.shape, jungle.fill) == (plain.styles["woods"].shape, "#006600")
    assert theme.lettering["ocean"] == replace(plain.lettering["sea"], size=70)
    assert "jungle" not in plain.styles


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[ground.woods]\nfill = "gren"', "ground.woods.fill: unknown colour 'gren'; did you mean green"),
        ('[ground.woods]\nshape = "tres"', "ground.woods.shape: unknown word 'tres'; did you mean trees"),
        ('[ground.woods]\nfil = "red"', "unknown setting 'fil'; did you mean fill"),
        ('[ground.wood]\nfill = "red"', "ground.wood: it needs a shape.*did you mean woods"),
        ('[ground.river]\nlike = "sea"', "already a hexside style"),
        ('[ground.down]\nshape = "hills"', "it needs a fill"),
        ('font = "Comic Sans"', "unknown font 'Comic Sans'"),
        ('[lettering.city]\nweight = "heavy"', "unknown word 'heavy'"),
        ('[lettering.city]\nsize = "big"', "expected a number from 4 to 200"),
        ("[route.road]\nwidth = nan", "expected a number"),
        ("[sheet]\ncountries = []", "expected a list"),
        ("ground = 3", "expected a table"),
        ('extends = "own.toml"', "extends itself"),
        ('extends = "lowink"', "unknown theme 'lowink'; did you mean low-ink"),
        ("[ground", "not a theme that can be read"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(themed, text, message):
    with pytest.raises(InputError, match=f"own.toml: .*{message}"):
        themed(text)


def test_an_unknown_style_word_names_its_row(visegrad):
    terrain = Terrain(id="x", name="X", style="wods", source=Source("terrain.csv", 4))
    with pytest.raises(InputError, match=r"terrain\.csv, row 4: 'wods' is neither.*did you mean woods"):
        load_theme(visegrad).styles_of(terrain)


def test_terrain_with_no_style_is_drawn_as_its_id_says(visegrad):
    assert [style.word for style in load_theme(visegrad).styles_of(Terrain(id="marsh", name="X"))] == [
        "marsh"
    ]


def test_a_theme_from_before_a_word_was_ours_keeps_its_own_meaning(themed):
    theme = themed(
        '[route.wall]\nlike = "railway"\n[feature.hill]\nlike = "fort"\n[ground.rough]\nfill = "red"'
    )
    battlefield = theme.at_scale("200 m")
    assert (theme.styles["wall"].kind, theme.styles["hill"].kind) == ("route", "feature")
    assert battlefield.styles["rough"].fill == "#ff0000"
    assert battlefield.styles["highland"].kind == "ground"
    assert theme.beneath(theme.styles["hill-2"]) == []


@pytest.mark.parametrize("name", BUNDLED)
def test_every_style_of_a_theme_is_drawn_unlike_any_other(name, visegrad):
    theme = load_theme(visegrad, name)
    # The engravers' sign for a fort is a redoubt.
    styles = [style for word, style in theme.styles.items() if (name, word) != ("19th-century", "fort")]
    samples = [Drawing(100, 100, {"": moved(sample((style,), theme, False), 50, 50)}) for style in styles]
    looks = dict(zip(render.pngs(samples), styles, strict=True))
    assert {style.word for style in styles} - {style.word for style in looks.values()} <= {"lake"}


@pytest.mark.parametrize(("name", "orientation"), list(zip(BUNDLED, ("flat", "pointy") * 2, strict=True)))
def test_any_jumble_of_styles_is_drawn_with_nothing_overlapping(name, orientation, made_up, visegrad):
    kinds = {}
    for word, style in load_theme(visegrad, name).styles.items():
        kinds.setdefault(style.kind, []).append(word)
    game = made_up(*(kinds[kind] for kind in SHAPES), gaps=0.05, orientation=orientation, size=(10, 8))
    terrain = {
        word: Terrain(id=word, name=word, kind=kind) for kind, words in kinds.items() for word in words
    }
    art = BoardArt(replace(game, world=replace(game.world, terrain=terrain)), "map", name)
    assert "nan" not in art.printed().svg()
    marks = [mark for mark in art.field.space.marks if mark.kind in ("name", "symbol")]
    for one, other in combinations(marks, 2):
        if "name" in (one.kind, other.kind):
            assert not any(a.meets(b) for a in one.boxes for b in other.boxes), (one.text, other.text)
