"""10.2, 10.3, 10.9 and 10.12: what an attack does to the units in it."""

from collections.abc import Sequence
from dataclasses import replace

from adjudicator.games.red_dragon_falling import capitals, recycling
from adjudicator.games.red_dragon_falling.war import War
from adjudicator.table.position import Piece
from wargame.places import Place


def ask_back(war: War, attacker: Piece) -> None:
    """It was pushed onto its target to show the attack. Nobody advances after combat."""
    war.ask_back(attacker, "advance.not-allowed", "10.9", war.now)


def expend(war: War, target: Place, attackers: Sequence[Piece]) -> None:
    for unit in attackers:
        if war.is_a("division", unit):
            recycling.eliminate(war, unit, "result.not-carried-out", "10.2")
        elif war.shown(unit.id).place == target:
            ask_back(war, unit)


def defeat(war: War, target: Place, side: str, attackers: Sequence[Piece]) -> None:
    survivors = False
    for unit in war.units_at(target):
        if unit.steps > 1:
            survivors = True
            war.expect(
                replace(unit, back=True),
                war.side(unit),
                "result.not-carried-out",
                "10.12",
                f"reduce {unit.name}",
            )
        elif war.is_a("mobile", unit):
            recycling.eliminate(war, unit, "result.not-carried-out", "10.9")
    garrison = war.garrison(target)
    if not garrison:
        return
    if survivors or all(war.is_a("missile", unit) for unit in attackers):
        why = "a Taiwanese corps survives there" if survivors else "missiles alone do not touch a garrison"
        war.last_target = (target, "result.wrong", why)
    else:
        taken = war.turned(garrison, side)
        war.expect(taken, side, "result.not-carried-out", "10.9", f"flip {garrison.name}")
        capitals.lose(war, target, "12.4", capitals.CHITS_IF_CAPTURED)
