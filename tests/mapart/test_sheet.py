"""The title, boxes, key and charts round the map."""

import os
import re
import subprocess
import sys
from fractions import Fraction
from itertools import combinations
from random import Random
from zlib import crc32

import pytest
from support.drawings import found, placed_texts, texts

from builder.art.map import BoardArt, swatch
from builder.art.map.key import effects
from builder.art.map.packing import bays
from builder.art.map.plan import Box
from wargame import bundled_games
from wargame.terrain import Terrain


@pytest.mark.parametrize("name", bundled_games())
def test_cards_cover_no_place_and_no_other_card(bundled, name):
    for art in bundled(name):
        game, board = art.game, art.plan.board
        sheet, layout = art.sheet(), art.layout
        assert sheet.width >= layout.width
        assert sheet.height >= layout.height
        cards = [placed.box for placed in art.arrangement.cards]
        assert not any(one.meets(other) for one, other in combinations(cards, 2))
        for box in cards:
            assert box.right < sheet.width
            assert box.bottom < sheet.height
            points = (
                (box.left + box.width * x / 8, box.top + box.height * y / 8)
                for x in range(9)
                for y in range(9)
            )
            assert not any(layout.place_at(x, y) for x, y in points)
        words = " ".join(texts(sheet.layers["Key and charts"]))
        assert all(game.charts[id_].name.upper() in words for id_ in board.charts)


def test_visegrad_fills_its_panel_and_keys_all_its_terrain(visegrad, bundled):
    (art,) = bundled("visegrad")
    used = sum(
        box.width * box.height for box in (*art.furniture.taken, *(c.box for c in art.arrangement.cards))
    )
    assert used > 0.92 * (art.sheet().width - 120) * (art.sheet().height - 120)
    key = texts(art.sheet().layers["Key and charts"])
    shown = {name for site in visegrad.world.sites.values() for name in site.terrain} | {"river", "e77"}
    assert all(any(text.startswith(visegrad.world.terrain[name].name) for text in key) for name in shown)


def test_each_track_space_is_labelled_where_the_layout_puts_it(bundled):
    (art,) = bundled("visegrad")
    labels = [each for each in placed_texts(art.sheet().layers["Boxes and tracks"]) if each[2].isdigit()]
    assert [art.layout.place_at(float(x), float(y)).id for x, y, _ in labels] == [
        f"turn.{n}" for n in range(1, 11)
    ]
    assert [int(text) for _, _, text in labels] == list(range(1, 11))


def test_a_numbered_space_prints_its_caption_under_its_number(bundled):
    (art,) = bundled("moscow-1941")
    placed = {
        text: (float(x), float(y)) for x, y, text in placed_texts(art.sheet().layers["Boxes and tracks"])
    }
    assert art.layout.place_at(*placed["3"]) == art.layout.place_at(*placed["16 Oct"])
    assert placed["3"][1] < placed["16 Oct"][1]


def test_the_scale_bar_is_true(bundled):
    title = bundled("visegrad")[0].sheet().layers["Title"]
    steps = [float(step.get("width")) for step in found(title, "rect") if step.get("height") == "9"]
    kilometres = next(int(text[:-3]) for text in texts(title) if re.fullmatch(r"\d+ km", text))
    assert sum(steps) == pytest.approx(kilometres / 56 * 120, abs=0.1)


@pytest.mark.parametrize(
    ("terrain", "classes", "text"),
    [
        ({"costs": {"": 2}, "shift": -1}, [], "2 MP, shift 1 left"),
        ({"costs": {"": "prohibited"}}, ["foot", ""], "Prohibited"),
        ({"costs": {"": 2, "horse": "prohibited"}}, ["horse", ""], "P / 2 MP"),
        ({"kind": "hexside", "costs": {"": 1}, "multiplier": Fraction(1, 2)}, [], "+1 MP, attack ×½"),
        ({"kind": "feature", "modifier": -1, "multiplier": 2}, [], "Die −1, defence ×2"),
    ],
)
def test_the_key_spells_out_effects(terrain, classes, text):
    assert effects(Terrain(id="x", name="X", **terrain), classes, "MP") == text


def test_bays_meet_nothing():
    dice = Random(1)
    for _ in range(30):
        taken = [Box.around(dice.uniform(0, 3000), dice.uniform(0, 2000), 500, 300) for _ in range(8)]
        found = bays(Box(0, 0, 3000, 2000), taken)
        assert found
        assert not any(one.meets(other) for one, other in combinations(found, 2))
        assert not any(bay.meets(box) for bay in found for box in taken)


@pytest.mark.parametrize("size", [(1, 1), (1, 12), (14, 1)])
def test_the_smallest_maps_are_drawn(made_up, size):
    art = BoardArt(made_up(["mountain", "sea", "woods"], hexsides=["river"], size=size), "map")
    assert len(texts(art.sheet().layers["Hex numbers"])) == size[0] * size[1]


@pytest.mark.parametrize("theme", ["colour", "low-ink"])
def test_no_two_swatches_are_alike_even_in_grey(made_up, pixels, theme):
    game = made_up(["clear"])
    # A lake is told from a sea by its size.
    names = [name for name in game.world.terrain if name != "lake"]
    greys = {name: pixels(swatch(game, name, theme))[..., :3] @ (0.3, 0.59, 0.11) for name in names}
    for one, other in combinations(names, 2):
        assert (abs(greys[one] - greys[other]) > 20).sum() > 100, (one, other)


def test_the_same_data_gives_the_same_bytes_in_another_process(bundled):
    script = (
        "import sys; from builder.art.map import BoardArt; from wargame import load_game;"
        "sys.stdout.buffer.write(BoardArt(load_game('visegrad'), 'map').sheet().svg().encode())"
    )
    other = subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": "7"})
    assert crc32(other) == crc32(bundled("visegrad")[0].sheet().svg().encode())
