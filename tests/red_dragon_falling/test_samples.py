"""The sample logs were recorded in the real VASSAL, from the orders files beside them."""

import json
import re

import pytest
from support import casebook
from support.engine import needs_vassal, perform

from adjudicator.orders.reader import read_orders

GAME = casebook.game_named("red-dragon-falling")
SAMPLES = GAME.folders[0] / "samples"
EIGHT = [
    (124, "move.too-far", "8.5"),
    (129, "taiwan.extra-roll", "7.4"),
    (146, "recycle.wrong-turn", "11.2"),
    (151, "subvert.capital", "9.2"),
    (160, "action.out-of-turn", "7.1"),
    (170, "combat.not-adjacent", "10.4"),
    (173, "move.at-sea", "8.15"),
    (186, "mhp.marker-too-high", "4.3"),
]


def rulings(hexjudge, log, status):
    done = hexjudge("check", log, "--json")
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)["rulings"]


def test_the_clean_turn_uses_all_nine_actions_and_has_no_fault(hexjudge):
    found = rulings(hexjudge, SAMPLES / "clean-turn.vlog", 0)
    assert {ruling["verdict"] for ruling in found} == {"legal", "note"}
    nine = "bid.legal taiwan.resolved reclaim.legal move.legal subvert.resolved combat.resolved capital.moved"
    nine += " atomic.resolved dam.opened"
    assert {ruling["code"] for ruling in found if ruling["verdict"] == "legal"} >= set(nine.split())


def test_the_eight_faults_are_found_and_no_others(hexjudge):
    found = rulings(hexjudge, SAMPLES / "eight-faults.vlog", 1)
    assert [(r["step"], r["code"], r["rule"]) for r in found if r["verdict"] == "illegal"] == EIGHT


def test_they_are_the_faults_that_the_orders_mark():
    orders = SAMPLES / "eight-faults.orders"
    marked = [n for n, line in enumerate(orders.read_text("utf-8").splitlines(), 1) if "# Fault" in line]
    found = casebook.faults(casebook.referee_of(read_orders(orders)).rulings)
    assert [code for _, code in found] == [code for _, code, _ in EIGHT]
    assert [line for line, _ in found] == marked


@pytest.mark.parametrize("output", ["--all", "--json", "--html"])
def test_a_report_is_the_same_whatever_the_face_down_chits_and_dials_hide(hexjudge, tmp_path, output):
    played = (SAMPLES / "clean-turn.orders").read_text("utf-8").partition("declare communist-pass")[0]
    reports = []
    for chit, dial in (("chit-4.1", 1), ("chit-6.1", 2)):
        orders, page = tmp_path / "game.orders", tmp_path / "report.html"
        secret = f"attack 2510 with army-54\nchoose communist-sortie {dial}\n"
        orders.write_text(played.replace("chit-4.1", chit) + secret, "utf-8")
        done = hexjudge("check", orders, output, *[page] * (output == "--html"))
        assert done.returncode == 0, done.stderr
        reports.append(page.read_text("utf-8") if output == "--html" else done.stdout)
    assert "atomic attack" in reports[0]
    assert not re.search(r"chit-\d|Deduction chit \d", reports[0])
    assert reports[0] == reports[1]


@needs_vassal
def test_the_clean_turn_is_still_clean_when_played_in_todays_module(hexjudge, tmp_path):
    perform(read_orders(SAMPLES / "clean-turn.orders").plays, [tmp_path / "turn.vlog"], untidy=True)
    tallies = [r["message"] for r in rulings(hexjudge, tmp_path / "turn.vlog", 0) if r["code"] == "mhp.tally"]
    assert [re.search(r"with (\d+)", tally)[1] for tally in tallies] == ["47", "41"]
