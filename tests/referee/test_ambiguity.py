"""A log that is built to have no end of readings."""

import random

from support.casebook import judge

from adjudicator.referee import reader, search

FRONT = """game visegrad
blank clear
empty
turn 2 russian-combat
at 2017 pl-20-mech
at 2019 pl-34-armored
at 2217 pl-12-mech
at 2016 ru-4-armored ru-6-armored ru-5-guards
at 2018 ru-17-motorized ru-18-motorized ru-19-motorized
at 2117 ru-25-motorized ru-27-motorized ru-138-motorized
"""
UNITS = [word for word in FRONT.split() if word.startswith(("ru-", "pl-"))]


def muddle(events):
    """Talk of attacks, plain dice, and units that are turned over and back. Then one is taken off."""
    rng = random.Random(0)
    lines = ["say attacking with air support, all join in"]
    lines += [
        rng.choice([f"roll {rng.randint(1, 6)}", f"flip {rng.choice(UNITS[3:])}"]) for _ in range(events)
    ]
    return FRONT + "\n".join([*lines, "eliminate ru-4-armored"])


def test_it_takes_bounded_work_and_ends_unchecked(monkeypatch):
    monkeypatch.setattr(search, "WORK_SAVED", 600)
    monkeypatch.setattr(search, "LEAST_WORK", 150)
    steps, branches = [], reader.Reader.branches
    monkeypatch.setattr(reader.Reader, "branches", lambda *args: steps.append(1) or branches(*args))
    events = 40
    rulings = judge(muddle(events)).rulings
    assert len(steps) < 2 * search.WORK_SAVED + 2 * search.LEAST_WORK * events
    assert [r.message for r in rulings if r.verdict == "illegal"] == []
    assert any(r.verdict == "unchecked" and "misread" in r.message for r in rulings)
