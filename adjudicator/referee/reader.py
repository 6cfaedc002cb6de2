"""Takes a reading one step on: from the event in hand to the signs that it leaves to be read."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from adjudicator.engine import slips
from adjudicator.engine.actions import HANDLING, INHERITED, MARGIN, Action, Form
from adjudicator.engine.findings import Finding, unchecked
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from adjudicator.referee.chat.remarks import ChatReader
from adjudicator.referee.meanings import Meanings
from adjudicator.referee.phases import pressed_early
from adjudicator.referee.queue import NEAR
from adjudicator.referee.reading import Branches, Later, Reading, Task
from adjudicator.referee.revisions import differences, is_kept, put_back
from adjudicator.referee.timeline import Seen, Timeline
from adjudicator.referee.trail import Deed, Due, Entry, Trails, agrees, undone
from adjudicator.rulings import Verdict
from adjudicator.table import events as ev


class Reader:
    def __init__(self, book: Rulebook, timeline: Timeline) -> None:
        self.book, self.timeline = book, timeline
        self.trails = Trails(timeline)
        self.meanings = Meanings(book, self.trails)
        self.phases, self.revisions = self.meanings.phases, self.meanings.revisions
        self._cues = {name: words for verb in book.verbs.values() for name, words in verb.cues.items()}
        vocabulary = next((verb.vocabulary for verb in book.verbs.values() if verb.vocabulary), None)
        self._chat = ChatReader(timeline.names, vocabulary) if vocabulary else None
        if self._chat:
            timeline.tell_whose()

    def starts(self) -> Iterator[Reading]:
        opening, known = self.timeline.opening, self.timeline.known
        message = "The game before this log was not given, so whatever depends on it is not checked."
        remarks = () if known else (unchecked("history.unknown", message),)
        state = self.book.start(opening, opening.moment, known)
        yield self._start(state, remarks, 0)
        if not known and (earlier := self.phases.before(state)):
            state = self.book.start(opening, earlier, known)
            yield self._start(state, (*remarks, pressed_early(state)), slips.BUTTON_EARLY + slips.UNEXPLAINED)

    def _start(self, state: State, remarks: tuple[Finding, ...], cost: float) -> Reading:
        findings = tuple((-1, finding) for finding in (*remarks, *state.findings))
        trail = Entry(self.trails, None, Deed(None, -1), state.moment, state, findings)
        for target, attackers in self.timeline.opening.attacks.items():
            sign = Action("", Form.AIM, attackers, target, option=INHERITED)
            for _, action in self.meanings.of(trail.state, Task(sign, -1))[:1]:
                trail = trail.then(Deed(action, -1, sign))
        return Reading(trail, cost, 0)

    def branches(self, reading: Reading) -> Branches:
        if reading.at == len(self.timeline.events):
            return self._finished(reading)
        if not reading.begun:
            return self._begin(reading._replace(begun=True), self.timeline.events[reading.at])
        if reading.todo:
            return self.meanings.read(reading._replace(todo=reading.todo[1:]), reading.todo[0])
        return self._next_event(reading)

    def _finished(self, reading: Reading) -> Iterator[Reading]:
        if reading.is_settled:
            reading = self.phases.ended(reading)
            entry = reading.trail.then(Deed(_leave_open, reading.at - 1))
            entry.price = slips.FAULT * entry.faults + slips.LEFT_UNDONE * undone(reading.state)
            entry.price += sum(finding.unlikely for _, finding in entry.findings if not finding.code)
            yield reading.then(entry)._replace(at=reading.at + 1)

    def _next_event(self, reading: Reading) -> Iterator[Reading]:
        """Whatever was shown too soon may have its turn now."""
        if reading.held:
            first, rest = reading.held[0], reading._replace(held=reading.held[1:])
            id_, index = first.sign.piece, reading.at
            if first.sign.form in (Form.DRAG, Form.FLIP) and agrees(
                reading.state, id_, self.timeline.piece_at(id_, index)
            ):
                yield rest
                return
            if first.at < index and first.moment:
                yield rest.doing(first._replace(waited=True, origin=None))
            events = self.timeline.events
            # A die is not kept for the other player to use.
            hands_over = events[index + 1 : index + 2] and events[index + 1].sitting != events[index].sitting
            if any(
                index - task.at >= task.patience or (hands_over and task.sign.dice) for task in reading.held
            ):
                return
            is_roll = any(isinstance(seen.event, ev.Rolled) for seen in events[index + 1 : index + 2])
            foreseen = is_roll and any(
                not task.moment and task.sign.form in HANDLING for task in reading.held
            )
            reading = reading.paying(slips.WAITING + slips.FORESEEN * foreseen)
        yield reading._replace(at=reading.at + 1, begun=False)

    def _begin(self, reading: Reading, seen: Seen) -> Branches:
        sign, event = seen.sign, seen.event
        remarks = [seen.remark] if seen.remark else []
        if isinstance(event, ev.Rolled) and event.outside:
            message = f"The roll of {event.total} was typed in from outside; check it with the dice server."
            remarks.append(unchecked("dice.unverified", message))
        if remarks:
            reading = reading.noting(*remarks)
        if isinstance(event, ev.Phased):
            return self.phases.pressed(reading, event.moment)
        if sign and sign.dice and self._cues:
            talk = self.timeline.talk(reading.at)
            sign = sign._replace(
                cues=tuple(name for name, words in self._cues.items() if talk.has_just(words))
            )
        if sign and sign.dice and self._chat:
            after, read = self.timeline.said_after(reading.at), self._chat.remarks
            sign = sign._replace(remarks=tuple(r._replace(by=by) for text, by in after for r in read(text)))
        if self._chat and isinstance(event, ev.Said):
            sign = Action("", Form.SAY, by=seen.by, remarks=self._chat.remarks(event.text))
        elif sign and seen.by:
            sign = sign._replace(by=seen.by)
        position = reading.state.position
        if sign is None or (sign.form is not Form.ADD and not all(id_ in position for id_ in sign.pieces)):
            return [reading]
        waiting = _waiting(reading, sign.piece)
        if waiting and sign.form in (Form.DRAG, Form.FLIP) and (seen.correcting or not waiting.moment):
            return []
        if seen.correcting and sign.form in HANDLING:
            return [self.revisions.corrected(reading, sign)]
        if (
            seen.correcting
            and sign.form is Form.PRESS
            and (unpressed := self.revisions.unpressed(reading, sign))
        ):
            return [unpressed]
        if sign.form is Form.REMOVE and is_kept(position[sign.piece]):
            return [self.revisions.deleted(reading, sign.piece)]
        chores = reading.trail.chores or {}
        if neglected := [id_ for id_ in sign.pieces if id_ in chores]:
            return self._with_chores(reading, sign, neglected)
        return chain(self._signs(reading, sign), self._by_the_table(reading, sign))

    def _by_the_table(self, reading: Reading, sign: Action) -> Iterator[Later]:
        """No fault rests on a result that is in doubt, and that has left a unit otherwise than the table shows it."""
        for id_, due in (reading.trail.chores or {}).items():
            real, shown = reading.state.position.get(id_), self.timeline.piece_at(id_, reading.at)
            if due.chore.doubt and real and real.is_unit and shown and real.place != shown.place:
                yield Later(
                    reading.cost + _price_of_skipping(due), partial(self._played_on, reading, sign, [id_])
                )

    def _signs(self, reading: Reading, sign: Action) -> Iterator[Reading]:
        index, id_ = reading.at, sign.piece
        shown = self.timeline.piece_at(id_, index)
        if (
            sign.form not in (Form.DRAG, Form.FLIP)
            or shown is None
            or sign.option == MARGIN
            or not shown.place
        ):
            is_swept = sign.option == MARGIN
            yield (reading.without_astray(id_) if is_swept else reading).doing(
                Task(sign, index, reading if is_swept else None)
            )
            return
        if waiting := _waiting(reading, id_):
            behind_it = Task(sign, index, patience=waiting.patience, moment=waiting.moment)
            yield reading._replace(held=(*reading.held, behind_it))
            return
        astray, real = reading.astray.get(id_), reading.state[id_]
        forms = (astray.forms if astray else frozenset()) | {sign.form}
        signs = [each._replace(by=sign.by) for each in differences(real, shown, forms)]
        rest = reading.without_astray(id_)
        if not signs:
            yield rest.noting(put_back(real)) if astray else rest
        for order in dict.fromkeys((tuple(signs), tuple(signs[::-1]))) if signs else ():
            yield rest.doing(
                *(Task(each, index, reading, astray.tried if astray else None) for each in order)
            )

    def _with_chores(self, reading: Reading, sign: Action, neglected: list[str]) -> Branches:
        """The rules have changed these pieces already, and the table has yet to show it."""
        index, chores, id_ = reading.at, reading.trail.chores or {}, sign.piece
        shown, seen = self.timeline.piece_at(id_, index), self.timeline.events[index]
        if (
            sign.form in HANDLING
            and id_ in chores
            and chores[id_].chore.is_taken_up_by(reading.state, id_, sign)
        ):
            yield reading.without_astray(id_).doing(Task(sign, index, reading))
            return
        if sign.form in (Form.DRAG, Form.FLIP) and shown:
            real = reading.state[id_]
            if agrees(reading.state, id_, shown):
                # The dead pile and the tray serve alike, and the rules go by the one that was used.
                deed = Deed(lambda state: state.put(shown if shown.place else real), index)
                yield reading.adding(deed)
                return
            if real.place == shown.place if sign.form is Form.DRAG else real.back == shown.back:
                yield reading
                return
            # If the chore is in doubt, a piece that is left there is likelier to be in play.
            chore, is_moved_on = chores[id_].chore, 0 < seen.next_touch - index <= NEAR
            is_in_play = chore.doubt and real.is_unit and not is_moved_on
            if (chore.inert or seen.next_touch) and not is_in_play:
                yield reading.paying(slips.PUSHED_ABOUT)
            was = self.timeline.piece_at(id_, index - 1)
            if sign.form is Form.DRAG and was and was.place == real.place:
                yield reading.doing(Task(sign, index))
        else:
            yield reading.doing(Task(sign, index))
        if sign.form in (Form.DRAG, Form.FLIP, Form.AIM, Form.ROLL, Form.PRESS):
            yield Later(
                reading.cost + _price_of_skipping(chores[neglected[0]]) - 1,
                partial(self._played_on, reading, sign, neglected),
                needed=True,
            )

    def _played_on(self, reading: Reading, sign: Action, neglected: list[str]) -> Iterator[Reading]:
        """Pieces are used as the table shows them, so their chores, and those that came with them, are skipped."""
        index, chores = reading.at, reading.trail.chores or {}
        causes = {(chores[id_].at, chores[id_].chore.code) for id_ in neglected}
        skipped = [id_ for id_, due in chores.items() if (due.at, due.chore.code) in causes]
        faults = tuple(finding for _, finding in self.trails.overdue(reading.trail, skipped, index))
        entry = reading.trail.then(
            Deed(self.trails.adopting(reading.trail, skipped, index - 1), index, remarks=faults)
        )
        entry.chores = {id_: due for id_, due in (entry.chores or {}).items() if id_ not in skipped}
        # Of two faults that are as likely, name the one that the players would see first.
        is_play = sign.form not in HANDLING or not chores[neglected[0]].chore.inert
        price = sum(slips.VERDICTS[each.verdict] for each in faults) + (-1 if is_play else 1)
        yield from self._signs(reading.then(entry, price), sign)


def _price_of_skipping(due: Due) -> float:
    return slips.VERDICTS[Verdict.UNCHECKED if due.chore.doubt else Verdict.ILLEGAL]


def _waiting(reading: Reading, piece: str) -> Task | None:
    """The latest thing to be done with it too soon."""
    held = (task for task in reading.held[::-1] if task.sign.piece == piece and task.sign.form in HANDLING)
    return next(held, None)


def _leave_open(state: State) -> None:
    for rule in state.book.having(Rule.play_stops):
        rule.play_stops(state)
    for rule in state.book.having(Rule.left_open):
        for finding in rule.left_open(state):
            state.say(finding)
