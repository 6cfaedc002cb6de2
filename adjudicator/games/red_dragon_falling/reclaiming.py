"""11.4 and 11.5: a recycled unit comes back, for whichever side claims it."""

from dataclasses import replace

from adjudicator.games.red_dragon_falling import chores, stacking, turns
from adjudicator.games.red_dragon_falling.state import SIDES, Stamp
from adjudicator.games.red_dragon_falling.war import BEHIND, War
from adjudicator.rulings import Verdict
from wargame.places import Place


def reclaim(war: War, id_: str, to: Place, at: Stamp) -> None:
    turns.catch_up(war, at)
    piece, shown = war.truth[id_], war.shown(id_)
    due, air = war.space(piece.place, "turn"), war.is_a("air", piece)
    # The city or box says whose it is: flipping the counter is easily forgotten.
    host = next((side for side in SIDES if air and to == war.air_box(side)), war.owner(to))
    side = host if host and turns.to_act(war) in (host, "") else war.side(shown)
    unrolled = id_ in war.recycling
    if unrolled:
        chores.used(war, [piece], at)
    turns.begin_action(war, side, f"reclaiming {piece.name}", 1, at)
    verdict, code, rule = Verdict.ILLEGAL, "reclaim.early", "11.4"
    if not due:
        code, rule, message = "unit.returned", "11.6", f"{piece.name} is out of the game, and cannot return."
        if war.actions <= war.unsure_until:
            verdict, message = Verdict.UNCHECKED, f"{piece.name} returns, but was not on the Turn track."
    elif due > war.turn:
        message = f"{piece.name} is reclaimed in turn {war.turn}, and is not due until turn {due}."
        if not war.turn_sure:
            verdict, message = Verdict.UNCHECKED, f"{message} {BEHIND}"
    elif host != side and not air:
        code, rule = "reclaim.wrong-place", "11.5"
        message = (
            f"{piece.name} arrives in {war.land.name(to)}, which is not a city that {war.who(side)} hold."
        )
    else:
        verdict, code = Verdict.LEGAL, "reclaim.legal"
        message = f"{war.who(side)} reclaim {piece.name}" + ("." if air else f" in {war.land.name(to)}.")
    if not unrolled:  # One fault is one ruling.
        war.say(verdict, code, rule, message, at=at, pieces=[piece], places=[to])
    piece = war.turned(replace(piece, place=to), side)
    war.recycling.pop(id_, None)
    war.expect(piece, side, "unit.flipped", "11.3", f"turn {piece.name} to their own colour")
    stacking.enforce(war, to, side, [piece])
