"""The ids in the game's data that its rules speak of."""

from adjudicator.table import events as ev

RUSSIAN, ALLIED = "russian", "allied"
US, ROMANIA, ITALY = "us-intervention", "romanian-intervention", "italian-intervention"


def other(side: str) -> str:
    return ALLIED if side == RUSSIAN else RUSSIAN


def is_roll(event: ev.Event, purpose: str, dice: int = 1) -> bool:
    """For that purpose, or from the plain dice button."""
    return isinstance(event, ev.Rolled) and event.purpose in (purpose, "") and len(event.dice) == dice
