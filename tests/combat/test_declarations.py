"""The module drops a declared attack as the phase button is pressed. The referee still knows what a roll is for."""

from dataclasses import replace

import pytest
from support.battlefields import folder_with

from adjudicator.orders.reader import parse_orders
from adjudicator.referee.referee import Referee
from adjudicator.table import events as ev
from wargame import load_game

ORDERS = """blank meadow
empty
turn 1 quince-movement
at 0604 zest toast
at 0605 wasps
attack 0605 with zest toast
next
roll 6
eliminate wasps"""


@pytest.mark.parametrize("piece", ["zest", "wasps"])
def test_an_attack_is_declared_before_the_button_and_rolled_from_a_menu_after_it(tmp_path, piece):
    (play,) = parse_orders(ORDERS, game=load_game(folder_with(tmp_path, ""))).plays
    *before, roll, loss = play.steps
    roll = replace(roll, events=(ev.Rolled((6,), ev.COMBAT, piece),))
    rulings = Referee([replace(play, steps=(*before, roll, loss))]).rulings
    assert {ruling.verdict for ruling in rulings} <= {"legal", "note"}
    assert "result.carried-out" in [ruling.code for ruling in rulings]
