"""Results that are being carried out: what each side still owes, and when that is overdue.

A result stays open across phases, because a player by email often leaves a retreat for the opponent.
It is overdue only when the next movement phase ends.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import (
    Absence,
    Cause,
    Finding,
    Owed,
    ids,
    illegal,
    legal,
    listed,
    names,
    note,
    places_of,
    silent,
)
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Rule, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.rules import exchanges
from adjudicator.rules.advances import AdvancePaths
from adjudicator.rules.attacks import COMBAT_ROLL
from adjudicator.rules.battle import Battle, Party, farthest
from adjudicator.rules.bombardment import Guns
from adjudicator.rules.fights import PLANS, shown_attacking
from adjudicator.rules.leaders import is_leader, troops
from adjudicator.rules.losses import Fate, Outcome, Standing, with_leaders
from adjudicator.rules.movement import Movement
from adjudicator.rules.overruns import Overruns
from adjudicator.rules.reckoning import combat_rules
from adjudicator.rules.retreats import RetreatPaths
from adjudicator.rules.zoc import NO_FRONT, Zones
from wargame.combat import duties
from wargame.places import Place
from wargame.rules import Result

BATTLES = Fact[tuple[Battle, ...]](
    (), about=lambda each: (each.target, *each.attackers.units, *each.defenders.units)
)
LOSE, RETREAT, ADVANCE, STAY = "lose", "retreat", "advance", "stay"
DISPLACE, DISRUPT = "displace", "disrupt"


class Battles(Rule):
    faults: ClassVar[Sequence[str]] = ("result.wrong", "result.not-carried-out", "advance.not-made")

    def prepare(self) -> None:
        self.paths, self.movement = self.book[RetreatPaths], self.book[Movement]
        self._verbs = tuple(id_ for id_ in (LOSE, RETREAT, DISPLACE, DISRUPT) if id_ in self.book.verbs)
        self._live: tuple[tuple[Battle, ...], list[Battle]] = (), []
        """The battles that were last asked about, and the live ones among them."""

    # Where a battle stands. Games change these.

    def fates(self, state: State, battle: Battle, party: Party) -> list[Fate]:
        forward, disruption = {unit.id for unit in battle.advanced()}, combat_rules(self.game).disruption
        marker, again = (disruption.marker, disruption.again) if disruption else ("", "nothing")
        return [
            Fate(
                unit,
                lost=unit.steps - (now.steps if now.on_map else 0),
                retreated=now.on_map and party.has_moved(id_) and id_ not in forward,
                trapped=id_ in party.trapped,
                stands=id_ in party.standing,
                given=exchanges.given(self.game, battle, party, id_),
                toll=party.tolls.get(id_, 0),
                was_disrupted=marker in unit.marks,
                is_disrupted=marker in now.marks,
                again={"nothing": 0, "reduce": 1, "eliminate": unit.steps}[again],
            )
            for id_, unit in party.units.items()
            for now in [party.now[id_]]
        ]

    def may_retreat(self, effects: str) -> bool:
        return bool(farthest(effects))

    def _known_fates(self, state: State, battle: Battle, party: Party) -> list[Fate]:
        if party.side not in battle.fates:
            battle.fates[party.side] = self.fates(state, battle, party)
        return battle.fates[party.side]

    def outcome(self, state: State, battle: Battle, party: Party) -> Outcome:
        if known := battle.outcomes.get(party.side):
            return known
        if party.excused or (not party.effects and party.now is party.units):
            return battle.outcomes.setdefault(party.side, Outcome(Standing.DONE))
        fates = self._known_fates(state, battle, party)
        leaders: list[Fate] = []
        if combat_rules(self.game).leaders:
            fighters = ids(troops(state, list(party.units.values())))
            leaders = [fate for fate in fates if fate.unit.id not in fighters]
            fates = [fate for fate in fates if fate.unit.id in fighters]
        found = with_leaders(party.effects, fates, leaders, exchanges.due(self.game, battle, party))
        if party.pushing and found.standing is not Standing.WRONG:
            full = listed(map(state.world.title, places_of(party.pushing)))
            found = Outcome(Standing.OWED, f"displace a unit from {full}", party.pushing)
        return battle.outcomes.setdefault(party.side, found)

    def emptied(self, state: State, battle: Battle) -> list[Place]:
        """The loser's hexes that the result, and his choices so far, may leave open to an advance."""
        losers = battle.losers
        if battle.advance == "no":
            return []
        if losers.excused or self.outcome(state, battle, losers).standing is not Standing.DONE:
            hexes = list(losers.hexes)
        else:
            hexes, every = [], self._known_fates(state, battle, losers)
            for place in losers.hexes:
                fates = [fate for fate in every if fate.unit.place == place]
                # A trapped unit that lost more than the other choice would cost it chose to retreat.
                chose_retreat = any(
                    fate.retreated or fate.toll or (fate.trapped and fate.lost > 1) for fate in fates
                )
                if all(fate.dead or fate.retreated for fate in fates) and (
                    chose_retreat or battle.advance != "after-retreat"
                ):
                    hexes.append(place)
        if losers is battle.defenders:
            return hexes
        # Units that took no part may stand with the attackers.
        units_at = state.position.units_at
        return [place for place in hexes if all(u.id in losers.units for u in units_at(place, losers.side))]

    def may_advance(self, state: State, battle: Battle) -> bool:
        return bool(self.emptied(state, battle))

    def advance_ways(self, state: State, battle: Battle, unit: Piece) -> dict[Place, tuple[Place, ...]]:
        """Where a victor may advance to, each with a route."""

        def work_out() -> tuple[Battle, dict[Place, tuple[Place, ...]]]:
            emptied, paths = self.emptied(state, battle), self.book[AdvancePaths]
            # The battle is kept, so that no other can come to have its id.
            return battle, paths.ways(state, battle, battle.victors.units[unit.id], emptied)

        return state.remember(("advances", id(battle), unit.id), work_out)[1]

    def never_advances(self, state: State, unit: Piece) -> bool:
        picked = state.position.picks(combat_rules(self.game).advance.by, unit)
        return not picked or self.movement.is_immobile(unit)

    def owes(self, state: State, battle: Battle, party: Party) -> bool:
        return not battle.faulted and self.outcome(state, battle, party).standing is Standing.OWED

    def is_done(self, state: State, battle: Battle) -> bool:
        return not (self.owes(state, battle, battle.attackers) or self.owes(state, battle, battle.defenders))

    def live(self, state: State) -> Sequence[Battle]:
        """Those in which something is owed, or an advance may be to come. Most soon are neither."""
        battles, (seen, live) = state[BATTLES], self._live
        if battles is not seen:
            settled = {*map(id, seen)} - {*map(id, live)}
            live = [each for each in battles if id(each) not in settled and self._is_live(state, each)]
            self._live = battles, live
        return live

    def _is_live(self, state: State, battle: Battle) -> bool:
        """Goes by nothing but the battle."""
        if not self.is_done(state, battle):
            return True
        if battle.faulted or ((battle.declined or battle.overtaken) and battle.advance != "must"):
            return False
        return battle.losers is not battle.defenders or self.may_advance(state, battle)

    def owing(self, state: State) -> list[tuple[Battle, Party]]:
        """The oldest battle first, and in each the defender first."""

        def work_out() -> list[tuple[Battle, Party]]:
            return [
                (battle, party)
                for battle in self.live(state)
                for party in (battle.defenders, battle.attackers)
                if self.owes(state, battle, party)
            ]

        return state.remember("owing", work_out) if self.live(state) else []

    def able_to_advance(self, state: State, battle: Battle) -> list[Piece]:
        """The victors that could advance now."""
        party, limit = battle.victors, combat_rules(self.game).advance.limit
        if battle.faulted or battle.advance == "no" or not self.is_done(state, battle):
            return []
        if not self.may_advance(state, battle) or (limit and len(battle.advanced()) >= limit):
            return []
        units = (
            state[id_]
            for id_, unit in party.units.items()
            if state[id_].place == unit.place == party.now[id_].place
        )
        return [u for u in units if not self.never_advances(state, u) and self.advance_ways(state, battle, u)]

    def wrong_in(self, state: State, battle: Battle) -> Finding | None:
        """What has been done that the result does not call for."""
        for party in battle.parties:
            if (found := self.outcome(state, battle, party)).standing is Standing.WRONG:
                return illegal(
                    "result.wrong",
                    f"After {battle.called(state.world.title)}, {found.words}.{battle.odds}",
                    pieces=found.units,
                    places=tuple(dict.fromkeys((battle.target, *places_of(found.units)))),
                    reconstructed=battle.reconstructed,
                    subject=_subject(battle),
                )
        return None

    # Keeping them.

    def open(
        self,
        state: State,
        target: Place,
        code: str,
        result: Result,
        attackers: Sequence[Piece],
        defenders: Sequence[Piece],
        reconstructed: bool = False,
        faulted: bool = False,
        odds: str = "",
    ) -> None:
        guns, sides = Guns.of(self.book), [state.position.side(units[0]) for units in (attackers, defenders)]
        spared = guns.rules and not guns.rules.suffers
        struck = [u for u in attackers if not (spared and guns.stands_off(state, u, places_of(defenders)))]
        struck += self._leaders_with(state, struck, target) if combat_rules(self.game).leaders else []
        worth = exchanges.worth(state, result, attackers, defenders, target)
        # The odds would tell a face-down unit's strength, and not only in a report: the Play tab quotes faults too.
        is_masked = any(state[id_].hidden and state[id_].on_map for id_ in state.position.face_down)
        battle = Battle(
            target,
            code,
            result,
            replace(self.party(state, sides[0], struck, result.attacker), worth=worth),
            replace(self.party(state, sides[1], defenders, result.defender), worth=worth),
            state.moment,
            reconstructed,
            faulted,
            overrun=Overruns.of(self.book).are_made(state),
            odds=f" The odds: {odds}." if odds and not is_masked else "",
        )
        paths = self.book[AdvancePaths]
        victors = battle.victors.units.values() if battle.advance != "no" else ()
        if any(paths.length(state, battle, unit) > 1 or paths.follows(state, unit) for unit in victors):
            battle = replace(battle, far_advances=True)
        earlier = []
        for each in state[BATTLES]:
            # Which of two rolls for one hex the players carry out is no second fault.
            twice = faulted and (each.target, each.moment) == (target, state.moment)
            emptied = not each.overtaken and self.able_to_advance(state, each)
            passed = each.passed_over("attack") if emptied else each
            earlier.append(replace(passed, faulted=True) if twice else passed)
        state[BATTLES] = (*earlier, self.with_traps(state, battle))

    def _leaders_with(self, state: State, attackers: Sequence[Piece], target: Place) -> list[Piece]:
        """Those who were named in the attack, or whose whole stack makes it."""
        named, found = state[PLANS][target].pieces, []
        for place in places_of(attackers):
            others = [u for u in state.position.units_at(place) if u not in attackers]
            leaders = [unit for unit in others if is_leader(state, unit)]
            found += [leader for leader in leaders if leaders == others or leader.id in named]
        return found

    def party(self, state: State, side: str, units: Sequence[Piece], effects: str) -> Party:
        by_id = {unit.id: unit for unit in units}
        if not self.may_retreat(effects):
            return Party(side, effects, by_id, by_id, NO_FRONT, state.moment)
        owing = (
            self.outcome(state, battle, party).units
            for battle, party in self.owing(state)
            if party.side != side
        )
        leaving = frozenset(unit.id for units in owing for unit in units)
        standing = frozenset(unit.id for unit in units if self.paths.stands(state, unit))
        front = self.book[Zones].front(state, side)
        return Party(side, effects, by_id, by_id, front, state.moment, standing=standing, leaving=leaving)

    def with_traps(self, state: State, battle: Battle) -> Battle:
        """Others' retreats may take the last room, so this is asked again after each."""
        for party in battle.parties:
            if not party.retreat:
                continue
            units = [
                unit
                for id_, unit in party.units.items()
                if id_ not in party.trapped and not party.has_moved(id_)
            ]
            if trapped := {unit.id for unit in units if self.paths.is_trapped(state, unit, battle, party)}:
                battle = battle.with_party(replace(party, trapped=party.trapped | trapped))
        return battle

    def call_off(self, state: State, target: Place) -> None:
        """Nothing more is owed for this phase's attack on a hex."""
        state[BATTLES] = tuple(b for b in state[BATTLES] if (b.target, b.moment) != (target, state.moment))

    def concerning(self, state: State, piece: str) -> list[tuple[Battle, Party]]:
        """The latest first, but a unit that retreated into a second attack must meet the first one first."""
        found = [(battle, party) for battle in state[BATTLES][::-1] if (party := battle.party_of(piece))]

        def is_owing(pair: tuple[Battle, Party]) -> bool:
            return self.owes(state, *pair) and any(
                unit.id == piece for unit in self.outcome(state, *pair).units
            )

        return sorted(found, key=is_owing, reverse=True) if found[1:] else found

    def update(self, state: State, old: Battle, new: Battle) -> None:
        state[BATTLES] = tuple(new if each is old else each for each in state[BATTLES])

    def with_unit(self, state: State, battle: Battle, unit: Piece) -> Battle:
        """The same for judging a deed and for doing it, so that its outcome is worked out once."""
        # The battle is kept, so that no other can come to have its id.
        return state.remember(("with unit", id(battle), unit), lambda: (battle, battle.with_unit(unit)))[1]

    def carry_out(self, state: State, battle: Battle, unit: Piece) -> None:
        """A unit takes a loss, retreats or advances."""
        done, party = battle, battle.party_of(unit.id)
        assert party
        retreats = party.retreat and unit.on_map and unit.place != party.now[unit.id].place
        if retreats and not (
            state.at_fault or (party is battle.victors and battle.is_forward(unit.id, unit.place))
        ):
            after = self.paths.after_retreat(state, unit, battle, party)
            done = battle if after is party else battle.with_party(after)
        done = self.with_unit(state, done, unit)
        done = replace(done, faulted=True) if state.at_fault else done
        state.put(unit)
        self.update(state, battle, done)
        if unit.id in battle.attackers.units:
            shown_attacking(state, unit.id, battle.defenders.units.keys())
        state[BATTLES] = tuple(
            each if each.is_closed else self.with_traps(state, each) for each in state[BATTLES]
        )
        self.report(state, done, unit)

    def report(self, state: State, done: Battle, unit: Piece, is_late: bool = False) -> None:
        """If what this unit has just done was the last that the result calls for. A late report stands at the roll."""
        if done.faulted or not self.is_done(state, done):
            return
        title, defenders = state.world.title, done.defenders
        changed = tuple(
            now for party in done.parties for id_, now in party.now.items() if now != party.units[id_]
        )
        message = f"{done.called(title)} is carried out: {'; '.join(done.deeds(title))}."
        account = legal("result.carried-out", message, pieces=changed, places=(done.target,))
        state.say(replace(account, subject=_subject(done), cause=_roll(done) if is_late else None))
        chose = len(duties(defenders.effects)) > 1 or (
            combat_rules(self.game).retreat.chosen_by == "owner"
            and any(fate.retreated for fate in self._known_fates(state, done, defenders))
        )
        if chose and unit.id in defenders.units:
            units, whose = tuple(defenders.units.values()), self.game.sides[defenders.side].name
            message = f"The choices for {names(units)} were made in the attacker's log"
            message += f"; they are the {whose} player's to accept."
            remark = note(
                "result.chosen-for",
                message,
                pieces=units,
                places=(done.target,),
                subject=("chosen", *_subject(done)),
            )
            state.say(silent(absence=Absence(defenders.side, _roll(done), remark)))

    # Following the game.

    @only_with(BATTLES)
    def after(self, state: State, action: Action) -> None:
        if action.verb != self.movement.id:
            return
        if any(each.code == "result.not-carried-out" for each in state.objections):
            # The unit has moved off, and its result has had its one ruling.
            for battle, _ in self.concerning(state, action.piece)[:1]:
                self.update(state, battle, replace(battle, faulted=True))
        if any(not battle.is_closed for battle in state[BATTLES]):
            state[BATTLES] = tuple(
                battle.passed_over("move") if not battle.is_closed and self.is_done(state, battle) else battle
                for battle in state[BATTLES]
            )

    def corrected(self, state: State, piece: Piece) -> None:
        for battle, party in self.concerning(state, piece.id):
            self.update(state, battle, battle.with_party(replace(party, excused=True)).with_unit(piece))

    def is_overdue(self, state: State, battle: Battle) -> bool:
        """Whether it would be, were this phase to end."""
        if battle.overtaken == "turn" or not ("movement" in state.phase.does or state.is_last_phase):
            return False
        return battle.moment != state.moment or self.is_done(state, battle)

    def unfinished(self, state: State) -> Iterator[Finding]:
        for battle in (battle for battle in state[BATTLES] if self.is_overdue(state, battle)):
            undone = [
                f"the {self.game.sides[duty.side].name} player had to {duty.what}, and did not"
                for duty in self._duties(state, battle)
                if not duty.optional
            ]
            if not undone:
                continue
            called = battle.called(state.world.title)
            message = f"After {called}, {'; '.join(undone)}."
            places, stand_in = (battle.target,), battle.reconstructed
            if not self.is_done(state, battle):
                units = tuple(
                    unit for party in battle.parties for unit in self.outcome(state, battle, party).units
                )
                code, absence, message = "result.not-carried-out", None, message + battle.odds
            else:
                units, code = tuple(self.able_to_advance(state, battle)), "advance.not-made"
                passed = f"Play went on before the victor could make the advance that {called} calls for."
                absence = no_chance(battle, note("advance.passed-over", passed, pieces=units, places=places))
            yield illegal(
                code,
                message,
                pieces=units,
                places=places,
                reconstructed=stand_in,
                cause=_roll(battle),
                absence=absence,
            )

    def end_phase(self, state: State) -> None:
        kept = []
        for battle in state[BATTLES]:
            if self.is_overdue(state, battle):
                # By email the attacker may be yet to see that the hex is empty.
                if self.able_to_advance(state, battle):
                    kept.append(battle.passed_over("turn", declined=True))
            elif battle.overtaken != "turn" or "movement" not in state.phase.does:
                declines = not battle.declined and self.able_to_advance(state, battle)
                kept.append(battle.passed_over(declined=True) if declines else battle)
        state[BATTLES] = tuple(kept)

    def _duties(self, state: State, battle: Battle) -> Iterator[Owed]:
        where = (battle.target,)
        for party in battle.parties[::-1]:
            if self.owes(state, battle, party):
                what = self.outcome(state, battle, party).words
                only_moves = what.startswith(("retreat", "displace")) and ", or " not in what
                for_him = only_moves and combat_rules(self.game).retreat.chosen_by == "enemy"
                yield Owed((battle.other(party) if for_him else party).side, what, where, self._verbs)
        must = battle.advance == "must" and not battle.advanced()
        if (must or not (battle.declined or battle.overtaken)) and self.able_to_advance(state, battle):
            into = listed(map(state.world.title, self.emptied(state, battle)), "or")
            what, side = (
                f"advance {'more units ' if battle.advanced() else ''}into {into}",
                battle.victors.side,
            )
            yield (
                Owed(side, what, where, (ADVANCE,))
                if must
                else Owed(side, f"{what}, or decline to", where, (ADVANCE, STAY), True)
            )

    @only_with(BATTLES)
    def owed(self, state: State) -> Iterator[Owed]:
        for battle in self.live(state):
            for duty in self._duties(state, battle) if battle.overtaken != "turn" else ():
                what = f"{duty.what}, after {battle.called(state.world.title)}"
                yield Owed(duty.side, what, duty.places, duty.verbs, duty.optional)


def no_chance(battle: Battle, instead: Finding) -> Absence:
    """For a victor who has not had the table since the loser left the hex."""
    return Absence(
        battle.victors.side, Cause((LOSE, RETREAT), tuple(battle.losers.units)), instead, (ADVANCE, LOSE)
    )


def _roll(battle: Battle) -> Cause:
    return Cause((COMBAT_ROLL,), place=battle.target, moment=battle.moment)


def _subject(battle: Battle) -> tuple[object, ...]:
    return "battle", battle.moment, battle.target, tuple(battle.attackers.units)
