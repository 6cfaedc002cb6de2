"""The figures of docs/playing.md.

    python benchmarks/players.py batch [--games N] [--scenario ID]   a playtest of Waterloo, and one a tenth its size
    python benchmarks/players.py strength [--games N]                the computer against the random player
    python benchmarks/players.py random [--games N] [--beside DIR]   random games of Visegrad, beside a 1.0.0 checkout
    python benchmarks/players.py clicks                              a turn of Visegrad in Chromium

`clicks` needs Linux, the test extras, and Pyodide's npm package named by HEXWRIGHT_PYODIDE.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from itertools import product
from pathlib import Path
from statistics import median, quantiles
from unittest.mock import patch

from measure import Job, once, program

from adjudicator.players.playtest.batch import Trial, cores, playtest
from wargame import bundled_games, load_game

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))

# From the click on the map until the page has drawn its answer, painting aside.
STOPWATCH = """() => {
    window.answers = [];
    let start = 0;
    document.getElementById("view").addEventListener("pointerup", () => { start = performance.now() }, true);
    new MutationObserver(() => {
        if (start) answers.push(performance.now() - start);
        start = 0;
    }).observe(document.getElementById("play-choices"), { childList: true });
}"""


# Each plays the game of a seed that it is sent, and prints its processor time, turns, actions and attacks.
RANDOM_GAMES = """
import gc, sys, time
from adjudicator.players.playtest.batch import SELDOM, Trial, deeds_of, opening
gc.set_threshold(SELDOM)
opening(trial := Trial("visegrad", "", random_sides=("russian", "allied")))
for seed in sys.stdin:
    start, verbs = time.process_time(), []
    for deed in deeds_of(trial, int(seed)):
        verbs.append(deed.action.verb)
    turns = min(deed.before.moment.turn, 10)
    print(time.process_time() - start, turns, len(verbs), verbs.count("combat-roll"), flush=True)
"""
RELEASED_RANDOM_GAMES = """
import sys, time
from support.visegrad_player import Player
Player(0)
for seed in sys.stdin:
    start, player = time.process_time(), Player(int(seed)).play()
    seconds, verbs = time.process_time() - start, [line.split()[0] for line in player.lines]
    actions = [verb for verb in verbs if verb not in ("game", "scenario", "log")]
    print(seconds, min(player.referee.moment.turn, 10), len(actions), verbs.count("resolve"), flush=True)
"""


def processor_seconds() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def batch(games: int, scenario: str) -> None:
    print(
        f"| games of Waterloo on {cores()} cores | time | processor time a game | memory |\n"
        + "| --- " * 4
        + "|"
    )
    for count in (max(games // 10, 2), games):
        before = processor_seconds()
        cost = once(
            Job([program("hexwright"), "playtest", "waterloo", "--games", count, "--scenario", scenario])
        )
        each = (processor_seconds() - before) / count
        print(f"| {count} | {cost.seconds:.0f} s | {each:.2f} s | {cost.megabytes:.0f} MB |", flush=True)


def strength(games: int) -> None:
    print("| game | scenario | the computer's wins | processor time a game |\n" + "| --- " * 4 + "|")
    for name in bundled_games():
        game, before = load_game(name), processor_seconds()
        shortest = min(
            game.scenarios.values(),
            key=lambda each: (
                (each.last_turn or game.sequence.turns) - each.first_turn,
                len(each.placements),
            ),
        )
        wins = []
        for side, other in zip(game.sides, reversed(list(game.sides)), strict=True):
            (played,) = playtest([Trial(name, shortest.id, random_sides=(other,))], games, seed=101).batches
            wins.append(f"{played.wins[side]} of {games} as {game.sides[side].name}")
        each = (processor_seconds() - before) / games / len(wins)
        print(f"| {game.title} | {shortest.name} | {', '.join(wins)} | {each:.1f} s |", flush=True)


def random_games(games: int, beside: Path | None) -> None:
    """The two take turns, a game each, so that a busy spell slows both."""
    scripts = {ROOT: RANDOM_GAMES} | ({beside.resolve(): RELEASED_RANDOM_GAMES} if beside else {})
    played: dict[Path, list[list[float]]] = {root: [] for root in scripts}
    with ExitStack() as running:
        players = {
            root: running.enter_context(
                subprocess.Popen(
                    [sys.executable, "-c", script],
                    cwd=root,
                    env={**os.environ, "PYTHONPATH": os.pathsep.join([str(root), str(root / "tests")])},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                )
            )
            for root, script in scripts.items()
        }
        for seed, (root, player) in product(range(1, games + 1), players.items()):
            assert player.stdin
            assert player.stdout
            print(seed, file=player.stdin, flush=True)
            played[root].append([*map(float, player.stdout.readline().split())])
    for root, rows in played.items():
        seconds, turns, actions, attacks = map(sum, zip(*rows, strict=True))
        print(
            f"{root.name}: {seconds / games:.3f} s a game of {turns / games:.1f} turns; "
            f"{1000 * seconds / turns:.1f} ms a turn of {actions / turns:.0f} actions and {attacks / turns:.1f} attacks"
        )


def clicks() -> None:
    from playwright.sync_api import sync_playwright
    from support.play_page import PlayPage, built
    from support.referee_page import program as browser

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        address = built(load_game("visegrad"), folder)
        chromium = playwright.chromium.launch(executable_path=browser("chromium"))
        with closing(PlayPage(chromium)) as page:
            page.open(address).start("person").tab.evaluate(STOPWATCH)
            session, click, spent = chromium.new_browser_cdp_session(), page.tab.mouse.click, []

            def page_seconds() -> float:
                processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
                return float(sum(each["cpuTime"] for each in processes if each["type"] == "renderer"))

            def timed_click(x: float, y: float) -> None:
                before = page_seconds()
                click(x, y)
                page.settle()
                spent.append(1000 * (page_seconds() - before))

            patch.object(page.tab.mouse, "click", timed_click).start()
            page.play_on(1, patience=15)
            answers = page.tab.evaluate("answers")
    for how, times in (("by the clock", answers), ("in the page's processor time", spent)):
        print(
            f"{len(times)} clicks, {how}: {median(times):.0f} ms at the median, 19 in 20 within "
            f"{quantiles(times, n=20)[-1]:.0f} ms, and the slowest {max(times):.0f} ms"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=("batch", "strength", "random", "clicks"))
    parser.add_argument("--games", type=int)
    parser.add_argument("--scenario", default="battle")
    parser.add_argument("--beside", type=Path)
    given = parser.parse_args()
    if given.part == "batch":
        batch(given.games or 200, given.scenario)
    elif given.part == "strength":
        strength(given.games or 10)
    elif given.part == "random":
        random_games(given.games or 20, given.beside)
    else:
        clicks()


if __name__ == "__main__":
    main()
