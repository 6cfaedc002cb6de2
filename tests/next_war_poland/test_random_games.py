"""A few of the random games of Suwalki Gap; support.poland_player plays any number."""

from dataclasses import replace

import pytest
from support.casebook import faults
from support.poland_player import Player

from adjudicator.orders.reader import parse_orders
from adjudicator.referee.referee import Referee


@pytest.mark.parametrize("seed", [0, 3])
def test_an_honest_game_is_not_accused_whole_or_log_by_log(seed):
    player = Player(seed).play()
    referee = player.judged()
    assert faults(referee.rulings) == []
    assert "wins" in referee.result or "drawn" in referee.result
    assert {"move.legal", "combat.resolved", "result.carried-out"} <= {r.code for r in referee.rulings}
    orders = parse_orders(player.text, game=player.game)
    for play in orders.plays[1:]:
        alone = Referee(replace(play, whole=False), orders.options)
        alone.follow(play)
        assert faults(alone.rulings) == []


@pytest.mark.parametrize(
    "code", ["move.through-zoc", "retreat.wrong-distance", "support.out-of-range", "result.wrong"]
)
def test_a_planted_fault_is_found_alone_at_its_step(code):
    player = Player.game_with(code, 1000)
    assert faults(player.judged().rulings) == [(player.planted, code)]


@pytest.mark.parametrize(
    ("code", "seed"),
    [("supply.marker-missing", 16800), ("supply.marker-missing", 25600), ("retreat.blocked", 50600)],
    ids=["both sides cut off", "markers due late", "light infantry by a river"],
)
def test_the_player_plants_one_true_fault(code, seed):
    player = Player.game_with(code, seed)
    assert faults(player.judged().rulings) == [(player.planted, code)]
