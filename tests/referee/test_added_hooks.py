"""Another package's rules inside the engine: the manual's example, and the hooks that it leaves out."""

import re
import sys
import tomllib
from pathlib import Path

import pytest
from support.casebook import faults, judge
from support.games import append, starter_game
from support.random_play import play, start
from support.scrambler import Scrambler

from adjudicator.referee.referee import Referee
from wargame import load_game
from wargame.errors import InputError

PAGE = (Path(__file__).parents[2] / "docs" / "rulesets.md").read_text("utf-8")
EXAMPLE, PROJECT, SETTINGS, ORDERS = re.findall(r"^```\w+\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
OTHERS = """
from adjudicator.ruleset import Deed, Quantity, eliminate, flip, happen, may_attack, put, win


class Ruts(Rule):
    modifies = ("cost", "stacking")

    def modify(self, table, number: Quantity):
        if number.what == "cost" and number.target == "0602":
            yield change("ruts", times=3)
        if number.what == "stacking" and number.place == "0101":
            yield change("cramped", add=-1)

    def waive(self, table, deed: Deed, code):
        return code in ("stacking.over-limit", "move.too-far") and deed.place == "0109"

    def allow(self, table, unit):
        if unit.id == "kettle":
            yield may_attack(table.places(f"{unit.place}~3") if unit.place else ())


class Levy(Procedure):
    action = "levy"
    required = True
    once = True

    def choices(self, table):
        if table.holds("turn(3) phase(quince-movement)"):
            yield from (choice(amount=amount) for amount in (1, 2))

    def resolve(self, table, deed):
        yield happen("levied")
        yield put(table.pieces("game-turn", "space")[0], f"turn.{deed.amount}")

    def phase_began(self, table):
        if table.turn == 5:
            yield from (flip(unit) if unit.id == "spoons" else eliminate(unit) for unit in table.units())
            yield win("damson", "the jam has set")


RULES += [Ruts, Levy]
"""
MORE_SETTINGS = "[actions.levy]\nask = 'How many?'\n[rules.events.levied]"
FIELD = "blank meadow\nempty\n"


@pytest.fixture
def game_with(tmp_path, monkeypatch):
    def install(source="", settings=""):
        ((name, offer),) = tomllib.loads(PROJECT)["project"]["entry-points"]["hexwright.rulesets"].items()
        (tmp_path / "marmalade_rules.py").write_text(EXAMPLE + source, "utf-8")
        (info := tmp_path / "marmalade-1.dist-info").mkdir()
        (info / "METADATA").write_text("Name: marmalade\nVersion: 1\n", "utf-8")
        (info / "entry_points.txt").write_text(f"[hexwright.rulesets]\n{name} = {offer}\n", "utf-8")
        monkeypatch.syspath_prepend(tmp_path)
        append(starter_game(tmp_path / "game") / "game.toml", SETTINGS + settings)
        return load_game(tmp_path / "game")

    yield install
    sys.modules.pop("marmalade_rules", None)


def said(referee):
    return " ".join(ruling.message for ruling in referee.rulings)


def listed(referee):
    return [referee.state.words(action) for action in referee.state.actions()]


def test_the_manuals_orders(game_with):
    referee = judge(ORDERS.replace("game .\n", ""), game_with())
    assert faults(referee.rulings) == []
    assert "0204 to 0109: by barge [10.1]" in said(referee)
    assert "boils over with a 6 [10.4]" in said(referee)
    assert referee.state["jars"].reduced


def test_an_allowed_move_is_listed_and_is_the_whole_move(game_with):
    game, orders = (
        game_with(),
        "turn 2 quince-movement\nterrain 0109 meadow town\nat 0109 peelers\nat 0204 bakers\n",
    )
    assert "move Bakers' Militia by barge" in listed(judge(orders, game))
    assert [code for _, code in faults(judge(orders + "move bakers 0109 0209", game).rulings)] == [
        "move.too-far"
    ]


def test_a_number_is_changed_by_what_is_remembered(game_with):
    game, fight = game_with(), "attack 0602 with spoons\nresolve 0602 3\n"
    orders = f"{FIELD}turn 2 quince-combat\nat 0601 spoons\nat 0602 jars\n"
    orders += "terrain 0601 meadow capital\nregions 0601 quince\n"
    assert "7 (6, veteran) against" in said(
        judge(f"{orders}{fight}mark jars out-of-supply\nphase 3 quince-combat\n{fight}", game)
    )
    assert "combat.unknown" in [
        each.code for each in judge(f"{orders}history unknown\n{fight}", game).rulings
    ]


def test_what_is_forbidden_is_a_fault_and_is_not_listed(game_with):
    game, orders = game_with(), FIELD + "turn {} quince-combat\nat 0601 spoons\nat 0602 pan\n"
    assert listed(judge(orders.format(1), game)) == ["end Quince Combat"]
    assert "attack 0602 with Spoon Guards" in listed(judge(orders.format(2), game))
    fought = judge(orders.format(1) + "attack 0602 with spoons\nresolve 0602 1", game)
    assert faults(fought.rulings) == [(7, "truce.broken")]


@pytest.mark.parametrize(
    ("orders", "code"),
    [
        ("roll 1 for boil on kettle\nroll 6 for boil on kettle", "action.not-allowed"),
        ("roll 6 for boil on kettle\nnext\nlog\nmove jars 0609\nnext", "ruleset.not-carried-out"),
    ],
)
def test_a_procedure_is_held_to(game_with, orders, code):
    referee = judge(f"{FIELD}turn 2 quince-combat\nat 0605 kettle\nat 0606 jars\n{orders}", game_with())
    assert code in [code for _, code in faults(referee.rulings)]


def test_a_game_played_by_its_actions_passes_the_referee(game_with):
    state = start(game_with(OTHERS, MORE_SETTINGS))
    turns = list(play(state, 1, last_turn=3, patience=4))
    assert {"procedure", "allowed-move"} <= {turn.action.verb for turn in turns}
    assert faults(Referee(Scrambler(state, 0, ()).follow(turns).plays()).rulings) == []


@pytest.mark.parametrize(
    ("orders", "found", "words"),
    [
        ("turn 2 quince-movement\nat 0601 spoons\nmove spoons 0602", [], "3 of 4 MP"),
        (
            "turn 2 quince-movement\nat 0101 zest\nat 0102 spoons\nmove spoons 0101\nnext",
            ["stacking.over-limit"],
            "cramped",
        ),
        (
            "turn 2 quince-movement\nat 0109 zest toast\nat 0101 spoons\nmove spoons 0109\nnext",
            [],
            "0101 to 0109",
        ),
        (
            "turn 2 quince-combat\nat 0601 kettle\nat 0604 jars\nattack 0604 with kettle\nresolve 0604 3",
            [],
            "gives NE",
        ),
        (
            "turn 2 quince-combat\nat 0601 kettle\nat 0605 jars\nattack 0605 with kettle\nresolve 0605 3",
            ["combat.not-adjacent"],
            "",
        ),
        ("turn 3 quince-movement\ndeclare levy 2\nmove game-turn turn.2\nnext", [], "Levied"),
        ("turn 3 quince-movement\nnext", ["action.not-done"], "Levy had to be done"),
        ("turn 4 damson-combat\nat 0601 spoons\nnext", [], "Damson player wins: the jam has set"),
    ],
    ids=["cost", "stacking", "waived", "reach", "out of reach", "amount", "required", "win"],
)
def test_the_other_hooks(game_with, orders, found, words):
    referee = judge(FIELD + orders, game_with(OTHERS, MORE_SETTINGS))
    assert [code for _, code in faults(referee.rulings)] == found
    assert words in said(referee)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("Barges.allow = lambda *_: 1 / 0", "failed in Barges.allow .ZeroDivisionError"),
        ("Barges.allow = lambda *_: ['0604']", "must yield may_move"),
        ("Veterans.modifies = []", "Veterans.modifies must name"),
        ("Veterans.modifies = ['atack']", 'Did you mean "attack"'),
        ("Boiling.action = 'simmer'", "no action 'simmer'"),
    ],
)
def test_a_slip_in_a_rule_is_named(game_with, source, words):
    with pytest.raises(InputError, match=words):
        judge("turn 2 quince-movement\nmove spoons 0403", game_with(source))
