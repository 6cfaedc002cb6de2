import shutil
import sys
import zipfile
from itertools import product

import pytest
from support.engine import needs_vassal, vassal
from support.games import awkward_game, rewrite
from support.round_trip import ODDITIES

from builder.engine import install
from builder.engine.verify import verify
from vassal_io.archive import zip_bytes
from wargame import bundled_games, load_game
from wargame.errors import InputError


def faults_in(game, module=None):
    with vassal(game, module) as player:
        return [fault for check in verify(game, player.engine) for fault in check.faults]


@needs_vassal
@pytest.mark.parametrize("name", bundled_games())
def test_a_bundled_game_is_clean(name):
    assert faults_in(load_game(name)) == []


@needs_vassal
def test_the_command_passes_the_starter_game_under_awkward_names(hexwright, tmp_path):
    done = hexwright("verify", awkward_game(tmp_path / "my game"))
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.endswith("No warnings and no faults.\n")


@needs_vassal
def test_every_kind_of_numbering_has_the_same_names_in_the_engine(tmp_path):
    folder = shutil.copytree(ODDITIES, tmp_path / "grids")
    styles = (
        "",
        ', order = "row-column"',
        ', column_style = "letters"',
        ', row_style = "letters", separator = "."',
    )
    kinds = product(("flat", "pointy"), ("even", "odd"), ([25, 28], [28, 25]), ([9, 11], [12, 9]))
    boards = ""
    for number, (orientation, shifted, columns, rows) in enumerate(kinds):
        section = f'{{ columns = {columns[:1] * 2}, rows = {rows}, prefix = "S{number}-", first_row = 4 }}'
        boards += f'[boards.board-{number}]\nname = "Board {number}"\nfill = "clear"\n'
        boards += f'grid = {{ prefix = "B{number}-", orientation = "{orientation}", shifted = "{shifted}", '
        boards += f"columns = {columns}, rows = {rows}{styles[(number + number // 4) % 4]}, sections = [{section}] }}\n"
    slants = product(("oblique-down", "oblique-up", "doubled"), ("flat", "pointy"), ([2, 7], [8, 3]), (0, 1))
    for number, (numbering, orientation, ends, odd) in enumerate(slants):
        boards += f'[boards.slant-{number}]\nfill = "clear"\n'
        boards += (
            f'grid = {{ prefix = "N{number}-", numbering = "{numbering}", orientation = "{orientation}", '
        )
        boards += f'shifted = "{("even", "odd")[odd]}", columns = {ends}, rows = {ends}'
        boards += f"{styles[(number + number // 4) % 4]} }}\n"
    rewrite(folder / "game.toml", "[die]", f"{boards}[die]")
    assert faults_in(load_game(folder)) == []


@needs_vassal
def test_a_module_that_numbers_its_hexes_otherwise_is_at_fault(hexwright, oddities_module, tmp_path):
    folder = shutil.copytree(ODDITIES, tmp_path / "shifted")
    rewrite(folder / "game.toml", "columns = [1, 5]", "columns = [5, 1]")
    done = hexwright("verify", folder, "--module", oddities_module)
    assert done.returncode == 1
    assert "VASSAL calls 0501 0101" in done.stdout
    assert "lodz should be in 0202" in done.stdout


@needs_vassal
def test_a_missing_picture_is_reported_in_the_engines_words(hexwright, oddities_module, tmp_path):
    spoilt = tmp_path / "spoilt.vmod"
    with zipfile.ZipFile(oddities_module) as whole, zipfile.ZipFile(spoilt, "w") as part:
        for name in whole.namelist():
            if name not in ("images/back-lodz.png",) and not name.startswith("images/board-theatre"):
                part.writestr(name, whole.read(name))
    done = hexwright("verify", ODDITIES, "--module", spoilt)
    assert done.returncode == 1
    assert "back-lodz.png" in done.stdout
    assert "board-theatre" in done.stdout


def engine_jar(class_version):
    return zip_bytes({"VASSAL/Info.class": b"\xca\xfe\xba\xbe\0\0\0" + bytes([class_version])})


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in compiler is a shell script")
@pytest.mark.parametrize(
    ("class_version", "javac", "advised"),
    [(61, "11.0.22", 17), (55, "1.8.0_402", 11), (55, "11.0.22", None), (61, "21", None)],
)
def test_the_jdk_must_be_as_new_as_this_vassal(tmp_path, monkeypatch, class_version, javac, advised):
    (tmp_path / "Vengine.jar").write_bytes(engine_jar(class_version))
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "javac").write_text(f"#!/bin/sh\necho javac {javac} >&2\n")
    (tmp_path / "bin" / "javac").chmod(0o755)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    if advised:
        with pytest.raises(InputError, match=f"too old for this VASSAL. Install a JDK, version {advised} or"):
            install.jdk(tmp_path)
    else:
        assert install.jdk(tmp_path)[0] == (tmp_path / "bin" / "javac").resolve()


def test_it_says_what_it_needs(hexwright, tmp_path):
    unset = hexwright("verify", ODDITIES, env={"VASSAL_HOME": ""})
    empty = hexwright("verify", ODDITIES, "--vassal", tmp_path)
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "Vengine.jar").write_bytes(engine_jar(61))
    no_jdk = hexwright("verify", ODDITIES, "--vassal", tmp_path, env={"PATH": str(tmp_path), "JAVA_HOME": ""})
    assert [done.returncode for done in (unset, empty, no_jdk)] == [2, 2, 2]
    assert "VASSAL_HOME is not set" in unset.stderr
    assert f"{tmp_path}: no VASSAL here" in empty.stderr
    assert "needs a JDK" in no_jdk.stderr and "version 17 or later" in no_jdk.stderr
