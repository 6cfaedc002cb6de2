"""What the referee says of a step."""

from dataclasses import dataclass
from enum import StrEnum

RECONSTRUCTED = " This rests on reconstructed data."


class Verdict(StrEnum):
    LEGAL = "legal"
    ILLEGAL = "illegal"
    UNCHECKED = "unchecked"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Ruling:
    log: str
    step: int
    """Counts from 1, as VASSAL's Step button does; 0 is the opening position."""
    verdict: Verdict
    code: str
    rule: str
    message: str
    turn: int = 0
    phase: str = ""
    pieces: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    route: tuple[str, ...] = ()
    """The places that a move, retreat or supply line runs through, its start first."""
    could_stop: str = ""
    """The last place on an illegal route that the unit could have reached."""
    reconstructed: bool = False
    """Whether the ruling rests on stand-in data."""
    forgiven: bool = False
    """Whether it would be illegal but for a correction, a waiver or a house rule."""

    @property
    def when(self) -> str:
        return f"step {self.step}" if self.step else "opening"
