"""13.0 Atomic attacks."""

from adjudicator.games.red_dragon_falling import administration, capitals, dam, recycling, taiwan, turns
from adjudicator.games.red_dragon_falling.state import COMMUNIST, REBEL, Stamp
from adjudicator.games.red_dragon_falling.war import War
from adjudicator.referee.findings import counted, names
from adjudicator.rulings import Verdict
from wargame.places import Place

DETONATION = "detonation"


def strike(war: War, marker: str, target: Place, declared_by: str, at: Stamp) -> None:
    turns.catch_up(war, at)
    # A marker comes red side up, so only a blue one is sure to have been turned on purpose.
    side = declared_by or (REBEL if war.table[marker].back else turns.to_act(war) or COMMUNIST)
    turns.begin_action(war, side, f"an atomic attack on {war.land.name(target)}", 0, at)
    war.truth.put(war.table[marker])
    war.strikes[side] += 1
    administration.charge(war, side, war.strikes[side])
    units = war.units_at(target)
    message = (
        f"{war.who(side)} make atomic attack number {war.strikes[side]} on {war.land.name(target)}, "
        f"for {counted(war.strikes[side], 'chit')}. It destroys {names(units)}, and leaves the hex rough."
    )
    war.say(Verdict.LEGAL, "atomic.attack", "13.3", message, at=at, pieces=units, places=[target])
    for unit in units:
        recycling.destroy(war, unit, "atomic.losses", "13.5", side)
    war.land.bomb(target)
    capitals.lose(war, target, "12.3")
    taiwan.provoke(war, side, target, "13.6", at)
    if target == war.land.dam:
        dam.flood(war, side, at)
