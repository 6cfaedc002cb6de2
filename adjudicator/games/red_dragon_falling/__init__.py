"""The referee of Red Dragon Falling. `reader` turns table events into actions; the rest follow the rulebook."""

from adjudicator.games.red_dragon_falling.chapter import Battles, CivilWar

CHAPTERS = (CivilWar, Battles)
