"""What two states that look alike remember differently."""

from collections.abc import Iterable, Mapping
from typing import Any

from adjudicator.engine.state import State, Subject


def differences(one: State, other: State) -> set[Subject] | None:
    """None unless it is all about certain pieces and places."""
    if one.moment != other.moment:
        return None
    facts = [f for f in one.facts | other.facts if one[f] is not other[f] and one[f] != other[f]]
    if not (all(fact.about for fact in facts) and one.looks_like(other)):
        return None
    found: set[Subject] = set()
    for fact in facts:
        subjects = [fact.about(each) for each in _unshared(one[fact], other[fact]) if fact.about]
        if not subjects:
            return None  # The same things in another order.
        found.update(*subjects)
    return found


def _unshared(mine: Any, theirs: Any) -> Iterable[Any]:
    if isinstance(mine, Mapping):
        return (key for key in {*mine, *theirs} if mine.get(key) != theirs.get(key))
    if isinstance(mine, str):
        return mine, theirs
    return [each for one, other in ((mine, theirs), (theirs, mine)) for each in one if each not in other]
