"""Command, and what wears units down."""

from typing import Literal

from wargame.names import (
    ActionId,
    Count,
    GameWhen,
    PhaseId,
    Pieces,
    Places,
    SideId,
    Spans,
    UnitWhen,
    ValueName,
)
from wargame.record import record


@record
class Command:
    """Who is within reach of a leader. Modifiers and restrictions say what being `out-of-command` does."""

    leaders: Pieces
    radius: int | ValueName = "radius"
    """In hexes: a number, or the counter value that gives it."""
    own_formation: bool = False
    """Whether a leader that has a formation commands only its units."""
    chiefs: Pieces = ""
    """If given, a leader gives no command unless one of these reaches it."""
    chain: bool = False
    """Whether a leader that is in command can stand in for a chief."""
    blocked_by: Literal["zoc", "enemy", "nothing"] = "zoc"
    exempt: Pieces = ""
    phases: tuple[PhaseId, ...] = ()
    """Command is settled as each of these begins; every phase, if none is named."""
    when: GameWhen = ""
    """Unless this holds as it is settled, every unit is in command."""
    rule: str = ""


@record
class MoreSources:
    """Supply sources that serve only on a condition."""

    id: str
    name: str
    side: SideId
    places: Places
    when: GameWhen
    rule: str = ""


@record
class Attrition:
    """Losses as a phase that `does` attrition begins."""

    when: UnitWhen = "unit(unsupplied)"
    after: Count = 1
    """In how many such phases running that must hold."""
    effect: Literal["step", "eliminate"] = "step"
    roll: ActionId = ""
    on: Spans = ""
    """The rolls on which the unit suffers."""
    rule: str = ""
