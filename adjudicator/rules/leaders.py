"""Leaders: pieces that add their rating to a combat, and share the fate of the troops that they stand with."""

from collections.abc import Sequence

from adjudicator.engine.figures import Modifier
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.rules.step_tests import distance
from wargame.values import Number


def is_leader(state: State, piece: Piece) -> bool:
    rules = state.game.rules.combat
    return bool(rules and rules.leaders and state.position.picks(rules.leaders.counters, piece))


def troops(state: State, units: Sequence[Piece]) -> list[Piece]:
    """Leaders who are alone fight as any unit does."""
    return [unit for unit in units if not is_leader(state, unit)] or list(units)


def bonuses(state: State, units: Sequence[Piece], gives: str, defending: bool) -> list[Modifier]:
    """What one side's best leaders add to its `strength`, its `shift` or its `die`."""
    combat, position = state.game.rules.combat, state.position
    rules = combat.leaders if combat else None
    if not (combat and rules and rules.gives == gives and units) or (defending and not rules.defend):
        return []
    side, hexes = position.side(units[0]), {unit.place for unit in units}
    ratings: list[tuple[Number, str]] = []
    for leader in position.select(rules.counters):
        is_near = rules.radius or leader.place in hexes
        if not (is_near and leader.place and leader.on_map and position.side(leader) == side):
            continue
        own = leader.counter.formation if rules.own_formation else ""
        led = [
            unit
            for unit in units
            if unit.place
            and not is_leader(state, unit)
            and own in ("", unit.counter.formation)
            and (
                unit.place == leader.place
                or (rules.radius and distance(state.world, leader.place, unit.place) <= rules.radius)
            )
        ]
        rating = leader.number(rules.rating) if rules.rating else 1
        if gives == "strength":
            # A leader is worth no more than the troops that he leads.
            rating = min(rating, sum(u.number(combat.defense if defending else combat.attack) for u in led))
        ratings += [(rating, leader.name)] if led and rating else []
    ratings.sort(key=lambda each: (-max(each[0], -each[0]), each[1]))
    sign = -1 if defending and gives != "strength" else 1
    return [Modifier(name, sign * rating) for rating, name in ratings[: rules.limit]]
