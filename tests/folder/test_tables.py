"""Tables as people really save them give the same game, or a message that names the cause."""

import csv
import datetime
import io
import re
import unicodedata
import zipfile
from itertools import groupby
from xml.sax.saxutils import escape

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.games import AWKWARD, append, awkward_game, rewrite, set_cells, write_table

from wargame import load_game
from wargame.errors import InputError
from wargame.folder.examine import examine, load_with_faults
from wargame.folder.tables.damage import tidied
from wargame.folder.tables.tablefile import read_table, table_bytes
from wargame.text import decode_text


def tables(folder):
    """Take every table out of a folder."""
    found = {}
    for path in sorted(folder.rglob("*.csv")):
        headings, rows = read_table(path)
        found[path] = [headings, *rows]
        path.unlink()
    return found


def text(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return out.getvalue()


def typed(cell):
    """What a spreadsheet makes of an entry: 0203 becomes 203."""
    try:
        return float(cell)
    except ValueError:
        return cell or None


def each(rows, change):
    return [[change(cell) for cell in row] for row in rows]


def xlsx(path, sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def ods(path, sheets):
    def cell(value):
        if isinstance(value, float):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        shown = f"<text:p>{escape(value or '')}</text:p>"
        if value == "#REF!":
            error = 'office:value-type="string" office:string-value="" calcext:value-type="error"'
            return f'<table:table-cell xmlns:calcext="urn:calcext" {error}>{shown}</table:table-cell>'
        return f'<table:table-cell office:value-type="string">{shown}</table:table-cell>'

    def table(name, rows):
        body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{body}</table:table>'

    names = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {' '.join(names)}><office:body><office:spreadsheet>"
            f"{''.join(table(*sheet) for sheet in sheets.items())}"
            "</office:spreadsheet></office:body></office:document-content>",
        )


SAVES = {
    "semicolons and decimal commas": lambda rows: text(
        each(rows, lambda c: c.replace("0.5", "0,5")), delimiter=";"
    ),
    "tabs": lambda rows: text(rows, delimiter="\t"),
    "quoted": lambda rows: text(rows, quoting=csv.QUOTE_ALL),
    "old Mac line ends": lambda rows: text(rows, lineterminator="\r"),
    "BOM and CRLF": lambda rows: "\ufeff" + text(rows, lineterminator="\r\n"),
    "Excel's Unicode text": lambda rows: text(rows, delimiter="\t", lineterminator="\r\n").encode("utf-16"),
    "UTF-16 with no BOM": lambda rows: text(rows).encode("utf-16-be"),
    "accents apart": lambda rows: unicodedata.normalize("NFD", text(rows)),
    "a separator line": lambda rows: "sep=;\n" + text(rows, delimiter=";"),
    "a title": lambda rows: text([["My table"], [], *rows]),
    "blank rows": lambda rows: text([*rows[:2], [], [""] * len(rows[0]), ["  "], *rows[2:], []]),
    "spaces": lambda rows: text(each(rows, lambda cell: f" {cell}\u00a0")),
    "empty columns on both sides": lambda rows: text([["", *row, ""] for row in rows]),
    "numbers as floats": lambda rows: text(each(rows, typed)),
    "leading zeros lost": lambda rows: text(each(rows, lambda c: str(int(c)) if c.isdigit() else c)),
    "a fraction": lambda rows: text(each(rows, lambda cell: cell.replace("0.5", "½"))),
}


@pytest.fixture
def awkward(tmp_path):
    folder = awkward_game(tmp_path / "awkward")
    return folder, load_game(folder)


@pytest.mark.parametrize("save", SAVES)
def test_text_files(awkward, save):
    folder, expected = awkward
    for path, rows in tables(folder).items():
        saved = SAVES[save](rows)
        path.write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    game = load_game(folder)
    assert (game, game.fingerprint, game.counters["spoons"].name) == (expected, expected.fingerprint, AWKWARD)


def test_headings_in_any_case_and_order_with_extra_columns(folder, clean):
    for path, (headings, *rows) in tables(folder).items():
        if path.parent == folder:
            headings = [
                "Comment",
                *(name.upper().replace(" ", "_").replace("OUR", "OR") for name in headings[::-1]),
            ]
            rows = [["to do", *row[::-1]] for row in rows]
        path.with_name(f"My game - {path.stem.title()}.TSV").write_text(
            text([headings, *rows], delimiter="\t")
        )
    assert load_game(folder) == clean


def test_ids_in_capitals_and_everyday_headings(folder, clean):
    rewrite(folder / "terrain.csv", "meadow,Meadow", "Meadow,Meadow")
    rewrite(folder / "setup.csv", "scenario,counter,where", "Scenario,Unit,Hex")
    rewrite(folder / "counters.csv", ",count,", ",Qty,")
    assert load_game(folder) == clean


@pytest.mark.parametrize("save", [xlsx, ods])
@pytest.mark.parametrize("together", [True, False])
def test_workbooks(awkward, save, together):
    folder, expected = awkward
    found = {path: each(rows, typed) for path, rows in tables(folder).items()}
    notes = {"Notes": [["Ask about the bridge"]]}
    if together:
        save(
            folder / f"all.{save.__name__}", notes | {path.stem.title(): rows for path, rows in found.items()}
        )
        (folder / "~$all.xlsx").write_bytes(b"Excel's lock")
    for path, rows in () if together else found.items():
        save(path.with_suffix(f".{save.__name__}"), notes | {"Sheet1": rows})
    assert load_game(folder) == expected


@pytest.mark.parametrize(
    ("save", "cell", "cause"),
    [
        (xlsx, datetime.date(2026, 1, 2), "is a date"),
        (xlsx, datetime.time(3, 1), "is a time"),
        (xlsx, "#REF!", "error #REF!"),
        (ods, "#REF!", "error #REF!"),
    ],
)
def test_a_damaged_cell_in_a_workbook_is_named(folder, save, cell, cause):
    headings, rows = read_table(folder / "counters.csv")
    (folder / "counters.csv").unlink()
    rows[1][headings.index("label")] = cell
    save(folder / f"game.{save.__name__}", {"counters": [["Title"], [""], headings, *rows]})
    with pytest.raises(InputError, match=rf"game.\w+ \[counters\], row 5, column label: .*{cause}"):
        load_game(folder)


@pytest.mark.parametrize(
    "cell",
    ["02-Jan", "1/2/2026", "2026-01-02", "02.sty", "01. Feb", "3:01", "3:01 AM", "1:02 a. m.", "01:02:00 AM"],
)
def test_odds_that_became_a_date_or_a_time_are_named(folder, cell):
    rewrite(folder / "charts" / "combat.csv", "1 to 2", cell)
    with pytest.raises(InputError, match=r"combat.csv, row 2.* is a (date|time): spreadsheets") as error:
        load_game(folder)
    assert len(error.value.faults) == 1


@pytest.mark.parametrize(
    ("typed_in", "read"),
    [
        ("'2-Mar", "2-Mar"),
        ("3 Mar", "3 Mar"),
        ("9:05 AM", "9:05 AM"),
        ("1/3/25", "1/3/25"),
        ("'s-Hertogenbosch", "'s-Hertogenbosch"),
    ],
)
def test_labels_that_only_look_damaged(folder, typed_in, read):
    set_cells(folder / "counters.csv", "spoons", label=typed_in)
    assert load_game(folder).counters["spoons"].front.label == read


def test_a_code_page_is_never_guessed(awkward):
    folder, expected = awkward
    path = folder / "counters.csv"
    path.write_bytes(path.read_bytes().decode().encode("cp1250"))
    with pytest.raises(InputError, match=r"counters.csv, row 2: the text is not UTF-8.*encoding =") as error:
        load_game(folder)
    assert len(error.value.faults) == 1
    rewrite(folder / "game.toml", "format = 1", 'format = 1\nencoding = "windows-1250"')
    assert load_game(folder) == expected


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("moor,Moor,ground,clear,1,5,,,", "9 cells and there are 8 headings"),
        ('moor,"Moor,ground', "quotation mark"),
        ('moor,Moor,ground,clear,"1,500"', "could be 1500 or 1.5"),
        ("Total,,,,12", "row of totals"),
        ("moor,\x1b[31mMoor", "invisible character U.001B"),
    ],
)
def test_rows_that_could_be_misread(folder, row, cause):
    append(folder / "terrain.csv", row)
    with pytest.raises(InputError, match=f"terrain.csv, row 12.*{cause}"):
        load_game(folder)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("counters.csv", b"", "empty"),
        ("counters.csv", b"PK\x03\x04...", "a workbook under a text file's name"),
        ("counters.csv", b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
        ("counters.tsv", b"id", "also in"),
        ("tables.xls", b"\xd0\xcf\x11\xe0", "Save As and the type .xlsx, and take the old file out"),
        ("tables.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "has a password"),
        ("tables.xlsx", b"PK\x03\x04 cut off", "cannot be read as a workbook"),
    ],
)
def test_files_that_are_no_table(folder, name, content, cause):
    (folder / name).write_bytes(content)
    with pytest.raises(InputError, match=cause) as error:
        load_game(folder)
    assert name in str(error.value) and len(error.value.faults) == 1


@pytest.mark.parametrize("encoding", ["rot13", "no-such-page", "\0"])
def test_an_encoding_that_is_none(encoding):
    with pytest.raises(InputError, match="there is no encoding"):
        decode_text(b"\xa3", "orders.txt", encoding)


pieces = st.sampled_from([*"=+-@'\",;\t #`1", "``", "Ł", "0", "2-Jan", "SUM(A1)", "sep=", AWKWARD])
cells = st.lists(pieces, max_size=4).map("".join).map(tidied)


@given(st.lists(st.lists(cells, min_size=3, max_size=3).filter(any), max_size=5))
def test_written_text_is_no_formula_and_reads_back(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "labels.csv"
    write_table(path, ["text", "style", "hex"], rows)
    assert read_table(path) == (["text", "style", "hex"], rows)
    for row in csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))):
        assert not any(cell.startswith(tuple("=+-@")) and not cell[1:].isdigit() for cell in row)


def test_a_written_name_reaches_the_game_unchanged(folder):
    write_table(folder / "labels.csv", ["text", "hex", "angle"], [["=Łódź()", "0202", -30]])
    assert [(label.text, label.angle) for label in load_game(folder).world.labels] == [("=Łódź()", -30)]
    assert table_bytes(["a"], [["Ł"]]).startswith(b"\xef\xbb\xbf")


def as_workbook(path, change):
    """Move a table into a workbook, and let `change` work on the sheet."""
    headings, rows = read_table(path)
    path.unlink()
    book = openpyxl.Workbook()
    for row in (headings, *rows):
        book.active.append([cell or None for cell in row])
    change(book.active)
    book.save(path.with_suffix(".xlsx"))


def test_a_merged_cell_fills_its_range(folder, clean):
    def merge_alike(sheet):
        for column in sheet.iter_cols(min_row=2):
            for value, run in groupby(list(column), lambda cell: cell.value):
                first, *rest = run
                if value and rest:
                    sheet.merge_cells(f"{first.coordinate}:{rest[-1].coordinate}")
        assert sheet.merged_cells.ranges

    for table in ("terrain", "counters", "hexes", "hexsides", "charts/combat"):
        as_workbook(folder / f"{table}.csv", merge_alike)
    assert load_game(folder) == clean


def test_cells_merged_to_make_room_count_once(folder, clean):
    def chart(sheet):
        sheet.insert_rows(1, 2)
        sheet["A1"], sheet["A2"], sheet["B2"] = "Combat results", "Die", "Odds"
        for cells in ("A1:G1", "A2:A3", "B2:G2", "C4:D4"):
            sheet.merge_cells(cells)

    def setup(sheet):
        sheet.insert_rows(3)
        sheet.insert_cols(3)
        for row in (1, *range(4, sheet.max_row + 1)):
            sheet.merge_cells(f"B{row}:C{row}")
        for cells in ("A2:A3", "B2:C3", "D2:D3"):
            sheet.merge_cells(cells)

    as_workbook(folder / "charts/combat.csv", chart)
    as_workbook(folder / "setup.csv", setup)
    assert load_game(folder) == clean


def patch_zip(path, entry, old, new):
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    entries[entry], changed = re.subn(old.encode(), new.encode(), entries[entry], count=1)
    assert changed
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in entries.items():
            archive.writestr(name, data)


def test_merges_and_formulas_in_opendocument(folder):
    (folder / "hexsides.csv").unlink()
    path = folder / "hexsides.ods"
    rows = [["hex", "neighbour", "terrain"], ["0101", "0102", "river"], ["0102", "0103", "hidden"]]
    ods(path, {"hexsides": rows})
    patch_zip(path, "content.xml", "><text:p>river", ' table:number-rows-spanned="2"><text:p>river')
    assert [side.terrain for side in load_game(folder).world.hexsides.values()] == [("river",)] * 2
    patch_zip(
        path, "content.xml", 'office:value-type="string"><text:p>0103</text:p>', 'table:formula="of:=1">'
    )
    with pytest.raises(InputError, match="row 3, column neighbour: Cell B3 is a formula"):
        load_game(folder)


@pytest.mark.parametrize(("stored", "shift"), [("<v/>", None), ("<v>0</v>", None), ("<v>-2</v>", -2)])
def test_a_formula_is_read_by_its_stored_value(folder, stored, shift):
    as_workbook(folder / "terrain.csv", lambda sheet: sheet.cell(2, 7, "=0-2"))
    patch_zip(folder / "terrain.xlsx", "xl/worksheets/sheet1.xml", "</f>.*?</c>", f"</f>{stored}</c>")
    if shift:
        assert load_game(folder).world.terrain["meadow"].shift == shift
        return
    with pytest.raises(InputError, match="row 2, column shift: Cell G2 is a formula whose value") as error:
        load_game(folder)
    assert len(error.value.faults) == 1


def test_a_heading_that_shows_an_error_is_not_taken_for_one_set_aside(folder):
    rewrite(folder / "terrain.csv", ",shift", ",#REF!")
    rewrite(folder / "charts/combat.csv", "5 to 1", "#NAME?")
    with pytest.raises(InputError, match=r"(?s)terrain.csv.*error #REF!.*combat.csv.*error #NAME"):
        load_game(folder)


@pytest.mark.parametrize("name", ["{}.txt", "{}.csv.txt", "{}.CSV.csv", "{}", "{}-Table 1.csv"])
def test_a_table_is_read_whatever_an_editor_adds_to_its_name(folder, clean, name):
    for path in list(folder.rglob("*.csv")):
        path.rename(path.with_name(name.format(path.stem)))
    found = examine(folder)
    assert (found.game, found.faults) == (clean, [])


@pytest.mark.parametrize(
    ("name", "severity", "cause"),
    [
        ("hexsides.numbers", "error", "Export it as .xlsx"),
        ("hexsides.csv.rtf", "error", "Export it as .xlsx"),
        ("My game.numbers", "warning", "Export it as .xlsx"),
        ("hexsides.docx", "warning", "A .docx file is not read"),
        ("rivers.txt", "warning", "not one of the game's tables"),
        ("data/hexsides.csv", "warning", "Move it beside game.toml"),
        ("terrain.txt", "warning", "the table is in .*terrain.csv"),
    ],
)
def test_what_looks_meant_as_a_table_is_named(folder, name, severity, cause):
    (folder / "data").mkdir()
    (folder / "hexsides.csv").rename(folder / name)
    (folder / "setup.txt").write_text("Ask Ann, who has the map, about the bridge.\nThen print.\n")
    (fault,) = examine(folder).faults
    assert (fault.source.file, fault.severity) == (str(folder / name), severity)
    assert re.search(cause, fault.message)
    assert severity == "error" or load_with_faults(folder)[1] == [fault]


@pytest.mark.parametrize(
    "cell",
    ["1-2", "12:30", "007", "3/82", "2-3-4", "1E5", "50%", "(4)", "1.50", "3 Mar", "June 1941", "TRUE"],
)
def test_what_a_spreadsheet_would_change_is_written_as_text(folder, cell):
    write_table(folder / "labels.csv", ["text", "hex"], [[cell, "0202"], ["'09", "0202"], ["09", "0202"]])
    assert (folder / "labels.csv").read_text(encoding="utf-8").splitlines()[1:3] == [
        f"\u200b{cell},0202",
        "'09,0202",
    ]
    assert [label.text for label in load_game(folder).world.labels] == [cell, "'09", "09"]


def test_a_stored_apostrophe_is_text_unless_it_guards_a_formula_or_a_date(folder):
    (folder / "labels.csv").write_text("text,hex\n'1-2,0202\n'007,0202\n'=A1,0202\n'Jun-41,0202\n")
    assert [label.text for label in load_game(folder).world.labels] == ["'1-2", "'007", "=A1", "Jun-41"]


@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be", "utf-16", "utf-32", "utf-8-sig"])
@pytest.mark.parametrize("title", ["Łódź", "Ā", "一覧", "Карта боя"])
def test_a_unicode_table_may_start_with_any_letter(folder, codec, title):
    (folder / "labels.csv").write_bytes(f"{title}\r\ntext,hex\r\n{title},0202\r\n".encode(codec))
    assert [label.text for label in load_game(folder).world.labels] == [title]


def test_either_apostrophe_names_a_place(folder):
    set_cells(folder / "hexes.csv", "0404", name="St John's Wood")
    rewrite(folder / "setup.csv", "0404", "St John’s Wood")
    lines = next(iter(load_game(folder).scenarios.values())).placements
    assert next(line.where for line in lines if line.counter == "spoons") == "0404"
    (folder / "d'Erlon.png").touch()
    with pytest.raises(ValueError, match="One has a curly apostrophe"):
        examine(folder).stack.attachments("d’Erlon.png")


@pytest.mark.parametrize(("style", "warnings"), [("woods", 0), ("lake", 1)])
def test_a_road_may_be_the_only_way_through(folder, style, warnings):
    append(folder / "terrain.csv", f"wild,Wild,ground,{style},P")
    append(folder / "routes.csv", "road,,0101 0102")
    set_cells(folder / "hexes.csv", "0101", terrain="meadow")
    set_cells(folder / "hexes.csv", "0102", terrain="wild")
    assert sum("runs through" in fault.message for fault in examine(folder).faults) == warnings


def test_a_whole_number_in_scientific_form_is_that_number(folder):
    (folder / "charts" / "combat.csv").write_text(
        "Die,1 to 1\n" + "".join(f"{n}E+00,NE\n" for n in range(1, 7))
    )
    assert load_game(folder).charts["combat"].rows == tuple("123456")
