import sys
from collections import Counter

from support import casebook
from support.dragon_player import CODES, honest, planted
from support.dragon_player.talkers import Talkers


def main(games=200, each=4, first=0, chatty=0):
    game, counts = casebook.game_named("red-dragon-falling"), Counter()
    for seed in range(first, first + games):
        referee, wrong = honest(game, seed)
        counts.update({"honest games": 1, "misjudged": bool(wrong)})
        counts.update(ruling.code for ruling in referee.rulings if ruling.verdict == "legal")
        if wrong:
            print(f"seed {seed}: {wrong[0]}", flush=True)
    for seed in range(first, first + chatty):
        _, wrong = honest(game, seed, Talkers)
        counts.update({"chatty games": 1, "chatty and misjudged": bool(wrong)})
        if wrong:
            print(f"chatty seed {seed}: {wrong[0]}", flush=True)
    for code in CODES:
        for seed in range(first, first + each):
            expected, found = planted(game, code, seed)
            counts.update({"planted": 1, "found at its step, and alone": found == expected})
            if found != expected:
                print(f"seed {seed}: planted {expected}, found {found}", flush=True)
    print(*(f"{number:7} {what}" for what, number in counts.items()), sep="\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
