"""The random player's moves, flights and slips."""

from adjudicator.games.next_war_poland.control import Control
from adjudicator.games.next_war_poland.terms import enemy_of
from adjudicator.games.next_war_poland.theatre import is_a, is_combat_unit
from adjudicator.games.next_war_poland.transport import Transport
from adjudicator.rules.movement import Movement
from adjudicator.rules.mover import Start
from adjudicator.rules.search import fine
from support.poland_player.combat import Fighter
from support.poland_player.hand import apart

OBJECTIVES = "4514, 4509, 4407, 4207, 4108"


class Marcher(Fighter):
    def movement(self, side):
        units = self.shuffled(self.table.units(side))
        unfit = {unit.id for unit in units if self[Movement].unfit(unit)}
        self.moved = False
        for unit in (unit for unit in units if self.chance(0.6)):
            if unit.id in unfit:
                if self.wants("move.not-eligible"):
                    self.march(unit, self.plant)
            elif not (self.cheat_at_moving(unit) or self.fly(unit)):
                # The move that follows a slip shows that it was not the start of the next segment.
                if self.fault and self.moved and self.ways(unit):
                    self.slip(unit, side)
                self.march(self.table[unit.id], self.do)
        self.rebase(side)

    def ways(self, unit):
        reach = self[Movement].mover(unit).reach([Start(unit.place)])
        return {place: way for place, way in reach.items() if place.hex and place != unit.place}

    def march(self, unit, how):
        ways, side = self.ways(unit), self.table.side(unit)
        goals = self.theatre.where(OBJECTIVES) | self.front(side).enemies
        nearest = sorted(self.shuffled(ways), key=lambda place: min(apart(place, goal) for goal in goals))
        if not nearest:
            return False
        to = self.pick(nearest[: 8 if self.chance(0.8) else None])
        if self.wants("combat.too-many"):
            to = self.pick(set(ways) & self.front(side).friends & self.front(side).zoc) or to
        route = ways[to].route
        stop = [self.random.choice(route[1:-1])] if route[2:] and how == self.do and self.chance(0.25) else []
        how("move", unit, "to", *stop, to)
        self.moved = True
        if is_combat_unit(unit) and self[Control].must_clear(side, to):
            self.draw_chit(to)
        return True

    def fly(self, unit):
        if unit.counter.movement_class != "light" or self.referee.moment.phase == "elite-reaction":
            return False
        turn, mover = self.referee.moment.turn, self[Movement].mover(unit)
        cost = 0 if is_a(unit, "airmobile") and not unit.marks else unit.number("stacking")
        over = self.spent[turn, "airmobile"] + cost > 4
        greedy = self.wants("transport.over-limit")
        if (over and not greedy) or not self.chance(0.9 if greedy else 0.3):
            return False
        to, lift = self.pick(self.area - {unit.place}), self[Transport].lift("allied")
        if lift.by_helicopter(unit.place, to):
            return False
        if greedy or to in self.ways(unit) or self.chance(0.5) or mover.clearing:
            self.do("declare airmobile on", unit)
        (self.plant if over else self.do)("move", unit, to)
        self.spent[turn, "airmobile"] += cost * (not over)
        return True

    def cheat_at_moving(self, unit):
        if self.wants("transport.not-allowed") and unit.counter.movement_class == "light" and self.ways(unit):
            self.do("declare air-transport on", unit)
            return self.march(unit, self.plant)
        codes = ("move.too-far", "move.through-zoc", "move.enemy-hex", "move.out-of-bounds")
        if not self.wants(*codes) or unit.counter.movement_class == "light":
            return False
        mover, start = self[Movement].mover(unit), [Start(unit.place)]
        legal, free = mover.reach(start), mover.without_zoc().reach(start)
        if self.fault == "move.too-far":
            far = mover.spread(start, limit=fine(mover.allowance + 3)).price
            wrong = [place for place in far if place.hex and place not in free and place not in mover.hostile]
            wrong = [place for place in wrong if apart(place, unit.place) > 1]
        elif self.fault == "move.through-zoc":
            wrong = [
                p for p, way in free.items() if p not in legal and mover.zoc.intersection(way.route[1:-1])
            ]
        elif self.fault == "move.enemy-hex":
            wrong = mover.enemies
        else:
            wrong = [place for place in self.world.neighbours(unit.place) if place not in self.area]
        if wrong := [place for place in wrong if place.hex]:
            self.plant("move", unit, self.pick(wrong))
        return bool(wrong)

    def slip(self, unit, side):
        enemy = self.pick(self.table.units(enemy_of(side)))
        dead = self.pick(piece for piece in self.table.select("unit") if self.table.is_dead(piece))
        aside = (
            place for place in self.area if not self.table.units_at(place) and apart(place, unit.place) > 12
        )
        empty = self.pick(aside)
        near = [p for p in self.world.neighbours(unit.place) if p in self.front(side).enemies]
        if self.wants("unit.flipped") and unit.steps > 1:
            self.plant("flip", unit)
        elif self.wants("unit.eliminated") and enemy:
            self.plant("eliminate", enemy)
        elif self.wants("unit.returned") and dead and empty:
            self.plant("move", dead, empty)
        elif self.wants("move.wrong-phase") and enemy and empty:
            self.plant("move", enemy, empty, slip=True)
        elif self.wants("combat.wrong-phase") and near and is_combat_unit(unit):
            self.do("attack", near[0], "with", unit)
            self.plant("resolve", near[0], self.die(), slip=True)

    def rebase(self, side):
        helicopter = self.pick(p for p in self.table.select(f"{side} helicopter") if p.place and p.place.hex)
        bases = [
            p for p in self.theatre.where("map airfield, map airbase") if self[Control].holder(p) == side
        ]
        bases = [p for p in bases if p != helicopter.place and p not in self.front(side).enemies]
        far = [place for place in bases if apart(place, helicopter.place) > 24]
        if self.wants("helicopter.no-base"):
            self.plant("move", helicopter, "4000")
        elif self.wants("helicopter.too-far") and far:
            self.plant("move", helicopter, self.pick(far))
        elif self.chance(0.1) and (near := set(bases) - set(far)):
            self.do("move", helicopter, self.pick(near))
