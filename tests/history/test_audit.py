import json
import random
from dataclasses import replace

import pytest
from support import made_modules as made
from support.made_logs import Table

from adjudicator.history.audit import audit
from adjudicator.history.fairness import chi_squared_tail, tabulate
from adjudicator.history.sequence import read_history
from adjudicator.logs.writer import log_bytes
from adjudicator.orders.reader import parse_orders
from vassal_io.dice import DiceButton
from vassal_io.module import Module
from vassal_io.savedgame import saved_game_bytes
from vassal_io.write.commands import set_global

MODULE = made.module_bytes(
    made.map_("Main", [made.board("Field", made.hex_grid({}))]), made.tracker("Move", "Fight")
)


@pytest.fixture
def table():
    return Table({"a": "0101", "b": "0505", "c": "0707"})


@pytest.fixture
def first(table, tmp_path):
    return table.move("a", "0102").roll(3).move("a", "0103").write(tmp_path / "ann.vlog")


def rulings(*paths):
    return audit(read_history(paths), Module(paths[0].with_name("made.vmod"), MODULE))


def gist(*paths):
    return [(ruling.code, ruling.verdict) for ruling in rulings(*paths)]


def test_logs_that_follow_on_get_no_ruling(table, first, tmp_path):
    reply = table.begin("Bob").move("b", "0504").move("c", "0706").undo().write(tmp_path / "bob.vlog")
    assert gist(first, reply) == []
    chapter = read_history([first, reply]).chapters[1]
    assert chapter.continues and [effect.number for effect in chapter.judged] == [1]


@pytest.mark.parametrize(
    ("cheat", "told"),
    [
        (lambda table: table.move("b", "0506"), "b was in 0505 and is in 0506"),
        (lambda table: table.move("a", "0101"), "a was in 0103 and is in 0101"),
        (lambda table: table.flip("a"), "a in 0103 is flipped"),
        (lambda table: table.delete("c"), "c is gone from 0707"),
        (lambda table: table.add("d", "0202"), "d has appeared in 0202"),
        (lambda table: table.mask("b").move("b", "0506"), "a face-down piece was in 0505 and is in 0506"),
    ],
)
def test_whatever_is_done_between_logs_is_a_gap(table, first, tmp_path, cheat, told):
    reply = cheat(table).begin("Bob").add("e", "0909").write(tmp_path / "bob.vlog")
    [ruling] = rulings(first, reply)
    assert (ruling.code, ruling.verdict, ruling.log) == ("history.gap", "illegal", "bob.vlog")
    assert told in ruling.message


def test_a_nudge_within_the_hex_and_new_ids_are_no_gap(table, first, tmp_path):
    x, y = made.centre("0505")
    reply = tmp_path / "bob.vlog"
    reply.write_text(table.move("b", ("Main", x + 4, y)).begin("Bob").say("hi").text().replace("id-", "new-"))
    assert gist(first, reply) == []


def test_a_phase_or_a_property_changed_between_logs_is_noted(table, tmp_path):
    table.opening.append(set_global("Score", "3"))
    first = table.move("a", "0102").write(tmp_path / "ann.vlog")
    table.phase(1, 1).begin("Bob").say("hi").opening.append(set_global("Score", "9"))
    [ruling] = rulings(first, table.write(tmp_path / "bob.vlog"))
    assert (ruling.code, ruling.verdict) == ("history.drift", "note")
    assert "Turn 1, Fight; Score was 3 and is 9" in ruling.message


def test_logs_out_of_order_or_doubled_are_named_and_read_once_in_order(table, first, tmp_path):
    reply = table.begin("Bob").move("b", "0504").write(tmp_path / "bob.vlog")
    copy = table.write(tmp_path / "copy.vlog")
    assert gist(reply, first, copy) == [("history.order", "note"), ("history.doubled", "note")]
    assert [chapter.name for chapter in read_history([reply, first, copy]).chapters] == [
        "ann.vlog",
        "bob.vlog",
    ]


def test_a_folder_is_sorted_by_positions_whatever_its_names_and_other_files(table, tmp_path):
    names = random.Random(3).sample("abcdefgh", 8)
    for index, name in enumerate(names):
        table.begin(("Ann", "Bob")[index % 2]).roll(index % 6 + 1)
        (table if index == 4 else table.move("a", f"0{index + 2}01")).write(tmp_path / name)
    (tmp_path / "notes.txt").write_text("not a log")
    assert [chapter.name for chapter in read_history([tmp_path]).chapters] == names
    assert gist(tmp_path) == []


@pytest.mark.parametrize(("names", "turn"), [(("t1.vlog", "t3.vlog"), 1), (("x.vlog", "y.vlog"), 2)])
def test_a_missing_log_accuses_nobody(table, tmp_path, names, turn):
    first = table.move("a", "0102").write(tmp_path / names[0])
    third = table.move("b", "0504").phase(turn, 0).begin().move("a", "0103").write(tmp_path / names[1])
    [ruling] = rulings(first, third)
    assert (ruling.code, ruling.verdict) == ("history.missing", "unchecked")
    assert "b was in 0505 and is in 0504" in ruling.message


def test_a_save_in_place_of_a_log_is_named(table, first, tmp_path):
    assert gist(first, table.begin("Bob").write(tmp_path / "same.vsav")) == [("history.save", "note")]
    moved = table.move("b", "0504").begin().write(tmp_path / "moved.vsav")
    assert gist(first, moved) == [("history.save", "unchecked")]


def test_a_second_version_of_a_turn_is_doubled(table, first, tmp_path):
    again = table.move("a", "0101").begin().move("a", "0201").roll(6).write(tmp_path / "ann-again.vlog")
    assert gist(first, again) == [("history.doubled", "unchecked")]


def test_another_module_version_is_noted_and_excuses_what_a_refresh_resets(table, first, tmp_path):
    reply = (
        table.flip("a")
        .begin("Bob")
        .say("hi")
        .write(tmp_path / "bob.vlog", replace(made.IDENTITY, version="2.0"))
    )
    found = audit(read_history([first, reply]))
    assert [(ruling.code, ruling.verdict) for ruling in found] == [("history.version", "note")]


def test_a_hidden_move_cannot_hide_behind_a_repeat(table, first, tmp_path):
    copied = table.steps
    table.move("a", "0101").move("b", "0506").begin("Bob").steps.extend(copied[:3])
    assert gist(first, table.write(tmp_path / "bob.vlog")) == [
        ("history.gap", "illegal"),
        ("history.repeat", "note"),
    ]


def test_a_repeat_with_remarks_is_judged_once_and_one_that_stops_short_is_unchecked(table, first, tmp_path):
    copied = list(table.steps)
    table.move("a", "0101").begin("Bob").say("let me see").steps.extend(copied[:2])
    short = table.say("ouch").write(tmp_path / "short.vlog")
    assert gist(first, short) == [("history.repeat", "note"), ("history.cut-short", "unchecked")]
    table.steps.append(copied[2])
    whole = read_history([first, table.move("b", "0504").write(tmp_path / "bob.vlog")]).chapters[1]
    assert whole.continues and [effect.number for effect in whole.judged] == [1, 4, 6]


def test_play_from_a_replay_that_a_rewind_spoiled_accuses_nobody(table, tmp_path):
    both = table.move("a", "0102").move("c", "0706").steps
    table.steps = [both[0] + both[1]]
    first = table.write(tmp_path / "one.vlog")
    undo = table.undo().steps.pop()[:-1] + table.undo().steps.pop()[1:]
    table.steps += [undo, both[0]]
    table.player = "Bob"
    reply = table.move("b", "0504").write(tmp_path / "two.vlog")
    # The engine replays only the first piece of the rewound drag.
    third = table.move("a", "0102").begin("Ann").move("a", "0103").write(tmp_path / "three.vlog")
    assert gist(first, reply, third) == [("history.repeat", "note"), ("history.spoiled", "unchecked")]


@pytest.fixture
def undone_twice(table, tmp_path):
    """A drag, Undo, another drag and three Undos. The engine logs only the first command of the last."""
    there = table.move("a", "0406").steps.pop()
    back = table.undo().steps.pop()[1:-1]
    report, marked = "* a moves", lambda *commands: ["UNDO\ttrue", *commands, "UNDO\tfalse"]
    table.steps += [[*there, f"CHAT{report}"], marked(f"CHAT* UNDO: {report}", *back)]
    table.move("b", "0504").undo()
    table.steps += [marked(*there, f"CHAT* UNDO: * UNDO: {report}"), marked(f"CHAT* UNDO: {report}")]
    return table.write(tmp_path / "1.vlog")


def test_a_move_that_is_undone_for_the_second_time_is_not_judged(undone_twice):
    [chapter] = read_history([undone_twice]).chapters
    assert chapter.judged == () and chapter.end.pieces["id-a"].spot == ("Main", *made.centre("0101"))
    [ruling] = rulings(undone_twice)
    assert (ruling.code, ruling.verdict, ruling.step) == ("history.spoiled", "note", 6)
    assert "a was in 0101 and is in 0406" in ruling.message


@pytest.mark.parametrize(
    ("start", "copies", "found"),
    [
        ("0101", False, []),
        ("0406", False, [("history.spoiled", "unchecked")]),
        ("0101", True, [("history.spoiled", "unchecked"), ("history.repeat", "note")]),
        ("0808", False, [("history.gap", "illegal")]),
    ],
)
def test_the_next_log_may_go_on_from_the_table_or_the_replay(
    table, undone_twice, tmp_path, start, copies, found
):
    copied = list(table.steps) if copies else []
    table.move("a", start).begin("Bob").steps.extend(copied)
    assert gist(undone_twice, table.move("c", "0706").write(tmp_path / "2.vlog"))[1:] == found


@pytest.mark.parametrize("reported", [True, False])
def test_a_copy_by_an_old_vassal_has_lost_its_dice_properties(table, tmp_path, reported):
    for die in range(1, 7):
        table.roll(die).steps[-1][:1] *= reported
    first = table.move("a", "0102").roll(2).write(tmp_path / "1.vlog")
    copies = [[one for one in step if not one.startswith("Mutable")] for step in table.steps]
    table.move("a", "0101").begin("Bob").steps.extend(filter(None, copies))
    reply = table.move("b", "0504").write(tmp_path / "2.vlog")
    assert gist(first, reply) == [("history.repeat", "note")]
    history = read_history([first, reply])
    assert [effect.number for effect in history.chapters[1].judged] == [len(table.steps)]
    assert sum(tally.count for tally in tabulate(history, {})) == 7


@pytest.mark.parametrize("turn", [1, 2])
def test_play_from_an_abandoned_reply_is_a_gap_and_no_missing_log(table, tmp_path, turn):
    first = table.move("a", "0102").write(tmp_path / "1.vlog")
    second = table.begin("Bob").move("b", "0504").write(tmp_path / "2.vlog")
    table.undo().move("c", "0706").phase(turn, 0)
    [ruling] = rulings(first, second, table.begin("Ann").move("a", "0103").write(tmp_path / "3.vlog"))
    assert (ruling.code, ruling.verdict) == ("history.gap", "illegal")
    assert "2.vlog ended: b was in 0504 and is in 0505; c was in 0707 and is in 0706" in ruling.message


def test_two_logs_of_one_equal_roll_are_two_rolls_but_one_sent_twice_is_one(table, tmp_path):
    text = table.roll(3).text()
    for name, saved in (("1", 1000), ("2", 2000), ("2 again", 2000)):
        data = f"<data><dateSaved>{saved}</dateSaved></data>"
        (tmp_path / f"{name}.vlog").write_bytes(saved_game_bytes(text, {"savedata": data}))
    history = read_history([tmp_path])
    assert history.doubles == (("2 again.vlog", "2.vlog"),)
    assert [[effect.number for effect in chapter.judged] for chapter in history.chapters] == [[1], [1]]


def test_undated_logs_of_one_equal_roll_are_told_apart_by_their_bytes(table, tmp_path):
    table.roll(3).steps[-1][1:] = []  # VASSAL 2.9 kept no result.
    for name, key in (("1", 0x21), ("2", 0x5A), ("2 again", 0x5A)):
        scrambled = bytes([key, *(byte ^ key for byte in table.text().encode())])
        (tmp_path / f"{name}.vlog").write_text(f"!VCSK{scrambled.hex()}")
    history = read_history([tmp_path])
    assert history.doubles == (("2 again.vlog", "2.vlog"),)
    assert [[effect.number for effect in chapter.judged] for chapter in history.chapters] == [[1], [1]]


def test_a_move_hidden_in_an_undo_is_still_judged(table, tmp_path):
    smuggled = table.move("b", "0101").steps.pop()
    table.move("a", "0102").undo().steps[-1][1:1] = smuggled
    log = table.write(tmp_path / "ann.vlog")
    assert gist(log) == [("history.undo", "unchecked")]
    [effect] = read_history([log]).chapters[0].judged
    assert [change.piece.name for change in effect.pieces] == ["b"]


@pytest.mark.parametrize(
    ("play", "found"),
    [
        (lambda t: t.roll(1).undo().roll(6), [("dice.rerolled", "illegal", 3)]),
        (
            lambda t: t.roll(1).flip("a").undo().undo().move("a", "0102").roll(6),
            [("dice.rerolled", "illegal", 6)],
        ),
        (lambda t: t.roll(1).undo(), [("dice.rerolled", "note", 2)]),
        (lambda t: t.roll(1).undo().roll("3,4", "2d6"), [("dice.rerolled", "note", 2)]),
        (lambda t: t.roll(1).undo().phase(1, 1).roll(6), [("dice.rerolled", "note", 2)]),
        (lambda t: t.roll(1).move("a", "0102").undo().roll(6), []),
        (lambda t: t.say("*** 1d6 = 6 *** <Ann>").undo().roll(1), []),
        (lambda t: t.say("*** 1d6 = 6 *** <Ann>"), [("dice.typed", "note", 1)]),
        (lambda t: t.say("I need to roll a 6"), []),
    ],
)
def test_rolls_that_are_taken_back(table, tmp_path, play, found):
    log = play(table).write(tmp_path / "ann.vlog")
    assert [(ruling.code, ruling.verdict, ruling.step) for ruling in rulings(log)] == found


def test_a_roll_taken_back_with_the_opponent_at_the_table_is_only_noted(table, tmp_path):
    table.roll(1).undo().player = "Bob"
    table.say("wrong hex, roll that again").player = "Ann"
    assert gist(table.roll(6).write(tmp_path / "live.vlog")) == [("dice.rerolled", "note")]


@pytest.mark.parametrize(
    ("statistic", "freedom", "chance"),
    [(3.841, 1, 0.05), (9.210, 2, 0.01), (11.070, 5, 0.05), (4.865, 10, 0.9)],
)
def test_chi_squared_agrees_with_the_printed_table(statistic, freedom, chance):
    assert chi_squared_tail(statistic, freedom) == pytest.approx(chance, abs=1e-4)


def test_each_players_dice_are_tabulated_and_tested(table, tmp_path):
    for result in (1, 2, 3, 4, 5, 6) * 6:
        table.roll(result)
    table.say("*** 1d6 = 6 *** <Ann>").roll(9, "Attack").player = "Bob"
    for result in (1, 6) * 18:
        table.roll(result)
    history = read_history([table.write(tmp_path / "dice.vlog")])
    attack, fair, lumpy = tabulate(history, {"Attack": DiceButton("Attack", (6, 6), extra=1, totalled=True)})
    assert (attack.dice, attack.results, attack.fair_mean, attack.p_value) == (
        "2d6 totals",
        {8: 1},
        pytest.approx(7),
        None,
    )
    assert (fair.player, fair.count, fair.p_value) == ("Ann", 36, 1)
    assert (lumpy.player, lumpy.mean) == ("Bob", 3.5) and lumpy.p_value < 1e-9


def test_the_command_exits_1_on_a_fault_and_says_what_a_log_cannot_prove(hexjudge, table, tmp_path):
    log = table.roll(1).undo().roll(6).write(tmp_path / "ann.vlog")
    done = hexjudge("audit", log)
    assert (
        done.returncode == 1 and "ILLEGAL ann.vlog, step 3" in done.stdout and "cannot prove" in done.stdout
    )
    [ruling] = json.loads(hexjudge("audit", log, "--json").stdout)["rulings"]
    assert ruling.keys() == {"log", "step", "verdict", "code", "rule", "message"}


def test_an_empty_folder_is_refused(hexjudge, tmp_path):
    done = hexjudge("audit", tmp_path)
    assert done.returncode == 2 and "holds no VASSAL log" in done.stderr


def test_in_our_own_module_hexes_are_named_and_a_plain_roll_is_noted(hexjudge, tmp_path):
    opening = "game visegrad\nturn 1 russian-movement\nempty\nat {} ru-4-armored\n"
    for name, orders in (("a", opening.format(2014) + "roll 3"), ("b", opening.format(2016) + "say hello")):
        (tmp_path / f"{name}.vlog").write_bytes(log_bytes(parse_orders(orders).plays[0]))
    report = json.loads(hexjudge("audit", tmp_path, "--json").stdout)
    found = {ruling["code"]: ruling["message"] for ruling in report["rulings"]}
    assert found.keys() == {"history.gap", "dice.no-purpose"}
    assert "was in 2014 and is in 2016" in found["history.gap"]
    assert [(tally["dice"], tally["results"]) for tally in report["dice"]] == [("d6", {"3": 1})]


@pytest.mark.parametrize("before", ["", "move ru-4-armored 2017\n"])
@pytest.mark.parametrize("after", ["", "next\n"])
@pytest.mark.parametrize("then", [["move ru-4-armored 2018"], []])
def test_recorded_logs_that_end_and_begin_with_the_same_roll_keep_both(tmp_path, before, after, then):
    opening = "game visegrad\nturn 1 russian-movement\nempty\nat 2016 ru-4-armored\n"
    plays = parse_orders(f"{opening}{before}roll 3\n{after}log\nroll 3\n{''.join(then)}").plays
    logs = [tmp_path / "1.vlog", tmp_path / "2.vlog"]
    for play, log in zip(plays, logs, strict=True):
        log.write_bytes(log_bytes(play))
    history = read_history(logs)
    assert [effect.number for effect in history.chapters[1].judged] == [1, 2][: 1 + len(then)]
    assert not [ruling for ruling in audit(history) if ruling.code.startswith("history.")]
