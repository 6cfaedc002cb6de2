"""The steps of one log that its reply copied, because its player watched them while recording.

A copy has other bytes, so steps are compared by their gist. A player who steps back and forward
again leaves an undo, and a second copy that has lost all but its first part. VASSAL before
3.7.23 leaves the properties of dice buttons out of every copy.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence

from adjudicator.engine.records import record
from vassal_io import commands as c
from vassal_io.log import Step
from vassal_io.undo import Undos

Gist = tuple[Hashable, ...]
_LOOK_AHEAD = 4
_FURTHEST_AHEAD = 100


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
                parts.append(command._replace(old=None if command.old is None else ""))
            case c.Other():
                pass
            case _:
                parts.append(command)
    return tuple(parts)


def without_dice(whole: Gist) -> Gist:
    return tuple(part for part in whole if not (isinstance(part, c.SetProperty) and part.of_dice))


def is_copy(own: Gist, original: Gist) -> bool:
    if not own or len(own) >= len(original):
        return bool(own) and own == original
    return own[0] in original and without_dice(own) == without_dice(original) and set(own) <= set(original)


def overwritten(step: Step) -> dict[str, str | None]:
    """What a step's properties held before it. A copy of a roll keeps these, and a second roll has its own."""
    settings = (command for command in reversed(step.commands) if isinstance(command, c.SetProperty))
    return {setting.name: setting.old for setting in settings}


@record
class Repeat:
    first: int
    """How many of the earlier log's steps had been played when this one began."""
    copies: dict[int, int]
    """For each copied step, the number of its original."""
    undos: Undos
    """With the log's steps, each copy made whole from its original."""
    spoiled: tuple[int, ...]
    """The second copies that had lost a part."""


def match_copies(
    earlier: Sequence[Step], targets: Mapping[int, int | None], steps: Sequence[Step], first: int
) -> Repeat:
    """Follow `steps` through the earlier log, as it is written, from its step `first` + 1. `targets` are its undos'."""
    gists = [gist(step) for step in earlier]
    copies: dict[int, int] = {}
    last_copies: dict[int | None, int] = {}
    spoiled = []
    undos = Undos()
    resume: dict[int, int] = {}
    at = furthest = first
    for step in steps:
        own = gist(step)
        index = next((index for index in _ahead(gists, at) if is_copy(own, gists[index])), None)
        if index is None and at < furthest and own in (gists[at][: len(own)], without_dice(gists[at])[:1]):
            index = at
            spoiled.append(step.number)
        if index is None:
            undos.add(step)
            if (target := undos.targets.get(step.number)) in resume:
                resume[step.number], at = at, resume[target]
            continue
        is_whole = index >= furthest and own == gists[index]
        whole = step if is_whole else Step(step.number, earlier[index].commands)
        undos.add_copy(whole, index + 1, last_copies.get(targets.get(index + 1)))
        last_copies[index + 1] = step.number
        copies[step.number] = index + 1
        resume[step.number], at = at, index + 1
        furthest = max(furthest, at)
    return Repeat(first, copies, undos, tuple(spoiled))


def _ahead(gists: Sequence[Gist], at: int) -> Iterator[int]:
    """The next few steps. A roll with no report does not count, since its copy may be nothing at all."""
    left = _LOOK_AHEAD
    for index in range(at, min(at + _FURTHEST_AHEAD, len(gists))):
        yield index
        left -= bool(without_dice(gists[index]))
        if not left:
            return


def starts(gists: Sequence[Gist], steps: Sequence[Step]) -> list[int]:
    """After how many of the earlier log's steps, given by their gists, this one might have begun to copy them."""
    found: list[int] = []
    for step in steps:
        own = gist(step)
        found += [index for index, other in enumerate(gists) if is_copy(own, other)][:_LOOK_AHEAD]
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
