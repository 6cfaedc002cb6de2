"""A step in a sentence or two, giving nothing secret away."""

import re
from collections.abc import Sequence
from itertools import groupby

from adjudicator.checking.face_down import NAMELESS, is_secret
from adjudicator.engine.findings import listed
from adjudicator.rulings import Ruling, Verdict
from adjudicator.table import events as ev
from adjudicator.table.position import Position

_BATTLE = re.compile(r"(.+?): .*\. (A roll of .*)")


def narrate(
    events: tuple[ev.Event, ...],
    position: Position,
    before: Position | None = None,
    rulings: Sequence[Ruling] = (),
) -> str:
    """`position` is the table after the step. What came of a roll is known only to the step's `rulings`."""
    sentences, before = [], before or position
    fought = _battles(rulings)
    told = (e for e in events if not (fought and isinstance(e, ev.Rolled) and e.purpose == ev.COMBAT))
    for deed, group in groupby(told, key=lambda event: _deed(event, position, before)):
        pieces = (event.piece for event in group if isinstance(event, ev.PieceEvent))
        subjects = [_name(id_, position if id_ in position else before) for id_ in pieces]
        sentence = f"{listed(subjects)}: {deed}." if subjects else deed
        sentences.append(sentence[:1].upper() + sentence[1:])
    if any(isinstance(event, ev.Rolled) for event in events):
        results = [ruling for ruling in rulings if ruling.verdict is not Verdict.ILLEGAL] or rulings
        sentences += dict.fromkeys(fought or [ruling.message for ruling in results])
    return " ".join(sentences)


def _battles(rulings: Sequence[Ruling]) -> list[str]:
    """Without their arithmetic: who fought, and what the roll gave."""
    found = (_BATTLE.fullmatch(ruling.message) for ruling in rulings if ruling.code == "combat.resolved")
    return [f"{battle[1]}. {battle[2]}" for battle in found if battle]


def _with(piece: str, position: Position) -> str:
    return f" ({_name(piece, position)})" if piece in position else ""


def _name(piece: str, position: Position) -> str:
    if piece not in position.pieces:
        return "a marker"
    return NAMELESS if is_secret(position[piece]) else position[piece].name


def _deed(event: ev.Event, position: Position, before: Position) -> str:
    game, title = position.game, position.game.world.title
    match event:
        case ev.Flipped(piece) | ev.Marked(piece) if piece in position.pieces and is_secret(position[piece]):
            return "changed"
        case ev.Moved(piece, to) | ev.Added(piece, to=to):
            start = before[piece].place if piece in before else None
            if to is None:
                return "off the map"
            # Where a face-down chit goes is seen, but not which of them it is.
            origin = f"from {title(start)} " if start and start != to and not before[piece].hidden else ""
            return "eliminated" if game.world.site(to).role == "dead" else f"{origin}to {title(to)}"
        case ev.Flipped(piece, back):
            steps = piece in position.pieces and position[piece].counter.back_is == "reduced"
            return ("reduced" if back else "at full strength") if steps else "turned over"
        case ev.Marked(mark=mark, on=on):
            return f"{'marked' if on else 'no longer marked'} {game.counters[mark].name}"
        case ev.Removed():
            return "removed"
        case ev.Hidden(hidden=hidden):
            return "face down" if hidden else "revealed"
        case ev.Chose():
            return "set"
        case ev.Attacked(target, attackers):
            return f"An attack on {title(target)} is declared, by {listed(_name(id_, position) for id_ in attackers)}."
        case ev.Picked(piece):
            return f"{_name(piece, position)} is picked to attack."
        case ev.Cancelled(target):
            return f"The attack on {title(target)} is called off."
        case ev.Rolled(dice, ev.COMBAT, piece) if place := before.attack_with(piece):
            return f"Combat at {title(place)}: {listed(map(str, dice))}."
        case ev.Rolled(dice, purpose, piece):
            why = game.actions[purpose].name if purpose in game.actions else purpose or "dice"
            return f"{why}{_with(piece, position)}: {listed(map(str, dice))}."
        case ev.Declared(action, piece, amount):
            return (
                game.actions[action].name
                + _with(piece, position)
                + ("." if amount is None else f": {amount}.")
            )
        case ev.Phased(moment):
            return f"{game.sequence.phase(moment).name} begins."
        case ev.Correcting(on):
            return f"Correction mode is {'on' if on else 'off'}."
        case ev.Said(text):
            return f"Chat: “{text}”"
