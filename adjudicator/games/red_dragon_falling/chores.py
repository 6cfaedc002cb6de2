"""Holding the table to the truth: chores that are overdue, and changes that no rule caused."""

from collections.abc import Callable, Iterable

from adjudicator.games.red_dragon_falling import recycling
from adjudicator.games.red_dragon_falling.state import SIDES, Chore, Stamp
from adjudicator.games.red_dragon_falling.war import BEHIND, War
from adjudicator.referee.findings import listed, names
from adjudicator.rulings import Verdict
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, is_on_map
from wargame.places import Place


def strike_off(war: War) -> None:
    for key, chore in list(war.chores.items()):
        if chore.done():
            war.chores.pop(key, None)


def age(war: War, side: str, at: Stamp, *, acting: bool) -> None:
    """A side plays on. Its chores may wait through one action of its own, but not past a pass in a later turn.

    None falls in the log and turn that it arose in, where it may have been left for the opponent.
    """

    def overdue(chore: Chore) -> bool:
        if chore.side != side or not (acting or chore.turn < war.turn):
            return False
        if chore.strict:
            return not _done_next(war, chore)
        fresh = (chore.since.log, chore.turn) == (at.log, war.turn)
        return not (fresh or (acting and chore.grace > 0) or _done_later(war, chore))

    strike_off(war)
    recycling.settle(war)
    strike_off(war)
    _lapse(war, at, overdue)
    for chore in war.chores.values():
        if acting and chore.side == side:
            chore.grace -= 1


def _done_next(war: War, chore: Chore) -> bool:
    """Whether one of a chore's pieces is given up before any more is declared or rolled for."""
    for event in war.referee.upcoming():
        if isinstance(event, ev.Rolled | ev.Attacked | ev.Declared):
            return isinstance(event, ev.Rolled) and event.purpose == "recycle" and event.piece in chore.pieces
        if isinstance(event, ev.Moved) and event.piece in chore.pieces:
            return not is_on_map(event.to)
    return False


def _done_later(war: War, chore: Chore) -> bool:
    """Whether the rest of this log turns to a chore's pieces, other than to play them."""
    for event in war.referee.upcoming():
        if isinstance(event, ev.PieceEvent | ev.Rolled) and event.piece in chore.pieces:
            piece = war.truth[event.piece]
            if isinstance(event, ev.Rolled):
                return event.purpose in ("recycle", "dam-roll")
            played = isinstance(event, ev.Moved) and is_on_map(event.to) and event.to != piece.place
            return not (played and war.is_a("mobile", piece))
    return False


def used(war: War, pieces: Iterable[Piece], at: Stamp) -> None:
    """Pieces are played as the table shows them, so whatever was to be done to them has been skipped."""
    ids = {piece.id for piece in pieces}
    causes = {(c.cause, c.code) for c in war.chores.values() if ids.intersection(c.pieces) and not c.done()}
    _lapse(war, at, lambda chore: (chore.cause, chore.code) in causes and not chore.done())


def _lapse(war: War, at: Stamp, overdue: Callable[[Chore], bool]) -> None:
    groups: dict[tuple[int, str], list[Chore]] = {}
    for key, chore in list(war.chores.items()):
        if overdue(chore):
            groups.setdefault((chore.cause, chore.code), []).append(war.chores.pop(key))
    for group in groups.values():
        first = group[0]
        pieces = [war.shown(piece) for chore in group for piece in chore.pieces]
        verdict, message = Verdict.ILLEGAL, f"{_owed(war, group, at)}, and play has gone on without it."
        if first.code == "recycle.no-roll" and not war.turn_sure and all(map(war.is_out, pieces)):
            verdict, message = Verdict.UNCHECKED, f"{message} No roll is due in the last turn. {BEHIND}"
        if first.code == "stacking.over-limit" and (idle := [p for p in pieces if p.id in war.unproven]):
            verdict = Verdict.UNCHECKED
            message += f" But {names(idle)} may have been lost in a log that was not given."
            war.overrun.update(piece.id for piece in idle)
        places = [piece.place for piece in pieces]
        war.say(verdict, first.code, first.rule, message, at=at, pieces=pieces, places=places)
        for chore in group:
            chore.give_up()


def _owed(war: War, group: list[Chore], at: Stamp) -> str:
    first = group[0]
    log = "" if first.since.log == at.log else f" of {war.referee.record.plays[first.since.log].name}"
    tasks = listed(chore.task for chore in group)
    return f"after step {first.since.step}{log}, in turn {first.turn}, {war.who(first.side)} had to {tasks}"


def left_at_the_end(war: War) -> None:
    """The last tally is made with a roll for the dam still owed, which could change it."""
    strike_off(war)
    if chore := war.chores.pop("dam", None):
        message = f"{_owed(war, [chore], war.now)}. A 6 could change the game's result."
        war.say(Verdict.UNCHECKED, chore.code, chore.rule, message)


def judge_strays(war: War) -> None:
    """Units that were flipped, removed or brought back with no rule behind it. One hex is one ruling."""
    groups: dict[Place | None, list[str]] = {}
    for piece in war.touched:
        real = war.truth[piece]
        _note_nudge(war, real)
        if real.counter.kind not in ("unit", "support") or piece in war.chores or war.agrees(piece):
            continue
        if war.result or war.excused.get(piece, -1) >= war.actions or piece in war.overrun & war.unproven:
            war.adopt(piece)
        elif _carried_off(war, real):
            war.ask_back(real, "move.immobile", "8.3", war.touched[piece])
        else:
            groups.setdefault(real.place, []).append(piece)
    for place, ids in groups.items():
        _judge_stray(war, place, ids)
    war.touched.clear()


def _note_nudge(war: War, piece: Piece) -> None:
    if not war.is_nudged(piece.id):
        war.askew.discard(piece.id)
    elif piece.id not in war.askew and piece.on_map:
        war.askew.add(piece.id)
        home, beside = war.homes[piece.id], war.table[piece.id].place
        message = f"{piece.name} lies in {war.land.name(beside)}. Garrisons never move"
        message += f", so it still counts as in {war.land.name(home)}."
        at = war.touched[piece.id]
        war.say(Verdict.NOTE, "move.immobile", "8.3", message, at=at, pieces=[piece], places=[home, beside])


def _carried_off(war: War, garrison: Piece) -> bool:
    """Whether a garrison was picked up with the stack that stood on it."""
    shown, at = war.shown(garrison.id), war.touched[garrison.id]
    if not (
        war.is_a("static", garrison) and garrison.on_map and shown.on_map and shown.back == garrison.back
    ):
        return False
    along = (war.shown(piece) for piece, stamp in war.touched.items() if stamp.is_step_of(at))
    return any(war.is_a("mobile", unit) and unit.place == shown.place for unit in along)


def _judge_stray(war: War, place: Place | None, ids: list[str]) -> None:
    real, shown = [war.truth[piece] for piece in ids], [war.shown(piece) for piece in ids]
    at = min(war.touched[piece] for piece in ids)
    if war.referee.left_in_margin(war.when(at)) and all(map(war.is_out, shown)):
        message = (
            f"{names(real)} was left off the map, beside {war.land.name(place)}, and is taken to be there."
        )
        war.say(Verdict.UNCHECKED, "table.off-map", "2.2", message, at=at, pieces=real, places=[place])
        return
    verdict, (code, rule, what) = Verdict.ILLEGAL, _describe(war, real[0], shown[0])
    message = f"{names(real)} {'is' if len(real) == 1 else 'are'} {what}"
    target, wrong, why = war.last_target
    if war.actions < war.unsure_until:
        verdict, message = Verdict.UNCHECKED, f"{message}. The cause may be in a log that was not given."
    elif not war.turn_sure and 0 < (war.space(place, "turn") or 0) < (war.space(shown[0].place, "turn") or 0):
        verdict, message = Verdict.UNCHECKED, f"{message}. {BEHIND}"
    elif place and target == place:
        code, rule = wrong, "10.9" if wrong == "result.wrong" else "9.4"
        message = f"{message}, though {why}."
    elif war.loose and real[0].on_map:
        verdict = Verdict.UNCHECKED
        message = f"{message}. A die was rolled, but no attack or subversion was declared to go with it."
        war.order.next = ""
        for side in SIDES:
            war.purses[side].exact = False
    else:
        message = f"{message}, and no rule calls for it."
    war.say(verdict, code, rule, message, at=at, pieces=real, places=[place])
    if code == "move.immobile":
        return  # A city stays where it is, wherever its garrison's counter has been left.
    for piece in ids:
        war.adopt(piece)
    war.excuse([*real, *war.units_at(place)])


def _describe(war: War, real: Piece, shown: Piece) -> tuple[str, str, str]:
    there, here = war.land.name(real.place), war.land.name(shown.place)
    if war.is_out(real):
        return "unit.returned", "11.1", f"out of play, but put in {here}"
    if war.space(real.place, "turn"):
        return "recycle.wrong-turn", "11.2", f"taken from {there} to {here}"
    if shown.on_map and real.on_map and shown.place != real.place:
        return "move.immobile", "8.3", f"moved from {there} to {here}"
    if war.is_out(shown) or war.space(shown.place, "turn"):
        return "unit.eliminated", "10.9", f"removed from {there}"
    return "unit.flipped", "2.5", f"turned over in {there}"
