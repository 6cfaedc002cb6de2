"""Faults of design in the set-ups: units at sea, overstacked, or due after the game is over."""

from collections.abc import Iterator

from wargame import select
from wargame.counters import Counter
from wargame.folder.faults import Fault, quoted
from wargame.game import Game
from wargame.places import Place
from wargame.scenarios import Placement, Scenario
from wargame.terrain import PROHIBITED
from wargame.values import Number, spell


def deployment_faults(game: Game) -> Iterator[Fault]:
    lines = {line.source: line for scenario in game.scenarios.values() for line in scenario.placements}
    verdicts: dict[tuple[str, str, bool], str] = {}
    for line in lines.values():
        counter = game.counters[line.counter]
        key = line.where, counter.movement_class, counter.kind == "unit"
        if key not in verdicts:
            verdicts[key] = _unfit(game, line.where, counter) if line.where else ""
        if verdicts[key]:
            yield Fault(line.source, "where", f"{counter.name} {verdicts[key]}", "design", counter.name)
        elif _stranded(game, line):
            message = (
                f"{counter.name} has no turn to arrive on, so the referee will never let it leave {line.where}. "
                "For a reinforcement, put the box under waits, and give a turn and where it enters."
            )
            yield Fault(line.source, "where", message, "warning", counter.name)
    for scenario in game.scenarios.values():
        yield from _late(game, scenario)
        yield from _stacks(game, scenario)


def _stranded(game: Game, line: Placement) -> bool:
    """Whether a unit starts in a box that the shared rules have no way out of."""
    place = game.world.places.get(line.where)
    if not place or place.kind != "box" or game.rules.bespoke or game.counters[line.counter].kind != "unit":
        return False
    return line.at_start and not game.world.site(place).role


def _barrier(game: Game, place: Place, counter: Counter) -> str:
    """The terrain that keeps a unit out of a place."""
    world = game.world
    if counter.kind != "unit" or place.kind != "hex":
        return ""
    barred = [
        each.name for each in world.terrain_in(place) if each.cost(counter.movement_class) == PROHIBITED
    ]
    ways = (way.cost(counter.movement_class) for way in world.routes_in(place)) if barred else ()
    return barred[0] if barred and all(cost in (None, PROHIBITED) for cost in ways) else ""


def _unfit(game: Game, where: str, counter: Counter) -> str:
    world = game.world
    places = select.places(world, where)
    if not places:
        hint = " For a choice of places, put commas between them." * (" " in where and "," not in where)
        return f"has nowhere to go: no place is all of {quoted(where)}.{hint}"
    if not all(_barrier(game, place, counter) for place in places):
        return ""
    barrier = _barrier(game, places[0], counter)
    near = [place.id for place in world.neighbours(places[0]) if not _barrier(game, place, counter)]
    hint = f" Did you mean {' or '.join(sorted(near)[:3])}?" if near and len(places) == 1 else ""
    return f"is set up in {where}, which is {barrier}: it may not enter that terrain.{hint}"


def _late(game: Game, scenario: Scenario) -> Iterator[Fault]:
    last = game.sequence.turns
    for line in scenario.placements:
        if line.turn is not None and not 0 < line.turn <= max(last, scenario.last_turn):
            name = game.counters[line.counter].name
            message = f"{name} arrives on turn {line.turn}; the game runs from 1 to {last}."
            yield Fault(line.source, "turn", message, "design", name)


def _stacks(game: Game, scenario: Scenario) -> Iterator[Fault]:
    stacks: dict[Place, list[Placement]] = {}
    for line in scenario.placements:
        place = game.world.places.get(line.where)
        if place and place.kind == "hex" and line.at_start and game.counters[line.counter].kind == "unit":
            stacks.setdefault(place, []).append(line)
    for place, stack in stacks.items():
        if objection := _objection(game, place, stack):
            names = ", ".join(dict.fromkeys(line.counter for line in stack[:8]))
            message = f"In scenario {scenario.id}, hex {place.id} {objection} ({names})."
            yield Fault(stack[-1].source, "where", message, "design")


def _objection(game: Game, place: Place, stack: list[Placement]) -> str:
    units = [(game.counters[line.counter], line.back) for line in stack]
    sides = {game.side_of(counter.face(back)) for counter, back in units} - {""}
    rules = game.rules.stacking
    if len(sides) > 1:
        return "" if game.rules.bespoke else "starts with units of both sides"
    if not rules:
        return ""
    counted = (
        counter.face(back)
        for counter, back in units
        if select.picks_counter(game, rules.counts, counter, back)
    )
    points = (face.values.get(rules.points, 0) if rules.points else 1 for face in counted)
    load: Number = sum(each for each in points if not isinstance(each, str))
    special = (rules.terrain[id_] for id_ in game.world.site(place).terrain if id_ in rules.terrain)
    limit = min(special, default=rules.limit)
    if load > limit:
        what = "stacking points" if rules.points else "units"
        return f"is overstacked: it starts with {spell(load)} {what} and its limit is {spell(limit)}"
    for groups in rules.apart:
        if all(any(select.picks_counter(game, group, *unit) for unit in units) for group in groups):
            return f"starts with {quoted(groups[0])} and {quoted(groups[1])}, which may not stack"
    return ""
