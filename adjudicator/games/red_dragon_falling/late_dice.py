"""Matches movement dice with a drag that was sent without them."""

from adjudicator.games.red_dragon_falling import turns
from adjudicator.games.red_dragon_falling.movement import Move, UnrolledMove
from adjudicator.games.red_dragon_falling.state import Roll
from adjudicator.games.red_dragon_falling.stock import Stock
from adjudicator.games.red_dragon_falling.war import ACTIONS
from adjudicator.table import events as ev
from adjudicator.table.position import Piece


class LateDice:
    def __init__(self, stock: Stock) -> None:
        self.stock, self.war, self.drags = stock, stock.war, stock.drags

    def _unrolled(self) -> list[UnrolledMove]:
        return [move for move in self.war.unrolled.values() if isinstance(move, UnrolledMove)]

    def _dragged_next(self) -> str:
        """The unit, if any, that is dragged before anything more is rolled or declared."""
        war = self.war
        for event in war.referee.upcoming():
            if isinstance(event, ev.Rolled | ev.Attacked | ev.Declared):
                break
            if isinstance(event, ev.Moved | ev.Flipped):
                piece = war.truth.pieces.get(event.piece)
                if piece and piece.is_unit:
                    return piece.id
        return ""

    def plain(self, roll: Roll) -> bool:
        """Give plain dice to a move that lacks them, if nothing else can want them."""
        war = self.war
        if not war.unrolled or war.action or war.recycling or war.dam_rolls or self.drags.lasting():
            return False
        following = self._dragged_next()
        for move in self._unrolled():
            fits = move.move is war.last_move and len(roll.dice) == move.force.dice
            if fits and (move.moves(following) or not (following or self._is_declared_next())):
                move.take(roll)
                return True
        return False

    def _is_declared_next(self) -> bool:
        event = next(self.war.referee.upcoming(), None)
        return isinstance(event, ev.Attacked | ev.Declared)

    def rolled(self, piece: Piece, roll: Roll) -> bool:
        """Take a roll that is for a drag which has been read already, as one in an earlier log has."""
        war, last = self.war, self.war.last_move
        again = [drag for drag in self.drags.lasting() if drag.piece == piece.id]
        for move in self._unrolled():
            if not move.moves(piece.id) or (again and not self._may_not_act(move.move)):
                continue
            mended = self.drags.take_back(piece.id) if again else []
            self.stock.start()
            if move in self._unrolled():
                move.take(roll)
                for drag in mended:
                    move.move.drag(drag._replace(at=war.now))
                return True
            self.drags.waiting += mended
        if not (isinstance(last, Move) and not last.roll and piece.id in last.trails and not war.action):
            return False
        # A drag that could do without dice has them all the same.
        needless = self._may_not_act(last) and not (self.drags.lasting() or self._dragged_next() == piece.id)
        if needless and all(war.truth[unit].on_map for unit in last.trails):
            last.roll, last.at = roll, roll.at
            war.action = last.resume()
        return war.action is last

    def _may_not_act(self, move: Move) -> bool:
        """Whether a move was the last action, and its side cannot have another yet."""
        war = self.war
        same_turn = war.phase == ACTIONS and war.display.turn <= war.turn
        return war.last_move is move and same_turn and not turns.may_act(war, move.side)
