"""Matches movement dice with a drag that was sent without them."""

from collections.abc import Iterator
from itertools import takewhile

from adjudicator.games.red_dragon_falling import turns
from adjudicator.games.red_dragon_falling.movement import Move
from adjudicator.games.red_dragon_falling.state import Roll
from adjudicator.games.red_dragon_falling.stock import Stock
from adjudicator.games.red_dragon_falling.unrolled import UnrolledMove
from adjudicator.games.red_dragon_falling.war import ACTIONS
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, is_on_map


class LateDice:
    def __init__(self, stock: Stock) -> None:
        self.stock, self.war, self.drags = stock, stock.war, stock.drags

    def _unrolled(self) -> list[UnrolledMove]:
        return [move for move in self.war.unrolled.values() if isinstance(move, UnrolledMove)]

    def _dragged_next(self) -> str:
        """The unit, if any, that is dragged before anything more is rolled or declared."""
        war = self.war
        for event in self._until_dice():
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
        again = [drag for drag in self.drags.lasting() if drag.piece == piece.id]
        for move in self._unrolled():
            if not move.moves(piece.id) or (again and not self._may_not_act(move.move)):
                continue
            mended = self.drags.take_back(piece.id) if again else []
            self.stock.start()
            if move in self._unrolled():
                move.take(roll)
                for drag in mended:
                    move.move.drag(drag._replace(at=roll.at))
                return True
            self.drags.waiting += mended
        return self._needless(piece, roll)

    def _needless(self, piece: Piece, roll: Roll) -> bool:
        """A drag in an earlier log could do without dice, and has them all the same."""
        war, last = self.war, self.war.last_move
        if not (
            isinstance(last, Move) and not last.roll and piece.id in last.trails and last.at.log < roll.at.log
        ):
            return False
        if war.action or self.drags.lasting() or not all(war.truth[unit].on_map for unit in last.trails):
            return False
        if war.phase != ACTIONS or war.display.turn > war.turn:
            return False
        if turns.may_act(war, last.side):
            if self._goes_on(piece):
                return False
            last.spare = roll
        last.roll, last.at = roll, roll.at
        war.action = last.resume()
        return True

    def _goes_on(self, unit: Piece) -> bool:
        """Whether a unit, or another from its hex, is taken elsewhere before anything more is rolled or declared."""
        stack = {each.id for each in self.war.units_at(unit.place)}
        ends = {event.piece: event.to for event in self._until_dice() if isinstance(event, ev.Moved)}
        return any(is_on_map(to) and to != unit.place for piece, to in ends.items() if piece in stack)

    def _until_dice(self) -> Iterator[ev.Event]:
        upcoming = self.war.referee.upcoming()
        return takewhile(lambda event: not isinstance(event, ev.Rolled | ev.Attacked | ev.Declared), upcoming)

    def _may_not_act(self, move: Move) -> bool:
        """Whether a move was the last action, and its side cannot have another yet."""
        war = self.war
        same_turn = war.phase == ACTIONS and war.display.turn <= war.turn
        return war.last_move is move and same_turn and not turns.may_act(war, move.side)
