"""Filling a board in from its picture. What is proposed is reconstructed, and what a person gave is never changed."""

import numpy as np

from builder.editor.edits import lines
from builder.editor.edits.hexes import Spot
from builder.editor.proposals.board import BoardScan
from builder.editor.proposals.ground import propose_ground
from builder.editor.proposals.marks import LIKE
from builder.editor.reading import Reading
from wargame.errors import InputError
from wargame.wording import counted

FEWEST_EXAMPLES = 2
NEAR_MISS = 0.3
"""Things that score above this and below `LIKE` are asked about too."""


def propose(reading: Reading, scan: BoardScan, terrain: str) -> str:
    """For any ground, every hex's ground is proposed. Says what was done."""
    kind = reading.game.world.terrain[
        lines.terrain_of(reading, terrain, "ground", "feature", "hexside", "route")
    ].kind
    if kind == "ground":
        return _ground(reading, scan)
    found = _features(reading, scan, terrain) if kind == "feature" else _lines(reading, scan, terrain, kind)
    return f"Proposed {reading.game.world.terrain[terrain].name} in {counted(found, 'more place')}."


def _ground(reading: Reading, scan: BoardScan) -> str:
    spots = [Spot(reading, id_) for id_ in scan.hexes]
    examples = {index: spot.ground for index, spot in enumerate(spots) if spot.is_example}
    if len(set(examples.values())) < 2:
        raise InputError("First paint a few hexes of each kind of ground that the map has.")
    if len(examples) == len(spots):
        raise InputError("Every hex of this board has its ground already.")
    for index, (ground, sure) in enumerate(propose_ground(scan.looks("ground"), examples)):
        if index not in examples:
            spots[index].write(ground=ground, confirmed=False)
            reading.notes.sureness[spots[index].id] = round(sure, 2)
    return f"Proposed the ground of {counted(len(spots) - len(examples), 'hex', 'hexes')} from your {len(examples):,}."


def _features(reading: Reading, scan: BoardScan, terrain: str) -> int:
    spots = {id_: Spot(reading, id_) for id_ in scan.hexes}
    answers = reading.notes.answers.get(terrain, {})
    proposed = {id_ for id_, spot in spots.items() if terrain in spot.proposed_features}
    given = {id_ for id_, spot in spots.items() if terrain in spot.features} - proposed
    examples = {
        id_
        for id_ in given
        if answers.get(id_) or not (row := spots[id_].row) or not row.reconstructed or spots[id_].is_example
    }
    found = _scored(reading, scan, terrain, "feature", examples, given)
    for id_ in (id_ for id_ in spots if id_ in found or id_ in proposed):
        spot = spots[id_]
        spot.features = [other for other in spot.features if other != terrain] + (
            [terrain] if id_ in found else []
        )
        spot.write()
    return len(found)


def _lines(reading: Reading, scan: BoardScan, terrain: str, kind: str) -> int:
    there = lines.drawn(reading).get(terrain, {})
    examples = {thing for thing, reconstructed in there.items() if not reconstructed}
    found = _scored(reading, scan, terrain, kind, examples, examples)
    lines.erase(
        reading, terrain, [thing for thing in scan.things(kind) if there.get(thing) and thing not in found]
    )
    lines.add(reading, terrain, [thing for thing in found if thing not in there], reconstructed=True)
    return len(found)


def _scored(
    reading: Reading, scan: BoardScan, terrain: str, kind: str, examples: set[str], given: set[str]
) -> dict[str, float]:
    """What is proposed. The notes get those, and the near misses."""
    things, answers = scan.things(kind), reading.notes.answers.get(terrain, {})
    yes = [index for index, thing in enumerate(things) if thing in examples]
    no = [index for index, thing in enumerate(things) if answers.get(thing) is False and thing not in given]
    if len(yes) < FEWEST_EXAMPLES:
        name = reading.game.world.terrain[terrain].name
        raise InputError(f"First mark {name} in a few places on this board. About ten do well.")
    others = (id_ for id_, each in reading.game.world.terrain.items() if each.kind == kind and id_ != terrain)
    drawn = lines.drawn(reading)
    scores = scan.scores(kind, yes, no, {thing for id_ in others for thing in drawn.get(id_, ())}).round(2)
    scores[no] = 0
    likely = {
        things[i]: round(float(scores[i]), 2)
        for i in np.flatnonzero(scores > NEAR_MISS)
        if things[i] not in given
    }
    here = set(things)
    elsewhere = {
        thing: score for thing, score in reading.notes.scores.get(terrain, {}).items() if thing not in here
    }
    reading.notes.scores[terrain] = elsewhere | likely
    return {thing: score for thing, score in likely.items() if score > LIKE}
