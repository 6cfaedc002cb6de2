"""A seeded random player of whole games of Suwalki Gap, which can plant one fault.

    python tests/support/poland_player.py 200

plays that many honest games and that many with a fault, and prints the counts.
"""

import sys
from collections import Counter
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from adjudicator.games.next_war_poland.attrition import Attrition
from adjudicator.games.next_war_poland.clearing import Clearing
from adjudicator.games.next_war_poland.control import Control
from adjudicator.games.next_war_poland.replacements import Rebuilding
from adjudicator.games.next_war_poland.terms import enemy_of
from adjudicator.games.next_war_poland.theatre import is_a, is_combat_unit
from adjudicator.games.next_war_poland.transport import Transport
from adjudicator.rules.movement import Movement
from adjudicator.rules.mover import Start
from adjudicator.rules.search import fine
from adjudicator.rules.supply import Supply
from support import poland_codes
from support.casebook import faults
from support.poland_battles import Fighter
from support.poland_table import apart

# Suwalki Gap has fixed weather and initiative, and no draws, islands, depots or Russian airborne.
OTHER_SCENARIOS = {"weather.wrong", "initiative.wrong", "supply.unpaid", "configuration.not-allowed"}
OTHER_SCENARIOS |= {"setup.wrong-draw", "setup.too-far-forward", "setup.area-empty", "reinforcement.too-many"}
OTHER_SCENARIOS |= {"stacking.over-limit", "move.immobile", "move.no-route"}
CODES = sorted(poland_codes.CODES - OTHER_SCENARIOS)
OBJECTIVES = "4514, 4509, 4407, 4207, 4108"


class Player(Fighter):
    def play(self):
        self.set_up()
        after = 0
        while not self.referee.result:
            if not self.referee.skips(self.referee.moment):
                getattr(self, self.referee.phase.does[0], lambda _: None)(self.referee.side)
            if not self.referee.result:
                self.post(0.2)
                self.do("next")
            # A fault has shown all its effects eight phases on. With both sides in one hex, play cannot go on at all.
            after += bool(self.planted)
            if after == (1 if self.fault == "move.enemy-hex" else 8):
                break
        return self

    def set_up(self):
        hexes = self.theatre.where("4514, 4407, 4508, 4509, 4207, 4007")
        self.do("move fr-11", self.pick(hexes))
        self.do("move pl-mi-24.1", self.pick(self.theatre.where("poland hex airbase")))
        if self.wants("setup.wrong-place"):
            self.plant("move be-sor 4108")
        elif not self.wants("setup.missing"):
            self.do("move be-sor", self.pick(hexes))
        near = [
            u for u in self.table.units("non-allied") if any(apart(u.place, place) <= 3 for place in hexes)
        ]
        tanks, rifles = (
            self.shuffled(u for u in near if u.face.symbol == s) for s in ("armour", "motorised infantry")
        )
        self.do("flip", tanks[0], rifles[0])
        (self.plant if self.wants("setup.wrong-reductions") else self.do)(
            "flip", tanks[1] if self.wants("setup.wrong-reductions") else rifles[1]
        )
        (self.plant if self.wants("setup.missing") else self.do)("next")

    def supply(self, _):
        if not self[Supply].is_played:
            return
        units = self.table.units()
        lines = self[Supply].lines(units)
        cut_off = [unit for unit in units if not lines[unit.id] and not unit.marks]
        if fed := [unit for unit in units if lines[unit.id] and unit.marks]:
            self.do("unmark", *fed, "out-of-supply")
        if cut_off and self.wants("supply.marker-missing"):
            self.planted = len(self.lines) + 1
        elif cut_off:
            self.do("mark", *cut_off, "out-of-supply")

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

    def reorganization(self, _):
        for place, side in self[Clearing].pending().items():
            lead = self.pick(filter(is_combat_unit, self.table.units_at(place)))
            self.draw_chit(place)
            chit = self[Control].chit_in(place)
            self.do("reveal", chit)
            self.do("roll", self.die(), "for clear on", lead)
            if list(self[Attrition].awaited()):
                if self.wants("loss.not-taken"):
                    self.planted = len(self.lines)
                else:
                    self.lose_step(lead)
            if self[Control].holder(place) == side:
                self.do("move", chit, "clearing-cup")
                self.do("place", f"{side}-control", place)

        for unit in filter(is_combat_unit, self.table.units()):
            side, place = self.table.side(unit), unit.place
            if self.wants("clearing.not-allowed") and self[Control].holder(place) != side:
                self.plant("roll", self.die(), "for clear on", unit)
            if self.wants("control.not-earned") and self[Control].holder(place) == side:
                self.plant("place", f"{enemy_of(side)}-control", place)
            new = self[Control].holder(place) != side and not self.table.has_marker(place, f"{side}-control")
            if (
                new
                and self.theatre.has(place, {"town"})
                and not self.theatre.is_built_up(place)
                and self.chance(0.7)
            ):
                self.do("place", f"{side}-control", place)

    def reinforcement(self, _):
        turn, front = self.referee.moment.turn, self.front("allied")
        lift = self[Transport].lift("allied")
        for line in self.referee.scenario.placements:
            unit = self.table[line.piece]
            if not line.turn or unit.on_map or self.table.is_dead(unit):
                continue
            places = self.theatre.where(line.where) - front.enemies
            safe = [place for place in places - front.zoc if not lift.landing(place)]
            if line.turn > turn:
                if self.wants("reinforcement.early") and safe:
                    self.plant("move", unit, self.pick(safe))
            elif self.wants("reinforcement.wrong-place") and line.note and places & front.zoc:
                self.plant("move", unit, self.pick(places & front.zoc))
            elif safe and self.chance(0.9):
                self.do("move", unit, self.pick(safe))
        for unit in self.shuffled(self.table.select("unit")):
            if unit.reduced and unit.on_map:
                self.recover(unit)
            elif self.table.is_dead(unit):
                self.rebuild(unit)

    def affords(self, unit, rebuilt):
        chapter = self[Rebuilding]
        return chapter.cost(unit, rebuilt) <= chapter.left(chapter.pool(unit))

    def recover(self, unit):
        front = self.front(self.table.side(unit))
        open_ = any(p not in front.enemies | front.zoc for p in self.world.neighbours(unit.place))
        fit, paid = unit.place not in front.zoc and open_ and not unit.marks, self.affords(unit, False)
        if fit and paid:
            self.do("flip", unit)
        elif (fit and self.wants("replacement.too-many")) or (
            unit.place in front.zoc and self.wants("replacement.not-eligible")
        ):
            self.plant("flip", unit)

    def rebuild(self, unit):
        side = self.table.side(unit)
        enemies = self.front(side).enemies
        towns = [p for p in self.theatre.where("suwalki-gap town, suwalki-gap city") if p not in enemies]
        towns = [p for p in towns if self.theatre.home(p) == side == self[Control].holder(p)]
        safe = [place for place in towns if all(apart(place, enemy) > 2 for enemy in enemies)]
        wrong = set(towns) - set(safe) if self.wants("replacement.wrong-place") else None
        if self[Supply].is_played or not (wrong or (safe and self.affords(unit, True))):
            return
        if unit.steps > 1:
            self.do("flip", unit)
        (self.plant if wrong else self.do)("move", unit, self.pick(wrong or safe))


def game_with(fault, seed=0):
    """The first game from this seed on that gives the fault a chance."""
    for attempt in range(seed, seed + 200):
        player = Player(attempt, fault).play()
        if player.planted:
            return player
    raise AssertionError(f"no game gave {fault} a chance")


def play_honestly(games):
    verdicts, endings, accused = Counter(), Counter(), 0
    for seed in range(games):
        referee = Player(seed).play().judged()
        verdicts.update(str(ruling.verdict) for ruling in referee.rulings)
        endings[referee.result.partition(",")[0]] += 1
        if found := faults(referee.rulings):
            accused += 1
            print("accused: seed", seed, found, flush=True)
    print(f"{games} honest games, {accused} accused; rulings: {dict(verdicts)}; {dict(endings)}", flush=True)


def plant_faults(games):
    exact = 0
    for number in range(games):
        code = CODES[number % len(CODES)]
        player = game_with(code, 1000 + 200 * number)
        found = faults(player.judged().rulings)
        exact += found == [(player.planted, code)]
        if found != [(player.planted, code)]:
            print("missed: seed", player.seed, code, "at", player.planted, found, flush=True)
    print(f"{games} games with one of {len(CODES)} faults, {exact} found alone at their step")


if __name__ == "__main__":
    play_honestly(int(sys.argv[1]))
    plant_faults(int(sys.argv[1]))
