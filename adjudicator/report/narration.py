"""A step in a sentence or two, giving nothing secret away."""

from itertools import groupby

from adjudicator.checking.face_down import NAMELESS, is_secret
from adjudicator.engine.findings import listed
from adjudicator.table import events as ev
from adjudicator.table.position import Position


def narrate(events: tuple[ev.Event, ...], position: Position) -> str:
    """`position` is the table after the step."""
    sentences = []
    for deed, group in groupby(events, key=lambda event: _deed(event, position)):
        subjects = [_name(event.piece, position) for event in group if isinstance(event, ev.PieceEvent)]
        sentence = f"{listed(subjects)}: {deed}." if subjects else deed
        sentences.append(sentence[:1].upper() + sentence[1:])
    return " ".join(sentences)


def _name(piece: str, position: Position) -> str:
    if piece not in position.pieces:
        return "a marker"
    return NAMELESS if is_secret(position[piece]) else position[piece].name


def _deed(event: ev.Event, position: Position) -> str:
    game, title = position.game, position.game.world.title
    match event:
        case ev.Flipped(piece) | ev.Marked(piece) if piece in position.pieces and is_secret(position[piece]):
            return "changed"
        case ev.Moved(to=to) | ev.Added(to=to):
            if to is None:
                return "off the map"
            return "eliminated" if game.world.site(to).role == "dead" else f"to {title(to)}"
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
        case ev.Rolled(dice, purpose):
            why = game.actions[purpose].name if purpose in game.actions else purpose or "dice"
            return f"{why}: {' and '.join(map(str, dice))}."
        case ev.Declared(action, _, amount):
            return game.actions[action].name + ("." if amount is None else f": {amount}.")
        case ev.Phased(moment):
            return f"{game.sequence.phase(moment).name} begins."
        case ev.Correcting(on):
            return f"Correction mode is {'on' if on else 'off'}."
        case ev.Said(text):
            return f"Chat: “{text}”"
