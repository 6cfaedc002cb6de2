"""What the random players share that keep a referee at their elbow: writing orders, and counting many games."""

import random
from collections import Counter

from adjudicator.orders.lines import read_lines
from adjudicator.orders.verbs import steps_of
from adjudicator.table.play import Step
from support.casebook import faults, game_named, judge


class Scribe:
    """A subclass sets `referee` and the first `lines`, and has `do` and `play`."""

    def __init__(self, game, seed, fault):
        self.game, self.seed, self.random, self.fault = game_named(game), seed, random.Random(seed), fault
        self.planted = None
        """The line of the fault, once it is made."""

    @classmethod
    def game_with(cls, fault, seed=0):
        """The first game from this seed on that gives the fault a chance."""
        for attempt in range(seed, seed + 200):
            player = cls(attempt, fault).play()
            if player.planted:
                return player
        raise AssertionError(f"no game gave {fault} a chance")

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

    def spelt(self, words):
        return " ".join(getattr(word, "id", None) or str(word) for word in words)

    def write(self, words, position):
        """Writes an order down and carries it out on a position. Returns its steps."""
        self.lines.append(self.spelt(words))
        (line,) = read_lines(self.lines[-1], "")
        steps = []
        for events in steps_of(line, position, self.referee.scenario):
            steps.append(Step(len(self.lines), events))
            for event in events:
                position.apply(event)
        return steps

    def wants(self, *codes):
        return self.planted is None and self.fault in codes

    def plant(self, *words, **how):
        self.do(*words, **how)
        self.planted = len(self.lines)

    def chance(self, probability):
        return self.random.random() < probability

    def die(self):
        return self.random.choice(self.game.die.rolls)


def play_honestly(player, games):
    verdicts, endings, accused = Counter(), Counter(), 0
    for seed in range(games):
        referee = player(seed).play().judged()
        verdicts.update(str(ruling.verdict) for ruling in referee.rulings)
        endings[referee.result.replace(":", ",").partition(",")[0]] += 1
        if found := faults(referee.rulings):
            accused += 1
            print("accused: seed", seed, found, flush=True)
    print(f"{games} honest games, {accused} accused; rulings: {dict(verdicts)}; {dict(endings)}", flush=True)


def plant_faults(player, codes):
    """One game for each code."""
    exact = 0
    for number, code in enumerate(codes):
        cheat = player.game_with(code, 1000 + 200 * number)
        found = faults(cheat.judged().rulings)
        exact += found == [(cheat.planted, code)]
        if found != [(cheat.planted, code)]:
            print("missed: seed", cheat.seed, code, "at", cheat.planted, found, flush=True)
    print(f"{len(codes)} games with one of {len(set(codes))} faults, {exact} found alone at their step")
