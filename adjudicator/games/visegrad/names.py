"""The ids in the game's data that its rules speak of."""

RUSSIAN, ALLIED = "russian", "allied"
US, ROMANIA, ITALY = "us-intervention", "romanian-intervention", "italian-intervention"
WIDER_WAR = "wider-war"


def other(side: str) -> str:
    return ALLIED if side == RUSSIAN else RUSSIAN
