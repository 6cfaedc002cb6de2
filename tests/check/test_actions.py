"""`hexjudge actions`, and the same state through Python."""

import json
from pathlib import Path

import pytest

import adjudicator
from builder.newgame import STARTER
from wargame.errors import InputError

SAMPLES = Path(__file__).parents[2] / "source_data" / "visegrad" / "samples"
MOVING = (
    "game visegrad\nturn 2 russian-movement\nblank clear\nempty\nat 2016 ru-4-armored\nat 2020 pl-20-mech\n"
)


@pytest.fixture
def orders(tmp_path):
    def write(text):
        (tmp_path / "now.orders").write_text(text, "utf-8")
        return tmp_path / "now.orders"

    return write


def test_it_says_who_is_to_act_and_offers_only_his_units(hexjudge, orders):
    done = hexjudge("actions", orders(MOVING))
    assert done.returncode == 0
    assert done.stdout.splitlines() == [
        "The Russian player is to go on with Russian Movement of turn 2.",
        "  move Russian 4th Armored",
        "  end Russian Movement",
    ]


def test_as_json(hexjudge, orders):
    assert json.loads(hexjudge("actions", orders(MOVING), "--json").stdout) == {
        "to_act": "russian",
        "prompt": "The Russian player is to go on with Russian Movement of turn 2.",
        "actions": [
            {"verb": "move", "text": "move Russian 4th Armored", "pieces": ["ru-4-armored"], "place": None},
            {"verb": "end-phase", "text": "end Russian Movement", "pieces": [], "place": None},
        ],
    }


def test_a_long_list_is_cut_unless_all_is_asked_for(hexjudge, orders):
    path = orders("game visegrad\n")
    brief, whole = (hexjudge("actions", path, *flags).stdout.splitlines() for flags in ([], ["--all"]))
    listed = json.loads(hexjudge("actions", path, "--json").stdout)["actions"]
    assert [line.strip() for line in whole[1:]] == [action["text"] for action in listed]
    left_out = [int(line.split()[1]) for line in brief if line.endswith("(--all lists them)")]
    assert left_out and len(brief) - len(left_out) + sum(left_out) == len(whole)


def test_a_new_game_is_played_by_its_actions_and_no_state_changes():
    start = adjudicator.new_game(STARTER)
    (end_set_up,) = start.actions()
    moving = start.apply(end_set_up)
    assert (start.moment.turn, moving.moment, moving.to_act) == (0, (1, "quince-movement"), "quince")
    (spoons,) = (action for action in moving.actions() if action.piece == "spoons")
    step = next(action for action in moving.apply(spoons).actions() if action.place.id == "0504")
    assert (moving["spoons"].place.id, moving.apply(step)["spoons"].place.id) == ("0404", "0504")


def test_an_action_that_is_not_allowed_is_refused_with_the_reason(orders):
    state = adjudicator.state_after([orders(MOVING)])
    (move,) = (action for action in state.actions() if action.verb == "move")
    too_far = move._replace(place=state.world.places["2001"])
    assert state.why_not(too_far).code == "move.too-far"
    with pytest.raises(ValueError, match="Russian 4th Armored"):
        state.apply(too_far)


def test_an_unknown_scenario_is_refused():
    with pytest.raises(InputError, match=r"no scenario 'winter'\. It has: standard"):
        adjudicator.new_game("visegrad", "winter")


def test_the_state_after_a_log():
    state = adjudicator.state_after([SAMPLES / "clean-turn.vlog"])
    assert state.moment == (2, "administration")
    assert state.actions()
