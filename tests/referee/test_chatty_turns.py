"""Two games of two honest turns of Visegrad, model-played from the rulebook, with most attacks declared in chat."""

from pathlib import Path

import pytest
from support.casebook import faults, judge

FIRST, SECOND = (
    (Path(__file__).parent / "logs" / f"{name}.orders").read_text("utf-8")
    for name in ("chatty-turns", "second-chatty-turns")
)


@pytest.mark.parametrize("turns", [FIRST, SECOND], ids=["first", "second"])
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
