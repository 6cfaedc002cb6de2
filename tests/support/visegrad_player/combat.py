"""Attacks and their results."""

from adjudicator.games.visegrad.cyberwar import Cyberwar
from adjudicator.games.visegrad.names import other
from adjudicator.rules.results import Results
from adjudicator.rules.retreats import Retreats
from adjudicator.rules.zoc import Zones
from support.visegrad_player.hand import places
from support.visegrad_player.movement import Marching
from wargame.combat import HALF, duties


class Fighting(Marching):
    def combat(self, side):
        fought, self.dawdling = set(), None
        targets = sorted({unit.place for unit in self.table.units(other(side))})
        self.random.shuffle(targets)
        for target in [] if "combat" in self.held else targets:
            defenders = [unit for unit in self.table.units_at(target) if self.table.side(unit) != side]
            near = [
                unit for unit in self.table.units(side) if unit.place in self.game.world.neighbours(target)
            ]
            attackers = [unit for unit in near if unit.id not in fought]
            fresh = any(unit.id not in fought for unit in defenders)
            if self.attack_badly(
                side, target, attackers, [unit for unit in near if unit.id in fought], fresh, defenders
            ):
                break
            strong = sum(unit.number("combat") for unit in attackers) >= sum(
                unit.number("combat") for unit in defenders
            )
            if attackers and fresh and self.chance(0.9 if strong else 0.3):
                fought.update(unit.id for unit in (*attackers, *defenders))
                self.attack(side, target, attackers)
        self.held.discard("combat")
        self.do("next")
        if self.planted is None:
            self.post()

    def attack_badly(self, side, target, attackers, weary, fresh, defenders):
        far = self.pick([unit for unit in self.table.units(side) if unit.place.hex.distance(target.hex) > 1])
        traitor = self.pick(
            [u for u in self.table.units(other(side)) if u.place in self.game.world.neighbours(target)]
        )
        beside = attackers and self.pick(
            [p for p in self.game.world.neighbours(attackers[0].place) if not self.table.at(p)]
        )
        attacks = {
            "combat.not-adjacent": fresh and far and (target, [far]),
            "combat.cannot-attack": fresh and attackers and traitor and (target, [*attackers, traitor]),
            "combat.attacked-twice": fresh and weary and (target, weary),
            "combat.no-enemy": beside and (beside, attackers[:1]),
        }
        if not (self.wants(*attacks) and attacks[self.fault]):
            return False
        target, units = attacks[self.fault]
        self.do("attack", target, "with", *units)
        self.plant("resolve", target, self.die())
        return True

    def attack(self, side, target, attackers):
        spare = attackers.pop() if len(attackers) > 1 and self.wants("combat.defended-twice") else None
        self.do("attack", target, "with", *attackers)
        flying = {
            each: piece
            for each in (side, other(side))
            if self.chance(0.6) and (piece := self.fly(each, target))
        }
        if flying and self.wants("combat.cancelled"):
            self.plant("cancel", target)
            return self.go_home(*flying.values())
        extra = list(flying) == [side] and self.wants("air.too-many") and self.fly(side, target)
        if extra:
            self.planted = len(self.lines)
        skipped = len(flying) > 1 and self.wants("air.combat-skipped")
        if not skipped:
            flying = self.dogfight(target, flying)
        ahead = self[Cyberwar].level(side) > self[Cyberwar].level(other(side))
        if marker := self.pick(self.in_box(f"{side}-cyber-track", "cyberwar")):
            if ahead and self.wants("cyberwar.not-expended"):
                self.plant("declare cyberwar-table on", marker)
                self.held.add("combat")
            elif (ahead and self.chance(0.5) and "combat" not in self.held) or (
                not ahead and self.wants("cyberwar.level-too-low")
            ):
                (self.do if ahead else self.plant)("declare cyberwar-table on", marker)
                self.do("eliminate", marker)
        (self.plant if skipped else self.do)("resolve", target, self.die())
        rolled = len(self.lines)
        self.go_home(*flying.values(), *filter(None, [extra]))
        dawdling = self.dawdling
        self.carry_out(self[Results].battles[-1], rolled)
        if dawdling and self.wants("advance.late") and not self.table.units_at(dawdling[1]):
            self.plant("move", *dawdling)
        stayed = self.table.units_at(target)
        if spare and stayed and all(self.table.side(unit) != side for unit in stayed):
            self.do("attack", target, "with", spare)
            self.plant("resolve", target, self.die())
        return None

    def carry_out(self, battle, rolled):
        if self.wants("result.not-carried-out") and battle.result.defender == "eliminate":
            self.planted = rolled
            self.held.update(battle.defenders.units)
            return None
        for party in (battle.defenders, battle.attackers):
            if party is battle.defenders and party.effects and self.chance(0.5) and not self.fault:
                self.post()
            duty, units = self.random.choice(duties(party.effects)), list(party.units.values())
            self.random.shuffle(units)
            lost = {"eliminate": units[: (len(units) + 1) // 2] if duty.amount == HALF else units}.get(
                duty.loss, []
            )
            if (
                duty.retreat
                and not duty.loss
                and len(duties(party.effects)) == 1
                and not party.trapped
                and self.wants("result.wrong")
            ):
                return self.plant("eliminate", units[0])
            for unit in units:
                if unit in lost:
                    self.do("eliminate", unit)
                elif duty.loss == "reduce":
                    self.lose_step(unit)
            for unit in (unit for unit in units if duty.retreat and self.table[unit.id].on_map):
                self.retreat(unit, battle, party)
        survivor = self.pick(
            [unit for unit in battle.attackers.now.values() if unit.on_map and unit.number("movement")]
        )
        if survivor and not battle.result.attacker and not self.table.units_at(battle.target):
            allowed = self[Results].may_advance(battle)
            onward = self.pick([p for p in self.game.world.neighbours(battle.target) if not self.table.at(p)])
            if not allowed and self.wants("advance.not-allowed"):
                self.plant("move", survivor, battle.target)
            elif allowed and onward and self.wants("advance.wrong-hex"):
                self.plant("move", survivor, onward)
            elif allowed and self.wants("advance.late"):
                self.dawdling = survivor, battle.target
            elif allowed and self.chance(0.7):
                self.do("move", survivor, battle.target)
        return None

    def lose_step(self, unit):
        self.do("eliminate" if self.table[unit.id].reduced else "flip", unit)

    def retreat(self, unit, battle, party):
        front, world = self[Zones].front(party.side), self.game.world
        around = [place for place in world.neighbours(unit.place) if place != battle.target]
        land = [place for place in around if "sea" not in world.site(place).terrain]
        wrong = {
            "retreat.wrong-distance": [
                p
                for p in places(f"{unit.place.id}~2 clear")
                if p.hex.distance(unit.place.hex) == 2 and not self.table.at(p)
            ],
            "retreat.into-zoc": [
                p for p in land if p in front.zoc and not self.table.at(p) and not battle.result.attacker
            ],
            "retreat.blocked": [place for place in around if place not in land],
            "retreat.overstacked": [
                p for p in land if p not in front.zoc | front.enemies and not self.has_room(unit, p)
            ],
        }
        if self[Retreats].stands(unit):
            self.lose_step(unit)
        elif self.wants(*wrong) and wrong[self.fault]:
            self.plant("move", unit, self.pick(wrong[self.fault]))
        elif place := self.pick([p for p in land if p not in front.zoc and self.has_room(unit, p)]):
            self.do("move", unit, place)
        else:
            self.do("eliminate", unit)
