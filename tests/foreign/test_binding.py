"""The ways in which a folder can say how a module shows phases, attacks and rolls."""

from dataclasses import fields
from pathlib import Path

import pytest
from support import made_modules as made
from support.made_logs import Table
from support.skirmish import write_skirmish

from adjudicator.foreign.plays import read_plays
from adjudicator.history.sequence import read_history
from adjudicator.table import events as ev
from vassal_io.module import Module
from wargame import load_game
from wargame.binding import Binding, BoundBoard
from wargame.errors import InputError

RULES = """
actions.rally = { on = "unit", dice = 1 }
rules.combat = { table = "combat", results.NE.name = "No effect" }
"""
BINDING = """
pieces.foot = ["Infantry", "Infantry (weak)"]
back = ["Flip", "name=Infantry (weak)"]
"""
COUNTERS = """id,name,kind,nation,combat,movement,back combat,count,unlimited
foot,Foot,unit,red,2,3,1,2,
horse,Horse,unit,red,3,5,1,,
guard,Guard,unit,blue,2,3,1,,
swords,Swords,marker,,,,,,yes
arrow,Arrow,marker,,,,,,yes
dragon,Dragon,unit,,9,9,,,
clock,Clock,marker,,,,,,
"""
TRACK = made.zone(
    "Turn",
    [(400, 0), (600, 50)],
    made.square_grid({"hOff": -7, "locationFormat": "$column$"}),
    locationFormat="Turn $gridLocation$",
)
MODULE = made.module_bytes(
    made.map_("Main", [made.board("Field", made.zoned(made.hex_grid({}), TRACK))]),
    made.map_("Pile", [made.board("Pile")]),
    made.tracker("Red move", "Battle", "Blue move"),
    made.dice("1d6"),
    made.dice("2d6", count=2),
)


@pytest.fixture
def table():
    return Table(
        {
            "Infantry#1": "0202",
            "Infantry#2": "0202",
            "Horse": "0304",
            "Guard": "0303",
            "Clock": ("Main", 425, 25),
        }
    )


@pytest.fixture
def read(tmp_path):
    def run(table, binding=""):
        write_skirmish(tmp_path, COUNTERS, RULES, BINDING + binding)
        history = read_history([table.write(tmp_path / "1.vlog")])
        [play], rulings, _ = read_plays(load_game(tmp_path), Module(tmp_path / "made.vmod", MODULE), history)
        return [
            told(event) for step in play.steps for event in step.events if not isinstance(event, ev.Said)
        ], rulings

    return run


def told(event):
    match event:
        case ev.Moved(piece, to):
            return f"{piece} to {to and to.id}"
        case ev.Attacked(target, attackers):
            return f"attack {target.id} with {' '.join(sorted(attackers))}"
        case ev.Cancelled(target):
            return f"cancel {target.id}"
        case ev.Rolled(dice, purpose):
            return f"roll {sum(dice)} for {purpose or 'nothing'}"
        case ev.Phased(moment):
            return f"turn {moment.turn} {moment.phase}"
        case ev.Flipped(piece):
            return f"flip {piece}"
    return type(event).__name__


def test_moves_flips_and_both_kinds_of_elimination(read, table):
    table.move("Infantry#2", "0203").flip("Horse").move("Horse", ("Pile", 5, 5)).move(
        "Horse", ("Pile", 90, 5)
    ).delete("Guard")
    assert read(table) == (["foot.2 to 0203", "flip horse", "horse to dead-red", "guard to dead-blue"], [])


def test_a_piece_that_is_replaced_by_its_weak_self_has_flipped(read, table):
    table.delete("Infantry#2").add("Infantry (weak)", "0202")
    table.steps[:] = [table.steps[0] + table.steps[1]]
    assert read(table)[0] == ["flip foot.2"]


def test_phases_by_tracker_by_marker_and_in_chat(read, table):
    table.phase(1, 1).say("Phase  blue move").say("phase red move").move("Clock", ("Main", 525, 25)).say(
        "turn 4"
    ).say("turn 9 soon")
    assert read(table, 'phases.red-fight = "Battle"\nturn_marker = "clock"')[0] == [
        "turn 1 red-fight",
        "turn 1 blue-move",
        "turn 2 red-move",
        "clock to None",
        "turn 3 red-move",
        "turn 4 red-move",
    ]


def test_an_attack_in_chat_names_hexes_or_units_and_takes_the_next_fitting_roll(read, table):
    table.say("Attack 0303 with 0202, horse.").roll("3,4", "2d6").roll(5).roll(6).say(
        "attack 303 with 0304"
    ).say("cancel 0303")
    assert read(table)[0] == [
        "attack 0303 with foot.1 foot.2 horse",
        "roll 7 for nothing",
        "roll 5 for combat",
        "roll 6 for nothing",
        "attack 0303 with horse",
        "cancel 0303",
    ]


def test_an_attack_by_marker_is_by_all_who_are_next_to_it_unless_some_are_marked(read, table):
    table.add("Swords", "0303").add("Arrow", "0304").roll(2).delete("Swords")
    assert read(table, 'attack_marker = "swords"\nattacker_marker = "arrow"')[0] == [
        "Added",
        "attack 0303 with foot.1 foot.2 horse",
        "Added",
        "attack 0303 with horse",
        "roll 2 for combat",
        "Removed",
    ]


def test_a_roll_that_could_be_for_either_of_two_attacks_is_given_to_neither(read, table):
    table.say("attack 0303 with 0202").say("attack 0304 with guard").roll(5)
    assert read(table)[0][-1] == "roll 5 for nothing"


def test_an_action_in_chat_takes_the_next_roll(read, table):
    assert read(table.say("rally horse").roll(4), 'actions.rally = "rally {piece}"')[0] == [
        "roll 4 for rally"
    ]


def test_what_cannot_be_read_is_unchecked(read, table):
    table.say("attack 0303 with 0505").say("attack 9999 with 0202").say("attack them with vigour").add(
        "Dragon", "0101"
    ).add("Note", "0101")
    events, rulings = read(table, 'ignore = "Note"')
    assert events == []
    assert [(ruling.step, ruling.verdict, ruling.code) for ruling in rulings] == [
        (1, "unchecked", "binding.unread"),
        (2, "unchecked", "binding.unread"),
        (0, "unchecked", "binding.unknown-piece"),
    ]
    assert "no unit in 0505" in rulings[0].message and "over: Dragon." in rulings[2].message


def test_anchors_place_hexes_whatever_the_module_calls_them(read, table):
    anchors = f"0303 = {list(made.centre('0101'))}, 0707 = {list(made.centre('0505'))}"
    assert read(table.move("Horse", "0405"), f'boards.field = {{ map = "Main", anchors = {{ {anchors} }} }}')[
        0
    ] == ["horse to 0607"]


@pytest.mark.parametrize(
    ("binding", "cause"),
    [
        ('boards.field.map = "Europe"', "names the map Europe, but made.vmod has only Main, Pile"),
        ('boards.field = { map = "Main", anchors.0101 = [1, 1] }', "needs two of its hexes"),
        ('ignore = ["Infantry", "Horse", "Guard", "Clock"]', "none of its pieces is a counter"),
    ],
)
def test_a_binding_that_does_not_fit_is_refused(read, table, binding, cause):
    with pytest.raises(InputError, match=cause):
        read(table, binding)


def test_the_manual_names_every_setting():
    manual = (Path(__file__).parents[2] / "docs" / "other-modules.md").read_text("utf-8")
    assert [
        field.name for field in (*fields(Binding), *fields(BoundBoard)) if f"`{field.name}" not in manual
    ] == []
