"""A game of Red Dragon Falling being written down as an orders file.

It shares the game's data with the referee but none of its code: the rules are read afresh in this package.
"""

import random

from adjudicator.table import events as ev
from adjudicator.table.position import starting_position

SIDES = ("communist", "rebel")


def other(side):
    return SIDES[side == "communist"]


def ids(pieces):
    return " ".join(piece.id for piece in pieces)


class Table:
    def __init__(self, game, seed):
        self.game, self.world = game, game.world
        self.random = random.Random(seed)
        self.position = starting_position(game, "standard")
        self.lines = [f"game {game.id}"]
        self.turn = self.monsoon = 0
        self.mhp = dict.fromkeys(SIDES, 51)
        self.strikes = dict.fromkeys(SIDES, 0)
        self.taiwan = self.flooded = False
        self.ruins = set()
        self.river = next(route.places for route in self.world.routes)
        self.dam = self.world.places["1913"]
        self.hexes = [place for place in self.world.places.values() if place.hex]

    # Writing orders. Each returns its line's number.

    def write(self, line):
        self.lines.append(line)
        return len(self.lines)

    def move(self, pieces, to):
        to = self.world.places[to] if isinstance(to, str) else to
        for piece in pieces:
            self.position.apply(ev.Moved(piece.id, to))
        return self.write(f"move {ids(pieces)} to {to.id}")

    def flip(self, pieces):
        for piece in pieces:
            self.position.apply(ev.Flipped(piece.id, not self.position[piece.id].back))
        return self.write(f"flip {ids(pieces)}")

    def show(self, piece, side):
        if self.side(self.position[piece.id]) != side:
            self.flip([piece])

    def kill(self, pieces):
        return self.move(pieces, "dead-communist") if pieces else None

    def roll(self, action="", on=None, dice=None, count=1):
        dice = dice or [self.random.randint(1, 6) for _ in range(count)]
        purpose = (f" for {action}" if action else "") + (f" on {on.id}" if on and action else "")
        self.write(f"roll {' '.join(map(str, dice))}{purpose}")
        return sum(dice)

    def mark_mhp(self, side):
        if self.position[f"{side}-mhp"].place.id != f"mhp.{self.mhp[side]}":
            self.move([self.position[f"{side}-mhp"]], f"mhp.{self.mhp[side]}")

    def draw(self, side, count):
        chits = self.random.sample(self.position.at(self.world.places["chit-cup"]), count)
        for chit in chits:
            self.move([chit], f"{side}-chits")
        return chits

    def chance(self, odds):
        return self.random.random() < odds

    # Looking at the table.

    def side(self, piece):
        return self.position.side(piece)

    def is_a(self, word, piece):
        return self.position.picks(word, piece)

    def units(self, place, word="unit"):
        return [unit for unit in self.position.units_at(place) if self.is_a(word, unit)]

    def holder(self, place):
        return next((self.side(unit) for unit in self.units(place)), "")

    def forces(self, side):
        """Units that may move and fight."""
        mobile = (unit for unit in self.position.units(side) if self.is_a("mobile", unit))
        return [unit for unit in mobile if self.taiwan or not self.is_a("taiwanese", unit)]

    def cities(self, side):
        return [unit.place for unit in self.position.units(side) if self.is_a("garrison", unit)]

    def air(self, side):
        return [p for p in self.position.at(self.world.places[f"{side}-air"]) if self.is_a("air", p)]

    def capital(self, side):
        return self.position[f"{side}-capital"]

    def has(self, place, word):
        site = self.world.site(place)
        return word in site.terrain or word in site.regions

    def is_rough(self, place):
        return self.has(place, "rough") or place in self.ruins or (self.flooded and place in self.river)

    def is_wet(self, place):
        return self.turn == self.monsoon and self.has(place, "south") and place not in self.river

    def is_water(self, one, two):
        return self.has(one, "sea") or self.has(two, "sea") or bool(self.world.terrain_between(one, two))

    # Finding a way across the map.

    def cost(self, force, here, there, riding):
        """Of one step, or None."""
        side, blocked = self.side(force[0]), self.holder(there) not in ("", self.side(force[0]))
        if any(self.is_a("seaborne", u) for u in force) and not (
            self.has(there, "coast") or self.has(there, "sea")
        ):
            return None
        if all(self.is_a("parachute", unit) for unit in force):
            flak = self.units(there, f"air-defense {other(side)}")
            return None if flak else 1 + self.is_wet(there)
        if blocked:
            return None
        if self.is_water(here, there):
            return 1 if all(self.is_a("amphibious", unit) for unit in force) else None
        if not self.flooded and self.world.routes_between(here, there):
            return 0 if riding else 1
        return (2 if self.is_rough(there) or self.has(there, "hdp") else 1) + self.is_wet(there)

    def walk(self, force, allowance):
        """The hexes where the force could stop on its way towards something worth having."""
        side, here, riding, stops = self.side(force[0]), force[0].place, False, []
        goals = [self.dam, *(unit.place for unit in self.position.units(other(side)))]
        goal = min(self.random.sample(goals, min(4, len(goals))), key=lambda g: g.hex.distance(here.hex))
        for _ in range(20):
            steps = [(there, self.cost(force, here, there, riding)) for there in self.world.neighbours(here)]
            steps = [(there, cost) for there, cost in steps if cost is not None and cost <= allowance]
            if not steps or here == goal:
                break
            there, cost = min(
                steps, key=lambda step: step[0].hex.distance(goal.hex) + self.random.random() * 2
            )
            flies = all(self.is_a("parachute", unit) for unit in force)
            riding = not flies and not self.flooded and bool(self.world.routes_between(here, there))
            here, allowance = there, allowance - cost
            afloat = self.has(here, "sea") and not all(self.is_a("seaborne", unit) for unit in force)
            if not afloat and self.holder(here) in ("", side):
                stops.append(here)
        return stops
