"""What the page's Python does with what is dropped. It runs here as it does in the browser, by `Desk.call`."""

import json
import pickle
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from support.games import AWKWARD

import adjudicator
from adjudicator.browser.desk import Desk
from adjudicator.checking.inputs import read_inputs
from adjudicator.logs.writer import log_bytes
from adjudicator.report.page import write_report
from builder.web.art import PageArt
from builder.web.pictures import every
from builder.web.shipping import pickled
from vassal_io.errors import FormatError
from wargame import load_game
from wargame.errors import InputError

TESTS = Path(__file__).parents[1]
LOGS = sorted((TESTS / "referee" / "logs").glob("*.vlog"))
SAMPLES = TESTS.parent / "source_data" / "visegrad" / "samples"
STORED = TESTS / "check" / "format-1"


class Refused(Exception):
    pass


class Page:
    """Does what match.js does: hands the kept zip over, and keeps the new one if the call succeeds."""

    def __init__(self, game, folder):
        self.desk, self.archive = Desk(game, folder), None
        folder.mkdir()

    def call(self, name, given=None, **keywords):
        shutil.rmtree(self.desk.given, ignore_errors=True)
        for path, data in (given or {}).items():
            (self.desk.given / path).parent.mkdir(parents=True, exist_ok=True)
            (self.desk.given / path).write_bytes(data)
        answer = json.loads(self.desk.call(name, json.dumps(keywords)))
        if "refused" in answer:
            raise Refused(answer["refused"])
        return answer["value"]

    def drop(self, *paths, **change):
        given = {"kept.zip": self.archive} if self.archive else {}
        for path in paths:
            for file in [path] if path.is_file() else filter(Path.is_file, path.rglob("*")):
                given[f"dropped/{file.relative_to(path.parent)}"] = file.read_bytes()
        updated = self.call("refereeing.update", given, **change)
        if "save" not in updated:
            self.archive = (self.desk.made / "kept.zip").read_bytes()
        return updated

    def rulings(self, since=""):
        return [summed_up(r) for r in self.call("refereeing.report", since=since)["data"]["rulings"]]


def summed_up(ruling):
    return ruling["log"], ruling["step"], ruling["verdict"], ruling["code"], ruling["message"]


def checked(*paths, game=None):
    return [(r.log, r.step, r.verdict, r.code, r.message) for r in adjudicator.check(paths, game)]


@pytest.fixture(scope="module")
def visegrad():
    return pickle.loads(pickled(load_game("visegrad")))


@pytest.fixture
def page(visegrad, tmp_path):
    return Page(visegrad, tmp_path / "desk")


@pytest.fixture
def small(tmp_path):
    return Page(load_game(TESTS / "folder" / "format-1"), tmp_path / "desk")


def folder_of(folder, *files, **texts):
    folder.mkdir()
    for file in files:
        shutil.copy(file, folder)
    for name, text in texts.items():
        (folder / name.replace("_", ".")).write_text(text, "utf-8")
    return folder


def zipped(folder):
    return Path(shutil.make_archive(str(folder), "zip", folder.parent, folder.name))


def test_week_by_week_only_the_new_log_is_dropped(page):
    assert page.drop(LOGS[1], LOGS[0])["new"] == ["01.vlog", "02.vlog"]
    updated = page.drop(LOGS[2], LOGS[1])
    assert (updated["new"], updated["known"]) == (["03.vlog"], ["02.vlog"])
    expected = checked(*LOGS[:3])
    assert page.rulings() == expected
    assert page.rulings("03.vlog") == [ruling for ruling in expected if ruling[0] == "03.vlog"] != []
    assert page.drop(remove="03.vlog")["logs"] == ["01.vlog", "02.vlog"]


def test_a_report_of_the_new_log_owns_to_earlier_faults(page, tmp_path):
    (tmp_path / "plan.orders").write_text("next\n")
    updated = page.drop(SAMPLES / "eight-faults.vlog", tmp_path / "plan.orders")
    assert (updated["logs"], updated["orders"]) == (["eight-faults.vlog"], ["plan.orders"])
    assert page.call("refereeing.report", since="plan.orders")["earlierFaults"] == 8


def test_a_second_log_of_one_name_takes_nothing_away(page, tmp_path):
    for log in LOGS[:2]:
        updated = page.drop(Path(shutil.copy(log, tmp_path / "turn.vlog")))
    assert updated["logs"] == ["turn.vlog", "turn (2).vlog"]


@pytest.mark.parametrize("packed", [Path, zipped])
@pytest.mark.parametrize("match_file", [False, True])
def test_a_folder_or_its_zip_is_read_as_the_command_line_reads_it(small, tmp_path, packed, match_file):
    files = [STORED / "turn.vlog", *[STORED / "match.toml"] * match_file]
    folder = folder_of(tmp_path / "Łódź", *files, notes_txt="Beer", **{"4.vlog_download": "<html>"})
    small.drop(packed(folder))
    expected = checked(folder / "match.toml" if match_file else folder, game=small.desk.game.folders[0])
    assert small.rulings() == expected
    assert ("match.unused-waiver" if match_file else "history.unread") in [ruling[3] for ruling in expected]


def test_a_match_file_may_come_before_its_logs(small):
    assert small.drop(STORED / "match.toml")["wanted"] == ["turn.vlog"]
    assert small.drop(STORED / "turn.vlog")["agreed"]["players"] == {"quince": "Gold", "damson": "Purple"}
    assert small.rulings() == checked(STORED / "match.toml")


def test_an_export_serves_the_command_line_and_another_browser(page, visegrad, tmp_path):
    page.drop(SAMPLES / "eight-faults.vlog")
    agreed = {
        "players": {"russian": AWKWARD},
        "options": {"supply-regained": "at-next-check"},
        "house_rules": [{"code": "stacking.over-limit", "reason": ""}],
        "waivers": [{"log": "eight-faults.vlog", "step": 35, "code": "move.too-far", "reason": "a\\tb ½"}],
    }
    page.drop(agreed=agreed)
    rulings = page.rulings()
    assert [ruling[2] for ruling in rulings].count("illegal") == 6
    (tmp_path / "export.zip").write_bytes(page.archive)
    zipfile.ZipFile(tmp_path / "export.zip").extractall(tmp_path / "unzipped")
    assert checked(tmp_path / "unzipped" / "match.toml") == rulings
    other = Page(visegrad, tmp_path / "other").drop(tmp_path / "export.zip")
    assert other["logs"] == ["eight-faults.vlog"] and agreed.items() <= other["agreed"].items()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("cut.vlog", (STORED / "turn.vlog").read_bytes()[:900]),
        ("empty.vlog", b""),
        ("photo.jpg", b"\xff\xd8\xff\xe0\0\0\0\x90"),
        ("mail.rar", b"Rar!"),
        ("notes.txt", b"bring beer"),
        ("house.toml", b"[options]\nfog = 'yes'"),
        ("house.toml", b"players = ["),
        ("other.vlog", (SAMPLES / "clean-turn.vlog").read_bytes()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_the_command_lines_message(small, tmp_path, monkeypatch, name, data):
    monkeypatch.chdir(folder_of(tmp_path / "mail", STORED / "turn.vlog"))
    Path(name).write_bytes(data)
    named = (
        [name, "turn.vlog"]
        if name.endswith(".toml")
        else [name]
        if name == "other.vlog"
        else ["turn.vlog", name]
    )
    with pytest.raises((InputError, FormatError)) as expected:
        adjudicator.check(named, small.desk.game.folders[0])
    if name != "other.vlog":
        small.drop(STORED / "turn.vlog")
    with pytest.raises(Refused) as refused:
        small.drop(Path(name).absolute())
    assert str(refused.value) == str(expected.value)
    assert list(small.desk.made.iterdir()) == []


def test_a_save_is_planned_from_and_not_kept(small):
    small.drop(STORED / "turn.vlog")
    before = small.rulings()
    assert small.drop(STORED / "end.vsav")["save"] == "end.vsav"
    assert small.call("planning.position")["log"] == "end.vsav"
    assert small.rulings() == before


@pytest.mark.parametrize("saved_after", [1, 2, 3])
def test_a_save_is_the_position_whether_older_or_newer_than_the_logs(page, tmp_path, saved_after):
    plays = read_inputs(LOGS[:4]).plays
    (tmp_path / "mine.vsav").write_bytes(log_bytes(replace(plays[saved_after], steps=())))
    page.drop(*LOGS[:2])
    page.drop(tmp_path / "mine.vsav")
    planned = page.call("planning.position")
    shown = {piece["id"]: piece["place"] for piece in planned["scene"]["frames"][0]["pieces"].values()}
    assert {unit.id: unit.place.id for unit in plays[saved_after].opening.units()}.items() <= shown.items()
    assert planned["known"] == (saved_after == 2)


def test_planning_gives_the_command_lines_answers(page, hexjudge):
    log = SAMPLES / "clean-turn.vlog"
    page.drop(log)
    page.call("planning.position", ahead=3)
    unit = page.call("planning.unit", piece="ru-4-armored")
    asked = hexjudge(
        "reach", log, TESTS / "check/to-russian-movement.orders", "--unit", "ru-4-armored", "--json"
    )
    assert unit["data"] == json.loads(asked.stdout) and "1309" in unit["marks"]["shaded"]
    assert unit["marks"]["arrows"][0][0] == unit["data"]["from"]
    page.call("planning.position")
    assert page.call("planning.unit", piece="ru-4-armored")["marks"]["shaded"] == {}
    odds = page.call("planning.odds", target="1918", attackers=["ru-25-motorized"])
    asked = hexjudge("odds", log, "--target", "1918", "--with", "ru-25-motorized", "--json")
    assert odds["data"] == json.loads(asked.stdout) and odds["marks"]["ringed"] == ["1918"]
    with pytest.raises(Refused, match=r"^There is no enemy unit in 1309"):
        page.call("planning.odds", target="1309", attackers=["ru-4-armored"])


def test_the_saved_report_is_the_command_lines(small, tmp_path):
    game, art = small.desk.game, PageArt(small.desk.game)
    small.drop(STORED / "turn.vlog")
    given = {"atlas": art.boards.encode(), "pictures": json.dumps(art.pictures(every(game))).encode()}
    small.call("refereeing.page", given)
    write_report(read_inputs([STORED / "turn.vlog"], game), "", tmp_path / "report.html")
    assert (small.desk.made / "report.html").read_bytes() == (tmp_path / "report.html").read_bytes()
