"""Which step each Undo took back. A log does not say: it only holds the inverse commands.

The engine walks back through every step, its earlier undos too, so one step can be undone twice. It keeps one
inverse for each step, and writing that to a log strips it, so the second undo is logged with only its first
command. Its player saw the whole of it.
"""

import re
from collections.abc import Hashable, Iterable, Iterator

from vassal_io import commands as c
from vassal_io.log import Step

# "* UNDO: ", in any of the engine's languages.
_UNDO_REPORT = re.compile(r"\* [^:：]{1,20}[:：] ")
_REACH = 200
"""How many steps are searched when an undo does not fit the step that the engine would take back."""


class Undos:
    """Follows a log's steps, one at a time, and pairs each undo with its step."""

    def __init__(self, steps: Iterable[Step] = ()) -> None:
        self.steps: list[Step] = []
        """As their player saw them."""
        self.targets: dict[int, int | None] = {}
        """For each undo, the step that it reverses, or None if no step fits. That may be an earlier undo."""
        self.stripped: list[int] = []
        """The undos of which the log has only a part."""
        self._reached = 0
        """How many steps lie before the last one that was taken back."""
        self._traces: dict[int, set[Hashable]] = {}
        # Each step as the engine's own command: where that began, and how many times over it is inverted.
        self._sources: dict[int, tuple[int, int]] = {}
        self._inverses: dict[tuple[int, int], Step] = {}
        for step in steps:
            self.add(step)

    def add(self, step: Step) -> None:
        source = step.number, 0
        if c.is_undo(step.commands):
            target, step = self._pair(step)
            self.targets[step.number] = target.number if target else None
            if target:
                first, inverted = self._sources[target.number]
                source = first, inverted + 1
                self._inverses.setdefault((first, inverted), step)
        elif self._trace_of(step):
            self._reached = step.number
        self._sources[step.number] = source
        self.steps.append(step)

    def add_copy(self, step: Step, original: int, target: int | None) -> None:
        """A step that was played from an earlier log, where its number is `original`.

        If it is an undo, `target` is this log's copy of what it took back. To the engine it is a step like any other.
        """
        if c.is_undo(step.commands):
            self.targets[step.number] = target
        self._sources[step.number], self._reached = (-original, 0), step.number
        self.steps.append(step)

    def undone(self) -> dict[int, int]:
        """The steps that stand undone, each with its undo. Undoing an undo restores its step."""
        undone: dict[int, int] = {}
        for undo, target in reversed(self.targets.items()):
            if undo not in undone and target is not None:
                undone[target] = undo
        return undone

    def _pair(self, undo: Step) -> tuple[Step | None, Step]:
        """The step that an undo takes back, and the undo made whole."""
        due = self.steps[self._reached - 1] if self._reached else None
        whole = self._inverses.get(self._sources[due.number]) if due else None
        if whole and _is_first_part(undo, whole):
            self._reached -= 1
            self.stripped.append(undo.number)
            return due, Step(undo.number, whole.commands)
        inverse = _trace(undo.commands, backwards=True)
        target = self._best_fit(inverse)
        if target:
            self._reached = target.number - 1
        elif due and not inverse and not self._trace_of(due):
            self._reached -= 1
        return target, undo

    def _best_fit(self, inverse: set[Hashable]) -> Step | None:
        partial = None
        for step in self._candidates():
            trace = self._trace_of(step)
            # An undo may hold more than its step did or, through the engine's faults, less.
            if trace and trace <= inverse and 2 * len(trace) >= len(inverse):
                return step
            if partial is None and not trace.isdisjoint(inverse):
                partial = step
        return partial

    def _candidates(self) -> Iterator[Step]:
        """In the engine's order; then the later steps, which another player at the table may take back."""
        yield from reversed(self.steps[max(0, self._reached - _REACH) : self._reached])
        yield from reversed(self.steps[max(self._reached, len(self.steps) - _REACH) :])

    def _trace_of(self, step: Step) -> set[Hashable]:
        if step.number not in self._traces:
            self._traces[step.number] = _trace(step.commands, backwards=False)
        return self._traces[step.number]


def _is_first_part(undo: Step, whole: Step) -> bool:
    """That part may be a command that the engine does not write at all."""
    left, all_ = ([one for one in step.commands if not isinstance(one, c.Undo)] for step in (undo, whole))
    return len(left) < len(all_) and left in ([], all_[:1])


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
