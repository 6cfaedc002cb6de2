"""`hexwright new`, `games` and `schema`, and the tutorial as it is written."""

import json
import os
import re
import shlex
from pathlib import Path

import lxml.html
import pytest
from support.games import AWKWARD, append, awkward_game, rewrite

from builder.newgame import start_corrections, start_game
from builder.proof import proofread
from wargame import bundled_games, load_game
from wargame.errors import InputError

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"


def edit(folder, diff):
    for file, body in re.findall(r"^--- (.*)\n((?:(?!---).*\n)*)", diff, re.MULTILINE):
        old, new = ("\n".join(re.findall(rf"^\{mark}(.*)", body, re.MULTILINE)) for mark in "-+")
        if old:
            rewrite(folder / file, old, new)
        else:
            append(folder / file, new)


def test_the_tutorial(tmp_path, hexwright, hexjudge):
    programs, statuses = {"hexwright": hexwright, "hexjudge": hexjudge}, []
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", TUTORIAL.read_text(encoding="utf-8"), re.DOTALL):
        if kind == "diff":
            edit(tmp_path, block)
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
            program, *arguments = shlex.split(command)
            run = programs[program](*arguments, cwd=tmp_path)
            statuses.append(run.returncode)
            for line in shown.splitlines():
                pattern = ".*".join(map(re.escape, line.split("...")))
                assert re.search(f"^{pattern}$", run.stdout.replace(os.sep, "/"), re.MULTILINE), (line, run)
    # The road that jumps and the crowded hex are its two deliberate faults.
    assert statuses == [0, 1, 0, 1, 0, 0, 0, 0, 0]
    assert "The Toast Rebellion" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_new_game_is_whole(tmp_path):
    start_game(tmp_path / "Łódź 1914")
    found = proofread(tmp_path / "Łódź 1914")
    assert (found.faults, found.reconstructed) == ([], {})
    assert (found.game.id, found.game.rules.ruleset) == ("łódź-1914", "")
    assert sum(counter.kind == "unit" for counter in found.game.counters.values()) == 20


@pytest.mark.parametrize(
    ("old", "new", "code", "rule"),
    [
        ("kettle to 0505", "crusts to 0604", "stacking.over-limit", "5"),
        ("kettle to 0505", "crusts to 0101", "move.too-far", "3"),
        ("stones to 0705", "wasps to 0808", "move.through-zoc", "4"),
        ("move wasps to 0907", "move wasps to 0806", "retreat.", "8"),
    ],
)
def test_the_starter_s_rules_are_refereed_by_data_alone(folder, hexjudge, old, new, code, rule):
    rewrite(folder / "first-turn.orders", old, new)
    rulings = json.loads(hexjudge("check", folder / "first-turn.orders", "--json").stdout)["rulings"]
    first = next(ruling for ruling in rulings if ruling["verdict"] == "illegal")
    assert (first["code"][: len(code)], first["rule"]) == (code, rule)


def test_an_awkward_name_goes_through_a_log_to_the_report(tmp_path, hexjudge):
    folder, log, page = awkward_game(tmp_path / "game"), tmp_path / "turn.vlog", tmp_path / "report.html"
    assert hexjudge("record", folder / "first-turn.orders", "--out", log).returncode == 0
    run = hexjudge("check", log, "--game", folder, "--json", "--html", page)
    messages = [ruling["message"] for ruling in json.loads(run.stdout)["rulings"]]
    assert any(message.startswith(f"{AWKWARD}, 0404 to 0604") for message in messages)
    assert f"{AWKWARD}, 0404 to 0604" in lxml.html.fromstring(page.read_text(encoding="utf-8")).text_content()


def test_new_writes_over_nothing(tmp_path):
    (tmp_path / "game.toml").write_text("mine")
    with pytest.raises(InputError, match="something is there already"):
        start_game(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_folder_named_like_a_bundled_game_is_its_own_game(tmp_path, monkeypatch):
    start_game(tmp_path / "visegrad")
    monkeypatch.chdir(tmp_path)
    assert load_game("visegrad").id == "my-visegrad"


def test_new_corrections_change_nothing_yet(folder, clean):
    start_corrections(folder.parent / "mine", str(folder))
    assert load_game(folder.parent / "mine") == clean


def test_games_lists_the_bundled_games(hexwright):
    games = json.loads(hexwright("games", "--json").stdout)["games"]
    assert tuple(game["name"] for game in games) == bundled_games()
    assert next(game for game in games if game["name"] == "visegrad")["scenarios"] == ["standard", "free"]


def test_schema_prints_what_new_writes(tmp_path, hexwright):
    start_game(tmp_path)
    assert json.loads(hexwright("schema").stdout) == json.loads((tmp_path / "game.schema.json").read_bytes())


@pytest.mark.parametrize("stop", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_new_leaves_nothing_if_it_is_stopped(tmp_path, monkeypatch, stop):
    def write(path, data, really=Path.write_bytes):
        if path.name == "setup.csv":
            raise stop
        really(path, data)

    monkeypatch.setattr(Path, "write_bytes", write)
    with pytest.raises(type(stop)):
        start_game(tmp_path / "game")
    assert list(tmp_path.iterdir()) == []
