"""Two trial designs among the reference files, with their intended rules stated, and the plays that those settle."""

import pytest
from support.casebook import judge

from wargame import load_game

TYPHOON = {
    "game.toml": """
[sequence.phases]
panzer-movement.units = "armour"
soviet-rail.modes = ["rail"]
soviet-movement.modes = ["normal"]
[rules.movement.modes.rail]
when = "side(soviet)"
along = ["rail"]
allowance = 12
avoids = "zoc"
[rules.weather]
kinds = { clear = {}, mud = { turns = "3-4" }, frost = { turns = "5-6" }, snow = { turns = "7" } }
marker = "weather-marker"
chart = "weather"
roll = "weather"
when = "option(mud = random)"
[rules.modifiers]
mud = { of = "movement", when = "weather(mud)", times = "1/2" }
fortified-line = { of = "die", when = "into(works) side(german)", add = -2 }
""",
    "terrain.csv": "id,modifier\nworks,0\n",
    "counters.csv": "id,back is,back attack,back defense,back layout\n"
    + "".join(f"u-{number},untried,(none),(none),(none)\n" for number in range(4)),
}
WATERLOO = {
    "game.toml": "rules.victory.levels.breakthrough = { winner = 'french', when = 'count(unit in exited) >= 2' }"
}

CASES = {
    "exit": ({"pire": "move.too-far"}, "Foy"),
    "end": ({}, "The French player wins: Breakthrough"),
    "panzer": ({"g-vii": "move.wrong-phase"}, "only for armour"),
    "rail": ({"s-16": "move.mode-barred"}, "by Rail"),
    "mud": ({"pz-xl": "move.too-far"}, "has 3 (Mud)"),
    "fortgerman": ({}, "gives"),
    "untried": ({}, "11 against 8"),
    "untried-noflip": ({}, "11 against 8"),
}
"""The faults by unit, and words that some ruling has."""


@pytest.mark.parametrize("case", CASES)
def test_case(case, shared, tmp_path):
    designs = shared / "faults" / "designs"
    first, orders = (designs / "cases" / f"{case}.orders").read_text("utf-8").split("\n", 1)
    design = first.removeprefix("game ../")
    for name, text in {"typhoon": TYPHOON, "waterloo": WATERLOO}[design].items():
        top = f"format = 1\nextends = '{designs / design}'\n" if name == "game.toml" else ""
        (tmp_path / name).write_text(top + text, "utf-8")
    rulings = judge(orders, load_game(tmp_path)).rulings
    faults, words = CASES[case]
    said = " ".join(ruling.message for ruling in rulings)
    assert {ruling.pieces[0]: ruling.code for ruling in rulings if ruling.verdict == "illegal"} == faults
    assert [ruling.code for ruling in rulings if ruling.verdict == "unchecked"] == []
    assert words in said
    assert "Fortified line" not in said
