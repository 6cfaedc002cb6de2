"""What chat says of an attack, in the real engine."""

from itertools import islice

import pytest
from support.battlefields import EVERY_BONUS, battlefield
from support.casebook import faults
from support.engine import needs_vassal, vassal
from support.odds_in_vassal import agrees, rolls_in, told
from support.round_trip import plays_in

from adjudicator.orders.reader import parse_orders
from adjudicator.referee.referee import Referee
from adjudicator.table import events as ev

pytestmark = [needs_vassal, pytest.mark.xdist_group("odds")]

UNSEEN = """
fresh = { of = "shift", add = 1, when = "attackers(militia !moved)" }
dug = { of = "defense", times = 2, when = "unit(marked:dug-in)" }
"""
DIGGING = """
[rules.markers]
digging = { marker = "dug-in", when = "unit(!moved)", until_it_moves = true }
"""
# 0605 is an orange grove.
POSITION = "turn 1 quince-combat\nempty\nat 0604 spoons\nat 0505 peelers\nat 0506 bakers\nat 0605 jars\nat 0608 pan\n"


@pytest.fixture(scope="module")
def player(tmp_path_factory):
    settings = EVERY_BONUS.replace("[rules.modifiers]", f"[rules.modifiers]{UNSEEN}")
    settings += DIGGING
    settings = settings.replace("[rules.combat]", '[rules.combat]\nsupport = "kite"')
    folder = tmp_path_factory.mktemp("odds")
    (folder / "counters.csv").write_text(
        "id,name,kind,unlimited,worn by\ndug-in,Dug In,marker,yes,unit\n", "utf-8"
    )
    with vassal(battlefield(folder, settings)) as player:
        yield player


def sitting(player, more=""):
    """Starts a log, and gives a function for what chat has said since."""
    player.start(parse_orders(POSITION + more, game=player.game).plays[0])
    player.begin_log()
    before = len(player.chat())
    return lambda: player.chat()[before:]


def resolved(player, tmp_path):
    """The referee's words for the log's one attack."""
    player.end_log(tmp_path / "1.vlog")
    rulings = Referee(plays_in(player.game, tmp_path / "1.vlog")).rulings
    assert faults(rulings) == []
    (message,) = (
        ruling.message for ruling in rulings if ruling.code in ("combat.resolved", "combat.unknown")
    )
    return message


def roll(player, die, *answers):
    player.ask("will-pick", *answers)
    player.ask("luck", die - 1)
    player.menu("Roll for the attack", "spoons")
    return [question for (question,) in player.ask("questions")]


def test_random_attacks_come_to_what_the_referee_says(player):
    rolls = (
        each
        for each in rolls_in(player.game)
        if "bakers" not in each[1].pieces and "grocers" not in each[1].pieces
    )
    for state, action in islice(rolls, 4):
        chat, _ = told(player, state, action)
        assert agrees(state, action, chat), chat


def test_attackers_and_aircraft_join_at_any_time_before_the_roll(player, tmp_path):
    chat = sitting(player, "at 0606 ladles")
    for unit in ("spoons", "peelers"):
        player.menu("Attack with this", unit)
        player.menu("Target this", "jars")
    player.do(ev.Moved("kite.1", player.game.world.places["0605"]))
    player.menu("Attack with this", "ladles")
    assert roll(player, 2, "Yes") == ["Do the pieces with a yellow frame join this attack?"]
    assert "Spoon Guards, Peelers and Royal Ladles against" in (message := resolved(player, tmp_path))
    said = chat()
    assert said[0] == "Attack on 0605: 6 against 4 is 1 to 1; 1 left for Orange grove: 1 to 2."
    assert said[-3].endswith(
        "= 15 against 4 is 3 to 1; 1 left for Orange grove, 1 right for Kite, 1 right for surrounding: 4 to 1."
    )
    assert said[-1] == "A roll of 2 gives DR: defender retreats."
    assert "4 to 1. A roll of 2 on the Combat Results gives DR" in message


def test_a_second_hex_and_the_defenders_gun(player, tmp_path):
    chat = sitting(player, "at 0705 sloes")
    player.menu("Attack with this", "spoons")
    player.menu("Target this", "jars")
    player.menu("Target this", "sloes")
    player.menu("Attack with this", "pan")
    player.menu("Target this", "jars")
    frames = {
        piece: player.ask("property", "Frame_Level", player.ids[piece])
        for piece in ("spoons", "jars", "sloes", "pan")
    }
    assert frames["spoons"] != frames["jars"] == frames["sloes"] == frames["pan"]
    assert roll(player, 6) == []
    assert chat()[-3].startswith("Attack on 0605 and 0705: 6 against ")
    assert chat()[-1] == "A roll of 6 gives BL: both lose a step."
    message = resolved(player, tmp_path)
    assert "in 0605 and 0705, supported by The Copper Pan" in message
    assert "gives BL" in message


@pytest.mark.parametrize(
    ("answers", "last"),
    [
        (["Yes"], "A roll of 3 gives DR: defender retreats."),
        (["No"], "A roll of 3 gives BL: both lose a step."),
        ([], "Roll for the attack on 0605: 3 <Quince player>"),
    ],
)
def test_what_the_table_does_not_show_is_confirmed_or_no_result_is_told(player, tmp_path, answers, last):
    """8 against 4, with a shift each way for the grove and for Together, is 2 to 1; Fresh makes it 3 to 1."""
    chat = sitting(player)
    player.do(ev.Attacked(player.game.world.places["0605"], ("spoons", "bakers")))
    assert chat()[0].endswith("To confirm: Fresh.")
    (question,) = roll(player, 3, *answers)
    assert question.startswith("Does Fresh apply?")
    assert chat()[-1] == last
    player.end_log(tmp_path / "1.vlog")


@pytest.mark.parametrize(
    ("marked", "answers", "odds"),
    [
        ("jars dug-in", ["Yes"], "6 against 8 (4, Dug) is"),
        ("jars dug-in", ["No"], "6 against 4 is"),
        ("spoons disrupted", ["Yes"], "3 (6, Wet) against 4 is"),
        ("spoons disrupted", ["No"], "6 against 4 is"),
        ("spoons dug-in", [], "6 against 4 is"),
    ],
)
def test_a_marker_that_may_have_lapsed_is_asked_about_where_it_counts(
    player, tmp_path, marked, answers, odds
):
    chat = sitting(player, f"mark {marked}")
    player.do(ev.Marked(*marked.split(), True), ev.Attacked(player.game.world.places["0605"], ("spoons",)))
    assert len(roll(player, 3, *answers)) == len(answers)
    assert odds in [line for line in chat() if line.startswith("Attack on")][-1]
    assert chat()[-1].startswith("A roll of 3 gives")
    player.end_log(tmp_path / "1.vlog")


def test_dice_from_a_server_have_their_result_too(player, tmp_path):
    chat = sitting(player)
    player.do(ev.Attacked(player.game.world.places["0605"], ("spoons",)))
    player.do(ev.Rolled((1,), ev.COMBAT, "spoons", outside=True))
    assert chat()[-1] == "A roll of 1 gives AE: attacker eliminated."
    player.end_log(tmp_path / "1.vlog")
