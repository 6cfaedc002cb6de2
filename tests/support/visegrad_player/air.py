"""Aircraft: support, air combat and interdiction."""

from adjudicator.games.visegrad.air_combat import AirCombat
from adjudicator.games.visegrad.aircraft import Aircraft
from adjudicator.games.visegrad.interdiction import Interdiction
from adjudicator.games.visegrad.names import other
from support.visegrad_player.hand import Hand, places


class Flying(Hand):
    def ready_aircraft(self, side):
        return [piece for piece in self.in_box(f"{side}-air", "air") if piece.id not in self.flown]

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
        for side in flying:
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
