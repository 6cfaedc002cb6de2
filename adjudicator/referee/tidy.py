"""Reads what untidy hands meant, before any rule is asked."""

from collections.abc import Sequence

from adjudicator.table import events as ev
from adjudicator.table.play import Step
from adjudicator.table.position import Position

Numbered = list[tuple[int, ev.Event]]


def tidied(steps: Sequence[Step], position: Position) -> tuple[Numbered, set[int]]:
    """Each event with its step, and the steps in which a unit was left in the margin."""
    events = [(step.number, event) for step in steps for event in step.events]
    kept: Numbered = []
    dropped_off: set[int] = set()
    for index, (step, event) in enumerate(events):
        if isinstance(event, ev.Phased) and _overshoots(event, events[index + 1 : index + 40], position):
            continue
        if isinstance(event, ev.Moved) and event.to is None and event.piece in position.pieces:
            piece = position[event.piece]
            fights = piece.counter.kind in ("unit", "support")
            if fights and _picked_up_again(event.piece, events[index + 1 :]):
                continue
            if piece.is_unit:
                # Players sweep their losses off the map instead of using the dead pile.
                event = ev.Moved(event.piece, position.game.world.box("dead", _side(position, event.piece)))
                dropped_off.add(step)
        kept.append((step, event))
    return kept, dropped_off


def _side(position: Position, piece: str) -> str:
    return position.side(position[piece]) or next(iter(position.game.sides))


def _overshoots(press: ev.Phased, following: Numbered, position: Position) -> bool:
    """Whether the phase button is stepped back again with nothing done in between."""
    order = position.game.sequence.order
    for _, event in following:
        if isinstance(event, ev.Phased):
            if order(event.moment) < order(press.moment):
                return True
        elif not isinstance(event, ev.Said) and not _is_marker(event, position):
            break
    return False


def _is_marker(event: ev.Event, position: Position) -> bool:
    if not isinstance(event, ev.Moved):
        return False
    return event.piece not in position.pieces or position[event.piece].counter.kind == "marker"


def _picked_up_again(piece: str, following: Numbered) -> bool:
    for _, event in following:
        if isinstance(event, ev.Phased):
            break
        if isinstance(event, ev.Moved) and event.piece == piece:
            return True
    return False
