"""The dice that a step rolled, and who played a log."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from vassal_io import commands as c
from vassal_io.log import Step
from vassal_io.position import Position

_RESULT = "_result"
# The engine's usual report, which is all that an old log has of a roll.
_REPORT = re.compile(r"\*\*\* (.{1,80}?) = ([-\d,\[\] ]{1,400}?) ?\*\*\*")
_SIGNATURE = re.compile(r"(?:\*\*\*|\s) ?(?:<([^<>]{1,80})>|&lt;(.{1,80}?)&gt;)\s*$")
_NUMBER = re.compile(r"-?\d{1,9}")


@dataclass(frozen=True, slots=True)
class Roll:
    step: int
    button: str
    result: str
    """As the module reports it, so with any modifier that the button adds."""
    faces: tuple[int, ...]
    """Each symbolic die's face, from 1; empty for ordinary dice."""
    player: str
    """The name that the report gives, if it gives one."""
    recorded: bool
    """False if a report in the chat is all there is of it."""

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(map(int, _NUMBER.findall(self.result)))


def rolls_in(step: Step) -> list[Roll]:
    """Typed chat is never a roll, and nor is the undo of one."""
    reports: list[str] = []
    faces: dict[str, tuple[int, ...]] = {}
    results: list[tuple[str, str]] = []
    for command in step.commands:
        if isinstance(command, c.Chat) and not command.typed:
            reports.append(command.text)
        elif isinstance(command, c.ShowFaces):
            faces[command.button] = tuple(face + 1 for face in command.faces)
        elif (
            isinstance(command, c.SetProperty) and command.old is not None and command.name.endswith(_RESULT)
        ):
            results.append((command.name.removesuffix(_RESULT), command.value))
    if not (reports or results) or c.is_undo(step.commands):
        return []
    signed = next(filter(None, (_SIGNATURE.search(report[-200:]) for report in reports)), None)
    player = (signed[1] or signed[2]) if signed else ""
    if results:
        return [Roll(step.number, name, value, faces.get(name, ()), player, True) for name, value in results]
    told = filter(None, map(_REPORT.match, reports))
    return [Roll(step.number, found[1], found[2], faces.get(found[1], ()), player, False) for found in told]


def author_of(steps: Iterable[Step], end: Position) -> str:
    """The name of the player who made these steps; empty if they do not show, or show several."""
    signed, seated = names_in(steps, end)
    names = signed or seated
    return names.pop() if len(names) == 1 else ""


def names_in(steps: Iterable[Step], end: Position) -> tuple[set[str], set[str]]:
    """The names that sign rolls and chat, and the roster's names for those who moved."""
    signed: set[str] = set()
    seated: set[str] = set()
    for step in steps:
        if c.is_undo(step.commands):
            continue
        signed.update(roll.player for roll in rolls_in(step) if roll.player)
        for command in step.commands:
            if isinstance(command, c.Chat) and (typed := command.typed):
                signed.add(typed[0])
            elif isinstance(command, c.Move | c.Join) and command.player in end.players:
                seated.add(end.players[command.player].name)
    return signed, seated
