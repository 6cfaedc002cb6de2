"""Which pieces must look alike from behind, and what their backs may show."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from builder.art.counters.palettes import NEUTRAL
from builder.art.counters.words import NUMERAL
from builder.art.memo import for_the_last_game
from wargame.counters import Counter, Face
from wargame.game import Game
from wargame.places import Place


class Pool(NamedTuple):
    """Pieces that may be mixed face down."""

    counters: tuple[Counter, ...]
    cups: tuple[Place, ...]


@for_the_last_game
def pools(game: Game) -> dict[str, Pool]:
    """The pool of each chit, and of each piece that any scenario puts in a cup.

    Pieces that share a cup share a pool. So do chits that look alike anyway, since players may mix them.
    """
    cups = {place.id: place for place in game.world.not_hexes if place.kind == "cup"}
    ties: dict[object, set[str]] = {}
    for counter in game.counters.values():
        if counter.kind == "chit":
            ties.setdefault(_seen_from_behind(game, counter), set()).add(counter.id)
    for scenario in game.scenarios.values() if cups else ():
        for line in scenario.placements:
            for name in cups.keys() & {line.waits, *line.where.replace(",", " ").split()}:
                ties.setdefault(cups[name], set()).add(line.counter)
    merged: list[set[str]] = []
    for ids in ties.values():
        met = [other for other in merged if other & ids]
        merged = [other for other in merged if not other & ids] + [ids.union(*met)]
    found: dict[str, Pool] = {}
    for ids in merged:
        used = tuple(cup for cup in cups.values() if ids & ties.get(cup, set()))
        found |= dict.fromkeys(ids, Pool(tuple(game.counters[id_] for id_ in sorted(ids)), used))
    return found


def in_common(fronts: Iterable[Face]) -> Face:
    """Only what every one of these faces shows. A number is a value, never a heading."""
    parts = zip(*((each.nation, each.label, each.symbol, each.colour) for each in fronts), strict=True)
    nation, label, symbol, shade = (words[0] if len(set(words)) == 1 else "" for words in parts)
    label = "" if NUMERAL.fullmatch(label) else label
    return Face(nation=nation, label=label, symbol=symbol or "question", colour=shade)


def anonymous(game: Game, pool: Pool) -> Face:
    """A back that is true of every piece in a pool, and gives away none of them."""
    fronts = [counter.front for counter in pool.counters]
    shared = in_common(fronts)
    cup = game.world.title(pool.cups[0]) if len(pool.cups) == 1 else ""
    # What chits have in common is a heading only if something else tells them apart. Else it is their secret.
    if all(counter.kind == "chit" for counter in pool.counters) and any(
        front != fronts[0] for front in fronts
    ):
        return replace(shared, label=shared.label or cup)
    return Face(nation=shared.nation, label=cup, symbol="question")


def _seen_from_behind(game: Game, chit: Counter) -> str:
    if chit.back:
        return chit.back.image if chit.back.image and not chit.back.layout else repr(chit.back)
    nation = game.nations.get(chit.front.nation)
    return nation.colour.lower() if nation else NEUTRAL
