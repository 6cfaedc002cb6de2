"""The names of the kit's files that hold a designer's ids."""

from wargame.game import Game

AIDS = "print/player-aids"
TILES, PROOF = "-tiles", "-proof"
MAPS = ("", TILES, PROOF)
"""What follows a board's name in each of its PDFs."""


def of_board(game: Game, board: str) -> str:
    return "print/map" if board == next(iter(game.world.boards)) else f"print/map-{board}"


def of_deck(deck: str) -> str:
    return f"print/cards-{deck}"


def of_setup(scenario: str) -> str:
    return f"print/setup-{scenario}"
