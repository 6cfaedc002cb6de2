"""Writes down orders, and keeps a referee at its elbow to ask what is allowed."""

import random
from functools import cache

from adjudicator.games.visegrad.names import ALLIED, RUSSIAN
from adjudicator.orders.lines import read_lines
from adjudicator.orders.verbs import steps_of
from adjudicator.referee.referee import Referee
from adjudicator.rules.stacking import Stacking
from adjudicator.table.play import Play, Step
from adjudicator.table.position import starting_position
from support.casebook import game_named
from wargame import select


@cache
def places(selector):
    return select.places(game_named("visegrad").world, selector)


class Hand:
    def __init__(self, seed, fault=None, turns=10):
        self.random, self.fault, self.turns = random.Random(seed), fault, turns
        self.game = game_named("visegrad")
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
        self.planted = None
        """The line of the fault, once it is made."""
        self.flown, self.held = set(), set()
        # Most games go the distance: each side keeps out of the hexes that would end it.
        self.spared = {
            ALLIED: set(places(self.game.rules.victory.sudden_death[ALLIED])),
            RUSSIAN: set(self.random.sample(places("industry"), 3)),
        }
        if not fault and self.chance(0.1):
            self.spared[self.random.choice([ALLIED, RUSSIAN])].clear()

    def __getitem__(self, chapter):
        return self.referee.chapter(chapter)

    @property
    def table(self):
        return self.referee.position

    @property
    def text(self):
        return "\n".join(self.lines) + "\n"

    def spelt(self, words):
        return " ".join(getattr(word, "id", None) or str(word) for word in words)

    def do(self, *words):
        self.lines.append(self.spelt(words))
        (line,) = read_lines(self.lines[-1], "")
        steps = []
        for events in steps_of(line, self.written, self.referee.scenario):
            steps.append(Step(len(self.lines), events))
            for event in events:
                self.written.apply(event)
        self.referee.follow(Play("", self.opening.scenario, self.table, tuple(steps)))

    def wants(self, *codes):
        return self.planted is None and self.fault in codes

    def plant(self, *words):
        self.do(*words)
        self.planted = len(self.lines)

    def plant_unseen(self, *words):
        """The referee at its elbow sees one order at a time, and would take this for the start of a later phase."""
        self.lines.append(self.spelt(words))
        self.planted = len(self.lines)
        if words[0] not in ("resolve", "roll 4 for interdiction on"):
            for unwritten in ("correction on", self.lines[-1], "correction off"):
                self.do(unwritten)
                self.lines.pop()

    def chance(self, probability):
        return self.random.random() < probability

    def die(self):
        return self.random.randint(1, 6)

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
