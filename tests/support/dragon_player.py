"""Two seeded random players of Red Dragon Falling, honest and untidy."""

from support.dragon_table import SIDES, Table, ids, other


class Players(Table):
    def __init__(self, game, seed):
        super().__init__(game, seed)
        self.passed = set()
        self.left_over = {side: [] for side in SIDES}
        """Losses that wait for their owner's next log."""
        self.stale = {}
        self.winner = None
        """A side, or "draw", once the game is over."""

    def play(self):
        self.set_up()
        while not self.winner:
            self.turn += 1
            self.actions()
            self.administration()
        return "\n".join(self.lines)

    def set_up(self):
        islands = self.random.sample([place for place in self.hexes if self.has(place, "taiwan")], 3)
        for corps, place in zip(self.position.select("taiwanese"), islands, strict=True):
            self.move([corps], place)
        homes = {line.piece: line.where for line in self.game.scenarios["standard"].placements}
        for cup, side in (("garrison-cup", "rebel"), ("unit-cup", "communist")):
            pieces = self.position.at(self.world.places[cup])
            for piece in self.random.sample(pieces, len(pieces)):
                self.deploy(piece, f"{side}-air" if self.is_a("air", piece) else homes[piece.id], side)
                side = other(side)
        self.last_touches()
        self.write("next")

    def deploy(self, piece, home, side):
        self.move([piece], home)
        self.show(piece, side)

    def last_touches(self):
        self.monsoon = self.roll("monsoon", self.position["monsoon"])
        self.move([self.position["monsoon"]], f"turn.{self.monsoon}")
        self.move([self.capital("rebel")], self.random.choice(self.cities("rebel")))

    def first_side(self):
        if self.chance(0.4) and min(self.mhp.values()) > 6:
            bids = dict(zip(SIDES, self.random.sample(range(4), 2), strict=True))
            for side in sorted(bids, key=bids.get):
                self.write(f"declare {side}-bid {bids[side]}")
                self.pay(side, bids[side])
            return max(bids, key=bids.get)
        while len(set((rolls := {side: self.roll(f"{side}-first") for side in SIDES}).values())) == 1:
            pass
        return max(rolls, key=rolls.get)

    def actions(self):
        self.passed = set()
        side = self.first_side()
        while len(self.passed) < 2:
            if self.chance(0.3):
                self.write("log")
            self.tidy_up()
            if not self.act(side):
                self.mark_mhp(side)
                self.write(f"declare {side}-pass")
                self.passed.add(side)
            side = side if other(side) in self.passed else other(side)

    def act(self, side):
        if self.mhp[side] < 8 or self.chance(0.07):
            return False
        if self.chance(0.1) and (units := self.forces(other(side))):
            unit = self.random.choice(units)
            self.move([unit], self.random.choice(self.world.neighbours(unit.place)))
            self.move([unit], unit.place)
        menu = {self.march: 40, self.attack: 30, self.subvert: 8, self.reclaim: 12, self.appeal: 4}
        menu |= {self.relocate: 2, self.bomb: 1.5, self.open_dam: 3}
        return any(self.random.choices(list(menu), list(menu.values()))[0](side) for _ in range(20))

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

    # 8.0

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

    # 10.0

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
        self.write(f"roll {die}" if plain else f"resolve {target.id} {die}")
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

    # The other actions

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

    def flood(self):
        self.flooded = True
        towns = [place for place in self.river if self.has(place, "downriver")]
        self.kill([unit for place in (self.dam, *towns) for unit in self.units(place, "static")])
        self.flee()

    # 5.5

    def turn_over(self, chits):
        if chits:
            self.write(f"reveal {ids(chits)}")
            self.move(chits, "chit-cup")
            self.write(f"hide {ids(chits)}")
        return sum(chit.number("deduction") for chit in chits)

    def on_both_banks(self, side):
        return all(any(self.has(city, bank) for city in self.cities(side)) for bank in ("north", "south"))

    def tally(self, side):
        held = self.position.at(self.world.places[f"{side}-chits"])
        mhp = self.mhp[side] - (0 if self.on_both_banks(side) else self.turn_over(self.draw(side, 2)))
        if mhp > 0:
            mhp = min(51, mhp + len(self.cities(side)) + len(self.units(self.dam, f"three-gorges {side}")))
        self.mhp[side] = max(0, mhp - self.turn_over(held))
        self.mark_mhp(side)

    def administration(self):
        self.tidy_up()
        if self.chance(0.8):
            self.write(f"phase {self.turn} administration")
        for side in self.random.sample(SIDES, 2):
            self.tally(side)
        leader = max(SIDES, key=self.mhp.get)
        most, least = self.mhp[leader], self.mhp[other(leader)]
        if not least:
            self.winner = leader if most else "draw"
        elif self.turn == 6:
            self.winner = leader if most >= 1.5 * least and self.on_both_banks(leader) else "draw"
        else:
            if (unclaimed := self.waiting([self.turn])) and self.chance(0.5):
                self.move(unclaimed, f"turn.{self.turn + 1}")
            if self.chance(0.8):
                self.write(f"phase {self.turn + 1} actions")
