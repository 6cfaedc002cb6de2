"""The sequence of play, and what players can declare during it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from wargame.names import Count, GameWhen, Pieces, SideId

SETUP = "setup"


class Moment(NamedTuple):
    """A phase of a turn. Set-up is turn 0."""

    turn: int
    phase: str


SETTING_UP = Moment(0, SETUP)


@dataclass(frozen=True, kw_only=True)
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
    segment: str = ""
    """The heading that it stands under on the player aid."""
    rule: str = ""
    text: str = ""

    def is_called(self, id_: str) -> bool:
        return id_ == self.id


@dataclass(frozen=True, kw_only=True)
class Sequence:
    turns: Count
    phases: Mapping[str, Phase]

    def phase(self, moment: Moment) -> Phase:
        return self.phases.get(moment.phase) or Phase(id=SETUP, name="Set-up", does=(SETUP,))

    def order(self, moment: Moment) -> tuple[int, int]:
        """Sorts moments by when they come."""
        return moment.turn, list(self.phases).index(moment.phase) if moment.phase in self.phases else -1

    def after(self, moment: Moment) -> Moment:
        ids = list(self.phases)
        turn, index = self.order(moment)
        if moment.phase == SETUP or index + 1 == len(ids):
            return Moment(turn + 1, ids[0])
        return Moment(turn, ids[index + 1])


@dataclass(frozen=True, kw_only=True)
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
    key: str = ""
    rule: str = ""
    text: str = ""


@dataclass(frozen=True, kw_only=True)
class Die:
    faces: Count = 6
    lowest: int = 1
    counts: tuple[Count, ...] = (1,)
    """The toolbar has a button for each of these numbers of dice."""

    @property
    def rolls(self) -> range:
        return range(self.lowest, self.lowest + self.faces)
