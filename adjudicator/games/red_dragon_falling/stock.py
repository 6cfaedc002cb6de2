"""Taking stock between actions."""

from adjudicator.games.red_dragon_falling import (
    administration,
    chores,
    dam,
    recycling,
    setup,
)
from adjudicator.games.red_dragon_falling.drags import Drags
from adjudicator.games.red_dragon_falling.war import War


class Stock:
    def __init__(self, war: War) -> None:
        self.war = war
        self.drags = Drags(war)

    def take(self, *, closing: bool = True, strays: bool = True) -> None:
        """Something new begins: finish the action in hand, read the drags since, and look over the table."""
        war = self.war
        if not war.turn:
            return
        if closing and war.action:
            self.close_action()
        for side in [side for side, attack in war.postponed.items() if attack.is_carried_out()]:
            war.postponed.pop(side).give_up()
        self._tidy()
        dam.claim_die(war, only_if_broken=True)
        self.drags.read()
        self._tidy()
        dam.claim_die(war)
        recycling.settle_last(war)
        chores.strike_off(war)
        if strays:
            chores.judge_strays(war)
        administration.advance(war)
        war.came_back.clear()

    def start(self, *, strays: bool = True) -> None:
        if not self.war.turn:
            setup.finish(self.war)
        self.take(strays=strays)
        self.war.settled = self.war.now

    def close_action(self) -> None:
        action, self.war.action = self.war.action, None
        if action:
            action.close()

    def _tidy(self) -> None:
        chores.strike_off(self.war)
        recycling.settle(self.war)
