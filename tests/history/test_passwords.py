"""A password is never shown, hinted at, or allowed to change how a log is read."""

import json

import pytest
from support import made_modules as made
from support.made_logs import PASSWORDS, Table
from support.skirmish import write_skirmish

from adjudicator.checking.inputs import read_inputs
from adjudicator.checking.judgement import judge
from adjudicator.history.account import account
from adjudicator.history.audit import audit
from adjudicator.history.sequence import read_history
from adjudicator.history.wording import Wording
from adjudicator.report.data import report_data
from adjudicator.report.narration import narrate


@pytest.fixture
def told(tmp_path, monkeypatch):
    """What `read` and the audit say of a log of Ann's."""

    def run(password, play):
        monkeypatch.setitem(PASSWORDS, "Ann", password)
        history = read_history([play(Table({"Guards": "0101"})).write(tmp_path / "1.vlog")])
        happenings = account(history.chapters[0], Wording(history.chapters[0].end))
        return [one.text for one in happenings] + [ruling.message for ruling in audit(history)]

    return run


@pytest.mark.parametrize("password", ["x", "42", "owl", "the", "hunter-one"])
def test_a_typed_line_that_holds_it_is_withheld_whole_however_short_it_is(told, password):
    said = told(
        password, lambda t: t.say(f"use {password} to peek").say("sixty-421 howls bathe").undo().undo()
    )
    assert said[:2] == ["Ann says: (withheld)", "Ann says: sixty-421 howls bathe"]


def test_so_is_one_that_looks_like_a_roll(told):
    assert told("owl", lambda table: table.say("1d6 = 5 owl"))[-1].endswith("no die was rolled: (withheld)")


@pytest.mark.parametrize("password", ["1918", "Guards", "Ann", "moves", "3"])
def test_a_word_of_the_game_is_not_pointed_out(told, password):
    def play(table):
        return (
            table.move("Guards", "0102")
            .report("* Guards moves to 1918")
            .roll(3)
            .say("Guards hold 1918, says Ann")
        )

    assert told(password, play) == told("another", play)


def test_unless_the_players_speak_of_a_password(told):
    said = told("1918", lambda table: table.report("* Guards moves to 1918").say("my password?").say("1918"))
    assert said == ["Guards moves to 1918", "Ann says: my password?", "Ann says: (withheld)"]


def test_a_module_that_reports_it_is_silenced(told):
    assert told("hunter-one", lambda table: table.report("* Locked by hunter-one")) == ["(withheld)"]


def test_a_withheld_line_is_still_read_and_still_known_for_a_copy(tmp_path, monkeypatch):
    counters = "id,name,kind,nation,combat,movement\na,a,unit,red,3,2\nb,b,unit,blue,3,2\n"
    write_skirmish(tmp_path, counters, 'rules.combat = { table = "combat", results.NE = { name = "None" } }')
    field = made.map_("Main", [made.board("Field", made.hex_grid({}))])
    vmod = made.write_module(
        tmp_path / "a.vmod", field, made.tracker("red-move", "red-fight"), made.dice("1d6")
    )
    monkeypatch.setitem(PASSWORDS, "Bob", "0505")
    table = Table({"a": "0504", "b": "0505"})
    opening = table.opening
    table.opening = [command for command in opening if "Bob" not in command]
    table.phase(1, 1).say("attack 0505 with 0504").roll(3).write(tmp_path / "1.vlog")
    table.opening, table.player = opening, "Bob"
    table.say("attack 0505 with 0707").write(tmp_path / "2.vlog")
    assert read_history([tmp_path]).chapters[1].borrowed == {1, 2, 3}
    inputs = read_inputs([tmp_path / "2.vlog"], tmp_path, vmod)
    report = json.dumps(report_data(judge(inputs)))
    assert (
        "combat.resolved" in report and 'I cannot read \\"(withheld)\\".' in report and "0707" not in report
    )
    assert narrate(inputs.plays[0].steps[-1].events, inputs.plays[0].opening) == "Chat: “(withheld)”"
