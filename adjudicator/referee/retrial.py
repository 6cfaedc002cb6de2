"""A fault that shows long after the die, or the reading of a move in stages, that it rests on.

By then the search has left the other readings of that far behind. So it searches again from a little before, and
this time meets the fault at the die or the drag itself, where they are at hand.
"""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.findings import Finding, ids, places_of
from adjudicator.referee.overshoots import choice_in
from adjudicator.referee.queue import NEAR
from adjudicator.referee.reader import Reader
from adjudicator.referee.reading import Branches, Reading
from adjudicator.referee.search import CROWD_LASTS, Outcome, cheapest
from adjudicator.referee.timeline import Timeline
from adjudicator.referee.trail import Entry, Since

MOST_RETRIALS = 3
"""One die that is ruled out may only give way to the next."""


class Suspect(NamedTuple):
    at: int
    fault: int
    """The event at which that shows."""


def best_reading(reader: Reader) -> Outcome:
    line, end = reader.timeline, len(reader.timeline.events)
    best = first = cheapest([*reader.starts()], reader.branches, end)
    trail = list(first.reading.trail.back())
    last_fault = trail[0].last_fault
    suspects = {
        choice: Suspect(e.deed.at, last_fault)
        for e in trail
        if (choice := choice_in(e)) and e.deed.at < last_fault
    } | dict(_suspect_rolls(trail, line))

    def forewarned(reading: Reading) -> Branches:
        is_suspect = _is_loose_roll(reading.trail) and _as_read(reading.trail) in suspects
        is_suspect |= choice_in(reading.trail) in suspects
        return reader.branches(reading.paying(slips.FAULT * is_suspect))

    for _ in range(MOST_RETRIALS if suspects else 0):
        starts = first.before(min(each.at for each in suspects.values())) or [*reader.starts()]
        # Most faults are real, so the rest of the logs is read again only once this stretch has come out better.
        until = min(max(each.fault for each in suspects.values()) + CROWD_LASTS, end)
        second = cheapest(starts, forewarned, until)
        if second.reading.cost < best.cost_at(second.reading.at):
            second = second if until == end else cheapest(starts, forewarned, end)
            if second.reading.cost < best.reading.cost:
                earlier = (each for each in first.crowded if each.at < starts[0].at)
                best = second._replace(crowded=[*earlier, *second.crowded])
        # Faults that only this search has met are of its own making.
        faults, again = {each.fault for each in suspects.values()}, list(second.reading.trail.back())
        found = {roll: each for roll, each in _suspect_rolls(again, line) if each.fault in faults}
        if found.keys() <= suspects.keys():
            break
        suspects |= found
    return best


def _suspect_rolls(trail: list[Entry], line: Timeline) -> Iterator[tuple[Hashable, Suspect]]:
    """Those that a fault arose from, and those of its turn that bear on it and that nothing bears out."""
    rolls = [entry for entry in trail if _is_loose_roll(entry)]
    for entry in reversed(trail):
        for at, fault in (each for each in entry.findings if each[1].is_fault):
            arose = fault.subject.event if isinstance(fault.subject, Since) else at
            for roll in (roll for roll in rolls if entry.deed.at - roll.deed.at > NEAR):
                is_related = roll.moment.turn == entry.moment.turn and _bears_on(roll, fault)
                if roll.deed.at == arose or (is_related and not _is_borne_out(roll, line)):
                    yield _as_read(roll), Suspect(roll.deed.at, entry.deed.at)


def _bears_on(roll: Entry, fault: Finding) -> bool:
    """It was rolled for the fault's place, or it or the action that it implies was guessed to be its pieces'."""
    deeds = (roll.deed, roll.before.deed) if roll.before else ()
    guessed = {id_ for deed in deeds if deed.action and deed.action.guessed for id_ in deed.action.pieces}
    place = roll.deed.action and roll.deed.action.place
    return place in (*fault.places, *places_of(fault.pieces)) or not guessed.isdisjoint(ids(fault.pieces))


def _is_borne_out(roll: Entry, line: Timeline) -> bool:
    """Whether the chat names its place, or a piece that it is made by or at is handled next."""
    action, at = roll.deed.action, roll.deed.at
    if action is None or line.talk(at).names_place(action.place):
        return True
    handled = (line.piece_at(sign.piece, at) for sign in line.handled_next(at))
    return any(p and (p.id in action.pieces or (p.place and p.place == action.place)) for p in handled)


def _is_loose_roll(entry: Entry) -> bool:
    """Whether it is a plain die, which may have been for something else."""
    sign = entry.deed.sign
    return bool(sign and sign.dice and not sign.option)


def _as_read(roll: Entry) -> Hashable:
    """Not by its event, since a die may wait for its turn."""
    action = roll.deed.action
    return roll.moment, action and (action.verb, action.place, action.dice)
