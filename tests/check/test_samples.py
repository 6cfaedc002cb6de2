"""The two turns that real VASSAL recorded."""

import json
from pathlib import Path

import pytest
from support.casebook import faults, referee_of
from support.engine import needs_vassal, perform

import adjudicator
from adjudicator.orders.reader import read_orders

SAMPLES = Path(__file__).parents[2] / "source_data" / "visegrad" / "samples"

# As the comments in eight-faults.orders number them, with the rule that each breaks.
PLANTED = [
    ("replacement.too-many", "10.2"),
    ("move.too-far", "9.2"),
    ("stacking.over-limit", "6.0"),
    ("move.wrong-phase", "5.1"),
    ("move.through-zoc", "8.1"),
    ("advance.not-allowed", "11.3"),
    ("combat.not-adjacent", "11.0"),
    ("reinforcement.early", "10.0"),
]


def test_the_clean_turn_has_nothing_but_legal_rulings(hexjudge):
    done = hexjudge("check", SAMPLES / "clean-turn.vlog", "--json")
    report = json.loads(done.stdout)
    assert done.returncode == 0
    assert {ruling["verdict"] for ruling in report["rulings"]} == {"legal"}
    assert (report["game"], report["turn"], report["phase"]) == ("visegrad", 2, "administration")
    assert {"log", "step", "verdict", "code", "rule", "message"} <= report["rulings"][0].keys()


def test_the_faulty_turn_gets_exactly_its_eight_faults(hexjudge):
    done = hexjudge("check", SAMPLES / "eight-faults.vlog", "--json")
    found = [(r["code"], r["rule"]) for r in json.loads(done.stdout)["rulings"] if r["verdict"] == "illegal"]
    assert (done.returncode, found) == (1, PLANTED)


def test_the_orders_are_faulted_at_the_lines_that_are_marked():
    path = SAMPLES / "eight-faults.orders"
    lines = path.read_text("utf-8").splitlines()
    marked = [number for number, line in enumerate(lines, 1) if "  # " in line]
    assert faults(referee_of(read_orders(path)).rulings) == [
        (n, code) for n, (code, _) in zip(marked, PLANTED, strict=True)
    ]


def test_the_terminal_puts_faults_first_and_ends_with_what_is_not_checked(hexjudge):
    text = hexjudge("check", SAMPLES / "eight-faults.vlog").stdout
    order = [
        text.index(part) for part in ("8 faults", "\nFaults", "\nLegal play", "\nAwaited", "does not check")
    ]
    assert order == sorted(order)
    assert "Turn 1, Russian Movement: " in text


def test_samples_are_copied_out_and_replace_nothing(hexjudge, tmp_path):
    assert hexjudge("samples", "visegrad", "--out", tmp_path).returncode == 0
    assert (tmp_path / "clean-turn.vlog").read_bytes() == (SAMPLES / "clean-turn.vlog").read_bytes()
    (tmp_path / "clean-turn.vlog").write_text("mine")
    assert hexjudge("samples", "visegrad", "--out", tmp_path).returncode == 2
    assert (tmp_path / "clean-turn.vlog").read_text() == "mine"


@needs_vassal
@pytest.mark.parametrize(("name", "planted"), [("clean-turn", []), ("eight-faults", PLANTED)])
def test_the_same_turns_recorded_untidily_on_todays_module(name, planted, tmp_path):
    perform(read_orders(SAMPLES / f"{name}.orders").plays, [tmp_path / "turn.vlog"], untidy=True)
    rulings = adjudicator.check([tmp_path / "turn.vlog"])
    assert [(r.code, r.rule) for r in rulings if r.verdict == "illegal"] == planted
