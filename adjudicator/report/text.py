"""The report in a terminal: faults first, then a line or two for each phase."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from adjudicator.checking.judgement import Judgement
from adjudicator.engine.findings import Tally
from adjudicator.rulings import Ruling, Verdict
from wargame.sequence import Moment
from wargame.wording import counted

ROUTINE = {
    "move.legal": ("move", "moves"),
    "reinforcement.legal": ("arrival", "arrivals"),
    "replacement.legal": ("unit rebuilt", "units rebuilt"),
    "air.bought": ("purchase", "purchases"),
    "result.carried-out": ("result carried out", "results carried out"),
}
"""Legal rulings that the summary counts instead of spelling out."""
MOST_A_PHASE = 12
HEADINGS = {Verdict.ILLEGAL: "Faults", Verdict.UNCHECKED: "Could not be checked", Verdict.NOTE: "Notes"}


def report(judgement: Judgement, everything: bool = False, width: int = 100) -> Iterator[str]:
    def item(text: str, indent: str = "  ") -> list[str]:
        return textwrap.wrap(
            text, width, initial_indent=indent, subsequent_indent=indent + "  ", break_on_hyphens=False
        )

    plays = judgement.plays
    files = plays[0].name if len(plays) == 1 else f"{len(plays)} logs, {plays[0].name} to {plays[-1].name}"
    yield f"{judgement.game.title}, {judgement.referee.scenario.name}: {files}"
    yield summary(judgement)
    for verdict, heading in HEADINGS.items():
        if rulings := judgement.with_verdict(verdict):
            yield f"\n{heading}"
        for ruling in rulings:
            yield from item(f"{_where(ruling, len(plays))} ({ruling.code}): {ruling.message}")
    if legal := judgement.with_verdict(Verdict.LEGAL):
        yield "\nLegal play"
    for moment, group in groupby(legal, key=lambda ruling: Moment(ruling.turn, ruling.phase)):
        counts, spelt = _condensed(list(group), everything)
        yield from item(judgement.heading(moment) + (f": {counts}" if counts else ""))
        for ruling in spelt:
            yield from item(f"{_where(ruling, len(plays))}: {ruling.message}", "    ")
    for tally in judgement.tallies:
        yield from _table(tally, everything)
    yield f"\n{'The game is over' if judgement.referee.result else 'Awaited'}"
    yield from item(judgement.referee.result)
    for duty in judgement.awaited:
        yield from item(f"{judgement.player(duty.side)} is to {duty.what}.")
    yield "\nThis referee does not check"
    for rule in judgement.not_checked:
        yield from item(rule)


def summary(judgement: Judgement) -> str:
    count = Counter(ruling.verdict for ruling in judgement.rulings)
    faults = counted(count[Verdict.ILLEGAL], "fault") if count[Verdict.ILLEGAL] else "No faults"
    notes = counted(count[Verdict.NOTE], "note")
    return f"{faults}. {count[Verdict.LEGAL]} legal, {count[Verdict.UNCHECKED]} unchecked, {notes}."


def _where(ruling: Ruling, logs: int) -> str:
    return f"{ruling.log}, {ruling.when}" if logs > 1 or ruling.forgiven else ruling.when


def _condensed(rulings: Sequence[Ruling], everything: bool) -> tuple[str, Sequence[Ruling]]:
    if everything:
        return "", rulings
    routine = Counter(ruling.code for ruling in rulings if ruling.code in ROUTINE)
    rest = [ruling for ruling in rulings if ruling.code not in ROUTINE]
    counts = [counted(number, *ROUTINE[code]) for code, number in routine.items()]
    if len(rest) > MOST_A_PHASE:
        return ", ".join([*counts, f"{len(rest)} {'other ' * bool(counts)}rulings (--all lists them)"]), ()
    return ", ".join(counts), rest


def _table(tally: Tally, everything: bool) -> Iterator[str]:
    shown = tally.rows if everything else tally.rows[-2 * MOST_A_PHASE :]
    yield f"\n{tally.title}" + (f" (the last {len(shown)} lines)" if len(shown) < len(tally.rows) else "")
    rows = [row for row in (tally.headings, *shown) if row]
    widths = [
        max(len(row[index]) for row in rows if index < len(row))
        for index in range(max(map(len, rows), default=0))
    ]
    for row in rows:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
