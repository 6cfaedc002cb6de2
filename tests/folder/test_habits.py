"""What designers write without thinking: towns by name, and tables as wargames print them."""

import pytest
from support.games import append, rewrite

from builder.commands.completion import games
from wargame import load_game
from wargame.combat import span
from wargame.folder.examine import examine


def messages(folder):
    return [fault.message for fault in examine(folder).faults]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Pith", "0707"),
        ("seville  cross", "0604"),
        ('"Little Pip, Shred"', "0502, 0507"),
        ("Pith~1 !Pith", "0707~1 !0707"),
        ("Turn 2", "turn.2"),
        ("vale town", "vale town"),
    ],
)
def test_a_set_up_may_name_its_places(folder, written, meant):
    rewrite(folder / "setup.csv", "crusts,0306", f"crusts,{written}")
    lines = load_game(folder).scenarios["harvest"].placements
    assert [line.where for line in lines if line.counter == "crusts"] == [meant]


def test_a_name_that_two_places_share_is_never_guessed(folder):
    rewrite(folder / "hexes.csv", "Shred", "Pith")
    rewrite(folder / "setup.csv", "crusts,0306", "crusts,Pith")
    assert messages(folder) == ['"Pith" could be 0507 or 0707. Write the one that you mean.']


def test_a_unit_that_could_never_leave_its_box_is_pointed_out(folder):
    append(folder / "places.csv", "reserve,Reserve,box,,")
    rewrite(folder / "setup.csv", "crusts,0306", "crusts,reserve")
    [message] = messages(folder)
    assert "never let it leave reserve" in message


def test_hexes_from_before_the_grid_was_renumbered(folder):
    rewrite(folder / "game.toml", "rows = [1, 9]", 'rows = [1, 9]\ncolumn_style = "letters"')
    rewrite(folder / "hexes.csv", "0101,", "7777,")
    assert 'There is no hex "7777". The grid in game.toml names its hexes like A01.' in messages(folder)


@pytest.mark.parametrize(
    ("heading", "least", "most"),
    [
        ("+2,3", 2, 3),
        ("-6,5", -6, -5),
        ("−4,5", -5, -4),
        ("-2,-1", -2, -1),
        ("-1, -2", -2, -1),
        ("1,2,3", 1, 3),
        ("+6-8", 6, 8),
        ("10–12", 10, 12),
        ("-1 to -2", -2, -1),
        ("-1 to 2", -1, 2),
        ("-3 or less", -3, -3),
        (">6", 7, 7),
        (">=6", 6, 6),
        ("<50%", 49, 49),
        ("50-99%", 50, 99),
        ("1,5", 1.5, 1.5),
        ("4,5%", 4.5, 4.5),
    ],
)
def test_what_a_heading_stands_for(heading, least, most):
    assert span(heading) == (least, most)


@pytest.mark.parametrize(
    ("rows", "missing"),
    [
        (["2-3", "4,5", "6 to 10", "11+"], ""),
        (["4 or less", "5-9", "≥10"], ""),
        (["2-3", "5-7", "8-12"], "4"),
        (["1-2", "3-6", "7-10"], "11, 12"),
    ],
)
def test_holes_among_rows_of_several_rolls(folder, rows, missing):
    rewrite(folder / "game.toml", 'odds = "ratio"', 'odds = "ratio"\ndice = 2')
    lines = ["Dice;1 to 1;2 to 1", *(f"{row};AR;DR" for row in rows)]
    (folder / "charts" / "combat.csv").write_text("\n".join(lines), encoding="utf-8")
    assert messages(folder) == [f"Combat Results has no row for a roll of {missing}."] * bool(missing)


def test_a_pair_that_a_spreadsheet_made_a_fraction_is_refused(folder):
    rewrite(folder / "game.toml", 'odds = "ratio"', 'odds = "difference"')
    (folder / "charts" / "combat.csv").write_text("Die,0,2.3\n1-3,AR,DR\n4.5,AR,DR\n6,DR,DR\n")
    faults = [fault for fault in examine(folder).faults if "Write 2 to 3" in fault.message]
    assert [(fault.source.row, fault.column) for fault in faults] == [(1, "2.3"), (3, "Die")]


def test_the_shell_offers_games(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    assert (games("g"), games("vi"), games("x")) == (["game"], ["visegrad"], [])
