"""Scenarios: who starts where, and who arrives when."""

from collections.abc import Mapping
from dataclasses import field
from typing import Any

from wargame.names import PhaseId, Places, SideId
from wargame.record import record
from wargame.values import Row


@record
class Placement(Row):
    """One line of a set-up or a schedule, for one piece."""

    piece: str
    """One of a counter's `pieces`."""
    counter: str
    where: str = ""
    """One place, or the places to choose from. Empty leaves the piece in its tray."""
    turn: int | None = None
    """The turn that it arrives; None if it starts on the table or arrives by an event."""
    event: str = ""
    """What must happen before it arrives, such as `us-intervention`."""
    waits: str = ""
    """The box or cup that it waits in, if not its side's tray."""
    back: bool = False
    marks: tuple[str, ...] = ()
    note: str = ""

    @property
    def at_start(self) -> bool:
        return self.turn is None and not self.event


@record
class Scenario:
    id: str
    name: str
    description: str = ""
    rule: str = ""
    first_turn: int = 1
    last_turn: int = 0
    """0 for the sequence of play's own length."""
    first_phase: PhaseId = ""
    """Where play starts after set-up, if not at the top of the turn."""
    play_area: Places = ""
    held_at_start: Mapping[SideId, Places] = field(default_factory=dict)
    """The objectives that each side starts with, if not as `[rules.victory]` says."""
    special: Mapping[str, Any] = field(default_factory=dict)
    """Figures that only this game's ruleset reads."""
    placements: tuple[Placement, ...] = ()
