"""What players may do to their own units outside combat: mark them, split them up and put them together."""

from wargame.names import Count, CounterId, Pieces, UnitWhen
from wargame.record import record


@record
class Marking:
    """A marker that a unit must earn, such as Dug In. What it does is said by rules that ask `marked:`."""

    id: str
    name: str
    marker: CounterId
    when: UnitWhen
    until_it_moves: bool = False
    """Whether it serves only the units that earned it, and only until they leave the hex."""
    rule: str = ""


@record
class Breakdown:
    """A unit is exchanged for smaller ones from the tray, in its side's movement phase."""

    id: str
    name: str
    whole: Pieces
    parts: Pieces
    into: Count = 2
    reduced_into: int = 0
    """How many parts a reduced unit makes. With 0 it stays as it is."""
    recombine: bool = True
    when: UnitWhen = "!unit(unsupplied)"
    """What must hold for each unit that is taken off."""
    rule: str = ""
