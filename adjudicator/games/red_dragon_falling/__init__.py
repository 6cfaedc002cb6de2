"""The referee of Red Dragon Falling.

`reader`, `plans`, `handling`, `drags` and `stock` turn table events into actions. The rest follow the rulebook.
"""

from adjudicator.games.red_dragon_falling.chapter import Battles, CivilWar

CHAPTERS = (CivilWar, Battles)
