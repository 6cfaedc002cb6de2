"""Carrying out a result: losses, efficiency checks, retreats and advances [S9.7 to S9.9, 6.4]."""

from collections.abc import Iterator

from adjudicator.games.next_war_poland.campaign import WarChapter, stacking_points
from adjudicator.games.next_war_poland.cells import Cell, Check, Verdict, losses
from adjudicator.games.next_war_poland.efficiency import Efficiency
from adjudicator.games.next_war_poland.retreats import Withdrawals
from adjudicator.games.next_war_poland.stacking import HEX_LIMIT, excess
from adjudicator.games.next_war_poland.theatre import HIGH_GROUND, RIVERS, is_within, on_foot
from adjudicator.games.next_war_poland.weather import Weather
from adjudicator.referee.chapter import Passage
from adjudicator.referee.findings import Finding, When, illegal, legal, names
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.losses import Fate, Outcome, Standing
from adjudicator.rules.movement import Movement, map_move
from adjudicator.rules.results import Results
from adjudicator.table import events as ev
from adjudicator.table.position import Piece
from wargame.places import Place
from wargame.values import spell

Reading = tuple[Outcome, Outcome]
"""Where the attacker and the defender stand under one cell."""


def verdict_of(battle: Battle) -> Verdict:
    assert isinstance(battle.result, Verdict)
    return battle.result


class Aftermath(Results, WarChapter):
    def join(self) -> None:
        super().join()
        self._expecting = False
        self._moving = ""
        """The side whose unit is being dragged."""
        self._hurt: dict[str, When] = {}
        self._ratings: dict[str, int] = {}
        """Each defender's efficiency at its latest combat roll."""

    def open(self, battle: Battle) -> None:
        for party in battle.parties:
            party.excused = not verdict_of(battle).cells
        efficiency = self.referee.chapter(Efficiency)
        self._ratings |= {id_: efficiency.of(unit).value for id_, unit in battle.defenders.units.items()}
        super().open(battle)

    # Losses and retreats.

    def outcome(self, battle: Battle, party: Party) -> Outcome:
        """Under whichever reading of the attack best fits what both players have done."""
        if party.excused:
            return Outcome(Standing.DONE)
        readings, index = self._readings(battle), battle.parties.index(party)
        live = [reading for reading in readings if all(o.standing > Standing.WRONG for o in reading)]
        if self._expecting and live:
            return min((reading[index] for reading in live), key=lambda outcome: outcome.standing)
        return max(readings, key=lambda reading: sorted(outcome.standing for outcome in reading))[index]

    def _readings(self, battle: Battle) -> list[Reading]:
        verdict = verdict_of(battle)
        attackers, defenders = (self.fates(battle, party) for party in battle.parties)
        hurt = {fate.unit.id for fate in (*attackers, *defenders) if fate.lost}
        usual = {lead for leads in verdict.lead_choices for lead in leads}
        done = Outcome(Standing.DONE)
        return [
            (
                done if battle.attackers.excused else losses(attackers, cell.attacker, cell.leads[0]),
                done if battle.defenders.excused else self._defense(battle, cell, defenders),
            )
            for cell in verdict.cells
            # A less efficient unit is taken to have led only if it took a loss.
            if all(lead in usual or lead in hurt for lead in cell.leads)
        ]

    def _defense(self, battle: Battle, cell: Cell, fates: list[Fate]) -> Outcome:
        verdict = verdict_of(battle)
        must_go = cell.retreat and verdict.hexes > 0
        if not must_go and (gone := tuple(fate.unit for fate in fates if fate.retreated)):
            return Outcome(
                Standing.WRONG, f"{names(gone)} retreated, which the result does not call for", gone
            )
        paying = [fate for fate in fates if fate.lost or fate.unit.id not in verdict.bystanders]
        due = min(cell.defender, sum(f.unit.steps for f in fates if f.unit.id not in verdict.bystanders))
        if not must_go:
            return losses(paying, due, cell.leads[1])
        extra, task = self._checks(battle, fates, sum(fate.lost for fate in fates) - due)
        paid = losses(paying, due, cell.leads[1], extra)
        if paid.standing is Standing.WRONG or not task.words:
            return paid
        words = " and ".join(filter(None, (paid.words, task.words)))
        return Outcome(Standing.OWED, words, tuple({u.id: u for u in (*paid.units, *task.units)}.values()))

    def _checks(self, battle: Battle, fates: list[Fate], over: int) -> tuple[tuple[int, int], Outcome]:
        """The fewest and most steps that efficiency checks add, and what is still to do about the retreat."""
        verdict = verdict_of(battle)
        checks = verdict.checks
        staying = [fate for fate in fates if not (fate.dead or fate.retreated)]
        through = [fate for fate in fates if fate.retreated and fate.unit.id in verdict.gauntlet]
        can_stay = verdict.may_stand or any(fate.trapped for fate in fates)
        # A step given up without a roll stands for a failed check.
        unrolled = max(len(through) + can_stay - len(checks), 0)
        most = sum(check.may_fail for check in checks) + unrolled
        latest = {check.unit: check for check in checks}
        least = sum(not latest[fate.unit.id].may_pass for fate in through if fate.unit.id in latest)

        def owed(task: str, owing: list[Fate]) -> Outcome:
            units = tuple(fate.unit for fate in owing)
            return Outcome(Standing.OWED, task.format(names(units)) if units else "", units)

        free = [fate for fate in staying if not fate.trapped]
        stands = verdict.may_stand and not any(fate.retreated for fate in fates)
        passed = any(check.may_pass and not (self._expecting and check.may_fail) for check in checks)
        if free and not (stands and (passed or over > 0)):
            other_way = (
                ", or give up another step to stay" if checks else ", or pass an efficiency check to stay"
            )
            return (least, most), owed("retreat {}" + other_way * stands, free)
        if staying and not free and not checks and over <= 0:
            return (least, most), owed("roll an efficiency check for {}, with no way to retreat", staying)
        if staying and checks and not any(check.may_pass for check in checks):
            least += 1
        if len(checks) + max(over, 0) < len(through):
            unchecked = [fate for fate in through if fate.unit.id not in latest]
            return (least, most), owed(
                "roll an efficiency check for {}, for crossing an enemy zone", unchecked
            )
        return (least, most), owed("", [])

    # Advances.

    def advance_objection(self, battle: Battle, unit: Piece) -> Finding | None:
        start, advanced = battle.attackers.units[unit.id].place, battle.advanced()
        if unit.place is None or start is None:
            return None
        stack = [other for other in advanced if other.place == unit.place]
        if not battle.target.hex:
            code, why = "advance.not-allowed", "there is no advance in a Land Area"
        elif not self.may_advance(battle):
            code, why = "advance.not-allowed", "the defender still holds the hex"
        elif unit.place != battle.target and (why := self._second_hex(battle, unit, unit.place)):
            code = "advance.wrong-hex"
        elif excess(stack) and unit is max(stack, key=lambda other: battle.attackers.touched[other.id]):
            points = spell(stacking_points(stack))
            code, why = (
                "advance.not-allowed",
                f"that makes {points} stacking points, and {HEX_LIMIT} may advance",
            )
        else:
            return None
        move = f"{unit.name} went from {self.at(start)} to {self.at(unit.place)}"
        message = f"{move} after {self.called(battle)}, but {why}."
        route = (start, unit.place)
        return illegal(
            code, message, pieces=(unit,), places=route[1:], route=route, reconstructed=battle.reconstructed
        )

    def _second_hex(self, battle: Battle, unit: Piece, to: Place) -> str:
        """Why a unit may not go on beyond the defender's hex."""
        target, theatre, world = battle.target, self.theatre, self.world
        if to not in world.neighbours(target):
            return "an advance ends in the defender's hex or next to it"
        if on_foot(unit):
            return "only mechanised and motorised units go a second hex"
        if self.referee.chapter(Weather).now == "storm":
            return "nobody goes a second hex in a storm"
        if theatre.is_built_up(target) or theatre.is_built_up(to):
            return "there is no second hex from or into a city, an Urban hex or an installation"
        if verdict_of(battle).hexes < 2 and any(other.on_map for other in battle.defenders.now.values()):
            return "the defender retreated only one hex"
        rough = theatre.has(to, HIGH_GROUND) or any(h.id in RIVERS for h in world.terrain_between(target, to))
        blocked = to in battle.attackers.front.enemies and self.stack(to, battle.defenders.side)
        if blocked or to in self.campaign.closed_to(battle.attackers.side):
            return "that hex is not open to it"
        if not self.referee.chapter(Movement).ground(unit).toll(target, to) or (
            rough and not world.routes_between(target, to)
        ):
            return "that ground is crossed only by road"
        return ""

    # Following the game.

    def judge(self, event: ev.Event) -> bool:
        if isinstance(event, ev.Rolled):
            return self._check(event)
        if self._follows(event):
            return True
        if isinstance(event, ev.Moved) and (battle := self._advances_late(event)):
            self._take(event, battle, battle.attackers)
            return True
        move = map_move(event, self.position)
        self._expecting = self._could_be_result(event)
        self._moving = self.position.side(move[0]) if move else ""
        taken = super().judge(event)
        self._expecting, self._moving = False, ""
        return taken or self._ends_faulty_retreat(event)

    def watch(self, event: ev.Event) -> None:
        super().watch(event)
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

    def objections(self, battle: Battle, final: bool) -> Iterator[tuple[Finding, When]]:
        """A wrong loss is ruled on at its own step, and not at the unit's later advance."""
        for finding, when in super().objections(battle, final):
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
        return (answered or skipped) and any(self._duties(battle))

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

    def _could_be_result(self, event: ev.Event) -> bool:
        """Whether an event is the kind that some other reading of an open attack may still call for."""
        if not isinstance(event, ev.Moved | ev.Flipped):
            return False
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

    def _check(self, roll: ev.Rolled) -> bool:
        retreating = [battle for battle in self.battles[::-1] if battle.defenders.retreat]
        if roll.purpose == "efficiency":
            battle = next((battle for battle in retreating if roll.piece in battle.defenders.units), None)
        else:
            battle = (
                None
                if roll.purpose or self._is_for_an_attack()
                else next(filter(self._wants_check, retreating), None)
            )
        if battle is None:
            return False
        party, efficiency = battle.defenders, self.referee.chapter(Efficiency)
        alive = [unit for unit in party.now.values() if unit.on_map] or list(party.units.values())
        own = [unit for unit in alive if unit.id == roll.piece]
        # A stack that stays checks on its lowest rating; a unit that runs, on its own.
        staying = [unit for unit in alive if unit.place == battle.target]
        stays = verdict_of(battle).may_stand or any(unit.id in party.trapped for unit in own)
        units = own if own and not (stays and own[0] in staying) else staying or alive
        unit = min(units, key=lambda each: efficiency.of(each).value)
        rating, before = efficiency.of(unit), self._ratings[unit.id]
        unpaid = all(now.steps == party.units[id_].steps and now.on_map for id_, now in party.now.items())
        highest = max(rating.value, before)
        check = Check(
            roll.piece or unit.id, roll.total <= highest, roll.total > min(rating.value, before - unpaid)
        )
        verdict_of(battle).checks.append(check)
        fate = "passes" if roll.total <= rating.value else "fails"
        message = f"{unit.name} rolls {roll.total} against efficiency {rating.words}, and {fate}."
        self.referee.rule(
            legal("result.check", message, rule="S9.8", pieces=(unit,), places=(battle.target,))
        )
        return True

    def _wants_check(self, battle: Battle) -> bool:
        return self.outcome(battle, battle.defenders).standing is Standing.OWED

    def _is_for_an_attack(self) -> bool:
        """Whether a plain roll is rather for an attack that is planned, or that is declared next with no roll."""
        kinds = ev.Attacked | ev.Rolled | ev.Moved | ev.Flipped | ev.Phased
        coming = (event for event in self.referee.upcoming() if isinstance(event, kinds))
        first = next(coming, None)
        if self.position.attacks:
            return not isinstance(first, ev.Rolled)
        return isinstance(first, ev.Attacked) and not isinstance(next(coming, None), ev.Rolled)
