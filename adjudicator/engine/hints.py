"""What points to an action that nobody saw."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from adjudicator.engine.actions import Action
from adjudicator.engine.pieces import Piece
from wargame.places import Place


class Hints(NamedTuple):
    spoken: bool
    """Whether the players have used the verb's own words."""
    speakers: Collection[str]
    """The sides that may have."""
    names_piece: Callable[[Piece], bool]
    names_place: Callable[[Place | None], bool]
    names_amount: Callable[[int | None], bool]
    picked: frozenset[str]
    """Pieces that were chosen as attackers, and given no target."""
    handled: frozenset[str]
    """Pieces that are handled now, or before anything more is rolled for."""
    places: frozenset[Place | None]
    """Where those stand and go."""
    next_signs: Sequence[Action]
    """What shows on the table from now on, some way further than that."""
    idle_reply: bool
    """Whether the other player's last turn at the table came back with nothing done."""
