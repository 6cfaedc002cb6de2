"""Stepping through a log, to learn what each step did and where the game stands."""

from collections.abc import Iterable
from dataclasses import dataclass

from vassal_io import limits
from vassal_io.commands import Chat, Command, Move, SetProperty, SetTurn, is_undo
from vassal_io.errors import FormatError
from vassal_io.log import Log
from vassal_io.pieces import Piece
from vassal_io.position import Position, Tabletop


@dataclass(frozen=True, slots=True)
class PieceChange:
    """What one step did to one piece. `before` is None if it was added, `after` if it was removed."""

    before: Piece | None
    after: Piece | None

    @property
    def piece(self) -> Piece:
        """The piece as it was last seen."""
        piece = self.after or self.before
        assert piece is not None
        return piece

    @property
    def moved(self) -> bool:
        return self.before is not None and self.after is not None and self.before.spot != self.after.spot

    @property
    def changed(self) -> bool:
        """Whether the state of any trait but the basic piece differs."""
        return bool(self.before and self.after and self.before.states[:-1] != self.after.states[:-1])


@dataclass(frozen=True, slots=True)
class Effect:
    """The net effect of one step."""

    number: int
    commands: tuple[Command, ...]
    pieces: tuple[PieceChange, ...]

    @property
    def properties(self) -> list[SetProperty]:
        """Every property that was set, in order, even to the value that it had."""
        return [command for command in self.commands if isinstance(command, SetProperty)]

    @property
    def turns(self) -> list[SetTurn]:
        return [command for command in self.commands if isinstance(command, SetTurn)]

    @property
    def chat(self) -> list[Chat]:
        return [command for command in self.commands if isinstance(command, Chat)]

    @property
    def player(self) -> int | None:
        """Who dragged, if the step has a move."""
        return next((command.player for command in self.commands if isinstance(command, Move)), None)

    @property
    def is_undo(self) -> bool:
        return is_undo(self.commands)


@dataclass(frozen=True, slots=True)
class Replay:
    opening: Position
    effects: tuple[Effect, ...]
    """One for each step, the undone ones and the undos among them."""
    end: Position


def replay(log: Log) -> Replay:
    """Apply every step as the log has it."""
    table = Tabletop()
    _apply(table, log.opening, log.source)
    opening = table.snapshot()
    effects = []
    for step in log.steps:
        table.touched.clear()
        _apply(table, step.commands, log.source)
        changes = (PieceChange(before, table.now.pieces.get(id_)) for id_, before in table.touched.items())
        net = tuple(change for change in changes if change.before != change.after)
        effects.append(Effect(step.number, step.commands, net))
    return Replay(opening, tuple(effects), table.now)


def _apply(table: Tabletop, commands: Iterable[Command], source: str) -> None:
    for command in commands:
        table.apply(command)
        if table.work > limits.EFFECTS:
            raise FormatError(f"{source}: moves pieces more than the limit of {limits.EFFECTS:,} times")
