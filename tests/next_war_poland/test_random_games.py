"""A few random games; support.trials plays any number."""

import pytest
from support.random_play import play
from support.trials import accusations, honest_game, opening

from adjudicator.referee.referee import Referee


def test_a_game_is_played_to_its_end_by_the_listed_actions():
    turns = list(play(opening("next-war-poland", "suwalki-gap"), seed=0, patience=4))
    assert "wins" in turns[-1].after.result or "drawn" in turns[-1].after.result
    assert {"move", "combat-roll", "lose", "advance"} <= {turn.action.verb for turn in turns}
    assert not [finding for turn in turns for finding in turn.after.findings if finding.is_fault]


@pytest.mark.parametrize("scenario", ["suwalki-gap", "red-storm"])
def test_an_untidy_honest_turn_is_not_accused(scenario):
    plays, _ = honest_game(opening("next-war-poland", scenario), seed=0, turns=1)
    referee = Referee(plays)
    assert accusations(referee) == []
    assert "combat.resolved" in {ruling.code for ruling in referee.rulings}
