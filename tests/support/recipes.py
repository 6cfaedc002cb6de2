"""The games that the manual's recipes make."""

import csv
import re
from pathlib import Path

from support.battlefields import FIELD, folder_with
from support.games import append, rewrite, starter_game, write_table
from wargame.folder.examine import examine
from wargame.folder.tables.tablefile import read_table

DOCS = Path(__file__).parents[2] / "docs"
RECIPES = dict(
    re.findall(r"^### (.*)\n((?:(?!##).*\n)*)", (DOCS / "recipes.md").read_text("utf-8"), re.MULTILINE)
)
COMBAT_RECIPES = dict(
    re.findall(
        r"^## ([^\n]*)\n(?:(?!## ).)*?```toml\n(.*?)```",
        (DOCS / "combat.md").read_text("utf-8"),
        re.MULTILINE | re.DOTALL,
    )
)


def cooked(folder, *recipes):
    """The starter game with these recipes added."""
    starter_game(folder)
    pages = "".join(RECIPES[recipe] for recipe in recipes)
    for name, text in re.findall(r"^```(?:toml|csv) ?(\S*)\n(.*?)^```", pages, re.MULTILINE | re.DOTALL):
        if not name:
            append(folder / "game.toml", text)
            continue
        if not name.endswith(".csv"):
            rewrite(folder / "game.toml", f"\n[rules.{name}]\n", f"\n[rules.{name}]\n{text}")
            continue
        old, rows = read_table(folder / name) if (folder / name).exists() else ([], [])
        added = list(csv.DictReader(text.splitlines()))
        headings = list(dict.fromkeys([*old, *added[0]]))
        rows = [dict(zip(old, row, strict=False)) for row in rows] + added
        write_table(folder / name, headings, [[row.get(each, "") for each in headings] for row in rows])
    return examine(folder)


def cooked_for_combat(folder, *recipes):
    """The cases' own game, with a layer for each of these combat recipes."""
    base = FIELD
    for number, recipe in enumerate(recipes):
        # It has the values already, and a chart for the charge under another name.
        settings = re.sub(r"\[values\]\n.*\n", "", COMBAT_RECIPES[recipe]).replace("charge", "duel")
        (layer := folder / str(number)).mkdir()
        base = folder_with(layer, settings, base)
    return examine(base)
