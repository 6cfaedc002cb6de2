import json
from pathlib import Path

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


def test_a_bundled_games_log_is_read_in_its_own_words_without_its_module(hexjudge):
    log = Path(__file__).parents[2] / "source_data" / "visegrad" / "samples" / "eight-faults.vlog"
    text = hexjudge("read", log).stdout
    assert "Russian 288th Artillery moves from 1308 to 1216" in text
    assert "the turn is now 1, Russian Movement" in text
    assert "pixels" not in text and "Target is now" not in text


def test_names_and_chat_stay_text(hexjudge, tmp_path):
    name = "\x9b2J<b>x</b>\u202e"
    table = Table({name: "0101"}).move(name, "0102").say("hi\x07\n 3  Ann rolls 1d6: 6 [red]hunter-one")
    log = table.write(tmp_path / "a.vlog")
    text = hexjudge("read", log).stdout
    assert "\\x9b2J<b>x</b>\\u202e moves" in text
    assert "Ann says: hi\\x07\\n 3  Ann rolls 1d6: 6 [red](withheld)" in text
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
