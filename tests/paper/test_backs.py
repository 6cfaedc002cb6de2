"""Nothing in a cup can be told from its fellows, on paper or in the engine."""

import re
import zipfile
from io import BytesIO

import pytest
from PIL import Image
from support.drawings import texts
from support.paper import write_game

from builder.art.counters import CounterArt, review
from builder.art.pictures import Pictures
from builder.module import write_module
from wargame import load_game

HEADINGS = "id,name,kind,nation,label,symbol,combat,colour,back label,back image\n"
MIXED = "a,A,chit,reds,Red corps,flag,,,,\nb,B,chit,blues,Blue corps,star,,,,\nc,C,chit,,Rain,,,#88aaff,,\n"


@pytest.fixture
def with_cup(tmp_path):
    write_game(tmp_path)

    def make(rows):
        (tmp_path / "counters.csv").write_text(HEADINGS + rows)
        (tmp_path / "places.csv").write_text("id,name,kind\nbag,Orders,cup\n")
        (tmp_path / "setup.csv").write_text(
            "counter,where\n" + "".join(f"{row.split(',')[0]},bag\n" for row in rows.splitlines())
        )
        Image.new("RGB", (9, 9), "#123456").save(tmp_path / "back.png")
        return load_game(tmp_path)

    return make


def backs(game):
    return [CounterArt(game).paint(counter, back=True) for counter in game.counters.values()]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (MIXED, ["ORDERS"]),
        (MIXED + "d,D,marker,,Smoke,cloud,,red,,\ne,E,unit,reds,1st,infantry,3,,,\n", ["ORDERS"]),
        ("a,A,chit,,Mutiny,skull,,red,,\n", ["ORDERS"]),
        ("a,A,chit,,Mutiny,skull,,,,\nb,B,chit,,Mutiny,skull,,,,\n", ["ORDERS"]),
        ("a,A,chit,reds,Event,,1,,,\nb,B,chit,blues,Event,,2,,,\n", ["EVENT"]),
        ("a,A,chit,reds,One,,,,,back.png\nb,B,chit,blues,Two,,,,,back.png\nc,C,chit,,Three,,,,,\n", []),
    ],
    ids=["nations", "kinds", "lone", "twins", "heading", "own-art"],
)
def test_a_cup_has_one_back(with_cup, rows, words):
    game = with_cup(rows)
    assert len({back.drawing.digest for back in backs(game)}) == 1
    assert texts(backs(game)[0].content) == words
    assert review(game) == []


def test_a_lone_chit_keeps_its_symbol_and_colour_secret_too(with_cup):
    (back,) = backs(with_cup("a,A,chit,,Mutiny,skull,,red,,\n"))
    (other,) = backs(with_cup("a,A,chit,,Harvest,sun,,green,,\n"))
    assert back.drawing.digest == other.drawing.digest


def test_the_masks_that_old_saves_name_are_all_there_and_all_alike(with_cup):
    game = with_cup(MIXED + "d,D,chit,reds,Truce,,,,Peace,\n")
    with zipfile.ZipFile(BytesIO(write_module(game, Pictures(game)))) as module:
        masks = {name: module.read(name) for name in module.namelist() if re.match("images/hidden", name)}
    # As in the module that release 1.0.0 builds from this game.
    assert sorted(masks) == [f"images/hidden-like-{n}.png" for n in (1, 2, 3, 4)]
    assert len(set(masks.values())) == 1
    (remark,) = review(game)
    assert remark.message.startswith("d: on paper its back tells it from the others")
