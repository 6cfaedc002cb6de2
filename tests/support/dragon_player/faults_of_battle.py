"""Faults to plant in Red Dragon Falling: subversion, combat, recycling, capitals, bombs and the dam."""

from support.dragon_player.cheats import FAR, FRONT, HOME, plants
from support.dragon_player.table import other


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


@plants("subvert.not-in-play")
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


@plants("subvert.not-carried-out")
def _(game, side):
    _, army = game.duel(side)
    game.try_subversion(side, army)
    game.roll("subversion-roll", army, [1])
    return game.neglect(side, side)


def _attack(code, target, attackers, *own, foes=()):
    @plants(code)
    def _(game, side):
        game.duel(side, *((p, at, side) for p, at in own), *((p, at, other(side)) for p, at in foes))
        return game.assault(side, target, attackers, 6)


_attack("combat.not-adjacent", FRONT, "army-14", ("army-14", "1706"))
_attack("combat.no-enemy", FAR, "missile-22", ("missile-22", HOME))
_attack("combat.cannot-attack", FRONT, "army-38 army-14", foes=[("army-14", FAR)])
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


@plants("result.wrong")
def _(game, side):
    _, army = game.duel(side)
    game.assault(side, FRONT, "army-38", 2)
    line = game.kill([army])
    game.idle(other(side))
    game.idle(side)
    return line


@plants("result.not-carried-out")
def _(game, side):
    game.duel(side)
    game.assault(side, FRONT, "army-38", 1)
    return game.neglect(side, other(side))


@plants("advance.not-allowed")
def _(game, side):
    army, _ = game.duel(side)
    game.write(f"attack {FRONT} with army-38")
    game.move([army], FRONT)
    game.assault(side, FRONT, "army-38", 6)
    line = game.neglect(side, side)
    game.move([army], HOME)
    return line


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


@plants("choice.changed")
def _(game, side):
    game.duel(side)
    game.write(f"attack {FRONT} with army-38")
    for order in (
        f"choose {side}-sortie 1",
        f"choose {other(side)}-sortie 0",
        f"reveal {other(side)}-sortie",
    ):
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
_reclaiming("reclaim.wrong-place", lambda game: f"turn.{game.turn}", HOME)
_reclaiming("unit.returned", lambda game: "dead-rebel", None)


@plants("capital.wrong-place")
def _(game, side):
    home = game.capital(side)
    line = game.move([home], HOME)
    game.draw(side, 1)
    game.idle(other(side))
    game.idle(side)
    game.put_back(home)
    return line


@plants("capital.not-moved")
def _(game, side):
    seat = game.capital(other(side)).place
    game.detonate(side, seat)
    game.kill(game.units(seat))
    line = game.neglect(side, other(side))
    game.flee()
    return line


@plants("atomic.not-carried-out")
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


@_at_dam("dam.cannot-open", ("three-gorges", "1913", "foe"))
def _(game, side, marker):
    game.idle(side)
    game.idle(other(side))
    line = game.write("declare open-dam on three-gorges")
    game.flood()
    return line


@_at_dam("dam.garrisons-left", ("three-gorges", "1913", "own"))
def _(game, side, marker):
    game.write("declare open-dam on three-gorges")
    game.draw(side, 2)
    game.flood(but_for=marker)
    line = game.neglect(side, side)
    game.kill([marker])
    return line


@_at_dam(
    "dam.marker-missing",
    ("three-gorges", "reserve", "own"),
    ("army-14", "1913", "own"),
    ("army-14", "1912", "own"),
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
