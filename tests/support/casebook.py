"""Runs a case book: orders files with the rulings that the rulebook calls for.

    game visegrad                  lines before the first case belong to every case
    case V7 moving on from a ZOC
    ...orders...
    move a 2016 => move.through-zoc          `illegal` with this code, at this line
    expect illegal result.wrong "some words" the same, at any line; also legal, note, unchecked
    expect no move.too-far                   the legal twin of a fault
    expect awaited allied "retreat"
    expect tally "Russian 4"

A case fails on any `illegal` that it does not expect.
"""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from adjudicator.orders.lines import read_lines
from adjudicator.orders.reader import from_lines, parse_orders
from adjudicator.referee.referee import Referee
from adjudicator.referee.rulesets import fault_codes as fault_codes
from wargame import load_game

game_named = cache(load_game)


@dataclass
class Case:
    name: str
    file: Path
    lines: list

    def __str__(self):
        return f"{self.file.stem}: {self.name}"

    def expectations(self):
        """(kind, code, words, line or None) for each."""
        for line in self.lines:
            if line.verb == "expect":
                yield line.words[1], line.words[2], line.words[3:], None
            elif "=>" in line.words:
                code, *words = line.words[line.words.index("=>") + 1 :]
                yield "illegal", code, words, line.number

    def orders(self, game=None):
        lines = [
            replace(line, words=line.words[: line.words.index("=>")]) if "=>" in line.words else line
            for line in self.lines
            if line.verb != "expect"
        ]
        name = next(line.words[1] for line in reversed(lines) if line.verb == "game") if not game else ""
        folder = self.file.parent / name
        return from_lines(lines, str(self.file), game or game_named(folder if folder.is_dir() else name))


def cases_in(*paths):
    """Every case in these files, or in the .txt files of these folders."""
    cases = []
    for file in (file for path in map(Path, paths) for file in sorted(path.glob("*.txt")) or [path]):
        shared = current = []
        for line in read_lines(file.read_text("utf-8"), str(file)):
            if line.verb == "case":
                current = list(shared)
                cases.append(Case(" ".join(line.words[1:]), file, current))
            elif line.verb == "at" and current is not shared and any(each.verb == "at" for each in shared):
                # A case adds to the shared position, even where shared play follows that.
                current.insert(max(n for n, each in enumerate(current) if each.verb == "at") + 1, line)
            else:
                current.append(line)
    return cases


def referee_of(orders):
    return Referee(orders.plays, orders.options)


def judge(text, game=None):
    return referee_of(parse_orders(text, game=game))


def faults(rulings):
    return [(ruling.step, ruling.code) for ruling in rulings if ruling.verdict == "illegal"]


def check(case, game=None):
    referee = referee_of(case.orders(game))
    rulings = referee.rulings
    said = [f"line {r.step}: {r.verdict} {r.code}: {r.message}" for r in rulings]
    said += [f"awaited {duty.side}: {duty.what}" for duty in referee.awaited()]
    tallies = " | ".join(" ".join(row) for tally in referee.tallies() for row in tally.rows)
    report = "\n".join(["", *said, tallies])
    unexpected = [ruling for ruling in rulings if ruling.verdict == "illegal"]
    expectations = list(case.expectations())
    assert expectations, "a case must expect something"
    for kind, code, words, line in expectations:
        if kind == "no":
            assert not [r for r in rulings if r.code == code], f"unexpected {code}{report}"
        elif kind == "tally":
            assert code in tallies, f"no '{code}' in the tallies{report}"
        elif kind == "awaited":
            duties = [duty.what for duty in referee.awaited() if duty.side == code or code == "anyone"]
            assert any(all(word in what for word in words) for what in duties), (
                f"{code} is not awaited{report}"
            )
        else:
            pool = unexpected if kind == "illegal" else rulings
            found = [r for r in pool if (r.verdict, r.code) == (kind, code) and line in (None, r.step)]
            found = [ruling for ruling in found if all(word in ruling.message for word in words)]
            assert found, f"no {kind} {code} {' '.join(words)} {line or ''}{report}"
            if kind == "illegal":
                unexpected.remove(found[0])
    assert not unexpected, f"unexpected {unexpected[0].code}{report}"


def codes_covered(cases):
    """The codes that have an illegal case, and those that have a legal twin."""
    expected = [(kind, code) for case in cases for kind, code, _, _ in case.expectations()]
    return tuple({code for kind, code in expected if kind == wanted} for wanted in ("illegal", "no"))
