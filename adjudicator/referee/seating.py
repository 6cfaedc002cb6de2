"""Whose side each sitting is, as far as the pieces that are handled in it tell."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby, permutations
from operator import itemgetter
from typing import TYPE_CHECKING

from adjudicator.engine.actions import Form
from adjudicator.engine.pieces import Piece
from adjudicator.table import events as ev
from adjudicator.table.play import Play

if TYPE_CHECKING:
    from adjudicator.referee.timeline import Timeline

FIRST_PIECE = 0.6
"""The share of a sitting's evidence that its first piece has, since the other side's losses follow."""
SAME_AGAIN = 0.35
"""What counts against one side sending two logs in a row."""
EITHER = 0.3
"""The weight of what either player may handle: a loss, an aircraft, a dial, or a nudge that is put back."""
MOSTLY = 0.9
"""The weight of what points to a side, but does not show that both players are at the table."""
RESULT_FOLLOWS = 16
"""Its attack, within so many events."""
MOST_RUNS = 2
"""Of one side's pieces and then the other's, in a log that one player makes."""
SET_UP_LASTS, SET_UP_ROLLS = 3, 6
"""Sittings and rolls, at most, as some players never press the phase button."""
IN_SET_UP = 0.01
"""The weight of a piece that is set up, since one player often does that for both."""
CLEAR_LEAD = 3
"""In rolls and remarks, before two names in one log are taken for the two sides."""


def _piece_at(line: "Timeline", index: int) -> Piece | None:
    """One that is turned over or pressed on may be changing sides, and so tells nothing."""
    sign = line.events[index].sign
    if sign and sign.form is Form.UNMARK and sign.option in line.table.game.sequence.passing_marks:
        return None  # The phase button takes these off both sides' pieces.
    return line.piece_at(sign.piece, index) if sign and sign.form not in (Form.FLIP, Form.PRESS) else None


def _side_at(line: "Timeline", index: int) -> str:
    """Whose piece or button an event uses."""
    sign, piece = line.events[index].sign, _piece_at(line, index)
    button = line.table.game.actions.get(sign.option) if sign else None
    return line.table.side(piece) if piece else button.side if button else ""


def _handled(line: "Timeline") -> dict[int, list[tuple[str, float]]]:
    """The side of each piece and button that is used in a sitting, and how much that tells."""
    handled, nudged = dict[int, list[tuple[str, float]]](), set[int]()
    rolls = 0
    for index, seen in enumerate(line.events):
        piece, side = _piece_at(line, index), _side_at(line, index)
        rolls += isinstance(seen.event, ev.Rolled)
        if piece and seen.next_touch == index + 1 and _is_put_back(line, piece.id, index):
            nudged |= {index, index + 1}
        is_lost = piece and piece.is_unit and not piece.on_map
        is_weak = is_lost or index in nudged or (piece and piece.counter.kind in ("support", "choice"))
        is_set_up = not seen.shown.turn and seen.sitting <= SET_UP_LASTS and rolls <= SET_UP_ROLLS
        weight = (
            IN_SET_UP if is_set_up else EITHER if is_weak else MOSTLY if _is_often_lent(line, index) else 1
        )
        handled.setdefault(seen.sitting, []).extend([(side, weight)] * bool(side))
    return handled


def _is_often_lent(line: "Timeline", index: int) -> bool:
    """To save an email, a player rolls for the other's air defenses, or retreats his units."""
    seen = line.events[index]
    does = line.table.game.sequence.phase(seen.shown).does
    if not isinstance(seen.event, ev.Moved):
        return isinstance(seen.event, ev.Rolled)
    before, lately = (
        line.piece_at(seen.event.piece, index - 1),
        line.events[max(index - RESULT_FOLLOWS, 0) : index],
    )
    targets = {each.event.target for each in lately if isinstance(each.event, ev.Attacked)}
    return ("combat" in does and "movement" not in does) or bool(before and before.place in targets)


def _is_put_back(line: "Timeline", id_: str, index: int) -> bool:
    before, after = line.piece_at(id_, index - 1), line.piece_at(id_, index + 1)
    return bool(before and after and before.place == after.place)


def shared_sittings(line: "Timeline") -> set[int]:
    """Those in which play goes to and fro, as when both players are at one table."""
    runs = {
        sitting: len(list(groupby(side for side, weight in pieces if weight == 1)))
        for sitting, pieces in _handled(line).items()
    }
    shared = {sitting for sitting, count in runs.items() if count > MOST_RUNS}
    # With players who mostly do that, it takes less to show it.
    is_habit = 2 * sum(runs[sitting] for sitting in shared) > sum(runs.values())
    signed = {line.events[index].sitting for index in line.signers}
    return signed | ({sitting for sitting, count in runs.items() if count > 1} if is_habit else shared)


def signed_by_both(line: "Timeline") -> dict[int, str]:
    """The side behind each roll and line of chat, in the sittings where two names show, as in live play."""
    sides, names = list(line.table.game.sides), defaultdict[int, set[str]](set)
    for seen in line.events:
        names[seen.sitting].update(filter(None, [ev.signer(seen.event)]))
    players = sorted(set[str]().union(*names.values()))
    if not (len(players) == len(sides) and any(len(each) > 1 for each in names.values())):
        return {}
    # A player mostly rolls for his own pieces and buttons, or handles one of his own next.
    votes, player = Counter[tuple[str, str]](), ""
    for index, seen in enumerate(line.events):
        player = ev.signer(seen.event) or player
        if player and (side := _side_at(line, index)):
            votes[player, side] += 1
            player = ""
    seatings = (dict(zip(players, order, strict=True)) for order in permutations(sides))
    ranked = sorted(
        ((sum(votes[pair] for pair in each.items()), each) for each in seatings), key=itemgetter(0)
    )
    if ranked[-1][0] < max((fit for fit, _ in ranked[:-1]), default=0) + CLEAR_LEAD:
        return {}
    return {
        index: ranked[-1][1][name]
        for index, seen in enumerate(line.events)
        if (name := ev.signer(seen.event)) and len(names[seen.sitting]) > 1
    }


def seating(line: "Timeline", plays: Sequence[Play]) -> dict[int, str]:
    game, handled = line.table.game, _handled(line)
    players = {seen.sitting: plays[seen.log].player if line.signed else "" for seen in line.events}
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
    pieces = [each for each in pieces if each[1] != EITHER] or pieces
    counts, trust = Counter(side for side, _ in pieces), EITHER if pieces[0][1] == EITHER else 1
    return {
        side: trust * (FIRST_PIECE * (pieces[0][0] == side) + (1 - FIRST_PIECE) * counts[side] / len(pieces))
        for side in sides
    }
