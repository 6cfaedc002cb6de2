"""Writes down orders, and keeps a referee at its elbow to ask what is allowed."""

from adjudicator.games.next_war_poland.campaign import Campaign
from adjudicator.referee.referee import Referee
from adjudicator.rules.zoc import Zones
from adjudicator.table.play import Play
from adjudicator.table.position import starting_position
from support.scribe import Scribe

SCENARIO = "suwalki-gap"


class Hand(Scribe):
    def __init__(self, seed, fault=None):
        super().__init__("next-war-poland", seed, fault)
        self.world = self.game.world
        options = {
            "supply": self.chance(0.3) or fault == "supply.marker-missing",
            "refugees": self.chance(0.2),
        }
        options = {name: "yes" for name, used in options.items() if used}
        self.lines = [
            "game next-war-poland",
            f"scenario {SCENARIO}",
            *(f"option {name} yes" for name in options),
        ]
        self.referee = Referee(Play("", SCENARIO, starting_position(self.game, SCENARIO), ()), options)
        self.theatre = self[Campaign].theatre
        self.area = self.theatre.where("suwalki-gap")
        self._slip = None

    def do(self, *words, slip=False):
        """A slip is shown to the referee only with the next order, which tells it that the phase goes on."""
        before = self.table.copy()
        after, steps = self._slip or (before.copy(), [])
        steps += self.write(words, after)
        self._slip = (after, steps) if slip else None
        if not slip:
            self.referee.follow(Play("", SCENARIO, before, tuple(steps)))

    def post(self, probability):
        """Ends a log. A fault stays in one log, as an earlier log's report is not rewritten."""
        if not self.fault and self.lines[-1] != "log" and self.chance(probability):
            self.lines.append("log")

    def shuffled(self, things):
        things = sorted(things, key=lambda thing: thing.id)
        self.random.shuffle(things)
        return things

    def pick(self, things):
        return next(iter(self.shuffled(things)), None)

    def front(self, side):
        return self[Zones].front(side)

    def lose_step(self, unit, how=None):
        (how or self.do)("flip" if self.table[unit.id].steps > 1 else "eliminate", unit)


def apart(one, other):
    return one.hex.distance(other.hex)


def weight(units):
    return sum(unit.number("stacking") for unit in units)
