from pathlib import Path

import pytest
from support import casebook

CASES = casebook.cases_in(Path(__file__).parent / "cases")


@pytest.mark.parametrize("case", CASES, ids=str)
def test_case(case):
    casebook.check(case)


def test_every_fault_has_an_illegal_case_and_a_legal_one():
    codes = casebook.fault_codes(casebook.game_named("red-dragon-falling"))
    # An action outside its phase is always read as a forgotten button instead.
    codes.remove("move.wrong-phase")
    illegal, legal = casebook.codes_covered(CASES)
    assert (codes - illegal, codes - legal, illegal - codes) == (set(), set(), set())
