"""A build's promises: the same bytes, a cache that changes nothing, and the last good output kept."""

import errno
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from time import time
from zipfile import ZipFile
from zlib import crc32

import pytest
import typer
from PIL import Image
from support.games import set_cells, starter_game
from support.paper import MM, pages, pixels, printed, text_of, write_game

from builder.art import render
from builder.art.counters import CounterArt
from builder.commands.build import run
from builder.kit import build, build_errata
from builder.proof import proofread
from wargame import load_game
from wargame.errors import InputError
from wargame.game import Printing
from wargame.rules import Rules


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def stronger(game):
    guard = game.counters["guard"]
    front = replace(guard.front, values={"combat": 8, "movement": 4})
    return replace(game, counters={**game.counters, "guard": replace(guard, front=front)})


def hexwright(*arguments, before="", **environment):
    script = f"{before}\nfrom builder.cli import main\nmain()"
    command = [sys.executable, "-c", script, "build", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


@pytest.fixture
def out(built, tmp_path):
    """A copy of a finished build, with its cache."""
    for name, data in contents(built.folder.parent).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    return tmp_path


def test_another_process_in_another_place_gives_the_same_bytes(built, tmp_path):
    write_game(tmp_path / "elsewhere")
    done = hexwright(tmp_path / "elsewhere", "--out", tmp_path, PYTHONHASHSEED="7", TZ="Asia/Tokyo")
    assert done.returncode == 0, done.stderr
    assert "tiny.vmod" in done.stdout and "Drawing Map" in done.stderr
    assert contents(tmp_path / "tiny") == contents(built.folder)


def test_a_rebuild_renders_only_what_changed_and_equals_a_cold_build(tiny, built, out, monkeypatch):
    cold = contents(build(stronger(tiny), out / "cold").folder)
    rendered, compile_typst = [], render.compile_typst

    def counted(source, format_, **options):
        rendered.extend([format_] * (len(source) - 1))
        return compile_typst(source, format_, **options)

    monkeypatch.setattr(render, "compile_typst", counted)
    assert contents(build(stronger(tiny), out).folder) == cold != contents(built.folder)
    # The two sides of its sheet, its set-up card and the book's cover; its face and the module's cover.
    assert sorted(rendered) == ["pdf"] * 4 + ["png"] * 2


@pytest.mark.parametrize(
    ("counter", "is_designed_again"), [("ladles", False), ("spoons", True), ("out-of-supply", True)]
)
def test_a_new_label_leaves_the_pieces_as_they_were_and_equals_a_cold_build(
    counter, is_designed_again, tmp_path, monkeypatch
):
    """Unless it also shows on the module's cover, or on a badge."""
    folder = starter_game(tmp_path / "game")
    set_cells(folder / "counters.csv", "out-of-supply", symbol="")
    before = contents(build(load_game(folder), tmp_path / "warm", only="module").folder)
    set_cells(folder / "counters.csv", counter, label="Stale")
    cold = contents(build(load_game(folder), tmp_path / "cold", only="module").folder)
    if not is_designed_again:
        monkeypatch.delattr("builder.module.pieces.Designer.design")
    assert contents(build(load_game(folder), tmp_path / "warm", only="module").folder) == cold != before


def test_a_rebuild_that_changes_nothing_keeps_the_whole_cache(tiny, built, out):
    entries = contents(out / ".hexwright").keys()
    assert contents(build(replace(tiny), out).folder) == contents(built.folder)
    assert contents(out / ".hexwright").keys() == entries


def recoloured(game):
    id_, nation = next(iter(game.nations.items()))
    return replace(game, nations={**game.nations, id_: replace(nation, colour="#106040")})


def set_up_later(game):
    """Which its face shows, and its tray."""
    id_, scenario = next(iter(game.scenarios.items()))
    first, *others = scenario.placements
    moved = replace(scenario, placements=(replace(first, turn=2), *others))
    return replace(game, scenarios={**game.scenarios, id_: moved})


@pytest.mark.parametrize("edit", [recoloured, set_up_later])
def test_kept_faces_and_trays_follow_the_rest_of_the_game(tiny, built, out, edit):
    cold = contents(build(edit(tiny), out / "cold").folder)
    assert contents(build(edit(tiny), out).folder) == cold
    assert cold["print/counters-1-front.svg"] != contents(built.folder)["print/counters-1-front.svg"]


def test_a_rebuild_paints_only_the_face_that_changed(tiny, out, monkeypatch):
    painted, compose = [], CounterArt.compose

    def counted(art, counter, face, back=False):
        painted.extend([counter.id] * (face is counter.face(back) and bool(counter.id)))
        return compose(art, counter, face, back)

    monkeypatch.setattr(CounterArt, "compose", counted)
    build(stronger(tiny), out)
    assert painted == ["guard"]


@pytest.mark.parametrize("change", [{"hex_size": 20}, {"theme": "low-ink"}, {"paper": "letter"}])
def test_the_cache_follows_the_settings(tiny, out, change):
    game = printed(tiny, **change)
    assert contents(build(game, out, only="print").folder / "print") == contents(
        build(game, out / "cold", only="print").folder / "print"
    )


def test_a_damaged_cache_is_made_again(tiny, built, out):
    for index, entry in enumerate(sorted((out / ".hexwright").rglob("*"))):
        if entry.is_file():
            entry.write_bytes(entry.read_bytes()[: -9 * (index % 2)])
    assert contents(build(tiny, out).folder) == contents(built.folder)


def test_a_full_disk_leaves_the_last_build(tiny, built, out, monkeypatch):
    written = []

    def filling(file):
        written.append(file)
        if len(written) > 2:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", filling)
    with pytest.raises(InputError, match="No space left on device"):
        build(stronger(tiny), out)
    assert contents(out / "tiny") == contents(built.folder)
    assert not [*out.rglob("*.part")]


def test_a_build_killed_among_its_last_moves_is_finished_by_the_next(tiny, built, out, monkeypatch):
    die_at_the_third_move = (
        "import os\nmove, moves = os.replace, []\n"
        "os.replace = lambda *paths: os._exit(9) if len(moves) == 3 else moves.append(move(*paths))"
    )
    done = hexwright(tiny.folders[0], "--out", out, "--paper", "letter", before=die_at_the_third_move)
    assert done.returncode == 9
    monkeypatch.setattr("wargame.saving.time", lambda: time() + 3600)
    assert contents(build(tiny, out).folder) == contents(built.folder)


@pytest.mark.parametrize("name", ["tiny.vmod", "index.html", "print/counters-1-front.svg"])
def test_an_edited_file_is_never_replaced(tiny, out, name):
    with (out / "tiny" / name).open("ab") as file:
        file.write(b"edited")
    before = contents(out / "tiny")
    with pytest.raises(InputError, match=rf"{Path(name).name} \(changed since it was built\)"):
        build(stronger(tiny), out)
    assert contents(out / "tiny") == before
    (out / "tiny" / name).rename(out / "mine")
    assert (build(stronger(tiny), out).folder / name).is_file()


def test_a_file_that_no_build_wrote_is_never_replaced(tiny, tmp_path):
    (tmp_path / "tiny").mkdir()
    (tmp_path / "tiny/tiny.vmod").write_text("made in VASSAL's editor")
    with pytest.raises(InputError, match=r"tiny.vmod \(not known to be from a build\)"):
        build(tiny, tmp_path, only="module")
    assert contents(tmp_path / "tiny") == {"tiny.vmod": b"made in VASSAL's editor"}


def test_the_cache_may_be_deleted(tiny, built, out):
    shutil.rmtree(out / ".hexwright")
    (module,) = build(stronger(tiny), out, only="module").files
    assert module.read_bytes() != (built.folder / "tiny.vmod").read_bytes()


@pytest.mark.parametrize("module", [b"old module", b"old module, edited"])
def test_a_folder_that_the_first_release_built(tiny, tmp_path, module):
    (tmp_path / ".hexwright/tiny").mkdir(parents=True)
    record = {"module": {"tiny.vmod": f"10-{crc32(b'old module'):08x}"}}
    (tmp_path / ".hexwright/tiny/written.json").write_text(json.dumps(record))
    (tmp_path / "tiny").mkdir()
    (tmp_path / "tiny/tiny.vmod").write_bytes(module)
    with suppress(InputError):
        build(tiny, tmp_path, only="module")
    assert ((tmp_path / "tiny/tiny.vmod").read_bytes() == module) == module.endswith(b"edited")


def test_a_file_that_a_viewer_holds_open_is_named(tiny, out, monkeypatch):
    def stubborn(draft, target, replace_file=os.replace):
        if str(target).endswith(".vmod"):
            raise PermissionError(errno.EACCES, "Permission denied")
        replace_file(draft, target)

    monkeypatch.setattr(os, "replace", stubborn)
    with pytest.raises(InputError, match=r"tiny\.vmod.*Close it if another program has it open"):
        build(stronger(tiny), out, only="module")


def test_a_build_removes_only_what_it_wrote(tiny, out):
    folder = out / "tiny/print"
    (folder / "notes.pdf").write_text("mine")
    (folder / "counters-1-back.svg").write_text("edited in Inkscape")
    build(printed(tiny, duplex="fold"), out)
    names = {path.name for path in folder.iterdir()}
    assert {"notes.pdf", "counters-1-back.svg", "counters-1.svg"} <= names
    assert not {"counters-1-front.svg", "calibration.pdf"} & names


def test_the_module_alone(tiny, built, out):
    (path,) = build(tiny, out / "alone", only="module").files
    assert contents(out / "alone/tiny") == {"tiny.vmod": (built.folder / "tiny.vmod").read_bytes()}
    assert "images/front-guard.png" in ZipFile(path).namelist()
    build(tiny, out, only="module")
    assert contents(out / "tiny") == contents(built.folder)


def test_errata(tiny, built, out):
    (path,) = build_errata(tiny, out, "tank").files
    front, back = map(text_of, pages(path))
    assert (front.count("9-8"), back.count("5-8")) == (3, 3) and "Grd" not in front
    assert contents(out / "tiny").keys() == {*contents(built.folder), "print/errata.pdf"}
    with pytest.raises(InputError, match='Did you mean "tank"'):
        build_errata(tiny, out, "tnak")


def test_flags_override_the_settings(tiny, tmp_path):
    flags = ["--paper", "letter", "--duplex", "fold", "--back-offset", "1mm,-0.5mm", "--errata", "reds"]
    assert hexwright(tiny.folders[0], "--out", tmp_path, *flags).returncode == 0
    (page,) = pages(tmp_path / "tiny/print/errata.pdf")
    assert page.get_width() * MM == pytest.approx(279.4, abs=0.01)


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--counter-size", "big"], "--counter-size: "), (["--back-offset", "1"], "give two lengths")],
)
def test_bad_flags_exit_2_and_write_nothing(tiny, tmp_path, flags, message):
    done = hexwright(tiny.folders[0], "--out", tmp_path / "out", *flags)
    assert done.returncode == 2 and message in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_fault_of_design_is_a_warning(tmp_path):
    folder = starter_game(tmp_path / "game")
    with (folder / "game.toml").open("a", encoding="utf-8") as settings:
        settings.write('\n[scenarios.lost]\nplay_area = "town !town"\n')
    done = hexwright(folder, "--out", tmp_path, "--only", "module")
    assert done.returncode == 0, done.stderr
    assert re.search(r"Warning: .*game\.toml.*No place is all of", done.stderr)


@pytest.mark.parametrize(
    ("board", "size", "message"),
    [
        ("tiles", 3, "'map' and 'tiles' would both name the file 'print/map-tiles.pdf'"),
        ("Map", 3, "'map' and 'Map' would both name the window 'Map'"),
        ("quince-tray", 3, "'quince-tray' and 'tray-quince' would both name the window"),
        ("big", 215, "pixels; the limit is 160 million"),
    ],
)
def test_what_cannot_be_built_is_refused_before_anything_is_drawn(tmp_path, board, size, message):
    folder = starter_game(tmp_path / "game")
    grid = f"{{ columns = [21, {20 + size}], rows = [1, {size}], digits = 3 }}"
    with (folder / "game.toml").open("a", encoding="utf-8") as settings:
        settings.write(f'\n[boards.{board}]\nfill = "meadow"\ngrid = {grid}\n')
    with pytest.raises(InputError, match=f"game.toml: .*{message}"):
        build(load_game(folder), tmp_path / "out", progress=pytest.fail)
    assert any(re.search(message, fault.message) for fault in proofread(folder).faults)


def test_a_map_too_large_for_a_pdf_still_makes_a_module(tiny, out):
    game = printed(tiny, hex_size=900)
    with pytest.raises(InputError, match="a PDF ends at 5,080 mm"):
        build(game, out, progress=pytest.fail)
    assert [path.name for path in build(game, out, only="module").files] == ["tiny.vmod"]


@pytest.mark.skipif(sys.platform != "linux", reason="file names are Unicode elsewhere")
def test_an_id_that_the_locale_cannot_spell(tmp_path):
    settings = starter_game(tmp_path / "game") / "game.toml"
    settings.write_text(re.sub(r'(?m)^id = ".*"', 'id = "żuk"', settings.read_text("utf-8")), "utf-8")
    done = hexwright(settings.parent, "--out", tmp_path, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert done.returncode == 2 and "set PYTHONUTF8=1" in done.stderr


def test_a_file_where_the_folder_should_be(tiny, tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(InputError, match="is a file"):
        build(tiny, tmp_path / "out")


def test_the_manual_has_every_flag_and_setting():
    manual = (Path(__file__).parents[2] / "docs/printing.md").read_text(encoding="utf-8")
    app = typer.Typer(add_completion=False)
    app.command()(run)
    flags = [
        flag for each in typer.main.get_command(app).params for flag in each.opts if flag.startswith("--")
    ]
    assert len(flags) > 5
    assert [
        word for word in (*flags, *(field.name for field in fields(Printing))) if word not in manual
    ] == []


def test_a_game_with_nothing_but_a_map(tiny, out):
    bare = replace(tiny, counters={}, scenarios={}, charts={}, rules=Rules())
    names = {path.name for path in build(bare, out, only="print").files}
    assert "print-and-play.pdf" in names and "counters.pdf" not in names


def test_an_artists_map_has_a_proof_and_is_read_again_when_it_changes(tmp_path):
    (tmp_path / "game").mkdir()
    anchors = '{ "0101" = [58, 50], "0109" = [58, 850], "0501" = [404, 50] }'
    shown = []
    for shade in ("#336699", "#996633"):
        Image.new("RGB", (560, 960), shade).save(tmp_path / "game/art.png")
        if not shown:
            game = write_game(
                tmp_path / "game", f'[boards.map.artwork]\nimage = "art.png"\nanchors = {anchors}\n'
            )
        folder = build(game, tmp_path, only="print").folder
        shown.append("#" + bytes(pixels(pages(folder / "print/map.pdf")[0], 1)[100, 80]).hex())
    assert shown == ["#336699", "#996633"]
    assert "0609" in text_of(*pages(folder / "print/map-proof.pdf"))
