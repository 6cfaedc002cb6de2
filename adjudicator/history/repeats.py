"""The steps of one log that its reply copied, because its player watched them while recording.

A copy has other bytes, so steps are compared by their gist. A player who steps back and forward
again leaves an undo, and a second copy that has lost all but its first part.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from vassal_io import commands as c
from vassal_io.log import Step
from vassal_io.undo import Undos

Gist = tuple[Hashable, ...]
_LOOK_AHEAD = 4


def gist(step: Step) -> Gist:
    """What a step says, in a form that copying leaves alone."""
    parts: list[Hashable] = []
    for command in step.commands:
        match command:
            case c.AddPiece(id_) | c.AddStack(id_):
                parts.append(("added", id_))
            case c.ChangePiece(id_) | c.ChangeStack(id_):
                # The engine folds changes to one piece together as it reads them.
                if parts[-1:] != [("changed", id_)]:
                    parts.append(("changed", id_))
            case c.SetProperty():
                parts.append(command._replace(old=None))
            case c.Other():
                pass
            case _:
                parts.append(command)
    return tuple(parts)


def overwritten(step: Step) -> dict[str, str | None]:
    """What a step's properties held before it. A copy of a roll keeps these, and a second roll has its own."""
    settings = (command for command in reversed(step.commands) if isinstance(command, c.SetProperty))
    return {setting.name: setting.old for setting in settings}


@dataclass(frozen=True, slots=True)
class Repeat:
    first: int
    """How many of the earlier log's steps had been played when this one began."""
    copies: dict[int, int]
    """For each copied step, the number of its original."""
    steps: tuple[Step, ...]
    """The log's steps, with each copy made whole from its original."""
    spoiled: tuple[int, ...]


def match_copies(
    written: Sequence[Step], mended: Sequence[Step], steps: Sequence[Step], first: int
) -> Repeat:
    """Follow `steps` through the earlier log, as `written` and as `mended`, from its step `first` + 1."""
    gists = [gist(step) for step in written]
    copies: dict[int, int] = {}
    whole: list[Step] = []
    spoiled = []
    undos = Undos()
    resume: dict[int, int] = {}
    at = furthest = first
    for step in steps:
        own = gist(step)
        ahead = range(at, min(at + _LOOK_AHEAD, len(gists)))
        index = next((index for index in ahead if own and gists[index] == own), None)
        if index is None and at < furthest and own == gists[at][: len(own)]:
            index = at
        if index is not None:
            if index < furthest or mended[index] is not written[index]:
                spoiled += [step.number] * (own != gist(mended[index]))
                step = Step(step.number, mended[index].commands)
            copies[step.number] = index + 1
            resume[step.number], at = at, index + 1
            furthest = max(furthest, at)
        undos.add(step)
        if index is None and (target := undos.targets.get(step.number)) in resume:
            resume[step.number], at = at, resume[target]
        whole.append(step)
    return Repeat(first, copies, tuple(whole), tuple(spoiled))


def starts(gists: Sequence[Gist], steps: Sequence[Step]) -> list[int]:
    """After how many of the earlier log's steps, given by their gists, this one might have begun to copy them."""
    found: list[int] = []
    for step in steps:
        own = gist(step)
        found += [index for index, other in enumerate(gists) if own and other == own][:_LOOK_AHEAD]
        # A player may join the game or say hello before watching.
        if len(found) >= _LOOK_AHEAD or not is_talk(step):
            break
    return found


def is_talk(step: Step) -> bool:
    """Whether a step leaves the game as it was: typed chat, taking a side, a pointer."""
    return all(
        isinstance(command, c.Join | c.Leave | c.Other)
        or (isinstance(command, c.Chat) and not _rolled(command))
        for command in step.commands
    )


def _rolled(chat: c.Chat) -> bool:
    return chat.text.startswith("***")
