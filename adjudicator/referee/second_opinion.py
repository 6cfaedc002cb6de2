"""Where play is legal only on a strained reading, the fault that a plain one finds."""

from collections.abc import Iterator
from dataclasses import replace

from adjudicator.engine import slips
from adjudicator.engine.findings import Finding, ids
from adjudicator.referee.clues import AT_ONCE, OTHER_RESULT
from adjudicator.referee.reader import Reader
from adjudicator.referee.reading import Branches, Reading
from adjudicator.referee.search import cheapest
from adjudicator.referee.trail import Entry, Since
from adjudicator.rulings import Verdict

SHOWS_WITHIN = 150
"""In events: a loss that is not taken shows only after the next movement phase."""


def add_second_opinions(reader: Reader, trail: list[Entry]) -> None:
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
    if not excusing:
        return

    def unstrained(reading: Reading) -> Branches:
        # Priced out and not dropped, as it may be the only way on.
        return reader.branches(reading.paying(slips.NEVER * reading.trail.deed.strained))

    plain = cheapest(reader.starts(), unstrained, len(reader.timeline.events)).reading
    ruled = {(at, fault.code) for at, fault in faults}
    others = [
        each for each in _faults(list(plain.trail.back())[::-1]) if (each[0], each[1].code) not in ruled
    ]
    for entry in excusing:
        soon = (each for each in others if 0 <= each[0] - entry.deed.at <= SHOWS_WITHIN)
        if found := next((each for each in soon if _bears_on(entry, each[1])), None):
            others.remove(found)
            _reword(entry, found[1])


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
