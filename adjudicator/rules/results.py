"""Carrying out a combat result: losses, retreats and advances, in any order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, illegal, note, silent
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Leeway, Passage, Verb
from adjudicator.engine.state import State
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.battles import ADVANCE, BATTLES, LOSE, RETREAT, STAY, Battles, no_chance
from adjudicator.rules.movement import JOURNEYS, Movement
from adjudicator.rules.stacking import Stacking
from wargame.combat import duties
from wargame.places import Place


class ResultVerb(Verb):
    """Something that one unit does about a result."""

    routine = True

    def prepare(self) -> None:
        self.battles = self.book[Battles]

    def answers(self, state: State, seen: Action, battle: Battle, party: Party) -> bool:
        """Whether this, rightly or wrongly, could be meant for that battle."""
        raise NotImplementedError

    def battle_for(self, state: State, action: Action) -> tuple[Battle, Party] | None:
        unit = state[action.piece]
        pairs = self.battles.concerning(state, unit.id) if unit.on_map else ()
        return next((pair for pair in pairs if self.answers(state, action, *pair)), None)

    def fits(self, state: State, seen: Action) -> bool:
        return bool(state[BATTLES]) and self.battle_for(state, seen) is not None

    def changed(self, state: State, action: Action) -> tuple[Battle, Party, Piece]:
        """The battle, the unit's party, and the unit as it would be."""
        pair, unit = self.battle_for(state, action), state[action.piece]
        assert pair
        return *pair, unit.flipped() if action.form is Form.FLIP else unit.moved(action.place)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        battle, party, unit = self.changed(state, action)
        if not (battle.faulted or party.excused):
            after = battle.with_unit(unit)
            finding = self.objection(state, battle, party, unit) or self.battles.wrong_in(state, after)
            # An attacker may have advanced before the defender chose not to leave.
            advances = (self.book[Advance].forbidden(state, after, each) for each in battle.advanced())
            if finding := finding or next(filter(None, advances), None):
                yield finding

    def objection(self, state: State, battle: Battle, party: Party, unit: Piece) -> Finding | None:
        return None

    def perform(self, state: State, action: Action) -> None:
        (battle, _, unit), before = self.changed(state, action), state[action.piece]
        self.battles.carry_out(state, battle, unit)
        if unit.place and unit.on_map and unit.place != before.place:
            kind = "" if state.at_fault else self.id
            state.pass_through(
                Passage(unit, unit.place, kind=kind, faulted=state.at_fault, start=before.place)
            )

    def is_live(self, state: State, battle: Battle, party: Party) -> bool:
        """Whether the party is still busy with it. In the phase of the roll it may do too much."""
        if self.battles.owes(state, battle, party):
            return True
        return not battle.is_closed and (battle.moment == state.moment or battle.faulted)

    def owing(self, state: State) -> Iterator[tuple[Battle, Party, Piece]]:
        """The units of the first party that owes anything."""
        for battle in state[BATTLES]:
            for party in battle.parties[::-1]:
                if self.battles.owes(state, battle, party):
                    yield from ((battle, party, state[id_]) for id_ in party.units if state[id_].on_map)
                    return


class Loss(ResultVerb):
    id = LOSE
    forms = (Form.DRAG, Form.FLIP)
    rethought_until = "phase"

    def answers(self, state: State, seen: Action, battle: Battle, party: Party) -> bool:
        is_loss = state[seen.piece].steps > 1 if seen.form is Form.FLIP else not is_on_map(seen.place)
        return is_loss and self.is_live(state, battle, party)

    def offers(self, state: State) -> Iterator[Action]:
        for _, party, unit in self.owing(state):
            yield self.action(unit, place=state.position.dead_pile(unit))
            in_steps = any(duty.loss in ("reduce", "lose") for duty in duties(party.effects))
            if unit.steps > 1 and (in_steps or self.battles.paths.stands(state, unit)):
                yield self.action(unit, form=Form.FLIP)

    def words(self, state: State, action: Action) -> str:
        return f"{'reduce' if action.form is Form.FLIP else 'eliminate'} {state[action.piece].name}"


class Retreat(ResultVerb):
    id = RETREAT
    forms = (Form.DRAG,)
    rethought_until = "reply"
    unseen = Leeway(
        "retreat.assumed",
        "The retreat and the move after it were one drag. I take the first to be: {}.",
        price=20,
    )
    unseen_before = (Movement.id,)

    def answers(self, state: State, seen: Action, battle: Battle, party: Party) -> bool:
        to, id_ = seen.place, seen.piece
        if not (is_on_map(to) and self.is_live(state, battle, party)):
            return False
        if party.side == battle.attackers.side and (to == battle.target or not party.retreat):
            return False
        if battle.faulted and (party.has_moved(id_) or battle.moment != state.moment):
            start = party.units[id_].place
            return bool(start and start.hex and to.hex and start.hex.distance(to.hex) <= party.retreat)
        return not party.has_moved(id_) and (bool(party.retreat) or battle.moment == state.moment)

    def objection(self, state: State, battle: Battle, party: Party, unit: Piece) -> Finding | None:
        if not (party.retreat and unit.place):
            return None
        return self.battles.paths.objection(state, party.units[unit.id], unit.place, battle, party)

    def offers(self, state: State) -> Iterator[Action]:
        for battle, party, unit in self.owing(state):
            yield from self._ways(state, battle, party, unit)

    def guesses(self, state: State) -> Iterator[Action]:
        for battle in state[BATTLES]:
            for party in (party for party in battle.parties if self.battles.owes(state, battle, party)):
                for id_ in party.units if state.is_for("movement", party.side) else ():
                    yield from self._ways(state, battle, party, state[id_])

    def _ways(self, state: State, battle: Battle, party: Party, unit: Piece) -> Iterator[Action]:
        if party.retreat and unit.on_map and not party.has_moved(unit.id):
            ways = self.battles.paths.ways_out(state, party.units[unit.id], battle, party)
            actions = (self.action(unit, place=place) for place in ways)
            yield from (action for action in actions if self.fits(state, action))

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        for battle, party in (
            self.battles.concerning(state, action.piece) if action.verb == Movement.id else ()
        ):
            unit, found = state[action.piece], self.battles.outcome(state, battle, party)
            stayed = party.retreat and not party.has_moved(unit.id) and party.units[unit.id] in found.units
            if stayed and self.battles.owes(state, battle, party):
                called = battle.called(state.world.title)
                message = f"After {called}, {unit.name} moved off when its player had to {found.words}."
                yield illegal("result.not-carried-out", message, pieces=(unit,), places=(battle.target,))


class Advance(ResultVerb):
    id = ADVANCE
    forms = (Form.DRAG,)
    faults: ClassVar[Sequence[str]] = ("advance.not-allowed", "advance.wrong-hex")
    rethought_until = "phase"

    def answers(self, state: State, seen: Action, battle: Battle, party: Party) -> bool:
        to, id_ = seen.place, seen.piece
        if party.side != battle.attackers.side or not is_on_map(to):
            return False
        if battle.is_closed:
            unopposed = not (state.position.units_at(to, battle.defenders.side) or id_ in state[JOURNEYS])
            return (
                to == battle.target
                and unopposed
                and state[id_] in self.battles.able_to_advance(state, battle)
            )
        if to == battle.target:
            return not party.has_moved(id_) or battle.faulted
        return battle.moment == state.moment and not party.retreat

    def forbidden(self, state: State, battle: Battle, unit: Piece) -> Finding | None:
        """Why a unit may not have advanced to where it is."""
        title = state.world.title
        route = tuple(filter(None, (battle.attackers.units[unit.id].place, unit.place)))
        if unit.place != battle.target:
            code, why = "advance.wrong-hex", "an advance enters the defender's hex and no other"
        elif self.battles.movement.is_immobile(unit):
            code, why = "advance.not-allowed", "it cannot move"
        elif battle.result.advance == "no":
            code, why = "advance.not-allowed", "that result allows no advance"
        elif not self.battles.may_advance(state, battle):
            code, why = "advance.not-allowed", "the defender did not retreat"
        else:
            return None
        return illegal(
            code,
            f"{unit.name} went from {title(route[0])} to {title(route[-1])} after {battle.called(title)}, but {why}.",
            pieces=(unit,),
            places=route[-1:],
            route=route,
            reconstructed=battle.reconstructed and code == "advance.not-allowed",
            cause=Cause((ADVANCE,), (unit.id,)) if state[unit.id].place == unit.place else None,
        )

    def objection(self, state: State, battle: Battle, party: Party, unit: Piece) -> Finding | None:
        if finding := self.forbidden(state, battle, unit):
            return finding
        if battle.is_closed:
            called, about = battle.called(state.world.title), (battle.target,)
            late = f"{unit.name} advances after {called}. Play had gone on before it could."
            instead = note("advance.late", late, pieces=(unit,), places=about)
            message = (
                f"{unit.name} advanced after {called} only in {state.phase.name}, when play had gone on."
            )
            return illegal(
                "move.wrong-phase", message, pieces=(unit,), places=about, absence=no_chance(battle, instead)
            )
        return self.after_another_attack(state, battle, unit) if battle.overtaken else None

    def after_another_attack(self, state: State, battle: Battle, unit: Piece) -> Finding:
        return note(
            "advance.late",
            f"{unit.name} advances only after a later attack.",
            pieces=(unit,),
            places=(battle.target,),
        )

    def chances_to_advance(self, state: State) -> Iterator[tuple[Battle, list[Piece]]]:
        for battle in state[BATTLES]:
            if not (battle.overtaken or battle.declined) and (
                units := self.battles.able_to_advance(state, battle)
            ):
                yield battle, units

    def offers(self, state: State) -> Iterator[Action]:
        for battle, units in self.chances_to_advance(state):
            for unit in units:
                if not battle.advanced() or self.book[Stacking].has_room(state, unit, battle.target):
                    yield self.action(unit, place=battle.target)


class Stay(Verb):
    """The attacker lets his chance to advance go by."""

    id = STAY

    def offers(self, state: State) -> Iterator[Action]:
        return (
            Action(self.id, place=battle.target) for battle, _ in self.book[Advance].chances_to_advance(state)
        )

    def _battle(self, state: State, target: Place | None) -> Battle:
        return next(battle for battle in state[BATTLES][::-1] if battle.target == target)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        battle = self._battle(state, action.place)
        if battle.result.advance == "must" and not battle.advanced():
            yield silent("The result calls for an advance.")

    def perform(self, state: State, action: Action) -> None:
        battle = self._battle(state, action.place)
        self.book[Battles].update(state, battle, replace(battle, declined=True))

    def side_of(self, state: State, action: Action) -> str:
        return self._battle(state, action.place).attackers.side

    def words(self, state: State, action: Action) -> str:
        return f"advance no more units into {state.world.title(self._battle(state, action.place).target)}"
