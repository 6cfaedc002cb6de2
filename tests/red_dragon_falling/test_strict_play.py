"""Games played by `actions()` alone."""

import random

import pytest
from support.random_play import choose
from support.trials import accusations, honest_game, opening

from adjudicator.engine.choices import CHANCE
from adjudicator.referee.referee import Referee

START = opening("red-dragon-falling")


@pytest.mark.parametrize("seed", range(3))
def test_a_random_game_ends_and_is_unaccused_however_untidily_it_is_played(seed):
    plays, end = honest_game(START, seed)
    assert end.result
    assert accusations(Referee(plays)) == []


def test_what_is_listed_is_allowed_and_draws_are_left_to_chance():
    state, rng, draws = START, random.Random(1), 0
    while not state.is_over:
        actions = state.actions()
        assert [a for a in rng.sample(actions, min(3, len(actions))) if state.why_not(a)] == []
        if actions[0].verb == "draw":
            draws += 1
            assert state.to_act == CHANCE
            assert sum(chance for _, chance in state.chances()) == 1
        state = state.apply(choose(state, rng))
    assert draws == 29 + 39  # 3.1: every garrison but Beijing's; 30 Chinese units and 9 air corps.
