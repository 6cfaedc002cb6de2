"""Slips that change what has been read: a change of mind, a late action, an agreed correction."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from adjudicator.engine import slips
from adjudicator.engine.actions import END_PHASE, Action, Form
from adjudicator.engine.findings import Finding, note, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway, Passage, Verb
from adjudicator.engine.state import State
from adjudicator.referee.reading import Reading, Task
from adjudicator.referee.trail import Deed, Entry, Trails

MOST_TRIES = 8
"""How many things done with one piece may be taken back together."""
HANDLED = frozenset({Form.DRAG, Form.FLIP})
FEW = 6
"""An action that may be so late is tried in every place. One that may be later is tried in the last that fits."""


def remark_on(leeway: Leeway, words: str, state: State, action: Action) -> tuple[Finding, ...]:
    if not leeway.code:
        return ()
    pieces = tuple(state[id_] for id_ in action.pieces if id_ in state.position)
    places = (action.place,) if action.place else places_of(pieces)
    return (
        Finding(
            leeway.verdict, leeway.code, leeway.message.replace("{}", words), pieces=pieces, places=places
        ),
    )


def put_back(piece: Piece) -> Finding:
    return note(
        "table.put-back", f"{piece.name} was put back as it was.", pieces=(piece,), places=places_of([piece])
    )


def differences(real: Piece, shown: Piece, forms: frozenset[Form]) -> list[Action]:
    """The drag and the flip that would make a piece as the table shows it."""
    signs = []
    if Form.DRAG in forms and shown.place and real.place != shown.place:
        signs.append(Action("", Form.DRAG, (real.id,), shown.place))
    if Form.FLIP in forms and real.back != shown.back:
        signs.append(Action("", Form.FLIP, (real.id,)))
    return signs


def handles(entry: Entry, piece: str) -> bool:
    action = entry.deed.action
    return bool(action and action.piece == piece and action.form in HANDLED)


def _is_of(entry: Entry, verbs: Collection[str]) -> bool:
    return bool(entry.deed.action and entry.deed.action.verb in verbs)


def _is_undone(before: Entry, passed: list[Entry], piece: str) -> bool:
    """Whether the first of these was followed at once by putting the piece back as it was."""
    return any(
        handles(back, piece) and not differences(before.state[piece], back.state[piece], HANDLED)
        for back in passed[1:2]
    )


def with_first_as(verb: Verb, entries: list[Entry], piece: str) -> list[Entry]:
    """A piece's next drag takes the place of one that is dropped, such as the one that brought it on."""
    first = next((entry for entry in entries if handles(entry, piece)), None)
    if not (first and (action := first.deed.action) and action.form in verb.forms):
        return entries
    instead = replace(first, deed=first.deed._replace(what=action._replace(verb=verb.id)))
    return [instead if entry is first else entry for entry in entries]


class Revisions:
    def __init__(self, trails: Trails) -> None:
        self.trails, self.timeline = trails, trails.timeline

    def changes_of_mind(self, reading: Reading, tried: Finding | None, binding: bool) -> Iterator[Reading]:
        """Take back what was last done with the piece in hand, and read afresh how it now lies.

        What is `binding` can be taken back only by putting the piece as it was.
        """
        index, sign = reading.at, self.timeline.events[reading.at].sign
        shown = self.timeline.piece_at(sign.piece, index) if sign else None
        if shown is None:
            return
        tries, lasts = 0, "next"
        rolled_for = rolled_here = has_moved_on = False
        for entry, before, passed in reading.trail.recent():
            action, verbs = entry.deed.action, reading.state.book.verbs
            if entry.deed.corrects == shown.id:
                return
            if not (action and handles(entry, shown.id)):
                if action and shown.id in action.pieces and not entry.idle:
                    if action.place or not action.dice:
                        return
                    # A roll on the way fixes where it then stood, but not how it came there.
                    rolled_for = rolled_here = True
                if action and not entry.idle and lasts != "turn":
                    lasts = "turn" if action.verb == END_PHASE else "phase"
                if action and action.verb == END_PHASE and entry.moment.turn == reading.state.moment.turn:
                    has_moved_on |= "movement" in before.state.phase.does
                continue
            verb = verbs[action.verb]
            if verb.provisional is not None:
                return  # A plan is simply made anew.
            until, events = verb.rethought_until, self.timeline.events
            if until == "turn" and has_moved_on and entry.moment.turn < reading.state.moment.turn:
                return  # The next turn has been played on it.
            if until == "reply":
                until = "phase" if events[entry.deed.at].sitting == events[index].sitting else "turn"
            allowed = ("next", "phase", "turn")[: ("", "next", "phase", "turn").index(until)]
            if entry.faults or tries == MOST_TRIES or not (entry.idle or lasts in allowed):
                return
            tries += 1
            takes = verb.takes_something(before.state, action)
            binding |= takes
            if not (rolled_for or (binding and differences(before.state[shown.id], shown, HANDLED))):
                others = [each for each in passed if not handles(each, shown.id)]
                yield from self._read_afresh(reading, passed, before, others, shown, tried, tries)
            is_idle, rolled_here = not (takes or rolled_here), False
            if tries > 1 and is_idle:
                # Only this stop was idle, and the later ones stand.
                later = with_first_as(verb, passed[1:], shown.id)
                yield from self._read_afresh(reading, passed, before, later, shown, tried, tries + 1)
            if binding and not rolled_for and _is_undone(before, passed, shown.id):
                yield from self._read_afresh(reading, passed, before, passed[2:], shown, tried, tries + 1)

    def _read_afresh(
        self,
        reading: Reading,
        passed: list[Entry],
        start: Entry,
        kept: list[Entry],
        shown: Piece,
        tried: Finding | None,
        tries: int,
    ) -> Iterator[Reading]:
        if (trail := self.trails.replay(start, kept)) is None:
            return
        by = self.timeline.events[reading.at].by
        signs = [each._replace(by=by) for each in differences(trail.state[shown.id], shown, HANDLED)]
        if not signs:
            trail = trail.then(Deed(None, reading.at, remarks=(put_back(shown),)))
        revised = reading.revised(passed, start, trail, slips.CHANGE_OF_MIND + slips.NEXT_BEST * tries)
        for order in dict.fromkeys((tuple(signs), tuple(signs[::-1]))):
            yield revised.without_astray(shown.id).doing(
                *(Task(each, reading.at, tried=tried) for each in order)
            )

    def late(self, reading: Reading, task: Task, verb: Verb, leeway: Leeway) -> Iterator[Reading]:
        """Read the sign as made in its proper place, a little earlier."""
        sign, between = task.sign._replace(verb=verb.id), 0
        for entry, before, passed in reading.trail.recent():
            done = entry.deed.action
            # A new declaration is only a plan, but it shows that the players have gone on.
            is_attack = bool(done and done.form is Form.AIM and entry.deed.sign)
            between += bool(done and done.verb != END_PHASE and (is_attack or not entry.idle))
            if between > leeway.within or (is_attack and not leeway.past_attacks):
                return
            if sign.form in HANDLED and (handles(entry, sign.piece) or entry.deed.corrects == sign.piece):
                return
            state = before.state
            if entry.idle or not (sign.form is Form.ADD or all(id_ in state.position for id_ in sign.pieces)):
                continue
            # It is late only for the thing that it should have come before.
            if verb.unseen_before and not any(_is_of(each, verb.unseen_before) for each in passed):
                continue
            for action in (each for each in verb.meanings(state, sign) if verb.may_be_late_for(state, each)):
                remarks = remark_on(leeway, verb.words(state, action), state, action)
                inserted = before.then(Deed(action, task.at, task.sign, remarks))
                if not inserted.faults and (trail := self.trails.replay(inserted, passed)):
                    yield reading.revised(passed, before, trail, slips.TOO_LATE + leeway.price)
                    if leeway.within > FEW:
                        return

    def corrected(self, reading: Reading, sign: Action) -> Reading:
        """In correction mode, a piece is as the players say. What its last move gained may go with that move."""
        index, state = reading.at, reading.state
        shown = self.timeline.piece_at(sign.piece, index)
        if shown is None:
            return self.deleted(reading, sign.piece)
        if sign.form in HANDLED:
            reading = self._taken_back(reading, shown)
        remarks: tuple[Finding, ...] = ()
        if sign.form not in (Form.ADD, Form.HIDE, Form.REVEAL):
            where = f"in {state.game.world.title(shown.place)}" if shown.place else "off the map"
            message = f"Correction: {shown.name} is now {where}{', reduced' if shown.reduced else ''}."
            message += " Both players must agree to it."
            remarks = (note("table.corrected", message, pieces=(shown,), places=places_of([shown])),)
        deed = Deed(
            partial(_correct, shown, sign.form is Form.DRAG), index, remarks=remarks, corrects=shown.id
        )
        return reading.adding(deed).without_astray(shown.id)

    def _taken_back(self, reading: Reading, shown: Piece) -> Reading:
        """Without the piece's last move, if that was a fault or the piece is put back along its way."""
        best = reading
        for entry, before, passed in reading.trail.recent():
            if entry.deed.corrects == shown.id:
                break
            if not handles(entry, shown.id):
                continue
            if entry.moment != next(each for each in passed[::-1] if handles(each, shown.id)).moment:
                break
            on_its_way = any(shown.place in passage.route[:-1] for passage in entry.state.passages)
            was = before.state[shown.id]
            as_it_was = (was.place, was.back) == (shown.place, shown.back)
            if entry.faults or on_its_way or as_it_was:
                best = (
                    self._without(reading, before, passed, [e for e in passed if handles(e, shown.id)])
                    or best
                )
            if as_it_was:
                break
        return best

    def unpressed(self, reading: Reading, sign: Action) -> Reading | None:
        """A button that is pressed again in correction mode takes back its last press."""
        for entry, before, passed in reading.trail.recent():
            action = entry.deed.action
            if (
                action
                and action.form is Form.PRESS
                and (action.option, action.piece) == (sign.option, sign.piece)
            ):
                message = (
                    f"Correction: this is taken back, with all that came of it: {before.state.words(action)}."
                )
                remark = note("table.corrected", f"{message} Both players must agree to it.")
                found = self._without(reading, before, passed, [entry])
                return found and found.noting(remark)
        return None

    def _without(
        self, reading: Reading, start: Entry, passed: list[Entry], dropped: list[Entry]
    ) -> Reading | None:
        """Their faults stay on the record, to be forgiven."""

        def emptied(entry: Entry) -> Entry:
            faults = tuple(finding for _, finding in entry.findings if finding.is_fault)
            return replace(entry, deed=Deed(None, entry.deed.at, remarks=faults))

        trail = self.trails.replay(start, [emptied(entry) if entry in dropped else entry for entry in passed])
        return reading._replace(trail=trail) if trail else None

    def deleted(self, reading: Reading, id_: str) -> Reading:
        """The rules go on asking after a unit, so one that is deleted is kept in the dead pile."""
        piece, position = reading.state[id_], reading.state.position
        if not is_kept(piece):
            return reading.adding(Deed(partial(_delete, piece), reading.at))
        # The subject withdraws what was said of a copy from the palette.
        message = f"{piece.name} was deleted. I count it as eliminated."
        remark = note("table.deleted", message, pieces=(piece,), subject=("copy", id_))
        deed = Deed(
            partial(_correct, piece.moved(position.dead_pile(piece)), False), reading.at, remarks=(remark,)
        )
        return reading.adding(deed)


def is_kept(piece: Piece) -> bool:
    return piece.counter.kind in ("unit", "support", "choice") and not piece.counter.unlimited


def _delete(marker: Piece, state: State) -> None:
    _correct(marker.moved(None), False, state)
    state.handle(Action("", Form.REMOVE, (marker.id,)))


def _correct(piece: Piece, moved: bool, state: State) -> None:
    state.put(piece)
    if moved and piece.is_unit and piece.place and piece.on_map and state.moment.turn:
        state.pass_through(Passage(piece, piece.place))
    for rule in state.book.rules:
        rule.corrected(state, piece)
