"""The random player's attacks. It shares out losses by its own reading of the rules."""

from collections import Counter

from adjudicator.games.next_war_poland.control import Control
from adjudicator.games.next_war_poland.efficiency import Efficiency
from adjudicator.games.next_war_poland.terms import enemy_of
from adjudicator.games.next_war_poland.theatre import is_a, is_combat_unit, on_foot
from adjudicator.rules.combat import Combat
from adjudicator.rules.results import Results
from adjudicator.rules.retreats import Retreats
from support.poland_player.hand import Hand, apart, weight

AIR_POINTS = {"non-allied": (4, 3, 2), "allied": (2, 2, 2)}


class Fighter(Hand):
    def __init__(self, seed, fault=None):
        super().__init__(seed, fault)
        self.spent = Counter()
        """Air points and missions, by turn."""

    def combat(self, side):
        self.attacked, self.flown = set(), set()
        for target in self.shuffled(self.front(side).enemies):
            defenders = self.table.units_at(target)
            fresh = not self[Combat].fought.defenders.intersection(unit.id for unit in defenders)
            if not defenders or self.table.side(defenders[0]) == side or not fresh:
                continue
            attackers = self.able(side, target)
            odds = sum(u.number("attack") for u in attackers) / sum(u.number("defense") for u in defenders)
            if self.cheat_at_attacking(side, target, attackers) or not attackers:
                continue
            if self.chance(0.85 if odds >= 1.5 else 0.2):
                self.attack(side, target, attackers[:1] if self.wants("combat.defended-twice") else attackers)
                held = {unit.id for unit in self.table.units_at(target)} & {unit.id for unit in defenders}
                if self.wants("combat.defended-twice") and held:
                    self.attack(side, target, self.able(side, target), wrongly=True)

    def able(self, side, target, used=False, limit=4):
        attackers = []
        for place in self.world.neighbours(target):
            stack = []
            for unit in self.shuffled(self.table.units_at(place)):
                ready = (
                    (unit.id in self.attacked) == used
                    and is_combat_unit(unit)
                    and self.table.side(unit) == side
                )
                fits = weight([*stack, unit]) <= limit
                if ready and fits and self.can_cross(unit, target) and not self[Control].is_clearing(unit):
                    stack.append(unit)
            attackers += stack
        return attackers

    def can_cross(self, unit, target):
        hexsides = {hexside.id for hexside in self.world.terrain_between(unit.place, target)}
        return "water" not in hexsides and ("major-river" not in hexsides or "bridge" in hexsides)

    def cheat_at_attacking(self, side, target, attackers):
        idle = [u for u in self.table.units(side) if u.id not in self.attacked]
        if self.wants("combat.not-adjacent"):
            wrong = [u for u in idle if is_combat_unit(u) and apart(u.place, target) == 2][:1]
        elif self.wants("combat.cannot-attack"):
            wrong = [u for u in idle if not is_combat_unit(u) and apart(u.place, target) == 1][:1]
        elif self.wants("combat.attacked-twice"):
            wrong = self.able(side, target, used=True)[:1]
        elif self.wants("combat.too-many"):
            wrong = self.able(side, target, limit=99)
            wrong = wrong if len(wrong) > len(attackers) else []
        elif self.wants("combat.no-enemy") and attackers:
            if empty := [p for p in self.world.neighbours(attackers[0].place) if not self.table.units_at(p)]:
                self.do("attack", empty[0], "with", attackers[0])
                self.plant("resolve", empty[0], self.die())
            return False
        else:
            return False
        self.attack(side, target, wrong, wrongly=True)
        return bool(wrong)

    def attack(self, side, target, attackers, wrongly=False):
        if not attackers:
            return
        defenders, roll = self.table.units_at(target), self.die()
        self.attacked.update(unit.id for unit in attackers)
        self.do("attack", target, "with", *attackers)
        if not wrongly:
            self.support(side, target, attackers, attacking=True)
            self.post(0.15)
            self.support(enemy_of(side), target, defenders, attacking=False)
        for units in (attackers, defenders):
            if self.chance(0.3) and (lead := self.pick(filter(is_combat_unit, units))):
                self.do("declare lead on", lead)
        (self.plant if wrongly else self.do)(
            *(("resolve", target, roll) if wrongly or self.chance(0.8) else ("roll", roll))
        )
        self.post(0.2)
        self.carry_out(self[Results].battles[-1], len(self.lines) - (self.lines[-1] == "log"))

    def support(self, side, target, units, attacking):
        turn, most = self.referee.moment.turn, 2 if attacking else 1
        formations = {unit.counter.formation for unit in units}
        given = Counter()
        for piece in self.shuffled(self.table.select(f"{side} artillery, {side} helicopter")):
            if (
                not (piece.place and piece.place.hex)
                or self.spent[turn, piece.id] == 2
                or piece.id in self.flown
            ):
                continue
            near = apart(piece.place, target) <= piece.number("range")
            serves = not piece.is_unit or piece.counter.formation in formations
            if given[piece.is_unit] == most:
                continue
            if self.wants("support.not-allowed" if near else "support.out-of-range") and near != serves:
                self.plant("declare support on", piece)
            elif near and serves and self.chance(0.5):
                self.do("declare support on", piece)
            else:
                continue
            given[piece.is_unit] += 1
            self.spent[turn, piece.id] += 1
            self.flown.update([piece.id] * is_a(piece, "helicopter"))
        points = self.random.randint(
            0, max(min(2 * most, AIR_POINTS[side][turn - 1] - self.spent[turn, side]), 0)
        )
        if self.wants("support.too-much"):
            points = 2 * most + 1
            self.plant(f"declare {side}-air", points)
        elif points:
            self.do(f"declare {side}-air", points)
        self.spent[turn, side] += points

    def carry_out(self, battle, line):
        cell = battle.result.cells[0]
        plain = (
            len(battle.attackers.units) == len(battle.defenders.units) == 1 and len(battle.result.cells) == 1
        )
        if (
            plain
            and self.wants("result.not-carried-out")
            and cell.attacker
            and not cell.defender + cell.retreat
        ):
            self.planted = line
            return
        self.take_losses(battle.defenders, cell.defender, cell.leads[1])
        self.take_losses(battle.attackers, cell.attacker, cell.leads[0])
        if plain and self.wants("result.wrong") and (unit := self.pick(self.alive(battle.attackers))):
            self.lose_step(unit, self.plant)
        if cell.retreat and self.alive(battle.defenders):
            self.retreat(battle)
        self.post(0.2)
        self.advance(battle, line)

    def alive(self, party):
        return [self.table[id_] for id_ in party.units if self.table[id_].on_map]

    def take_losses(self, party, steps, lead):
        for step in range(steps):
            alive = self.alive(party)
            whole = [unit for unit in alive if unit.steps > 1]
            if alive:
                self.lose_step(self.pick(whole or alive) if step else self.table[lead])

    def passes(self, unit, lowest_of):
        rating, roll = min(self[Efficiency].of(each).value for each in lowest_of), self.die()
        self.do("roll", roll, "for efficiency on", unit)
        return roll <= rating

    def retreat(self, battle):
        party, retreats = battle.defenders, self[Retreats]
        units, front = self.alive(party), self.front(party.side)
        if battle.result.may_stand and self.chance(0.6):
            if self.passes(units[0], units):
                return
            if self.chance(0.3):
                self.lose_step(self.pick(units))
                return
        trapped = []
        for unit in units:
            before = party.units[unit.id]
            ways = set(retreats.open_to(before, party, front))
            if self.cheat_at_retreating(battle, before, front):
                continue
            if not ways:
                trapped.append(unit)
                continue
            clear = ways & retreats.ends(before, party.retreat, front.enemies | front.zoc)
            safe = {way for way in ways if not retreats.runs_gauntlet(before, way, battle, party)}
            if self.wants("retreat.wrong-priority") and clear and ways - safe and front == party.front:
                self.plant("move", unit, self.pick(ways - safe))
                continue
            to = self.pick(safe if clear else ways)
            self.do("move", unit, to)
            if retreats.runs_gauntlet(before, to, battle, party) and not self.passes(
                unit, [self.table[unit.id]]
            ):
                self.lose_step(unit)
        if trapped and not self.passes(trapped[0], trapped):
            self.lose_step(trapped[0])

    def cheat_at_retreating(self, battle, unit, front):
        if not self.wants("retreat.wrong-distance", "retreat.into-zoc", "retreat.blocked"):
            return False
        party, retreats = battle.defenders, self[Retreats]
        free = [p for p in self.area if not self.table.units_at(p) and not self.theatre.has(p, {"airfield"})]
        ends = retreats.ends(unit, party.retreat, front.enemies)
        # Light infantry may swim.
        by_any_way = retreats.ends(unit, party.retreat, front.enemies, unit.counter.movement_class == "light")
        wrong = {
            "retreat.wrong-distance": [p for p in free if apart(p, battle.target) == party.retreat + 1],
            "retreat.into-zoc": [p for p in free if p in ends and p in front.zoc and p in party.front.zoc],
            "retreat.blocked": [
                p for p in free if apart(p, battle.target) == party.retreat and p not in ends | by_any_way
            ],
        }[self.fault]
        if wrong:
            self.plant("move", unit, self.pick(wrong))
        return bool(wrong)

    def advance(self, battle, line):
        target, units = battle.target, self.shuffled(self.alive(battle.attackers))
        empty = [place for place in self.world.neighbours(target) if not self.table.units_at(place)]
        empty = [place for place in empty if place in self.area]
        if not units:
            return
        if self.table.units_at(target):
            if self.wants("advance.not-allowed") and empty:
                self.plant("move", units[0], self.pick(empty))
            return
        if self.wants("advance.not-made"):
            self.planted = line
            return
        if self.wants("advance.wrong-hex") and on_foot(units[0]) and empty:
            self.plant("move", units[0], self.pick(empty))
            return
        going = []
        for unit in units:
            if not going or (weight([*going, unit]) <= 4 and self.chance(0.6)):
                going.append(unit)
        self.do("move", *going, "to", target)
        dry = [
            p
            for p in empty
            if self.theatre.has(p, {"flat", "rough"}) and not self.world.terrain_between(target, p)
        ]
        dry = [place for place in dry if not self.theatre.is_built_up(place)]
        runs = not on_foot(going[0]) and not self.theatre.is_built_up(target) and battle.result.hexes == 2
        if runs and dry and self.chance(0.3):
            self.do("move", going[0], self.pick(dry))
        if self[Control].must_clear(battle.attackers.side, target):
            self.draw_chit(target)

    def draw_chit(self, place):
        cup = self.table.at(self.world.places["clearing-cup"])
        if cup and not self[Control].chit_in(place):
            self.do("move", self.pick(cup), place)
