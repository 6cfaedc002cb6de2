"""13.0 Atomic attacks."""

from adjudicator.games.red_dragon_falling import administration, capitals, dam, recycling, taiwan, turns
from adjudicator.games.red_dragon_falling.state import COMMUNIST, Stamp
from adjudicator.games.red_dragon_falling.war import War
from adjudicator.referee.findings import names
from adjudicator.rulings import Verdict
from wargame.places import Place
from wargame.wording import counted

DETONATION = "detonation"


def strike_unmarked(war: War, side: str) -> bool:
    """An attack was declared and no marker put down: the hex that has been emptied is the target."""
    gone = [war.truth[id_] for id_ in war.touched if id_ not in war.chores and war.is_out(war.shown(id_))]
    lost = [unit for unit in gone if unit.is_unit and unit.on_map]
    target, *others = {unit.place for unit in lost} or {None}
    if others or not target:
        return False
    war.unmarked.append(target)
    strike(war, target, side, min(war.touched[unit.id] for unit in lost))
    return True


def strike(war: War, target: Place, side: str, at: Stamp) -> None:
    """`side` is empty if nothing was declared and the marker lies as it came, red side up."""
    turns.read_tallies(war, at, side)
    turns.catch_up(war, at)
    side = side or turns.to_act(war) or COMMUNIST
    turns.begin_action(war, side, f"an atomic attack on {war.land.name(target)}", 0, at)
    war.strikes[side] += 1
    administration.charge(war, side, war.strikes[side])
    units = war.units_at(target)
    message = (
        f"{war.who(side)} make atomic attack number {war.strikes[side]} on {war.land.name(target)}, "
        f"for {counted(war.strikes[side], 'chit')}. It destroys {names(units)}, and leaves the hex rough."
    )
    war.say(Verdict.LEGAL, "atomic.resolved", "13.3", message, at=at, pieces=units, places=[target])
    for unit in units:
        recycling.destroy(war, unit, "atomic.not-carried-out", "13.5", side)
    war.land.bomb(target)
    capitals.lose(war, target, "12.3")
    taiwan.provoke(war, side, target, "13.6", at)
    if target == war.land.dam:
        dam.flood(war, side, at)
