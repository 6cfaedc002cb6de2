"""Three games of two honest turns, model-played from the rulebook, with many actions declared only in chat."""

from pathlib import Path

import pytest
from support.casebook import faults, judge

TURNS = Path(__file__).with_name("chatty-turns.orders").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "communist", "rebel"),
    [
        ("chatty-turns", (51, 42), (48, 44)),
        ("second-chatty-turns", (48, 39), (48, 46)),
        ("third-chatty-turns", (47, 45), (48, 48)),
    ],
)
def test_everything_is_followed_to_the_players_own_score(name, communist, rebel):
    rulings = judge(Path(__file__).with_name(f"{name}.orders").read_text("utf-8")).rulings
    assert [r.message for r in rulings if r.verdict in ("illegal", "unchecked")] == []
    tallies = [r.message.partition(":")[0] for r in rulings if r.code == "mhp.tally"]
    assert sorted(tallies) == [
        f"The {side} end turn {turn} with {points}"
        for side, scores in (("Communists", communist), ("Rebels", rebel))
        for turn, points in enumerate(scores, 1)
    ]


@pytest.mark.parametrize(
    ("right", "wrong", "until", "code"),
    [
        # A 5 at 4:1 is no effect, and the next die is for the air corps.
        ("roll 4\nflip jinan", "roll 5\nflip jinan", "say nobody home", "result.wrong"),
        ("roll 1 3\nmove army-41", "roll 1 2\nmove army-41", "say 41st tries", "move.too-far"),
        ("move air-5 to turn.6", "move air-5 to turn.4", "say And there goes", "recycle.wrong-turn"),
    ],
)
def test_no_other_use_of_the_dice_hides_a_mistake(right, wrong, until, code):
    played = TURNS.partition(until)[0]
    assert played.count(right) == 1
    assert [found for _, found in faults(judge(played.replace(right, wrong)).rulings)] == [code]
