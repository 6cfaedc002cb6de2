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


def test_correction_mode_that_is_left_on_accuses_nobody_and_hides_no_attack():
    lines = Player(0, turns=2).play().lines
    attacks = sum(line.startswith("resolve") for line in lines)
    for at in range(5, len(lines), len(lines) // 8):
        rulings = judge("\n".join([*lines[:at], "correction on", *lines[at:]])).rulings
        assert faults(rulings) == [], at
        assert sum(ruling.code == "combat.resolved" for ruling in rulings) == attacks > 0, at
