"""Takes a reading one step on, in every way that the event in hand allows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from adjudicator.engine.actions import HANDLING, INHERITED, MARGIN, Action, Form
from adjudicator.engine.findings import Finding, unchecked
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.rules import Otherwise, Rule, Verb
from adjudicator.engine.state import State
from adjudicator.referee import slips
from adjudicator.referee.guesses import Guesses
from adjudicator.referee.phases import Phases, paid_for_presses, pressed_early
from adjudicator.referee.reading import Astray, Branches, Later, Reading, Task
from adjudicator.referee.revisions import Revisions, differences, is_kept, put_back, remark_on
from adjudicator.referee.timeline import Seen, Timeline
from adjudicator.referee.trail import Deed, Entry, Trails, agrees, undone
from adjudicator.table import events as ev

LONGEST_NUDGE = 300
"""In events."""
NEAR_PHASES = 2
"""How far ahead a plain die that fits this phase may be meant instead."""
CHORE_AHEAD = 4
"""How many events early a chore may be done."""


class Reader:
    def __init__(self, book: Rulebook, timeline: Timeline) -> None:
        self.book, self.timeline = book, timeline
        self.trails = Trails(timeline)
        self.phases, self.revisions = Phases(book, self.trails), Revisions(self.trails)
        self.guesses = Guesses(book, self.trails)
        self.otherwise = book[Otherwise]
        self._cues = {name: words for verb in book.verbs.values() for name, words in verb.cues.items()}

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
        trail = Entry(None, Deed(None, -1), state.moment, state, findings)
        for target, attackers in self.timeline.opening.attacks.items():
            sign = Action("", Form.AIM, attackers, target, option=INHERITED)
            for _, action in self._meanings(trail.state, Task(sign, -1))[:1]:
                trail = self.trails.enter(trail, Deed(action, -1, sign))
        return Reading(trail, cost, 0)

    def branches(self, reading: Reading) -> Branches:
        if reading.at == len(self.timeline.events):
            return self._finished(reading)
        if not reading.begun:
            return self._begin(reading._replace(begun=True), self.timeline.events[reading.at])
        if reading.todo:
            return self._read(reading._replace(todo=reading.todo[1:]), reading.todo[0])
        return self._next_event(reading)

    def _finished(self, reading: Reading) -> Iterator[Reading]:
        if reading.is_settled:
            entry = self.trails.enter(reading.trail, Deed(_leave_open, reading.at - 1))
            price = slips.FAULT * entry.faults + slips.LEFT_UNDONE * undone(reading.state)
            yield reading.then(entry, price)._replace(at=reading.at + 1)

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
            if any(index - task.at >= task.patience for task in reading.held):
                return
            reading = reading.paying(slips.WAITING)
        yield reading._replace(at=reading.at + 1, begun=False)

    # From an event to the signs that it leaves to be read.

    def _begin(self, reading: Reading, seen: Seen) -> Branches:
        sign, event = seen.sign, seen.event
        remarks = [seen.remark] if seen.remark else []
        if isinstance(event, ev.Rolled) and event.outside:
            message = f"The roll of {event.total} was typed in from outside; check it with the dice server."
            remarks.append(unchecked("dice.unverified", message))
        if remarks:
            reading = self._noting(reading, *remarks)
        if isinstance(event, ev.Phased):
            return self.phases.pressed(reading, event.moment)
        if sign and sign.dice and self._cues:
            talk = self.timeline.talk(reading.at)
            sign = sign._replace(
                cues=tuple(name for name, words in self._cues.items() if talk.has_just(words))
            )
        position = reading.state.position
        if sign is None or (sign.form is not Form.ADD and not all(id_ in position for id_ in sign.pieces)):
            return [reading]
        waiting = [
            task for task in reading.held if task.sign.piece == sign.piece and task.sign.form in HANDLING
        ]
        if waiting and sign.form in (Form.DRAG, Form.FLIP) and (seen.correcting or not waiting[-1].moment):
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
        return self._signs(reading, sign)

    def _noting(self, reading: Reading, *remarks: Finding) -> Reading:
        return reading.then(self.trails.enter(reading.trail, Deed(None, reading.at, remarks=remarks)))

    def _signs(self, reading: Reading, sign: Action) -> Iterator[Reading]:
        index, id_ = reading.at, sign.piece
        shown = self.timeline.piece_at(id_, index)
        if (
            sign.form not in (Form.DRAG, Form.FLIP)
            or shown is None
            or sign.option == MARGIN
            or not shown.place
        ):
            yield (reading.without_astray(id_) if sign.option == MARGIN else reading).doing(Task(sign, index))
            return
        if waiting := [
            task for task in reading.held if task.sign.piece == id_ and task.sign.form in HANDLING
        ]:
            yield reading._replace(
                held=(
                    *reading.held,
                    Task(sign, index, patience=waiting[-1].patience, moment=waiting[-1].moment),
                )
            )
            return
        astray, real = reading.astray.get(id_), reading.state[id_]
        signs = differences(real, shown, (astray.forms if astray else frozenset()) | {sign.form})
        rest = reading.without_astray(id_)
        if not signs:
            yield self._noting(rest, put_back(real)) if astray else rest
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
                yield reading.then(self.trails.enter(reading.trail, deed))
                return
            if real.place == shown.place if sign.form is Form.DRAG else real.back == shown.back:
                yield reading
                return
            if chores[id_].chore.inert or seen.next_touch:
                yield reading.paying(slips.PUSHED_ABOUT)
            was = self.timeline.piece_at(id_, index - 1)
            if sign.form is Form.DRAG and was and was.place == real.place:
                yield reading.doing(Task(sign, index))
        else:
            yield reading.doing(Task(sign, index))
        if sign.form in (Form.DRAG, Form.FLIP, Form.AIM, Form.ROLL, Form.PRESS):
            yield Later(reading.cost + slips.FAULT - 1, partial(self._played_on, reading, sign, neglected))

    def _played_on(self, reading: Reading, sign: Action, neglected: list[str]) -> Iterator[Reading]:
        """Pieces are used as the table shows them, so their chores, and those that came with them, are skipped."""
        index, chores = reading.at, reading.trail.chores or {}
        causes = {(chores[id_].at, chores[id_].chore.code) for id_ in neglected}
        skipped = [id_ for id_, due in chores.items() if (due.at, due.chore.code) in causes]
        faults = tuple(finding for _, finding in self.trails.overdue(reading.trail, skipped, index))
        entry = self.trails.enter(
            reading.trail,
            Deed(self.trails.adopting(reading.trail, skipped, index - 1), index, remarks=faults),
        )
        entry.chores = {id_: due for id_, due in (entry.chores or {}).items() if id_ not in skipped}
        # Of two faults that are as likely, name the one that the players would see first.
        is_play = sign.form not in HANDLING or not chores[neglected[0]].chore.inert
        yield from self._signs(reading.then(entry, slips.FAULT * len(faults) + (-1 if is_play else 1)), sign)

    # From a sign to an action.

    def _meanings(self, state: State, task: Task) -> list[tuple[Verb, Action]]:
        verbs = self.book.showing_as(task.sign)
        if task.waited:
            verbs = [verb for verb in verbs if verb.early]
        if task.only:
            verbs = [verb for verb in verbs if verb.id in task.only]
        return [
            (verb, action)
            for verb in verbs
            for action in verb.meanings(state, task.sign._replace(verb=verb.id))
        ]

    def _done(self, reading: Reading, task: Task, verb: Verb, action: Action) -> Entry:
        state, index = reading.state, task.at
        remarks: tuple[Finding, ...] = ()
        if task.waited and verb.early:
            remarks = remark_on(verb.early, verb.words(state, action), state, action)
            index = index if action.form in HANDLING else reading.at
        entry = self.trails.enter(reading.trail, Deed(action, index, task.sign, remarks))
        if task.tried and verb.rethought.code and not entry.faults:
            wrong, cited = task.tried, state.game.rules.number_of(task.tried.code, task.tried.rule)
            (remark,) = remark_on(verb.rethought, wrong.message.removesuffix("."), state, action)
            remark = replace(remark, rule=cited, places=tuple(dict.fromkeys((*remark.places, *wrong.places))))
            entry = self.trails.enter(reading.trail, entry.deed._replace(remarks=(*remarks, remark)))
        return entry

    def _read(self, reading: Reading, task: Task) -> Branches:
        state, sign = reading.state, task.sign
        meanings = self._meanings(state, task)
        is_plain = sign.form is Form.ROLL and not sign.option
        if (
            is_plain
            and not task.waited
            and any(each.sign.dice and not each.sign.option for each in reading.held)
        ):
            # Plain dice count in the order that they were rolled.
            yield from chain(self._other_dice(reading, task, None), self._held(reading, task, None))
            return
        talk = self.timeline.talk(task.at) if is_plain and meanings[1:] else None
        best: Entry | None = None
        for rank, (verb, action) in enumerate(meanings):
            entry = self._done(reading, task, verb, action)
            if task.waited and sign.form in HANDLING and (entry.faults or state.moment != task.moment):
                continue
            best = entry if best is None or entry.price < best.price else best
            against = 0
            if talk:
                # The chat may name its place, and a player more often rolls his own die.
                roller = self.timeline.sides[self.timeline.events[task.at].sitting]
                against = (not talk.names_place(state.world, action.place)) + (
                    verb.side_of(state, action) != roller
                )
            yield reading.then(entry, slips.NEXT_BEST * rank + slips.AGAINST_CLUE * against)
        if not meanings and not (task.waited or task.joined or task.rephased or task.guesses):
            if sign.option == MARGIN and not state[sign.piece].is_unit:
                yield reading
                return
            best = self._done(reading, task, self.otherwise, sign._replace(verb=self.otherwise.id))
            yield reading.then(best)
            if best.idle:
                return
        done = best and best.deed.action
        is_routine = best and done and not best.price and not is_plain and self.book.verbs[done.verb].routine
        if (paid := paid_for_presses(reading)) is not None and not (
            task.waited or task.rephased or task.guesses
        ):
            # Even what is legal here may be the last thing that the phase before was waiting for.
            premature = partial(self.phases.premature, reading, task, partial(self._side_of, task))
            yield Later(reading.cost - paid + slips.BUTTON_EARLY, premature)
        if is_routine:
            return
        if not task.waited or sign.form not in HANDLING:
            yield Later(
                reading.cost + slips.LEAST_SLIP, partial(self._slips, reading, task, best, bool(meanings))
            )

    def _slips(self, reading: Reading, task: Task, best: Entry | None, has_meaning: bool) -> Branches:
        """Every other way that the sign may have been meant."""
        sign, state = task.sign, reading.state
        is_plain = sign.form is Form.ROLL and not sign.option
        in_trouble = best is None or best.price > 0 or is_plain
        fault = next((finding for _, finding in best.findings if finding.is_fault), None) if best else None
        found: list[Branches] = [self.guesses.before(reading, task, in_trouble)]
        if (
            in_trouble
            and not (task.rephased or task.guesses)
            and (not is_plain or self._takes(len(sign.dice)))
        ):
            most = NEAR_PHASES if best and not best.price else len(self.book.game.sequence.phases) + 1
            done = best.deed.action if best else None
            leeway = self.book.verbs[done.verb].in_later_phase(state) if done else None
            excuse = (leeway, fault) if leeway and fault else None
            onward = partial(self.phases.forgotten, reading, task, partial(self._fit, task), most, excuse)
            found.append([Later(reading.cost + slips.LEAST_SLIP, onward)])
        if in_trouble and task.origin:
            tried = (task.tried or fault) if has_meaning else task.tried
            # In a phase that the display has left, a piece can only be put back as it was.
            behind = self.phases.is_behind(reading)
            found.append(self._nudged(task.origin, tried, behind or self._takes_something(state, best), best))
            if not (behind or task.rephased):
                rethought = partial(self.revisions.changes_of_mind, task.origin, tried)
                found.append([Later(task.origin.cost + slips.CHANGE_OF_MIND, rethought)])
        if task.waited or task.rephased or task.guesses:
            return chain(*found)
        for verb in self.book.showing_as(sign):
            if verb.late and (not verb.late.excuses or (fault and fault.code in verb.late.excuses)):
                late = partial(self.revisions.late, reading, task, verb, verb.late)
                found.append([Later(reading.cost + slips.TOO_LATE, late)])
        if in_trouble:
            found.append(self._held(reading, task, fault))
        if is_plain:
            found.append(self._other_dice(reading, task, best if has_meaning else None))
        return chain(*found)

    def _takes(self, dice: int) -> bool:
        """Whether anything is rolled for with that many."""
        verbs = self.book.showing_as(Action("", Form.ROLL))
        buttons = self.book.game.actions.values()
        return any(verb.dice in (0, dice) for verb in verbs) or any(button.dice == dice for button in buttons)

    def _fit(self, task: Task, state: State) -> bool | None:
        """Whether a sign is legal in a state. None if it means nothing there."""
        meanings = [(verb, action) for verb, action in self._meanings(state, task) if verb.opens_phase]
        if not meanings:
            return False if next(self.guesses.candidates(state, task, False), None) else None
        return any(not state.force(action).at_fault for _, action in meanings)

    def _side_of(self, task: Task, state: State) -> str | None:
        meanings = self._meanings(state, task)
        legal = (verb.side_of(state, action) for verb, action in meanings if not state.force(action).at_fault)
        return next(legal, None)

    def _takes_something(self, state: State, entry: Entry | None) -> bool:
        action = entry.deed.action if entry else None
        return bool(action and self.book.verbs[action.verb].takes_something(state, action))

    def _nudged(
        self, reading: Reading, tried: Finding | None, binding: bool, best: Entry | None
    ) -> Iterator[Reading]:
        """The piece is handled again, so this may be no more than a step on its way."""
        events, index = self.timeline.events, reading.at
        seen = events[index]
        if not (seen.sign and 0 < seen.next_touch - index <= LONGEST_NUDGE):
            return
        id_ = seen.sign.piece
        returns = agrees(reading.state, id_, self.timeline.piece_at(id_, seen.next_touch))
        action = best.deed.action if best else None
        within = self.book.verbs[action.verb].nudged_within if action else None
        if within is not None and self.timeline.buttons_between(index, seen.next_touch) > within + returns:
            return
        if returns or not (binding or events[seen.next_touch].presses > seen.presses):
            forms = (reading.astray[id_].forms if id_ in reading.astray else frozenset()) | {seen.sign.form}
            yield reading.paying(slips.NUDGE)._replace(
                astray={**reading.astray, id_: Astray(forms, tried, returns)}
            )

    def _held(self, reading: Reading, task: Task, fault: Finding | None) -> Iterator[Reading]:
        """It comes before something that it should follow."""
        if task.sign.dice and task.sign.place and fault and fault.code.endswith("wrong-phase"):
            return  # Its attack has been declared, so it waits for nothing.
        leeways = (verb.early for verb in self.book.showing_as(task.sign) if verb.early)
        spans = [
            each.within for each in leeways if not each.excuses or (fault and fault.code in each.excuses)
        ]
        # With no verb to wait for, it can only be a chore done early, or the first of several dice.
        if spans or task.sign.form in (Form.DRAG, Form.FLIP) or (task.sign.dice and not task.sign.option):
            moment = reading.state.moment if spans else None
            waiting = task._replace(patience=max(spans, default=CHORE_AHEAD), origin=None, moment=moment)
            yield reading.paying(slips.TOO_SOON)._replace(held=(*reading.held, waiting))

    def _other_dice(self, reading: Reading, task: Task, best: Entry | None) -> Iterator[Reading]:
        sign, index = task.sign, task.at
        if len(sign.dice) > 1 and not task.joined:
            singly = (Task(sign._replace(dice=(die,)), index) for die in sign.dice)
            yield reading.paying(slips.DICE_REGROUPED).doing(*singly)
        last = reading.held[-1] if reading.held else None
        if last and last.sign.form is Form.ROLL and not last.sign.option:
            together = Task(sign._replace(dice=last.sign.dice + sign.dice), index, joined=True)
            yield (
                reading.paying(slips.DICE_REGROUPED - slips.TOO_SOON)
                ._replace(held=reading.held[:-1])
                .doing(together)
            )
        if best and not task.joined:
            entry = self._done(reading, task, self.otherwise, sign._replace(verb=self.otherwise.id))
            yield reading.then(entry, 0 if 0 < best.price < slips.FAULT else slips.DIE_IGNORED)


def _leave_open(state: State) -> None:
    for rule in state.book.having(Rule.play_stops):
        rule.play_stops(state)
    for rule in state.book.having(Rule.left_open):
        for finding in rule.left_open(state):
            state.say(finding)
