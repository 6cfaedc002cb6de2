"""Logs of our modules as plays. Those in `logs/` are VASSAL 3.7.26's own, of `everything.orders`, played untidily."""

import shutil
from dataclasses import replace

import pytest
from support.games import rewrite
from support.round_trip import EVERYTHING, MODULE_TESTS, ODDITIES, end_of, events_of, gist, plays_in

from adjudicator.history.sequence import read_history
from adjudicator.logs.stamp import find_game
from adjudicator.logs.writer import log_bytes
from adjudicator.orders.reader import parse_orders
from adjudicator.table import events as ev
from adjudicator.table.position import starting_position
from builder.art.pictures import Pictures
from builder.module import saves
from builder.module.pieces import Designer
from vassal_io.write import commands
from vassal_io.write.files import Identity, game_bytes
from wargame import load_game
from wargame.errors import InputError

LOGS = sorted((MODULE_TESTS / "logs").glob("*.vlog"))


def made_log(game, file, steps=(), more=()):
    """The set-up, with commands of our choosing."""
    opening = saves.opening(Designer(game, Pictures(game)), "early", saves.set_up(game, "early"))
    file.write_bytes(game_bytes(saves.identity(game), commands.saved_game([*opening, *more], steps)))
    return file


def test_logs_of_conventions_1_still_give_their_orders(oddities, everything):
    assert list(map(gist, plays_in(oddities, *LOGS))) == list(map(gist, everything))


def test_each_log_opens_where_the_last_one_ended(oddities):
    first, second, third = plays_in(oddities, *LOGS)
    assert first.opening.pieces == starting_position(oddities, "early").pieces
    for earlier, later in ((first, second), (second, third)):
        end = end_of(earlier)
        assert (later.opening.pieces, later.opening.moment) == (end.pieces, end.moment)
    assert {place.id: pieces for place, pieces in third.opening.attacks.items()} == {
        "0302": ("lodz",),
        "coast": ("fleet",),
        "0402": ("guards",),
    }


def test_a_recorded_log_reads_back_as_its_orders(oddities, everything, tmp_path):
    logs = [tmp_path / f"{number}.vlog" for number in (1, 2, 3)]
    for log, play in zip(logs, everything, strict=True):
        log.write_bytes(log_bytes(play))
    assert list(map(gist, plays_in(oddities, *logs))) == list(map(gist, everything))


def test_an_undo_that_falls_short_leaves_the_piece_where_the_table_has_it(oddities, tmp_path):
    table, places = Designer(oddities, Pictures(oddities)).table, oddities.world.places
    start, far = (table.spot(places[hex_], "early", "", "") for hex_ in ("0202", "0504"))
    both = [commands.move(saves.engine_id(piece), far, start) for piece in ("lodz", "guards")]
    undo = ["UNDO\ttrue", commands.move(saves.engine_id("guards"), start, far), "UNDO\tfalse"]
    log = made_log(oddities, tmp_path / "undo.vlog", [both, undo])
    assert events_of(plays_in(oddities, log)) == [ev.Moved("lodz", places["0504"])]


def test_chat_that_looks_like_a_roll_is_only_chat(oddities, tmp_path):
    steps = [[commands.chat("&lt;Ann&gt; - * 1d10: 9")], [commands.chat("* 1d10: 9")]]
    steps.append([commands.dice_result("1D10", "17", "1")])
    assert events_of(plays_in(oddities, made_log(oddities, tmp_path / "a.vlog", steps))) == [
        ev.Said("* 1d10: 9")
    ]


def test_a_counter_that_the_game_has_since_lost_is_passed_over(oddities):
    fewer = replace(oddities, counters={id_: c for id_, c in oddities.counters.items() if id_ != "lodz"})
    plays = plays_in(fewer, *LOGS)
    assert "lodz" not in plays[0].opening.pieces
    assert "guards" in {getattr(event, "piece", "") for event in events_of(plays)}


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("HexwrightGame", "another", "not of Oddities"),
        ("HexwrightGame", "", "which Hexwright did not build"),
        ("HexwrightConventions", "2", "built by a later Hexwright"),
        ("Scenario", "lost", "the scenario 'lost'"),
    ],
)
def test_a_save_that_is_not_this_games_is_refused(oddities, tmp_path, name, value, message):
    save = made_log(oddities, tmp_path / "theirs.vsav", more=[commands.set_global(name, value)])
    with pytest.raises(InputError, match=f"theirs.vsav: .*{message}"):
        plays_in(oddities, save)


def test_a_bundled_game_is_found_from_its_log(tmp_path):
    save = tmp_path / "start.vsav"
    save.write_bytes(log_bytes(parse_orders("game visegrad\nscenario free").plays[0]))
    assert find_game(read_history([save]).chapters[0]).id == "visegrad"
    with pytest.raises(InputError, match="Name its folder with --game"):
        find_game(read_history(LOGS[:1]).chapters[0])
    save.write_bytes(game_bytes(Identity("Chess", "1"), commands.saved_game([])))
    with pytest.raises(InputError, match="is of Chess, which Hexwright did not build"):
        find_game(read_history([save]).chapters[0])


def test_record_writes_a_log_for_each_stretch_and_replaces_nothing(hexjudge, tmp_path):
    done = hexjudge("record", EVERYTHING, "--out", tmp_path / "game.vlog")
    assert done.returncode == 0, done.stderr
    assert sorted(file.name for file in tmp_path.iterdir()) == ["game-1.vlog", "game-2.vlog", "game-3.vlog"]
    (tmp_path / "game-2.vlog").write_bytes(b"a real turn")
    again = hexjudge("record", EVERYTHING, "--out", tmp_path / "game.vlog")
    assert (again.returncode, (tmp_path / "game-2.vlog").read_bytes()) == (2, b"a real turn")
    assert "--force" in again.stderr


@pytest.mark.parametrize(
    ("orders", "message"),
    [
        ("roll 1 2 3 4", "line 2: the module has no button"),
        ("mark bomber shaken", "line 2: Bomber has no such command"),
    ],
)
def test_record_refuses_what_the_module_cannot_do(hexjudge, tmp_path, orders, message):
    file = tmp_path / "odd.orders"
    file.write_text(f"next\n{orders}\n", encoding="utf-8")
    done = hexjudge("record", file, "--game", ODDITIES)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [file])
    assert message in done.stderr


def test_a_log_says_which_edition_of_the_data_recorded_it(oddities, tmp_path):
    folder = shutil.copytree(ODDITIES, tmp_path / "changed")
    rewrite(folder / "counters.csv", "armour,4,4,6", "armour,4,4,7")
    changed = load_game(folder)
    (play,) = plays_in(changed, made_log(oddities, tmp_path / "old.vsav"))
    assert play.fingerprint == oddities.fingerprint != changed.fingerprint
