"""What a player can do, and how each kind of thing looks on a table."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from adjudicator.engine.speech import Remark
from wargame.places import Place

END_PHASE = "end-phase"
COMBAT = "combat"
"""The button of the roll that resolves an attack."""
MARGIN = "margin"
"""The `option` of a drag that swept a piece off the map, and is taken to end in its dead pile."""
INHERITED = "inherited"
"""The `option` of an attack that was already declared as the first log opened."""


class Form(StrEnum):
    """With the fields of an `Action` that each uses."""

    DRAG = "drag"
    """A piece goes to `place`."""
    FLIP = "flip"
    MARK = "mark"
    """A piece wears the marker `option`."""
    UNMARK = "unmark"
    ADD = "add"
    """A new piece of the counter `option` is put in `place`, back up if `amount` is 1."""
    REMOVE = "remove"
    HIDE = "hide"
    REVEAL = "reveal"
    DIAL = "dial"
    """A secret choice is set to `option`."""
    AIM = "aim"
    """`pieces` declare an attack on `place`."""
    CANCEL = "cancel"
    PRESS = "press"
    """The game's button `option`, perhaps on a piece, and perhaps with an `amount`."""
    ROLL = "roll"
    """`dice`, by the button `option` and perhaps on a piece. A plain die has no `option`."""
    SAY = "say"
    """A line of chat, as `remarks`, for a game whose rules have the players announce what they do."""
    NONE = "none"
    """Nothing shows, as when a player declines to advance."""


HANDLING = frozenset(Form) - {Form.AIM, Form.CANCEL, Form.PRESS, Form.ROLL, Form.SAY, Form.NONE}
"""The forms that change one piece."""
BY_BUTTON = frozenset({Form.PRESS, Form.ROLL})


class Action(NamedTuple):
    verb: str
    """The id of the `Verb` that it falls under."""
    form: Form = Form.NONE
    pieces: tuple[str, ...] = ()
    place: Place | None = None
    dice: tuple[int, ...] = ()
    amount: int | None = None
    option: str = ""
    guessed: bool = False
    """Nobody saw it, and the referee infers it. Its details should not be held against a player later."""
    cues: tuple[str, ...] = ()
    """Which of its verb's `cues` the players spoke as they rolled."""
    certain: tuple[str, ...] = ()
    """Those of a guess's pieces that surely took part."""
    by: str = ""
    """The side in whose log it stands, as far as that can be told. Only a game with a verb for `SAY` is told."""
    remarks: tuple[Remark, ...] = ()
    """The line of chat; or for a roll, what is said straight after it."""

    @property
    def piece(self) -> str:
        return self.pieces[0] if self.pieces else ""

    @property
    def total(self) -> int:
        return sum(self.dice)


class Headings(NamedTuple):
    """For one who wants any of a piece's destinations, where finding them all is dear."""

    places: Sequence[Place]
    as_far_as: Callable[[Place], Place | None] = lambda place: place
    """The destination that it gets to by making for one of them, if any."""


class Destinations:
    """The choices of an action that wants only its place. Many who ask need no places, or just a few actions."""

    def __init__(
        self,
        action: Action,
        places: Callable[[], Iterable[Place]],
        headings: Callable[[], Headings | None] = lambda: None,
    ) -> None:
        self._action, self.places, self._headings = action, places, headings

    def headings(self) -> Headings:
        return self._headings() or Headings([*self.places()])

    def to(self, place: Place) -> Action:
        verb, form, pieces, _, *rest = self._action
        return Action._make((verb, form, pieces, place, *rest))

    def __iter__(self) -> Iterator[Action]:
        return map(self.to, self.places())


NEXT_PHASE = Action(END_PHASE)
NEVER_MIND = Action("never-mind")
"""Drops an action that is half chosen."""
