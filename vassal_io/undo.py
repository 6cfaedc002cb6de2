"""Which step each Undo took back. A log does not say: it only holds the inverse commands."""

import re
from collections.abc import Hashable, Iterable, Sequence

from vassal_io import commands as c
from vassal_io.log import Step

# "* UNDO: ", in any of the engine's languages.
_UNDO_REPORT = re.compile(r"\* [^:：]{1,20}[:：] ")
_REACH = 200
"""How many steps are searched when an undo does not fit the step that the engine would take back."""


def is_undo(commands: Iterable[c.Command]) -> bool:
    """Old logs have no mark, only a report; there, an undo that reports nothing reads as a move."""
    return any(
        isinstance(command, c.Undo) or (isinstance(command, c.Chat) and command.text.startswith("* UNDO: "))
        for command in commands
    )


def undo_targets(steps: Sequence[Step]) -> dict[int, int | None]:
    """For each undo, by step number, the step that it reverses: None if that is not in this log.

    The target may be an earlier undo, since the engine walks back through those too.
    """
    targets: dict[int, int | None] = {}
    standing: list[Step] = []
    traces: dict[int, set[Hashable]] = {}
    # Undos wait here until the next ordinary step, when the engine can walk back through them.
    recent: list[Step] = []
    for step in steps:
        if not is_undo(step.commands):
            standing += [*recent, step]
            recent.clear()
            continue
        inverse = _trace(step.commands, backwards=True)
        candidates = [*reversed(standing[-_REACH:]), *reversed(recent[-_REACH:])]
        target = _best_fit(inverse, candidates, traces)
        targets[step.number] = target.number if target else None
        for pile in (standing, recent):
            pile[-_REACH:] = [other for other in pile[-_REACH:] if other is not target]
        recent.append(step)
    return targets


def undone_steps(targets: dict[int, int | None]) -> set[int]:
    """The steps that stand undone at the end. Undoing an undo restores its step."""
    undone: set[int] = set()
    for undo in sorted(targets, reverse=True):
        target = targets[undo]
        if undo not in undone and target is not None:
            undone.add(target)
    return undone


def _best_fit(
    inverse: set[Hashable], candidates: list[Step], traces: dict[int, set[Hashable]]
) -> Step | None:
    if not inverse:
        return None
    partial = None
    for step in candidates:
        if step.number not in traces:
            traces[step.number] = _trace(step.commands, backwards=False)
        trace = traces[step.number]
        # An undo may hold more than its step did, or (through the engine's faults) less.
        if trace and trace <= inverse and 2 * len(trace) >= len(inverse):
            return step
        if partial is None and not trace.isdisjoint(inverse):
            partial = step
    return partial


def _trace(commands: Iterable[c.Command], backwards: bool) -> set[Hashable]:
    """What a step touched, in terms that are the same for the step and, read backwards, its undo."""
    trace: set[Hashable] = set()
    for command in commands:
        match command:
            case c.Move(id_, map_, x, y, _, origin):
                ends = (origin, (map_, x, y))
                trace.add((id_, ends[::-1] if backwards else ends))
            case c.AddPiece(id_) | c.AddStack(id_):
                trace.add((id_, "removed" if backwards else "added"))
            case c.Remove(id_):
                trace.add((id_, "added" if backwards else "removed"))
            case c.ChangePiece(id_) | c.ChangeStack(id_) | c.MoveDeck(id_) | c.SetTurn(id_):
                trace.add((id_, "changed"))
            case c.SetProperty(_, value, old):
                values = () if old is None else (value, old) if backwards else (old, value)
                trace.add((command.key, values))
            case c.Chat(text):
                report = _UNDO_REPORT.match(text) if backwards else None
                trace.add(text[report.end() :] if report else text)
    return trace
