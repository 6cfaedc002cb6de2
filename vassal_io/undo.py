"""Which step each Undo took back. A log does not say: it only holds the inverse commands."""

import re
from collections.abc import Hashable, Iterable

from vassal_io import commands as c
from vassal_io.log import Step

# "* UNDO: ", in any of the engine's languages.
_UNDO_REPORT = re.compile(r"\* [^:：]{1,20}[:：] ")
_REACH = 200
"""How many steps are searched when an undo does not fit the step that the engine would take back."""


class Undos:
    """Follows a log's steps, one at a time, and pairs each undo with its step."""

    def __init__(self) -> None:
        self.targets: dict[int, int | None] = {}
        """For each undo, the step that it reverses, or None if no step fits.

        That may be an earlier undo, since the engine walks back through those too.
        """
        self._standing: list[Step] = []
        # Undos wait here until the next ordinary step, when the engine can walk back through them.
        self._recent: list[Step] = []
        self._traces: dict[int, set[Hashable]] = {}

    def add(self, step: Step) -> None:
        if not c.is_undo(step.commands):
            self._standing += [*self._recent, step]
            self._recent.clear()
            return
        target = self._best_fit(_trace(step.commands, backwards=True))
        self.targets[step.number] = target.number if target else None
        for pile in (self._standing, self._recent):
            pile[-_REACH:] = [other for other in pile[-_REACH:] if other is not target]
        self._recent.append(step)

    def undone(self) -> dict[int, int]:
        """The steps that stand undone, each with its undo. Undoing an undo restores its step."""
        undone: dict[int, int] = {}
        for undo, target in reversed(self.targets.items()):
            if undo not in undone and target is not None:
                undone[target] = undo
        return undone

    def _best_fit(self, inverse: set[Hashable]) -> Step | None:
        partial = None
        for step in (*reversed(self._standing[-_REACH:]), *reversed(self._recent[-_REACH:])):
            if step.number not in self._traces:
                self._traces[step.number] = _trace(step.commands, backwards=False)
            trace = self._traces[step.number]
            # An undo may hold more than its step did or, through the engine's faults, less.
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
            case c.ChangePiece(id_) | c.ChangeStack(id_) | c.SetTurn(id_):
                trace.add((id_, "changed"))
            case c.SetProperty(_, value, old):
                values = () if old is None else (value, old) if backwards else (old, value)
                trace.add((command.key, values))
            case c.Chat(text):
                report = _UNDO_REPORT.match(text) if backwards else None
                trace.add(text[report.end() :] if report else text)
    return trace
