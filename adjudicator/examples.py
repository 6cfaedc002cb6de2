"""An orders file as an example of play for the rulebook, with the referee's rulings as its captions."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import adjudicator
from adjudicator.orders.reader import read_orders
from adjudicator.rulings import Ruling, Verdict
from adjudicator.table import events as ev
from adjudicator.table.play import Step
from adjudicator.table.position import Position
from builder.paper.rulebook.example import Caption, Mark, Scene, Shown
from wargame.errors import InputError
from wargame.game import Game
from wargame.places import Place


def scenes(game: Game, path: Path) -> list[Scene]:
    """One for each phase in which something happens, or else one of the position alone."""
    plays = read_orders(path, game).plays
    position = plays[0].opening.copy()
    if position.game is not game:
        raise InputError("it changes the terrain or a counter, so the printed map would not match it")
    rulings = [
        ruling
        for ruling in adjudicator.check([path], game.folders[0])
        if ruling.verdict is Verdict.ILLEGAL or (ruling.verdict is Verdict.LEGAL and ruling.pieces)
    ]
    phases: list[list[Step]] = [[]]
    for step in (step for play in plays for step in play.steps):
        phases[-1].append(step)
        if any(isinstance(event, ev.Phased) for event in step.events):
            phases.append([])
    opening = Scene("", _shown(position), ())
    made = [_scene(position, steps, rulings) for steps in phases if steps]
    return [scene for scene in made if scene.captions] or [opening]


def _scene(position: Position, steps: Sequence[Step], rulings: Sequence[Ruling]) -> Scene:
    """It leaves the position as the phase ends."""
    heading, pieces = position.game.sequence.phase(position.moment).name, _shown(position)
    own = [ruling for ruling in rulings if steps[0].number <= ruling.step <= steps[-1].number]
    marks: list[list[Mark]] = [[] for _ in own]
    said = []
    for step in steps:
        for event in step.events:
            if isinstance(event, ev.Said):
                said.append((step.number, Caption(event.text, said=True)))
            for piece, mark in _marks(event, position):
                about = [index for index, ruling in enumerate(own) if piece in ruling.pieces]
                # A ruling comes at or after the line that it is about.
                if later := [index for index in about if own[index].step >= step.number] or about[-1:]:
                    marks[later[0]].append(_routed(mark, own[later[0]], position.game))
            position.apply(event)
    ruled = [
        (ruling.step, Caption(ruling.message, tuple(dict.fromkeys(drawn)), ruling.verdict is Verdict.LEGAL))
        for ruling, drawn in zip(own, marks, strict=True)
    ]
    return Scene(heading, pieces, tuple(caption for _, caption in sorted(said + ruled, key=lambda c: c[0])))


def _marks(event: ev.Event, position: Position) -> Iterator[tuple[str, Mark]]:
    def place_of(piece: str) -> Place | None:
        return position[piece].place if position[piece].on_map else None

    match event:
        case ev.Attacked(target, attackers):
            yield from (
                (id_, Mark("attack", (start, target))) for id_ in attackers if (start := place_of(id_))
            )
        case ev.Moved(piece, to) if to:
            start = place_of(piece)
            if position.game.world.site(to).role == "dead":
                yield from [(piece, Mark("elimination", (start,)))] if start else []
            elif to.kind in ("hex", "area"):
                yield piece, Mark("move", (start, to) if start else (to,))
        case ev.Flipped(piece, back=True) if position[piece].steps > 1 and (start := place_of(piece)):
            yield piece, Mark("loss", (start,))


def _routed(mark: Mark, ruling: Ruling, game: Game) -> Mark:
    """A drag has only its ends, and the ruling has the way between them."""
    route = [game.world.places[id_] for id_ in ruling.route]
    if mark.kind == "move" and mark.places[0] in route and mark.places[-1] in route:
        return Mark("move", tuple(route))
    return mark


def _shown(position: Position) -> tuple[Shown, ...]:
    return tuple(
        Shown(piece.counter, piece.place, piece.back or piece.hidden, tuple(sorted(piece.marks)))
        for piece in position
        if piece.place and piece.on_map and piece.counter.kind != "choice"
    )
