"""Seeded nonsense, of every kind that a table allows, must get rulings and never a traceback.

python tests/referee/test_nonsense.py 200 runs that many seeds for each game.
"""

import random
import sys
from functools import cache

import pytest

from adjudicator.engine.pieces import Piece
from adjudicator.engine.rulebook import following
from adjudicator.referee import search
from adjudicator.referee.referee import Referee
from adjudicator.referee.rulesets import fault_codes
from adjudicator.table import events as ev
from adjudicator.table.play import Play, Step
from adjudicator.table.position import starting_position
from builder.newgame import STARTER
from wargame import bundled_games, load_game
from wargame.sequence import SETTING_UP, Moment

GAMES = [*bundled_games(), "starter"]
SLOW = ("waterloo", "moscow-1941")
"""The starter game tries the shared rules in less time. Running this file as a script tries these too."""


@cache
def loaded(name):
    return load_game(STARTER if name == "starter" else name)


class Toddler:
    """Handles a few pieces around one hex, so that they keep running into each other."""

    def __init__(self, game, seed):
        self.game, self.random = game, random.Random(seed)
        self.pick = self.random.choice
        self.scenario = self.pick(list(game.scenarios.values()))
        self.table = starting_position(game, self.scenario.id)
        self.places = list(game.world.places.values())
        self.boxes = [place for place in self.places if not place.hex]
        near = [self.pick([place for place in self.places if place.hex])]
        for _ in range(2):
            near = list(dict.fromkeys(to for place in near for to in game.world.neighbours(place)))
        self.near = near
        units, others = ([p.id for p in self.table if p.is_unit == wanted] for wanted in (True, False))
        self.toys = [id_ for ids in (units, others) for id_ in self.random.sample(ids, min(12, len(ids)))]
        if seed % 4:
            self.table.moment = self.moment()
            for id_ in self.toys[:10]:
                self.table.apply(ev.Moved(id_, self.pick(near)))

    def moment(self):
        return Moment(
            self.random.randint(1, self.game.sequence.turns), self.pick(list(self.game.sequence.phases))
        )

    def place(self):
        return self.pick(self.pick([self.near] * 5 + [self.boxes, self.boxes, self.places, [None]]))

    def dice(self, count):
        return tuple(self.pick(self.game.die.rolls) for _ in range(count))

    def event(self):
        game, table = self.game, self.table
        piece: Piece = table[self.pick(self.toys)]
        markers = [counter for counter in game.counters.values() if counter.unlimited]
        match self.random.randrange(20):
            case 0 if piece.counter.back:
                return ev.Flipped(piece.id, not piece.back)
            case 1 if worn := [c.id for c in game.counters.values() if table.picks(c.worn_by, piece)]:
                return ev.Marked(piece.id, self.pick(worn), self.pick([True, False]))
            case 2 if markers:
                counter = self.pick([self.pick(markers), piece.counter]).id
                self.toys.append(f"{counter}@{self.random.getrandbits(40)}")
                return ev.Added(self.toys[-1], counter, self.place())
            case 3 if "@" in piece.id or table.correcting:
                self.toys.remove(piece.id)
                return ev.Removed(piece.id)
            case 4 if secrets := [p for p in table if p.counter.kind in ("chit", "choice")]:
                secret = self.pick(secrets)
                options = [ev.Chose(secret.id, option) for option in secret.counter.options[:2]]
                return self.pick([ev.Hidden(secret.id, not secret.hidden), *options])
            case 5 | 6 | 7 if piece.on_map:
                around = [p.id for to in game.world.neighbours(piece.place) for p in table.units_at(to)]
                return ev.Attacked(piece.place, tuple(around[:3] or [self.pick(self.toys[:10])]))
            case 8 | 9 if table.attacks:
                target = self.pick(list(table.attacks))
                dice = self.dice(game.rules.combat.dice if game.rules.combat else 1)
                return self.pick(
                    [ev.Cancelled(target), *[ev.Rolled(dice, ev.COMBAT, table.attacks[target][0])] * 5]
                )
            case 10:
                return ev.Rolled(self.dice(self.pick(game.die.counts)), outside=self.random.random() < 0.1)
            case 11 | 12 if game.actions:
                return self.action(self.pick(list(game.actions.values())))
            case 13:
                onward = following(game, self.scenario, table.moment)
                return ev.Phased(self.pick([onward] * 12 + [self.moment(), SETTING_UP]))
            case 14 if table.correcting or self.random.random() < 0.2:
                return ev.Correcting(not table.correcting)
        to = self.place()
        return ev.Moved(piece.id, to) if to != piece.place else ev.Said("Hm.")

    def action(self, action):
        owners = [piece.id for piece in self.table.select(action.on)]
        if action.on and not owners:
            return ev.Said("Hm.")
        owner = self.pick([id_ for id_ in owners if id_ in self.toys] or owners) if action.on else ""
        if action.dice:
            return ev.Rolled(self.dice(action.dice), action.id, owner)
        return ev.Declared(action.id, owner, self.random.randint(-2, 60) if action.ask else None)

    def play(self, name):
        opening, steps = self.table.copy(), []
        for number in range(1, 61):
            steps.append(Step(number, (self.event(),)))
            self.table.apply(steps[-1].events[0])
        return Play(name, self.scenario.id, opening, tuple(steps), whole=self.pick([True, False]))


def rulings_on_nonsense(name, seed):
    toddler = Toddler(loaded(name), seed)
    plays = [toddler.play(f"log {number}") for number in range(3)]
    referee = Referee(plays)
    referee.awaited()
    referee.tallies()
    as_logs_end = {log: state for log, _, state in referee.states()}
    for state in as_logs_end.values():
        state.owed()
        state.tallies()
        state.actions()
    return referee.rulings


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", [name for name in GAMES if name not in SLOW])
def test_nonsense_is_ruled_on_under_known_codes(name, seed, monkeypatch):
    # No reading of nonsense is better than another, so a long search shows nothing more.
    monkeypatch.setattr(search, "WORK_SAVED", 300)
    monkeypatch.setattr(search, "LEAST_WORK", 40)
    monkeypatch.setattr(search, "WORK_EARNED", 20)
    assert_known_codes(name, seed)


def assert_known_codes(name, seed):
    rulings = rulings_on_nonsense(name, seed)
    codes = {r.code for r in rulings if r.verdict == "illegal" or "I may have misread" in r.message}
    assert codes
    assert codes <= fault_codes(loaded(name))


if __name__ == "__main__":
    for name in GAMES:
        for seed in range(int(sys.argv[1])):
            assert_known_codes(name, seed)
