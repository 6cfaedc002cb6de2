"""Chores that the module could not carry out."""

from collections.abc import Iterator

from wargame import select
from wargame.chores import ChoreButton
from wargame.folder.stack import Stack
from wargame.game import Game


def check_chores(stack: Stack, game: Game) -> None:
    for id_, chore in game.chores.items():
        for setting, message in _faults(game, chore):
            stack.complain(("chores", id_, setting), message)


def _faults(game: Game, chore: ChoreButton) -> Iterator[tuple[str, str]]:
    world = game.world
    lines = [line for scenario in game.scenarios.values() for line in scenario.placements]
    if sum(map(bool, (chore.deal, chore.pay, chore.pieces))) != 1:
        yield "name", "A chore needs just one of deal, pay and pieces."
    if chore.pieces and not (chore.to or chore.bases) and chore.face == "same":
        yield "pieces", "Say what is done to them, with to or face."
    if chore.to and chore.bases:
        yield "bases", "A chore has to or bases, not both."
    boxes = [box for home, others in chore.bases.items() for box in (home, *others)]
    for box in (box for box in dict.fromkeys(boxes) if box in world.places):
        if not (world.places[box].kind == "box" and world.places[box].board):
            yield "bases", f"{box} should be a box on a board."
        elif boxes.count(box) > 1:
            yield "bases", f"{box} is named twice. A box belongs to one base."
    for cup, sides in chore.deal.items():
        if cup in world.places and not (world.places[cup].kind == "cup" and sides):
            yield "deal", f"{cup} should be a cup, with the sides that draw from it."
        for side in (side for side in sides if side in game.sides):
            homeless = (
                line
                for line in lines
                if line.waits == cup and not select.home_when_drawn(game, line.counter, side)
            )
            if line := next(homeless, None):
                yield "deal", f"{line.counter} has no one set-up place for {side}, so it cannot be dealt."
                break
    tracks = {line.where.partition(".")[0] for line in lines if line.counter == chore.pay}
    if chore.pay in game.counters and tracks.isdisjoint(world.tracks):
        yield "pay", f"{chore.pay} is not set up on a track."
    for id_ in chore.answers:
        if id_ in game.actions and not game.actions[id_].ask:
            yield "answers", f"The action {id_} asks for no number."
