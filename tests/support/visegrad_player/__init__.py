"""A seeded random player of whole Visegrad games, which can plant one fault.

    PYTHONPATH=tests python -m support.visegrad_player 200

plays that many honest games, then one with each fault, and prints the counts.
"""

from support.visegrad_player.game import Player, game_with

__all__ = ["Player", "game_with"]
