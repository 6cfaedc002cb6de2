"""One way to read the logs so far."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from adjudicator.engine.actions import END_PHASE, Action, Form
from adjudicator.engine.differences import differences
from adjudicator.engine.findings import Finding, ids
from adjudicator.engine.slips import FAULT
from adjudicator.engine.state import State, Subject
from adjudicator.referee.trail import Deed, Entry
from wargame.sequence import Moment


class Task(NamedTuple):
    """A sign that is still to be read as an action."""

    sign: Action
    at: int
    origin: "Reading | None" = None
    """The reading before its event, while that may yet be taken for a nudge or a change of mind."""
    tried: Finding | None = None
    """What was wrong with an earlier try at it."""
    waited: bool = False
    """Whether it was shown too soon, and is now read in its place."""
    patience: int = 0
    """How many events it may wait."""
    moment: Moment | None = None
    """When it began to wait for its verb."""
    regrouped: bool = False
    """Whether it is several plain dice taken together, or one die of several. Something must need just that."""
    rephased: bool = False
    """Whether the phase has been put right for it."""
    guesses: int = 0
    """How many unseen actions have been supposed for it."""
    only: tuple[str, ...] = ()
    """The verbs that would bear the last of those out."""

    @property
    def is_plain_die(self) -> bool:
        return self.sign.form is Form.ROLL and not self.sign.option


class Astray(NamedTuple):
    """How a piece differs on the table, while it is on its way somewhere else."""

    forms: frozenset[Form]
    tried: Finding | None
    returns: bool
    """Whether it is to be put back exactly as it was. Only such a piece may lie astray as a phase ends."""


class Reading(NamedTuple):
    trail: Entry
    cost: float
    at: int
    """The event in hand."""
    todo: tuple[Task, ...] = ()
    begun: bool = False
    held: tuple[Task, ...] = ()
    astray: Mapping[str, Astray] = {}

    @property
    def state(self) -> State:
        return self.trail.state

    @property
    def is_settled(self) -> bool:
        """Whether it stakes nothing on what is to come, so that it can always go on."""
        return not (self.held or self.astray)

    def then(self, entry: Entry, price: float = 0) -> "Reading":
        return self._replace(trail=entry, cost=self.cost + entry.price + price)

    def adding(self, deed: Deed, price: float = 0) -> "Reading":
        return self.then(self.trail.then(deed), price)

    def noting(self, *remarks: Finding) -> "Reading":
        return self.adding(Deed(None, self.at, remarks=remarks))

    def paying(self, price: float) -> "Reading":
        return self._replace(cost=self.cost + price)

    def doing(self, *tasks: Task) -> "Reading":
        return self._replace(todo=(*tasks, *self.todo))

    def without_astray(self, piece: str) -> "Reading":
        if piece not in self.astray:
            return self
        return self._replace(astray={id_: each for id_, each in self.astray.items() if id_ != piece})

    def revised(self, old: Iterable[Entry], start: Entry, trail: Entry, price: float) -> "Reading":
        """With the entries that followed `start` replaced."""
        price -= sum(entry.price for entry in old)
        for entry in trail.back():
            if entry is start:
                break
            price += entry.price
        return self._replace(trail=trail, cost=self.cost + price)

    def differences(self, other: "Reading") -> set[Subject] | None:
        """The only pieces and places over which the two can come to differ. None if there is no telling."""
        alike = (
            self.astray == other.astray
            and [task[:2] for task in self.held] == [task[:2] for task in other.held]
            and (self.trail.chores or {}).keys() == (other.trail.chores or {}).keys()
        )
        return differences(self.state, other.state) if alike else None

    def troubles(self, since: int) -> Iterator["Trouble"]:
        """What is amiss in its entries from that event on."""
        for entry in self.trail.back():
            if entry.deed.at < since or not entry.before:
                return
            if not (entry.price or entry.faults):
                continue
            action, subjects = entry.deed.action, set[Subject]()
            if action:
                subjects.update(action.pieces, filter(None, [action.place]))
            for _, finding in entry.findings:
                subjects.update(ids(finding.pieces), finding.places)
            if action is None or action.verb == END_PHASE:
                subjects.update(*(duty.places for duty in entry.before.state.owed()))
            yield Trouble(subjects, entry.deed.at, max(entry.price, FAULT * entry.faults))


class Trouble(NamedTuple):
    subjects: set[Subject]
    at: int
    price: float


class Later(NamedTuple):
    """Readings that are worked out only if nothing cheaper will do."""

    cost: float
    readings: "Callable[[], Branches]"
    needed: bool = False
    """Whether it may be the only way on."""


Branches = Iterable[Reading | Later]
