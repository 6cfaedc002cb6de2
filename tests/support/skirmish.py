"""A small game, as a folder with a binding for someone else's module."""

GAME = """
format = 1
title = "Skirmish"
values.counters = ["combat", "movement"]
sides = { red = {}, blue = {} }
nations = { red = { side = "red" }, blue = { side = "blue" } }
boards.field = { fill = "clear", grid = { columns = [1, 7], rows = [1, 7] } }
charts.combat = {}
{rules}
[sequence]
turns = 4
phases.red-move = { side = "red", does = ["movement"] }
phases.red-fight = { side = "red", does = ["combat"] }
phases.blue-move = { side = "blue", does = ["movement"] }
[binding]
dead = ["Pile"]
{binding}
"""


def write_skirmish(folder, counters, rules, binding="", result="NE"):
    files = {
        "game.toml": GAME.replace("{rules}", rules).replace("{binding}", binding),
        "counters.csv": counters,
        "terrain.csv": "id,cost\nclear,1\n",
        "charts/combat.csv": "Die,1:1,2:1\n" + "".join(f"{die},{result},{result}\n" for die in range(1, 7)),
    }
    (folder / "charts").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
