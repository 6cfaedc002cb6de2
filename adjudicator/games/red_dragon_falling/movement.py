"""8.0 Moving a friendly force."""

from dataclasses import replace

from adjudicator.games.red_dragon_falling import dam, distances, mandate, routes, stacking, taiwan, turns
from adjudicator.games.red_dragon_falling.routes import Force
from adjudicator.games.red_dragon_falling.state import Drag, Roll, Stamp, enemy
from adjudicator.games.red_dragon_falling.unrolled import UnrolledMove
from adjudicator.games.red_dragon_falling.war import War
from adjudicator.referee.findings import listed, names
from adjudicator.rulings import Verdict
from adjudicator.table.position import Piece
from wargame.places import Place


class Move:
    """One move action: a roll, and the drags of the units that share a hex."""

    def __init__(self, war: War, leader: Piece, start: Place, roll: Roll | None, at: Stamp) -> None:
        self.war, self.start, self.roll, self.at = war, start, roll, at
        self.side = war.side(leader)
        self.drags: list[Drag] = []
        self.spare: Roll | None = None
        """A late roll that it did not need, and that may be for its force's next move instead."""
        self.resumed = not roll and not war.referee.known and not war.actions
        begun = min(at, roll.at) if roll else at
        turns.begin_action(war, self.side, f"a move from {start.id}", int(not self.resumed), begun)
        self.doubt = war.monsoon_doubt()

    def includes(self, piece: Piece) -> bool:
        return piece.place == self.start and self.war.is_a("mobile", piece)

    def drag(self, drag: Drag) -> None:
        self.drags.append(drag)
        self.at = drag.at

    @property
    def trails(self) -> dict[str, list[Place]]:
        trails: dict[str, list[Place]] = {}
        for drag in self.drags:
            trails.setdefault(drag.piece, []).append(drag.to)
        return trails

    def goes_on_with(self, piece: Piece) -> bool:
        """One of its units, one still to follow them, or the first to use its roll."""
        joins = self.includes(piece) and any(
            t[-1] == self.war.shown(piece.id).place for t in self.trails.values()
        )
        return joins or piece.id in self.trails or (self.includes(piece) and not self.trails)

    def resume(self) -> "Move":
        """A log ended in the middle of this move, or its side passed, and it goes on."""
        self.war.unrolled.pop(self.side, None)
        for piece in self.trails:
            self.war.truth.put(replace(self.war.truth[piece], place=self.start))
        return self

    def reroll(self, piece: Piece, roll: Roll) -> bool:
        """Take a second roll that only mends the first: made from a whole stack, or from the wrong unit."""
        if not (self.roll and self.includes(piece)):
            return False
        if self.roll.at.is_step_of(roll.at):
            self.roll = min(self.roll, roll, key=lambda each: len(each.dice))
            return True
        purse = self.war.purses[self.side]
        alone = enemy(self.side) in self.war.order.passed
        paid = purse.moved is not None and purse.moved > self.roll.at
        if self.drags or len(roll.dice) == len(self.roll.dice) or (alone and paid):
            return False
        self.roll = roll
        message = f"the force in {self.start.id} rolls again with other dice. The second roll counts."
        self.war.say(Verdict.NOTE, "move.rolled-twice", "8.4", message, places=[self.start])
        return True

    def give_back(self, piece: str) -> list[Drag]:
        """A unit is rolled for again. If its last drag is too much for this move, it began the next."""
        if piece not in self.trails or (
            self._is_sound() and not stacking.stopped_on_the_way(self.war, self.drags)
        ):
            return []
        last = self.trails[piece][-1]
        kept = list(self.drags)
        while kept and kept[-1].to == last:
            kept.pop()
        given, every = self.drags[len(kept) :], self.drags
        while kept:
            self.drags = kept
            if self._is_sound():
                self.at = kept[-1].at
                return given
            kept, given = kept[:-1], [kept[-1], *given]
        alone = enemy(self.side) in self.war.order.passed
        self.drags = [] if alone else every
        return every if alone else []

    def split_off(self) -> list[Drag]:
        """A log ends on a drag that is too much for this move. It is the next, if this one was seen to end."""
        war, every = self.war, self.drags
        if not every or enemy(self.side) not in war.order.passed or self.side in war.order.passed:
            return []
        purse, shown = war.purses[self.side], mandate.marker(war, self.side)
        paid = purse.moved is not None and every[0].at < purse.moved < every[-1].at
        paid_twice = shown == purse.balance - 1
        if not (paid or paid_twice or stacking.stopped_on_the_way(war, every)):
            return []
        given = self.give_back(every[-1].piece)
        if self.drags:
            return given
        self.drags = every
        return []

    def cannot_reach(self, piece: Piece, end: Place) -> bool:
        """Whether one of its units has been dragged on further than its roll allows."""
        if not (self.roll and piece.id in self.trails):
            return False
        return end not in Force(self.war, [piece]).reach(self.start, sum(self.roll.dice))

    def _is_sound(self) -> bool:
        ends = {trail[-1] for trail in self.trails.values()}
        force = Force(self.war, [self.war.truth[piece] for piece in self.trails])
        allowance = sum(self.roll.dice) if self.roll else force.dice
        return len(ends) == 1 and ends.pop() in force.reach(self.start, allowance)

    def take_die(self, die: int) -> bool:
        return False

    def awaits(self) -> tuple[str, str] | None:
        if self.trails or not self.roll:
            return None
        return self.side, f"move the force in {self.start.id} up to {sum(self.roll.dice)} MF, or leave it"

    def close(self) -> None:
        further = self._further_moves()
        self.drags = [drag for drag in self.drags if not any(drag in drags for drags in further)]
        self._finish()
        for drags in further:
            move = Move(self.war, self.war.truth[drags[0].piece], self.start, None, drags[0].at)
            for drag in drags:
                move.drag(drag)
            move.close()

    def _further_moves(self) -> list[list[Drag]]:
        """Once the enemy has passed, units that leave for other hexes may be short moves that needed no roll."""
        war, trails = self.war, self.trails
        ends = list(dict.fromkeys(trail[-1] for trail in trails.values() if trail[-1] != self.start))
        if enemy(self.side) not in war.order.passed:
            return []
        for end in ends[1:]:
            force = Force(war, [war.truth[piece] for piece, trail in trails.items() if trail[-1] == end])
            if end not in force.reach(self.start, force.dice):
                return []
        return [[drag for drag in self.drags if trails[drag.piece][-1] == end] for end in ends[1:]]

    def _finish(self) -> None:
        war = self.war
        war.last_move = self
        ends = {piece: trail[-1] for piece, trail in self.trails.items() if trail[-1] != self.start}
        units = [war.truth[piece] for piece in ends]
        # It dates from when its units first reached their hex, however they are nudged afterwards.
        drags = [
            drag for drag in self.drags if drag.at.log == self.at.log and ends.get(drag.piece) == drag.to
        ]
        self.at = war.latest = max(
            {drag.piece: drag.at for drag in reversed(drags)}.values(), default=self.at
        )
        if not units:
            message = f"{war.who(self.side)} roll to move from {self.start.id}, and stay there."
            war.say(Verdict.LEGAL, "move.legal", "8.5", message, at=self.at, places=[self.start])
            return
        war.unproven.difference_update(ends)
        taiwan.judge_use(war, units, self.at)
        places = list(dict.fromkeys(ends.values()))
        if len(places) > 1:
            message = (
                f"the force from {self.start.id} ends in {listed(p.id for p in places)}; it must stay whole."
            )
            war.say(Verdict.ILLEGAL, "move.split", "8.1", message, at=self.at, pieces=units, places=places)
        else:
            self._judge(Force(war, units), places[0])
        for place in places:
            arrived = [unit for unit in units if ends[unit.id] == place]
            intruding = war.holder(place) not in ("", self.side)
            if intruding:
                war.excuse([*arrived, *war.units_at(place)])
            for unit in arrived:
                war.truth.put(replace(unit, place=place))
            if not intruding:
                dam.occupy(war, place, self.side)
                stacking.enforce(war, place, self.side, arrived)

    def _judge(self, force: Force, end: Place) -> None:
        war = self.war
        allowance = sum(self.roll.dice) if self.roll else force.dice
        legs = force.route(self.start, end) if force.may_stop(end) else None
        route = [self.start, *(leg.to.place for leg in legs)] if legs else [self.start, end]
        what = f"{names(force.units)} {self.start.id} to {end.id}"
        if legs is None:
            verdict, (code, rule, why) = Verdict.ILLEGAL, distances.no_way(war, force, self.start, end)
        else:
            verdict, code, rule, why = distances.weigh(force, legs, self.roll, self.resumed)
            # A move is not doubted for a monsoon that is two turns off: that would be most moves.
            if self.doubt and war.monsoon <= war.turn + 1:
                with war.land.other_weather() as weather:
                    other = force.route(self.start, end) or legs
                other_verdict, other_code, _, _ = distances.weigh(force, other, self.roll, self.resumed)
                if (verdict == Verdict.ILLEGAL) != (other_verdict == Verdict.ILLEGAL):
                    code = code if verdict == Verdict.ILLEGAL else other_code
                    verdict, rule = Verdict.UNCHECKED, "15.2"
                    why += f" It needs {routes.cost(other)} {weather}. {self.doubt}"
        if verdict == Verdict.ILLEGAL and code != "move.at-sea" and distances.way_was_cleared(war, force):
            verdict, why = (
                Verdict.UNCHECKED,
                f"{why} The enemy may have lost units in a log that was not given.",
            )
        if verdict == Verdict.ILLEGAL and (
            ghosts := distances.ghosts(war, force, self.start, end, self.roll)
        ):
            verdict = Verdict.UNCHECKED
            why += f" But {names(ghosts)} may have been lost in a log that was not given."
            war.overrun.update(ghost.id for ghost in ghosts)
            if any(war.is_a("static", ghost) for ghost in ghosts):
                for purse in war.purses.values():
                    purse.exact = False  # The city may earn for either side.
        if (
            legs
            and (verdict, code) == (Verdict.ILLEGAL, "move.no-roll")
            and routes.cost(legs) <= 6 * force.dice
        ):
            war.unrolled[self.side] = UnrolledMove(self, force, legs)
            return
        stop = distances.last_stop(force, legs, allowance) if legs and code == "move.too-far" else None
        war.say(
            verdict,
            code,
            rule,
            f"{what} {why}",
            at=self.at,
            pieces=force.units,
            places=[self.start, end],
            route=route,
            could_stop=stop,
            reconstructed=(rule in ("8.5", "16.1") or code == "move.inland") and war.stand_in(route),
        )
        trail = self.trails[force.units[0].id]
        if (
            legs
            and verdict == Verdict.LEGAL
            and not distances.waypoints_fit(force, self.start, trail, allowance)
        ):
            message = f"{names(force.units)} could not have gone by the hexes it was put down in, but by another way."
            war.say(Verdict.NOTE, "move.waypoints", "8.6", message, at=self.at, pieces=force.units)
