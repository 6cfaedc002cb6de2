"""Tactical terrain: hills, slopes, buildings and farmland."""

import math
from dataclasses import replace

import numpy as np
import pytest
from support.paper import write_game

from builder.art.colour import channels
from builder.art.map import BoardArt
from builder.art.themes import load_theme
from wargame import load_game

TERRAIN = """id,name,kind,style,cost
clear,Clear,ground,clear,1
high,High,ground,highland,1
top,Top,ground,hill-3,1
woods,Woods,ground,woods,1
fields,Fields,ground,fields,1
orchard,Orchard,ground,orchard,1
village,Village,feature,town,
farm,Farm,feature,fort,
slope,Slope,hexside,slope,
ridge,Ridge,hexside,ridge,
lane,Lane,route,track,1
"""


@pytest.fixture
def battlefield(tmp_path):
    write_game(tmp_path)

    def draw(hexes="", hexsides="", routes=""):
        tables = {
            "terrain": TERRAIN,
            "hexes": f"hex,terrain,name\n{hexes}",
            "hexsides": f"hex,neighbour,terrain\n{hexsides}",
            "routes": f"route,hexes\n{routes}",
        }
        for name, text in tables.items():
            (tmp_path / f"{name}.csv").write_text(text)
        game = load_game(tmp_path)
        boards = {"map": replace(game.world.boards["map"], scale="400 m")}
        return BoardArt(replace(game, world=replace(game.world, boards=boards)), "map")

    return draw


def centre(art, name):
    return art.layout.centre(art.game.world.places[name])


@pytest.mark.parametrize(
    ("scale", "word"),
    [
        *((scale, "hill") for scale in ("400 m", "0,5 km", "1,000 yards", "about 300 paces", "0.5 miles")),
        *(
            (scale, "highland")
            for scale in ("", "1 km", "12 km", "1 mile", "1,500 m", "3 miles", "a day's march")
        ),
    ],
)
def test_the_scale_says_whether_it_is_a_battlefield(visegrad, scale, word):
    assert load_theme(visegrad).at_scale(scale).styles["highland"].word == word


@pytest.mark.parametrize(
    ("hexes", "hexside", "inked"),
    [
        ("", "0303,0304,slope", [False, True]),
        ("", "0304,0303,slope", [True, False]),
        ("0304,high,", "0303,0304,slope", [True, False]),
        ("0303,top,\n0304,high,", "0304,0303,ridge", [False, True]),
        ("", "0303,0304,ridge", [True, True]),
    ],
)
def test_hachures_fall_to_the_lower_side(battlefield, pixels, hexes, hexside, inked):
    art = battlefield(hexes, hexside)
    picture, (x, y) = pixels(art.sheet(), "Borders")[..., 3], centre(art, "0303")
    assert [picture[y + 60 + step, x - 15 : x + 15].any() for step in (-8, 8)] == inked


def test_each_level_of_a_hill_is_darker_and_the_plain_is_left_alone(battlefield, pixels):
    art = battlefield("0303,top,\n0304,high,\n0305,high,\n0404,high,")
    picture = pixels(art.sheet(), "Ground")
    top, high, plain = (picture[y, x] for x, y in (centre(art, name) for name in ("0303", "0305", "0306")))
    assert top[:3].sum() < high[:3].sum() - 60 and high[3] == 255 and plain[3] == 0


@pytest.mark.parametrize("terrain", ["village", "farm"])
def test_buildings_and_their_name_keep_off_the_roads_and_in_their_hex(battlefield, pixels, terrain):
    art = battlefield(
        f"0304,clear {terrain},Plancenoit", "", "lane,0302 0303 0304 0305 0306\nlane,0304 0403 0503"
    )
    roads, houses, name = (
        pixels(art.sheet(), layer)[..., 3] > 128 for layer in ("Routes", "Symbols", "Names")
    )
    assert houses.sum() > 800 and name.any()
    assert not (roads & (houses | name)).any()
    south, east = np.nonzero(houses)
    assert {art.layout.place_at(x, y).id for x, y in zip(east[::7], south[::7], strict=True)} == {"0304"}


@pytest.mark.parametrize("terrain", ["fields", "orchard"])
def test_farmland_covers_its_hexes_and_leaves_a_hole(battlefield, pixels, terrain):
    ring = ("0303", "0305", "0203", "0204", "0403", "0404")
    art = battlefield("\n".join(f"{name},{terrain}," for name in ring))
    picture = pixels(art.sheet(), "Cover")[..., 3]
    for place in art.plan.hexes.values():
        x, y = art.layout.centre(place)
        around = {
            picture[y + round(35 * math.sin(turn)), x + round(35 * math.cos(turn))] > 128 for turn in range(6)
        }
        assert around == {place.id in ring}, place.id


def test_a_lane_through_woods_has_a_pale_verge(battlefield, pixels):
    art = battlefield("0303,woods,\n0304,woods,\n0305,woods,", "", "lane,0302 0303 0304 0305 0306")
    cover, lane = pixels(art.sheet(), "Cover"), pixels(art.sheet(), "Routes")[..., 3] > 128
    _, y = centre(art, "0304")
    under = cover[y - 100 : y + 100][lane[y - 100 : y + 100]][:, :3]
    assert len(under) > 100 and np.abs(under - channels(art.plan.theme.styles["clear"].fill)).max() < 22
