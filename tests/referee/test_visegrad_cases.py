import re
from pathlib import Path

import pytest
from support.casebook import cases_in, check, codes_covered, fault_codes, game_named

CASES = cases_in(Path(__file__).parent / "cases" / "visegrad")
# Faults under settings that Visegrad does not use.
OTHER_GAMES = {"move.locked", "move.zoc-to-zoc", "combat.odds-too-low", "combat.not-made", "advance.not-made"}
CODES = sorted(fault_codes(game_named("visegrad")) - OTHER_GAMES)


@pytest.mark.parametrize("case", CASES, ids=str)
def test_case(case):
    check(case)


def test_each_fault_has_an_illegal_case_and_a_legal_one():
    codes = set(CODES)
    illegal, legal = codes_covered(CASES)
    assert (illegal, codes - legal) == (codes, set())


def test_every_worked_case_is_in_the_book():
    numbered = {case.name.split()[0] for case in CASES}
    assert {f"V{number}" for number in range(1, 29)} <= numbered


def test_the_manual_lists_each_fault_under_the_rule_that_it_cites():
    page = (Path(__file__).parents[2] / "docs" / "visegrad.md").read_text("utf-8")
    rows = [line.split("|") for line in page.partition("## What the referee checks")[2].splitlines()]
    listed = {code: row[1] for row in rows if row[1:] for code in re.findall(r"`(.+?)`", row[4])}
    game = game_named("visegrad")
    assert set(listed) == set(CODES)
    for code, rules in listed.items():
        cited = game.rules.numbers.get(code) or game.rules.numbers[code.partition(".")[0]]
        assert cited in re.findall(r"[\d.]+", rules), code
