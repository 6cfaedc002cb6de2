"""A seeded random player of whole games of Suwalki Gap, which can plant one fault.

    PYTHONPATH=tests python -m support.poland_player 200

plays that many honest games and that many with a fault, and prints the counts.
"""

from support.casebook import fault_codes, game_named
from support.poland_player.game import Player

__all__ = ["CODES", "IN_SUWALKI_GAP", "Player"]

# The shared chapters have these for settings that this game does not use.
OTHER_GAMES = {"move.locked", "move.zoc-to-zoc", "combat.odds-too-low", "retreat.overstacked"}
OTHER_GAMES |= {"stacking.mixed", "setup.stacked"}
CODES = fault_codes(game_named("next-war-poland")) - OTHER_GAMES

# Suwalki Gap has fixed weather and initiative, and no draws, islands, ports, depots or Russian airborne.
OTHER_SCENARIOS = {"weather.wrong", "initiative.wrong", "supply.unpaid", "configuration.not-allowed"}
OTHER_SCENARIOS |= {"setup.wrong-draw", "setup.too-far-forward", "setup.area-empty", "reinforcement.too-many"}
OTHER_SCENARIOS |= {"stacking.over-limit", "move.immobile", "move.no-route", "transport.port-full"}
OTHER_SCENARIOS |= {"setup.coup-too-weak", "chemical.no-headquarters", "chemical.too-many"}
IN_SUWALKI_GAP = sorted(CODES - OTHER_SCENARIOS)
