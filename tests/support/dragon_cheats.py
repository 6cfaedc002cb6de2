"""Random games of Red Dragon Falling with one fault planted. Play goes on honestly to the end."""

from support import casebook
from support.dragon_player import Players
from support.dragon_table import other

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
        elif self.code == "setup.place" and piece.id == "army-42":
            self.show(piece, side)
            self.line = self.move([piece], "2218")
        elif self.code == "setup.draw" and piece.id == "wuhan":
            self.line = len(self.lines) + 1
            super().deploy(piece, home, other(side))
        else:
            super().deploy(piece, home, side)

    def last_touches(self):
        super().last_touches()
        if self.code == "setup.monsoon":
            self.monsoon = self.monsoon % 6 + 1
            self.line = self.move([self.position["monsoon"]], f"turn.{self.monsoon}")
        elif self.code == "setup.capital":
            self.line = self.move([self.capital("rebel")], "1706")

    def tally(self, side):
        held = self.position.at(self.world.places[f"{side}-chits"])
        if (
            self.code == "chit.unpaid"
            and held
            and not self.line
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
        if self.code == "game.over":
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
        lines = [(who, self.idle(who)) for who in (other(side), side) * 2]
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


@plants("action.out-of-turn")
def _(game, side):
    game.idle(side)
    return game.idle(side)


@plants("action.after-pass")
def _(game, side):
    game.write(f"declare {side}-pass")
    game.idle(other(side))
    return game.idle(side)


@plants("bid.late")
def _(game, side):
    game.idle(side)
    return game.write(f"declare {other(side)}-bid 2")


@plants("mhp.track")
def _(game, side):
    if game.mhp[side] > 48:
        return None
    game.idle(side)
    game.idle(other(side))
    game.idle(side)
    game.mhp[side] += 4
    game.mark_mhp(side)
    line = len(game.lines)
    game.neglect(side, side)
    return line


@plants("mhp.overspent")
def _(game, side):
    (army,) = game.stage(("army-39", FRONT, other(side)))
    line = game.write(f"declare subvert {game.mhp[side] + 2} on {army.id}")
    game.neglect(side, side)
    return line


@plants("chit.peeked")
def _(game, side):
    if not game.relocate(side):
        return None
    line = game.write(f"reveal {game.position.at(game.world.places[f'{side}-chits'])[-1].id}")
    game.idle(other(side))
    game.idle(side)
    return line


@plants("chit.regional")
def _(game, side):
    south = [c for c in game.cities(side) if game.has(c, "south")]
    north = [c for c in game.cities(side) if game.has(c, "north")]
    if game.capital(side).place not in north or game.position.at(game.world.places[f"{side}-chits"]):
        return None
    game.stage(*((game.units(city, "garrison")[0].id, city.id, other(side)) for city in south))
    game.write(f"declare {side}-pass")
    game.write(f"declare {other(side)}-pass")
    game.tally(other(side))
    if not game.mhp[other(side)]:
        return None
    game.turn += 1
    game.write(f"phase {game.turn} actions")
    return game.idle(side)


def _movement(code, unit, start, dice, end, *others):
    @plants(code)
    def _(game, side):
        units = game.stage((unit, start, side), *((piece, at, other(side)) for piece, at in others))
        line = game.drive(side, units[:1], dice, end)
        if code in ("move.enemy-hex", "move.at-sea"):
            game.put_back(units[0])
        return line


_movement("move.too-far", "army-14", HOME, [1], FAR)
_movement("move.dice", "army-14", HOME, [3, 3], FAR)
_movement("move.enemy-hex", "army-14", HOME, [3], FRONT, ("army-39", FRONT))
_movement("move.at-sea", "army-31", "2418", [3, 3], "2518")
_movement("move.prohibited", "army-14", "1623", [6], "1624")
_movement("move.blocked", "army-14", "1002", [6], "1004", ("missile-22", "1003"), ("missile-51", "1102"))


@plants("move.no-roll")
def _(game, side):
    line = game.move(game.stage(("army-14", HOME, side)), FAR)
    game.pay(side, 1)
    game.idle(other(side))
    game.idle(side)
    return line


@plants("move.split")
def _(game, side):
    army, division = game.stage(("army-38", HOME, side), ("missile-22", HOME, side))
    game.drive(side, [army], [2, 2, 2], FRONT)
    line = game.move([division], FAR)
    game.idle(other(side))
    game.idle(side)
    return line


def _meddling(code, piece, place, meddle):
    @plants(code)
    def _(game, side):
        (unit,) = game.stage((piece, place, side))
        game.idle(side)
        line = meddle(game, unit)
        game.idle(other(side))
        game.idle(side)
        return line


_meddling("unit.flipped", "army-38", HOME, lambda game, unit: game.flip([unit]))
_meddling("unit.eliminated", "army-38", HOME, lambda game, unit: game.kill([unit]))
_meddling("recycle.turn", "army-38", "turn.6", lambda game, unit: game.move([unit], "turn.5"))


@plants("move.static")
def _(game, side):
    garrison = game.position["kunming"]
    if not garrison.on_map or garrison.place in (game.capital(s).place for s in (side, other(side))):
        return None
    game.stage()
    game.idle(side)
    line = game.move([garrison], HOME)
    game.idle(other(side))
    game.idle(side)
    game.move([garrison], garrison.place)
    return line


@plants("stacking.over-limit")
def _(game, side):
    first, second = game.stage(("army-38", HOME, side), ("army-39", FRONT, side))
    game.drive(side, [first], [1, 1, 1], FRONT)
    line = game.neglect(side, side, grace=0)
    game.kill([second])
    return line


@plants("taiwan.neutral")
def _(game, side):
    corps = game.position["taiwan-6"]
    free = [p for p in game.world.neighbours(corps.place) if game.has(p, "taiwan") and not game.units(p)]
    if side != "rebel" or game.taiwan or not free:
        return None
    game.taiwan = True
    return game.drive(side, [corps], [2, 2, 2], free[0])


@plants("taiwan.again")
def _(game, side):
    if side != "rebel" or not game.taiwan:
        return None
    line = game.write("declare taiwan 1")
    game.pay(side, 1)
    game.roll("taiwan-roll")
    return line


@plants("taiwan.extra-roll")
def _(game, side):
    if side != "rebel" or game.taiwan:
        return None
    game.write("declare taiwan 1")
    game.pay(side, 1)
    game.write("roll 6 for taiwan-roll")
    return game.write("roll 6 for taiwan-roll")


@plants("subvert.capital")
def _(game, side):
    garrison = game.units(game.capital(other(side)).place, "garrison")[0]
    line = game.try_subversion(side, garrison)
    game.roll("subversion-roll", garrison, [4])
    return line


@plants("subvert.taiwanese")
def _(game, side):
    alone = [
        u for u in game.position.units("rebel") if game.units(u.place) == game.units(u.place, "taiwanese")
    ]
    if side != "communist" or not alone:
        return None
    line = game.try_subversion(side, alone[0])
    game.roll("subversion-roll", alone[0], [4])
    return line


@plants("subvert.target")
def _(game, side):
    (army,) = game.stage(("army-39", "turn.6", other(side)))
    line = game.try_subversion(side, army)
    game.roll("subversion-roll", army, [4])
    return line


@plants("subvert.extra-roll")
def _(game, side):
    _, army = game.duel(side)
    game.try_subversion(side, army)
    game.roll("subversion-roll", army, [4])
    return game.write(f"roll 5 for subversion-roll on {army.id}")


@plants("subvert.wrong-result")
def _(game, side):
    _, army = game.duel(side)
    game.try_subversion(side, army)
    game.roll("subversion-roll", army, [4])
    line = game.flip([army])
    game.idle(other(side))
    game.idle(side)
    return line


def _attack(code, target, attackers, *own, foes=()):
    @plants(code)
    def _(game, side):
        game.duel(side, *((p, at, side) for p, at in own), *((p, at, other(side)) for p, at in foes))
        return game.assault(side, target, attackers, 6)


_attack("combat.not-adjacent", FRONT, "army-14", ("army-14", "1706"))
_attack("combat.target", FAR, "missile-22", ("missile-22", HOME))
_attack("combat.attacker", FRONT, "army-38 army-14", foes=[("army-14", FAR)])
_attack("combat.sea", "1623", "army-14", ("army-14", "1523"), foes=[("army-20", "1623")])
_attack("combat.air-defense", FRONT, "parachute-43", ("parachute-43", HOME), foes=[("air-defense-1", FRONT)])


@plants("combat.no-roll")
def _(game, side):
    _, army = game.duel(side)
    line = game.write(f"attack {FRONT} with army-38")
    game.pay(side, 1)
    game.kill([army])
    game.idle(other(side))
    game.idle(side)
    return line


@plants("combat.wrong-result")
def _(game, side):
    _, army = game.duel(side)
    game.assault(side, FRONT, "army-38", 2)
    line = game.kill([army])
    game.idle(other(side))
    game.idle(side)
    return line


@plants("combat.losses")
def _(game, side):
    game.duel(side)
    game.assault(side, FRONT, "army-38", 1)
    return game.neglect(side, other(side))


@plants("recycle.no-roll")
def _(game, side):
    _, army = game.duel(side)
    game.assault(side, FRONT, "army-38", 1)
    game.move([army], f"turn.{game.turn + 1}")
    return game.neglect(side, other(side))


@plants("air.unavailable")
def _(game, side):
    *_, corps = game.duel(side, ("air-1", "turn.6", side))
    game.write(f"attack {FRONT} with army-38")
    game.move([corps], FRONT)
    line = game.assault(side, FRONT, "army-38", 6)
    game.kill([corps])
    return line


@plants("air.changed")
def _(game, side):
    game.duel(side)
    game.write(f"attack {FRONT} with army-38")
    for order in (f"hide {side}-sortie", f"choose {side}-sortie 1", f"choose {other(side)}-sortie 0"):
        game.write(order)
    line = game.write(f"choose {side}-sortie 0")
    game.write(f"reveal {side}-sortie")
    game.assault(side, FRONT, "army-38", 6)
    return line


def _reclaiming(code, origin, to):
    @plants(code)
    def _(game, side):
        units = game.stage(("missile-22", origin(game), side))
        line = game.move(units, to or game.cities(side)[0])
        game.pay(side, 1)
        game.idle(other(side))
        game.idle(side)
        return line


_reclaiming("reclaim.early", lambda game: "turn.6", None)
_reclaiming("reclaim.place", lambda game: f"turn.{game.turn}", HOME)
_reclaiming("unit.returned", lambda game: "dead-rebel", None)


@plants("capital.place")
def _(game, side):
    home = game.capital(side)
    line = game.move([home], HOME)
    game.draw(side, 1)
    game.idle(other(side))
    game.idle(side)
    game.put_back(home)
    return line


@plants("capital.lost")
def _(game, side):
    seat = game.capital(other(side)).place
    game.detonate(side, seat)
    game.kill(game.units(seat))
    line = game.neglect(side, other(side))
    game.flee()
    return line


@plants("atomic.losses")
def _(game, side):
    (army,) = game.stage(("army-39", FRONT, other(side)))
    game.detonate(side, army.place)
    return game.neglect(side, side)


def _at_dam(code, *pieces):
    """Plants that need the dam standing."""

    def register(function):
        @plants(code)
        def _(game, side):
            if game.flooded:
                return None
            whose = {"own": side, "foe": other(side)}
            return function(game, side, *game.stage(*((p, at, whose[who]) for p, at, who in pieces)))

    return register


@_at_dam("dam.control", ("three-gorges", "1913", "foe"))
def _(game, side, marker):
    game.idle(side)
    game.idle(other(side))
    line = game.write("declare open-dam on three-gorges")
    game.flood()
    return line


@_at_dam("dam.garrisons", ("three-gorges", "1913", "own"))
def _(game, side, marker):
    game.write("declare open-dam on three-gorges")
    game.draw(side, 2)
    game.flood()
    game.move([marker], "1913")
    line = game.neglect(side, side)
    game.kill([marker])
    return line


@_at_dam(
    "dam.marker", ("three-gorges", "reserve", "own"), ("army-14", "1913", "own"), ("army-14", "1912", "own")
)
def _(game, side, marker, army, _):
    game.drive(side, [army], [6], "1913")
    line = game.neglect(side, side)
    game.move([marker], "1913")
    return line


@_at_dam("dam.no-roll", ("army-38", "1911", "own"), ("army-39", "1912", "foe"))
def _(game, side, *_):
    game.assault(side, "1912", "army-38", 6)
    return game.neglect(side, side)


CODES = sorted(
    {*PLANTS, "chit.unpaid", "game.over"}
    | {f"setup.{w}" for w in ("capital", "draw", "missing", "monsoon", "place")}
)


def planted(game, code, seed, to_the_end=True):
    """The fault planted and the faults found, from the first game after that seed that gives it a chance."""
    for attempt in range(seed * 100, seed * 100 + 100):
        cheats = Cheats(game, attempt, code, to_the_end)
        text = cheats.play()
        if cheats.line:
            rulings = casebook.judge(text, game).rulings
            forgiven = [(r.step, r.code) for r in rulings if cheats.forgiven and "Forgiven" in r.message]
            return [(cheats.line, code)], casebook.faults(rulings) + forgiven
    raise AssertionError(f"no game gave a chance for {code}")
