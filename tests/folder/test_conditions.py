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


SETTINGS = """
[sequence.phases.dawn]
modes = ["rial"]
[sequence.rounds.day]
phases = ["quince-movement", "damson-movement"]
times = 3
[actions.talk]
[rules.movement.modes.rail]
along = ["river"]
[rules.exits.off]
box = "0101"
[rules.weather]
kinds = { fair = {}, mud = { turns = "soon" } }
chart = "combat"
roll = "talk"
marker = "game-turn"
[rules.events.thaw]
roll = "talk"
[rules.terrain_changes.ice]
when = "weather(frost)"
becomes = { bog = "" }
[rules.victory.scores.more]
per = "points(quince)"
[rules.modifiers.half]
of = "shift"
times = "1/2"
[rules.command]
leaders = "kettle"
[rules.attrition]
on = "5+"
[rules.bridges]
over = ["river"]
marker = "game-turn"
"""
SAID = {
    "sequence.phases.dawn.modes": 'Did you mean "rail"?',
    "sequence.rounds.day.phases": "must follow one another",
    "rules.movement.modes.rail.along": "a route is wanted",
    "rules.exits.off.box": "a box of their own",
    "rules.weather.kinds.mud.turns": '"soon" is no turn',
    "rules.weather.roll": "rolls no dice",
    "rules.weather.marker": "No track has a space for each kind",
    "1 to 2": 'There is no weather "AE"',
    "rules.events.thaw": "needs roll, on and phase",
    "rules.terrain_changes.ice.when": 'There is no weather "frost"',
    "rules.terrain_changes.ice.becomes.bog": "Ground cannot become nothing",
    "rules.victory.scores.more": "cannot depend on the points",
    "rules.modifiers.half": "takes only add",
    "rules.command.radius": "The Great Kettle has no radius",
    "rules.attrition.roll": "needs both its action and the rolls",
    "rules.attrition": 'No phase has "attrition"',
    "rules.bridges.marker": "unlimited",
}


def test_slips_in_the_settings_of_each_mechanic(tmp_path):
    append(starter_game(tmp_path / "game") / "game.toml", SETTINGS)
    said = [(fault.column, fault.message) for fault in examine(tmp_path / "game").faults]
    assert [
        key for key, words in SAID.items() if not any(key == at and words in text for at, text in said)
    ] == []


IDLE_RULES = """
[rules.restrictions]
grounded = { forbids = ["attack"], when = "unit(kite) turn(3)" }
toll = { forbids = ["enter"], when = "across(span)" }
toll-on-the-road = { forbids = ["enter"], when = "across(span) along(road)" }
slip = { forbids = ["enter"], when = "into(in-zoc)" }
[rules.combat.advance]
by = "unit !reduced"
"""


def test_a_rule_that_could_never_apply_is_told_with_its_cure(tmp_path):
    folder = starter_game(tmp_path / "game")
    append(folder / "game.toml", IDLE_RULES)
    append(folder / "counters.csv", "kite,Kite,support,quince,Kite,fighter\n")
    append(folder / "setup.csv", ",kite,,\n")
    append(folder / "terrain.csv", "span,Span,hexside,bridge,0\n")
    append(folder / "hexsides.csv", "0204,0304,span\n")
    said = {fault.column: fault.message for fault in examine(folder).faults}
    assert 'forbids = ["support"]' in said.pop("rules.restrictions.grounded.when")
    assert "across(span) along(road)" in said.pop("rules.restrictions.toll.when")
    assert "write into-zoc" in said.pop("rules.restrictions.slip.when")
    assert 'Only a condition can ask for "reduced"' in said.pop("rules.combat.advance.by")
    assert said == {}
