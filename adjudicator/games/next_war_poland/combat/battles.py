"""Results that are being carried out, and how long each side has [S9.7 to S9.9]."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from adjudicator.engine import slips
from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Absence, Cause, Finding, Owed, illegal, names, note, silent
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.combat.attrition import steps_lost
from adjudicator.games.next_war_poland.combat.cells import SHAKEN, Cell, Defense, cell_of, losses
from adjudicator.games.next_war_poland.combat.support import Support
from adjudicator.games.next_war_poland.movement.lift import AIRMOBILE, can_use
from adjudicator.games.next_war_poland.movement.stacking import excess
from adjudicator.games.next_war_poland.naval.beaches import beachhead_in
from adjudicator.games.next_war_poland.setting.campaign import WarRule, has_had_its_move
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import AIRFIELDS
from adjudicator.rules.attacks import COMBAT_ROLL
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.battles import ADVANCE, BATTLES, LOSE, Battles, no_chance
from adjudicator.rules.losses import Outcome, Standing
from adjudicator.rules.travel import JOURNEYS
from adjudicator.rules.unseen import EXCUSED, IN_FIGHT, UnseenResults
from adjudicator.rulings import Verdict
from wargame.places import Place

CHECK, FOLLOW = "check-efficiency", "follow-advance"
MOVES = ("move", "transport")
"""The same drag may be either, so both end the time for an advance."""


def price_of(reworked: Battle) -> float:
    cell = cell_of(reworked)
    # A result that counts support which was wrongly declared is likelier than one that is simply wrong.
    return -slips.COMMON if cell.doubts < 0 else slips.UNSEEN + slips.BELIED * min(cell.doubts, 2)


def _is_ending(state: State) -> bool:
    """Only the last Victory Phase is to come, and players do not press on past that."""
    return state.moment.turn == state.book.last_turn and "reinforcement" in state.phase.does


class Aftermath(Battles, WarRule):
    """The defender has until a movement segment ends. The attacker may be waiting for him, and has until his own."""

    def defense(self, state: State, battle: Battle) -> Defense:
        return Defense(cell_of(battle), self.fates(state, battle, battle.defenders))

    def outcome(self, state: State, battle: Battle, party: Party) -> Outcome:
        if party.excused:
            return Outcome(Standing.DONE)
        cell, repulse = cell_of(battle), (0, 0)
        hurt = [f.unit.id for f in self.fates(state, battle, party) if f.lost] if cell.passed_over else []
        if (first := next((id_ for id_ in (*cell.hurt, *hurt) if id_ in hurt), "")) in cell.passed_over:
            unit = party.units[first]
            return Outcome(Standing.WRONG, f"{unit.name} took the first loss, and so led", (unit,))
        if party.side == battle.defenders.side:
            if party.side not in battle.outcomes:
                battle.outcomes[party.side] = self.defense(state, battle).outcome()
            return battle.outcomes[party.side]
        if cell.marines:
            # An assault that does not take its beach costs one more step [S8.5.8.1].
            failed = int(not self.may_advance(state, battle))
            repulse = (0, 1) if self.owes(state, battle, battle.defenders) else (failed, failed)
        return losses(self.fates(state, battle, party), cell.steps[0], cell.leads[0], repulse)

    def live(self, state: State) -> Sequence[Battle]:
        """Beachheads come and go, so none is settled for good."""
        return state[BATTLES]

    def party(self, state: State, side: str, units: Sequence[Piece], effects: str) -> Party:
        """A beachhead defends, but is a marker, and its loss is followed as one."""
        return super().party(state, side, [unit for unit in units if unit.is_unit], effects)

    def emptied(self, state: State, battle: Battle) -> list[Place]:
        if beachhead_in(state, battle.target, battle.defenders.side):
            return []
        return super().emptied(state, battle) if battle.defenders.units else [battle.target]

    def _duties(self, state: State, battle: Battle) -> Iterator[Owed]:
        """Every unit of an assault advances [S9.9.4]."""
        marines, ashore = cell_of(battle).marines, battle.advanced()
        able = self.able_to_advance(state, battle) if marines and ashore else ()
        if aboard := [unit for unit in able if unit.id in marines and not excess(state, [unit, *ashore])]:
            yield Owed(battle.attackers.side, f"land {names(aboard)} too", (battle.target,), (ADVANCE,))
        yield from super()._duties(state, battle)

    def able_to_advance(self, state: State, battle: Battle) -> list[Piece]:
        if state.position.units_at(battle.target, battle.defenders.side):
            return []
        return super().able_to_advance(state, battle)

    def amend(self, state: State, battle: Battle, cell: Cell) -> Battle:
        amended = replace(battle, result=cell)
        self.update(state, battle, amended)
        return amended

    # A result that the players have worked out otherwise.

    def may_retreat(self, effects: str) -> bool:
        return True

    def reworked(self, battle: Battle, cell: Cell) -> Battle:
        was = cell_of(battle)
        cell = replace(
            cell,
            checks=was.checks,
            hurt=was.hurt,
            gauntlet=was.gauntlet,
            others=was.others,
            is_guess=was.is_guess,
        )
        return replace(
            battle, code=cell.code, result=cell, defenders=replace(battle.defenders, effects=cell.defender)
        )

    def reworkings(
        self, state: State, battle: Battle, unit: Piece | None = None
    ) -> Iterator[tuple[int, Battle]]:
        """Under each other cell that its roll could have given, and that fits the play so far and this unit's."""
        if battle.faulted or battle.is_closed:
            return
        played = battle.with_unit(unit) if unit else battle
        for index, cell in enumerate(cell_of(battle).others()):
            other = self.reworked(played, cell)
            # Nobody checks efficiency for a retreat unless he has read one from the table.
            if not cell.retreats and any(check.purpose != SHAKEN for check in cell_of(battle).checks):
                continue
            if other.result == battle.result or self.wrong_in(state, other):
                continue
            if not other.advanced() or self.may_advance(state, other):
                yield index, other

    def rework(self, state: State, battle: Battle, index: int) -> None:
        other = self.reworked(battle, cell_of(battle).others()[index])
        self.update(state, battle, self.with_traps(state, other))
        if battle.moment.turn == state.moment.turn:
            self.book[Support].assume(state, cell_of(battle).assumed, cell_of(other).assumed)
        account, remark = cell_of(other).remarks
        state.say(account)
        if remark.verdict is Verdict.NOTE and self.book[Support].is_overdrawn(state, cell_of(other).assumed):
            message = f"{remark.message} But other attacks of this turn seem to have used that up."
            remark = replace(remark, verdict=Verdict.UNCHECKED, message=message)
        state.say(remark)

    def owing_sides(self, state: State, battle: Battle) -> set[str]:
        return {party.side for party in battle.parties if self.owes(state, battle, party)}

    def as_played(self, state: State, battle: Battle) -> int | None:
        """The reworking by which the side that seems to owe something does not."""
        owing = self.owing_sides(state, battle)
        has_time = not (state.is_for("movement", battle.attackers.side) or _is_ending(state))
        may_wait = {battle.attackers.side} if battle.defenders.side in owing and has_time else set()
        found = (
            (self.owing_sides(state, other), cell_of(other).doubts, index)
            for index, other in self.reworkings(state, battle)
            if owing
        )
        fitting = (
            [(doubts, len(sides), index) for sides, doubts, index in found if sides <= may_wait]
            if owing
            else []
        )
        return min(fitting)[-1] if fitting else None

    def _mildest(self, state: State, battle: Battle) -> int | None:
        """For a result that is left undone: the one that asks least, by support that was spoken of.

        What was only supposed for it has explained nothing, so that is given up.
        """
        cell = cell_of(battle)
        if (cell.doubts > 0 or cell.passed_over) and self.owing_sides(state, battle):
            return next(index for index, other in enumerate(cell.others()) if not other.doubts)

        def asks(each: Battle) -> int:
            return sum(cell_of(each).steps) + cell_of(each).retreats

        others = self.reworkings(state, battle) if self.owing_sides(state, battle) else ()
        spoken = (pair for pair in others if cell_of(pair[1]).assumed and not cell_of(pair[1]).doubts)
        milder = [(asks(other), index) for index, other in spoken if asks(other) < asks(battle)]
        return min(milder)[1] if milder else None

    def _rework_overdue(self, state: State, reworking: Callable[[State, Battle], int | None]) -> None:
        for battle in state[BATTLES]:
            is_due = self.is_overdue(state, battle) or self._ends_unpaid(state, battle)
            if is_due and (index := reworking(state, battle)) is not None:
                at = state[BATTLES].index(battle)
                self.rework(state, battle, index)
                if self.wrong_in(state, state[BATTLES][at]):
                    continue
                self.report(
                    state, state[BATTLES][at], next(iter(battle.attackers.units.values())), is_late=True
                )

    def _if_fought(self, state: State, finding: Finding) -> Finding:
        """A die that is followed by nothing of its result may have been for no attack at all."""
        for battle in (each for each in state[BATTLES] if (each.target,) == finding.places):
            untouched = all(party.now == party.units for party in battle.parties)
            if finding.is_fault and untouched and cell_of(battle).is_guess:
                message = f"{finding.message} But only a plain die shows that this attack was made."
                return replace(finding, verdict=Verdict.UNCHECKED, message=message, unlikely=slips.RARE)
        return finding

    def unfinished(self, state: State) -> Iterator[Finding]:
        if state[BATTLES]:
            settled = state.draft()
            self._rework_overdue(settled, self.as_played)
            if settled[BATTLES] != state[BATTLES]:
                yield silent(unlikely=max(map(price_of, settled[BATTLES])))
            self._rework_overdue(settled, self._mildest)
            due = (each for each in settled[BATTLES] if not each.faulted and self.is_overdue(settled, each))
            wrong = [found for battle in due if (found := self.wrong_in(settled, battle))]
            undone = (
                each
                for each in super().unfinished(settled)
                if all(each.places[0] != w.places[0] for w in wrong)
            )
            yield from wrong
            yield from (self._if_fought(settled, each) for each in (*undone, *self._never_paid(settled)))

    def _ends_unpaid(self, state: State, battle: Battle) -> bool:
        """Whether the game ends on an earlier attack's losses, which no move of the attacker's has made overdue."""
        is_earlier = _is_ending(state) and battle.moment.phase != "second-combat"
        return is_earlier and self.owes(state, battle, battle.attackers)

    def _never_paid(self, state: State) -> Iterator[Finding]:
        for battle in (each for each in state[BATTLES] if self._ends_unpaid(state, each)):
            side, owed = battle.attackers.side, self.outcome(state, battle, battle.attackers)
            roll = Cause((COMBAT_ROLL,), place=battle.target, moment=battle.moment)
            yield illegal(
                "result.not-carried-out",
                f"After {battle.called(self.at)}, the {self.named(side)} player had to {owed.words}, "
                "and the game has ended without it.",
                pieces=owed.units,
                places=(battle.target,),
                reconstructed=battle.reconstructed,
                cause=roll,
                absence=Absence(side, roll, None),
            )

    def end_phase(self, state: State) -> None:
        self._rework_overdue(state, self.as_played)
        self._rework_overdue(state, self._mildest)
        super().end_phase(state)

    # How long each side has.

    def is_overdue(self, state: State, battle: Battle) -> bool:
        if (
            battle.overtaken == "turn"
            or "movement" not in state.phase.does
            or state.moment.phase == "elite-reaction"
        ):
            return False
        waits = not battle.faulted and not self.owes(state, battle, battle.defenders)
        if waits and (self.owes(state, battle, battle.attackers) or self.able_to_advance(state, battle)):
            return state.is_for("movement", battle.attackers.side)
        return True

    def _is_attackers_move(self, state: State, action: Action, battle: Battle) -> bool:
        return state.position.side(state[action.piece]) == battle.attackers.side

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        for battle in state[BATTLES] if action.verb in MOVES else ():
            if battle.is_closed or battle.advanced() or not self._is_attackers_move(state, action, battle):
                continue
            if units := tuple(self.able_to_advance(state, battle)):
                called, places = battle.called(self.at), (battle.target,)
                passed = f"Play went on before the attacker could make the advance that {called} calls for."
                yield illegal(
                    "advance.not-made",
                    f"After {called}, a unit had to advance into {self.at(battle.target)} before the next move.",
                    absence=no_chance(
                        battle, note("advance.passed-over", passed, pieces=units, places=places)
                    ),
                    pieces=units,
                    places=places,
                )

    def after(self, state: State, action: Action) -> None:
        for battle in state[BATTLES] if action.verb in MOVES else ():
            if battle.is_closed or not self.is_done(state, battle):
                continue
            if self._is_attackers_move(state, action, battle) or not self.able_to_advance(state, battle):
                # Whatever was to be said of its advance has been.
                self.update(state, battle, replace(battle, overtaken="move", faulted=True))
            else:
                self.update(state, battle, replace(battle, overtaken="attack"))

    def owed(self, state: State) -> Iterator[Owed]:
        for duty in super().owed(state):
            yield replace(duty, verbs=(*duty.verbs, CHECK if LOSE in duty.verbs else FOLLOW))


class UnknownResults(UnseenResults, WarRule):
    """Each side has until its own next move to carry out a result that could not be worked out."""

    rethought_until = "phase"

    def longest(self) -> int:
        return 2

    def fits(self, state: State, seen: Action) -> bool:
        """A unit in a Holding Box or an Inshore Box is not on the map, yet may have fought."""
        is_boxed = seen.piece in state[IN_FIGHT] and not state[seen.piece].on_map
        if self._may_fly_out(state, seen):
            seen = seen._replace(place=state[IN_FIGHT][seen.piece])
        return super().fits(state, seen) or (is_boxed and steps_lost(state, seen) > 0)

    def _may_fly_out(self, state: State, seen: Action) -> bool:
        """A retreat by helicopter goes to an airfield, however far."""
        unit, to = state[seen.piece], seen.place
        is_defender = unit.id in state[IN_FIGHT] and state.is_for(
            "combat", enemy_of(state.position.side(unit))
        )
        return bool(
            is_defender and to and to.hex and self.theatre.has(to, AIRFIELDS) and can_use(unit, AIRMOBILE)
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        yield from super().objections(state, action)
        if state[JOURNEYS] and state.moment != state.joined and action.piece not in state[EXCUSED]:
            # A result that is begun only after other units have moved is barely likelier than one that is wrong.
            yield silent(unlikely=slips.FAULT + slips.COMMON)

    def end_phase(self, state: State) -> None:
        moved = state[JOURNEYS] or state.moment != state.joined
        if moved and state[IN_FIGHT]:
            done = {
                id_ for id_ in state[IN_FIGHT] if has_had_its_move(state, state.position.side(state[id_]))
            }
            state[IN_FIGHT] = {id_: place for id_, place in state[IN_FIGHT].items() if id_ not in done}
            state[EXCUSED] -= done
