"""The table that the random player of Suwalki Gap sits at: it writes orders, and keeps a referee to consult."""

import random

from adjudicator.games.next_war_poland.campaign import Campaign
from adjudicator.orders.lines import read_lines
from adjudicator.orders.verbs import steps_of
from adjudicator.referee.referee import Referee
from adjudicator.rules.zoc import Zones
from adjudicator.table.play import Play, Step
from adjudicator.table.position import starting_position
from support.casebook import game_named, judge

SCENARIO = "suwalki-gap"


class Table:
    def __init__(self, seed, fault=None):
        self.seed, self.random, self.fault = seed, random.Random(seed), fault
        self.game = game_named("next-war-poland")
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
        self.planted = None
        """The line of the fault, once it is made."""

    def __getitem__(self, chapter):
        return self.referee.chapter(chapter)

    @property
    def table(self):
        return self.referee.position

    @property
    def text(self):
        return "\n".join(self.lines) + "\n"

    def judged(self):
        """By a fresh referee, which reads whole logs."""
        return judge(self.text, self.game)

    def do(self, *words, slip=False):
        """A slip is shown to the referee only with the next order, which tells it that the phase goes on."""
        self.lines.append(" ".join(getattr(word, "id", None) or str(word) for word in words))
        (line,) = read_lines(self.lines[-1], "")
        before = self.table.copy()
        after, steps = self._slip or (before.copy(), [])
        for events in steps_of(line, after, self.referee.scenario):
            steps.append(Step(len(self.lines), events))
            for event in events:
                after.apply(event)
        self._slip = (after, steps) if slip else None
        if not slip:
            self.referee.follow(Play("", SCENARIO, before, tuple(steps)))

    def post(self, probability):
        """Ends a log. A fault stays in one log, as an earlier log's report is not rewritten."""
        if not self.fault and self.lines[-1] != "log" and self.chance(probability):
            self.lines.append("log")

    def wants(self, *codes):
        return self.planted is None and self.fault in codes

    def plant(self, *words, slip=False):
        self.do(*words, slip=slip)
        self.planted = len(self.lines)

    def chance(self, probability):
        return self.random.random() < probability

    def die(self):
        return self.random.randint(0, 9)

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
