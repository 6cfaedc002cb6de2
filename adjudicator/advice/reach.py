"""Where a unit can go, and at what cost."""

from itertools import groupby

from adjudicator.advice.answer import Answer, piece_named
from adjudicator.engine.rules import Reach, Rule
from adjudicator.engine.state import State
from wargame.errors import InputError
from wargame.values import spell


def reach(state: State, name: str) -> Answer:
    unit, title = piece_named(name, state.position, "--unit"), state.world.title
    where = title(unit.place) if unit.place else "no place"
    if not unit.is_unit or state.position.is_dead(unit):
        raise InputError(f"--unit: {unit.name}, in {where}, is not a unit that can move or enter the map")
    reaches = (rule.reach(state, unit) for rule in state.book.having(Rule.reach) if not state.is_over)
    found = next(filter(None, reaches), None)
    heading = f"{unit.name} in {where} " + (
        f"has {found.allowance}" if found else f"may not move in {state.when}"
    )
    nothing = "It can go nowhere." if found else state.prompt
    found = found or Reach("", {})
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
        heading,
        lines or [nothing],
        {
            "unit": unit.id,
            "from": unit.place.id if unit.place else None,
            "allowance": found.allowance,
            "places": places,
        },
        shaded={place: spell(cost) for place, cost in costs},
    )
