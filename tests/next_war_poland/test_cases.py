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
