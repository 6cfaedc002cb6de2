"""Readings that differ from a cheaper one only over certain pieces and places, set aside until those are in trouble.

Otherwise each open attack would multiply the readings of the next.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from adjudicator.engine.state import Subject
from adjudicator.referee.queue import Arrival
from adjudicator.referee.reading import Reading, Trouble


class _Kept(NamedTuple):
    reading: Reading
    arrival: Arrival | None
    behind: float

    def may_spare(self, trouble: Trouble) -> bool:
        return self.reading.at <= trouble.at and self.behind < trouble.price


class SetAside:
    def __init__(self) -> None:
        self._kept: defaultdict[Subject, list[_Kept]] = defaultdict(list)
        self._troubles: defaultdict[Subject, list[Trouble]] = defaultdict(list)

    def takes(self, reading: Reading, arrival: Arrival | None, rivals: Iterable[Reading]) -> bool:
        """One that agrees with a rival in everything is never given back."""
        for rival in rivals:
            subjects = reading.differences(rival) if rival.cost <= reading.cost else None
            if subjects is None:
                continue
            kept = _Kept(reading, arrival, reading.cost - rival.cost)
            if not any(kept.may_spare(each) for subject in subjects for each in self._troubles[subject]):
                for subject in subjects:
                    self._kept[subject].append(kept)
                return True
        return False

    def given_back(self, trouble: Trouble) -> list[tuple[Reading, Arrival | None]]:
        found = {}
        for subject in trouble.subjects:
            troubles, kept = self._troubles[subject], self._kept[subject]
            if not any(each.at >= trouble.at and each.price >= trouble.price for each in troubles):
                troubles.append(trouble)
                found.update({id(each): each for each in kept if each.may_spare(trouble)})
                kept[:] = [each for each in kept if id(each) not in found]
        return [(each.reading, each.arrival) for each in found.values()]

    def forget(self, before: int) -> None:
        for kept in self._kept.values():
            kept[:] = [each for each in kept if each.reading.at >= before]
        for troubles in self._troubles.values():
            troubles[:] = [each for each in troubles if each.at >= before]
