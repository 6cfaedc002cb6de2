"""The reinforcements that a turn track shows."""

from collections import Counter as Tally
from typing import NamedTuple

from builder.art.counters.palettes import NEUTRAL
from wargame.game import Game

MOST_CHIPS = 3
"""In one space. More nations than this are counted by side."""


class Arrivals(NamedTuple):
    caption: str
    turns: dict[int, list[tuple[str, int]]]
    """How many pieces arrive, by their colour."""


def arrivals(game: Game) -> Arrivals:
    """Those of the first scenario that has any fixed to a turn."""
    for scenario in game.scenarios.values():
        nations: dict[int, Tally[str]] = {}
        for line in scenario.placements:
            counter = game.counters[line.counter]
            if line.turn is not None and not line.event and counter.kind in ("unit", "support"):
                nations.setdefault(line.turn, Tally())[counter.face(line.back).nation] += 1
        if nations:
            caption = "Reinforcements" + (f" in {scenario.name}" if len(game.scenarios) > 1 else "")
            return Arrivals(caption, {turn: _chips(game, counts) for turn, counts in sorted(nations.items())})
    return Arrivals("", {})


def _chips(game: Game, counts: Tally[str]) -> list[tuple[str, int]]:
    chips: dict[str, tuple[str, int]] = {}
    for id_ in (id_ for id_ in (*game.nations, "") if id_ in counts):
        nation = game.nations.get(id_)
        name, shade = id_, nation.colour if nation else NEUTRAL
        if len(counts) > MOST_CHIPS and nation and nation.side:
            name, shade = f"side {nation.side}", game.sides[nation.side].colour or shade
        chips[name] = shade, chips.get(name, ("", 0))[1] + counts[id_]
    return list(chips.values())
