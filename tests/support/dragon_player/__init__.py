"""Seeded random games of Red Dragon Falling, honest and with one fault planted.

PYTHONPATH=tests python -m support.dragon_player [HONEST GAMES] [GAMES FOR EACH FAULT] [FIRST SEED] [CHATTY GAMES]
"""

from support.dragon_player.game import Players
from support.dragon_player.trials import CODES, honest, planted

__all__ = ["CODES", "Players", "honest", "planted"]
