"""An artist's picture, calibrated from a few hexes."""

import math
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support.drawings import texts

from builder.art.map import BoardArt
from wargame.errors import InputError
from wargame.places import Artwork


@pytest.fixture
def painted(made_up, tmp_path):
    """A scan with a red dot at the centre of each hex, turned a little and perhaps stretched."""

    def make(names, stretch=1.0, slips=None, image="art.png"):
        game = made_up(["clear", "woods"], size=(7, 5))
        grid, turn = game.world.boards["map"].grid, math.radians(2)
        spots = {}
        for name, hex_ in grid.named.items():
            x, y = (side * 150 for side in grid.centre(hex_))
            spots[name] = (
                90 + x * math.cos(turn) - y * math.sin(turn),
                40 + (x * math.sin(turn) + y * math.cos(turn)) * stretch,
            )
        picture = Image.new("RGB", (1150, 1000), "white")
        for x, y in spots.values():
            ImageDraw.Draw(picture).ellipse((x - 8, y - 8, x + 8, y + 8), "red")
        picture.save(tmp_path / "art.png")
        dots = "".join(f'<circle cx="{x}" cy="{y}" r="8" fill="red"/>' for x, y in spots.values())
        (tmp_path / "art.svg").write_text(
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1150 1000">{dots}</svg>'
        )
        anchors = {name: spots[name] for name in names} | (slips or {})
        board = replace(game.world.boards["map"], artwork=Artwork(image=image, anchors=anchors))
        world = replace(game.world, boards={"map": board})
        return BoardArt(replace(game, world=world, folders=(tmp_path,)), "map")

    return make


@pytest.mark.parametrize(
    ("names", "stretch", "image"),
    [
        (["0101", "0705"], 1, "art.png"),
        (["0101", "0103", "0105"], 1, "art.svg"),
        (["0101", "0701", "0405"], 1.06, "art.png"),
    ],
)
def test_every_hex_of_the_picture_lands_on_its_centre(painted, pixels, names, stretch, image):
    art = painted(names, stretch, image=image)
    assert art.warnings == []
    picture = pixels(art.sheet())
    for place in art.plan.hexes.values():
        x, y = art.layout.centre(place)
        south, east = np.nonzero(picture[y - 20 : y + 20, x - 20 : x + 20, 1] < 100)
        assert math.hypot(east.mean() - 19.5, south.mean() - 19.5) < 1.3


def test_the_proof_draws_our_terrain_over_the_picture(painted, pixels):
    art = painted(["0101", "0705"])
    picture = pixels(art.proof())
    for place in list(art.plan.hexes.values())[1:-1]:
        x, y = art.layout.centre(place)
        red, green, _ = np.median(picture[y - 14 : y + 14, x - 14 : x + 14, :3], axis=(0, 1))
        assert (green > red + 15) == (art.game.world.site(place).terrain == ("woods",))
    assert "0.00 off" in texts(art.proof().layers["Anchors"])
    assert "<image" in art.proof().svg()
    assert "<image" not in art.light().svg()


@pytest.mark.parametrize(
    ("names", "more", "message"),
    [
        (["0101"], {}, "at least two hexes"),
        (["0101"], {"slips": {"0999": (5, 5)}}, "'0999' is not a place on this board"),
        (["0101"], {"slips": {"0705": (5000, 5)}}, "'0705' is outside art.png, which is 1150 by 1000"),
        (["0101", "0701", "0105", "0705"], {"slips": {"0403": (700, 500)}}, "anchors disagree: '0403'"),
        (["0101", "0701"], {"slips": {"0105": (170, 400)}}, "mirror or squash"),
        (["0101", "0705"], {"image": "lost.png"}, "lost.png: no such picture"),
    ],
)
def test_bad_anchors_are_errors(painted, names, more, message):
    with pytest.raises(InputError, match=message):
        painted(names, **more)


def test_a_coarse_picture_is_reported(painted):
    (warning,) = painted([], slips={"0101": (100, 100), "0105": (100, 300)}).warnings
    assert "prints at 58 dpi" in warning
