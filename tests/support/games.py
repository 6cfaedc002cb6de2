"""Small games to test with, all made from the starter game."""

import csv
import shutil

from builder.newgame import STARTER
from wargame.folder.tables.tablefile import read_table, table_bytes

AWKWARD = '3/82 "Łódź"; $x$ <b>'
"""A name that trips up CSV, VASSAL's escaping and substitution, HTML, typesetting and code pages."""


def starter_game(folder):
    """A copy of the starter game, whose id is `marmalade-war`."""
    shutil.copytree(STARTER, folder)
    return folder


def awkward_game(folder):
    """The starter game with AWKWARD as the name and label of the unit `spoons`, which starts in 0404,
    as the name of the town in 0604, and in the title and the names of a side, nation, phase and scenario."""
    starter_game(folder)
    set_cells(folder / "counters.csv", "spoons", name=AWKWARD, label=AWKWARD)
    set_cells(folder / "hexes.csv", "0604", name=AWKWARD)
    for name in ("The Marmalade War", "Quince", "Duchy of Quince", "Quince Movement", "The Harvest"):
        rewrite(folder / "game.toml", f' = "{name}"', f" = '{name} {AWKWARD}'")
    return folder


def rewrite(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text, f"{path.name} has no {old!r}"
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def append(path, text):
    with path.open("a", encoding="utf-8") as file:
        file.write(text + "\n")


def write_table(path, headings, rows):
    path.write_bytes(table_bytes(headings, rows))


def set_cells(path, key, **cells):
    """Change the row that has `key` in one of its first two cells. Afterwards the headings are row 1."""
    headings, rows = read_table(path)
    changed = next(row for row in rows if key in row[:2])
    for column, text in cells.items():
        changed[headings.index(column.replace("_", " "))] = text
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([headings, *rows])
