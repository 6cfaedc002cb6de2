"""Rules that apply on a condition: `[rules.modifiers]` change a number, and `[rules.restrictions]` forbid."""

from typing import Literal

from wargame import conditions
from wargame.names import When
from wargame.record import record
from wargame.values import Number

Quantity = Literal[
    "movement",
    "cost",
    "attack",
    "defense",
    "shift",
    "die",
    "range",
    "stacking",
    "attack-total",
    "defense-total",
    "advance",
    "rally",
    "roll",
    "supply",
    "radius",
]
Deed = Literal["move", "enter", "attack", "retreat", "support", "supply-line"]

SCOPES = {
    "movement": conditions.UNIT,
    "cost": conditions.STEP,
    "attack": conditions.FIGHTER,
    "defense": conditions.FIGHTER,
    "shift": conditions.ATTACK,
    "die": conditions.ATTACK,
    "range": conditions.UNIT,
    "stacking": conditions.PLACE,
    "attack-total": conditions.ATTACK,
    "defense-total": conditions.ATTACK,
    "advance": conditions.UNIT,
    "rally": conditions.UNIT,
    "roll": conditions.ROLL,
    "supply": conditions.SIDE,
    "radius": conditions.UNIT,
    "move": conditions.UNIT,
    "enter": conditions.STEP,
    "retreat": conditions.UNIT,
    "support": conditions.SUPPORT,
    "supply-line": conditions.LINE,
}
"""What a condition can ask about, for each quantity and each deed."""


@record
class Modifier:
    """A change to a number. It is set, then multiplied, then added to, then rounded, then kept within bounds."""

    id: str
    name: str
    """The reason that rulings and the player aid give."""
    of: tuple[Quantity, ...]
    when: When = ""
    set: Number | None = None
    times: Number = 1
    add: Number = 0
    per: When = ""
    """A test that counts. `add` is added that many times."""
    rounding: Literal["down", "up", "none"] = "none"
    least: Number | None = None
    most: Number | None = None
    """Bounds on the number that results. For a shift or a die modifier, on what this one adds."""
    rule: str = ""
    text: str = ""
    """Words for its condition, in place of those that are made from it."""


@record
class Restriction:
    """Something that units may not do while a condition holds."""

    id: str
    name: str
    """The reason that rulings and the player aid give."""
    forbids: tuple[Deed, ...]
    when: When
    rule: str = ""
    text: str = ""
    """Words for its condition, in place of those that are made from it."""
