"""Two seeded random players of Red Dragon Falling, honest and untidy."""

from support.dragon_player.actions import Actors
from support.dragon_player.table import SIDES, ids, other


class Players(Actors):
    def __init__(self, game, seed):
        super().__init__(game, seed)
        self.passed, self.acted = set(), set()
        self.presses_next = self.chance(0.8)
        """Some pairs never touch the phase button."""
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
        if self.presses_next:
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
        self.passed, self.acted = set(), set()
        side = self.first_side()
        while len(self.passed) < 2:
            if self.chance(0.3):
                self.write("log")
            self.tidy_up()
            if self.act(side):
                self.acted.add(side)
            else:
                self.pass_(side)
            side = side if other(side) in self.passed else other(side)

    def pass_(self, side):
        """Some add their revenue there and then, and a few leave that to speak for the button."""
        self.mark_mhp(side)
        simple = self.on_both_banks(side) and not self.position.at(self.world.places[f"{side}-chits"])
        early = simple and self.chance(0.3)
        tally = min(51, self.mhp[side] + self.revenue(side))
        if not (early and self.mhp[side] < 30 and self.acted == set(SIDES) and self.chance(0.5)):
            self.write(f"declare {side}-pass")
        if early:
            self.move([self.position[f"{side}-mhp"]], f"mhp.{tally}")
        self.passed.add(side)

    def revenue(self, side):
        return len(self.cities(side)) + len(self.units(self.dam, f"three-gorges {side}"))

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
            mhp = min(51, mhp + self.revenue(side))
        self.mhp[side] = max(0, mhp - self.turn_over(held))
        self.mark_mhp(side)

    def administration(self):
        self.tidy_up()
        if self.presses_next and self.chance(0.8):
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
            if self.presses_next and self.chance(0.8):
                self.write(f"phase {self.turn + 1} actions")
