"""A second opinion reads again only the stretch of play that is in doubt."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from support import casebook

from adjudicator.referee.reader import Reader
from adjudicator.referee.referee import Referee
from adjudicator.table import events as ev
from adjudicator.table.play import Step

CASES = casebook.cases_in(Path(__file__).parent / "cases" / "visegrad" / "second-opinions.txt")
TALK = (Step(0, (ev.Said("ok"),)),) * 300


@pytest.mark.parametrize("case", CASES, ids=str)
def test_a_long_log_has_the_same_rulings_and_its_far_ends_are_read_once(case, monkeypatch):
    orders = case.orders()
    short = Referee(orders.plays, orders.options).rulings
    plays = list(orders.plays)
    plays[0] = replace(plays[0], steps=(*TALK, *plays[0].steps))
    plays[-1] = replace(plays[-1], steps=(*plays[-1].steps, *TALK))
    begun, branches = Counter(), Reader.branches

    def counting(reader, reading):
        begun[reading.at] += not reading.begun
        return branches(reader, reading)

    monkeypatch.setattr(Reader, "branches", counting)
    assert Referee(plays, orders.options).rulings == short
    assert (begun[100], begun[max(begun) - 20]) == (1, 1)
