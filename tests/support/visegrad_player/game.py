"""Set-up and the phases that keep the books; a whole game."""

from adjudicator.games.visegrad.cyberwar import Cyberwar
from adjudicator.games.visegrad.defections import Defections
from adjudicator.games.visegrad.intervention import Intervention
from adjudicator.games.visegrad.names import ALLIED, RUSSIAN, US
from adjudicator.rules.replacements import allotment
from adjudicator.rules.supply import Supply
from adjudicator.rules.zoc import Zones
from support.visegrad_player.combat import Fighting
from support.visegrad_player.hand import places


class Player(Fighting):
    def play(self):
        self.set_up()
        while self.referee.moment.turn <= self.turns and not self.referee.result:
            phase = self.referee.phase
            getattr(self, phase.does[0])(phase.side)
            if self.planted and self.turns > self.referee.moment.turn + 1:
                # Long enough for anything that is owed to fall due.
                self.turns = self.referee.moment.turn + 1
        return self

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
        for unit in [] if self.wants("defection.no-roll") else self.table.select("ukraine unit"):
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
            homes = [
                p
                for p in places(self.game.rules.replacements.rebuild_in[side])
                if p not in self[Supply].captured
            ]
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
