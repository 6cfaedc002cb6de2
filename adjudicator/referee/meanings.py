"""From a sign on the table to the actions that it may mean, each at its price."""

from dataclasses import replace
from functools import partial
from itertools import chain, islice

from adjudicator.engine import slips
from adjudicator.engine.actions import HANDLING, MARGIN, NEXT_PHASE, Action, Form
from adjudicator.engine.findings import Finding, listed, note
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.rules import Otherwise, Verb
from adjudicator.engine.state import State
from adjudicator.referee.clues import AT_ONCE, OTHER_RESULT, Clues
from adjudicator.referee.guesses import Guesses
from adjudicator.referee.overshoots import both_ways
from adjudicator.referee.phases import Phases, paid_for_presses
from adjudicator.referee.plain_dice import PlainDice
from adjudicator.referee.reading import Branches, Later, Reading, Task
from adjudicator.referee.revisions import Revisions, handles, remark_on
from adjudicator.referee.trail import Deed, Entry, Trails
from adjudicator.referee.waiting import held, nudged
from adjudicator.rulings import Verdict

NEAR_PHASES = 2
"""How far ahead a plain die that fits this phase may be meant instead."""


class Meanings:
    def __init__(self, book: Rulebook, trails: Trails) -> None:
        self.book, self.timeline = book, trails.timeline
        self.phases, self.revisions = Phases(book, trails), Revisions(trails)
        self.guesses, self.clues = Guesses(book, trails.timeline), Clues(trails.timeline)
        self.dice, self.otherwise = PlainDice(book, trails, self.clues), book[Otherwise]

    def of(self, state: State, task: Task) -> list[tuple[Verb, Action]]:
        verbs = self.book.showing_as(task.sign, state.position)
        if task.waited:
            verbs = [verb for verb in verbs if verb.early]
        if task.regrouped:
            verbs = [verb for verb in verbs if verb.dice]
        if task.only:
            verbs = [verb for verb in verbs if verb.id in task.only]
        looks = task.sign[1:]
        return [
            (verb, action)
            for verb in verbs
            for action in verb.meanings(state, Action._make((verb.id, *looks)))
        ]

    def _done(self, reading: Reading, task: Task, verb: Verb, action: Action) -> Entry:
        state, index = reading.state, task.at
        remarks: tuple[Finding, ...] = ()
        if task.waited and verb.early:
            remarks = remark_on(verb.early, verb.words(state, action), state, action)
            index = index if action.form in HANDLING else reading.at
        entry = reading.trail.then(Deed(action, index, task.sign, remarks))
        entry.price += sum(
            slips.VERDICTS[each.verdict] for each in remarks if each.verdict is Verdict.UNCHECKED
        )
        is_told = task.tried and task.tried.code in (verb.rethought.excuses or [task.tried.code])
        if task.tried and is_told and verb.rethought.code and not entry.faults:
            wrong, cited = task.tried, state.game.rules.number_of(task.tried.code, task.tried.rule)
            (remark,) = remark_on(verb.rethought, wrong.message.removesuffix("."), state, action)
            remark = replace(remark, rule=cited, places=tuple(dict.fromkeys((*remark.places, *wrong.places))))
            entry = reading.trail.then(entry.deed._replace(remarks=(*remarks, remark)))
        return entry

    def read(self, reading: Reading, task: Task) -> Branches:
        state, sign = reading.state, task.sign
        meanings = self.of(state, task)
        if task.waited and sign.dice:
            # It has been kept for the most patient of the verbs.
            meanings = [
                each for each in meanings if each[0].early and reading.at - task.at <= each[0].early.within
            ]
        is_plain = task.is_plain_die
        if is_plain and not task.waited and any(each.is_plain_die for each in reading.held):
            # Plain dice count in the order that they were rolled.
            yield from chain(self.dice.otherwise(reading, task, None), held(reading, task, None))
            return
        against = self.clues.against_each(state, task.at, meanings) if is_plain else [0.0] * len(meanings)
        best: Entry | None = None
        for rank, (verb, action) in enumerate(meanings):
            entry = self._done(reading, task, verb, action)
            if task.waited and sign.form in HANDLING and (entry.faults or state.moment != task.moment):
                continue
            entry.price += slips.UNHEEDED * len(unheeded := self.guesses.unheeded(state, task, action))
            # To play a result as it was miscalled is one mistake, and not two.
            entry.price -= slips.MISCALLED * bool(entry.faults and _follows_miscall(reading))
            best = entry if best is None or entry.price < best.price else best
            clues = against[rank] + (
                self.clues.against(state, task.at, verb, action) if is_plain or action.place else 0
            )
            found = reading.then(entry, slips.NEXT_BEST * rank + clues)
            if sign.form is Form.DRAG and (ways := both_ways(reading, found, entry, slips.NEXT_BEST * rank)):
                found, straight = ways
                yield straight
            if unheeded:
                remarks = (_not_counted(state, action, unheeded),)
                found = found.adding(Deed(None, task.at, remarks=remarks, strained=True), 0)
            if remark := self.clues.miscalled(state, task.at, verb, action):
                # If the attack is a guess, it is the guess that may be wrong.
                remark = replace(remark, verdict=Verdict.UNCHECKED) if task.guesses else remark
                deed = Deed(None, task.at, remarks=(remark,), strained=bool(task.guesses))
                found = found.adding(deed, slips.MISCALLED)
            yield self.dice.against_the_chat(found, task, state, verb, action) if is_plain else found
        if not meanings and not (task.waited or task.regrouped or task.rephased or task.guesses):
            if sign.option == MARGIN and not state[sign.piece].is_unit:
                yield reading
                return
            best = self._done(reading, task, self.otherwise, sign._replace(verb=self.otherwise.id))
            if self.guesses.is_announced(state, task):
                yield reading.then(best, slips.DIE_PASSED_OVER)
            else:
                is_shown_as_loss = sign.option == MARGIN and self.timeline.follows_roll(task.at)
                is_attack_roll = is_plain and self.timeline.follows_declaration(task.at)
                price = slips.SWEPT_AFTER_ROLL * is_shown_as_loss + slips.DIE_IGNORED * is_attack_roll
                found = reading.then(best, price)
                yield (
                    self.dice.against_the_chat(found, task, state, self.otherwise, sign)
                    if is_plain
                    else found
                )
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
        is_plain = task.is_plain_die
        in_trouble = best is None or best.price >= slips.IN_TROUBLE or is_plain
        fault = next((finding for _, finding in best.findings if finding.is_fault), None) if best else None
        found: list[Branches] = [self.guesses.before(reading, task, in_trouble)]
        if (
            in_trouble
            and not (task.rephased or task.guesses or _is_half_read(reading, task))
            and (not is_plain or self.dice.is_rolled_for_with(len(sign.dice)))
        ):
            most = NEAR_PHASES if best and not best.price else len(self.book.game.sequence.phases) + 1
            done = best.deed.action if best else None
            leeway = self.book.verbs[done.verb if done else Otherwise.id].in_later_phase
            is_passed_over = is_plain and self._is_fresh(reading) and not self._lasts(state, task, done)
            start = self.dice.kept_for_later(reading, task, best) if is_passed_over else reading
            if is_plain and "combat" in state.phase.does and self.guesses.is_announced(state, task):
                start = start.paying(slips.UNHEEDED)
            onward = partial(
                self.phases.forgotten, start, task, partial(self._fit, task), most, fault, leeway
            )
            found.append([Later(start.cost + slips.LEAST_SLIP, onward)])
        if in_trouble and task.origin:
            tried = (task.tried or fault) if has_meaning else task.tried
            # In a phase that the display has left, a piece can only be put back as it was.
            behind = self.phases.is_behind(reading)
            found.append(
                nudged(self.timeline, task.origin, tried, behind or self._takes_something(state, best), best)
            )
            if not task.rephased:
                rethought = partial(self.revisions.changes_of_mind, task.origin, tried, behind)
                found.append([Later(task.origin.cost + slips.CHANGE_OF_MIND, rethought)])
        if task.waited or task.rephased or task.guesses:
            return chain(*found)
        for verb in self.book.showing_as(sign, state.position):
            if verb.late and (not verb.late.excuses or (fault and fault.code in verb.late.excuses)):
                late = partial(self.revisions.late, reading, task, verb, verb.late)
                found.append([Later(reading.cost + slips.TOO_LATE, late)])
        if in_trouble:
            found.append(held(reading, task, fault))
        if is_plain:
            found.append(self.dice.otherwise(reading, task, best if has_meaning else None))
        return chain(*found)

    def _is_fresh(self, reading: Reading) -> bool:
        """Whether the last thing to be done was done in this sitting."""
        events = self.timeline.events
        return events[max(reading.trail.deed.at, 0)].sitting == events[reading.at].sitting

    def _lasts(self, state: State, task: Task, roll: Action | None) -> bool:
        """Whether a die would be the very same roll in the next phase, as for an attack that is no overrun."""
        if not (roll and roll.place):
            return False
        later = state.remember("next", lambda: state.force(NEXT_PHASE))
        return any(action == roll for _, action in self.of(later, task))

    def _fit(self, task: Task, state: State) -> bool | None:
        """Whether a sign is legal in a state, and not far-fetched. None if it means nothing there."""
        meanings = [(verb, action) for verb, action in self.of(state, task) if verb.opens_phase]
        if not meanings:
            return False if next(self.guesses.candidates(state, task), None) else None
        # What only a player's absence would excuse may be a plain move of a later phase.
        objections = (state.force(action).objections for _, action in meanings)
        return any(not any(o.is_fault or o.unlikely >= slips.RARE for o in each) for each in objections)

    def _side_of(self, task: Task, state: State, even_at_fault: bool) -> str | None:
        meanings = self.of(state, task)
        if not meanings:
            # It may be all that shows of something that needs no sign, such as an overrun with no roll.
            guesses = self.guesses.candidates(state, task)
            meanings = [(verb, action) for verb, action in guesses if verb.unseen and not verb.unseen.code]
        for verb, action in meanings:
            if (even_at_fault and verb.routine) or not state.force(action).at_fault:
                return verb.side_of(state, action)
        return None

    def _takes_something(self, state: State, entry: Entry | None) -> bool:
        action = entry.deed.action if entry else None
        return bool(action and self.book.verbs[action.verb].takes_something(state, action))


def _not_counted(state: State, action: Action, unheeded: list[Action]) -> Finding:
    pieces = (state.position.get(id_) for each in (*unheeded, action) for id_ in each.pieces)
    return note(
        "chat.not-counted",
        f"By the chat a player meant to {listed(map(state.words, unheeded))}. I take it that he did not.",
        pieces=tuple(filter(None, pieces)),
        places=(action.place,) if action.place else (),
    )


def _follows_miscall(reading: Reading) -> bool:
    """Whether the last roll's result was called wrongly, and has had no fault yet."""
    for entry in islice(reading.trail.back(), AT_ONCE):
        if any(each.code == OTHER_RESULT for each in entry.deed.remarks):
            return True
        if entry.faults or (entry.deed.action and entry.deed.action.dice):
            break
    return False


def _is_half_read(reading: Reading, task: Task) -> bool:
    """Whether a piece was both dragged and flipped, and one of the two has been read. No phase ends between them."""
    last = reading.trail
    return (
        task.sign.form in HANDLING
        and last.deed.at == task.at
        and not last.idle
        and handles(last, task.sign.piece)
    )
