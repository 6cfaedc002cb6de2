"""Orders that go on from logs must not find out what the logs leave face down.

They are read against the table as an onlooker sees it, so no answer depends on which piece is which.
"""

from adjudicator.engine.pieces import Piece
from adjudicator.orders import vocabulary as look
from adjudicator.orders.lines import Line
from adjudicator.table import events as ev
from adjudicator.table.position import Position

CHIT_IN = "chit@"


def secrets_of(end: Position) -> frozenset[str]:
    """While every face-down chit is still in its cup, a chit's id tells nothing."""
    hidden = [piece for piece in end if piece.hidden and (piece.option or piece.counter.kind != "choice")]
    chits = [piece for piece in hidden if piece.counter.kind == "chit"]
    undrawn = all(chit.place and chit.place.kind == "cup" for chit in chits)
    return frozenset(piece.id for piece in hidden if not (undrawn and piece.counter.kind == "chit"))


def in_sight(position: Position, secrets: frozenset[str]) -> Position:
    seen = position.copy()
    for id_ in secrets:
        seen.remove(id_)
    return seen


def drawn(line: Line, position: Position, secrets: frozenset[str]) -> ev.Moved | None:
    """`move chit@PLACE to PLACE` takes any face-down chit from there."""
    words = [word for word in line.words[1:] if word.lower() != "to"]
    if line.verb != "move" or len(words) != 2 or not words[0].lower().startswith(CHIT_IN):
        return None
    start, end = (look.place(line, word, position.game) for word in (words[0][len(CHIT_IN) :], words[1]))
    chits = [p.id for p in position if p.place == start and p.hidden and p.counter.kind == "chit"]
    if not chits:
        raise line.error(f"there is no face-down chit in {start.id}")
    return ev.Moved(min(chits, key=lambda id_: (id_ not in secrets, id_)), end)


def refuse_a_probe(line: Line, event: ev.Event, position: Position, secret: list[Piece]) -> None:
    """The result that an attack calls for would give the defender's strength away."""
    held = {piece.place for piece in secret if piece.is_unit and piece.on_map}
    target = event.target if isinstance(event, ev.Attacked) else None
    if isinstance(event, ev.Rolled) and event.purpose == ev.COMBAT:
        target = position.attack_with(event.piece)
    if target and target in held:
        raise line.error(f"a unit in {target.id} is face down, and the result would tell its strength")
    if isinstance(event, ev.Rolled) and not event.purpose and held:
        raise line.error(
            "a plain roll could be an attack on a face-down unit, and would tell its strength. "
            "Use `attack` and `resolve`"
        )
