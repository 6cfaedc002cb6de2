import sys
from collections import Counter

from support.casebook import faults, judge
from support.visegrad_player import CODES, Player, game_with


def main(games):
    verdicts, accused = Counter(), 0
    for seed in range(games):
        rulings = judge(Player(seed).play().text).rulings
        verdicts.update(str(ruling.verdict) for ruling in rulings)
        if found := faults(rulings):
            accused += 1
            print("accused: seed", seed, found)
    print(f"{games} honest games, {accused} accused; rulings: {dict(verdicts)}", flush=True)
    exact = 0
    for number, code in enumerate(CODES[:games]):
        player = game_with(code, 1000 + 200 * number)
        found = faults(judge(player.text).rulings)
        exact += found == [(player.planted, code)]
        if found != [(player.planted, code)]:
            print("missed: game", number, code, "at", player.planted, found, flush=True)
    print(f"{len(CODES[:games])} games with a different fault each, {exact} found alone at their step")


if __name__ == "__main__":
    main(int(sys.argv[1]))
