"""What a dice button rolls."""

from typing import NamedTuple


class DiceButton(NamedTuple):
    name: str
    sides: tuple[int, ...]
    """How many sides each of its dice has."""
    each: int = 0
    """Added to every die."""
    extra: int = 0
    """Added to the total."""
    totalled: bool = False
    plain: bool = True
    """False if players are asked what to roll, or only some dice are kept."""
