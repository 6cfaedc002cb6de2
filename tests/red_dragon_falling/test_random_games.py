"""Whole games by seeded random players. `python benchmarks/dragon_games.py` plays many more."""

import re

import pytest
from support import casebook
from support.dragon_cheats import CODES, planted
from support.dragon_player import Players

GAME = casebook.game_named("red-dragon-falling")


@pytest.mark.parametrize("seed", range(4))
def test_an_honest_game_is_never_accused_and_ends_as_the_players_reckon(seed):
    players = Players(GAME, seed)
    referee = casebook.judge(players.play(), GAME)
    assert [r.message for r in referee.rulings if r.verdict in ("illegal", "unchecked")] == []
    assert {row[0].lower(): int(row[1]) for row in referee.tallies()[0].rows} == players.mhp
    assert re.search("draw" if players.winner == "draw" else f"{players.winner}s win", referee.result, re.I)


@pytest.mark.parametrize("code", CODES)
def test_a_planted_fault_is_found_at_its_step_and_nothing_else_is(code):
    expected, found = planted(GAME, code, seed=0, to_the_end=False)
    assert found == expected


def test_every_fault_can_be_planted():
    assert set(CODES) == casebook.fault_codes(GAME) - {"move.wrong-phase"}
