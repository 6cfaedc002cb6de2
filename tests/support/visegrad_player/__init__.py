"""A seeded random player of whole Visegrad games, which can plant one fault.

    PYTHONPATH=tests python -m support.visegrad_player 200

plays that many honest games, then one with each fault, and prints the counts.
"""

from support.casebook import fault_codes, game_named
from support.visegrad_player.game import Player

__all__ = ["CODES", "Player"]

# Faults under settings that Visegrad does not use.
OTHER_GAMES = {"move.locked", "move.zoc-to-zoc", "combat.odds-too-low", "combat.not-made", "advance.not-made"}
CODES = sorted(fault_codes(game_named("visegrad")) - OTHER_GAMES)
