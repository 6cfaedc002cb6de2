"""14.0, 7.5 and 8.13: the Three Gorges Dam."""

from dataclasses import replace

from adjudicator.games.red_dragon_falling import administration, capitals, recycling, turns
from adjudicator.games.red_dragon_falling.state import Chore, Roll, Stamp
from adjudicator.games.red_dragon_falling.war import DAM, War
from adjudicator.referee.findings import listed
from adjudicator.rulings import Verdict
from wargame.places import Place

CHITS_TO_OPEN, BREACH = 2, 6


def occupy(war: War, place: Place, side: str) -> None:
    """The first force to end a move there takes it, and places its garrison."""
    if place == war.land.dam and not war.land.flooded and not war.truth[DAM].on_map:
        marker = war.turned(replace(war.truth[DAM], place=place), side)
        war.expect(
            marker, side, "dam.marker-missing", "14.2", f"put the dam's marker in {place.id}, their side up"
        )


def open_(war: War, at: Stamp) -> None:
    turns.read_tallies(war, at)
    turns.catch_up(war, at)
    holder = war.side(war.truth[DAM]) if war.truth[DAM].on_map else ""
    side = turns.to_act(war) or holder or war.side(war.shown(DAM))
    turns.begin_action(war, side, "opening the dam", 0, at)
    if war.land.flooded:
        war.say(Verdict.ILLEGAL, "dam.cannot-open", "7.5", "the dam is already destroyed.", at=at)
    elif side != holder:
        message = f"it is {war.who(side)}' action, and they do not hold the dam, so it cannot be opened."
        war.say(Verdict.ILLEGAL, "dam.cannot-open", "7.5", message, at=at, places=[war.land.dam])
        war.order.next = ""
    else:
        war.say(Verdict.LEGAL, "dam.opened", "7.5", f"{war.who(side)} open the dam, for two chits.", at=at)
        administration.charge(war, side, CHITS_TO_OPEN)
    flood(war, side, at)


def is_at_risk(war: War, target: Place) -> bool:
    return not war.land.flooded and (target == war.land.dam or target in war.world.neighbours(war.land.dam))


def endanger(war: War, target: Place, side: str) -> None:
    """An attack into or next to the dam's hex owes a roll."""
    if is_at_risk(war, target):
        war.dam_rolls += 1

        def give_up() -> None:
            war.dam_rolls = 0

        task = "roll for damage to the dam"
        war.owe("dam", Chore(side, "dam.no-roll", "8.13", task, lambda: not war.dam_rolls, give_up, (DAM,)))


def rolled(war: War, roll: Roll) -> None:
    chore = war.chores.get("dam")
    allowed, war.dam_allowed = war.dam_allowed == war.actions or war.actions < war.unsure_until, -1
    if not (chore and war.dam_rolls) and not allowed:
        war.say(
            Verdict.NOTE,
            "dam.needless-roll",
            "8.13",
            "no roll for the dam is due, so this one does not count.",
        )
        return
    war.dam_rolls = max(0, war.dam_rolls - 1)
    fate = "is destroyed" if roll.dice[0] == BREACH else "stands"
    war.say(Verdict.LEGAL, "dam.rolled", "8.13", f"the dam {fate}: rolled {roll.dice[0]}.", at=roll.at)
    if roll.dice[0] == BREACH:
        war.latest = max(war.latest, roll.at)
        flood(war, chore.side if chore else war.side(war.truth[DAM]), roll.at)


def claim_die(war: War, *, only_if_broken: bool = False) -> None:
    """Find the dam's roll among the plain dice. If they may be for recycling, the table shows which it was."""
    chore = war.chores.get("dam")
    dice = [roll for roll in war.loose if len(roll.dice) == 1]
    if not (chore and war.dam_rolls and dice):
        return
    cities = [unit for city in war.land.downriver if (unit := war.garrison(city))]
    broken = any(war.is_out(war.shown(unit.id)) for unit in [*cities, war.truth[DAM]] if unit.on_map)
    fitting = [roll for roll in dice if (roll.dice[0] == BREACH) == broken]
    if only_if_broken and not (broken and fitting):
        return
    if roll := next(iter(fitting or ([] if war.recycling else dice)), None):
        war.loose.remove(roll)
        rolled(war, roll)


def flood(war: War, side: str, at: Stamp) -> None:
    land = war.land
    if land.flooded:
        return
    drowned = [city for city in land.cities if city in land.downriver]
    land.flood()
    war.dam_rolls = 0
    for place in (land.dam, *drowned):
        if garrison := war.garrison(place):
            recycling.destroy(war, garrison, "dam.garrisons-left", "8.13", side)
        capitals.lose(war, place, "12.1")
    message = f"the corridor becomes rough, and the flood takes {listed(map(land.name, drowned))}."
    war.say(Verdict.NOTE, "dam.flooded", "8.13", message, at=at, places=drowned)
