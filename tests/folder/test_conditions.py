"""What `check` says of a slip in a condition, and how the player aid words one."""

import pytest
from support.games import append, starter_game

from wargame import load_game
from wargame.condition_words import condition_words
from wargame.conditions import WORDS, parse
from wargame.folder.examine import examine

SLIPS = {
    "movement cavalry": "Did you mean unit(cavalry)?",
    "movement turn:3": "Did you mean turn(3)?",
    "movement trun(3)": "Did you mean turn, as in",
    "movement turn(9)": "There is no turn 9: the game has 6.",
    "movement turn(5-3)": '"5-3" is no turn.',
    "movement turn(3": "Its brackets do not pair up.",
    "movement (turn(3), turn(4)) in(bog)": "none lie inside another",
    "movement turn >= 3": "Write turn like this: turn(3-5).",
    "movement unit(cavalery)": 'Did you mean "cavalry"?',
    "movement unit(marked:out-of-suply)": 'Did you mean "out-of-supply"?',
    "movement in(Hills)": 'Spell it "hills" here.',
    "movement into(hills)": "no hex is entered or attacked here",
    "movement unit(cavalry) > 2": "unit is not a number",
    "movement count(unit) > many": "Compare count with a number",
    "movement distance(unit)": "Compare a distance with a number",
    "movement held(town)": "Say which places, and whose",
    "movement __import__('os')": 'There is no test "__import__"',
    "shift unit(cavalry)": "no one unit is in question here",
    "cost across(road)": "of the kind route, and a hexside is wanted",
}


def test_each_slip_is_explained_at_its_setting(tmp_path):
    folder = starter_game(tmp_path / "game")
    for number, slip in enumerate(SLIPS):
        of, when = slip.split(" ", 1)
        append(folder / "game.toml", f'[rules.modifiers.m{number}]\nof = "{of}"\nadd = 1\nwhen = "{when}"')
    said = {fault.column: fault.message for fault in examine(folder).faults}
    assert len(said) == len(SLIPS)
    for number, words in enumerate(SLIPS.values()):
        assert words in said[f"rules.modifiers.m{number}.when"]


def test_a_condition_may_be_typed_in_words():
    assert parse("Turn (3) and not unit(a, b) or count(x) ≥ 2") == parse("turn(3) !unit(a, b), count(x)>=2")


@pytest.mark.parametrize("word", WORDS)
def test_each_example_reads(word):
    assert parse(WORDS[word].example)[0][0].word == word


def test_words_for_the_player_aid(tmp_path):
    game = load_game(starter_game(tmp_path / "game"))
    text = "turn(2-3, 6+) unit(quince !cavalry) !into(grove, bog), !held(town by damson) >= 2"
    assert condition_words(game, text) == (
        "on turns 2–3, 6 and later, for Quince units other than cavalry, not into Orange grove or Bog; "
        "or the Damson side holds less than 2 of Town"
    )
