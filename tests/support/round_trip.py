"""Comparing what orders say with what a log of them says."""

from dataclasses import replace
from itertools import groupby
from pathlib import Path

from adjudicator.history.sequence import read_history
from adjudicator.logs.reader import read_plays
from adjudicator.table import events as ev

MODULE_TESTS = Path(__file__).parent.parent / "module"
ODDITIES = MODULE_TESTS / "oddities"
EVERYTHING = MODULE_TESTS / "everything.orders"


def plays_in(game, *logs):
    return read_plays(game, read_history(logs))


def events_of(plays):
    return [event for play in plays for step in play.steps for event in step.events]


def end_of(play):
    position = play.opening.copy()
    for event in events_of([play]):
        position.apply(event)
    return position


def gist(play):
    """Its events, without what the module does of itself, and without the order within a selection."""
    position, kept, last = play.opening.copy(), [], None
    for event in events_of([play]):
        follows_turn = isinstance(event, ev.Moved) and "turn" in position[event.piece].counter.tags
        implied = isinstance(event, ev.Hidden) and event.hidden and getattr(last, "piece", "") == event.piece
        if isinstance(event, ev.Rolled) and event.purpose == ev.COMBAT:
            kept.append(replace(event, piece=position.attack_with(event.piece).id))
        elif isinstance(event, ev.Attacked):
            # To take an attacker out, a player cancels the attack and declares it again.
            if last == ev.Cancelled(event.target):
                kept.pop()
            kept.append(replace(event, attackers=tuple(sorted(event.attackers))))
        elif isinstance(event, ev.Added):
            # The palette gives a marker face up, and its menu flips it.
            kept.append(replace(event, piece=event.counter, back=False))
            kept += [ev.Flipped(event.counter, True)] * event.back
        elif isinstance(event, ev.PieceEvent) and not follows_turn and not implied:
            kept.append(replace(event, piece=event.piece.partition("@")[0]))
        elif not isinstance(event, ev.PieceEvent):
            kept.append(event)
        position.apply(event)
        last = event
    runs = ((kind, list(run)) for kind, run in groupby(kept, type))
    at_once = (ev.Moved, ev.Flipped, ev.Marked)
    return [e for kind, run in runs for e in (sorted(run, key=lambda e: e.piece) if kind in at_once else run)]
