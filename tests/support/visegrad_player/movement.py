"""The movement phase, and the supply check that ends it."""

from itertools import pairwise

from adjudicator.games.visegrad.names import RUSSIAN, other
from adjudicator.games.visegrad.occupation import Occupation
from adjudicator.rules.movement import Movement
from adjudicator.rules.mover import Start
from adjudicator.rules.reinforcements import Reinforcements
from adjudicator.rules.stacking import Stacking
from adjudicator.rules.supply import Supply
from support.visegrad_player.air import Flying
from support.visegrad_player.hand import places

BAD_MOVES = {
    "move.too-far",
    "move.interdicted",
    "move.immobile",
    "move.through-zoc",
    "move.enemy-hex",
    "move.no-route",
    "stacking.over-limit",
    "stacking.mixed",
}


class Marching(Flying):
    def goal(self, side):
        occupation = self[Occupation]
        centers = occupation.centers - occupation.occupied if side == RUSSIAN and self.chance(0.4) else ()
        return [place.hex for place in centers] or [unit.place.hex for unit in self.table.units(other(side))]

    def on_e77(self, route):
        return sum(
            any(way.id == "e77" for way in self.game.world.routes_between(*step)) for step in pairwise(route)
        )

    def go(self, unit, starts):
        """Moves towards the action, in one drag or hex by hex, and rolls for the E77."""
        mover, goals = self[Movement].mover(unit), self.goal(self.table.side(unit))
        capitals = self.spared[self.table.side(unit)]
        ways = [
            way
            for place, way in mover.reach(starts).items()
            if place != unit.place and self.has_room(unit, place)
        ]
        ways = [way for way in ways if capitals.isdisjoint(way.route[1:])]
        if not ways:
            return
        sample = self.random.sample(ways, min(len(ways), 25))
        route = min(sample, key=lambda way: min(map(way.route[-1].hex.distance, goals), default=0)).route
        rolls = 0 if "airborne" in unit.counter.tags else self.on_e77(route)
        stops = route[unit.on_map :] if self.chance(0.3) or rolls else route[-1:]
        if rolls and self.on_e77(route[:-1]) and self.wants("move.e77-roll-owed", "move.e77-jam"):
            if self.fault == "move.e77-jam":
                self.do("roll 1 for e77 on", unit)
            # The road must be the only way between two of the stops for the rolls to be owed.
            self.do("move", unit, *stops)
            self.planted = (
                len(self.lines) if any(r.code == self.fault for r in self.referee.rulings) else None
            )
            return
        for _ in range(rolls):
            self.do("roll", self.random.randint(2, 6), "for e77 on", unit)
        self.do("move", unit, *stops)

    def movement(self, side):
        arrivals, withheld = self[Reinforcements], False
        for line in arrivals.schedule.values():
            unit = self.table[line.piece]
            if self.table.side(unit) != side or not arrivals.waiting(unit) or unit.id in self.held:
                continue
            starts = tuple(arrivals.starts(unit, line))
            entry = self.pick([start.place for start in starts if self.has_room(unit, start.place)])
            if not arrivals.is_due(line):
                if entry and self.wants("reinforcement.early"):
                    self.plant("move", unit, entry)
            elif entry and not line.event and not withheld and self.wants("reinforcement.withheld"):
                withheld = True
                self.held.add(unit.id)
            elif self.wants("reinforcement.wrong-place") and unit.face.nation == "russia":
                self.plant(
                    "move", unit, self.pick([p for p in places("austria rough") if self.has_room(unit, p)])
                )
            else:
                self.go(unit, starts)
        for unit in self.table.units(side):
            if unit.id not in self[Movement].journeys and not self.move_badly(unit) and self.chance(0.85):
                self.go(unit, (Start(unit.place),))
        self.tamper(side)
        if marked := [unit for unit in self.table.units(side) if "interdicted" in unit.marks]:
            self.do("unmark", *marked, "interdicted")
        if self.wants("supply.drop-wrong-phase") and (
            piece := self.pick(self.in_box(f"{other(side)}-air", "cas"))
        ):
            self.plant("declare supply-drop on", piece)
        (self.plant if withheld or self.wants("defection.no-roll") else self.do)("next")
        self.mark_supply(side)

    def mark_supply(self, side):
        checked, out = (
            len(self.lines),
            [unit for unit in self.table.units(side) if unit.id in self[Supply].out],
        )
        if (
            out
            and self.chance(0.3)
            and (piece := self.pick([p for p in self.ready_aircraft(side) if "cas" in p.counter.tags]))
        ):
            self.do("move", piece, out[0].place)
            self.do("declare supply-drop on", piece)
            self.do("eliminate", piece)
        for unit in self.table.units(side):
            is_out, marked = unit.id in self[Supply].out, "out-of-supply" in unit.marks
            if is_out and not marked and self.wants("supply.marker-missing"):
                self.planted = checked
                self.held.add("combat")
            elif is_out != marked:
                self.do("mark" if is_out else "unmark", unit, "out-of-supply")

    def move_badly(self, unit):
        if self.planted or not self.fault or self.fault not in BAD_MOVES:
            return False
        mover, starts = self[Movement].mover(unit), (Start(unit.place),)
        legal, free = mover.reach(starts), mover.without_zoc().reach(starts)
        occupation, stacking = self[Occupation], self[Stacking]

        def empty(found):
            return [p for p in found if not self.table.units_at(p) and not occupation.would_matter(unit, p)]

        def objection(place):
            return stacking.objection([*stacking.stack(place, self.table.side(unit)), unit], place)

        def settled(place):
            return all(each.id in self[Movement].journeys for each in self.table.units_at(place))

        joined, pinned, rooted = mover.spread(starts), mover.why == "interdicted", not unit.number("movement")
        beyond = [
            place
            for place in empty(places(f"{unit.place.id}~8 clear"))
            if place in joined and place not in free
        ]
        near = [
            place
            for place in legal
            if place != unit.place and len(legal[place].route) <= 2 and settled(place)
        ]
        targets = {
            "move.too-far": [] if pinned or rooted else beyond,
            "move.interdicted": beyond if pinned and not rooted else [],
            "move.immobile": empty(self.game.world.neighbours(unit.place)) if rooted else [],
            "move.through-zoc": [] if pinned else empty(set(free) - set(legal)),
            "move.enemy-hex": []
            if rooted
            else [p for p in self.game.world.neighbours(unit.place) if p in mover.enemies],
            "move.no-route": [] if rooted else places("sea"),
        }.get(self.fault) or [
            place for place in near if (found := objection(place)) and found.code == self.fault
        ]
        if targets:
            self.plant("move", unit, self.pick(targets))
            self.held.add(unit.id)
        return bool(targets)

    def tamper(self, side):
        """Things done in the middle of a movement phase that have no place there."""
        unit, dead = (
            self.pick(self.table.units(other(side))),
            self.pick(self.in_box(f"dead-{side}", "unit !ukraine")),
        )
        track, aircraft = (
            self.in_box(f"{side}-cyber-track", "cyberwar"),
            self.pick(self.ready_aircraft(other(side))),
        )
        step = unit and self.pick(
            [p for p in self.game.world.neighbours(unit.place) if not self.table.units_at(p)]
        )
        table = self.in_box(f"{side}-cyber-table", "cyberwar")
        orders = {
            "move.wrong-phase": step and ("move", unit, step),
            "unit.flipped": unit and not unit.reduced and ("flip", unit),
            "unit.eliminated": unit and ("eliminate", unit),
            "unit.returned": dead
            and ("move", dead, self.pick([p for p in places("romania rough") if not self.table.at(p)])),
            "air.eliminated": aircraft and ("eliminate", aircraft),
            "air.not-bought": (piece := self.pick(self.in_box(f"tray-{side}", "air")))
            and ("move", piece, f"{side}-air"),
            "cyberwar.from-table": table and ("eliminate", table[0]),
            "cyberwar.wrong-phase": track and ("move", track[0], f"{side}-cyber-table"),
            "interdiction.wrong-phase": aircraft and ("roll 4 for interdiction on", aircraft),
        }
        near = unit and [
            own for own in self.table.units(side) if own.place in self.game.world.neighbours(unit.place)
        ]
        if near and self.wants("combat.wrong-phase"):
            self.do("attack", near[0].place, "with", unit)
            self.plant_unseen("resolve", near[0].place, self.die())
            self.held.add("combat")
        if self.wants(*orders) and orders[self.fault]:
            self.plant_unseen(*orders[self.fault])
