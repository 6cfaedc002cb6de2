"""Every recipe in the manual, built into a module and played in the real engine. Those that agree share a game."""

import re

import pytest
from support.casebook import faults
from support.engine import needs_vassal, vassal
from support.recipes import COMBAT_RECIPES, RECIPES, cooked, cooked_for_combat
from support.round_trip import end_of, plays_in

from adjudicator.orders.reader import parse_orders
from adjudicator.referee.referee import Referee
from builder.engine.verify import verify

pytestmark = [needs_vassal, pytest.mark.xdist_group("recipes")]

UNSEEN_PAST = {"history.unknown", "condition.unknown"}
BY_CHANCE = (
    "Weather by a roll",
    "Bridges blown in the enemy's face",
    "Chit-pull",
    "Alternating impulses",
    "On a turn, a roll or a condition",
    "Demoralisation",
)
ALL_THE_REST = [recipe for recipe in RECIPES if recipe not in BY_CHANCE]


def played(player, log, orders):
    """The referee's codes for the engine's own log of these orders, and the table that it leaves.

    Chat must give each attack the referee's odds and result. Each question is answered with Yes.
    """
    (play,) = parse_orders(orders, game=player.game).plays
    before = len(player.chat())
    player.ask("will-pick", *["Yes"] * 4)
    player.perform([play], [log])
    (logged,) = plays_in(player.game, log)
    rulings, chat = Referee([logged]).rulings, player.chat()[before:]
    assert faults(rulings) == []
    assert {each.code for each in rulings if each.verdict == "unchecked"} <= UNSEEN_PAST
    rolls = [index for index, line in enumerate(chat) if line.startswith("Roll for the attack")]
    resolved = [each.message for each in rulings if each.code == "combat.resolved"]
    assert len(rolls) == len(resolved) == orders.count("resolve")
    for index, message in zip(rolls, resolved, strict=True):
        odds = [line for line in chat[:index] if line.startswith("Attack on")][-1]
        assert re.sub(r"( on the Duel|\.$)", "", odds.partition(": ")[2]) in message
        assert chat[index + 1].partition("gives")[2].rstrip(".") in message
    return {each.code for each in rulings}, end_of(logged)


def questions(player):
    return [question for (question,) in player.ask("questions")]


def faults_of_the_module(player):
    return [fault for check in verify(player.game, player.engine) for fault in check.faults]


def test_recipes_with_markers_trays_and_a_calendar(tmp_path):
    from_the_set_up = """move pips to 0805
        move skins to 0806
        next
        move spoons to tray-quince
        move teaspoons.1 teaspoons.2 to 0404
        mark crusts dug-in
        move peelers to 0603
        roll 3 for demolition on peelers
        place blown 0603
        move ladles to 0604
        move zest to 0606
        next 2
        move jars to 0705
        move pips to 0706
        next
        flip pips
        attack 0606 with pips
        resolve 0606 3
        phase 2 quince-movement
        move crumpets to 0204
        move quince-hq to 0505
        next
        attack 0705 with ladles
        move kite to 0705
        resolve 0705 3
        next
        move scones to 1105
        next 2
        move zest to 0406
        phase 3 quince-movement
        remove blown@1"""
    later = """turn 2 damson-movement
        empty
        at 0203 wasps
        at 0505 stones
        at 0605 damson-hq
        at 0506 bakers dug-in
        move wasps to market
        next
        attack 0506 with stones
        resolve 0506 3"""
    with vassal(cooked(tmp_path / "game", *ALL_THE_REST).game) as player:
        assert faults_of_the_module(player) == []
        codes, end = played(player, tmp_path / "1.vlog", from_the_set_up)
        assert codes >= {"breakdown.made", "bridge.changed", "marker.put", "untried.turned", "weather.set"}
        assert (end["weather-marker"].place.id, questions(player)) == ("weather.mud", [])
        _, end = played(player, tmp_path / "2.vlog", later)
        assert end["wasps"].place.id == "market"
        assert any(question.startswith("Does Dug In still count") for question in questions(player))


def test_recipes_with_rolls_chits_and_impulses(tmp_path):
    orders = """turn 2 quince-movement
        at 0603 peelers
        roll 5 for weather
        roll 6 for diplomacy
        move limes to 0103
        move crumpets to 0204
        place blown-ne 0603
        phase 2 activation
        move quince-horse to drawn
        reveal quince-horse
        move zest to 0507
        next 2
        move nightfall to drawn
        reveal nightfall
        phase 2 impulse
        move spoons to 0505
        next
        move prunes to 0604"""
    with vassal(cooked(tmp_path / "game", *BY_CHANCE).game) as player:
        assert faults_of_the_module(player) == []
        codes, _ = played(player, tmp_path / "1.vlog", orders)
        assert codes >= {"weather.set", "event.happened", "bridge.changed", "activation.drawn"}


def test_combat_recipes(tmp_path):
    orders = """turn 1 quince-movement
        empty
        at 0505 zest
        at 0606 grocers
        at 0401 spoons duke
        at 0501 sloes
        at 0502 jars
        at 0301 kettle
        at 0108 toast
        at 0109 wasps
        move zest to 0506
        attack 0606 with zest
        resolve 0606 6
        next
        attack 0501 0502 with spoons kettle
        resolve 0501 6
        attack 0109 with toast
        declare duel
        resolve 0109 5
        mark wasps disrupted"""
    whole_division = """turn 1 quince-combat
        empty
        at 0506 spoons ladles earl
        at 0606 stones
        attack 0606 with spoons ladles
        resolve 0606 3"""
    with vassal(cooked_for_combat(tmp_path, *COMBAT_RECIPES).game) as player:
        assert faults_of_the_module(player) == []
        _, end = played(player, tmp_path / "1.vlog", orders)
        assert end["wasps"].marks == {"disrupted"}
        played(player, tmp_path / "2.vlog", whole_division)
        assert "12 (6, Whole division)+10 (5, Whole division)" in "".join(player.chat())
        assert questions(player) == []
