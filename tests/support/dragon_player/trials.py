"""One game, played and then refereed."""

from support import casebook
from support.dragon_player import faults_of_battle, faults_of_order  # noqa: F401
from support.dragon_player.cheats import PLANTS, Cheats
from support.dragon_player.game import Players

CODES = sorted(
    {*PLANTS, "chit.unpaid", "sequence.game-over"}
    | {f"setup.{w}" for w in ("missing", "wrong-capital", "wrong-draw", "wrong-monsoon", "wrong-place")}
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


def honest(game, seed, kind=Players):
    """The referee, and whatever it says or reckons that the players would not."""
    players = kind(game, seed)
    referee = casebook.judge(players.play(), game)
    wrong = [ruling.message for ruling in referee.rulings if ruling.verdict in ("illegal", "unchecked")]
    score = {row[0].lower(): int(row[1]) for row in referee.tallies()[0].rows}
    result = "draw" if players.winner == "draw" else f"{players.winner}s win" if players.winner else ""
    if score != players.mhp or result not in referee.state.result.lower():
        wrong.append(f"{score}, {referee.state.result}; the players make it {players.mhp}, {result}")
    return referee, wrong
