"""The player that chooses at random."""

import os
import subprocess
import sys
from collections import Counter

import pytest

from adjudicator.players.playtest.batch import Trial, deeds_of

DEEDS = """
from itertools import islice
from adjudicator.players.playtest.batch import Trial, deeds_of
from wargame import load_game
for game, scenario in (("visegrad", ""), ("red-dragon-falling", ""), ("next-war-poland", "suwalki-gap")):
    for deed in islice(deeds_of(Trial(game, scenario, random_sides=tuple(load_game(game).sides)), 1), 300):
        print(deed.action)
"""


def test_a_seed_gives_the_same_game_whatever_the_order_of_sets():
    one, other = (
        subprocess.check_output([sys.executable, "-c", DEEDS], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert one.splitlines() == other.splitlines() != []


@pytest.mark.parametrize("seed", [1, 2])
def test_it_plays_a_whole_game_with_fighting_in_it_and_does_only_what_is_allowed(seed):
    deeds = list(deeds_of(Trial("visegrad", "", random_sides=("russian", "allied")), seed))
    assert deeds[-1].after.is_over
    assert Counter(deed.action.verb for deed in deeds)["combat-roll"] > deeds[-1].before.moment.turn
    for before, action, _, _ in deeds[::5]:
        unprompted = before.draft()
        unprompted.forget()
        assert unprompted.why_not(action) is None, before.words(action)
