"""A seeded random player of whole Visegrad games, which can plant one fault.

    python tests/support/visegrad_player.py 200

plays that many honest games, then one with each fault, and prints the counts.
"""

import random
import sys
from collections import Counter
from functools import cache
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from adjudicator.games.visegrad.air_combat import AirCombat
from adjudicator.games.visegrad.aircraft import Aircraft
from adjudicator.games.visegrad.cyberwar import Cyberwar
from adjudicator.games.visegrad.defections import Defections
from adjudicator.games.visegrad.interdiction import Interdiction
from adjudicator.games.visegrad.intervention import Intervention
from adjudicator.games.visegrad.names import ALLIED, RUSSIAN, US, other
from adjudicator.games.visegrad.occupation import Occupation
from adjudicator.orders.lines import read_lines
from adjudicator.orders.verbs import steps_of
from adjudicator.referee.referee import Referee
from adjudicator.rules.movement import Movement
from adjudicator.rules.mover import Start
from adjudicator.rules.reinforcements import Reinforcements
from adjudicator.rules.replacements import allotment
from adjudicator.rules.results import Results
from adjudicator.rules.retreats import Retreats
from adjudicator.rules.stacking import Stacking
from adjudicator.rules.supply import Supply
from adjudicator.rules.zoc import Zones
from adjudicator.table.play import Play, Step
from adjudicator.table.position import starting_position
from support.casebook import fault_codes, faults, game_named, judge
from wargame import select
from wargame.combat import HALF, duties

# Faults under settings that Visegrad does not use.
OTHER_GAMES = {"move.locked", "move.zoc-to-zoc", "combat.odds-too-low", "combat.not-made", "advance.not-made"}
CODES = sorted(fault_codes(game_named("visegrad")) - OTHER_GAMES)


@cache
def places(selector):
    return select.places(game_named("visegrad").world, selector)


class Player:
    """Plays both sides, and writes down an orders file. It keeps a referee at its elbow to ask what is allowed."""

    def __init__(self, seed, fault=None, turns=10):
        self.random, self.fault, self.turns = random.Random(seed), fault, turns
        self.game = game_named("visegrad")
        scenario = "free" if fault == "setup.stacked" else self.random.choice(["standard", "free"])
        options = {"cyberwar-withdrawal": "unopposed"} if fault == "cyberwar.withdrawn" else {}
        self.lines = [
            "game visegrad",
            f"scenario {scenario}",
            *(f"option {k} {v}" for k, v in options.items()),
        ]
        self.opening = Play("", scenario, starting_position(self.game, scenario), ())
        self.referee = Referee(self.opening, options)
        self.written = self.opening.opening.copy()
        self.planted = None
        """The line of the fault, once it is made."""
        self.flown, self.held = set(), set()
        # Most games go the distance: each side keeps out of the hexes that would end it.
        self.spared = {
            ALLIED: set(places(self.game.rules.victory.sudden_death[ALLIED])),
            RUSSIAN: set(self.random.sample(places("industry"), 3)),
        }
        if not fault and self.chance(0.1):
            self.spared[self.random.choice([ALLIED, RUSSIAN])].clear()

    def __getitem__(self, chapter):
        return self.referee.chapter(chapter)

    @property
    def table(self):
        return self.referee.position

    @property
    def text(self):
        return "\n".join(self.lines) + "\n"

    def spelt(self, words):
        return " ".join(getattr(word, "id", None) or str(word) for word in words)

    def do(self, *words):
        self.lines.append(self.spelt(words))
        (line,) = read_lines(self.lines[-1], "")
        steps = []
        for events in steps_of(line, self.written, self.referee.scenario):
            steps.append(Step(len(self.lines), events))
            for event in events:
                self.written.apply(event)
        self.referee.follow(Play("", self.opening.scenario, self.table, tuple(steps)))

    def wants(self, *codes):
        return self.planted is None and self.fault in codes

    def plant(self, *words):
        self.do(*words)
        self.planted = len(self.lines)

    def chance(self, probability):
        return self.random.random() < probability

    def die(self):
        return self.random.randint(1, 6)

    def pick(self, things):
        return self.random.choice(sorted(things, key=lambda thing: thing.id)) if things else None

    def post(self):
        self.lines.append("log")

    def in_box(self, box, selector):
        return [
            piece for piece in self.table.at(self.game.world.places[box]) if self.table.picks(selector, piece)
        ]

    def ready_aircraft(self, side):
        return [piece for piece in self.in_box(f"{side}-air", "air") if piece.id not in self.flown]

    def play(self):
        self.set_up()
        while self.referee.moment.turn <= self.turns and not self.referee.result:
            phase = self.referee.phase
            getattr(self, phase.does[0])(phase.side)
            if self.planted and self.turns > self.referee.moment.turn + 1:
                # Long enough for anything that is owed to fall due.
                self.turns = self.referee.moment.turn + 1
        return self

    def has_room(self, unit, place):
        enemy = any(self.table.side(each) != self.table.side(unit) for each in self.table.units_at(place))
        return not enemy and self[Stacking].fits(unit, place)

    def set_up(self):
        forgotten = None
        for line in self.referee.scenario.placements:
            unit = self.table[line.piece]
            if not (line.at_start and unit.is_unit and not unit.on_map):
                continue
            open_ = [place for place in places(line.where) if not self.table.units_at(place)]
            poles = self.table.units(ALLIED)
            if self.wants("setup.missing") and not forgotten and unit.face.nation == "russia":
                forgotten = unit
            elif self.wants("setup.wrong-place"):
                self.plant("move", unit, self.pick(places("romania clear")))
            elif self.wants("setup.stacked") and unit.face.nation == "poland" and len(poles) > 1:
                self.plant("move", unit, next(pole for pole in poles if pole.face.nation == "poland").place)
            else:
                self.do(
                    "move",
                    unit,
                    self.pick([place for place in open_ if "sea" not in self.game.world.site(place).terrain]),
                )
        for unit in [] if self.wants("defection.not-rolled") else self.table.select("ukraine unit"):
            roll = self.die()
            self.do("roll", roll, "for defection on", unit)
            if roll % 2 == 0 and self.wants("defection.wrong"):
                self.planted = len(self.lines)
                continue
            if self.wants("defection.rolled-twice"):
                self.plant("roll", self.die(), "for defection on", unit)
            if roll % 2 == 0:
                self.do("eliminate", unit)
        (self.plant if forgotten else self.do)("next")

    def administration(self, _):
        self.flown.clear()
        if spent := [
            piece for piece in self.table.select("air") if piece.back and not self.table.is_dead(piece)
        ]:
            self.do("flip", *spent)
        if self.fault == "cyberwar.wrong-phase":
            return self.do("next")
        levels = {}
        for side, dial in ((RUSSIAN, "ru-level"), (ALLIED, "v4-level")):
            live = [
                marker for marker in self.table.select(f"{side} cyberwar") if not self.table.is_dead(marker)
            ]
            lowest = (
                self[Cyberwar].on_table(side)
                if self.referee.options["cyberwar-withdrawal"] != "always"
                else 0
            )
            levels[side] = self.random.randint(lowest, max(lowest, min(4, len(live))))
            if self.wants("cyberwar.withdrawn") and lowest and side == ALLIED and levels[RUSSIAN]:
                levels[side] = lowest - 1
            self.do("choose", dial, levels[side])
        self.do("reveal ru-level")
        if self.wants("choice.changed"):
            levels[ALLIED] = 0 if levels[ALLIED] else 1
            self.plant("choose v4-level", levels[ALLIED])
        self.do("reveal v4-level")
        for side, level in levels.items():
            table, track = (self.in_box(f"{side}-cyber-{box}", "cyberwar") for box in ("table", "track"))
            if self.wants("cyberwar.level-too-high") and len(table + track) == 7:
                self.plant("move", *track, "to", f"{side}-cyber-table")
            elif self.wants("cyberwar.level-differs") and level >= len(table) and len(table + track) > level:
                self.plant("move", *track[: level + 1 - len(table)], "to", f"{side}-cyber-table")
            elif level > len(table):
                self.do("move", *track[: level - len(table)], "to", f"{side}-cyber-table")
            elif level < len(table):
                act = self.plant if self.wants("cyberwar.withdrawn") else self.do
                act("move", *table[level:], "to", f"{side}-cyber-track")
        return self.do("next")

    def replacement(self, side):
        chart, turn, name = (
            self.game.charts["replacements"],
            self.referee.moment.turn,
            self.game.sides[side].name,
        )
        steps, points = (allotment(chart, f"{name} {what}", turn) for what in ("steps", "air"))
        front = self[Zones].front(side)
        for unit in (unit for unit in self.table.units(side) if unit.reduced):
            barred = unit.place in front.zoc or self[Supply].is_out(unit)
            if self.wants("replacement.not-eligible" if barred else "" if steps else "replacement.too-many"):
                self.plant("flip", unit)
            elif steps and not barred:
                self.do("flip", unit)
                steps -= 1
        for unit in self.in_box(f"dead-{side}", "unit !lt-iron-wolf"):
            homes = places(self.game.rules.replacements.rebuild_in[side])
            home = self.pick(
                [place for place in homes if place not in front.zoc and self.has_room(unit, place)]
            )
            if steps >= unit.steps and home and unit.id not in self[Defections].defectors:
                steps -= unit.steps
                if self.wants("replacement.wrong-place"):
                    self.plant(
                        "move",
                        unit,
                        self.pick([p for p in places("romania rough") if self.has_room(unit, p)]),
                    )
                else:
                    self.do("move", unit, home)
        if (
            side == ALLIED
            and self[Intervention].joined[US]
            and (gifts := self.in_box("tray-allied", "us air"))
        ):
            self.do("move", *gifts, "to allied-air")
        stock = self.in_box(f"tray-{side}", "air !us") + self.in_box(f"dead-{side}", "support")
        self.random.shuffle(stock)
        for piece in stock[: points + self.wants("air.too-many-bought")]:
            box = f"{side}-air" if "air" in piece.counter.tags else f"{side}-cyber-track"
            points -= 1
            if points < 0:
                self.plant("move", piece, box)
            elif self.wants("cyberwar.straight-to-table") and "cyber" in box:
                self.plant("move", piece, f"{side}-cyber-table")
            else:
                self.do("move", piece, box)
            self.flown.discard(piece.id)
            if piece.back:
                self.do("flip", piece)
        self.do("next")

    def fly(self, side, place):
        piece = self.pick(self.ready_aircraft(side))
        spent = self.pick([each for each in self.in_box(f"{side}-air", "air") if each.id in self.flown])
        if spent and self.wants("air.spent"):
            self.plant("move", spent, place)
            return spent
        if piece:
            self.do("move", piece, place)
            self.flown.add(piece.id)
        return piece

    def dogfight(self, place, flying):
        """Fights any air combat, and gives the aircraft that go on with their mission."""
        if len(flying) < 2:
            return flying
        for side, piece in flying.items():
            against_sac = "sac" in flying[other(side)].counter.tags
            markers = self.in_box(f"{side}-cyber-track", "cyberwar")[: self.random.randint(0, 2)]
            if markers and against_sac and self.wants("cyberwar.against-sac"):
                self.plant("eliminate", markers[0])
            elif markers and not against_sac:
                self.do("eliminate", *markers)
        for piece in flying.values():
            self.do("roll", self.die(), "for air-combat on", piece)
            if self.wants("air.rolled-twice"):
                self.plant("roll", self.die(), "for air-combat on", piece)
        rolled = len(self.lines)
        beaten = [side for side in flying if self[AirCombat].is_beaten(place, side)]
        for piece in (flying[side] for side in beaten):
            if piece.id in self[Aircraft].doomed and self.wants("air.not-eliminated"):
                self.planted = rolled
                self.held.add(piece.id)
                self.do("move", piece, "turn.10")
            elif piece.id in self[Aircraft].doomed:
                self.do("eliminate", piece)
            else:
                self.go_home(piece)
        return {side: piece for side, piece in flying.items() if side not in beaten}

    def go_home(self, *pieces):
        for piece in pieces:
            self.do("move", piece, f"{self.table.side(piece)}-air")
            if not self.table[piece.id].back and self.chance(0.9):
                self.do("flip", piece)

    def interdiction(self, side):
        stacks = {unit.place for unit in self.table.units(other(side))}
        for _ in range(self.random.randint(0, 2)):
            place = self.pick(stacks)
            if self.wants("interdiction.no-target") and self.ready_aircraft(side):
                piece = self.fly(side, self.pick(places("sea")))
                self.plant("roll", self.die(), "for interdiction on", piece)
                self.go_home(piece)
            if not place or not (piece := self.fly(side, place)):
                break
            stacks.remove(place)
            flying = {side: piece}
            if self.chance(0.4) and (enemy := self.fly(other(side), place)):
                flying[other(side)] = enemy
            if len(flying) > 1 and self.wants("interdiction.no-aircraft"):
                self.do("roll 1 for air-combat on", piece)
                self.do("roll 4 for air-combat on", flying[other(side)])
                self.plant("roll 6 for interdiction on", piece)
            elif side in (flying := self.dogfight(place, flying)):
                self.do("roll", self.die(), "for interdiction on", piece)
            if pinned := [
                unit for unit in self.table.units_at(place) if unit.id in self[Interdiction].pinned
            ]:
                self.do("mark", *pinned, "interdicted")
            self.go_home(*flying.values())
        self.do("next")

    def goal(self, side):
        occupation = self[Occupation]
        centers = occupation.centers - occupation.occupied if side == RUSSIAN and self.chance(0.4) else ()
        return [place.hex for place in centers] or [unit.place.hex for unit in self.table.units(other(side))]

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
        far = lambda way: min((way.route[-1].hex.distance(goal) for goal in goals), default=0)  # noqa: E731
        route = min(self.random.sample(ways, min(len(ways), 25)), key=far).route
        on_e77 = lambda route: sum(
            any(way.id == "e77" for way in self.game.world.routes_between(*step))
            for step in zip(route, route[1:], strict=False)
        )
        rolls = 0 if "airborne" in unit.counter.tags else on_e77(route)
        stops = route[unit.on_map :] if self.chance(0.3) or rolls else route[-1:]
        if rolls and on_e77(route[:-1]) and self.wants("move.e77-roll-owed", "move.e77-jam"):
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
        (self.plant if withheld or self.wants("defection.not-rolled") else self.do)("next")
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
        if self.planted or not self.fault or not self.fault.startswith(("move.", "stacking.")):
            return False
        mover, starts = self[Movement].mover(unit), (Start(unit.place),)
        legal, free = mover.reach(starts), mover.without_zoc().reach(starts)
        empty = lambda found: [
            p for p in found if not self.table.units_at(p) and not self[Occupation].would_matter(unit, p)
        ]
        ground = [place for place in empty(places("clear")) if place not in free]
        beyond = [
            place
            for place in ground
            if place in mover.spread(starts) and place.hex.distance(unit.place.hex) < 9
        ]
        pinned, rooted = mover.why == "interdicted", not unit.number("movement")
        objection = lambda place: self[Stacking].objection(
            [*self[Stacking].stack(place, self.table.side(unit)), unit], place
        )
        settled = lambda place: all(each.id in self[Movement].journeys for each in self.table.units_at(place))  # noqa: E731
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
        unit, dead = self.pick(self.table.units(other(side))), self.pick(self.in_box(f"dead-{side}", "unit"))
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

    def plant_unseen(self, *words):
        """The referee at its elbow sees one order at a time, and would take this for the start of a later phase."""
        self.lines.append(self.spelt(words))
        self.planted = len(self.lines)
        if words[0] not in ("resolve", "roll 4 for interdiction on"):
            for unwritten in ("correction on", self.lines[-1], "correction off"):
                self.do(unwritten)
                self.lines.pop()

    def combat(self, side):
        fought = set()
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
                not ahead and self.wants("cyberwar.table")
            ):
                (self.do if ahead else self.plant)("declare cyberwar-table on", marker)
                self.do("eliminate", marker)
        (self.plant if skipped else self.do)("resolve", target, self.die())
        rolled = len(self.lines)
        self.go_home(*flying.values(), *filter(None, [extra]))
        self.carry_out(self[Results].battles[-1], rolled)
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

    def end(self, _):
        if not self[Intervention].joined[US]:
            self.do("roll", self.die(), "for us-intervention")
            if self.wants("intervention.rolled-twice"):
                self.plant("roll", self.die(), "for us-intervention")
        if self.referee.moment.turn == 10:
            self.do("roll", self.die(), self.die(), "for victory")
            if self.wants("victory.rolled-twice"):
                self.plant("roll", self.die(), self.die(), "for victory")
        self.do("next")


def game_with(fault, seed=0):
    """The first game from this seed on that gives the fault a chance."""
    for attempt in range(seed, seed + 200):
        player = Player(attempt, fault).play()
        if player.planted:
            return player
    raise AssertionError(f"no game gave {fault} a chance")


def main(games):
    verdicts, accused = Counter(), 0
    for seed in range(games):
        rulings = judge(Player(seed).play().text).rulings
        verdicts.update(str(ruling.verdict) for ruling in rulings)
        if found := faults(rulings):
            accused += 1
            print("accused: seed", seed, found)
    print(f"{games} honest games, {accused} accused; rulings: {dict(verdicts)}", flush=True)
    exact = 0
    for number, code in enumerate(CODES[:games]):
        player = game_with(code, 1000 + 200 * number)
        found = faults(judge(player.text).rulings)
        exact += found == [(player.planted, code)]
        if found != [(player.planted, code)]:
            print("missed: game", number, code, "at", player.planted, found, flush=True)
    print(f"{len(CODES[:games])} games with a different fault each, {exact} found alone at their step")


if __name__ == "__main__":
    main(int(sys.argv[1]))
