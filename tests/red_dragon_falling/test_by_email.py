"""An untidy but honest turn, in logs that `hexjudge record` and the real engine write."""

import json
from pathlib import Path

import pytest
from support import casebook
from support.engine import needs_vassal, perform

import adjudicator
from adjudicator.orders.reader import read_orders

SAMPLE = casebook.game_named("red-dragon-falling").folders[0] / "samples" / "clean-turn.orders"


@pytest.fixture
def orders(tmp_path):
    set_up = SAMPLE.read_text("utf-8").partition("\nnext\n")[0]
    turn = Path(__file__).with_name("by-email.orders").read_text("utf-8")
    (tmp_path / "turn.orders").write_text(f"{set_up}\n{turn}", "utf-8")
    return tmp_path / "turn.orders"


def assert_unaccused(hexjudge, logs):
    report = json.loads(hexjudge("check", *logs, "--json").stdout)
    assert [r["message"] for r in report["rulings"] if r["verdict"] in ("illegal", "unchecked")] == []
    tallies = [r["message"].partition(":")[0] for r in report["rulings"] if r["code"] == "mhp.tally"]
    assert tallies == ["The Communists end turn 1 with 51", "The Rebels end turn 1 with 49"]
    for part in [part for n in range(1, len(logs)) for part in (logs[n : n + 1], logs[n:])]:
        faults = [ruling.message for ruling in adjudicator.check(part) if ruling.verdict == "illegal"]
        assert faults == [], [log.name for log in part]


def test_recorded_logs_are_unaccused_together_and_without_the_earlier_ones(hexjudge, orders):
    assert hexjudge("record", orders).returncode == 0
    logs = sorted(orders.parent.glob("*.vlog"), key=lambda log: (len(log.name), log.name))
    assert len(logs) == 10
    assert_unaccused(hexjudge, logs)


@needs_vassal
def test_so_are_the_logs_that_vassal_writes(hexjudge, orders):
    logs = [orders.with_name(f"turn-{n}.vlog") for n in range(1, 11)]
    perform(read_orders(orders).plays, logs, untidy=True)
    assert_unaccused(hexjudge, logs)


LIVE = """
game red-dragon-falling
turn 2 actions
empty
at 2405 beijing communist-capital
at 2612 nanjing back rebel-capital
at 1707 army-38
at 1708 army-39 back
at mhp.30 communist-mhp rebel-mhp
player Ann
roll 5 for communist-first
player Bo
roll 2 for rebel-first
player Ann
roll 1 1 1 for move-3 on army-38
player Bo
say I pass
player Ann
roll 1 1 1 for move-3 on army-38
player Bo
roll 1 1 1 for move-3 on army-39
"""


@pytest.mark.parametrize("by", ["orders", "record", pytest.param("vassal", marks=needs_vassal)])
def test_in_live_play_the_names_in_one_log_tell_who_has_passed(hexjudge, tmp_path, by):
    orders, log = tmp_path / "live.orders", tmp_path / "live.vlog"
    orders.write_text(LIVE, "utf-8")
    if by == "record":
        assert hexjudge("record", orders).returncode == 0
    elif by == "vassal":
        perform(read_orders(orders).plays, [log])
    rulings = adjudicator.check([orders if by == "orders" else log])
    assert [r.message for r in rulings if r.code == "action.pass"] == ["The Rebels pass [5.3]."]
    assert [r.code for r in rulings if r.code.startswith("action.") and r.verdict == "illegal"] == [
        "action.after-pass"
    ]
