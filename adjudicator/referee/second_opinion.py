"""Where play is legal only on a strained reading, the fault that a plain one finds."""

from collections.abc import Iterator
from dataclasses import replace

from adjudicator.engine import slips
from adjudicator.engine.findings import Finding, ids
from adjudicator.referee.clues import AT_ONCE, OTHER_RESULT
from adjudicator.referee.reader import Reader
from adjudicator.referee.reading import Branches, Reading
from adjudicator.referee.search import CROWD_LASTS, Outcome, cheapest
from adjudicator.referee.trail import Entry, Since
from adjudicator.rulings import Verdict

SHOWS_WITHIN = 150
"""In events: a loss that is not taken shows only after the next movement phase."""


def add_second_opinions(reader: Reader, best: Outcome, trail: list[Entry]) -> None:
    """Each such remark gains the fault that it excuses."""
    faults = list(_faults(trail))
    arose = [
        each.subject.event if isinstance(each.subject, Since) else at
        for entry in trail
        for at, each in entry.findings
        if each.is_fault
    ]
    excusing = []
    for entry in (entry for entry in trail if entry.deed.strained):
        is_miscalled = any(each.code == OTHER_RESULT for each in entry.deed.remarks)
        if is_miscalled and any(0 <= at - entry.deed.at <= AT_ONCE for at in arose):
            # The result was played as it was called, and that has its ruling.
            entry.findings = tuple((at, replace(each, verdict=Verdict.NOTE)) for at, each in entry.findings)
        else:
            excusing.append(entry)
    ruled = {(at, fault.code) for at, fault in faults}
    for group in _close_together(excusing):
        others = [each for each in _plain_faults(reader, best, group) if (each[0], each[1].code) not in ruled]
        for entry in group:
            soon = (each for each in others if 0 <= each[0] - entry.deed.at <= SHOWS_WITHIN)
            if found := next((each for each in soon if _bears_on(entry, each[1])), None):
                others.remove(found)
                _reword(entry, found[1])


def _close_together(entries: list[Entry]) -> list[list[Entry]]:
    """Those whose searches would overlap share one."""
    groups: list[list[Entry]] = []
    for entry in sorted(entries, key=lambda entry: entry.deed.at):
        if not groups or entry.deed.at - groups[-1][-1].deed.at > SHOWS_WITHIN + 2 * CROWD_LASTS:
            groups.append([])
        groups[-1].append(entry)
    return groups


def _plain_faults(reader: Reader, best: Outcome, group: list[Entry]) -> Iterator[tuple[int, Finding]]:
    """Only the stretch of play that these bear on is searched again."""

    def unstrained(reading: Reading) -> Branches:
        # Priced out and not dropped, as it may be the only way on.
        return reader.branches(reading.paying(slips.NEVER * reading.trail.deed.strained))

    starts = best.before(group[0].deed.at) or [*reader.starts()]
    end = min(group[-1].deed.at + SHOWS_WITHIN + CROWD_LASTS, len(reader.timeline.events))
    return _faults(list(cheapest(starts, unstrained, end).reading.trail.back())[::-1])


def _bears_on(entry: Entry, fault: Finding) -> bool:
    """A slight doubt can excuse only a fault in its own attack. The second search may go astray elsewhere."""
    return any(
        remark.verdict is not Verdict.NOTE
        or not set(remark.places).isdisjoint(fault.places)
        or not set(ids(remark.pieces)).isdisjoint(ids(fault.pieces))
        for remark in entry.deed.remarks
    )


def _faults(trail: list[Entry]) -> Iterator[tuple[int, Finding]]:
    return ((entry.deed.at, each) for entry in trail for _, each in entry.findings if each.is_fault)


def _reword(entry: Entry, fault: Finding) -> None:
    def reworded(remark: Finding) -> Finding:
        return replace(
            remark,
            verdict=Verdict.UNCHECKED,
            message=f"{remark.message} If that is wrong, there is a fault: {fault.message}",
            rule=entry.state.game.rules.number_of(fault.code, fault.rule),
            pieces=tuple({piece.id: piece for piece in (*remark.pieces, *fault.pieces)}.values()),
            places=tuple(dict.fromkeys((*remark.places, *fault.places))),
        )

    entry.findings = tuple(
        (at, reworded(each) if each in entry.deed.remarks else each) for at, each in entry.findings
    )
