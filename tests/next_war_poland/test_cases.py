import re
from pathlib import Path

import pytest
from support import casebook

CASES = casebook.cases_in(Path(__file__).parent / "cases")
# The shared rules have these for settings that this game does not use.
OTHER_GAMES = {"move.locked", "move.zoc-to-zoc", "combat.odds-too-low", "retreat.overstacked"}
OTHER_GAMES |= {"stacking.mixed", "setup.stacked", "combat.not-made"}
CODES = casebook.fault_codes(casebook.game_named("next-war-poland")) - OTHER_GAMES


@pytest.mark.parametrize("case", CASES, ids=str)
def test_case(case):
    casebook.check(case)


def test_every_fault_has_an_illegal_case_and_a_legal_one():
    illegal, legal = casebook.codes_covered(CASES)
    assert (CODES - illegal, CODES - legal, illegal - CODES) == (set(), set(), set())


def test_the_worked_cases_are_all_here():
    assert {f"N{number}" for number in range(1, 16)} <= {case.name.split()[0] for case in CASES}


def test_the_page_lists_every_fault():
    page = (Path(__file__).parents[2] / "docs" / "next-war-poland.md").read_text("utf-8")
    table = page.partition("## Rules checked")[2].partition("\n## ")[0]
    assert set(re.findall(r"`([a-z-]+\.[a-z-]+)`", table)) == CODES


def test_a_result_that_a_later_log_reworks_stays_at_its_roll():
    orders = """game next-war-poland
        scenario suwalki-gap
        turn 2 initiative-combat
        blank flat
        empty
        at 4009 ru-26-6
        at 4010 ru-138-6
        at 4011 pl-2-12
        attack 4011 with ru-138-6
        say "Rockets in"
        resolve 4011 9
        flip ru-138-6
        log
        phase 2 reaction-movement"""
    codes = ("combat.resolved", "combat.assumed", "result.carried-out")
    rulings = [each for each in casebook.judge(orders).rulings if each.code in codes]
    assert [(each.code, each.step, each.phase) for each in rulings] == [
        (code, 11, "initiative-combat") for code in codes
    ]
    assert "gives 1/-" in rulings[0].message
