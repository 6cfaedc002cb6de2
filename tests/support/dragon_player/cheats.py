"""Random games of Red Dragon Falling with one fault planted. Play goes on honestly to the end."""

from support.dragon_player.game import Players
from support.dragon_player.table import other

HOME, FRONT, FAR = "1707", "1708", "1709"
"""Clear hexes in a row, far from any city. Pieces are staged there by an agreed correction."""
PLANTS = {}


def plants(code):
    """The function makes the fault as a side's action, and returns the line where it must be found."""

    def register(function):
        PLANTS[code] = function
        return function

    return register


class Cheats(Players):
    def __init__(self, game, seed, code, to_the_end=True):
        super().__init__(game, seed)
        self.code, self.line = code, None
        self.debtor, self.forgiven = "", False
        self.to_the_end = to_the_end
        self.patience = self.random.randint(0, 8)

    def act(self, side):
        if side == self.debtor and not self.line:
            self.line = self.idle(side)
            return True
        self.patience -= self.turn > 1
        ready = self.patience < 0 and not self.passed and min(self.mhp.values()) > 12 and self.turn < 5
        if ready and not self.line and self.code in PLANTS:
            self.line = PLANTS[self.code](self, side)
            if self.line:
                return True
        return super().act(side)

    def deploy(self, piece, home, side):
        if self.code == "setup.missing" and piece.id == "army-14":
            self.move([piece], "reserve")
            self.line = len(self.lines)
        elif self.code == "setup.wrong-place" and piece.id == "army-42":
            self.show(piece, side)
            self.line = self.move([piece], "2218")
        elif self.code == "setup.wrong-draw" and piece.id == "wuhan":
            self.line = len(self.lines) + 1
            super().deploy(piece, home, other(side))
        else:
            super().deploy(piece, home, side)

    def last_touches(self):
        super().last_touches()
        if self.code == "setup.wrong-monsoon":
            self.monsoon = self.monsoon % 6 + 1
            self.line = self.move([self.position["monsoon"]], f"turn.{self.monsoon}")
        elif self.code == "setup.wrong-capital":
            self.line = self.move([self.capital("rebel")], "1706")

    def tally(self, side):
        held = self.position.at(self.world.places[f"{side}-chits"])
        if (
            self.code == "chit.unpaid"
            and held
            and not self.debtor
            and self.turn < 6
            and self.on_both_banks(side)
        ):
            self.move(held, "chit-cup")
            self.debtor = side
        super().tally(side)

    def administration(self):
        super().administration()
        if self.line and not self.to_the_end:
            self.winner = "unfinished"

    def play(self):
        text = super().play()
        if self.code == "sequence.game-over":
            self.line = self.write("declare rebel-bid 1")
            return "\n".join(self.lines)
        return text

    # Staging

    def stage(self, *wanted):
        """Each is (piece, place, side). Whatever else stands in those hexes is sent away."""
        self.write("correction on")
        places = {self.world.places[place] for place in (HOME, FRONT, FAR, *(w[1] for w in wanted))}
        self.kill([unit for place in sorted(places) if place.hex for unit in self.units(place, "mobile")])
        for piece, place, side in wanted:
            self.move([self.position[piece]], place)
            self.show(self.position[piece], side)
        self.write("correction off")
        return [self.position[piece] for piece, _, _ in wanted]

    def put_back(self, piece):
        """Mends the table for the honest play that follows. The fault stays on the record, as forgiven."""
        self.write("correction on")
        self.move([piece], piece.place)
        self.write("correction off")
        self.forgiven = True

    def pay(self, side, cost):
        self.mhp[side] -= cost
        self.mark_mhp(side)

    def idle(self, side):
        """A roll to move, and no move."""
        unit = next(u for u in self.forces(side) if u.place.id not in (HOME, FRONT, FAR))
        dice = int(unit.face.values["movement"][1])
        self.roll(f"move-{dice}", unit, count=dice)
        line = len(self.lines)
        self.pay(side, 1)
        return line

    def neglect(self, side, owner, grace=1):
        """Play on until the owner's chore is overdue."""
        self.write("log")
        lines = [(who, self.idle(who)) for who in (other(side), side) * 2]
        self.write("log")
        return [line for who, line in lines if who == owner][grace]

    def drive(self, side, units, dice, to):
        self.roll(f"move-{len(dice)}", units[0], dice)
        self.pay(side, 1)
        return self.move(units, to)

    def assault(self, side, target, attackers, die):
        self.write(f"attack {target} with {attackers}")
        self.pay(side, 1)
        return self.write(f"resolve {target} {die}")

    def duel(self, side, *more):
        """9 against 6 in the open: only a 1 wins."""
        return self.stage(("army-38", HOME, side), ("army-39", FRONT, other(side)), *more)

    def try_subversion(self, side, piece, spent=2):
        line = self.write(f"declare subvert {spent} on {piece.id}")
        self.pay(side, spent)
        return line
