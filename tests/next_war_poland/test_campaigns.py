"""Two honest turns of the Standard campaign and of an Advanced Game, with the air and naval war done by hand."""

import json
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import pytest
from support import casebook
from support.engine import needs_vassal, perform

from adjudicator.orders.reader import read_orders
from adjudicator.referee.referee import Referee

GAME = casebook.game_named("next-war-poland")
FOLDER = Path(__file__).parent / "campaigns"
FOLLOWED = {"setup.legal", "move.legal", "transport.legal", "result.carried-out", "clearing.rolled"}
FOLLOWED |= {"reinforcement.legal", "replacement.legal", "weather.rolled"}
LEFT = {"naval.unknown", "reinforcement.unknown", "victory.unknown"}
CODES = {
    "defense-of-the-baltics": {"sweden.joins", "configuration.switched", "air-points.unknown"},
    "strategic-surprise": {
        "article-5.unknown",
        "air.unknown",
        "strike.unknown",
        "loss.unknown",
        "supply.out",
    },
}


def assert_honest(hexjudge, logs, name):
    done = hexjudge("check", *logs, "--json")
    found = json.loads(done.stdout)
    assert [r["message"] for r in found["rulings"] if r["verdict"] == "illegal"] == []
    assert (done.returncode, found["turn"], found["phase"]) == (0, 2, "victory")
    assert [duty["what"] for duty in found["awaited"] if " marker to " not in duty["what"]] == [
        "go on with Victory of turn 2"
    ]
    codes = {ruling["code"] for ruling in found["rulings"]}
    assert codes >= FOLLOWED | LEFT | CODES[name]
    assert not [code for code in codes if code.startswith(("history.", "sequence."))]


@pytest.mark.parametrize("name", CODES)
def test_honest_play_is_followed_or_unchecked(hexjudge, tmp_path, name):
    done = hexjudge("record", FOLDER / f"{name}.orders", "--out", tmp_path / "turn.vlog")
    assert done.returncode == 0, done.stderr
    assert_honest(hexjudge, sorted(tmp_path.glob("*.vlog")), name)


@pytest.mark.parametrize("name", CODES)
def test_no_log_is_accused_when_it_comes_alone(name):
    for play in read_orders(FOLDER / f"{name}.orders", GAME).plays[1:]:
        alone = Referee([replace(play, whole=False)])
        assert casebook.faults(alone.rulings) == []


@pytest.mark.parametrize("name", CODES)
def test_nor_is_play_without_the_phase_button(name):
    lines = (FOLDER / f"{name}.orders").read_text("utf-8").splitlines()
    presses = [number for number, line in enumerate(lines) if line.startswith("next")]
    unpressed = [line for number, line in enumerate(lines) if number not in presses[1:]]
    assert casebook.faults(casebook.judge("\n".join(unpressed), GAME).rulings) == []


@needs_vassal
@pytest.mark.parametrize("name", CODES)
def test_nor_is_the_same_play_in_vassal(hexjudge, tmp_path, name):
    plays = read_orders(FOLDER / f"{name}.orders", GAME).plays
    logs = [tmp_path / f"turn-{number}.vlog" for number in range(len(plays))]
    perform(plays, logs)
    assert_honest(hexjudge, logs, name)


def test_aircraft_may_be_flipped_and_flipped_back_at_any_point():
    lines = (FOLDER / "strategic-surprise.orders").read_text("utf-8").splitlines()
    first = next(number for number, line in enumerate(lines) if line.startswith(("move", "next")))
    flips = cycle(["flip ru-su-25-a.1", "flip pl-f-16-a", "flip af-f-22a.1"])
    orders = [*lines[:first], *(each for line in lines[first:] for each in (next(flips), line))]
    referee = casebook.judge("\n".join(orders), GAME)
    assert casebook.faults(referee.rulings) == []
    assert referee.state.moment == (2, "victory")
