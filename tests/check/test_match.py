import json
from pathlib import Path

import pytest

import adjudicator
from adjudicator.logs.writer import log_bytes
from adjudicator.orders.reader import read_orders
from wargame.errors import InputError

SAMPLES = Path(__file__).parents[2] / "source_data" / "visegrad" / "samples"


@pytest.fixture
def match(tmp_path):
    """Two orders files: a move that is too far at line 5 of the first, and a marker owed in the second."""
    opening = "game visegrad\nturn 2 russian-movement\nempty\nat 1308 ru-4-armored ru-6-armored\n"
    (tmp_path / "1.orders").write_text(opening + "move ru-4-armored 3118\n")
    (tmp_path / "2.orders").write_text("move ru-6-armored 1309\n")

    def write(more=""):
        (tmp_path / "match.toml").write_text('logs = ["1.orders", "2.orders"]\n' + more, "utf-8")
        return tmp_path / "match.toml"

    return write


def said(rulings):
    return [
        (ruling.log, ruling.verdict, ruling.code)
        for ruling in rulings
        if ruling.code.startswith(("move.", "match."))
    ]


def test_an_old_fault_fails_the_match(match):
    assert said(adjudicator.check([match()])) == [
        ("1.orders", "illegal", "move.too-far"),
        ("2.orders", "legal", "move.legal"),
    ]


@pytest.mark.parametrize(
    "agreed",
    [
        '[[waivers]]\nlog = "1.orders"\nstep = 5\nreason = "Let it go"',
        '[[house_rules]]\ncode = "move.too-far"\nreason = "Let it go"',
    ],
)
def test_until_it_is_forgiven_and_then_it_is_always_listed(match, agreed, hexjudge):
    done = hexjudge("check", match(agreed), "--since", "last", "--json")
    forgiven = [ruling for ruling in json.loads(done.stdout)["rulings"] if ruling["log"] == "1.orders"]
    assert done.returncode == 0
    assert [(ruling["verdict"], ruling["code"]) for ruling in forgiven] == [("note", "move.too-far")]
    assert "Let it go" in forgiven[0]["message"]


def test_since_leaves_out_the_older_logs(match, hexjudge):
    done = hexjudge("check", match('players = { russian = "Zoë" }'), "--since", "2.orders")
    assert (done.returncode, "3118" in done.stdout) == (0, False)
    assert "The Russian player (Zoë) is to" in done.stdout


def test_a_waiver_of_the_wrong_step_forgives_nothing(match):
    rulings = said(adjudicator.check([match('[[waivers]]\nlog = "1.orders"\nstep = 4')]))
    assert rulings[:2] == [
        ("1.orders", "note", "match.unused-waiver"),
        ("1.orders", "illegal", "move.too-far"),
    ]


def test_options_reach_the_referee(tmp_path):
    orders = (
        "game visegrad\nturn 2 russian-movement\nat 1308 ru-4-armored out-of-supply\nmove ru-4-armored 1813\n"
    )
    (tmp_path / "1.orders").write_text(orders)
    (tmp_path / "match.toml").write_text('logs = ["1.orders"]\n[options]\nsupply-regained = "at-next-check"')
    assert said(adjudicator.check([tmp_path / "1.orders"])) == [("1.orders", "legal", "move.legal")]
    assert said(adjudicator.check([tmp_path / "match.toml"])) == [("1.orders", "illegal", "move.too-far")]


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ('[[house_rules]]\ncode = "move.to-far"', "move.too-far"),
        ('[options]\nsupply-regaind = "at-once"', "supply-regained"),
        ('[players]\nrusian = "A"', "russian"),
        ("[[wavers]]\nstep = 1", "waivers"),
        ("format = 2", "Upgrade"),
        ("oops", "line 2"),
        ("[players]\nrussian = \u201cAnn\u201d", "straight quotes"),
    ],
)
def test_a_mistake_in_the_match_file_is_named(match, mistake, cause):
    with pytest.raises(InputError, match=r"match\.toml") as error:
        adjudicator.check([match(mistake)])
    assert cause in str(error.value)


def test_orders_go_on_from_a_log(tmp_path):
    (tmp_path / "plan.orders").write_text("next 3\nmove ru-4-armored 1512\nmove ru-6-armored 3118\n")
    rulings = adjudicator.check([SAMPLES / "clean-turn.vlog", tmp_path / "plan.orders"])
    assert said(rulings)[-2:] == [
        ("plan.orders", "legal", "move.legal"),
        ("plan.orders", "illegal", "move.too-far"),
    ]


def test_orders_named_after_a_match_file_go_on_from_its_folders_logs(tmp_path):
    (tmp_path / "1.vlog").write_bytes((SAMPLES / "clean-turn.vlog").read_bytes())
    (tmp_path / "match.toml").write_text("")
    (tmp_path / "plan.orders").write_text("move pl-20-mech 1308\n")
    rulings = adjudicator.check([tmp_path / "match.toml", tmp_path / "plan.orders"])
    assert {ruling.log for ruling in rulings} == {"1.vlog", "plan.orders"}


def test_a_waiver_is_for_one_of_two_files_of_the_same_name(match, tmp_path):
    match()
    for folder, unit in (("a", "ru-4-armored"), ("b", "ru-6-armored")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "turn.orders").write_text(f"move {unit} 3117\n")
    (tmp_path / "1.orders").write_text((tmp_path / "1.orders").read_text().rpartition("move ")[0])
    (tmp_path / "match.toml").write_text(
        "logs = ['1.orders', 'a\\turn.orders', 'b/turn.orders']\n[[waivers]]\nlog = 'b\\turn.orders'\nstep = 1"
    )
    assert [verdict for _, verdict, _ in said(adjudicator.check([tmp_path / "match.toml"]))] == [
        "illegal",
        "note",
    ]


@pytest.mark.parametrize(
    ("file", "written"),
    [
        ("new/turn1.orders", r'"new\turn1.orders"'),
        ("old/2.orders", r'"old\2.orders"'),
        ("a/b/user.orders", r'"a\b\user.orders"'),
        ("new/red.orders", r'"new\\red.orders"'),
        ("new/red.orders", r"'NEW\Red.orders'"),
        ("Ann's turn.orders", '"Ann\u2019s turn.orders"'),
        ("Ann\u2019s turn.orders", '"Ann\'s turn.orders"'),
    ],
)
def test_a_path_is_read_as_its_writer_meant_it(match, tmp_path, file, written):
    match()
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / "1.orders").rename(tmp_path / file)
    text = f'# Ann\'s "list\nlogs\xa0= [{written}]\n[[waivers]]\nlog = {written}\nstep = 5\nreason = "a\\tb"'
    (tmp_path / "match.toml").write_text(text, "utf-8")
    [ruling] = [ruling for ruling in adjudicator.check([tmp_path / "match.toml"]) if ruling.forgiven]
    assert ruling.code == "move.too-far" and "a\tb" in ruling.message


def test_a_match_file_is_read_though_its_editor_added_txt(match, tmp_path):
    clean = adjudicator.check([match()])
    renamed = match().rename(tmp_path / "match.toml.txt")
    assert adjudicator.check([renamed]) == clean
    with pytest.raises(InputError, match=r"there is match\.toml\.txt: your editor added"):
        adjudicator.check([tmp_path / "match.toml"])
    with pytest.raises(InputError, match="Name it first"):
        adjudicator.check([tmp_path / "1.orders", renamed])


def test_a_log_that_the_list_leaves_out_is_named(match, tmp_path):
    (tmp_path / "3.vlog").write_bytes((SAMPLES / "clean-turn.vlog").read_bytes())
    unread = [ruling for ruling in adjudicator.check([match()]) if ruling.code == "history.unread"]
    assert [(ruling.log, ruling.verdict) for ruling in unread] == [("3.vlog", "note")]


@pytest.fixture
def shadowed(tmp_path, monkeypatch):
    """The working folder holds a `visegrad` in which one unit can go anywhere."""
    (tmp_path / "visegrad").mkdir()
    (tmp_path / "visegrad" / "game.toml").write_text('format = 1\nextends = "visegrad"\n')
    (tmp_path / "visegrad" / "counters.csv").write_text("id,movement\nru-4-armored,99\n")
    monkeypatch.chdir(tmp_path)


def test_a_folder_replaces_a_bundled_game_only_when_it_is_named(match, shadowed, tmp_path):
    def too_far(*files, game=None):
        return "move.too-far" in {ruling.code for ruling in adjudicator.check(files, game)}

    match()
    (tmp_path / "1.vlog").write_bytes(log_bytes(read_orders(tmp_path / "1.orders").plays[0]))
    assert too_far("1.vlog") and too_far("1.orders") and too_far(match('game = "visegrad"'))
    assert not too_far("1.vlog", game="visegrad") and not too_far(match('game = "./visegrad"'))


def test_a_name_may_be_typed_with_either_apostrophe(tmp_path):
    (tmp_path / "game.toml").write_text('format = 1\nextends = "visegrad"\n')
    names = "id,name\nru-4-armored,Tsar's Own\nru-6-armored,Kutuzov\u2019s  Own\n"
    (tmp_path / "counters.csv").write_text(names, "utf-8")
    units = '"Tsar\u2019s Own" "kutuzov\'s own"'
    orders = f"game .\nturn 2 russian\u2013movement\nempty\nat 1308 {units}\nmove {units} to 1309"
    (tmp_path / "plan.orders").write_text(orders, "utf-8")
    end = read_orders(tmp_path / "plan.orders").end
    assert [end[unit].place.id for unit in ("ru-4-armored", "ru-6-armored")] == ["1309", "1309"]


def test_the_options_of_recorded_orders_go_with_their_log(hexjudge, tmp_path):
    # Visegrad 7.2: out of supply until the next check, the unit has 3 MF and not 7.
    orders = ["game visegrad", "option supply-regained at-next-check", "turn 2 russian-movement", "empty"]
    orders += ["at 1101 ru-6-armored out-of-supply", "move ru-6-armored 1309"]
    (tmp_path / "plan.orders").write_text("\n".join(orders))
    assert "plan-options.toml" in hexjudge("record", "plan.orders", cwd=tmp_path).stdout
    assert "7 MF" in hexjudge("check", "--all", "plan.vlog", cwd=tmp_path).stdout
    assert "moved as if it were not" in hexjudge("check", "plan-options.toml", cwd=tmp_path).stdout
