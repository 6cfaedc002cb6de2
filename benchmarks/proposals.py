"""How many of the editor's proposals are right.

With no argument, on the bundled games' maps taken as pictures. With the folder that `hexwright import` makes of
The Longest Day, on the hexes of longest-day-ground.csv.
"""

import random
import sys
from pathlib import Path
from statistics import mean

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.proposals import EXAMPLES, drawn_map, ground_trial, scan_of

from builder.editor.pictures import EditorPictures
from builder.editor.proposals.marks import LIKE
from wargame import bundled_games, load_game
from wargame.folder.tables.tablefile import read_table

SEEDS = range(100, 120)
ANSWERS = 15
FEWEST = 25
"""Terrain that is in fewer places is quicker to mark than to propose."""


def ground(name, scan, truth):
    trials = [
        [right for kind, right in ground_trial(scan, truth, seed) if kind != "margin"] for seed in SEEDS
    ]
    shares = [mean(trial) for trial in trials]
    print(f"{name}: ground of {len(trials[0])} hexes, {mean(shares):.1%} right, at worst {min(shares):.1%}")
    if wrong := sum(trial.count(False) for trial in trials):
        early = sum(trial[: len(trial) // 10].count(False) for trial in trials)
        print(f"  {early / wrong:.0%} of the mistakes are in the most doubtful tenth")


def marks(world, scan, terrain):
    """Precision and recall from ten examples, and again once the most doubtful have been answered."""
    held = {"feature": world.terrain_in, "hexside": world.terrain_between, "route": world.routes_between}[
        terrain.kind
    ]
    there = {thing: held(*map(world.places.get, thing.split())) for thing in scan.things(terrain.kind)}
    truth = np.array([terrain in found for found in there.values()])
    # Terrain is marked in the table's order: rivers, then their bridges.
    earlier = [*world.terrain.values()][: [*world.terrain].index(terrain.id)]
    marked = {thing for thing, found in there.items() if any(each in earlier for each in found)}
    if truth.sum() < FEWEST:
        return
    results = []
    for seed in SEEDS[:5]:
        given, figures = random.Random(seed).sample(list(np.flatnonzero(truth)), EXAMPLES), []
        for _ in range(2):
            yes, no = ([index for index in given if truth[index] == answer] for answer in (True, False))
            scores = scan.scores(terrain.kind, yes, no, marked)
            found, wanted = np.delete(scores > LIKE, given), np.delete(truth, given)
            figures += [
                (found & wanted).sum() / max(found.sum(), 1),
                (found & wanted).sum() / max(wanted.sum(), 1),
            ]
            given += [index for index in np.argsort(abs(scores - LIKE)) if index not in given][:ANSWERS]
        results.append(figures)
    line = "{:.0%} right, {:.0%} found; after answers {:.0%}, {:.0%}".format(*np.mean(results, axis=0))
    print(f"  {terrain.id} ({truth.sum()}): {line}")


def bundled():
    for name in bundled_games():
        game = load_game(name)
        png = drawn_map(game)
        for worn in (False, True):
            scan = scan_of(game, png, worn=worn)
            ground(
                f"{name}, {'worn' if worn else 'clean'}",
                scan,
                {id_: game.world.sites[id_].terrain[0] for id_ in scan.hexes},
            )
            for terrain in game.world.terrain.values():
                if terrain.kind != "ground":
                    marks(game.world, scan, terrain)


def longest_day(folder):
    game = load_game(folder)
    _, rows = read_table(Path(__file__).with_name("longest-day-ground.csv"))
    truth = {id_: kind for kind, hexes in rows for id_ in hexes.split()}
    ground(game.title, EditorPictures().scan(game, game.world.boards["normandy"]), truth)


if __name__ == "__main__":
    longest_day(sys.argv[1]) if sys.argv[1:] else bundled()
