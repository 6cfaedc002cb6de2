"""The faults that can be ruled in Next War: Poland."""

from support.casebook import fault_codes, game_named

# The shared chapters have these for settings that this game does not use.
OTHER_GAMES = {"move.locked", "move.zoc-to-zoc", "combat.odds-too-low", "retreat.overstacked"}
OTHER_GAMES |= {"stacking.mixed", "setup.stacked"}
CODES = fault_codes(game_named("next-war-poland")) - OTHER_GAMES
