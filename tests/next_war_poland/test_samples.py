"""The turns that real VASSAL recorded, each from the orders file beside it."""

import json
from pathlib import Path

import pytest
from support import casebook
from support.engine import needs_vassal, perform
from support.round_trip import plays_in

from adjudicator.orders.reader import parse_orders, read_orders
from adjudicator.table import events as ev

GAME = casebook.game_named("next-war-poland")
SAMPLES = GAME.folders[0] / "samples"
PLANTED = [
    (2, "setup.wrong-place", "17.0"),
    (17, "retreat.wrong-distance", "S9.8"),
    (22, "support.out-of-range", "S9.5.6"),
    (31, "move.not-eligible", "S3.0"),
    (35, "move.too-far", "S8.5.1"),
    (44, "move.out-of-bounds", "17.1.1"),
    (53, "control.not-earned", "S8.4"),
    (56, "reinforcement.early", "8.2"),
]
# Worked from the combat table and the clearing rule.
OUTCOMES = {
    "clean-turn": ["gives -/1R", "gives 1/2:", "gives 1/1R", "gives -/2R", "gives 1/1:"],
    "red-storm-turn": ["gives -/2:", "gives 1/4R", "gives 1/1:", "it is cleared", "it fails"],
    "advanced-turn": ["gives -/3R", "gives 1/3R", "it is cleared", "it is cleared"],
}


def report(hexjudge, log, status):
    done = hexjudge("check", log, "--json")
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout)


def assert_clean(found, name):
    assert (found["turn"], found["phase"]) == (1, "victory")
    assert [r["message"] for r in found["rulings"] if r["verdict"] != "legal"] == []
    assert found["complete"]
    rolls = [r["message"] for r in found["rulings"] if r["code"] in ("combat.resolved", "clearing.rolled")]
    assert [words for words, message in zip(OUTCOMES[name], rolls, strict=True) if words not in message] == []


@pytest.mark.parametrize("name", OUTCOMES)
def test_a_whole_honest_turn_has_no_fault(hexjudge, name):
    assert_clean(report(hexjudge, SAMPLES / f"{name}.vlog", 0), name)


def test_the_eight_faults_are_found_and_no_others(hexjudge):
    rulings = report(hexjudge, SAMPLES / "eight-faults.vlog", 1)["rulings"]
    assert [(r["step"], r["code"], r["rule"]) for r in rulings if r["verdict"] == "illegal"] == PLANTED


def test_so_are_they_in_the_log_of_release_1_0_which_had_no_commands_for_air_defense(hexjudge):
    rulings = report(hexjudge, Path(__file__).parent / "released" / "eight-faults.vlog", 1)["rulings"]
    assert [r["code"] for r in rulings if r["verdict"] == "illegal"] == [code for _, code, _ in PLANTED]


def test_they_are_the_faults_that_the_orders_number():
    orders = SAMPLES / "eight-faults.orders"
    lines = orders.read_text("utf-8").splitlines()
    marked = [number for number, line in enumerate(lines, 1) if line.partition("  # ")[2][:1].isdecimal()]
    found = casebook.faults(casebook.referee_of(read_orders(orders, GAME)).rulings)
    assert found == [(line, code) for line, (_, code, _) in zip(marked, PLANTED, strict=True)]


@needs_vassal
def test_the_module_marks_each_mission_and_clears_the_marks_in_reorganization(tmp_path):
    orders = """scenario extended-buildup
        turn 2 reaction-combat
        empty
        at 2010 ru-26-6 ru-mi-28.1 ru-6-hq
        declare support on ru-26-6
        declare mission on ru-mi-28.1
        declare support on ru-su-34-b
        declare support on ru-mi-28.1
        declare support on ru-mi-28.1
        mark ru-6-hq used-2
        phase 2 second-combat
        say "Still marked"
        next"""
    perform(parse_orders(orders, game=GAME).plays, [tmp_path / "turn.vlog"])
    (play,) = plays_in(GAME, tmp_path / "turn.vlog")
    changes = [{(e.piece, e.mark, e.on) for e in s.events if isinstance(e, ev.Marked)} for s in play.steps]
    gun, flight, staff = ("ru-26-6", "used-1"), "ru-mi-28.1", ("ru-6-hq", "used-2")
    assert changes[:6] == [
        {(*gun, True)},
        {(flight, "used-1", True)},
        set(),
        {(flight, "used-1", False), (flight, "used-2", True)},
        set(),
        {(*staff, True)},
    ]
    assert not any(changes[6:-1])
    assert changes[-1] == {(*gun, False), (flight, "used-2", False), (*staff, False)}


def test_a_turn_played_without_the_phase_button_is_not_accused():
    lines = (SAMPLES / "red-storm-turn.orders").read_text("utf-8").splitlines()
    presses = [number for number, line in enumerate(lines) if line.startswith(("next", "phase"))]
    unpressed = [line for number, line in enumerate(lines) if number not in presses[1:]]
    assert len(presses) > 5
    assert casebook.faults(casebook.judge("\n".join(unpressed), GAME).rulings) == []
