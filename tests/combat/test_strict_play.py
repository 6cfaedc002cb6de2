"""What `actions()` lists under the settings of combat, and that the referee reads such play back."""

from itertools import islice

import pytest
from support.battlefields import GAMES, battlefield, folder_with
from support.casebook import judge
from support.random_play import play, start
from support.scrambler import Scrambler
from support.trials import accusations

from adjudicator.referee.referee import Referee
from wargame import load_game

USED = {
    "horse-and-musket": {"combat-roll", "defensive-fire", "choose-table", "disrupt", "advance"},
    "blitzkrieg": {"combat-roll", "retreat", "advance", "press-on"},
    "one-hex-at-a-time": {"combat-roll", "overrun", "press-on"},
}


@pytest.mark.parametrize("name", GAMES)
def test_a_random_game_comes_to_its_end_and_is_refereed_with_no_fault(name, tmp_path):
    state = start(battlefield(tmp_path, GAMES[name]))
    unused = set(USED[name])
    for seed in range(5, 15):
        turns = list(islice(play(state, seed), 600))
        assert turns[-1].after.is_over
        referee = Referee(Scrambler(state, seed).follow(turns).plays())
        assert accusations(referee) == []
        assert referee.state.result == turns[-1].after.result
        unused -= {turn.action.verb for turn in turns}
        if not unused:
            break
    assert not unused


def position(tmp_path, settings, orders):
    game = load_game(folder_with(tmp_path, settings))
    return judge(f"blank meadow\nempty\nturn 1 quince-combat\n{orders}", game).state


def listed(state):
    return sorted(map(state.words, state.actions()))


def take(state, words, *dice):
    (action,) = (each for each in state.actions() if state.words(each) == words)
    return state.apply(action._replace(dice=dice))


def test_no_attack_is_listed_that_would_leave_a_mandatory_one_unmade(tmp_path):
    settings = "rules.combat = { mandatory = true, several_hexes = 'next-to-all' }"
    state = position(tmp_path, settings, "at 0604 spoons\nat 0605 jars\nat 0705 sloes")
    assert listed(state) == [
        "attack 0605 and 0705 with Spoon Guards",
        "attack 0705 and 0605 with Spoon Guards",
    ]


def test_the_defender_is_asked_about_his_guns_before_the_roll(tmp_path):
    orders = "at 0604 spoons\nat 0605 jars\nat 0608 pan\nattack 0605 with spoons"
    state = position(tmp_path, "rules.combat.bombardment.defends = true", orders)
    assert "roll for the attack on 0605" not in listed(state)
    state = take(state, "ask whether the defender's guns support 0605")
    assert (state.to_act, listed(state)) == (
        "damson",
        ["support 0605 with The Copper Pan", "support 0605 with no more guns"],
    )
    state = take(take(state, "support 0605 with The Copper Pan"), "support 0605 with no more guns")
    assert "6 against 4+6 = 10" in take(state, "roll for the attack on 0605", 5).findings[0].message


def test_a_displacement_follows_the_retreat_that_calls_for_it(tmp_path):
    orders = (
        "terrain 0506 sea\nterrain 0706 sea\nterrain 0507 sea\nat 0604 spoons\nat 0605 jars\nat 0606 sloes\n"
    )
    settings = "rules.stacking.limit = 1\nrules.combat.retreat.displace = true"
    state = position(tmp_path, settings, orders + "attack 0605 with spoons\nresolve 0605 5")
    assert listed(state) == ["retreat Jar Fusiliers to 0606"]
    state = take(state, "retreat Jar Fusiliers to 0606")
    assert listed(state) == ["displace Sloe Rifles to 0607", "displace Sloe Rifles to 0707"]
    assert take(state, "displace Sloe Rifles to 0607").to_act == "quince"
