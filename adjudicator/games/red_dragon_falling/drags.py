"""Actions that are made just by putting a counter down.

A drag may be a nudge that is put back, or the first half of an action whose dice come later. So drags wait here
until something else happens, and are then read in order.
"""

from itertools import pairwise

from adjudicator.games.red_dragon_falling import atomic, capitals, dam, reclaiming, stacking, turns
from adjudicator.games.red_dragon_falling.movement import Move
from adjudicator.games.red_dragon_falling.routes import Force, dice_of
from adjudicator.games.red_dragon_falling.state import REBEL, Drag, Roll, Stamp
from adjudicator.games.red_dragon_falling.war import ACTIONS, DAM, War
from adjudicator.table.position import Piece
from wargame.places import Place


class Drags:
    def __init__(self, war: War) -> None:
        self.war = war
        self.waiting: list[Drag] = []
        self.bomber = ""
        """The side that has declared an atomic attack which has no marker yet."""

    def add(self, piece: str, to: Place) -> None:
        self.waiting.append(Drag(self.war.now, piece, to))

    def piece(self, drag: Drag) -> Piece:
        return self.war.table.pieces.get(drag.piece) or self.war.shown(drag.piece)

    def forget(self, corps: str) -> None:
        """An air corps' flight to a battle is no action, though its return to a box before that was."""
        self.waiting = [drag for drag in self.waiting if drag.piece != corps or not drag.to.hex]

    def take_back(self, piece: str) -> list[Drag]:
        """The drags of a unit's force that came just before its roll."""
        war, earlier = self.war, self.lasting()
        start = war.truth[piece].place
        run: list[Drag] = []
        own = [drag for drag in earlier if drag.piece == piece]
        if not war.truth[piece].on_map and (count := self._arrival(own)) < len(own):
            start = own[count - 1].to
            run = own[count:]
            earlier = [drag for drag in earlier if drag.at < run[0].at]
        while earlier and self._origin(earlier[-1]) == start:
            run.insert(0, earlier.pop())
        since = max(war.settled, earlier[-1].at) if earlier else war.settled
        rolls = [roll for roll in war.loose if run and since < roll.at < run[-1].at]
        if rolls and sum(len(roll.dice) for roll in rolls) >= min(dice_of(self.piece(drag)) for drag in run):
            if start and self._is_one_move(start, run, rolls[-1]):
                return []
            # A plain roll goes with the first drag after it, or with all up to a stop that the table shows.
            rolled = [drag for drag in run if drag.at > rolls[-1].at]
            first = stacking.stopped_on_the_way(war, rolled) or rolled[0]
            run = [drag for drag in run if drag.at > first.at and drag.to != first.to]
        if not (start and start.hex and piece in (drag.piece for drag in run)):
            return []
        self.waiting = [drag for drag in self.waiting if drag not in run]
        for drag in run:
            war.touched.pop(drag.piece, None)
        return run

    def _origin(self, drag: Drag) -> Place | None:
        """Where a drag's move began: for a unit that has just been reclaimed, in its city."""
        piece = self.war.truth.pieces.get(drag.piece)
        if not piece or piece.on_map:
            return piece.place if piece else None
        arrival = next(other for other in self.waiting if other.piece == drag.piece)
        return arrival.to if arrival != drag else piece.place

    def _is_one_move(self, start: Place, run: list[Drag], roll: Roll) -> bool:
        """Whether a plain roll serves for all these drags, with nothing lost at a stop on the way."""
        war = self.war
        units = [war.truth[piece] for piece in dict.fromkeys(drag.piece for drag in run)]
        if not all(unit.on_map and war.is_a("mobile", unit) for unit in units) or roll.at > run[0].at:
            return False
        if stacking.stopped_on_the_way(war, run):
            return False
        whole = all(war.shown(unit.id).place == run[-1].to for unit in units)
        return whole and run[-1].to in Force(war, units).reach(start, sum(roll.dice))

    def lasting(self) -> list[Drag]:
        """Without those of counters that are back where they were."""
        war = self.war
        last = {drag.piece: drag.to for drag in self.waiting}

        def lasts(id_: str) -> bool:
            piece = war.truth.pieces.get(id_)
            if piece is None:
                return id_ in war.table.pieces and war.table[id_].on_map
            if id_ == DAM:
                return piece.on_map and war.is_out(war.shown(DAM))
            moves = war.action.trails.get(id_) if isinstance(war.action, Move) else None
            return last[id_] != (moves[-1] if moves else piece.place) or self._went_and_returned(piece)

        return [drag for drag in self.waiting if lasts(drag.piece)]

    def _went_and_returned(self, unit: Piece) -> bool:
        """Two moves with plain dice, out and back, are no nudge."""
        war, own = self.war, [drag.at for drag in self.waiting if drag.piece == unit.id]
        if not (unit.on_map and war.is_a("mobile", unit)) or war.recycling:
            return False
        rolls = [roll.at for roll in war.loose if war.settled < roll.at and len(roll.dice) <= dice_of(unit)]
        return any(at < own[0] for at in rolls) and any(own[0] < at < own[-1] for at in rolls)

    def read(self) -> None:
        war, queue = self.war, self.lasting()
        self.waiting = []
        while queue:
            drag = queue[0]
            piece = war.truth.pieces.get(drag.piece)
            if piece and piece.place and piece.on_map and war.is_a("mobile", piece):
                queue = self._move(piece, piece.place, queue)
                continue
            own = [other for other in queue if other.piece == drag.piece]
            if piece and piece.is_unit:
                own = own[: self._arrival(own)]
            elif piece and war.is_a("capital", piece) and self._fled_and_moved_on(war.side(piece), own):
                own = own[:-1]
            queue = [other for other in queue if other not in own]
            self._other(piece, own[-1])
        if self.bomber and atomic.strike_unmarked(war, self.bomber):
            self.bomber = ""

    def _arrival(self, drags: list[Drag]) -> int:
        """How many of a reclaimed unit's drags bring it to its city; the rest are its first move."""
        for count, (drag, following) in enumerate(pairwise(drags), 1):
            onward = self._roll_between(drag.at, following.at) or not self.war.owner(following.to)
            if onward and self.war.owner(drag.to):
                return count
        return len(drags)

    def _fled_and_moved_on(self, side: str, drags: list[Drag]) -> bool:
        """Whether a chit that nothing else calls for shows that a fleeing capital's last drag was an action."""
        war = self.war
        if war.capital(side) or len(drags) == 1 or war.owner(drags[-2].to) != side:
            return False
        box = war.table.at(war.world.places[f"{side}-chits"])
        drawn = sum(chit.counter.kind == "chit" and chit.hidden for chit in box)
        return drawn > war.purses[side].owed and turns.may_act(war, side)

    def _other(self, piece: Piece | None, drag: Drag) -> None:
        war, shown = self.war, self.piece(drag)
        if piece is None:
            war.truth.put(shown)
            if drag.to in war.unmarked:
                war.unmarked.remove(drag.to)
            else:
                atomic.strike(war, drag.to, self.bomber or REBEL * shown.back, drag.at)
                self.bomber = ""
        elif piece.id == DAM:
            self._dam_removed(drag.at)
        elif war.is_a("capital", piece):
            if drag.to != war.capital(war.side(piece)):
                capitals.moved(war, war.side(piece), drag.to, drag.at)
        elif war.is_a("air", piece) and war.is_boxed(piece):
            return
        elif piece.id in war.came_back:
            # Off the map again, it was either put back, or reclaimed and at once lost to stacking.
            lost = piece.id not in war.chores and (piece.id in war.recycle_rolls or not war.agrees(piece.id))
            if lost or not (war.is_out(shown) or war.space(shown.place, "turn")):
                reclaiming.reclaim(war, piece.id, drag.to, drag.at)

    def _dam_removed(self, at: Stamp) -> None:
        war = self.war
        struck = (
            war.dam_rolls or war.last_target[0] == war.land.dam or war.excused.get(DAM, -1) >= war.actions
        )
        if war.truth[DAM].on_map and not struck and war.is_out(war.shown(DAM)):
            dam.open_(war, at)

    def _roll_between(self, start: Stamp, end: Stamp) -> bool:
        return any(start < roll.at < end for roll in self.war.loose)

    def _move(self, leader: Piece, start: Place, queue: list[Drag]) -> list[Drag]:
        """Take the drags at the head of the queue that make one move."""
        war, run = self.war, [queue[0]]
        rolled_first = any(war.settled < roll.at < queue[0].at for roll in war.loose)
        for drag in queue[1:]:
            piece = war.truth.pieces.get(drag.piece)
            together = piece and piece.place == start and war.is_a("mobile", piece)
            if not together or (rolled_first and self._roll_between(run[-1].at, drag.at)):
                break
            run.append(drag)
        rest = queue[len(run) :]
        ends = {drag.piece: drag.to for drag in run}
        units = [war.truth[id_] for id_, to in ends.items() if to != start]
        if not units:
            return rest
        force, first = Force(war, units), run[0].at
        # Dice between two drags go with the second, if the first can do without.
        excused = not (war.referee.known or war.actions) or run[-1].to in force.reach(start, force.dice)
        until = (first if excused else rest[0].at) if rest else None
        roll, last = self._roll_for(force.dice, first, until), war.last_move
        if (
            not roll
            and isinstance(last, Move)
            and self._was_cut_off(last, first)
            and last.goes_on_with(leader)
        ):
            anew = turns.may_act(war, last.side) and last.cannot_reach(leader, run[-1].to)
            move = Move(war, leader, start, last.spare, first) if anew else last.resume()
        else:
            move = Move(war, leader, start, roll, first)
        for drag in run:
            move.drag(drag)
        move.close()
        war.settled = run[-1].at
        return rest

    def _was_cut_off(self, move: Move, drag: Stamp) -> bool:
        """Whether a log's end or its side's pass has come between a move and a drag of the same turn."""
        war = self.war
        if war.display.turn > war.turn:
            return False
        if war.phase != ACTIONS:
            return move.at.log == drag.log and not move.trails
        return move.at.log < drag.log or move.side in war.order.passed

    def _roll_for(self, dice: int, dragged: Stamp, until: Stamp | None) -> Roll | None:
        """The plain dice that go with a drag: those just before it, or else those just after."""
        war = self.war
        before = [roll for roll in war.loose if war.settled < roll.at < dragged]
        after = [roll for roll in war.loose if dragged < roll.at and (not until or roll.at < until)]
        choices = [rolls for count in range(1, dice + 1) for rolls in (before[-count:], after[:count])]
        exact = [rolls for rolls in choices if sum(len(roll.dice) for roll in rolls) == dice]
        exact.sort(key=lambda rolls: rolls[0].at > dragged)
        rolls = next(iter(exact), before[-1:] or ([] if until else after[:1]))
        for roll in rolls:
            war.loose.remove(roll)
        return Roll(rolls[0].at, tuple(die for roll in rolls for die in roll.dice)) if rolls else None
