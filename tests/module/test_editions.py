"""A game in progress, carried over to a new edition of its module in the real engine."""

import shutil
from pathlib import Path

import pytest
from support.engine import needs_vassal, vassal
from support.round_trip import ODDITIES, end_of, plays_in

from adjudicator.orders.reader import parse_orders
from adjudicator.table import events as ev
from builder.module.saves import version
from wargame import load_game


@pytest.mark.parametrize(
    ("edition", "wanted"),
    [
        ("1", "1.0.0"),
        ("2.01", "2.1.0"),
        ("v1.2.3", "1.2.3"),
        ("2nd edition", "2.0.0"),
        ("Playtest 3", "3.0.0-playtest"),
        ("Deluxe", "1.0.0-deluxe"),
        ("1.2.3.4", "1.2.3-4"),
    ],
)
def test_the_version_is_x_y_z(edition, wanted):
    assert version(edition) == wanted


RELEASE = Path(__file__).with_name("format-1") / "oddities.vlog"
"""`ORDERS`, as the engine recorded them with the first release's module."""
ORDERS = """
    flip lodz
    mark fleet + lodz shaken
    place flag 0101 back
    move windfall.1 to hand
    move setback.1 to hand
    choose plan storm
"""


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    """Oddities with larger counters, and new names for a worn marker, a secret choice and a chit, and a chore."""
    folder = shutil.copytree(ODDITIES, tmp_path_factory.mktemp("changed") / "oddities")
    table = (folder / "counters.csv").read_text(encoding="utf-8")
    for old, new in (('"Shaken ', '"Rattled '), ('"Plan ', '"Scheme '), (",Setback,", ",Mishap,")):
        assert old in table
        table = table.replace(old, new)
    (folder / "counters.csv").write_text(table, encoding="utf-8")
    with (folder / "game.toml").open("a", encoding="utf-8") as settings:
        settings.write('\n[print]\ncounter_size = "14mm"\n')
        settings.write('[chores]\nrally = { name = "Rally", pieces = "unit", face = "front" }\n')
    return load_game(folder)


@pytest.fixture(scope="module")
def later(changed):
    with vassal(changed) as player:
        yield player


@needs_vassal
@pytest.mark.xdist_group("editions")
@pytest.mark.parametrize("refreshed", [False, True])
def test_a_game_from_the_first_release_keeps_its_markers_and_secrets_and_plays_on(
    oddities, changed, later, tmp_path, refreshed
):
    (play,) = parse_orders(ORDERS, game=oddities).plays
    later.open(RELEASE)
    later.sit("blue")
    if refreshed:
        later.ask("refresh")
    later.find_pieces()
    later.scenario, later.position = play.scenario, end_of(play)
    seen = {piece: later.where()[later.ids[piece]][0] for piece in ("fleet", "plan", "setback.1")}
    assert ("[Rattled" if refreshed else "[Shaken") in seen["fleet"]
    assert seen["plan"].endswith("(secret)") and "storm" not in seen["plan"]
    assert seen["setback.1"] == "Face-down chit"
    done = [
        ev.Hidden("plan", False),
        ev.Flipped("lodz", False),
        ev.Moved("guards", changed.world.places["0203"]),
        ev.Moved("windfall.2", changed.world.places["hand"]),
    ]
    later.begin_log()
    for event in done:
        later.do(event)
    later.end_log(tmp_path / "next.vlog")
    (after,) = plays_in(changed, tmp_path / "next.vlog")

    def states(position):
        return sorted((p.counter.id, p.place.id, p.back, p.marks, p.hidden, p.option) for p in position)

    assert states(after.opening) == states(end_of(play))
    assert [event for step in after.steps for event in step.events] == done
    later.ask("button", "Rally")
    answer = [line for line in later.chat() if line == "Rally." or "older module" in line][-1]
    assert (answer == "Rally.") == refreshed
