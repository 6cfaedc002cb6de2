"""Three games of two honest turns of Visegrad, model-played from the rulebook, with most attacks declared in chat."""

from pathlib import Path

import pytest
from support.casebook import faults, judge

FIRST, SECOND, THIRD = (
    (Path(__file__).parent / "logs" / f"{name}.orders").read_text("utf-8")
    for name in ("chatty-turns", "second-chatty-turns", "third-chatty-turns")
)


@pytest.mark.parametrize("turns", [FIRST, SECOND, THIRD], ids=["first", "second", "third"])
def test_everything_is_followed(turns):
    assert [r.message for r in judge(turns).rulings if r.verdict in ("illegal", "unchecked")] == []


def test_the_results_are_those_that_the_player_named():
    results = [
        r.message.rpartition(" gives ")[2][:2] for r in judge(FIRST).rulings if r.code == "combat.resolved"
    ]
    assert [results[at] for at in (0, 1, 5, 6, 7)] == ["DD", "MA", "DP", "AW", "DW"]


@pytest.mark.parametrize(
    ("right", "wrong", "code"),
    [
        # The plain die was the interdiction's, and no roll for the motorway in a later phase.
        ("move pl-15-mech to 2418", "move pl-15-mech to 2318", "move.interdicted"),
        # A hex that a unit has rolled in is no idle stop.
        ("say stuck behind a tractor", "move hu-5-mech to 2718", "move.e77-jam"),
    ],
)
def test_no_slip_hides_a_mistake(right, wrong, code):
    played = SECOND.partition("unmark pl-15-mech interdicted")[0]
    assert played.count(right) == 1
    assert [found for _, found in faults(judge(played.replace(right, wrong)).rulings)] == [code]


@pytest.mark.parametrize(
    ("right", "wrong", "until", "code"),
    [
        # No aircraft is supposed, to make the DW that was called out a DP.
        (
            "ru-airborne to 1818",
            "ru-airborne to 1818\nmove pl-20-mech to 1918",
            "flip ru-cas.1 ru",
            "advance",
        ),
        ("move by-103-mobile to 1916", "move by-103-mobile to 2017", "flip ru-cas.1 ru", "retreat.into-zoc"),
        (
            "roll 4\neliminate pl-34",
            "say now the 34th, on the cyber table\neliminate ru-cyberwar.5\nroll 6\neliminate pl-34",
            "move ru-cas.7 to 1520",
            "cyberwar.level-too-low",
        ),
    ],
    ids=["advance", "retreat", "table"],
)
def test_no_unspoken_aircraft_hides_a_mistake(right, wrong, until, code):
    played = THIRD.partition(until)[0]
    assert played.count(right) == 1
    ((_, found),) = faults(judge(played.replace(right, wrong)).rulings)
    assert found.startswith(code)
