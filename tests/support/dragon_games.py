"""Many random games of Red Dragon Falling, honest and with one fault planted.

python tests/support/dragon_games.py [HONEST GAMES] [GAMES FOR EACH FAULT]
"""

import sys
from collections import Counter
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from support import casebook, dragon_faults_of_battle, dragon_faults_of_order  # noqa: F401
from support.dragon_cheats import PLANTS, Cheats
from support.dragon_player import Players

CODES = sorted(
    {*PLANTS, "chit.unpaid", "game.over"}
    | {f"setup.{w}" for w in ("capital", "draw", "missing", "monsoon", "place")}
)


def planted(game, code, seed, to_the_end=True):
    """The fault planted and the faults found, from the first game after that seed that gives it a chance."""
    for attempt in range(seed * 100, seed * 100 + 100):
        cheats = Cheats(game, attempt, code, to_the_end)
        text = cheats.play()
        if cheats.line:
            rulings = casebook.judge(text, game).rulings
            forgiven = [(r.step, r.code) for r in rulings if cheats.forgiven and "Forgiven" in r.message]
            return [(cheats.line, code)], casebook.faults(rulings) + forgiven
    raise AssertionError(f"no game gave a chance for {code}")


def honest(game, seed):
    """The referee, and whatever it says or reckons that the players would not."""
    players = Players(game, seed)
    referee = casebook.judge(players.play(), game)
    wrong = [ruling.message for ruling in referee.rulings if ruling.verdict in ("illegal", "unchecked")]
    score = {row[0].lower(): int(row[1]) for row in referee.tallies()[0].rows}
    result = "draw" if players.winner == "draw" else f"{players.winner}s win"
    if score != players.mhp or result not in referee.result.lower():
        wrong.append(f"{score}, {referee.result}; the players make it {players.mhp}, {result}")
    return referee, wrong


def main(games=200, each=4):
    game, counts = casebook.game_named("red-dragon-falling"), Counter()
    for seed in range(games):
        referee, wrong = honest(game, seed)
        counts.update({"honest games": 1, "misjudged": bool(wrong)})
        counts.update(ruling.code for ruling in referee.rulings if ruling.verdict == "legal")
        if wrong:
            print(f"seed {seed}: {wrong[0]}", flush=True)
    for code in CODES:
        for seed in range(each):
            expected, found = planted(game, code, seed)
            counts.update({"planted": 1, "found at its step, and alone": found == expected})
            if found != expected:
                print(f"seed {seed}: planted {expected}, found {found}", flush=True)
    print(*(f"{number:7} {what}" for what, number in counts.items()), sep="\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
