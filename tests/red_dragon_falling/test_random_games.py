"""Whole games by seeded random players. support.dragon_player plays many more."""

from pathlib import Path

import pytest
from support import casebook
from support.dragon_player import CODES, honest, planted
from support.dragon_player.talkers import Talkers

GAME = casebook.game_named("red-dragon-falling")
ONCE_MISREAD = (9003, 12011, 12064, 12139, 12152, 13029, 13091, 14032, 20033)
ONCE_MISREAD += (22027, 22051, 22078, 51019, 71122, 71145, 71267, 83083, 83179, 84051, 85010)


@pytest.mark.parametrize("seed", range(3))
def test_an_honest_game_is_never_accused_and_ends_as_the_players_reckon(seed):
    _, wrong = honest(GAME, seed)
    assert wrong == []


@pytest.mark.parametrize("seed", [0, 7, 13, 29, 34, *ONCE_MISREAD])
def test_nor_is_one_that_is_declared_in_chat_with_plain_dice(seed):
    _, wrong = honest(GAME, seed, Talkers)
    assert wrong == []


def test_a_pass_in_the_chat_holds_when_the_next_log_has_both_players_in_it():
    referee, _ = honest(GAME, 86019, Talkers)
    assert casebook.faults(referee.rulings) == []


@pytest.mark.parametrize("code", CODES)
def test_a_planted_fault_is_found_at_its_step_and_nothing_else_is(code):
    expected, found = planted(GAME, code, seed=0, to_the_end=False)
    assert found == expected


def test_every_fault_can_be_planted():
    assert set(CODES) == casebook.fault_codes(GAME) - {"move.wrong-phase"}


def test_the_manual_lists_every_fault():
    manual = (Path(__file__).parents[2] / "docs" / "red-dragon-falling.md").read_text("utf-8")
    assert [code for code in CODES if f"`{code}`" not in manual] == []
