"""Whose side each sitting is, as far as the pieces that are handled in it tell."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations
from typing import TYPE_CHECKING

from adjudicator.engine.actions import Form
from adjudicator.engine.pieces import Piece
from adjudicator.table.play import Play

if TYPE_CHECKING:
    from adjudicator.referee.timeline import Timeline

FIRST_PIECE = 0.6
"""The share of a sitting's evidence that its first piece has, since the other side's losses follow."""
SAME_AGAIN = 0.35
"""What counts against one side sending two logs in a row."""
LOSS = 0.3
"""The weight of a unit that is taken off the map, which either player may do."""
IN_SET_UP = 0.01
"""The weight of a piece that is set up, since one player often does that for both."""


def seating(line: "Timeline", plays: Sequence[Play]) -> dict[int, str]:
    game, handled = line.table.game, dict[int, list[tuple[str, float]]]()
    players = {seen.sitting: plays[seen.log].player if line.signed else "" for seen in line.events}
    for index, seen in enumerate(line.events):
        # A piece that is turned over or pressed on may be changing sides.
        is_telling = seen.sign and seen.sign.form not in (Form.FLIP, Form.PRESS)
        piece = line.piece_at(seen.sign.piece, index) if seen.sign and is_telling else None
        button = game.actions.get(seen.sign.option) if seen.sign else None
        side = line.table.side(piece) if piece else button.side if button else ""
        weight = IN_SET_UP if not seen.shown.turn else LOSS if _is_lost(line, index, piece) else 1
        handled.setdefault(seen.sitting, []).extend([(side, weight)] * bool(side))
    known = _by_name(players, handled, list(game.sides))
    # The likeliest run of sides that ends with each, and how well it fits.
    runs: dict[str, tuple[float, tuple[str, ...]]] = {"": (0, ())}
    for sitting, pieces in handled.items():
        fits = (
            {known[players[sitting]]: 0.0} if players[sitting] in known else _shares(pieces, list(game.sides))
        )
        runs = {
            side: max(
                (fit + so_far - SAME_AGAIN * (last == side), (*run, side))
                for last, (so_far, run) in runs.items()
            )
            for side, fit in fits.items()
        }
    return (
        dict(zip(handled, max(runs.values())[1], strict=True))
        if any(handled.values())
        else dict.fromkeys(handled, "")
    )


def _is_lost(line: "Timeline", index: int, piece: Piece | None) -> bool:
    before = line.piece_at(piece.id, index - 1) if piece else None
    return bool(piece and before and piece.is_unit and before.on_map and not piece.on_map)


def _by_name(
    players: dict[int, str], handled: dict[int, list[tuple[str, float]]], sides: list[str]
) -> dict[str, str]:
    votes = defaultdict[str, defaultdict[str, float]](lambda: defaultdict(float))
    for sitting, pieces in handled.items():
        for side, weight in pieces if players[sitting] else ():
            votes[players[sitting]][side] += weight
    names = sorted(set(players.values()) - {""})
    if len(names) != len(sides):
        return {name: max(own, key=own.__getitem__) for name, own in votes.items()}
    seatings = (dict(zip(names, order, strict=True)) for order in permutations(sides))
    return max(seatings, key=lambda each: sum(votes[name][side] for name, side in each.items()))


def _shares(pieces: list[tuple[str, float]], sides: list[str]) -> dict[str, float]:
    if not pieces:
        return dict.fromkeys(sides, 0)
    pieces = [each for each in pieces if each[1] != LOSS] or pieces
    counts, trust = Counter(side for side, _ in pieces), LOSS if pieces[0][1] == LOSS else 1
    return {
        side: trust * (FIRST_PIECE * (pieces[0][0] == side) + (1 - FIRST_PIECE) * counts[side] / len(pieces))
        for side in sides
    }
