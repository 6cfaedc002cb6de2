"""Each recipe in the manual is added to the starter game, which must then check clean, print, and play."""

from functools import cache

import pytest
from support.random_play import play, start
from support.recipes import RECIPES, cooked
from support.scrambler import Scrambler

from adjudicator.referee.referee import Referee
from builder.art.aids import AIDS
from builder.art.counters import CounterArt
from builder.art.tables import Tables
from builder.newgame import STARTER
from wargame import load_game


@cache
def plain():
    return load_game(STARTER)


def aids_of(game):
    return [[block.height for block in make(game, Tables(190, 3))] for make in AIDS.values()]


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipe_checks_clean_prints_and_plays(recipe, tmp_path):
    found = cooked(tmp_path / "game", recipe)
    assert list(map(str, found.faults)) == []
    assert found.game.fingerprint != plain().fingerprint
    assert aids_of(found.game) != aids_of(plain())
    state = start(found.game)
    turns = list(play(state, 0, patience=2))
    assert turns[-1].after.result
    referee = Referee(Scrambler(state, 0, ()).follow(turns).plays())
    assert [each.message for each in referee.rulings if each.verdict in ("illegal", "unchecked")] == []
    assert referee.state.result == turns[-1].after.result


def test_untried_units_cannot_be_told_apart(tmp_path):
    game = cooked(tmp_path / "game", "Untried units").game
    untried = [game.counters[id_] for id_ in ("pips", "skins", "stalks")]
    art = CounterArt(game)
    assert len({art.paint(each, back=True).drawing.svg() for each in untried}) == 1
    for side in game.sides:
        seen = [start(game).view(side)[each.id] for each in untried]
        assert {(piece.name, piece.flipped().number("attack")) for piece in seen} == {("Untried infantry", 0)}


def test_a_report_does_not_say_which_untried_unit_moved(hexjudge, tmp_path):
    cooked(tmp_path / "game", "Untried units")
    orders = tmp_path / "game" / "turn.orders"
    orders.write_text("game .\nturn 1 damson-movement\nat 0806 skins back\nmove skins 0907\n", "utf-8")
    for command in ("check", "actions"):
        said = hexjudge(command, str(orders), "--json").stdout
        assert "Untried infantry" in said
        assert "skins" not in said.lower()
