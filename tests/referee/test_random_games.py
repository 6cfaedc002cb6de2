import pytest
from support.casebook import faults, judge
from support.visegrad_player import Player


@pytest.mark.parametrize("seed", [0, 1])
def test_an_honest_game_is_played_out_with_no_fault(seed):
    referee = judge(Player(seed).play().text)
    assert faults(referee.rulings) == []
    assert "wins" in referee.result


@pytest.mark.parametrize(
    "code",
    [
        "move.through-zoc",
        "stacking.mixed",
        "retreat.into-zoc",
        "air.spent",
        "choice.changed",
        "setup.stacked",
    ],
)
def test_a_planted_fault_is_found_alone_at_its_step(code):
    player = Player.game_with(code)
    assert faults(judge(player.text).rulings) == [(player.planted, code)]
