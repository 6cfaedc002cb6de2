"""Attacks, and the losses, flights and floods that follow them."""

from support.dragon_player.table import SIDES, Table, ids, other


class Fighters(Table):
    def __init__(self, game, seed):
        super().__init__(game, seed)
        self.left_over = {side: [] for side in SIDES}
        """Losses that wait for their owner's next log."""
        self.stale = {}

    def pay(self, side, cost):
        self.mhp[side] -= cost
        if self.chance(0.8):
            self.mark_mhp(side)

    def tidy_up(self):
        for units in self.left_over.values():
            while units:
                self.recycle(units.pop())

    def recycle(self, unit):
        if self.is_a("taiwanese", unit) or self.turn == 6:
            return self.kill([unit])
        if self.chance(0.5):
            self.kill([unit])
        due = self.turn + self.roll("recycle", unit)
        return self.move([unit], f"turn.{due}" if due <= 6 else "dead-rebel")

    def can_attack(self, unit, target):
        if self.has(target, "sea") or (self.is_a("parachute", unit) and self.units(target, "air-defense")):
            return False
        if self.is_a("seaborne", unit) and not self.has(target, "coast"):
            return False
        if self.is_a("missile", unit):
            return self.chance(0.2)
        near = target in self.world.neighbours(unit.place)
        return near and (not self.is_water(unit.place, target) or self.is_a("amphibious", unit))

    def attack(self, side):
        targets = list(dict.fromkeys(unit.place for unit in self.position.units(other(side))))
        own = self.forces(side)
        plans = [
            (target, [unit for unit in own if self.can_attack(unit, target)])
            for target in self.random.sample(targets, min(12, len(targets)))
        ]
        target, attackers = max(
            plans, key=lambda p: sum(u.number("attack") for u in p[1]), default=(None, [])
        )
        if attackers:
            self.fight(side, target, attackers)
        return bool(attackers)

    def sorties(self, side, target):
        sent = {s: self.air(s)[: self.random.choice([0, 0, 1, 2])] for s in (side, other(side))}
        if self.units(target, "air-defense"):
            sent[side] = []
        if all(map(self.air, SIDES)) and self.chance(0.6):
            self.write(f"choose {side}-sortie {len(sent[side])}")
            self.write("log")
            self.write(f"choose {other(side)}-sortie {len(sent[other(side)])}")
            self.write("log")
            self.write("reveal communist-sortie rebel-sortie")
        for corps in filter(None, sent.values()):
            self.move(corps, target)
        return sent

    def odds(self, attackers, target, garrison, air):
        defense = garrison + sum(unit.number("defense") for unit in self.units(target))
        if not defense:
            return 6
        built_up = self.units(target, "garrison") or (self.has(target, "hdp") and not self.is_rough(target))
        shift = 2 if built_up else self.is_rough(target)
        return sum(u.number("attack") for u in attackers) // defense - shift - self.is_wet(target) + air

    def fight(self, side, target, attackers):
        # The module moves a unit out of any plan that a plain die left standing.
        for old, units in list(self.stale.items()):
            if old == target or units & {unit.id for unit in (*attackers, *self.units(target))}:
                self.write(f"cancel {old.id}")
                del self.stale[old]
        self.write(f"attack {target.id} with {ids(attackers)}")
        self.pay(side, 1)
        garrison, plain = self.units(target, "garrison"), self.chance(0.2)
        strength = 6 * len(garrison)
        if garrison and self.capital(other(side)).place != target:
            strength = self.roll("" if plain else "garrison-roll", garrison[0])
        sent = self.sorties(side, target)
        die = self.random.randint(1, 6)
        # Some players push their attackers onto the target for the roll.
        pushed = attackers if self.chance(0.1) else []
        for unit in pushed:
            self.move([unit], target)
        self.write(f"roll {die}" if plain else f"resolve {target.id} {die}")
        for unit in pushed:
            self.move([unit], unit.place)
        if plain:
            self.stale[target] = {unit.id for unit in attackers}
        self.taiwan |= side == "communist" and self.has(target, "taiwan")
        won = die <= self.odds(attackers, target, strength, len(sent[side]) - len(sent[other(side)]))
        lost = self.defeat(side, target, attackers) if won else []
        if not self.flooded and target.hex.distance(self.dam.hex) <= 1:
            breached = self.roll("dam-roll", self.position["three-gorges"]) == 6
        else:
            breached = False
        for unit in [u for u in attackers if self.is_a("division", u)] + sent[side]:
            self.recycle(unit)
        self.left_over[other(side)] += lost + sent[other(side)]
        if breached or self.chance(0.5):
            self.tidy_up()
        if breached:
            self.flood()

    def defeat(self, side, target, attackers):
        strong = [unit for unit in self.units(target, "taiwanese") if not unit.back]
        lost = [unit for unit in self.units(target, "mobile") if unit not in strong]
        if strong:
            self.flip(strong)
        elif (static := self.units(target, "static")) and not all(self.is_a("missile", u) for u in attackers):
            self.flip(static)
            if self.capital(other(side)).place == target:
                self.draw(other(side), 3)
            self.flee()
        return lost

    def flee(self):
        for side in SIDES:
            if self.capital(side).place not in (cities := self.cities(side)):
                self.move([self.capital(side)], self.random.choice(cities) if cities else "reserve")

    def flood(self, but_for=None):
        self.flooded = True
        towns = [place for place in self.river if self.has(place, "downriver")]
        self.kill(
            [unit for place in (self.dam, *towns) for unit in self.units(place, "static") if unit != but_for]
        )
        self.flee()
