"""Where attackers may advance to [S9.9, 6.4]."""

from collections.abc import Iterator
from dataclasses import replace

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Cause, Finding, illegal, legal, note, places_of, unchecked
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Passage
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.combat.battles import FOLLOW, Aftermath
from adjudicator.games.next_war_poland.combat.cells import cell_of
from adjudicator.games.next_war_poland.combat.results import WarResult
from adjudicator.games.next_war_poland.movement.stacking import excess, limit_for
from adjudicator.games.next_war_poland.setting.campaign import stacking_points
from adjudicator.games.next_war_poland.setting.theatre import HIGH_GROUND, is_bridged, on_foot
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.battles import ADVANCE, BATTLES
from adjudicator.rules.fights import have_attacked
from adjudicator.rules.movement import Movement
from adjudicator.rules.results import Advance
from adjudicator.rules.travel import JOURNEYS
from wargame.places import Place
from wargame.values import spell


class AdvanceAfterCombat(WarResult, Advance):
    def answers(self, state: State, seen: Action, battle: Battle, party: Party) -> bool:
        unit, to = state[seen.piece], seen.place
        if battle.overtaken == "turn":
            # The defender may have played on through the attacker's whole move.
            return super().answers(state, seen, battle, party)
        if party.side != battle.attackers.side or not is_on_map(to) or battle.is_closed:
            return False
        if unit.steps > party.now[unit.id].steps:
            return False  # It has been rebuilt since, so its time to advance is long over.
        if battle.moment == state.moment and (to == battle.target or unit.id in have_attacked(state)):
            return True
        # In a later segment, or by a unit that is only supposed to have attacked, it must be a possible advance.
        if unit.id in state[JOURNEYS] or not self.battles.may_advance(state, battle):
            return False
        if party.now[unit.id].place != unit.place or (
            party.has_moved(unit.id) and unit.place != battle.target
        ):
            return False
        return to == battle.target or not (party.excused or self._second_hex(state, battle, unit, to))

    def forbidden(self, state: State, battle: Battle, unit: Piece) -> Finding | None:
        start, to = battle.attackers.units[unit.id].place, unit.place
        if to is None or start is None or to == start:
            return None
        stack = [unit, *(other for other in battle.advanced() if other.place == to and other.id != unit.id)]
        code = "advance.not-allowed"
        if not battle.target.hex:
            why = "there is no advance in a Land Area"
        elif not self.battles.may_advance(state, battle):
            why = "the defender still holds the hex"
        elif to != battle.target and (why := self._second_hex(state, battle, unit, to)):
            code = "advance.wrong-hex"
        elif to.hex and stack[1:] and excess(state, stack):
            most = spell(limit_for(state, stack))
            why = f"that makes {spell(stacking_points(stack))} stacking points, and {most} may advance"
        else:
            return None
        return illegal(
            code,
            f"{unit.name} went from {self.at(start)} to {self.at(to)} after {battle.called(self.at)}, but {why}.",
            pieces=(unit,),
            places=(to,),
            route=(start, to),
            reconstructed=battle.reconstructed and to == battle.target,
            cause=Cause((ADVANCE,), (unit.id,)) if state[unit.id].place == to else None,
        )

    def objection(self, state: State, battle: Battle, party: Party, unit: Piece) -> Finding | None:
        if finding := self.forbidden(state, battle, unit):
            return finding
        if (battle.overtaken or battle.declined) and party.has_moved(unit.id):
            message = (
                f"{unit.name} had made its advance after {battle.called(self.at)}, and goes a hex further when play "
                "has gone on. If that is a move and no second hex of its advance, the rules do not allow it."
            )
            return unchecked("advance.late", message, pieces=(unit,), places=(battle.target,))
        if battle.overtaken or battle.declined:
            message = f"{unit.name} advances after {battle.called(self.at)} only when play has gone on."
            return note("advance.late", message, pieces=(unit,), places=(battle.target,))
        return None

    def offers(self, state: State) -> Iterator[Action]:
        for battle in state[BATTLES]:
            if battle.is_closed or (battle.advanced() and (battle.overtaken or battle.declined)):
                continue
            for unit in self.battles.able_to_advance(state, battle):
                beyond = (*state.world.neighbours(battle.target), self.theatre.beyond.get(battle.target))
                further = (
                    p
                    for p in beyond
                    if p and p != unit.place and not self._second_hex(state, battle, unit, p)
                )
                yield from (self.action(unit, place=to) for to in (battle.target, *further))

    def could_answer(self, state: State, seen: Action, battle: Battle, party: Party) -> bool:
        return party.side == battle.attackers.side and seen.place == battle.target

    def carry_out(self, state: State, action: Action) -> None:
        battle, _, unit = self.changed(state, action)
        if unit.place != battle.target and battle.target.hex and not state.at_fault:
            state.pass_through(Passage(unit, battle.target))
        super().carry_out(state, action)

    def _second_hex(self, state: State, battle: Battle, unit: Piece, to: Place) -> str:
        """Why a unit may not go on beyond the defender's hex."""
        target, theatre, world = battle.target, self.theatre, state.world
        if to not in world.neighbours(target) and to != theatre.beyond.get(target):
            return "an advance ends in the defender's hex or next to it"
        if unit.id in cell_of(battle).marines:
            return "nobody goes a second hex after an assault from the sea"
        if on_foot(unit):
            return "only mechanised and motorised units go a second hex"
        if self.book[Weather].now(state) == "storm":
            return "nobody goes a second hex in a storm"
        control = self.book[Control]
        if any(theatre.is_built_up(each) and not control.is_ruined(state, each) for each in (target, to)):
            return "there is no second hex from or into a city, an Urban hex or an installation"
        if cell_of(battle).hexes < 2 and any(other.on_map for other in battle.defenders.now.values()):
            return "the defender retreated only one hex"
        rough = theatre.has(to, HIGH_GROUND) or self.is_river(state, target, to)
        blocked = to in battle.attackers.front.enemies and self.stack(state, to, battle.defenders.side)
        battles = [each.target for each in state[BATTLES] if each.moment == battle.moment]
        if (
            to in battle.attackers.front.enemies
            and target in battles
            and to in battles[battles.index(target) + 1 :]
        ):
            return f"the enemy still held that hex after the attack on {self.at(target)}"
        if blocked or to in self.campaign.closed_to(battle.attackers.side):
            return "that hex is not open to it"
        if not self.book[Movement].ground(state, unit).toll(target, to) or (
            rough and not is_bridged(world, target, to)
        ):
            return "that ground is crossed only by road"
        return ""


class Follow(WarVerb):
    """Artillery and the like go forward with the attackers that they are stacked with."""

    id = FOLLOW
    forms = (Form.DRAG,)
    rethought_until = "phase"

    def _ways(self, state: State) -> Iterator[tuple[Battle, Piece, Place]]:
        for battle in state[BATTLES]:
            if (
                cell_of(battle).followers
                and not battle.is_closed
                and self.book[Aftermath].may_advance(state, battle)
            ):
                starts = (*places_of(battle.attackers.units.values()), battle.target)
                for unit in (state[id_] for id_ in sorted(cell_of(battle).followers)):
                    if unit.place in starts and not state.is_for("movement", battle.attackers.side):
                        ends = dict.fromkeys((battle.target, *places_of(battle.advanced())))
                        yield from ((battle, unit, to) for to in ends if to != unit.place)

    def offers(self, state: State) -> Iterator[Action]:
        for battle, unit, to in self._ways(state):
            ahead = places_of(battle.advanced())
            in_time = battle.moment == state.moment and not (battle.overtaken or battle.declined)
            has_room = not excess(state, [unit, *self.stack(state, to, battle.attackers.side)])
            if in_time and has_room and to in ahead and unit.place not in (battle.target, *ahead):
                yield self.action(unit, place=to)

    def reconsidered(self, state: State, action: Action, objection: Finding) -> Finding:
        targets = {battle.target for battle in state[BATTLES] if battle.moment == state.moment}
        if objection.code != "move.wrong-phase" or action.place not in targets:
            return objection
        why = "Only the attackers advance, with any guns or headquarters that are stacked with them (S9.9)."
        return replace(objection, message=f"{objection.message} {why}")

    def fits(self, state: State, seen: Action) -> bool:
        return any((unit.id, to) == (seen.piece, seen.place) for _, unit, to in self._ways(state))

    def perform(self, state: State, action: Action) -> None:
        unit, to = state[action.piece], action.place
        assert to
        state.handle(action)
        message = f"{unit.name} advances to {self.at(to)} with its stack."
        state.say(legal("advance.followed", message, rule="S9.9", pieces=(unit,), places=(to,)))
        state.pass_through(Passage(unit, to, kind=ADVANCE, start=unit.place))
