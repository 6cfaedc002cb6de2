"""The sequence of play, and what players can declare during it."""

from collections.abc import Mapping
from dataclasses import field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from wargame.names import Count, CounterId, GameWhen, PhaseId, Pieces, PlaceId, SideId
from wargame.record import record

SETUP = "setup"


class Moment(NamedTuple):
    """A phase of a turn. Set-up is turn 0."""

    turn: int
    phase: str


SETTING_UP = Moment(0, SETUP)


class Impulse(NamedTuple):
    """Where a phase stands among those that a round repeats."""

    round: str
    number: int
    of: str
    """The id of the phase as it is written."""
    name: str
    shared: bool
    """Whether the round says whose it is, as it has no side of its own."""


@record
class Phase:
    id: str
    name: str
    side: SideId = ""
    """Empty if both sides act, or if the ruleset says which."""
    does: tuple[str, ...] = ()
    """What is done in it. The shared rules know movement, reinforcement, combat, supply and replacement."""
    units: Pieces = ""
    """The only units that move or attack in it."""
    modes: tuple[str, ...] = ()
    """The only ways to move in it: `normal`, and those under `[rules.movement.modes]`."""
    when: GameWhen = ""
    """It is played only if this holds as it comes up."""
    unmarks: tuple[CounterId, ...] = ()
    """Worn markers that the module takes off every piece as it begins."""
    segment: str = ""
    """The heading that it stands under on the player aid."""
    rule: str = ""
    text: str = ""
    impulse: Impulse | None = None

    def is_called(self, id_: str) -> bool:
        """By its own id, or by that of the phase that it repeats."""
        return id_ == (self.impulse.of if self.impulse else self.id) or id_ == self.id


_SETUP_PHASE = Phase(id=SETUP, name="Set-up", does=(SETUP,))


@record
class Round:
    """Phases that are played several times in a turn. Each time through is an impulse."""

    id: str
    name: str
    phases: tuple[PhaseId, ...]
    times: Count
    """The most impulses in a turn."""
    until: GameWhen = ""
    """No further impulse begins once this holds."""
    sides: tuple[SideId, ...] = ()
    """They take the impulses in turn."""
    reversed: GameWhen = ""
    """If this holds as the round begins, they take them in the opposite order."""
    passes: int = 0
    """The round ends after this many impulses running in which no unit acts."""
    units: int = 0
    """The most units that act in an impulse."""
    of_one: Literal["any", "formation", "stack"] = "any"
    once: bool = False
    """Whether a unit acts in only one impulse of a turn."""
    cup: PlaceId = ""
    """Each impulse goes to a chit that is drawn from this."""
    drawn: PlaceId = ""
    """The box for drawn chits."""
    chits: Mapping[CounterId, Pieces] = field(default_factory=dict)
    """The units of each chit, if not those of its formation."""
    ends: Pieces = ""
    """Chits that end the round."""
    rule: str = ""

    def side_for(self, number: int, is_reversed: bool = False) -> str:
        sides = self.sides[::-1] if is_reversed else self.sides
        return sides[(number - 1) % len(sides)] if sides else ""


@record
class Sequence:
    turns: Count
    phases: Mapping[str, Phase]
    """Once the game is loaded, with every repeat written out."""
    rounds: Mapping[str, Round] = field(default_factory=dict)

    @cached_property
    def passing_marks(self) -> tuple[str, ...]:
        """The worn markers that some phase takes off."""
        return tuple(dict.fromkeys(mark for phase in self.phases.values() for mark in phase.unmarks))

    @cached_property
    def as_written(self) -> dict[str, Phase]:
        """Each phase once."""
        firsts = (phase for phase in self.phases.values() if not phase.impulse or phase.impulse.number == 1)
        return {
            p.id: replace(p, name=p.impulse.name, side="" if p.impulse.shared else p.side) if p.impulse else p
            for p in firsts
        }

    def phase(self, moment: Moment) -> Phase:
        return self.phases.get(moment.phase) or _SETUP_PHASE

    def order(self, moment: Moment) -> tuple[int, int]:
        """Sorts moments by when they come."""
        return moment.turn, list(self.phases).index(moment.phase) if moment.phase in self.phases else -1

    def after(self, moment: Moment) -> Moment:
        ids = list(self.phases)
        turn, index = self.order(moment)
        if moment.phase == SETUP or index + 1 == len(ids):
            return Moment(turn + 1, ids[0])
        return Moment(turn, ids[index + 1])


@record
class Action:
    """Something that a player declares with a button or a menu entry: a pass, a bid, a roll for a purpose."""

    id: str
    name: str
    on: Pieces = ""
    """The pieces whose menu has it. Empty puts it on the toolbar."""
    side: SideId = ""
    """Whose button it is."""
    dice: int = 0
    """How many dice it rolls."""
    ask: str = ""
    """A question whose answer is a whole number."""
    once: bool = False
    """Whether, with several pieces selected, it is done once and not for each."""
    marks: tuple[CounterId, ...] = ()
    """Worn markers that count its uses. Each time, the module gives the piece the next in place of the last."""
    key: str = ""
    rule: str = ""
    text: str = ""


@record
class Die:
    faces: Count = 6
    lowest: int = 1
    counts: tuple[Count, ...] = (1,)
    """The toolbar has a button for each of these numbers of dice."""

    @property
    def rolls(self) -> range:
        return range(self.lowest, self.lowest + self.faces)
