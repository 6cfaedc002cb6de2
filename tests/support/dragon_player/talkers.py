"""The same players, who now leave the buttons alone for some actions: they type what they do, and roll plain dice."""

import random
import re

from support.dragon_player.game import Players

ATTACKS = (
    "{units} attack {target}",
    "Attacking {target} with {units}",
    "{target}: {units}",
    "OK, {units} go in against {target}",
    "Let's try {target}. I use {units}",
    "{units} to take {target}",
)
AIR = (", plus {} air", ". {} air corps in support", " and I fly {} planes")
SUBVERSIONS = ("{mhp} MHP to subvert {target}", "Bribing {target}, {mhp} points", "I spend {mhp} on {target}")
APPEALS = ("{mhp} MHP for Taiwan", "Appeal to Taiwan, {mhp} rolls", "Calling Taipei with {mhp} points")
NAMES = {"communist": "Ann", "rebel": "Bo"}
PASSES = ("I pass", "Pass.", "That's all from me this turn", "I'm done for this turn")
SMALL_TALK = (
    "Nice one.",
    "Your go",
    "Sorry for the delay, 2 kids with flu",
    "I should have kept my air",
    "That 38th is a menace",
    "Wuhan is next on my list",
    "No more dice like that please",
)


class Talkers(Players):
    def __init__(self, game, seed, share=0.4, turns=2, signed=None):
        super().__init__(game, seed)
        self.style, self.share, self.turns = random.Random(seed), share, turns
        self.by_email = seed % 4 != 3
        """If not, they sit at one table, and save a log now and then."""
        self.signed = seed % 8 >= 4 if signed is None else signed
        """Whether each has his own name in VASSAL. At one table, that is live play over a server."""
        self.at_table = ""

    def play(self):
        self.set_up()
        while not self.winner and self.turn < self.turns:
            self.turn += 1
            self.actions()
            self.administration()
        return "\n".join(self.lines)

    def write(self, line):
        """Their own `hand_to` says where a log ends."""
        return len(self.lines) if line == "log" else super().write(line)

    def hand_to(self, side):
        if side != self.at_table and (self.by_email or self.style.random() < 0.1):
            self.lines.append("log")
        if side != self.at_table and self.signed:
            self.lines.append(f"player {NAMES[side]}")
        self.at_table = side

    def tidy_up(self):
        """Losses wait for their owner's log."""
        for side, units in self.left_over.items():
            if units:
                self.hand_to(side)
            while units:
                self.recycle(units.pop())

    def act(self, side):
        self.hand_to(side)
        start, before = len(self.lines), self.position.copy()
        acted = super().act(side)
        if self.style.random() < self.share:
            self.lines[start:] = self.typed(self.lines[start:], before, side)
        if self.style.random() < 0.15:
            self.write(f"say {self.style.choice(SMALL_TALK)}")
        return acted

    def pass_(self, side):
        start = len(self.lines)
        super().pass_(side)
        if self.style.random() < self.share:
            words = f"say {self.style.choice(PASSES)}"
            self.lines[start:] = [words if line.endswith("-pass") else line for line in self.lines[start:]]

    def name(self, piece):
        number = piece.name.split()[0]
        if self.is_a("static, air-defense", piece) or not number[0].isdigit():
            return piece.name.removesuffix(" garrison")
        is_army = self.is_a("group-army", piece)
        return self.style.choice(
            [piece.name, *[number, f"the {number}"] * is_army, " ".join(piece.name.split()[:2])]
        )

    def typed(self, lines, before, side):
        is_dialled = any(line.startswith("choose") for line in lines)
        planes = [line for line in lines if re.fullmatch(r"move( air-\d)+ to \d+", line)]
        own = [line for line in planes if self.side(before[line.split()[1]]) == side and not is_dialled]
        for line in lines:
            match line.split():
                case ["attack", target, "with", *units]:
                    self.stale.pop(self.world.places[target], None)
                    names = " and ".join(self.name(before[id_]) for id_ in units)
                    where = self.style.choice(
                        [target, self.world.site(self.world.places[target]).name or target]
                    )
                    words = self.style.choice(ATTACKS).format(units=names, target=where)
                    air = "".join(self.style.choice(AIR).format(each.count("air-")) for each in own)
                    yield f"say {words}{air}"
                case ["declare", "subvert", mhp, "on", id_]:
                    yield "say " + self.style.choice(SUBVERSIONS).format(
                        mhp=mhp, target=self.name(before[id_])
                    )
                case ["declare", "taiwan", mhp]:
                    yield "say " + self.style.choice(APPEALS).format(mhp=mhp)
                case ["resolve", _, die]:
                    yield f"roll {die}"
                case ["roll", *_]:
                    yield line.partition(" for ")[0]
                case _ if line not in own:
                    yield line
