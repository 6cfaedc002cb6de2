"""`hexjudge odds --roll` for clearing and the Standard paradrop. The chances are worked from S8.4.1 and S8.5.3."""

import pytest
from support import casebook

from adjudicator.advice.rolls import by_chart, in_play

GAME = casebook.game_named("next-war-poland")
OPENING = "game next-war-poland\nscenario defense-of-the-baltics\nempty\n"


def chance(roll, result):
    return sum(each["chance"] for each in roll["results"] if each["result"] == result)


def ahead(orders, chart):
    return in_play(casebook.judge(OPENING + orders).state, chart).data["rolls"]


@pytest.mark.parametrize(
    ("chart", "column", "modifiers", "result", "expected"),
    [
        ("paradrop", "Flat", [], "L", 0.1),
        ("paradrop", "rough woods", ["hot-zone"], "L", 0.5),
        # The die, +1 for efficiency 5 against the marker's 4, and -2, must reach 4.
        ("clearing", "4", ["efficiency=5", "short=2"], "C", 0.5),
        ("clearing", "3", ["efficiency=6"], "C", 1),
    ],
)
def test_with_no_log(chart, column, modifiers, result, expected):
    (roll,) = by_chart(GAME, chart, [column], modifiers).data["rolls"]
    assert chance(roll, result) == pytest.approx(expected)


def test_a_drop_that_has_been_dragged():
    orders = "turn 1 initiative-movement\nterrain 2612 rough\nat russia-area ru-104-76\nmove ru-104-76 2612"
    (roll,) = ahead(orders, "paradrop")
    assert (roll["column"], chance(roll, "L")) == ("Rough", pytest.approx(0.3))


def test_a_clearing_marker_is_a_secret_until_it_is_turned_up():
    orders = "turn 1 reorganization\nat tartu ru-138-6 clearing-4.1\nhide clearing-4.1\n"
    assert [roll["column"] for roll in ahead(orders, "clearing")] == ["3", "4", "5", "6"]
    assert [roll["column"] for roll in ahead(orders + "reveal clearing-4.1", "all")] == ["4"]
