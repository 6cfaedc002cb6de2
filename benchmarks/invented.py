"""Games of any size, made up from the starter game's rules, and orders to go with them."""

import csv
import math
import random
import shutil
from pathlib import Path

from wargame.grid import Grid

STARTER = Path(__file__).resolve().parent.parent / "builder" / "starter"
SIDES = ("quince", "damson")
SYMBOLS = ("infantry", "armour", "artillery", "mechanised infantry", "airborne infantry", "engineer")


def write_table(path: Path, headings: str, rows: list[tuple[object, ...]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([headings.split(","), *rows])


def invent(folder: Path, columns: int, rows: int, faces: int, steps: int = 0) -> Path:
    """A game with woods, hills, towns, roads and rivers, and `play.orders` with so many legal moves."""
    chance, digits = random.Random(1), max(2, len(str(max(columns, rows))))
    grid = Grid(columns=(1, columns), rows=(1, rows), digits=digits)
    shutil.copytree(STARTER, folder, ignore=shutil.ignore_patterns("*.orders", "labels.csv"))
    settings = (folder / "game.toml").read_text("utf-8")
    settings = settings.replace("columns = [1, 12]", f"digits = {digits}\ncolumns = [1, {columns}]")
    (folder / "game.toml").write_text(settings.replace("rows = [1, 9]", f"rows = [1, {rows}]"), "utf-8")

    name, hexes = grid.spell, []
    for column in range(1, columns + 1):
        for row in range(1, rows + 1):
            wave = math.sin(column / 2.3 + math.sin(row / 3.1) * 2) + math.cos(row / 1.9 + column / 7)
            ground = "grove" if wave > 1.1 else "hills" if wave < -1.3 else "meadow"
            capital = column in (1, columns) and row == 3
            town = " capital" if capital else " town" * (column % 6 == 3 and row % 6 == 3)
            side = SIDES[column > columns // 2]
            hexes.append((name(column, row), ground + town, town and f"Town {len(hexes)}", side))
    write_table(folder / "hexes.csv", "hex,terrain,name,regions", hexes)
    roads = [[name(column, row) for column in range(1, columns + 1)] for row in range(3, rows + 1, 6)]
    roads += [[name(column, row) for row in range(1, rows + 1)] for column in (1, columns)]
    write_table(folder / "routes.csv", "route,hexes", [("road", " ".join(road)) for road in roads])
    rivers = [
        (grid.name(hex_), grid.name(other), "river")
        for hex_ in grid.hexes()
        for other in hex_.neighbours()
        if hex_.q % 15 == 4 and other.q > hex_.q and other in grid
    ]
    write_table(folder / "hexsides.csv", "hex,neighbour,terrain", rivers)

    counters, starts = [], {}
    for side, half in zip(SIDES, (range(2, columns // 2), range(columns // 2 + 2, columns)), strict=True):
        # Two to a hex on every other row, so that each can step south and back for ever.
        room = [(column, row) for column in half for row in range(1, rows, 2)] * 2
        for number, spot in enumerate(chance.sample(room, min(len(room), faces // 4))):
            starts[f"{side}-{number}"] = spot
    for number in range(faces // 2 - 1):
        side, attack = SIDES[number % 2], chance.randint(2, 9)
        unit = (f"{side}-{number // 2}", f"{side.title()} {number // 2}", "unit", side, number // 2)
        counters.append(
            (
                *unit,
                chance.choice(SYMBOLS),
                ("foot", "horse")[number % 3 == 0],
                attack,
                attack + 1,
                4,
                attack // 2,
                "",
            )
        )
    counters.append(("out-of-supply", "Out of Supply", "marker", "", "Out of Supply", *[""] * 6, "unit"))
    counters.append(("turn", "Turn", "marker", "", "Turn", *[""] * 7))
    headings = "id,name,kind,nation,label,symbol,class,attack,defense,movement,back attack,worn by"
    write_table(folder / "counters.csv", headings, counters)
    starts = {counter[0]: starts[counter[0]] for counter in counters if counter[0] in starts}
    write_table(folder / "setup.csv", "counter,where", [(unit, name(*spot)) for unit, spot in starts.items()])

    orders, turn = ["game .", "next"], 0
    while len(orders) <= steps:
        turn += 1
        for side in SIDES:
            movers = ((unit, spot) for unit, spot in starts.items() if unit.startswith(side))
            orders += [f"move {unit} {name(column, row + turn % 2)}" for unit, (column, row) in movers]
            orders += ["next", "next"]
    (folder / "play.orders").write_text("\n".join(orders[: steps + 1]) + "\n", "utf-8")
    return folder
