import json
from pathlib import Path

import pytest
from support import made_modules as made
from support.made_logs import Table


def test_a_face_down_piece_is_not_named_until_it_is_revealed(hexjudge, tmp_path):
    table = (
        Table({"Tiger": "0101"}).mask("Tiger").move("Tiger", "0102").flip("Tiger").report("* Tiger digs in")
    )
    log = table.mask("Tiger").write(tmp_path / "a.vlog")
    events = json.loads(hexjudge("read", log, "--json").stdout)["events"]
    assert [(event["kind"], "Tiger" in json.dumps(event)) for event in events] == [
        ("hide", False),
        ("move", False),
        ("report", False),
        ("reveal", True),
    ]
    assert hexjudge("read", log).stdout.count("Tiger") == 1


def test_nor_by_a_property_that_is_set_without_a_word(hexjudge, tmp_path):
    table = Table({"Tiger": "0101"}).mask("Tiger")
    table.steps.append(["GlobalProperty\t;Last;Tiger;"])
    events = json.loads(hexjudge("read", table.write(tmp_path / "a.vlog"), "--json").stdout)["events"]
    assert events[-1]["text"] == "Last is now ?"


@pytest.mark.parametrize("turn_over", [Table.mask, Table.hide])
def test_swapping_the_face_down_pieces_changes_no_output(hexjudge, tmp_path, turn_over):
    def outputs(one, other):
        """The log before would tie each id to a name, and Tiger#2 is a face-up namesake."""
        table = Table({"Tiger": "0101", "Tiger#2": "0303", "Zebra": "0101"})
        turn_over(turn_over(table, one), other).move(one, "0202").move(other, "0505").begin()
        first = table.move("Tiger#2", "0304").report("* Tiger moves").move(one, "0203")
        table.steps[-1] += [f"GlobalProperty\t;Strength;{ord(one[0])};", f"CHAT* {one} sneaks"]
        first.write(tmp_path / "1.vlog")
        table.move(one, "0204").move(other, "0506").begin("Bob").say("hi").write(tmp_path / "2.vlog")
        return [
            hexjudge(command, path, "--json").stdout
            for command, path in (("read", tmp_path / "1.vlog"), ("audit", tmp_path))
        ]

    read, audited = outputs("Tiger", "Zebra")
    assert [read, audited] == outputs("Zebra", "Tiger")
    assert "Tiger moves" in read and "Zebra" not in read and "history.gap" in audited
    pieces = json.loads(read)["pieces"]
    assert [piece["id"] for piece in pieces] == ["id-Tiger#2", "face-down-1", "face-down-2"]
    assert pieces[1].keys() == pieces[0].keys()
    assert (pieces[1]["x"], pieces[1]["y"]) == (
        made.centre("0203") if turn_over is Table.mask else (None, None)
    )


def test_nor_is_a_face_down_pieces_id_given_where_a_module_keeps_it(hexjudge, tmp_path):
    table = Table({"Tiger": "0101"}).mask("Tiger").begin()
    table.steps.append(["MutableProperty\tActor\t\tid-Tiger\tModule"])
    (tmp_path / "a.vlog").write_text(table.text().replace("id-Tiger", "1798581340619"))
    text = hexjudge("read", tmp_path / "a.vlog", "--json").stdout
    assert "Actor is now ?" in text and "1798581340619" not in text


def test_a_bundled_games_log_is_read_in_its_own_words_without_its_module(hexjudge):
    log = Path(__file__).parents[2] / "source_data" / "visegrad" / "samples" / "eight-faults.vlog"
    text = hexjudge("read", log).stdout
    assert "Russian 288th Artillery moves from 1308 to 1216" in text
    assert "the turn is now 1, Russian Movement" in text
    assert "pixels" not in text and "Target is now" not in text


def test_names_and_chat_stay_text(hexjudge, tmp_path):
    name = "\x9b2J<b>x</b>\u202e"
    table = Table({name: "0101"}).move(name, "0102").say("hi\x07\n 3  Ann rolls 1d6: 6 [red]")
    log = table.write(tmp_path / "a.vlog")
    text = hexjudge("read", log).stdout
    assert "\\x9b2J<b>x</b>\\u202e moves" in text
    assert "Ann says: hi\\x07\\n 3  Ann rolls 1d6: 6 [red]" in text
    assert hexjudge("read", log, "--json").stdout.strip().isprintable()


def test_turns_are_named_and_unknown_things_are_counted(hexjudge, tmp_path):
    table = Table({"a": "0101"}).phase(2, 1)
    table.opening.append("+/9/cargo;3\tpiece;;;;truck/full\tMain;5;5")
    table.steps.append(["WEATHER\tstorm"])
    vmod = made.write_module(
        tmp_path / "a.vmod", made.map_("Main", [made.board("Field")]), made.tracker("Move", "Fight")
    )
    text = hexjudge("read", table.write(tmp_path / "a.vlog"), "--module", vmod).stdout
    assert "2 steps, 2 pieces" in text and "the turn is now Turn 2, Fight" in text
    assert "Passed over as unknown: 1 command and 1 trait." in text


def test_a_cut_off_log_gets_one_line_and_exit_2(hexjudge, tmp_path):
    log = Table({"a": "0101"}).move("a", "0102").write(tmp_path / "a.vlog")
    log.write_bytes(log.read_bytes()[:300])
    done = hexjudge("read", log)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == f"hexjudge: {log}: the zip file is cut off or damaged\n"


def test_a_coloured_report_reads_as_the_engine_shows_it(hexjudge, tmp_path):
    table = Table({"a": "0101"}).report("* |Bid &quot;high&quot;: <b>12</b>").report("* 2 <b> 3")
    table.opening.append("SETUP_STACK\t")
    text = hexjudge("read", table.write(tmp_path / "a.vlog")).stdout
    assert 'Bid "high": 12' in text and "2 <b> 3" in text
    assert "unknown" not in text
