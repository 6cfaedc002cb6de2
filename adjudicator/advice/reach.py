"""Where a unit can go, and at what cost."""

from itertools import groupby

from adjudicator.advice.answer import Answer, piece_named
from adjudicator.referee.referee import Referee
from wargame.errors import InputError
from wargame.values import spell


def reach(referee: Referee, name: str) -> Answer:
    unit, title = piece_named(name, referee.position, "--unit"), referee.world.title
    where = title(unit.place) if unit.place else "no place"
    found = (
        next(filter(None, (chapter.reach(unit) for chapter in referee.chapters)), None)
        if unit.is_unit
        else None
    )
    if found is None:
        raise InputError(f"--unit: {unit.name}, in {where}, is not a unit that can move or enter the map")
    costs = sorted(found.costs.items(), key=lambda entry: (entry[1], entry[0].id))
    lines = [
        f"{spell(cost):>4}: {' '.join(title(place) for place, _ in group)}"
        for cost, group in groupby(costs, key=lambda entry: entry[1])
    ]
    places = [
        {"place": place.id, "cost": float(cost), "route": [step.id for step in found.routes.get(place, ())]}
        for place, cost in costs
    ]
    return Answer(
        f"{unit.name} in {where} has {found.allowance}",
        lines or ["It can go nowhere."],
        {
            "unit": unit.id,
            "from": unit.place.id if unit.place else None,
            "allowance": found.allowance,
            "places": places,
        },
        shaded={place: spell(cost) for place, cost in costs},
    )
