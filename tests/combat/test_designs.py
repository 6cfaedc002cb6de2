"""Two classic designs that were tried before these settings existed, with their intended rules stated."""

import pytest
from support.battlefields import folder_with
from support.casebook import faults, judge

from wargame import load_game

RULES = {
    "waterloo": """
[rules.combat]
several_hexes = "next-to-all"
bombardment = {}
retreat.displace = true
results.Ar.defender_advance = "may"
""",
    "typhoon": """
[rules.combat]
advance.along_retreat = "unit"
overrun = { when = "unit(armour)", cost = 3, button = "overrun" }
[rules.modifiers]
overrun = { of = "attack", times = "1/2", when = "unit(overrunning)" }
works = { of = "die", add = -2, when = "into(works) defenders(soviet)" }
""",
}


@pytest.fixture(scope="module")
def designs(shared):
    return shared / "faults" / "designs"


@pytest.fixture(scope="module")
def games(tmp_path_factory, designs):
    folders = {
        name: folder_with(tmp_path_factory.mktemp(name), RULES[name], designs / name) for name in RULES
    }
    (folders["typhoon"] / "terrain.csv").write_text("id,modifier\nworks,(none)\n", "utf-8")
    return {name: load_game(folder) for name, folder in folders.items()}


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("multihex", "in 0309 and 0409"),
        ("bombard", "Baring is eliminated"),
        ("bombard-combined", "Quiot is eliminated"),
        ("displace", "Alten is displaced"),
        ("def-advance", "Picton advances to 0306"),
        ("adv-path", "XL Panzer advances to 1309"),
        ("overrun", "XL Panzer, 0308 to 0609"),
        ("fortgerman", "6 against 6 is 0. A roll of 8 gives NE"),
    ],
)
def test_each_is_legal(games, designs, case, words):
    first, orders = (designs / "cases" / f"{case}.orders").read_text("utf-8").split("\n", 1)
    rulings = judge(orders, games[first.rpartition("/")[2]]).rulings
    said = "\n".join(ruling.message for ruling in rulings)
    assert faults(rulings) == [], said
    assert words in said
