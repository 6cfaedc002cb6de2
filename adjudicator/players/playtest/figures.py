"""A batch's counts as the figures of its report. These are also its JSON."""

import math
from collections.abc import Iterator
from typing import Any

from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from adjudicator.players.playtest.batch import Batch, Playtest, opening
from adjudicator.players.playtest.counts import Counts
from wargame import select
from wargame.terrain import PROHIBITED

CAVEAT = (
    "This measures computer players, not people. They look one move ahead and play every game in the same way, "
    "so take a lopsided result as a question to put to human playtesters."
)
Z = 1.96
"""For 95% confidence."""
SEEN_IN_PLAY = {"attack", "defense", "shift", "die", "movement"}
"""The numbers whose modifiers are counted."""

Figures = dict[str, Any]


def interval(wins: int, games: int) -> tuple[float, float]:
    """Wilson's, which stays honest for few games and for shares near 0 or 1."""
    if not games:
        return 0, 1
    share, room = wins / games, Z * Z / games
    middle, half = share + room / 2, Z * math.sqrt(share * (1 - share) / games + room / games / 4)
    return max((middle - half) / (1 + room), 0), min((middle + half) / (1 + room), 1)


def paired_change(gained: int, lost: int, games: int) -> tuple[float, float, float]:
    """The change in a share between two runs of the same seeds, with Agresti and Min's interval."""
    more, fewer, total = gained + 0.5, lost + 0.5, games + 2
    middle = (more - fewer) / total
    half = Z * math.sqrt(more + fewer - (more - fewer) ** 2 / total) / total
    return (gained - lost) / (games or 1), max(middle - half, -1), min(middle + half, 1)


def figures(test: Playtest) -> Figures:
    """The first version's, with any second under `other`."""
    first, *others = (_of_batch(batch) for batch in test.batches)
    found = {**first, "seed": test.seed, "note": CAVEAT}
    if others:
        found |= {"other": others[0], "change": {side: _change(test, side) for side in first["wins"]}}
    return found


def _change(test: Playtest, side: str) -> Figures:
    gained = sum(count for (old, new), count in test.pairs.items() if old != side == new)
    lost = sum(count for (old, new), count in test.pairs.items() if old == side != new)
    change, low, high = (round(each, 3) for each in paired_change(gained, lost, test.pairs.total()))
    return {
        "share": change,
        "interval": [low, high],
        "gained": gained,
        "lost": lost,
        "clear": low > 0 or high < 0,
    }


def _of_batch(batch: Batch) -> Figures:
    state, counts, games = opening(batch.trial), batch.counts, batch.finished
    game, book, per_game = state.game, state.book, 1 / (games or 1)
    turns = range(book.scenario.first_turn, book.last_turn + 1)
    combat = game.rules.combat
    tables = (combat.table, *combat.other_tables) if combat else ()
    return {
        "game": game.id,
        "source": batch.trial.game,
        "title": game.title,
        "scenario": book.scenario.id,
        "scenario_name": book.scenario.name,
        "options": dict(batch.trial.options),
        "sides": {id_: side.name for id_, side in game.sides.items()},
        "players": {
            side: "random" if side in batch.trial.random_sides else "computer" for side in game.sides
        },
        "games": batch.games,
        "wins": {side: batch.wins[side] for side in game.sides},
        "draws": batch.wins[""],
        "unfinished": batch.games - games,
        "intervals": {
            side: [round(end, 3) for end in interval(batch.wins[side], games)] for side in game.sides
        },
        "length": {
            "mean": round(sum(length * count for length, count in batch.lengths.items()) * per_game, 2),
            "most": len(turns),
            "games": {str(length): count for length, count in sorted(batch.lengths.items())},
        },
        "losses": {
            side: {str(turn): round(counts.losses[side, turn] * per_game, 2) for turn in turns}
            for side in game.sides
        },
        "attacks": round(counts.fights.total() * per_game, 2),
        "fights": [
            {"place": id_, "name": state.world.sites[id_].name, "attacks": round(count * per_game, 3)}
            for id_, count in sorted(counts.fights.items(), key=lambda entry: (-entry[1], entry[0]))
        ],
        "columns": {
            game.charts[id_].name: {
                column: counts.columns[id_, column] for column in game.charts[id_].columns
            }
            for id_ in tables
        },
        "results": dict(sorted(counts.results.items(), key=lambda entry: (-entry[1], entry[0]))),
        "never": _never(state, counts) if games else {},
        "examples": [
            {"seed": each.seed, "winner": each.winner or None, "turns": each.turns, "result": each.result}
            for _, each in sorted(batch.examples.items())
        ],
        "stuck": [{"seed": each.seed, "why": each.result} for each in batch.unfinished],
    }


def _never(state: State, counts: Counts) -> dict[str, list[str]]:
    """What made no difference in any game."""
    world, book = state.world, state.book
    units = [piece for piece in state.position if piece.is_unit]
    area = book.scenario.play_area
    hexes = [
        place
        for place in (select.places(world, area) if area else world.places.values())
        if place.hex and not all(_is_closed(kind.costs.values()) for kind in world.terrain_in(place)[:1])
    ]
    goals = {each.place.id for rule in book.having(Rule.objectives) for each in rule.objectives(state)}
    untouched = (id_ for id_ in sorted(goals) if not (counts.fights[id_] or counts.taken[id_]))
    return {
        "fought": [unit.name for unit in units if not counts.fighters[unit.id]],
        "moved_or_fought": [
            unit.name for unit in units if not (counts.fighters[unit.id] or counts.movers[unit.id])
        ],
        "entered": sorted(place.id for place in hexes if not counts.trodden[place.id]),
        "contested": [world.sites[id_].name or id_ for id_ in untouched],
        "rules": list(_idle_rules(state, counts)),
    }


def _is_closed(costs: Any) -> bool:
    return bool(costs) and all(cost == PROHIBITED for cost in costs)


def _idle_rules(state: State, counts: Counts) -> Iterator[str]:
    game, world, rules = state.game, state.world, state.game.rules
    for verb in sorted(counts.offered.keys() - counts.used.keys()):
        button = next(
            (game.actions[id_] for id_ in state.book.verbs[verb].buttons if id_ in game.actions), None
        )
        yield f"{button.name if button else verb.replace('-', ' ').capitalize()}: on offer, and never chosen"
    if rules.supply and not counts.marks[rules.supply.marker]:
        yield "Supply: no unit was ever marked as cut off"
    for each in rules.modifiers.values():
        if SEEN_IN_PLAY.issuperset(each.of) and not counts.reasons[each.name]:
            yield f"Modifier for {each.name}: never applied"
    for code, result in rules.combat.results.items() if rules.combat and counts.results else ():
        if not counts.results[code]:
            yield f"Result {code} ({result.name}): never rolled"
    fought_in = {kind for id_ in counts.fights for kind in world.sites[id_].terrain}
    for kind in world.terrain.values():
        defends = kind.shift or kind.modifier or kind.multiplier != 1
        if (
            defends
            and kind.kind in ("ground", "feature")
            and kind.id in world.described
            and kind.id not in fought_in
        ):
            yield f"{kind.name}: never attacked, so its combat effect never counted"
