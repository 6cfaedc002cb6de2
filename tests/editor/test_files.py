"""An edit changes its own cells in the designer's files, however those are saved, and can be undone."""

import zipfile

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill
from support.editing import done, files_of
from support.games import AWKWARD, rewrite

from builder.editor.session import Session
from builder.newgame import start_corrections
from wargame import load_game
from wargame.errors import InputError
from wargame.folder.tables.tablefile import read_table

SIDES = (
    'Rivers of the vale\n\n# "Checked" by me\nTerrain,Hex,Neighbor,# source\n'
    'River,701,801,"page 4,\nfoot"\n"river", 0702,0801,Łyna\n\nriver,0702,0802,survey'
)


def with_habit(habit, text):
    if habit == "semicolons":
        return text.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig")
    if habit == "declared":
        return ("sep=|\n" + text.replace(",", "|")).encode()
    if habit.startswith("utf-16"):
        return ("\ufeff" + text.replace(",", "\t").replace("\n", "\r\n")).encode(habit)
    return text.replace("\n", "\r").encode() if habit == "old mac" else text.encode(habit)


@pytest.mark.parametrize(
    "habit", ["utf-8", "semicolons", "declared", "utf-16-le", "utf-16-be", "old mac", "cp1250"]
)
def test_only_the_rows_that_were_edited_change(folder, habit):
    rewrite(folder / "game.toml", "format = 1", 'format = 1\nencoding = "cp1250"')
    (folder / "hexsides.csv").write_bytes(with_habit(habit, SIDES))
    before, session = files_of(folder), Session(str(folder))
    done(session, "line", terrain="river", between=["0702 0801"], on=False)
    done(session, "line", terrain="river", between=["0101 0102", "0701 0801"])
    wanted = SIDES.replace('"river", 0702,0801,Łyna\n', "") + "\nriver,0101,0102,\n"
    assert files_of(folder) == before | {"hexsides.csv": with_habit(habit, wanted)}
    assert len(load_game(folder).world.hexsides) == 3
    for _ in range(2):
        done(session, "undo")
    assert files_of(folder) == before


@pytest.mark.parametrize("text", [AWKWARD, "=SUM(A1)", "1-2", "007", "# 1", "a, b", "-1"])
@pytest.mark.parametrize("in_workbook", [False, True])
def test_what_is_typed_reads_back(folder, text, in_workbook):
    if in_workbook:
        to_workbook(folder, "counters")
    done(Session(str(folder)), "cells", table="counters", rows={"zest": {"formation": text, "attack": "9"}})
    zest = load_game(folder).counters["zest"]
    assert (zest.formation, zest.front.values["attack"]) == (text, 9)


def test_a_letter_that_the_code_page_lacks_is_refused(folder):
    rewrite(folder / "game.toml", "format = 1", 'format = 1\nencoding = "cp1252"')
    (folder / "regions.csv").write_bytes(
        (folder / "regions.csv").read_bytes().replace(b"The Vale", b"Vall\xe9e")
    )
    before = files_of(folder)
    answer = Session(str(folder)).edit(
        {"do": "cells", "table": "regions", "rows": {"vale": {"name": "Łódź"}}}
    )
    assert 'has no "Ł"' in answer["refused"] and files_of(folder) == before


def to_workbook(folder, *tables, change=lambda book: None):
    book = openpyxl.Workbook()
    book.active.title = "# notes"
    book.active["A1"] = "Mine"
    for table in tables:
        headings, rows = read_table(folder / f"{table}.csv")
        sheet = book.create_sheet(table.removeprefix("charts/"))
        for row in (headings, *rows):
            sheet.append([int(cell) if cell.isdecimal() else cell or None for cell in row])
        (folder / f"{table}.csv").unlink()
    change(book)
    book.save(folder / "game.xlsx")


def test_a_workbook_keeps_all_else(folder):
    def decorate(book):
        book["hexes"]["B2"].fill = PatternFill("solid", fgColor="FFCC00")
        book["hexes"]["B2"].comment = Comment("Is it?", "me")
        book["counters"]["I8"].number_format = "d-mmm"
        book["counters"]["I8"] = "4"

    to_workbook(folder, "hexes", "hexsides", "counters", change=decorate)
    with zipfile.ZipFile(folder / "game.xlsx") as archive:
        parts = {name: archive.read(name) for name in archive.namelist() if "worksheets/sheet" not in name}
    session = Session(str(folder))
    done(session, "paint", terrain="bog", places=["0101"])
    done(session, "off-map", places=["0801"])
    done(session, "line", terrain="river", between=["0101 0102"])
    done(session, "cells", table="counters", rows={"zest": {"attack": "9", "defense": "8"}})
    game, book = load_game(folder), openpyxl.load_workbook(folder / "game.xlsx")
    assert game.world.sites["0101"].terrain == ("bog",) and "0801" not in game.world.places
    assert ("0101", "0102") in game.world.hexsides and len(game.world.hexsides) == 16 - 2 + 1
    assert game.counters["zest"].front.values["attack"] == 9 and book["counters"]["J8"].value == 8
    cell = book["hexes"]["B2"]
    assert (cell.value, cell.fill.fgColor.rgb, cell.comment.text) == ("bog", "00FFCC00", "Is it?")
    with zipfile.ZipFile(folder / "game.xlsx") as archive:
        assert {name: archive.read(name) for name in parts} == parts


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda book: book["# notes"].append(['=COUNTIF(hexes!B:B,"hills")']), "formulas"),
        (lambda book: book["hexes"].merge_cells("B2:B3"), "B2 is merged"),
    ],
)
def test_a_workbook_that_would_lose_something_is_offered_csv(folder, change, why):
    fingerprint = load_game(folder).fingerprint
    to_workbook(folder, "hexes", "counters", "charts/combat", change=change)
    before, session = files_of(folder), Session(str(folder))
    answer = session.edit({"do": "paint", "terrain": "bog", "places": ["0101"]})
    assert why in answer["refused"] and files_of(folder) == before
    done(session, "csv", workbook=answer["workbook"])
    assert (folder / "#game.xlsx").read_bytes() == before["game.xlsx"]
    assert load_game(folder).fingerprint == fingerprint
    done(session, "paint", terrain="bog", places=["0101"])
    assert load_game(folder).world.sites["0101"].terrain == ("bog",)
    for _ in range(2):
        done(session, "undo")
    assert files_of(folder) == before


def test_an_edit_made_elsewhere_is_noticed_and_kept(folder):
    session, hexes = Session(str(folder)), folder / "hexes.csv"
    original = hexes.read_text()
    done(session, "paint", terrain="bog", places=["0105"])
    assert session.news()["elsewhere"] == []
    rewrite(hexes, "0101,hills", "# Later\n0101,grove")
    answer = session.edit({"do": "paint", "terrain": "sea", "places": ["0109"]})
    assert answer["elsewhere"] == ["hexes.csv"]
    theirs = original.replace("0101,hills", "# Later\n0101,grove")
    assert hexes.read_text() == theirs.replace("0105,meadow", "0105,bog").replace("0109,meadow", "0109,sea")
    for _ in range(2):
        done(session, "undo")
    assert hexes.read_text() == theirs
    rewrite(hexes, "0105,meadow", "0105,hills")
    assert "changed elsewhere" in session.edit({"do": "redo"})["refused"]
    assert "0105,hills" in hexes.read_text()


def test_each_table_is_copied_before_its_first_change(folder):
    original, session = (folder / "hexes.csv").read_bytes(), Session(str(folder))
    for terrain in ("bog", "sea"):
        done(session, "paint", terrain=terrain, places=["0105"])
    assert [copy.read_bytes() for copy in folder.glob(".hexwright-edit/before */*")] == [original]


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        ({"do": "off-map", "places": ["0404"]}, "setup.csv, row 3"),
        ({"do": "add", "table": "terrain", "cells": {"name": "Wall", "cost": "lots"}}, "is not a cost"),
        ({"do": "line", "terrain": "road", "between": ["0101 0102", "0101 0909"]}, "not neighbours"),
        ({"do": "paint", "terrain": "bog", "places": ["0101", "9999"]}, "no hex"),
    ],
)
def test_an_edit_that_would_break_the_game_changes_nothing(folder, edit, why):
    before, session = files_of(folder), Session(str(folder))
    answer = session.edit(edit)
    assert why in answer["refused"] and answer["undo"] is None and files_of(folder) == before
    done(session, "paint", terrain="hills", places=["0102"])
    assert files_of(folder) == before


def test_corrections_hold_only_what_differs(folder, tmp_path):
    start_corrections(mine := tmp_path / "mine", str(folder))
    base, session = files_of(folder), Session(str(mine))
    done(session, "paint", terrain="grove", places=["0103", "0104", "0106"])
    done(session, "paint", terrain="meadow", places=["0104"])
    done(session, "region", region="quince", places=["0101"], on=False)
    done(session, "line", terrain="river", between=["0701 0801"], on=False)
    done(session, "cells", table="counters", rows={"zest": {"attack": "5", "defense": "2"}})
    written = {
        name: (mine / f"{name}.csv").read_text().splitlines()[1:]
        for name in ("hexes", "hexsides", "counters")
    }
    assert written == {
        "hexes": ["0103,grove,,,", "0101,,,(none),"],
        "hexsides": ["0701,0801,,yes"],
        "counters": ["zest,5,,,,,,"],
    }
    assert files_of(folder) == base


def test_a_bundled_game_is_edited_through_corrections(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="hexwright new my-visegrad --extends visegrad"):
        Session("visegrad")
