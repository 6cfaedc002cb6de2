"""Carrying out a combat result: losses, retreats and advances, in any order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Absence, Cause, Finding, illegal, listed, note, silent
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Leeway, Passage, Verb, only_when_owed, only_with
from adjudicator.engine.state import State
from adjudicator.rules.advances import AdvancePaths
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.battles import ADVANCE, BATTLES, LOSE, RETREAT, STAY, Battles, no_chance
from adjudicator.rules.leaders import is_leader
from adjudicator.rules.movement import Movement
from adjudicator.rules.reckoning import combat_rules
from adjudicator.rules.stacking import Stacking
from adjudicator.rules.travel import JOURNEYS
from wargame.combat import duties
from wargame.game import Game
from wargame.places import Place
from wargame.wording import counted


class ResultVerb(Verb):
    """Something that one unit does about a result."""

    routine = True

    def prepare(self) -> None:
        self.battles = self.book[Battles]

    def answers(self, state: State, seen: Action, battle: Battle, party: Party) -> bool:
        """Whether this, rightly or wrongly, could be meant for that battle."""
        raise NotImplementedError

    def battle_for(self, state: State, action: Action) -> tuple[Battle, Party] | None:
        def work_out() -> tuple[Battle, Party] | None:
            unit = state[action.piece]
            for battle, party in self.battles.concerning(state, unit.id) if unit.on_map else ():
                if self.answers(state, action, battle, party):
                    return battle, party
            return None

        return state.remember((self.id, action), work_out)

    def fits(self, state: State, seen: Action) -> bool:
        return bool(state[BATTLES]) and self.battle_for(state, seen) is not None

    def changed(self, state: State, action: Action) -> tuple[Battle, Party, Piece]:
        """The battle, the unit's party, and the unit as it would be."""
        pair, unit = self.battle_for(state, action), state[action.piece]
        assert pair
        return *pair, unit.flipped() if action.form is Form.FLIP else unit.moved(action.place)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if self.battle_for(state, action) is None:
            yield silent("No result calls for that.")  # The unit has left the map since it fought.
            return
        battle, party, unit = self.changed(state, action)
        if not (battle.faulted or party.excused):
            after = self.battles.with_unit(state, battle, unit)
            finding = self.objection(state, battle, party, unit) or self.battles.wrong_in(state, after)
            # An attacker may have advanced before the defender chose not to leave.
            for each in battle.advanced():
                finding = finding or self.book[Advance].forbidden(state, after, each)
            if finding:
                yield finding

    def objection(self, state: State, battle: Battle, party: Party, unit: Piece) -> Finding | None:
        return None

    def perform(self, state: State, action: Action) -> None:
        (battle, _, unit), before = self.changed(state, action), state[action.piece]
        self.battles.carry_out(state, battle, unit)
        if unit.place and unit.on_map and unit.place != before.place:
            kind = "" if state.at_fault else self.id
            passage = Passage(unit, unit.place, kind=kind, faulted=state.at_fault, start=before.place)
            state.pass_through(self.with_route(state, battle, passage))

    def with_route(self, state: State, battle: Battle, passage: Passage) -> Passage:
        return passage

    def is_live(self, state: State, battle: Battle, party: Party) -> bool:
        """Whether the party is still busy with it. In the phase of the roll it may do too much."""
        if self.battles.owes(state, battle, party):
            return True
        return not battle.is_closed and (battle.moment == state.moment or battle.faulted)

    def owing(self, state: State) -> Iterator[tuple[Battle, Party, Piece]]:
        """The units of the first party that owes anything."""
        for battle, party in self.battles.owing(state)[:1]:
            # A leader's fate is settled by that of his troops, so he comes last.
            due = self.battles.outcome(state, battle, party).units
            for id_, unit in () if party.pushing else party.units.items():
                if state[id_].on_map and (unit in due or not is_leader(state, unit)):
                    yield battle, party, state[id_]


class Loss(ResultVerb):
    id = LOSE
    forms = (Form.DRAG, Form.FLIP)
    rethought_until = "phase"

    def answers(self, state: State, seen: Action, battle: Battle, party: Party) -> bool:
        is_loss = state[seen.piece].steps > 1 if seen.form is Form.FLIP else not is_on_map(seen.place)
        return is_loss and self.is_live(state, battle, party)

    @only_when_owed
    def offers(self, state: State) -> Iterator[Action]:
        for _, party, unit in self.owing(state):
            exchange = combat_rules(self.game).exchange
            losses = ("reduce", "lose", *["exchange"] * (exchange.flips or exchange.measure == "steps"))
            yield self.action(unit, place=state.position.dead_pile(unit))
            in_steps = party.tolls.get(unit.id) or any(
                duty.loss in losses or duty.disrupt for duty in duties(party.effects)
            )
            if unit.steps > 1 and (in_steps or unit.id in party.standing):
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
        price=slips.VERY_RARE,
    )
    unseen_before = (Movement.id,)

    def answers(self, state: State, seen: Action, battle: Battle, party: Party) -> bool:
        to, id_ = seen.place, seen.piece
        if not (is_on_map(to) and self.is_live(state, battle, party)):
            return False
        if party is battle.victors and battle.is_forward(id_, to):
            return False
        if battle.faulted and (party.has_moved(id_) or battle.moment != state.moment):
            start = party.units[id_].place
            return bool(start and start.hex and to.hex and start.hex.distance(to.hex) <= party.retreat)
        return not party.has_moved(id_) and (bool(party.retreat) or battle.moment == state.moment)

    def objection(self, state: State, battle: Battle, party: Party, unit: Piece) -> Finding | None:
        if not (party.retreat and unit.place):
            return None
        return self.battles.paths.objection(state, party.units[unit.id], unit.place, battle, party)

    @only_when_owed
    def offers(self, state: State) -> Iterator[Action]:
        for battle, party, unit in self.owing(state):
            yield from self._ways(state, battle, party, unit)

    def guesses(self, state: State) -> Iterator[Action]:
        for battle in state[BATTLES]:
            for party in (party for party in battle.parties if self.battles.owes(state, battle, party)):
                for id_ in party.units if state.is_for("movement", party.side) else ():
                    yield from self._ways(state, battle, party, state[id_])

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        """A player may retreat the other's unit for him, but does not go on to move it."""
        guesses = super().guesses_from(state, hints)
        return (guess for guess in guesses if hints.sign.by in ("", self.side_of(state, guess)))

    def stops_short(self, state: State, drag: Action) -> bool:
        """Whether a drag ends nearer to where the unit fought than its retreat must."""
        owing = (p for b, p in self.battles.concerning(state, drag.piece) if self.battles.owes(state, b, p))
        if not ((party := next(owing, None)) and drag.place and drag.place.hex):
            return False
        start = party.units[drag.piece].place
        return bool(start and start.hex and 0 < start.hex.distance(drag.place.hex) < party.retreat)

    def doubts(self, state: State, guess: Action, hints: Hints) -> Iterator[Finding]:
        if hints.sign.piece == guess.piece and self.stops_short(state, hints.sign):
            yield silent("the drag may as well be a retreat that is too short", unlikely=slips.TIE_BREAK)

    def _ways(self, state: State, battle: Battle, party: Party, unit: Piece) -> Iterator[Action]:
        if party.retreat and unit.on_map and not party.has_moved(unit.id):
            ways = self.battles.paths.ways_out(state, party.units[unit.id], battle, party)
            actions = (Action(self.id, Form.DRAG, (unit.id,), place) for place in ways)
            yield from (action for action in actions if self.fits(state, action))

    @only_with(BATTLES)
    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        for battle, party in (
            self.battles.concerning(state, action.piece) if action.verb == Movement.id else ()
        ):
            unit, found = state[action.piece], self.battles.outcome(state, battle, party)
            must_go = party.retreat or all(duty.wipes_out for duty in duties(party.effects))
            stayed = must_go and not party.has_moved(unit.id) and party.units[unit.id] in found.units
            if stayed and self.battles.owes(state, battle, party):
                called = battle.called(state.world.title)
                message = f"After {called}, {unit.name} moved off when its player had to {found.words}."
                yield illegal("result.not-carried-out", message, pieces=(unit,), places=(battle.target,))


class Advance(ResultVerb):
    id = ADVANCE
    forms = (Form.DRAG,)
    faults: ClassVar[Sequence[str]] = ("advance.not-allowed", "advance.wrong-hex")
    rethought_until = "phase"

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return not AdvanceAtOnce.is_used_by(game)

    def answers(self, state: State, seen: Action, battle: Battle, party: Party) -> bool:
        to, id_ = seen.place, seen.piece
        if party is not battle.victors or battle.overrun or not is_on_map(to):
            return False
        if battle.is_closed:
            unopposed = not (state.position.units_at(to, battle.losers.side) or id_ in state[JOURNEYS])
            return (
                to in battle.losers.hexes
                and unopposed
                and state[id_] in self.battles.able_to_advance(state, battle)
            )
        if to in battle.losers.hexes:
            return not party.has_moved(id_) or battle.faulted
        if battle.moment == state.moment:
            return battle.is_forward(id_, to)
        # In a later phase, only a drag that could be an advance is taken for one.
        unmoved = id_ not in state[JOURNEYS] and party.now[id_].place == state[id_].place
        return battle.far_advances and unmoved and to in self.battles.advance_ways(state, battle, state[id_])

    def with_route(self, state: State, battle: Battle, passage: Passage) -> Passage:
        """An advance of several hexes takes what it goes through."""
        if not battle.far_advances or passage.faulted:
            return passage
        unit, emptied = battle.victors.units[passage.unit.id], self.battles.emptied(state, battle)
        ways = partial(self.book[AdvancePaths].ways, state, battle, unit, emptied)
        route = ways().get(passage.end, ())
        return replace(passage, route=route, can_avoid=lambda places: passage.end in ways(places))

    def forbidden(self, state: State, battle: Battle, unit: Piece) -> Finding | None:
        """Why a unit may not have advanced to where it is."""
        title, battles, limit = state.world.title, self.battles, combat_rules(self.game).advance.limit
        route = tuple(filter(None, (battle.victors.units[unit.id].place, unit.place)))
        loser = "defender" if battle.losers is battle.defenders else "attacker"
        code, others = "advance.not-allowed", [each for each in battle.advanced() if each.id != unit.id]
        if unit.place not in battle.losers.hexes and not battle.far_advances:
            code, why = "advance.wrong-hex", f"an advance enters the {loser}'s hex and no other"
        elif battles.movement.is_immobile(unit):
            why = "it cannot move"
        elif battles.never_advances(state, unit):
            why = "such a unit never advances"
        elif battle.advance == "no":
            why = "that result allows no advance"
        elif not battles.may_advance(state, battle):
            why = f"the {loser} did not {'retreat' if battle.losers is battle.defenders else 'leave the hex empty'}"
        elif not (ways := battles.advance_ways(state, battle, unit)):
            why = "no hex that it may enter was emptied"
        elif unit.place not in ways:
            code, why = (
                "advance.wrong-hex",
                f"it may advance only to {listed(sorted(map(title, ways)), 'or')}",
            )
        elif limit and len(others) >= limit:
            why = f"only {counted(limit, 'unit')} may advance"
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
        for battle in self.battles.live(state):
            if not (battle.overtaken or battle.declined) and (
                units := self.battles.able_to_advance(state, battle)
            ):
                yield battle, units

    @only_with(BATTLES)
    def offers(self, state: State) -> Iterator[Action]:
        for battle, units in self.chances_to_advance(state):
            for unit in units:
                for place in self.battles.advance_ways(state, battle, unit):
                    is_first = not battle.advanced() and place in battle.losers.hexes
                    if is_first or self.book[Stacking].has_room(state, unit, place):
                        yield self.action(unit, place=place)


class AdvanceAtOnce(Advance):
    """An advance is made at once, and not after seeing how the next attack goes."""

    faults = ("advance.late",)

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.combat and game.rules.combat.advance_at_once)

    def after_another_attack(self, state: State, battle: Battle, unit: Piece) -> Finding:
        message = (
            f"{unit.name} advanced after {battle.called(state.world.title)} only once a later attack had been rolled. "
            "The hex was empty before that, and an advance is made at once or not at all."
        )
        # The loser may have made that roll for him, to save an email.
        emptied = Cause((LOSE, RETREAT), tuple(battle.losers.units))
        absence = Absence(
            battle.victors.side, emptied, super().after_another_attack(state, battle, unit), (ADVANCE,)
        )
        return illegal("advance.late", message, pieces=(unit,), places=(battle.target,), absence=absence)


class Stay(Verb):
    """The victor lets his chance to advance go by."""

    id = STAY

    @only_with(BATTLES)
    def offers(self, state: State) -> Iterator[Action]:
        return (
            Action(self.id, place=battle.target) for battle, _ in self.book[Advance].chances_to_advance(state)
        )

    def _battle(self, state: State, target: Place | None) -> Battle:
        return next(battle for battle in state[BATTLES][::-1] if battle.target == target)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        battle = self._battle(state, action.place)
        if battle.advance == "must" and not battle.advanced():
            yield silent("The result calls for an advance.")

    def perform(self, state: State, action: Action) -> None:
        battle = self._battle(state, action.place)
        self.book[Battles].update(state, battle, battle.passed_over(declined=True))

    def side_of(self, state: State, action: Action) -> str:
        return self._battle(state, action.place).victors.side

    def words(self, state: State, action: Action) -> str:
        hexes = self._battle(state, action.place).losers.hexes
        return f"advance no more units into {listed(map(state.world.title, hexes), 'or')}"
