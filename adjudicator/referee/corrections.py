"""Correction mode: the players agree to put a piece right, and what its last move gained may go with it."""

from typing import TYPE_CHECKING

from adjudicator.referee.chapter import Passage
from adjudicator.referee.findings import note
from adjudicator.table.position import Piece

if TYPE_CHECKING:
    from adjudicator.referee.referee import Referee


def correct(referee: "Referee", piece: Piece, moved: bool) -> None:
    where = f"in {referee.world.title(piece.place)}" if piece.place else "off the map"
    message = f"Correction: {piece.name} is now {where}{', reduced' * piece.reduced}."
    forgiven = referee.record.forgive(piece.id, referee.now)
    referee.rule(note("table.corrected", f"{message} Both players must agree to it.", pieces=(piece,)))
    if moved and piece.is_unit:
        take_back(referee, piece, forgiven)
        if piece.place and piece.on_map and referee.moment.turn:
            referee.report_passage(Passage(piece, (piece.place,)))
    for chapter in referee.chapters:
        chapter.corrected(piece)


def strike_off(referee: "Referee", piece: Piece) -> None:
    """The module deletes only a copy from its palette, or a piece in a correction."""
    side = referee.position.side(piece) or next(iter(referee.game.sides))
    piece = piece.moved(referee.world.box("dead", side))
    referee.position.put(piece)
    referee.rule(note("table.deleted", f"{piece.name} was deleted. I count it as eliminated."))
    for chapter in referee.chapters:
        chapter.corrected(piece)


def take_back(referee: "Referee", unit: Piece, forgiven: bool) -> None:
    """The unit's last move never happened, if that was a fault or the unit is put back along its way."""
    passages = referee.passages
    index = max((n for n, passage in enumerate(passages) if passage.unit.id == unit.id), default=None)
    if index is None:
        return
    last = passages[index]
    if not last.undo or not (forgiven or unit.place in (last.unit.place, *last.route[:-1])):
        return
    # Later moves may have gained the same things in their own right.
    later = passages[index + 1 :]
    for passage in reversed(passages[index:]):
        while passage.undo:
            passage.undo.pop()()
    del passages[index:]
    with referee.record.muted():
        for passage in later:
            referee.report_passage(passage)
