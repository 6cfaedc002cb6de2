"""Carrying out combat results: losses, retreats and advances.

A result stays open across phases and logs, because a player often leaves a retreat for the opponent.
It is overdue only when the next movement phase ends.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from adjudicator.referee.chapter import Passage
from adjudicator.referee.findings import Awaited, Finding, When, illegal, legal, names, note
from adjudicator.rules.aftermath import is_part
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.losses import Standing
from adjudicator.rules.movement import map_move
from adjudicator.rules.outcomes import Outcomes
from adjudicator.rules.retreats import Retreats
from adjudicator.rules.stacking import Stacking
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, is_on_map
from wargame.combat import duties
from wargame.places import Place


class Results(Outcomes):
    faults: ClassVar[tuple[str, ...]] = (
        "result.wrong",
        "result.not-carried-out",
        "advance.not-allowed",
        "advance.wrong-hex",
        "advance.not-made",
    )

    def join(self) -> None:
        self.battles: list[Battle] = []
        """Those that are still open."""
        self.passed_over: list[tuple[Battle, int]] = []
        """Those closed before the attacker could advance, each with the log that closed it."""
        self._taken: tuple[Party, str] | None = None

    def open(self, battle: Battle) -> None:
        retreats = self.referee.chapter(Retreats)
        for party in battle.parties:
            if party.retreat:
                party.leaving = frozenset(self._owing(but=party.side))
                party.trapped = {
                    id_ for id_, unit in party.units.items() if retreats.is_trapped(unit, battle, party)
                }
        for earlier in self.battles if battle.faulted else ():
            # Which of two rolls for one hex the players carry out is no second fault.
            earlier.faulted |= earlier.target == battle.target and earlier.when.moment == battle.when.moment
        self.battles.append(battle)

    def call_off(self, target: Place) -> None:
        """Nothing more is owed for this phase's attack on a hex."""
        now = self.referee.moment
        self.battles = [b for b in self.battles if (b.target, b.when.moment) != (target, now)]

    def _owing(self, but: str) -> Iterator[str]:
        for battle in self.battles:
            for party in (party for party in battle.parties if party.side != but):
                if (state := self.outcome(battle, party)).standing is Standing.OWED:
                    yield from (unit.id for unit in state.units)

    def judge(self, event: ev.Event) -> bool:
        if not isinstance(event, ev.Moved | ev.Flipped):
            return False
        for battle in self._owing_first(event.piece):
            party = battle.party_of(event.piece)
            owes = party and not battle.faulted and self.outcome(battle, party).standing is not Standing.DONE
            if party and is_part(self.referee, event, battle, party, bool(owes)):
                self._take(event, battle, party)
                return True
        if map_move(event, self.position) and "movement" in self.referee.phase.does:
            self._close([b for b in self.battles if self._is_done(b)])
        return False

    def _owing_first(self, piece: str) -> list[Battle]:
        """A unit that retreated into a second attack answers to that one once it has met the first."""

        def owes(battle: Battle) -> bool:
            party = battle.party_of(piece)
            return party is not None and any(unit.id == piece for unit in self.outcome(battle, party).units)

        battles = [battle for battle in self.battles[::-1] if battle.party_of(piece)]
        return sorted(battles, key=owes, reverse=True) if len(battles) > 1 else battles

    def _take(self, event: ev.Moved | ev.Flipped, battle: Battle, party: Party) -> None:
        unit, retreats = party.units[event.piece], self.referee.chapter(Retreats)
        self._taken, battle.stirred = (party, unit.id), True
        party.touched[unit.id] = self.referee.now
        if isinstance(event, ev.Moved):
            party.objections.pop(unit.id, None)
            to = event.to if is_on_map(event.to) else None
            goes_back = party.retreat and to not in (unit.place, battle.target)
            if goes_back and to and (finding := retreats.objection(unit, to, battle, party)):
                party.objections[unit.id] = finding
            if to == battle.target and party is battle.attackers and self._is_late(battle):
                self.advances_late(battle, unit)
        if party.retreat and unit.id not in party.trapped and retreats.is_trapped(unit, battle, party):
            party.trapped.add(unit.id)

    def advances_late(self, battle: Battle, unit: Piece) -> None:
        message = f"{unit.name} advances only after a later attack."
        self.referee.rule(note("advance.late", message, pieces=(unit,), places=(battle.target,)))

    def _is_late(self, battle: Battle) -> bool:
        """Whether another attack has been rolled since the defender's hex was emptied."""
        emptied = max(battle.defenders.touched.values(), default=self.referee.now)
        return (
            battle is not self.battles[-1]
            and emptied[:2] < self.battles[-1].when[:2]
            and self.may_advance(battle)
        )

    def watch(self, event: ev.Event) -> None:
        if self._taken:
            (party, id_), self._taken = self._taken, None
            party.now[id_] = self.position[id_]

    def corrected(self, piece: Piece) -> None:
        for battle in self.battles:
            if party := battle.party_of(piece.id):
                party.now[piece.id] = piece
                party.objections.pop(piece.id, None)
                party.excused = True

    def settle(self) -> None:
        for battle in self.battles:
            if battle.stirred:
                self._rule_on(battle, final=False)

    def end_phase(self) -> None:
        overdue = (
            "movement" in self.referee.phase.does
            or self.referee.after(self.referee.moment).turn > self.referee.last_turn
        )
        self._close(
            [
                b
                for b in self.battles
                if overdue and (b.when.moment != self.referee.moment or self._is_done(b))
            ]
        )
        self.settle()

    def _close(self, battles: list[Battle]) -> None:
        log = self.referee.now.log
        for battle in battles:
            answered = max((when.log for when in battle.defenders.touched.values()), default=0)
            no_chance = battle.when.log < answered == log and self._could_advance(battle)
            self._rule_on(battle, final=not no_chance)
            self.battles.remove(battle)
            if no_chance:
                self._pass_over(battle)

    def _pass_over(self, battle: Battle) -> None:
        self.passed_over.append((battle, self.referee.now.log))
        if battle.result.advance == "must":
            message = f"Play went on before the attacker could make the advance that {self.called(battle)} calls for."
            self.referee.rule(note("advance.passed-over", message, places=(battle.target,)))

    def _rule_on(self, battle: Battle, final: bool) -> None:
        stirred, battle.stirred = battle.stirred, False
        if battle.approved and not stirred and battle.result.advance != "must":
            return
        for party in battle.parties if stirred else ():
            for id_, unit in party.now.items():
                if unit.on_map and unit.place and unit.place != (start := party.units[id_].place):
                    kind, when = self._kind_of_move(battle, party, unit), party.touched.get(id_)
                    faulted = not (kind or party.excused)
                    self.referee.report_passage(
                        Passage(unit, (unit.place,), when=when, faulted=faulted, kind=kind, start=start)
                    )
            for id_ in party.objections:
                self.referee.chapter(Stacking).excuse(party.units[id_])
        if battle.faulted:
            return
        for finding, when in self.objections(battle, final):
            battle.faulted = True
            self.referee.rule(finding, when)
            return
        if not battle.approved and self._is_done(battle):
            battle.approved = True
            self._approve(battle)

    def _kind_of_move(self, battle: Battle, party: Party, unit: Piece) -> str:
        if party.excused:
            return ""
        if unit in battle.advanced():
            return "" if self.advance_objection(battle, unit) else "advance"
        return "retreat" if party.retreat and unit.id not in party.objections else ""

    def objections(self, battle: Battle, final: bool) -> Iterator[tuple[Finding, When]]:
        called = f"{self.called(battle)} ({battle.result.name.lower()})"
        for party in battle.parties:
            state = self.outcome(battle, party)
            if state.standing is Standing.WRONG:
                finding = illegal("result.wrong", f"After {called}, {state.words}.", pieces=state.units)
                when = max(party.touched.get(unit.id, battle.when) for unit in state.units)
                yield replace(finding, places=(battle.target,), reconstructed=battle.reconstructed), when
            yield from ((finding, party.touched[id_]) for id_, finding in party.objections.items())
        for unit in () if battle.attackers.excused else battle.advanced():
            if objection := self.advance_objection(battle, unit):
                yield objection, battle.attackers.touched[unit.id]
        for duty in self._duties(battle) if final else ():
            code = "advance.not-made" if self._is_done(battle) else "result.not-carried-out"
            message = f"After {called}, the {self.game.sides[duty.side].name} player had to {duty.what}, and did not."
            units = tuple(u for party in battle.parties for u in self.outcome(battle, party).units)
            yield (
                illegal(
                    code, message, pieces=units, places=(battle.target,), reconstructed=battle.reconstructed
                ),
                battle.when,
            )

    def _approve(self, battle: Battle) -> None:
        done = list(battle.deeds(self.world.title))
        when = max((when for party in battle.parties for when in party.touched.values()), default=battle.when)
        if done:
            units = tuple(party.now[id_] for party in battle.parties for id_ in party.touched)
            message = f"{self.called(battle)} is carried out: {'; '.join(done)}."
            self.referee.rule(
                legal("result.carried-out", message, pieces=units, places=(battle.target,)), when
            )
        defenders = battle.defenders
        chose = len(duties(defenders.effects)) > 1 or any(
            fate.retreated for fate in self.fates(battle, defenders)
        )
        if (
            chose
            and defenders.touched
            and all(when.log == battle.when.log for when in defenders.touched.values())
        ):
            message = (
                f"The choices for {names(defenders.units.values())} were made in the same log as the attack"
            )
            whose = self.game.sides[defenders.side].name
            self.referee.rule(
                note("result.chosen-for", f"{message}; they are the {whose} player's to accept."), when
            )

    def awaited(self) -> Iterator[Awaited]:
        for battle in (battle for battle in self.battles if not battle.faulted):
            for duty in self._duties(battle):
                yield replace(duty, what=f"{duty.what} ({self.called(battle)})")
            late = max((when.log for when in battle.defenders.touched.values()), default=0) > battle.when.log
            if late and battle.result.advance != "must" and self._could_advance(battle):
                what = f"advance into {self.world.title(battle.target)}, or decline to"
                yield Awaited(battle.attackers.side, what, (battle.target.id,))
