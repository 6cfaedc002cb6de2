"""The actions of one reading, newest first. Readings share the part that they agree on."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.actions import END_PHASE, NEXT_PHASE, Action
from adjudicator.engine.chores import Chore
from adjudicator.engine.findings import Absence, Cause, Finding, illegal, listed, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Otherwise
from adjudicator.engine.state import State
from adjudicator.referee.timeline import Timeline
from adjudicator.rulings import Verdict
from wargame.sequence import Moment

MEMORY = 1500
"""How many actions back a reading can look, or be done over."""
FRESH = 100
CHECKPOINT = 50
"""The latest entries keep their states, and one in so many of the rest. The others are worked out again if need be."""

Change = Callable[[State], None]
"""Something that the players do to the game from outside its rules, such as a correction."""


class Deed(NamedTuple):
    """One thing that a reading takes to have happened."""

    what: Action | Change | None
    at: int
    """The event that shows it."""
    sign: Action | None = None
    """How it looked. None for an action that nobody saw."""
    remarks: tuple[Finding, ...] = ()
    """What the referee has to say of the way that it was shown."""
    implied: bool = False
    corrects: str = ""
    """The piece that it puts right."""
    strained: bool = False
    """Whether it goes against the chat or the dice. Its remark then says what fault it excuses."""

    @property
    def action(self) -> Action | None:
        return self.what if isinstance(self.what, Action) else None


class Due(NamedTuple):
    chore: Chore
    at: int
    """The event that left it."""


@dataclass(slots=True, eq=False)
class Entry:
    trails: "Trails"
    before: "Entry | None"
    deed: Deed
    moment: Moment
    """As it was done."""
    kept: State | None
    """The state after it, unless that has been let go."""
    findings: tuple[tuple[int, Finding], ...] = ()
    """Each with the event that it stands at."""
    chores: Mapping[str, Due] | None = None
    price: float = 0
    faults: int = 0
    last_fault: int = -1
    """The event of the latest fault in the whole trail."""
    idle: bool = False
    """Whether it is only a plan, or no business of the rules."""
    number: int = 0

    @property
    def state(self) -> State:
        if self.kept is None:
            assert self.before
            self.kept = self.before.then(self.deed).state
        return self.kept

    def then(self, deed: Deed) -> "Entry":
        return self.trails.enter(self, deed)

    def back(self) -> Iterator["Entry"]:
        entry: Entry | None = self
        while entry:
            yield entry
            entry = entry.before

    def revisable(self) -> Iterator[tuple["Entry", "Entry"]]:
        """Each entry that can still be done over, with the one before it."""
        return ((entry, entry.before) for entry in islice(self.back(), MEMORY) if entry.before)

    def recent(self) -> Iterator[tuple["Entry", "Entry", list["Entry"]]]:
        """Those of this turn and the last, each also with all the entries from it on, oldest first."""
        passed: list[Entry] = []
        for entry, before in self.revisable():
            if entry.moment.turn < self.state.moment.turn - 1:
                return
            passed.insert(0, entry)
            yield entry, before, passed

    def forget(self, most: int) -> None:
        """Let the older states go, since those of a large game would fill the memory."""
        for entry in islice(self.back(), FRESH, FRESH + most):
            if entry.number % CHECKPOINT:
                entry.kept = None


def agrees(state: State, id_: str, shown: Piece | None) -> bool:
    """Whether the table shows a piece as the rules have it. The tray, the dead pile and the margin are all one."""
    real, role = state.position.pieces.get(id_), state.position.role
    if real is None or shown is None:
        return real is shown or bool(real and role(real.place))
    if role(real.place) and (role(shown.place) or shown.place is None):
        return True
    return (real.place, real.back) == (shown.place, shown.back)


def _is_done(state: State, id_: str, chore: Chore, shown: Piece | None) -> bool:
    done = chore.is_done(state, id_, shown)
    return agrees(state, id_, shown) if done is None else done


class Trails:
    """Makes trails for one timeline."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline

    def enter(self, before: Entry, deed: Deed) -> Entry:
        state, action = before.state, deed.action
        entry = Entry(self, before, deed, state.moment, state, chores=before.chores, idle=deed.what is None)
        entry.number = before.number + 1
        found = list(deed.remarks)
        if action:
            found += self._perform(entry, action)
        elif callable(deed.what):
            entry.kept = state.draft()
            deed.what(entry.kept)
            found += entry.kept.findings
        dated = [self._blamed(before, each, deed.at) for each in found]
        if before.chores or (entry.kept is not state and entry.state.chores):
            dated += self._keep_chores(entry, state)
        entry.findings = tuple(dated)
        entry.faults = sum(finding.is_fault for _, finding in dated)
        entry.last_fault = max(before.last_fault, deed.at if entry.faults else -1)
        return entry

    def _perform(self, entry: Entry, action: Action) -> list[Finding]:
        state, verb = entry.state, entry.state.book.verbs[action.verb]
        # Many readings try the next phase from the same state.
        after = (
            state.remember("next", lambda: state.force(action))
            if action == NEXT_PHASE
            else state.force(action)
        )
        entry.kept = after
        objections, said = (self._by_email(entry, each) for each in (after.objections, after.findings))
        if verb.provisional is not None:
            entry.price = verb.provisional * any(each.is_fault for each in objections)
            entry.idle, objections = True, []
        elif isinstance(verb, Otherwise):
            entry.idle = not objections
            prices = (slips.UNEXPLAINED + slips.VERDICTS[each.verdict] + each.unlikely for each in objections)
            entry.price = max(prices, default=0)
        else:
            entry.price = sum(map(slips.price_of, objections))
        entry.price += slips.FAULT * sum(each.is_fault for each in said)
        if action.verb == END_PHASE:
            entry.price += slips.LEFT_FOR_LATER * undone(state)
        return [*objections, *said]

    def replay(self, start: Entry, entries: Sequence[Entry]) -> Entry | None:
        """These deeds again, oldest first, from another start. None if one has lost its sense or become a fault."""
        trail = start
        for old in entries:
            state, deed, action = trail.state, old.deed, old.deed.action
            if action and not all(id_ in state.position or action.form == "add" for id_ in action.pieces):
                return None
            if action and action.verb == END_PHASE and state.moment != old.moment:
                deed = deed._replace(what=None)
            elif action and deed.sign and not isinstance(verb := state.book.verbs[action.verb], Otherwise):
                meanings = list(verb.meanings(state, deed.sign._replace(verb=verb.id)))
                if not meanings:
                    return None
                deed = deed._replace(what=action if action in meanings else meanings[0])
            trail = self.enter(trail, deed)
            if trail.faults > old.faults or (deed.implied and trail.price > old.price + slips.UNEXPLAINED):
                return None
        return trail

    # Whom and when to blame.

    def _blamed(self, before: Entry, finding: Finding, index: int) -> tuple[int, Finding]:
        cause = _find(before, finding.cause) if finding.cause else None
        if cause is None:
            return index, finding
        at = cause.deed.at if finding.is_account else self._in_this_log(cause.deed.at, index)
        is_from_earlier_log = finding.is_fault and not finding.subject and 0 <= cause.deed.at != at
        return at, replace(finding, subject=Since(cause.deed.at)) if is_from_earlier_log else finding

    def _in_this_log(self, cause: int, index: int) -> int:
        """An earlier log's report is not rewritten."""
        events = self.timeline.events
        return cause if cause >= 0 and events[cause].log == events[index].log else index

    def _by_email(self, entry: Entry, findings: Iterable[Finding]) -> list[Finding]:
        meant = (
            each.absence.instead if each.absence and self._was_absent(entry, each.absence) else each
            for each in findings
        )
        return [each for each in meant if each]

    def _was_absent(self, entry: Entry, absence: Absence) -> bool:
        """Whether everything since the cause was done in the other player's logs."""
        since = _find(entry.before, absence.since)
        if since is None or entry.deed.at < 0:
            return False
        for each in entry.back():
            action = each.deed.action
            if each is since:
                break
            if action and action.verb not in absence.besides and each.deed.at >= 0:
                sitting = self.timeline.events[each.deed.at].sitting
                if self.timeline.may_be_at_table(absence.side, sitting):
                    return False
        return not (absence.besides and self.timeline.sides[self._sitting(since)] == absence.side)

    def _sitting(self, entry: Entry) -> int:
        return self.timeline.events[max(entry.deed.at, 0)].sitting

    # Chores.

    def _keep_chores(self, entry: Entry, before: State) -> list[tuple[int, Finding]]:
        action, index, shown = entry.deed.action, entry.deed.at, self.timeline.piece_at
        chores, overdue = {}, []
        for id_, due in (entry.chores or {}).items():
            if _is_done(entry.state, id_, due.chore, shown(id_, index)):
                continue
            waits = not action or (due.chore.waits_for_email and self._is_fresh(due, entry))
            chore = due.chore.after(before, action) if action and not waits else due.chore
            if chore or self._is_done_later(entry.state, id_, due.chore, index):
                chores[id_] = due._replace(chore=chore or due.chore)
            else:
                overdue.append(id_)
        faults = self.overdue(entry, overdue, index)
        for id_, chore in entry.state.chores.items() if entry.kept is not before else ():
            if not _is_done(entry.state, id_, chore, shown(id_, index)):
                chores[id_] = Due(chore, index)
        if overdue:
            made = entry.state
            entry.kept = made.draft()
            entry.kept.passages, entry.kept.objections = made.passages, made.objections
            self.adopting(entry, overdue, index)(entry.kept)
            entry.price += sum(slips.price_of(finding) for _, finding in faults)
        entry.chores = chores
        return faults

    def _is_fresh(self, due: Due, entry: Entry) -> bool:
        same_sitting = self.timeline.events[due.at].sitting == self._sitting(entry)
        return same_sitting and due.chore.since.turn == entry.moment.turn

    def _is_done_later(self, state: State, id_: str, chore: Chore, index: int) -> bool:
        line = self.timeline
        return any(_is_done(state, id_, chore, p) for p in line.later_in_sitting(id_, index)) or any(
            chore.is_taken_up_by(state, id_, sign) for sign in line.signs_to_come(index)
        )

    def overdue(self, entry: Entry, pieces: Iterable[str], index: int) -> list[tuple[int, Finding]]:
        """The chores that one action left make one fault."""
        groups: dict[tuple[int, str], dict[str, Chore]] = {}
        for id_ in pieces:
            due = (entry.chores or {})[id_]
            groups.setdefault((due.at, due.chore.code), {})[id_] = due.chore
        faults = []
        for (cause, code), group in groups.items():
            first, tasks = next(iter(group.values())), _tasks(entry.state, group)
            shown = tuple(filter(None, (self.timeline.piece_at(id_, index - 1) for id_ in group)))
            at = self._in_this_log(cause, index) if first.blames_cause else index
            message = f"{entry.state.player(first.side)} had to {tasks}, and play has gone on without it."
            message = f"{first.because} {message}".lstrip()
            finding = illegal(code, message, rule=first.rule, pieces=shown, places=places_of(shown))
            if first.doubt:
                finding = replace(finding, verdict=Verdict.UNCHECKED, message=f"{message} {first.doubt}")
            faults.append((at, finding if at == cause else replace(finding, subject=Since(cause))))
        return faults

    def adopting(self, entry: Entry, pieces: Sequence[str], index: int) -> Change:
        """Carry on from the table, as these pieces stood on it."""
        chores = {id_: (entry.chores or {})[id_].chore for id_ in pieces}

        def adopt(state: State) -> None:
            for id_, chore in chores.items():
                chore.give_up(state, self.timeline.piece_at(id_, index))

        return adopt


def _tasks(state: State, chores: dict[str, Chore]) -> str:
    """`flip A and B`, for two chores that differ only in their pieces."""
    alike: dict[tuple[str, str], list[str]] = {}
    for id_, chore in chores.items():
        name = state[id_].name if id_ in state.position else ""
        before, found, after = chore.what.partition(name) if name else (chore.what, "", "")
        alike.setdefault((before, after), []).append(found)
    return listed(f"{before}{listed(dict.fromkeys(each))}{after}" for (before, after), each in alike.items())


class Since(NamedTuple):
    """The subject of a fault that arose at an earlier event, which its ruling names."""

    event: int


def undone(state: State) -> int:
    return sum(bool(each.verbs) and not each.optional for each in state.owed())


def _find(trail: Entry | None, cause: Cause) -> Entry | None:
    found = None
    for entry in islice(trail.back(), MEMORY) if trail else ():
        action = entry.deed.action
        if (
            action
            and (not cause.verbs or action.verb in cause.verbs)
            and (not cause.pieces or not set(cause.pieces).isdisjoint(action.pieces))
            and cause.place in (None, action.place)
            and cause.moment in (None, entry.moment)
        ):
            found = entry
            if not cause.first:
                break
    return found
