"""What the player is shown of a decision."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from adjudicator.engine.pieces import Piece
from adjudicator.players.screen import preview
from wargame.places import Place


class Option(NamedTuple):
    words: str
    do: Callable[[], object]
    piece: Piece | None = None
    """To picture beside it."""
    ticked: bool | None = None
    main: bool = False


class Group(NamedTuple):
    title: str
    options: list[Option]
    folded: bool = False
    """For those that the map offers too, and that are listed for the keyboard."""


@dataclass
class Offer:
    """All that the player is shown of the decision."""

    hint: str = ""
    groups: list[Group] = field(default_factory=list)
    lit: dict[str, str] = field(default_factory=dict)
    """Pieces, each `ready` or `chosen`."""
    shaded: dict[Place, tuple[str, str]] = field(default_factory=dict)
    """Places to go to, each `reach` or `crowded`, with its cost."""
    targets: list[Place] = field(default_factory=list)
    columns: dict[Place, str] = field(default_factory=dict)
    """For each target, with all who stand next to it."""
    odds: preview.Preview | None = None
