"""What the rulebook says of the map and the counters."""

import json
from collections import Counter

import pytest
from support import casebook

from wargame import select

GAME = casebook.game_named("red-dragon-falling")
WORLD = GAME.world
HOMES = {line.piece: line.where for line in GAME.scenarios["standard"].placements}


def counters(selector):
    return [counter for counter in GAME.counters.values() if select.picks_counter(GAME, selector, counter)]


def hexes(selector):
    return {place.id for place in select.places(WORLD, selector)}


@pytest.mark.parametrize(
    ("selector", "number"),
    [("!choice", 176), ("garrison", 30), ("air", 9), ("taiwanese", 3), ("detonation", 17)],
)
def test_the_counter_mix(selector, number):
    assert sum(counter.count for counter in counters(selector)) == number


def test_the_factors_that_the_rules_give():
    def factors(face):
        return "-".join(str(face.values[name]) for name in ("attack", "defense", "movement"))

    army = GAME.counters["army-38"]
    assert [(factors(face), GAME.side_of(face)) for face in (army.front, army.back)] == [
        ("9-6-d3", "communist"),
        ("9-6-d3", "rebel"),
    ]
    assert {(factors(c.front), factors(c.back)) for c in counters("taiwanese")} == {("8-8-d3", "4-4-d3")}
    assert {counter.front.values["movement"] for counter in counters("division")} == {"d3"}
    assert all(counter.front.values["movement"] in counter.tags for counter in counters("mobile"))


def test_every_city_has_its_garrison_and_one_bank():
    assert {HOMES[counter.id] for counter in counters("garrison")} == hexes("city")
    assert hexes("city") == hexes("city north") ^ hexes("city south")
    assert all(counter.front.label == WORLD.sites[HOMES[counter.id]].name for counter in counters("garrison"))


def test_the_hexes_that_the_rules_name():
    named = {"beijing": "2405", "nanjing": "2612", "wuxi": "2712", "shanghai": "2813", "foshan": "1920"}
    assert {city: HOMES[city] for city in named} == named
    assert hexes("dam corridor") == {"1913"}
    assert hexes("city corridor") == hexes("city downriver") == {"2612", "2712", "2813"}
    assert hexes("city corridor south") == {"2712"}
    assert {"1919", "1920"} <= hexes("hdp")


def test_both_errata():
    assert (HOMES["army-42"], HOMES["shantou"]) == ("2219", "2220")
    assert WORLD.places["2902"] in WORLD.neighbours(WORLD.places["2802"])


def test_no_draw_can_put_enemies_in_one_hex():
    drawn = counters("mobile !taiwanese, garrison")
    assert max(Counter(HOMES[counter.id] for counter in drawn).values()) == 1
    assert all(str(counter.front.values["start"]).zfill(4) == HOMES[counter.id] for counter in drawn)
    assert HOMES["amphibious-1"] in hexes("coast")


@pytest.mark.parametrize(
    ("attack", "defense", "shift", "column"),
    [(50, 15, 0, "3:1"), (4, 10, 1, "1:1"), (80, 10, -2, "6:1"), (10, 10, -2, "0:1")],
)
def test_the_odds_command(hexjudge, attack, defense, shift, column):
    done = hexjudge("odds", GAME.id, "--attack", attack, "--defense", defense, "--shift", shift, "--json")
    assert json.loads(done.stdout)["column"] == column


@pytest.mark.parametrize(
    ("attack", "shift", "start", "end"),
    [(80, -2, "8:1", "6:1"), (70, -2, "7:1", "5:1"), (60, -2, "6:1", "4:1")],
)
def test_shifts_are_shown_from_the_true_ratio(hexjudge, attack, shift, start, end):
    done = hexjudge("odds", GAME.id, "--attack", attack, "--defense", 10, "--shift", shift)
    assert f"is {start}; 2 left for other shifts: {end}." in done.stdout


def test_reach_and_odds_from_a_position(hexjudge, tmp_path):
    orders = tmp_path / "what-if.orders"
    position = "game red-dragon-falling\nturn 2 actions\nempty\nat 2508 army-38\nat 2507 jinan back\n"
    orders.write_text(position + "at 2114 army-14\nroll 1 for move-1 on army-14\n", "utf-8")
    reach = json.loads(hexjudge("reach", orders, "--unit", "army-14", "--json").stdout)
    assert {"1017", "2813", "2113"} <= {each["place"] for each in reach["places"]} - {"2112"}
    assert {each["cost"] for each in reach["places"]} == {1}
    odds = json.loads(hexjudge("odds", orders, "--target", "2507", "--with", "army-38", "--json").stdout)
    assert (odds["attack"], odds["defense"], odds["shift"]) == (9, 6, -2)
