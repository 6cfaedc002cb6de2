"""Faults to plant in Red Dragon Falling: turns, MHP, movement and Taiwan."""

from support.dragon_player.cheats import FAR, FRONT, HOME, plants
from support.dragon_player.table import other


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


@plants("mhp.marker-too-high")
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


@plants("chit.penalty-unpaid")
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
_movement("move.too-many-dice", "army-14", HOME, [3, 3], FAR)
_movement("move.enemy-hex", "army-14", HOME, [3], FRONT, ("army-39", FRONT))
_movement("move.at-sea", "army-31", "2418", [3, 3], "2518")
_movement("move.inland", "amphibious-1", "2418", [2, 2, 2], "2318")
_movement("move.no-route", "army-14", "1002", [6], "1004", ("missile-22", "1003"), ("missile-51", "1102"))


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
_meddling("recycle.wrong-turn", "army-38", "turn.6", lambda game, unit: game.move([unit], "turn.5"))


@plants("move.immobile")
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


@plants("taiwan.already-in")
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
