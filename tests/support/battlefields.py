"""Small games that turn the settings of combat on, many at once."""

from pathlib import Path

from wargame import load_game

FIELD = Path(__file__).parents[1] / "referee" / "cases" / "shared" / "field"

HORSE_AND_MUSKET = """
[rules.stacking]
limit = 1
counts = "unit !leader"
[rules.zoc]
locks = true
exerted_by = "unit !leader"
[rules.combat]
mandatory = true
several_hexes = "next-to-all"
below_table = "lowest-column"
retreat = { displace = true, chosen_by = "enemy" }
leaders = { counters = "leader", rating = "rating" }
bombardment = { defends = true, sight = { blocked_by = "grove", height = "height" } }
tables.duel = { button = "duel" }
disruption = { again = "reduce", rally_button = "rally", rally_on = 3 }
results.AR.defender_advance = "may"
results.BL = { attacker = "exchange", defender = "eliminate", advance = "may" }
[rules.restrictions]
shaken = { forbids = "attack", when = "unit(disrupted)" }
"""

BLITZKRIEG = """
[rules.combat]
several_hexes = "next-to-any"
retreat_into_zoc = "step-loss"
retreat = { priorities = ["no-zoc", "home"], home = { quince = "edge:west", damson = "edge:east" } }
advance = { along_retreat = "unit", zoc = "stops-after-first", limit = 2 }
overrun = { when = "unit(cavalry)", cost = 1, button = "charge" }
bombardment = { alone = false, strength = "fire" }
exchange = { flips = true }
results.DR.defender = "retreat 2"
results.NE = { attacker = "exchange half", defender = "lose 1 or disrupt" }
[rules.modifiers]
pursuit = { of = "advance", add = 1, when = "unit(cavalry)" }
"""

ONE_HEX_AT_A_TIME = """
[rules.combat]
mandatory = true
overrun = { least = "3 to 1", result = "DE" }
"""

EVERY_BONUS = """
[rules.combat]
several_hexes = "next-to-any"
cap_before_shifts = false
below_table = "lowest-column"
surrounded_shift = 1
terrain = "sum"
leaders = { counters = "leader", rating = "rating", gives = "die", radius = 3, limit = 2 }
bombardment = { strength = "fire", defends = true }
tables.barrage = { when = "all-attackers(bombarding)", odds = "strength" }
results.NE.defender = "disrupt"
[rules.modifiers]
horse = { of = "attack", times = "3/2", rounding = "up", when = "unit(cavalry) !into(grove, town)" }
wet = { of = "attack", times = "1/2", when = "across(river), unit(disrupted)" }
comrades = { of = ["attack", "defense"], add = 1, per = "with(friendly infantry)", most = 6 }
led = { of = "defense", add = "1/2", when = "distance(friendly leader) <= 4" }
garrison = { of = "defense-total", add = 2, when = "into(town) defenders(infantry !reduced)" }
night = { of = "attack-total", times = "2/3", rounding = "down", least = 1, when = "turn(even) side(quince)" }
uphill = { of = "shift", add = -1, when = "climb > 0" }
together = { of = "shift", add = 1, when = "attackers(unit) >= 2 !all-attackers(infantry)" }
blooded = { of = "die", add = 1, when = "losses(damson unit) >= 2 phase(quince-combat)" }
crowd = { of = "die", add = -1, when = "count(quince unit in town) >= 2" }
[rules.terrain_changes]
frost = { when = "turn(4+)", becomes = { river = "ford", grove = "thicket", town = "fort" } }
"""

GAMES = {
    "horse-and-musket": HORSE_AND_MUSKET,
    "blitzkrieg": BLITZKRIEG,
    "one-hex-at-a-time": ONE_HEX_AT_A_TIME,
}


def folder_with(folder, settings, base=FIELD):
    (folder / "game.toml").write_text(f"format = 1\nextends = '{base}'\n{settings}", "utf-8")
    return folder


def battlefield(folder, settings):
    """With the leaders set up among their troops."""
    (folder / "setup.csv").write_text("counter,where\nduke,0305\nearl,0304\nbaron,1005\n", "utf-8")
    return load_game(folder_with(folder, settings))
