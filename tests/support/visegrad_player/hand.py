"""Writes down orders, and keeps a referee at its elbow to ask what is allowed."""

from functools import cache

from adjudicator.games.visegrad.names import ALLIED, RUSSIAN
from adjudicator.referee.referee import Referee
from adjudicator.rules.stacking import Stacking
from adjudicator.table.play import Play
from adjudicator.table.position import starting_position
from support.casebook import game_named
from support.scribe import Scribe
from wargame import select


@cache
def places(selector):
    return select.places(game_named("visegrad").world, selector)


class Hand(Scribe):
    def __init__(self, seed, fault=None, turns=10):
        super().__init__("visegrad", seed, fault)
        self.turns = turns
        scenario = "free" if fault == "setup.stacked" else self.random.choice(["standard", "free"])
        options = {"cyberwar-withdrawal": "unopposed"} if fault == "cyberwar.withdrawn" else {}
        self.lines = [
            "game visegrad",
            f"scenario {scenario}",
            *(f"option {k} {v}" for k, v in options.items()),
        ]
        self.opening = Play("", scenario, starting_position(self.game, scenario), ())
        self.referee = Referee(self.opening, options)
        self.written = self.opening.opening.copy()
        self.flown, self.held = set(), set()
        # Most games go the distance: each side keeps out of the hexes that would end it.
        self.spared = {
            ALLIED: set(places(self.game.rules.victory.sudden_death[ALLIED])),
            RUSSIAN: set(self.random.sample(places("industry"), 3)),
        }
        if not fault and self.chance(0.1):
            self.spared[self.random.choice([ALLIED, RUSSIAN])].clear()

    def do(self, *words):
        steps = self.write(words, self.written)
        self.referee.follow(Play("", self.opening.scenario, self.table, tuple(steps)))

    def plant_unseen(self, *words):
        """The referee at its elbow sees one order at a time, and would take this for the start of a later phase."""
        self.lines.append(self.spelt(words))
        self.planted = len(self.lines)
        if words[0] not in ("resolve", "roll 4 for interdiction on"):
            steps = []
            for unwritten in ("correction on", self.lines[-1], "correction off"):
                steps += self.write([unwritten], self.written)
                self.lines.pop()
            self.referee.follow(Play("", self.opening.scenario, self.table, tuple(steps)))

    def pick(self, things):
        return self.random.choice(sorted(things, key=lambda thing: thing.id)) if things else None

    def post(self):
        self.lines.append("log")

    def in_box(self, box, selector):
        return [
            piece for piece in self.table.at(self.game.world.places[box]) if self.table.picks(selector, piece)
        ]

    def has_room(self, unit, place):
        enemy = any(self.table.side(each) != self.table.side(unit) for each in self.table.units_at(place))
        return not enemy and self[Stacking].fits(unit, place)
