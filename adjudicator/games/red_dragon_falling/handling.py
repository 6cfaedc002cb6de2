"""Follows counters as they are dragged, flipped and turned over."""

from adjudicator.games.red_dragon_falling import (
    administration,
    air,
    atomic,
    setup,
)
from adjudicator.games.red_dragon_falling.combat import Attack
from adjudicator.games.red_dragon_falling.movement import Move
from adjudicator.games.red_dragon_falling.results import ask_back
from adjudicator.games.red_dragon_falling.state import Drag, enemy
from adjudicator.games.red_dragon_falling.stock import Stock
from adjudicator.games.red_dragon_falling.war import ACTIONS, DAM
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.sequence import Moment


class Handling:
    def __init__(self, stock: Stock) -> None:
        self.stock, self.war, self.drags = stock, stock.war, stock.drags

    def handled(self, event: ev.PieceEvent, before: Piece | None) -> None:
        war, piece = self.war, self.war.table.pieces.get(event.piece)
        if piece is None:
            if event.piece in war.truth.pieces:
                war.touched[event.piece] = war.now
        elif piece.counter.kind == "chit":
            if any(war.is_a("capital", self.drags.piece(drag)) for drag in self.drags.lasting()):
                self.stock.take(strays=False)  # The chit shows that the capital's move is made.
            administration.handled(war, before, piece)
        elif piece.counter.kind == "choice":
            if isinstance(event, ev.Chose | ev.Hidden):
                air.dial_handled(war, piece, turned=isinstance(event, ev.Chose))
        elif piece.id.endswith("-mhp"):
            purse = war.purses[war.side(piece)]
            was, now = (war.space(each.place, "mhp") or 0 for each in (before or piece, piece))
            purse.moved = war.now
            purse.rise = purse.rise + now - was if now >= was else 0
        elif war.is_a("turn", piece):
            self.clock_moved()
        elif piece.id in war.truth.pieces or piece.counter.id == atomic.DETONATION:
            self._counter(piece, before, moved=isinstance(event, ev.Moved | ev.Added))

    def clock_moved(self) -> None:
        """The phase display or the turn marker: whichever is further on speaks for both."""
        war = self.war
        if self.drags.lasting():
            self.stock.take()
        turns_shown = (war.space(marker.place, "turn") or 0 for marker in war.table.select("turn"))
        turn, before = max(turns_shown, default=0), war.display.turn
        war.display = Moment(turn, ACTIONS) if turn > max(1, war.table.moment.turn) else war.table.moment
        war.turn_sure |= 0 < before != war.display.turn

    def _counter(self, piece: Piece, before: Piece | None, *, moved: bool) -> None:
        war, bomb = self.war, piece.counter.id == atomic.DETONATION
        if bomb and not war.turn and setup.is_over(war):
            setup.finish(war)
        if not war.turn:
            setup.handled(war, before, piece)
        # A loss that is passed from a dead pile to the Turn track dates from when it left the map.
        passed_on = war.turn and before and not before.on_map and war.truth.pieces.get(piece.id, piece).on_map
        # A nudge does not make a flip any later.
        flipped = (
            war.turn and moved and piece.on_map and war.truth.pieces.get(piece.id, piece).back != piece.back
        )
        if not bomb and not ((passed_on or flipped) and piece.id in war.touched):
            war.touched[piece.id] = war.now
        if not (war.turn and moved and piece.place):
            return
        if bomb or war.is_a("capital", piece):
            if piece.on_map and not (bomb and piece.id in war.truth.pieces):
                self.drags.add(piece.id, piece.place)
        elif piece.id == DAM:
            self.drags.add(DAM, piece.place)
        elif war.is_a("mobile, air", piece) and not war.is_out(piece) and not war.space(piece.place, "turn"):
            self._dragged(piece, piece.place, before)

    def _dragged(self, piece: Piece, to: Place, before: Piece | None) -> None:
        war, current = self.war, self.war.action
        if isinstance(current, Attack) and to == current.target and not current.over:
            current.muster()
        real = war.truth[piece.id]
        if (
            piece.id in war.table.attacks.get(to, ())
            and real.on_map
            and war.holder(to) == enemy(war.side(real))
        ):
            ask_back(war, real)
            return
        if before and (war.is_out(before) or war.space(before.place, "turn")):
            war.came_back.add(piece.id)
        if isinstance(current, Move) and current.includes(war.truth[piece.id]) and not self._is_over(current):
            current.drag(Drag(war.now, piece.id, to))
        else:
            self.drags.add(piece.id, to)

    def _is_over(self, move: Move) -> bool:
        """Whether play has gone on since a move: with plain dice, or with other counters."""
        rolled = any(roll.at > move.at for roll in self.war.loose)
        if move.drags:
            return rolled or any(
                not self.war.is_a("capital", self.drags.piece(d)) for d in self.drags.lasting()
            )
        return rolled and not self.war.recycling
