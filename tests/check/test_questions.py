"""`hexjudge odds`, `reach` and `supply`."""

import json

import pytest

POSITION = """game visegrad
turn 2 russian-movement
blank clear
terrain 2001 clear city
regions 2001 russia
terrain 2017 forest
terrain 2015 mountain
empty
value ru-4-armored movement 2
at 2016 ru-4-armored
at 2018 ru-6-armored
at 2017 pl-20-mech
"""


@pytest.fixture
def ask(hexjudge, tmp_path):
    def run(command, *arguments):
        (tmp_path / "now.orders").write_text(POSITION)
        done = hexjudge(command, tmp_path / "now.orders", *arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.mark.parametrize(
    ("game", "arguments", "column"),
    [
        ("visegrad", "--attack 35 --defense 10", "300-399%"),
        ("visegrad", "--attack 35 --defense 10 --terrain industry --terrain river", "100-199%"),
        ("visegrad", "--attack 90 --defense 10 --shift -1", "500-599%"),
        ("visegrad", "--attack 4 --defense 10", "49%"),
        ("red-dragon-falling", "--attack 50 --defense 15", "3:1"),
    ],
)
def test_odds_from_totals(hexjudge, game, arguments, column):
    answer = json.loads(hexjudge("odds", game, *arguments.split(), "--json").stdout)
    assert answer["column"] == column
    assert sum(result["chance"] for result in answer["results"]) == pytest.approx(1)


def test_odds_from_named_units(ask):
    answer = ask(
        "odds", "--target", "2017", "--with", "ru-4-armored", "--with", "Russian 6th Armored", "--shift", "1"
    )
    # 11 + 10 against 7; forest one left, surrounded and the shift asked for two right.
    assert (answer["attack"], answer["defense"], answer["column"]) == (21, 7, "400-499%")


def test_reach_stops_in_zones_of_control_and_allows_one_dear_hex(ask):
    costs = {place["place"]: place["cost"] for place in ask("reach", "--unit", "ru-4-armored")["places"]}
    assert {"1916": 1, "2116": 1, "1915": 1, "1914": 2, "2015": 4}.items() <= costs.items()
    assert not {"2017", "1917", "1817", "2014"} & costs.keys()


def test_reach_offers_no_move_out_of_turn(ask):
    assert ask("reach", "--unit", "pl-20-mech")["places"] == []


def test_supply_names_lines_and_who_is_cut_off(ask):
    units = {unit["unit"]: unit for unit in ask("supply")["units"]}
    line = units["ru-4-armored"]["line"]
    assert (line[0], line[-1], "2015" in line) == ("2016", "2001", False)
    assert not units["pl-20-mech"]["supplied"]


@pytest.mark.parametrize(
    "arguments", ["--attack 3", "--attack x --defense 1", "--attack 3 --defense 1 --terrain swamp"]
)
def test_odds_refuses_half_a_question(hexjudge, arguments):
    done = hexjudge("odds", "visegrad", *arguments.split())
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
