"""Whatever `check` passes builds whole: each of these once got past it."""

import re
from io import BytesIO

import pikepdf
import pytest
from support.games import append, rewrite, set_cells

from builder.proof import proofread
from wargame import load_game


def faults(folder):
    return [(fault.severity, str(fault)) for fault in proofread(folder, laid_out=True).faults]


def printing(folder, line):
    rewrite(folder / "game.toml", "[print]", f"[print]\n{line}")


@pytest.mark.parametrize(("kept", "cause"), [(1, ""), (0.95, "cut short|damaged"), (0.001, "not a PDF")])
def test_a_rules_pdf_must_be_whole(folder, kept, cause):
    book, saved = pikepdf.new(), BytesIO()
    for _ in range(20):
        book.add_blank_page()
    book.save(saved)
    (folder / "rules.pdf").write_bytes(saved.getvalue()[: int(kept * saved.tell())])
    printing(folder, 'rules_pdf = "rules.pdf"')
    found = proofread(folder).faults
    assert [(fault.column, bool(re.search(cause, fault.message))) for fault in found] == [
        ("print.rules_pdf", True)
    ] * bool(cause)


@pytest.mark.parametrize(
    ("text", "severity", "cause"),
    [
        ("Łódź".encode("cp1250"), "error", "not UTF-8"),
        (b"![The bridge](bridge.png)", "warning", "bridge.png is left out"),
        ("決戦".encode(), "warning", "no font has"),
    ],
)
def test_rules_that_would_not_print_as_written(folder, text, severity, cause):
    (folder / "rules.md").write_bytes(b"# Rules\n" + text)
    (fault,) = proofread(folder, laid_out=True).faults
    assert fault.severity == severity and re.search(f"rules.md, line 2: .*{cause}", str(fault))


def test_a_note_that_pushes_the_map_past_its_limit(folder):
    set_cells(folder / "terrain.csv", "grove", note="long note " * 9000)
    ((severity, message),) = faults(folder)
    assert severity == "error" and "shorten the notes" in message


def test_settings_that_leave_no_room_on_the_page(folder):
    printing(folder, "overlap = 150\nback_offset = [40, 0]")
    found = "\n".join(message for severity, message in faults(folder) if severity == "error")
    assert "overlap of 150 mm" in found and "back_offset" in found


@pytest.mark.parametrize(
    ("row", "column"),
    [
        ("area,,2 -1.6 8 -1.6 8 -0.2", "outline"),
        ("area,,2 2 3 2 3 3; 40 2 41 2 41 3", "outline"),
        ("area,,2 -9 8 -9 8 1", "at"),
        ("box,-2 1,", "at"),
        ("area,7 0.5,2 -9 8 -9 8 1", ""),
    ],
)
def test_a_place_off_the_board(folder, row, column):
    append(folder / "areas.csv", f"id,kind,at,outline\nexit,{row}")
    assert [(f.severity, f.column) for f in proofread(folder).faults] == [("design", column)] * bool(column)


def test_settings_as_they_are_pasted_and_renamed(folder, clean):
    rewrite(folder / "game.toml", 'The Marmalade War"', 'The\u00a0Marmalade\u00a0War"')
    (folder / "game.toml").rename(folder / "Game.TOML")
    assert load_game(folder) == clean


def test_a_blank_title_or_name_is_made_from_the_id(folder):
    rewrite(folder / "game.toml", '"The Marmalade War"', '""')
    append(folder / "game.toml", '[boards.north-sea]\nname = " "')
    game = load_game(folder)
    assert (game.title, game.world.boards["north-sea"].name) == ("marmalade-war", "North sea")
    assert faults(folder) == []
