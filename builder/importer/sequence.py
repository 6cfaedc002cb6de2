"""A first sequence of play and die, from a module's turn tracker and dice buttons."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from xml.etree.ElementTree import Element

from builder.importer.words import Ids, Setting, printable
from vassal_io.buildfile import children, descendants, number
from vassal_io.module import Module
from vassal_io.sequence import split

_DOES = {
    "movement": r"\bmov|maneuver|manoeuvre",
    "combat": r"combat|attack|assault|battle",
    "reinforcement": r"reinf|\bmov",
    "supply": r"supply",
}
_MOST_PHASES = 60
_TURNS = 99
"""For a module that does not say how long its game is."""


def turns_of(module: Module) -> int:
    limits = (number(level, "loopLimit") for level in descendants(module.root, "CounterTurnLevel"))
    return next((limit for limit in limits if 0 < limit <= _TURNS), _TURNS)


def phases_of(module: Module, sides: Mapping[str, str]) -> dict[str, dict[str, Setting]]:
    """The tracker's phases if one of them is for moving; otherwise each side moves and then fights."""
    tracker = next(iter(module.trackers.values()), None)
    names = list(islice(_listed(tracker), _MOST_PHASES + 1))
    if len(names) > _MOST_PHASES or not any(re.search(_DOES["movement"], name, re.I) for name in names):
        names = [f"{side} {what}" for side in sides for what in ("Movement", "Combat")]
    ids, phases = Ids(("setup",)), {}
    # Supply is checked after movement, unless it has a phase of its own.
    has_supply = any(re.search(_DOES["supply"], name, re.I) for name in names)
    signs = _DOES if has_supply else _DOES | {"supply": _DOES["movement"]}
    for name in dict.fromkeys(names):
        phase: dict[str, Setting] = {"name": printable(name)}
        if owners := [side for side in sides if side.casefold() in name.casefold()]:
            phase["side"] = sides[max(owners, key=len)]
        phase["does"] = [does for does, sign in signs.items() if re.search(sign, name, re.I)]
        phases[ids.new(name, "phase")] = phase
    return phases


def _listed(holder: Element | None) -> Iterator[str]:
    """Each entry of the tracker's lists; that of a list within a list is `outer, inner`."""
    for level in children(holder, "CounterTurnLevel", "ListTurnLevel") if holder is not None else ():
        entries = [entry for entry in split(level.get("list", ""), ",") if entry.strip()]
        # A list of turns or dates is not one of phases.
        if not entries or all(re.search(r"\d\s*$", entry) for entry in entries):
            yield from _listed(level)
            continue
        inner = list(islice(_listed(level), _MOST_PHASES + 1))
        yield from (f"{entry}, {name}" if name else entry for entry in entries for name in inner or [""])


def die_of(module: Module) -> dict[str, Setting]:
    buttons = [button for button in module.dice.values() if button.sides and 1 < button.sides[0] <= 100]
    if not buttons:
        return {"faces": 6}
    faces = buttons[0].sides[0]
    counts = sorted(
        {len(button.sides) for button in buttons if set(button.sides) == {faces}} & {*range(1, 11)}
    )
    return {"faces": faces, "lowest": 0 if buttons[0].each == -1 else 1, "counts": [*(counts or [1])]}
