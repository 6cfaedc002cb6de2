"""What points to an action that nobody saw."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from adjudicator.engine.actions import Action
from adjudicator.engine.pieces import Piece
from wargame.places import Place


class Hints(NamedTuple):
    spoken: bool
    """Whether the players have used the verb's own words."""
    names_piece: Callable[[Piece], bool]
    may_mean_another: Callable[[Piece, Iterable[Piece]], bool]
    """Whether what names a piece may be meant for one of these others, which the same words name."""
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
    handled_later: frozenset[str]
    """Pieces that are handled before long, as a loss is that is left for its owner's next log."""
    sign: Action
    """What the guess is to account for."""
    is_fresh: bool
    """Whether the names come from chat that no earlier roll has had the use of."""
    has_just: Callable[[str], bool]
    """Whether that chat has words of a pattern."""
    fewest_attackers: float
    lists: Sequence[set[str]]
    """The numbers or names of the units that the chat has just listed together."""
    headcount: int | None
    """How many units the chat says attack."""
    is_others_roll: Callable[[Action], bool]
    """Whether the other player rolled for a guess, with no word from its own side."""
    side: str = ""
    """The one that they bear on, once a verb has sorted them by side."""
