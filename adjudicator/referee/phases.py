"""The phase button: pressed, forgotten, pressed too soon, and stepped back."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile
from typing import NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.actions import END_PHASE, NEXT_PHASE, Action, Form
from adjudicator.engine.findings import Finding, note, unchecked
from adjudicator.engine.rulebook import Rulebook
from adjudicator.engine.rules import Leeway, Rule
from adjudicator.engine.state import State
from adjudicator.referee.reading import Branches, Later, Reading, Task
from adjudicator.referee.revisions import handles, put_back
from adjudicator.referee.trail import Deed, Entry, Trails, agrees
from adjudicator.rulings import Verdict
from wargame.sequence import Moment

MOST_PRESSES = 3
"""That one can make too soon."""
PASSES = r"(?:i|we)(?:'ll| will)? pass|pass(?:es|ed|ing)?\W*$|no (?:moves?|reactions?)|nothing to (?:do|move)"
NOT_DONE = (
    r"wait|h[ao](?:ng|ld) on|oops|whoops|sorry|forg[eo]t\w*|missed|(?:one|1) (?:more|last)|too (?:soon|early)"
    r"|not (?:quite )?(?:done|finished)|still"
)
OTHERS_MOVE_SKIPPED = Leeway(
    "move.phase-unknown",
    "{} It is allowed in the next {later}, but only if the other side has let its own move go by, which no log shows.",
    verdict=Verdict.UNCHECKED,
)


class Idle(NamedTuple):
    """A movement phase that is supposed to be over, with no press to say so."""

    side: str
    price: float
    whole: bool
    """Whether it was not even begun."""

    def price_in(self, state: State, is_latest: bool) -> float:
        goes_on = is_latest and "movement" not in state.phase.does
        if self.whole:
            return self.price * (1 if goes_on and state.side == self.side else slips.IDLE_TURN)
        # From a side's movement to its combat, it does not matter how little has moved.
        return 0 if goes_on and state.side in ("", self.side) else self.price


def pressed_early(state: State) -> Finding:
    message = f"The phase button was pressed too soon: I take {state.phase.name} to be still going on."
    return note("sequence.button-early", message)


class Phases:
    def __init__(self, book: Rulebook, trails: Trails) -> None:
        self.book, self.trails, self.timeline = book, trails, trails.timeline
        sequence = book.game.sequence
        self.order = sequence.order
        moving = sum("movement" in phase.does for phase in sequence.phases.values())
        self._idle_price = slips.IDLE_MOVEMENT / max(1, moving / len(book.game.sides))

    def pressed(self, reading: Reading, shown: Moment) -> Iterator[Reading]:
        order, index, seen = self.order, reading.at, self.timeline.events[reading.at]
        if order(shown) < min(order(reading.state.moment), order(seen.shown)):
            yield self._gone_back(reading, shown)
            return
        # A log can claim any turn; past the last there is nothing to step through.
        while order(reading.state.moment) < order(shown) and reading.state.moment.turn <= self.book.last_turn:
            if not _may_end(reading):
                return
            reading = reading.adding(Deed(NEXT_PHASE, index, NEXT_PHASE))
            reading = self._resumed(reading)
        behind = self._was_passed_over(reading, shown) and self.timeline.ends_presses(index)
        if reading.state.skips(shown) and not reading.state.is_over and self._is_played_in(index):
            reading = reading.noting(_skipped(reading.state, shown))
        ends_set_up = not seen.shown.turn
        yield reading.paying(behind * (slips.SET_UP_BEHIND if ends_set_up else slips.BUTTON_BEHIND))

    def ended(self, reading: Reading) -> Reading:
        """If the last press of the game came too soon, no later one will end it. So it ends once nothing is owed."""
        trail, last_turn = reading.trail, self.book.last_turn
        while trail.state.moment.turn <= last_turn < self.timeline.table.moment.turn:
            trail = trail.then(Deed(NEXT_PHASE, reading.at - 1, NEXT_PHASE))
            if trail.price:
                return reading
        return reading._replace(trail=trail)

    def _is_played_in(self, index: int) -> bool:
        return self.timeline.ends_presses(index) and any(
            seen.sign for seen in self.timeline.events[index + 1 : index + 40]
        )

    def _was_passed_over(self, reading: Reading, shown: Moment) -> bool:
        """Whether the reading had left this phase behind, by supposing a forgotten press, before it was shown."""
        for entry in reading.trail.back():
            if self.order(entry.moment) < self.order(shown):
                break
            if entry.moment == shown and entry.deed.action == NEXT_PHASE._replace(guessed=True):
                return self.timeline.events[entry.deed.at].shown != shown
        return False

    def _is_belied(self, reading: Reading, sign: Action) -> bool:
        """Whether a side moves in the very phase that it has pressed on to, which the reading has passed over."""
        state, shown = reading.state, self.timeline.events[reading.at].shown
        is_move = sign.form is Form.DRAG and "movement" in state.game.sequence.phase(shown).does
        is_its_own = is_move and state.side_in(shown) == state.position.side(state[sign.piece])
        return is_its_own and self._was_passed_over(reading, shown)

    def _gone_back(self, reading: Reading, shown: Moment) -> Reading:
        ruling = note if self.timeline.events[reading.at].correcting else unchecked
        name = self.book.game.sequence.phase(shown).name
        remark = ruling(
            "sequence.went-back", f"Play went back to {name}, which needs the other player's consent."
        )
        change = partial(_take_up, shown, _as_left(reading.trail, shown))
        return reading.adding(Deed(change, reading.at, remarks=(remark,)))

    def _resumed(self, reading: Reading) -> Reading:
        """A phase that play comes back to goes on where it left off, and gives no second move."""
        moment, before = reading.state.moment, reading.trail.before
        left = _as_left(before, moment) if before and self.timeline.went_back else None
        return reading.adding(Deed(partial(_take_up, moment, left), reading.at)) if left else reading

    def forgotten(
        self,
        reading: Reading,
        task: Task,
        fit: Callable[[State], bool | None],
        most: int,
        fault: Finding | None,
        leeway_in: Callable[[State], Leeway | None],
    ) -> Branches:
        """Read the sign in a coming phase. `fit` says whether it is legal in a state, or None if it means nothing.

        `fault` is what is wrong with it now, and `leeway_in` says how that is taken in a later phase. It is asked of
        the first phase whose end nobody pressed for.
        """
        start, shown = reading.state, self.timeline.events[reading.at].shown

        def onward(at: Reading, idle: tuple[Idle, ...], count: int, leeway: Leeway | None) -> Branches:
            state = at.state
            if not _may_end(at) or state.moment.turn > self.book.last_turn:
                return
            supposed = self.order(state.moment) >= self.order(shown)
            if supposed and any(rule.holds_phase(state) for rule in self.book.having(Rule.holds_phase)):
                return
            if supposed and "movement" in state.phase.does:
                idle += (Idle(state.side, self._idleness(at, task.sign), whole=bool(count)),)
            leeway = leeway_in(state) if fault and supposed and not count else leeway
            price = slips.PHASE_PASSED + slips.BUTTON_FORGOTTEN * (not count) if supposed else 0
            press = Deed(NEXT_PHASE._replace(guessed=supposed), reading.at, implied=supposed)
            at = at.adding(press, price)
            count += supposed
            legal = fit(at.state)
            if legal is not None:
                found = at.paying(sum(each.price_in(at.state, each is idle[-1]) for each in idle))
                if count:
                    over = f"I take {start.phase.name} to be over and {at.state.phase.name} begun"
                    why = (
                        "The phase display is still behind, so press the button once more"
                        if self._was_behind(reading)
                        else "The phase button was not pressed"
                    )
                    remark = note("sequence.button-forgotten", f"{why}: {over}.")
                    found = found.noting(remark)
                    if fault and (excuse := leeway or self._unconfirmed(reading, idle, at.state)):
                        found = found.noting(_excused(excuse, fault, at.state))
                        found = found.paying(0 if self._has_passed(reading) else excuse.price)
                    found = found.paying(slips.BUTTON_BEHIND * self._is_belied(reading, task.sign))
                origin = found if task.origin and not found.todo else None
                yield found.doing(task._replace(rephased=True, origin=origin))
            if not legal and count < most:
                least = sum(each.price for each in idle if each.whole or each is not idle[-1])
                yield Later(at.cost + least, partial(onward, at, idle, count, leeway))

        return onward(reading, (), 0, None)

    def _unconfirmed(self, reading: Reading, idle: tuple[Idle, ...], later: State) -> Leeway | None:
        """Where the other side's move is supposed to have gone by, and nothing in the logs bears that out yet."""
        line = self.timeline
        others = {each.side for each in idle if each.whole and each.price} - {"", later.side}
        is_silent = any(line.last_play.get(side, -1) < reading.at for side in others)
        is_pressed_for = self.order(line.table.moment) >= self.order(later.moment)
        return (
            OTHERS_MOVE_SKIPPED if is_silent and not (is_pressed_for or self._has_passed(reading)) else None
        )

    def _was_behind(self, reading: Reading) -> bool:
        """Whether the last thing to be done was done with the display on an earlier phase."""
        done = (e for e in reading.trail.back() if e.deed.action and e.deed.action.verb != END_PHASE)
        last = next((entry for entry in done if not entry.idle and entry.deed.at >= 0), None)
        return bool(last and self.order(self.timeline.events[last.deed.at].shown) < self.order(last.moment))

    def is_behind(self, reading: Reading) -> bool:
        """Whether the display shows a phase that the reading has not come to."""
        return self.order(reading.state.moment) < self.order(self.timeline.events[reading.at].shown)

    def _has_passed(self, reading: Reading) -> bool:
        """Whether the other player is known to have let his chance go by: he says so, or his log has nothing in it."""
        line = self.timeline
        last = next((e.deed.at for e in reading.trail.back() if e.deed.action and not e.idle), -1)
        between = line.events[reading.at].sitting - line.events[max(last, 0)].sitting
        return (line.signed and between > 1) or line.talk(reading.at).has(PASSES)

    def _idleness(self, reading: Reading, sign: Action) -> float:
        """How unlikely it is that this movement phase was over."""
        state, line = reading.state, self.timeline
        recorder = line.sides[line.events[reading.at].sitting] if line.signed else ""
        side = state.position.side(state[sign.piece]) if sign.piece in state.position else ""
        if state.moment == state.joined or (
            recorder and recorder == side != state.side and self._has_moved(reading)
        ):
            return 0
        if self._is_no_wait(reading, side or line.side_at(reading.at)):
            return 0
        done = 0
        for entry in reading.trail.back():
            if entry.moment != state.moment or done == len(slips.FEW_MOVES):
                break
            done += bool(entry.deed.action and not entry.idle)
        price = self._idle_price * slips.FEW_MOVES[done] if done < len(slips.FEW_MOVES) else 0
        for rule in self.book.having(Rule.idle_weight):
            price *= 1 if (weight := rule.idle_weight(state)) is None else weight
        return price + slips.OTHERS_LOG * bool(recorder and side and recorder == state.side != side)

    def _is_no_wait(self, reading: Reading, side: str) -> bool:
        """A player need not wait for himself, or for a side with no units left.

        That is believed only where he later presses past his own chance to move without using it.
        """
        state, moment = reading.state, reading.state.moment
        if side != state.side:
            if state.position.units(state.side or None):
                return False
            moment = self.book.after(moment)
            while "movement" not in state.game.sequence.phase(moment).does:
                moment = self.book.after(moment)
        return self.timeline.is_pressed_past(moment, reading.at)

    def _has_moved(self, reading: Reading) -> bool:
        """Whether the other player has had the table during this phase."""
        events, moment = self.timeline.events, reading.state.moment
        for entry in reading.trail.back():
            if entry.deed.at >= 0 and events[entry.deed.at].sitting != events[reading.at].sitting:
                return True
            if entry.moment != moment:
                break
        return False

    def premature(
        self, reading: Reading, task: Task, side_of: Callable[[State, bool], str | None]
    ) -> Iterator[Reading]:
        """Read the sign in a phase that was ended just before it.

        `side_of` is None where it means nothing, or is a fault and the player has not said that he pressed too soon.
        """
        is_owned_up_to = self.timeline.talk(task.at).has_just(NOT_DONE)
        presses = 0
        for entry, before, passed in reading.trail.recent():
            action = entry.deed.action
            is_press = bool(action and action.verb == END_PHASE and not entry.deed.implied)
            if presses == MOST_PRESSES or not (is_press or entry.idle):
                return
            presses += is_press
            if not is_press or not before.state.moment.turn:
                continue
            for start, old, kept in _as_it_may_have_been(before, task.sign):
                trail = self.trails.replay(start, [*kept, *(each for each in passed if each.idle)])
                if trail is None:
                    continue
                unit = trail.state[task.sign.piece] if old and task.sign.form is Form.DRAG else None
                back = unit if unit and unit.place == task.sign.place else None
                side = trail.state.position.side(back) if back else side_of(trail.state, is_owned_up_to)
                if side is not None:
                    own = side and side == reading.state.side and not is_owned_up_to
                    price = slips.OWN_BUTTON_EARLY if own else slips.BUTTON_EARLY
                    price += slips.PHASE_PASSED * (presses - 1) + slips.NUDGE * bool(old)
                    remarks = (pressed_early(trail.state), *([put_back(back)] if back else []))
                    trail = trail.then(Deed(None, task.at, remarks=remarks))
                    revised = reading.revised([*old, *passed], start, trail, price)
                    yield revised if back else revised.doing(task._replace(rephased=True, origin=None))
                    return

    def before(self, state: State) -> Moment | None:
        """The phase before the first one shown, if another player may still have been in it."""
        now, phases = state.moment, self.book.game.sequence.phases
        near = (Moment(turn, id_) for turn in (now.turn, now.turn - 1) if turn > 0 for id_ in phases)
        before = next((moment for moment in near if self.book.after(moment) == now), None)
        return (
            before
            if before and not state.skips(before) and state.side_in(before) not in ("", state.side)
            else None
        )


def _as_it_may_have_been(last: Entry, sign: Action) -> Iterator[tuple[Entry, list[Entry], list[Entry]]]:
    """A phase as it was read, and then without those of the unit's stops that were idle.

    Each is a start, the entries after it, and those of them that stand.
    """
    yield last, [], []
    piece, verbs = sign.piece, last.state.book.verbs
    phase = list(takewhile(lambda each: each[0].moment == last.state.moment, last.revisable()))[::-1]
    first = next((at for at, (entry, _) in enumerate(phase) if handles(entry, piece)), None)
    if first is None or not last.state[piece].is_unit:
        return
    start, old = phase[first][1], [entry for entry, _ in phase[first:]]
    own = [(act, before) for e, before in phase if (act := e.deed.action) and piece in act.pieces]
    goes_straight = sign.form is Form.DRAG and all(
        act.form is Form.DRAG
        and verbs[act.verb].routine
        and not verbs[act.verb].takes_something(before.state, act)
        for act, before in own
    )
    is_idle = goes_straight or agrees(start.state, piece, last.state[piece])
    if is_idle and not any(e.faults for e in old if handles(e, piece)):
        yield start, old, [entry for entry in old if not handles(entry, piece)]


def paid_for_presses(reading: Reading) -> float | None:
    """What the latest presses have cost. None if anything has been done since."""
    done = (entry for entry in reading.trail.back() if not entry.idle)
    presses = list(takewhile(lambda entry: entry.deed.action == NEXT_PHASE, islice(done, MOST_PRESSES)))
    return sum(entry.price for entry in presses) if presses else None


def _skipped(state: State, shown: Moment) -> Finding:
    left_out = f"{state.game.sequence.phase(shown).name} is not played this turn"
    return note("sequence.button-forgotten", f"{left_out}, so I take {state.phase.name} to have begun.")


def _excused(leeway: Leeway, fault: Finding, later: State) -> Finding:
    message = leeway.message.replace("{later}", later.phase.name).replace("{}", fault.message)
    rule = later.game.rules.number_of(fault.code, fault.rule)
    return replace(fault, verdict=leeway.verdict, code=leeway.code, message=message, rule=rule, cause=None)


def _may_end(reading: Reading) -> bool:
    return all(each.returns for each in reading.astray.values())


def _as_left(trail: Entry, moment: Moment) -> State | None:
    """The last state of an earlier visit to a phase."""
    return next((before.state for entry, before in trail.revisable() if entry.moment == moment), None)


def _take_up(moment: Moment, left: State | None, state: State) -> None:
    same_turn = moment.turn == state.moment.turn
    state.turn_to(moment)
    if left is None:
        for rule in state.book.rules:
            rule.begin_phase(state)
        return
    for fact, value in left.facts.items():
        if fact.lasts == "phase" or (fact.lasts == "turn" and not same_turn):
            state[fact] = value
