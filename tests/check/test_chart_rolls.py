"""Charts that are rolled on: their settings, and `hexjudge odds --roll`."""

import json

import pytest
from support.games import append, starter_game

from wargame.folder.examine import examine

OMENS = """
[charts.omens]
name = "Omens"
results.Good = { name = "a fair wind" }
results.Bad = { name = "a foul wind", effects = "lose 1" }
modifiers.crow = { name = "a crow", add = 2, each = true }
modifiers.rainbow = { name = "a rainbow", add = -1 }
"""
STRIKE = """game next-war-poland
scenario extended-buildup
empty
turn 2 initiative
terrain 2612 flat
at 2612 pl-2-12
declare mission on ru-su-34-b
declare aim on pl-2-12
"""


@pytest.fixture
def folder(tmp_path):
    game = starter_game(tmp_path / "game")
    append(game / "game.toml", OMENS)
    (game / "charts" / "omens.csv").write_text("Die,1-2,3\n1-2,Good,Good\n3-4,Good,-\n5,-,Bad\n6,Bad,Bad\n")
    return game


def rolls(hexjudge, *arguments):
    done = hexjudge("odds", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["rolls"]


@pytest.mark.parametrize(
    ("arguments", "sixths"),
    [
        ("--column 3", {"Good": 2, "-": 2, "Bad": 2}),
        ("--column 2 --modifier rainbow", {"Good": 5, "-": 1}),
        ("--column 1-2 --modifier crow=2 --modifier -1", {"Good": 1, "-": 1, "Bad": 4}),
    ],
)
def test_any_game_s_chart_gives_its_chances(hexjudge, folder, arguments, sixths):
    (roll,) = rolls(hexjudge, folder, "--roll", "omens", *arguments.split())
    assert {each["result"]: round(each["chance"] * 6) for each in roll["results"]} == sixths


def test_a_log_gives_the_rolls_that_lie_ahead_with_their_modifiers(hexjudge, tmp_path):
    (tmp_path / "strike.orders").write_text(STRIKE)
    found = {roll["table"]: roll for roll in rolls(hexjudge, tmp_path / "strike.orders", "--roll", "all")}
    assert {"detection", "sam", "aaa", "strike"} <= set(found)
    assert (found["strike"]["column"], found["detection"]["modifier"]) == ("5", -2)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("--roll omen", "omens"),
        ("--roll omens --column 3 --modifier crew", "crow"),
        ("--roll omens --column x", "x"),
    ],
)
def test_a_slip_in_the_question_is_named(hexjudge, folder, arguments, named):
    done = hexjudge("odds", folder, *arguments.split())
    assert (done.returncode, named in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_a_cell_that_is_no_result_is_a_fault(folder):
    (folder / "charts" / "omens.csv").write_text("Die,1\n1-5,Good\n6,Badd\n")
    (fault,) = [fault.message for fault in examine(folder).faults if fault.severity != "warning"]
    assert 'Did you mean "Bad"' in fault
