"""Plays three-turns.orders in the real VASSAL, which writes the logs in this folder.

PYTHONPATH=tests VASSAL_HOME=... python tests/referee/logs/record_three_turns.py
"""

from pathlib import Path

from support.engine import vassal

from adjudicator.orders.reader import read_orders
from builder.module import controls

ORDERS = Path(__file__).with_name("three-turns.orders")


def aside(player, words):
    match words:
        case ["sit", side]:
            player.sit(side)
        case ["nudge", piece]:
            player.nudge(piece)
        case ["undone-drag", piece, place]:
            player.drag([piece], player.game.world.places[place])
            player.undo()
        case ["undone-flip", piece]:
            player.menu(controls.FLIP.text, piece)
            player.undo()
        case _:
            raise ValueError(words)


def main():
    lines = enumerate(ORDERS.read_text("utf-8").splitlines(), 1)
    asides = [(number, line.split()[1:]) for number, line in lines if line.startswith("#!")]
    plays = read_orders(ORDERS).plays
    with vassal(plays[0].opening.game) as player:
        player.start(plays[0])
        for number, play in enumerate(plays, 1):
            player.begin_log()
            for step in play.steps:
                while asides and asides[0][0] < step.number:
                    aside(player, asides.pop(0)[1])
                player.do(*step.events)
            log = ORDERS.with_name(f"{number:02}.vlog")
            player.end_log(log)
            print(log.name, player.open(log), "steps", flush=True)


if __name__ == "__main__":
    main()
