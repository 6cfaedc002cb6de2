"""Honest players, however untidy, in the real VASSAL."""

import random

import pytest
from support import made_modules as made
from support.engine import needs_vassal, vassal
from support.other_modules import as_we_read, seated

from adjudicator.history.audit import audit
from adjudicator.history.positions import advance, differences
from adjudicator.history.sequence import read_history
from adjudicator.orders.reader import parse_orders
from adjudicator.table import events as ev
from vassal_io.module import Module
from vassal_io.write import commands, traits
from vassal_io.write.files import game_bytes

pytestmark = needs_vassal
UNITS = [f"unit{number}" for number in range(6)]
HEXES = [f"0{column}0{row}" for column in (1, 2, 3) for row in (1, 2)]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """A seat at a module with stacks, a deck, a second map, a mask and a marker that does not stack."""
    folder = tmp_path_factory.mktemp("engine")
    outer = (
        traits.Trait("PROP;Hits;true,0,9,true;Hit:72\\,130:I\\,1", "0"),
        traits.Trait(
            "emb2;Flip;128;A;;128;;;128;;;;1;false;0;0;;;true;Flip;;;false;;1;1;false;70,130;;", "-1"
        ),
        traits.Trait("sendto;Kill;75,130;Dead;Pile;50;50", ";;"),
        traits.Trait("markmoved;moved.gif;0;0", "false"),
    )
    deck = made.element("map.DrawPile", name="Cup", x=500, y=400, owningBoard="Field")
    reports = {"moveWithinFormat": "$pieceName$ to $location$", "markMoved": "Always"}
    vmod = made.write_module(
        folder / "made.vmod",
        made.map_("Main", [made.board("Field", made.hex_grid({}))], deck, **reports),
        made.map_("Dead", [made.board("Pile")]),
        made.roster("Red", "Blue"),
        made.dice("1d6"),
    )
    slots = [made.slot(name, *outer) for name in UNITS] + [made.slot("flag", traits.Trait("immob;g"))]
    opening = [
        slot.text.replace("+/null/", f"+/{index}/").replace(
            "null;0;0;", "Main;{};{};".format(*made.centre(HEXES[index % 6]))
        )
        for index, slot in enumerate(slots)
    ]
    opening += [commands.add_stack(f"s{n}", ("Main", *made.centre(HEXES[n])), [str(n)], 0) for n in range(6)]
    opening.append(
        commands.add_deck("cup", ("Main", 500, 400), [], commands.Pile("Cup", 50, 50, draws_face_up=True))
    )
    (folder / "start.vsav").write_bytes(game_bytes(made.IDENTITY, commands.saved_game(opening)))
    with seated(vmod, "Main") as seat:
        yield seat, vmod, folder / "start.vsav"


def potter(seat, rng, actions, undo):
    """Random play. With `undo`, Undo is pressed too, and so at times walks back through earlier undos."""
    done = 0
    for _ in range(actions):
        unit, how = rng.choice(UNITS), rng.random()
        here = {row[1]: row[2:5] for row in seat.pieces()}
        in_cup = here[unit] == ("Main", 500, 400)
        if undo and done and how < 0.3:
            seat.ask("undo")
            done -= 1
            continue
        if how < 0.75 or in_cup:
            together = (
                [name for name in UNITS if here[name] == here[unit]] if how < 0.5 and not in_cup else [unit]
            )
            places = [
                pixel for pixel in (*map(made.centre, HEXES), (500, 400)) if ("Main", *pixel) != here[unit]
            ]
            seat.drag(rng.choice(places), *together)
        elif how < 0.8:
            seat.drag(made.centre(rng.choice(HEXES)), "flag")
            seat.ask("say", "flag moved")
        else:
            seat.menu(rng.choice(["Flip", "Hit", "Kill"][: 2 + (here[unit][0] == "Main")]), unit)
        done += 1


def codes(history, vmod):
    """Less the engine's own fault: it loses a piece that is in no stack when a move onto it is undone."""
    found = audit(history, Module(vmod))
    return {r.code for r in found if not (r.code == "history.undo" and "in no map" in r.message)}


@pytest.mark.parametrize("seed", range(8))
def test_a_random_honest_game_is_replayed_as_the_engine_does_and_never_accused(table, tmp_path, seed):
    seat, vmod, last = table
    rng, logs = random.Random(seed), [tmp_path / f"{name}.vlog" for name in ("one", "two", "three")]
    for index, log in enumerate(logs):
        habit = (
            rng.choice(["watches first", "records while watching", "rewinds", "starts late"]) if index else ""
        )
        seat.ask("open", last)
        seat.ask("sit", *[("Ann", "Red"), ("Bob", "Blue")][index % 2])
        if habit in ("watches first", "starts late"):
            seat.ask("step")
        if habit == "starts late":
            seat.ask("undo")
        with seat.recording(log):
            seat.ask("step")
            if habit == "rewinds":
                for _ in range(rng.randint(1, 4)):
                    seat.ask("undo")
                seat.ask("step")
            potter(seat, rng, 14, undo=True)
            seat.ask("button", "1d6")
        seat.watch(last := log)
        assert as_we_read(log, vmod) == seat.pieces()
    history = read_history(logs)
    assert [chapter.path for chapter in history.chapters] == logs
    assert codes(history, vmod) <= {"history.repeat", "history.spoiled"}
    for chapter in history.chapters:
        assert sum(bool(effect.properties) for effect in chapter.judged) == 1
        assert differences(advance(chapter.opening, chapter.judged), chapter.end) == []


@pytest.mark.parametrize("seed", range(4))
def test_steps_undone_again_and_again_are_followed_as_their_player_saw_them(table, tmp_path, seed):
    seat, vmod, start = table
    rng, logs = random.Random(seed), [tmp_path / "1.vlog", tmp_path / "2.vlog"]
    seat.ask("open", start)
    seat.ask("sit", "Ann", "Red")
    with seat.recording(logs[0]):
        steps = 0
        for _ in range(3):
            potter(seat, rng, done := rng.randint(1, 3), undo=False)
            undos = steps + done - rng.randint(0, min(1, steps))
            for _ in range(undos):
                seat.ask("undo")
            steps += done + undos
    [chapter] = read_history(logs[:1]).chapters
    assert chapter.undos.stripped
    assert sorted((p.id, p.map or "", p.x, p.y) for p in chapter.end.pieces.values()) == [
        (id_, *spot) for id_, _, *spot, _ in seat.pieces()
    ]
    seat.ask("open", logs[0])
    seat.ask("sit", "Bob", "Blue")
    if seed % 2:
        seat.ask("step")
    with seat.recording(logs[1]):
        seat.ask("step")
        potter(seat, rng, 2, undo=False)
    assert codes(read_history(logs), vmod) <= {"history.repeat", "history.spoiled"}


def test_in_our_own_module_a_roll_is_replaced_only_by_one_for_the_same_attack(tmp_path):
    [play] = parse_orders("""
        game visegrad
        turn 1 russian-combat
        empty
        at 2016 ru-4-armored
        at 2015 pl-20-mech
        at 2216 ru-6-armored
        at 2215 pl-10-armored
    """).plays
    game, log = play.opening.game, tmp_path / "turn.vlog"
    with vassal(game) as player:
        player.start(play)
        player.begin_log()
        for target, unit, rolls in (("2015", "ru-4-armored", [1]), ("2215", "ru-6-armored", [2, 6])):
            player.do(ev.Attacked(game.world.places[target], (unit,)))
            for die in rolls:
                player.do(ev.Rolled((die,), ev.COMBAT, unit))
                if die < 6:
                    player.undo()
        player.do(ev.Said("*** combat = 6 ***"))
        player.end_log(log)
    found = audit(read_history([log]))
    assert [(r.code, r.verdict) for r in found] == [
        ("dice.rerolled", "note"),
        ("dice.rerolled", "illegal"),
        ("dice.typed", "note"),
    ]
    assert "got 2" in found[1].message and found[1].message.endswith("again: 6.")


@pytest.mark.parametrize(
    ("before", "who", "copies", "moves"),
    [
        ("", "Ann", False, True),
        ("", "Ann", False, False),
        ("", "Ann", True, True),
        ("", "Bob", True, True),
        ("move", "Ann", False, True),
        ("move", "Bob", False, True),
        ("move", "Bob", True, True),
    ],
)
def test_the_same_roll_again_is_told_from_a_copy_of_the_last(table, tmp_path, before, who, copies, moves):
    seat, _, start = table
    logs = [tmp_path / "one.vlog", tmp_path / "two.vlog"]
    seat.ask("open", start)
    seat.ask("sit", "Ann", "Red")
    seat.roll("1d6", 5)
    with seat.recording(logs[0]):
        if before:
            seat.drag(made.centre(HEXES[1]), UNITS[0])
        seat.roll("1d6", 3)
    seat.watch(logs[0])
    seat.ask("sit", who, "Red" if who == "Ann" else "Blue")
    if copies:
        seat.ask("undo")
    with seat.recording(logs[1]):
        seat.ask("step") if copies else seat.roll("1d6", 3)
        if moves:
            seat.drag(made.centre(HEXES[3]), UNITS[2])
    chapters = read_history(logs).chapters
    rolls = sum(bool(effect.properties) for chapter in chapters for effect in chapter.judged)
    assert rolls == (1 if copies else 2)
