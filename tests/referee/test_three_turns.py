"""Three untidy, honest turns of Visegrad, as the real VASSAL recorded them."""

from functools import cache
from pathlib import Path

import pytest
from support.casebook import game_named

from adjudicator.history.audit import audit
from adjudicator.history.sequence import read_history
from adjudicator.logs.reader import read_plays
from adjudicator.referee.referee import Referee

LOGS = sorted((Path(__file__).parent / "logs").glob("*.vlog"))


@cache
def refereed(*logs):
    history = read_history(list(logs))
    plays = read_plays(game_named("visegrad"), history)
    referee = Referee(plays)
    return referee, [*referee.rulings, *audit(history)]


def said(rulings, verdict):
    return [f"{r.log} step {r.step}: {r.code}: {r.message}" for r in rulings if r.verdict == verdict]


def test_together_nothing_is_illegal_and_nothing_unchecked():
    _, rulings = refereed(*LOGS)
    assert (len(LOGS), said(rulings, "illegal"), said(rulings, "unchecked")) == (17, [], [])


@pytest.mark.parametrize("log", LOGS, ids=lambda log: log.name)
def test_each_alone_gets_no_illegal(log):
    assert said(refereed(log)[1], "illegal") == []


def test_every_combat_has_the_result_that_the_players_read_off_the_table():
    combats = [r.message for r in refereed(*LOGS)[1] if r.code == "combat.resolved"]
    results = [message.partition(" gives ")[2][:2] for message in combats]
    assert results == ["DP", "MA", "AW", "DW", "DD", "DE", "DP", "DW", "DP"]


def test_what_spans_turns_is_kept():
    referee, _ = refereed(*LOGS)
    tallies = {row[0]: row[1] for tally in referee.tallies() for row in tally.rows}
    assert referee.state.moment == (4, "administration")
    assert tallies["Industrial Centers ever occupied"] == "3 of 10"
    assert (tallies["The United States"], tallies["Romania"]) == ("at war", "neutral")


def test_a_combat_over_three_logs_awaits_each_player_in_turn():
    first, second = (refereed(*LOGS[:count])[0].awaited()[0] for count in (3, 4))
    assert (first.side, "retreat Polish 1st Armored" in first.what) == ("allied", True)
    assert (second.side, "advance into 2413" in second.what) == ("russian", True)
