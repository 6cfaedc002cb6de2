"""Carrying out a result: which drags and flips belong to which attack [S9.7 to S9.9, 6.4]."""

from collections.abc import Iterator
from dataclasses import replace

from adjudicator.games.next_war_poland.advances import Advances
from adjudicator.games.next_war_poland.attrition import steps_lost
from adjudicator.games.next_war_poland.efficiency import Efficiency
from adjudicator.games.next_war_poland.readings import readings_of, verdict_of
from adjudicator.games.next_war_poland.retreats import Withdrawals
from adjudicator.games.next_war_poland.theatre import is_within, on_foot
from adjudicator.referee.chapter import Passage
from adjudicator.referee.findings import Finding, When, legal
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.losses import Outcome, Standing
from adjudicator.rules.movement import Movement, map_move
from adjudicator.rulings import Verdict
from adjudicator.table import events as ev
from adjudicator.table.position import Piece

STRIKES = ("strike", "special-forces")


class Aftermath(Advances):
    def join(self) -> None:
        super().join()
        self._expecting = False
        self._moving = ""
        """The side whose unit is being dragged."""
        self._hurt: dict[str, When] = {}
        self._left_early: set[When] = set()
        """The attacks whose defender was dragged when it owed nothing, perhaps as its own move."""
        self._strike: tuple[When, bool] | None = None
        """The last roll that may have been for a strike or a surrender, and whether it surely was a strike."""
        self.ratings: dict[str, int] = {}
        """Each defender's efficiency at its latest combat roll."""

    def open(self, battle: Battle) -> None:
        for party in battle.parties:
            party.excused = not verdict_of(battle).cells
        efficiency = self.referee.chapter(Efficiency)
        self.ratings |= {id_: efficiency.of(unit).value for id_, unit in battle.defenders.units.items()}
        super().open(battle)

    def outcome(self, battle: Battle, party: Party) -> Outcome:
        """Under whichever reading of the attack best fits what both players have done."""
        if party.excused:
            return Outcome(Standing.DONE)
        attackers, defenders = (self.fates(battle, each) for each in battle.parties)
        readings, index = (
            readings_of(battle, attackers, defenders, self._expecting),
            battle.parties.index(party),
        )
        live = [reading for reading in readings if all(o.standing > Standing.WRONG for o in reading)]
        if self._expecting and live:
            return min((reading[index] for reading in live), key=lambda outcome: outcome.standing)
        return max(readings, key=lambda reading: sorted(outcome.standing for outcome in reading))[index]

    def judge(self, event: ev.Event) -> bool:
        if not isinstance(event, ev.Moved | ev.Flipped):
            return False
        if isinstance(event, ev.Moved) and event.to:
            event = replace(event, to=self.theatre.ground_of(event.to))
        if self._is_by_a_strike(event):
            return False
        if self._follows(event) or self._pays_from_a_box(event):
            return True
        if isinstance(event, ev.Moved) and (battle := self._advances_late(event)):
            self._take(event, battle, battle.attackers)
            return True
        move = map_move(event, self.position)
        if move:
            self._left_early.update(b.when for b in self.battles if self._may_be_own_move(move[0], b))
        if self._answers_a_doubt(event):
            return True
        self._expecting = self._could_be_result(event)
        self._moving = self.position.side(move[0]) if move else ""
        taken = super().judge(event)
        self._expecting, self._moving = False, ""
        return taken or self._ends_faulty_retreat(event)

    def watch(self, event: ev.Event) -> None:
        super().watch(event)
        if (
            isinstance(event, ev.Rolled)
            and self.terms.advanced
            and event.purpose in ("", "efficiency", *STRIKES)
        ):
            self._strike = self.referee.now, event.purpose in STRIKES
        for battle in self.battles if isinstance(event, ev.Moved | ev.Flipped) else ():
            for party in battle.parties:
                party.now = {id_: self.theatre.grounded(unit) for id_, unit in party.now.items()}
        if isinstance(event, ev.Flipped) or (
            isinstance(event, ev.Moved) and not self.position[event.piece].on_map
        ):
            self._hurt[event.piece] = self.referee.now
        if not isinstance(event, ev.Moved) or not event.to or not event.to.hex:
            return
        retreats = self.referee.chapter(Withdrawals)
        for battle in self.battles:
            if battle.attackers.touched.get(event.piece) == self.referee.now and not self.position.units_at(
                battle.target
            ):
                # An advance to a second hex passes through the first.
                self.referee.report_passage(Passage(self.position[event.piece], (battle.target,)))
            party, gauntlet = battle.defenders, verdict_of(battle).gauntlet
            if party.retreat and party.touched.get(event.piece) == self.referee.now:
                gauntlet.discard(event.piece)
                is_legal = event.piece not in party.objections
                if is_legal and retreats.runs_gauntlet(party.units[event.piece], event.to, battle, party):
                    gauntlet.add(event.piece)

    def _answers_a_doubt(self, event: ev.Moved | ev.Flipped) -> bool:
        """A result that I could not work out owes nothing, yet its losses and retreats may come as late as any."""
        move, retreats = map_move(event, self.position), self.referee.chapter(Withdrawals)
        if event.piece in self.referee.chapter(Movement).journeys:
            return False
        for battle in self.battles[::-1]:
            if (party := battle.party_of(event.piece)) is None:
                continue
            if verdict_of(battle).cells:
                break
            falls_back = (
                move is not None
                and party.retreat
                and move[0].place == battle.target
                and not retreats.objection(party.units[event.piece], move[1], battle, party)
            )
            if falls_back or steps_lost(event, self.position):
                self._take(event, battle, party)
                return True
        return False

    def _may_be_own_move(self, unit: Piece, battle: Battle) -> bool:
        """Whether a defender owes nothing, and its side moves next with no press of the button."""
        party = battle.defenders
        if unit.id not in party.units or battle.when.moment != self.referee.moment:
            return False
        is_next = self.referee.side_in(self.referee.after(self.referee.moment)) == party.side
        if not is_next or self.outcome(battle, party).standing is not Standing.DONE:
            return False
        fighting = {id_ for each in self.battles for id_ in each.defenders.units}
        for event in self.referee.upcoming():
            if isinstance(event, ev.Phased | ev.Attacked):
                break
            if isinstance(event, ev.Moved) and event.piece in self.position.pieces.keys() - fighting:
                move = map_move(event, self.position)
                if move and self.position.side(move[0]) == party.side:
                    return True
        return self.is_guessed

    def _is_by_a_strike(self, event: ev.Moved | ev.Flipped) -> bool:
        """The Second Strike Phase has no place on the phase button, so it follows hard on a combat."""
        if not self._strike or not steps_lost(event, self.position):
            return False
        (when, surely), hit = self._strike, False
        for battle in self.battles:
            if (party := battle.party_of(event.piece)) is None:
                continue
            standing = self.outcome(battle, party).standing
            if when[:2] <= battle.when[:2] or (standing is Standing.OWED and not surely):
                return False
            party.excused, hit = standing is not Standing.WRONG, True
        return hit

    def _pays_from_a_box(self, event: ev.Moved | ev.Flipped) -> bool:
        """A unit in a Holding Box takes a loss that it owes, perhaps phases later."""
        unit = self.position[event.piece]
        if unit.on_map or not steps_lost(event, self.position):
            return False
        for battle in self.battles:
            if (party := battle.party_of(unit.id)) and self.outcome(battle, party).standing is Standing.OWED:
                self._take(event, battle, party)
                return True
        return False

    def objections(self, battle: Battle, final: bool) -> Iterator[tuple[Finding, When]]:
        """A wrong loss is ruled on at its own step, and not at the unit's later advance."""
        for finding, when in super().objections(battle, final):
            if battle.when in self._left_early:
                message = (
                    f"{finding.message} But with the phase button unpressed, that may be the defender's move."
                )
                yield (
                    replace(finding, verdict=Verdict.UNCHECKED, code="result.unknown", message=message),
                    when,
                )
                continue
            hurt = [self._hurt.get(unit.id, battle.when) for unit in finding.pieces]
            attackers = all(unit.id in battle.attackers.units for unit in finding.pieces)
            yield finding, max(battle.when, *hurt) if finding.code == "result.wrong" and attackers else when

    def _close(self, battles: list[Battle]) -> None:
        super()._close([battle for battle in battles if not self._can_wait(battle)])

    def _can_wait(self, battle: Battle) -> bool:
        """Whether the player who owes something has not yet had the chance."""
        if battle.faulted or self._moving == battle.attackers.side:
            return False
        idle = not (self._moving or self.referee.chapter(Movement).journeys)
        answered = self._was_left(battle) and self.outcome(battle, battle.defenders).standing is Standing.DONE
        skipped = idle and self.referee.moment.phase == "elite-reaction"
        # With the game over, no later move shows that the defender has had a log.
        over = self.referee.after(self.referee.moment).turn > self.referee.last_turn
        unanswered = over and self.outcome(battle, battle.defenders).standing is Standing.OWED
        # A result that I could not work out demands no advance, and may allow one.
        is_open = any(self._duties(battle)) or (not verdict_of(battle).cells and self._could_advance(battle))
        return (answered or skipped or unanswered) and is_open

    def _was_left(self, battle: Battle) -> bool:
        """Whether the defender answered in a later log, and this is that log or the reply to it."""
        answered = max((when.log for when in battle.defenders.touched.values()), default=battle.when.log)
        return battle.when.log < answered >= self.referee.now.log - 1

    def _could_advance(self, battle: Battle) -> bool:
        return super()._could_advance(battle) and not self.stack(battle.target, battle.defenders.side)

    def _advances_late(self, event: ev.Moved) -> Battle | None:
        """The attack that a unit advances after, once the defender has gone on to a later segment."""
        move = map_move(event, self.position)
        if move is None or move[0].id in self.referee.chapter(Movement).journeys:
            return None
        unit, to = move
        may_move = self.acts("movement", self.position.side(unit))
        for battle in self.battles[::-1]:
            party, target = battle.attackers, battle.target
            if unit.id not in party.units or battle.when.moment == self.referee.moment:
                continue
            retreated_late = any(w.moment != battle.when.moment for w in battle.defenders.touched.values())
            if not (retreated_late or self._was_left(battle)) or self.stack(target, battle.defenders.side):
                continue
            second_hex = not may_move and not on_foot(unit) and to in self.world.neighbours(target)
            if target.hex and (to == target or second_hex):
                return battle
        return None

    def _ends_faulty_retreat(self, event: ev.Event) -> bool:
        """After one unit's faulty retreat, the rest of its stack may still follow in a later log."""
        move = map_move(event, self.position)
        return move is not None and any(
            move[0].id in battle.defenders.units
            and move[0].place == battle.target
            and is_within(battle.target, move[1], battle.defenders.retreat)
            for battle in self.battles
            if battle.faulted and battle.when.moment == self.referee.moment
        )

    def _could_be_result(self, event: ev.Moved | ev.Flipped) -> bool:
        """Whether an event is the kind that some other reading of an open attack may still call for."""
        move, retreats = map_move(event, self.position), self.referee.chapter(Withdrawals)
        return any(
            not move or not retreats.objection(party.units[event.piece], move[1], battle, party)
            for battle in self.battles
            if (party := battle.party_of(event.piece))
        )

    def _follows(self, event: ev.Event) -> bool:
        move = map_move(event, self.position)
        if not move or self.acts("movement", self.position.side(move[0])):
            return False
        unit, to = move
        for battle in self.battles:
            ahead = to == battle.target or any(other.place == to for other in battle.advanced())
            if unit.id in verdict_of(battle).followers and ahead and self.may_advance(battle):
                message = f"{unit.name} advances to {self.at(to)} with its stack."
                self.referee.rule(
                    legal("advance.followed", message, rule="S9.9", pieces=(unit,), places=(to,))
                )
                self.referee.report_passage(Passage(unit, (to,)))
                return True
        return False
