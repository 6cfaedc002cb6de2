"""Faults of design: the game loads, but would not play as its designer means."""

from collections.abc import Iterator
from contextlib import suppress

from wargame import select
from wargame.combat import covers
from wargame.files import is_device
from wargame.folder.faults import Fault, did_you_mean, quoted
from wargame.folder.review.deployment import deployment_faults
from wargame.folder.review.placing import off_board_faults
from wargame.folder.review.soundness import combat_tables, counted_values
from wargame.folder.settings import Reference
from wargame.folder.stack import Stack
from wargame.game import Game
from wargame.terrain import PROHIBITED
from wargame.values import Source

SHARED_DEEDS = ("movement", "reinforcement", "combat", "rally", "supply", "attrition", "replacement")
WATER = frozenset(("sea", "lake"))


def review(stack: Stack, game: Game, references: list[Reference]) -> None:
    """Add the faults of design, and the warnings, to `stack.faults`."""
    stack.faults += _holes(game)
    if stack.unreadable:
        # With a table missing, most of what follows would be its echo.
        return
    blamed = {fault.column for fault in stack.faults}
    for kind, text, key in references:
        if kind == "places" and ".".join(key) not in blamed and not select.places(game.world, text):
            stack.complain(key, f"No place is all of {quoted(text)}. Commas part alternatives.", "design")
    stack.faults += (*deployment_faults(game), *_counters(game), *_terrain(game), *_rolls(game))
    stack.faults += off_board_faults(game.world)
    _file_names(stack, game)
    _sequence(stack, game)
    _rules(stack, game)


def _holes(game: Game) -> Iterator[Fault]:
    for chart in game.charts.values():
        for (row, column), source in chart.sources.items():
            if not chart.cell(row, column):
                message = (
                    f"{chart.name} has a hole at {chart.corner} {row}. Write - if nothing belongs there."
                )
                yield Fault(source, column, message, "design")


def _rolls(game: Game) -> Iterator[Fault]:
    dice = game.rules.combat.dice if game.rules.combat else 0
    rolls = range(dice * game.die.rolls[0], dice * game.die.rolls[-1] + 1)[:1000]
    for chart in combat_tables(game):
        # A row that is no roll has been blamed already.
        with suppress(ValueError):
            if missing := [str(roll) for roll in rolls if not any(covers(row, roll) for row in chart.rows)]:
                message = f"{chart.name} has no row for a roll of {', '.join(missing[:10])}."
                yield Fault(chart.source, chart.corner, message, "design")


def _counters(game: Game) -> Iterator[Fault]:
    used = {line.counter for scenario in game.scenarios.values() for line in scenario.placements}
    needed = () if game.rules.bespoke else counted_values(game)
    for counter in game.counters.values():
        if counter.kind != "unit":
            continue
        if not game.side_of(counter.front) and not game.rules.bespoke:
            message = f"{counter.name} is on no side. Give it a nation that has one, or make it a marker."
            yield Fault(counter.source, "nation", message, "design", counter.name)
        for name in needed:
            if name not in counter.front.values:
                message = f"{counter.name} has no {name}. Write 0 if that is meant."
                yield Fault(counter.source, name, message, "design", counter.name)
        if counter.id not in used and not counter.unlimited:
            message = f"{counter.name} is in no scenario: setup has no row for it."
            yield Fault(counter.source, "id", message, "warning", counter.name)


def _terrain(game: Game) -> Iterator[Fault]:
    world = game.world
    classes = sorted({counter.movement_class for counter in game.counters.values()})
    strays: dict[str, Source] = {}
    for terrain in world.terrain.values():
        strays |= {name: terrain.source for name in terrain.costs if name not in (*classes, "", *strays)}
        if terrain.kind == "ground" and not terrain.costs and not game.rules.bespoke:
            message = f"{terrain.name} has no cost, so it costs 1."
            yield Fault(terrain.source, "cost", message, "warning", terrain.name)
    for name, source in () if game.rules.bespoke else strays.items():
        message = f"No counter has the class {quoted(name)}. {did_you_mean(name, classes)}"
        yield Fault(source, f"cost {name}", message.strip(), "design")
    for route in world.routes:
        for place in route.places:
            for terrain in world.terrain_in(place):
                # A road is often the only way through woods or mountains. Through water it is likelier a slip.
                is_water = not WATER.isdisjoint((terrain.id, *terrain.style.split()))
                if is_water and set(terrain.costs.values()) == {PROHIBITED}:
                    message = f"The route runs through {place.id}, which is {terrain.name}."
                    yield Fault(route.source, "hexes", message, "warning")


def _file_names(stack: Stack, game: Game) -> None:
    for key, id_ in ((("id",), game.id), *((("charts", id_), id_) for id_ in game.charts)):
        if is_device(id_):
            stack.complain(
                key, f"On Windows no file can be called {quoted(id_)}. Choose another id.", "warning"
            )


def _sequence(stack: Stack, game: Game) -> None:
    turns = game.sequence.turns
    for track in game.world.tracks.values():
        if track.role == "turn" and 0 < len(track.spaces) < turns:
            message = f"The track has {len(track.spaces)} spaces, and the game has {turns} turns."
            stack.faults.append(Fault(track.source, "spaces", message, "design"))
    for scenario in game.scenarios.values():
        if not 0 < scenario.first_turn <= (last := scenario.last_turn or turns):
            message = f"The scenario starts on turn {scenario.first_turn} and ends on turn {last}."
            stack.complain(("scenarios", scenario.id, "first_turn"), message, "design")
    for phase in () if game.rules.bespoke else game.sequence.phases.values():
        for deed in phase.does:
            if deed not in SHARED_DEEDS:
                message = f"The referee does not know {quoted(deed)}. {did_you_mean(deed, SHARED_DEEDS)}"
                stack.complain(("sequence", "phases", phase.id, "does"), message, "design")


def _rules(stack: Stack, game: Game) -> None:
    rules = game.rules
    if not game.counters:
        stack.complain(
            (), "The game has no counters. Add counters.csv, or a sheet called counters.", "design"
        )
    elif all(counter.kind != "unit" for counter in game.counters.values()):
        stack.complain((), "No counter has the kind unit, so the referee has nothing to check.", "warning")
    if rules.bespoke:
        return
    done = {deed for phase in game.sequence.phases.values() for deed in phase.does}
    for table, deed in (("combat", "combat"), ("supply", "supply"), ("replacements", "replacement")):
        if getattr(rules, table) and deed not in done:
            stack.complain(("rules", table), f'No phase has "{deed}" among what it `does`.', "design")
    if rules.supply and rules.supply.marker not in game.counters:
        message = f"There is no counter {quoted(rules.supply.marker)} to mark units with. "
        message += "Add a row with that id and the kind marker to the counters table."
        stack.complain(("rules", "supply", "marker"), message, "design")
    if rules.combat and not rules.combat.results:
        message = "[rules.combat.results] is empty, so the referee cannot tell what a result means."
        stack.complain(("rules", "combat"), message, "warning")
