"""The table as the players have left it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Self

from adjudicator.engine.pieces import Piece, Pieces
from adjudicator.engine.rulebook import laid_out
from adjudicator.table import events as ev
from wargame.game import Game
from wargame.places import Place
from wargame.sequence import SETTING_UP, Moment


class Position(Pieces):
    """The one thing that changes as a log is stepped through."""

    def __init__(self, game: Game, pieces: Iterable[Piece] = (), moment: Moment = SETTING_UP) -> None:
        super().__init__(game, pieces)
        self.moment = moment
        """What the module's phase display shows."""
        self.correcting = False
        self.attacks: dict[Place, tuple[str, ...]] = {}
        """Attacks declared and not yet rolled for, by target."""

    def copy(self) -> Self:
        twin = super().copy()
        twin.moment, twin.correcting, twin.attacks = self.moment, self.correcting, dict(self.attacks)
        return twin

    def attack_with(self, piece: str) -> Place | None:
        """The target of the declared attack that a piece is part of: one that it makes before one on its hex."""
        place = self.pieces[piece].place if piece in self.pieces else None
        own = (target for target, attackers in self.attacks.items() if piece in attackers)
        return next(own, place if place in self.attacks else None)

    def apply(self, event: ev.Event) -> None:
        match event:
            case ev.Moved(piece, to):
                self.put(self[piece].moved(to))
            case ev.Flipped(piece, back):
                self.put(replace(self[piece], back=back))
            case ev.Marked(piece, mark, on):
                marks = self[piece].marks
                self.put(replace(self[piece], marks=marks | {mark} if on else marks - {mark}))
            case ev.Added(piece, counter, to, back):
                self.put(Piece(piece, self.game.counters[counter], to, back))
            case ev.Removed(piece):
                self.remove(piece)
            case ev.Hidden(piece, hidden):
                self.put(replace(self[piece], hidden=hidden))
            case ev.Chose(piece, option):
                self.put(replace(self[piece], option=option))
            case ev.Attacked(target, attackers):
                self.attacks[target] = attackers
            case ev.Cancelled(target):
                self.attacks.pop(target, None)
            case ev.Rolled(purpose=ev.COMBAT, piece=piece):
                if resolved := self.attack_with(piece):
                    del self.attacks[resolved]
            case ev.Phased(moment):
                self.moment = moment
                self.attacks.clear()
            case ev.Correcting(on):
                self.correcting = on


def starting_position(game: Game, scenario: str) -> Position:
    return Position(game, laid_out(game, scenario))
