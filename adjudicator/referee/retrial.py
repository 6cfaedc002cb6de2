"""A fault that shows long after the die, or the reading of a move in stages, that it rests on.

By then the search has left the other readings of that far behind. So it searches again from a little before, and
this time meets the fault at the die or the drag itself, where they are at hand.
"""

from collections.abc import Hashable, Iterator

from adjudicator.engine import slips
from adjudicator.referee.overshoots import choice_in
from adjudicator.referee.queue import NEAR
from adjudicator.referee.reader import Reader
from adjudicator.referee.reading import Branches, Reading
from adjudicator.referee.search import Outcome, cheapest
from adjudicator.referee.trail import Entry, Since


def best_reading(reader: Reader) -> Outcome:
    end = len(reader.timeline.events)
    first = cheapest([*reader.starts()], reader.branches, end)
    trail = list(first.reading.trail.back())
    suspects = {_as_read(entry): entry.deed.at for entry in _suspect_rolls(trail)}
    routes = {
        choice: e.deed.at for e in trail if (choice := choice_in(e)) and e.deed.at < trail[0].last_fault
    }
    if not (suspects or routes):
        return first

    def forewarned(reading: Reading) -> Branches:
        is_suspect = _is_loose_roll(reading.trail) and _as_read(reading.trail) in suspects
        is_suspect |= choice_in(reading.trail) in routes
        return reader.branches(reading.paying(slips.FAULT * is_suspect))

    starts = first.before(min((*suspects.values(), *routes.values()))) or [*reader.starts()]
    second = cheapest(starts, forewarned, end)
    if second.reading.cost >= first.reading.cost:
        return first
    return second._replace(
        crowded=[*(each for each in first.crowded if each.at < starts[0].at), *second.crowded]
    )


def _suspect_rolls(trail: list[Entry]) -> Iterator[Entry]:
    causes = set()
    for entry in trail:
        for at, fault in (each for each in entry.findings if each[1].is_fault):
            arose = fault.subject.event if isinstance(fault.subject, Since) else at
            causes.update([arose] if entry.deed.at - arose > NEAR else [])
    return (entry for entry in trail if entry.deed.at in causes and _is_loose_roll(entry))


def _is_loose_roll(entry: Entry) -> bool:
    """Whether it is a plain die, which may have been for something else."""
    sign = entry.deed.sign
    return bool(sign and sign.dice and not sign.option)


def _as_read(roll: Entry) -> Hashable:
    action = roll.deed.action
    return roll.deed.at, action and (action.verb, action.place)
