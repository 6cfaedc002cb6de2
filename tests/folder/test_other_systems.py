"""A folder made on Windows or macOS is the same game everywhere, whatever the console."""

import os
import subprocess
import sys
import unicodedata

import pytest
from PIL import Image
from support.games import append, rewrite

from builder.newgame import start_game
from builder.proof import proofread
from wargame import load_game


def test_a_checkout_with_crlf_keeps_its_fingerprint(folder):
    append(folder / "game.toml", '[rules.special]\nmotto = """Thick\ncut"""')
    before = load_game(folder)
    for path in (*folder.rglob("*.csv"), folder / "game.toml"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert (load_game(folder), load_game(folder).fingerprint) == (before, before.fingerprint)


def test_files_are_found_with_either_slash_in_any_case(folder):
    picture = folder / "Art" / unicodedata.normalize("NFD", "Żółw.PNG")
    picture.parent.mkdir()
    Image.new("RGB", (90, 90)).save(picture, "PNG")
    (folder / "Art" / "Rules.pdf").write_bytes(b"%PDF")
    rewrite(folder / "game.toml", 'paper = "a4"', r"rules_pdf = 'art\rules.pdf'")
    mine = folder.parent / "mine"
    mine.mkdir()
    (mine / "game.toml").write_text("format = 1\nextends = '..\\Game'")
    (mine / "counters.csv").write_text("id,image\nspoons,art\\żółw.png", encoding="utf-8")
    game = load_game(mine)
    assert game.file(game.counters["spoons"].front.image).samefile(picture)
    assert game.file(game.printing.rules_pdf).read_bytes() == b"%PDF"


@pytest.mark.parametrize(
    ("name", "cause"),
    [("rules.pdf", 'Did you mean "rules.md"'), ("x" * 300, "There is no file"), (r"..\rules.md", "outside")],
)
def test_a_file_that_is_not_there(folder, name, cause):
    rewrite(folder / "game.toml", 'paper = "a4"', f"rules_pdf = '{name}'")
    assert [cause in fault.message for fault in proofread(folder).faults] == [True]


def test_accents_stored_apart_give_the_same_id(tmp_path):
    start_game(folder := tmp_path / unicodedata.normalize("NFD", "Łódź 1914"))
    assert load_game(folder).id == "łódź-1914"


def test_an_id_that_windows_refuses(folder):
    rewrite(folder / "game.toml", '"marmalade-war"', '"aux"')
    assert ["On Windows" in fault.message for fault in proofread(folder).faults] == [True]


@pytest.mark.parametrize(
    "console",
    [{"PYTHONIOENCODING": "cp437"}, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}],
)
def test_polish_names_on_a_console_that_lacks_them(tmp_path, console):
    def hexwright(*arguments):
        command = [sys.executable, "-c", "from builder.cli import main; main()", *arguments]
        run = subprocess.run(command, cwd=tmp_path, env=os.environ | console, capture_output=True)
        assert (run.returncode, run.stderr) == (0, b""), run.stdout

    hexwright("new", "Łódź 1914")
    hexwright("new", "poprawki", "--extends", "Łódź 1914")
    Image.new("RGB", (90, 90)).save(tmp_path / "poprawki" / "żółw.png")
    (tmp_path / "poprawki" / "counters.csv").write_text("id,image\nspoons,żółw.png", encoding="utf-8")
    hexwright("check", "poprawki")
    assert load_game(tmp_path / "poprawki").id == "łódź-1914"
