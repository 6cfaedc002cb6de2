"""Set-up and the phases that keep the books; a whole game."""

from adjudicator.games.next_war_poland.attrition import Attrition
from adjudicator.games.next_war_poland.clearing import Clearing
from adjudicator.games.next_war_poland.control import Control
from adjudicator.games.next_war_poland.replacements import Rebuilding
from adjudicator.games.next_war_poland.terms import enemy_of
from adjudicator.games.next_war_poland.theatre import is_combat_unit
from adjudicator.games.next_war_poland.transport import Transport
from adjudicator.rules.supply import Supply
from support.poland_player.hand import apart
from support.poland_player.movement import Marcher

# Most faults have shown all their effects eight phases on. With both sides in one hex, play cannot go on at all,
# and in a contested turn the second player's supply markers are due only as its move ends.
PHASES_AFTER = {"move.enemy-hex": 1, "supply.marker-missing": 12}


class Player(Marcher):
    def play(self):
        self.set_up()
        after = 0
        while not self.referee.result:
            if not self.referee.skips(self.referee.moment):
                getattr(self, self.referee.phase.does[0], lambda _: None)(self.referee.side)
            if not self.referee.result:
                self.post(0.2)
                self.do("next")
            after += bool(self.planted)
            if after == PHASES_AFTER.get(self.fault, 8):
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
            # Each side's missing markers are a fault of their own.
            forgetful = self.table.side(self.pick(cut_off))
            if others := [unit for unit in cut_off if self.table.side(unit) != forgetful]:
                self.do("mark", *others, "out-of-supply")
            self.planted = len(self.lines) + 1
        elif cut_off:
            self.do("mark", *cut_off, "out-of-supply")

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
