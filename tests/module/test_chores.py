"""One-click chores in the real engine, and the referee following them."""

import pytest
from support.engine import needs_vassal, vassal
from support.games import append, starter_game
from support.round_trip import end_of, plays_in

import adjudicator
from adjudicator.orders.reader import parse_orders
from adjudicator.table import events as ev
from wargame import load_game
from wargame.errors import InputError
from wargame.sequence import Moment


def begin(player, orders=""):
    (play,) = parse_orders(orders or "say hello", game=player.game).plays
    player.start(play)
    player.begin_log()
    return play


def carry_on(player, orders):
    """From wherever the buttons have left the pieces."""
    for step in parse_orders(orders, game=player.game).plays[0].steps:
        player.do(*step.events)


def verdicts(*logs):
    return [(ruling.verdict, ruling.code) for ruling in adjudicator.check(logs)]


@needs_vassal
@pytest.mark.xdist_group("dragon")
def test_red_dragon_is_dealt_and_paid_for(tmp_path):
    first, second = tmp_path / "1.vlog", tmp_path / "2.vlog"
    with vassal(load_game("red-dragon-falling")) as player:
        game = player.game
        begin(player)
        carry_on(player, "move taiwan-6 to 2718\nmove taiwan-8 to 2719\nmove taiwan-10 to 2620")
        carry_on(player, "move shanghai to 2813\nflip shanghai")
        player.ask("button", "Deal the set-up")
        carry_on(
            player, "roll 3 for monsoon on monsoon\nmove monsoon to turn.3\nmove rebel-capital to 2813\nnext"
        )
        player.end_log(first)
        assert verdicts(first) == [("legal", "monsoon.rolled"), ("legal", "setup.legal")]

        player.open(first)
        player.begin_log()
        player.do(ev.Declared("communist-bid", amount=3), ev.Declared("rebel-bid", amount=14))
        player.ask("button", "Communists pay 3")
        player.ask("button", "Rebels pay 14")
        player.do(ev.Declared("taiwan", amount=2))
        player.ask("button", "Rebels pay 2")
        player.do(ev.Rolled((6,), "taiwan-roll"), ev.Rolled((6,), "taiwan-roll"))
        player.end_log(second)
        # A price that has been paid by hand is not asked again.
        player.do(ev.Declared("subvert", "shanghai", 4))
        assert player.ask("property", "Price") == [["4"]]
        player.menu("Down one", "communist-mhp")
        player.ask("button", "Communists pay 1")
        assert player.where()[player.ids["communist-mhp"]][2].endswith(" 46")
    end = end_of(plays_in(game, second)[0])
    assert (end["communist-mhp"].place.id, end["rebel-mhp"].place.id) == ("mhp.48", "mhp.35")
    assert {verdict for verdict, _ in verdicts(first, second)} == {"legal"}


@needs_vassal
@pytest.mark.xdist_group("visegrad")
def test_visegrad_s_aircraft_fly_home_and_are_readied(tmp_path):
    orders = """turn 2 russian-combat
        empty
        at 2017 ru-4-armored ru-6-armored
        at 2018 pl-20-mech
        at russian-air ru-cas.1 ru-cas.2
        at allied-air v4-cas.1 back
        at dead-allied v4-cas.2 back
        attack 2018 with ru-4-armored ru-6-armored
        move ru-cas.1 to 2018
        resolve 2018 6
        flip pl-20-mech
        move pl-20-mech to 2019"""
    with vassal(load_game("visegrad")) as player:
        for step in begin(player, orders).steps:
            player.do(*step.events)
        player.ask("button", "Fly home")
        player.do(ev.Phased(Moment(3, "administration")))
        player.ask("button", "Ready aircraft")
        player.end_log(tmp_path / "1.vlog")
        assert "Ready aircraft." in player.chat()
    steps = [set(step.events) for step in plays_in(player.game, tmp_path / "1.vlog")[0].steps]
    assert {
        ev.Moved("ru-cas.1", player.game.world.places["russian-air"]),
        ev.Flipped("ru-cas.1", True),
    } in steps
    assert steps[-1] == {ev.Flipped("ru-cas.1", False), ev.Flipped("v4-cas.1", False)}
    found = verdicts(tmp_path / "1.vlog")
    assert ("legal", "combat.resolved") in found
    assert {code for verdict, code in found if verdict != "legal"} <= {"history.unknown", "result.chosen-for"}


@pytest.mark.parametrize(
    ("chore", "cause"),
    [
        ('{ pay = "spoons" }', "not set up on a track"),
        ('{ pieces = "unit" }', "with to or face"),
        ("{ deal = { 0101 = [] } }", "should be a cup"),
        ('{ pieces = "unit", bases = { 0101 = [] } }', "should be a box"),
        ("{}", "just one of"),
    ],
)
def test_a_chore_that_cannot_be_done_is_named(tmp_path, chore, cause):
    append(starter_game(tmp_path / "game") / "game.toml", f"\n[chores]\ntidy = {chore}")
    with pytest.raises(InputError, match=cause):
        load_game(tmp_path / "game")


@needs_vassal
@pytest.mark.xdist_group("poland")
def test_poland_s_aircraft_go_back_to_the_base_that_they_flew_from(tmp_path):
    orders = """scenario strategic-surprise
        turn 2 initiative
        empty
        at 4514 pl-15-16
        at 4513 pl-9-16
        at russia-ready ru-su-24-a.1 ru-su-25-a.1 ru-su-35.1
        at belarus-ready ru-su-24-a.2
        at nato-flown uk-typhoon-a
        at poland-flown pl-f-16-a
        at usa-recovery af-b-2a.1
        mark uk-typhoon-a aborted
        move ru-su-35.1 air-superiority-box
        move ru-su-24-a.1 4514
        move ru-su-24-a.2 4614
        move ru-su-24-a.2 4513
        declare mission on ru-su-24-a.1
        declare aim on pl-15-16
        declare mission on ru-su-24-a.2
        declare aim on pl-9-16
        roll 9 for detect on ru-su-24-a.1
        roll 9 for hit on ru-su-24-a.1
        roll 9 for detect on ru-su-24-a.2
        roll 9 for hit on ru-su-24-a.2"""
    with vassal(load_game("next-war-poland")) as player:

        def boxes():
            where = player.where()
            return {piece: where[id_][2] for piece, id_ in player.ids.items() if id_ in where}

        for step in begin(player, orders).steps:
            player.do(*step.events)
        flying = boxes()
        player.ask("button", "Fly home")
        flown = boxes()
        assert flown == flying | {"ru-su-24-a.1": "Russia: Flown", "ru-su-24-a.2": "Belarus: Flown"}
        player.do(ev.Phased(Moment(2, "reorganization")))
        flown = boxes()
        player.ask("button", "Ready the aircraft")
        # The aborted Typhoon and the bomber in Recovery wait for their rolls.
        assert boxes() == flown | {
            "ru-su-24-a.1": "Russia: Ready",
            "ru-su-24-a.2": "Belarus: Ready",
            "ru-su-35.1": "Russia: Ready",
            "pl-f-16-a": "Poland: Ready",
        }
        player.do(ev.Rolled((0,), "maintenance", "af-b-2a.1"))
        player.menu("Ready the aircraft", "af-b-2a.1")
        assert boxes()["af-b-2a.1"] == "USA: Ready"
        player.end_log(tmp_path / "1.vlog")
    found = verdicts(tmp_path / "1.vlog")
    assert ("legal", "air.maintained") in found
    doubts = {code for verdict, code in found if verdict in ("illegal", "unchecked")}
    assert doubts <= {"history.unknown", "weather.unknown"}
