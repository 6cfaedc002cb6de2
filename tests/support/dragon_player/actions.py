"""Moving, subverting, reclaiming, appealing to Taiwan, and the actions that cost chits."""

from support.dragon_player.combat import Fighters
from support.dragon_player.table import other


class Actors(Fighters):
    def march(self, side):
        if not self.forces(side):
            return False
        leader = self.random.choice(self.forces(side))
        force = [
            u for u in self.forces(side) if u.place == leader.place and (u == leader or self.chance(0.6))
        ]
        slowest = min(force, key=lambda unit: unit.face.values["movement"])
        dice = [self.random.randint(1, 6) for _ in range(int(slowest.face.values["movement"][1]))]
        stops = self.walk(force, sum(dice))
        moves = bool(stops) and stops[-1] != leader.place
        style = self.random.choices(["menu", "plain", "late"], [6, 2, 1])[0] if moves else "menu"
        if style != "late":
            self.roll("" if style == "plain" else f"move-{len(dice)}", slowest, dice)
        if moves:
            if self.chance(0.2):
                self.move(force, self.random.choice(stops))
            for group in [force] if self.chance(0.7) else [[unit] for unit in force]:
                if self.position[group[0].id].place != stops[-1]:
                    self.move(group, stops[-1])
        if style == "late":
            self.roll(f"move-{len(dice)}", slowest, dice)
        self.pay(side, 1)
        if moves:
            self.arrive(side, stops[-1])
        else:
            self.mark_mhp(side)
        return True

    def arrive(self, side, place):
        marker = self.position["three-gorges"]
        if place == self.dam and not self.flooded and not marker.on_map:
            self.show(marker, side)
            self.move([marker], place)
        while len(armies := self.units(place, "group-army, taiwanese")) > 1:
            self.recycle(self.random.choice(armies))

    def subvert(self, side):
        foes = [u for u in self.position.units(other(side)) if not self.is_a("taiwanese", u)]
        foes = [unit for unit in foes if unit.place != self.capital(other(side)).place] + self.air(
            other(side)
        )
        if not foes:
            return False
        target, rolls = self.random.choice(foes), self.random.randint(1, 3)
        self.write(f"declare subvert {2 * rolls} on {target.id}")
        self.pay(side, 2 * rolls)
        if any(self.roll(self.random.choice(["subversion-roll", ""]), target) == 1 for _ in range(rolls)):
            if target.on_map:
                self.kill(self.units(target.place, "taiwanese"))
                self.flip(self.units(target.place))
            else:
                self.flip([target])
                self.move([target], f"{side}-air")
        return True

    def waiting(self, turns):
        spaces = (self.world.places[f"turn.{turn}"] for turn in turns)
        return [
            piece for space in spaces for piece in self.position.at(space) if self.is_a("mobile, air", piece)
        ]

    def reclaim(self, side):
        ready = self.waiting(range(1, self.turn + 1))
        if not ready or not self.cities(side):
            return False
        unit, city = self.random.choice(ready), self.random.choice(self.cities(side))
        if self.chance(0.5):
            self.write(f"declare reclaim on {unit.id}")
        self.show(unit, side)
        air = self.is_a("air", unit)
        self.move([unit], f"{side}-air" if air else city)
        self.pay(side, 1)
        if not air:
            self.arrive(side, city)
        return True

    def appeal(self, side):
        if side != "rebel" or self.taiwan:
            return False
        rolls = self.random.randint(1, 3)
        self.write(f"declare taiwan {rolls}")
        self.pay(side, rolls)
        self.taiwan = any(self.roll("taiwan-roll") <= min(self.turn, 5) for _ in range(rolls))
        return True

    def relocate(self, side):
        cities = [city for city in self.cities(side) if city != self.capital(side).place]
        if cities and self.capital(side).on_map:
            if self.chance(0.7):
                self.write(f"declare relocate on {side}-capital")
            self.move([self.capital(side)], self.random.choice(cities))
            self.draw(side, 1)
            return True
        return False

    def detonate(self, side, target):
        self.write(f"declare {side}-atomic")
        self.write(f"place detonation {target.id}{' back' * (side == 'rebel')}")
        self.strikes[side] += 1
        self.move([self.position[f"{side}-atomic-attacks"]], f"mhp.{self.strikes[side]}")
        self.draw(side, self.strikes[side])
        self.ruins.add(target)
        self.taiwan |= side == "communist" and self.has(target, "taiwan")

    def bomb(self, side):
        target = self.random.choice([self.dam, *(unit.place for unit in self.position.units(other(side)))])
        self.detonate(side, target)
        self.kill(self.units(target))
        if target == self.dam and not self.flooded:
            self.flood()
        self.flee()
        return True

    def open_dam(self, side):
        if not self.units(self.dam, f"three-gorges {side}"):
            return False
        self.write("declare open-dam on three-gorges")
        self.draw(side, 2)
        self.flood()
        return True
