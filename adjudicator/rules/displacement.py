"""A retreat that has nowhere else to go pushes a friend aside, who may push another.

Players make the moves in either order: the friend first, or the retreat first and the friend after it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, illegal, legal, listed
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Passage, Verb
from adjudicator.engine.state import State
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.battles import BATTLES, DISPLACE, Battles
from adjudicator.rules.stacking import ARRIVED
from wargame.game import Game
from wargame.places import Place


class Displace(Verb):
    id = DISPLACE
    forms = (Form.DRAG,)
    faults: ClassVar[Sequence[str]] = ("retreat.wrong-displacement",)
    routine = True
    rethought_until = "reply"

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        combat = game.rules.combat
        return bool(combat and combat.retreat.displace)

    def prepare(self) -> None:
        self.battles = self.book[Battles]

    def _owing(self, state: State) -> Iterator[tuple[Battle, Party]]:
        for battle in state[BATTLES]:
            yield from (
                (battle, p) for p in battle.parties if p.retreat and self.battles.owes(state, battle, p)
            )

    def _staying(self, state: State, party: Party) -> list[Piece]:
        return [unit for id_, unit in party.units.items() if state[id_].place == unit.place]

    def _in_the_way(self, state: State, battle: Battle, party: Party) -> dict[str, list[Place]]:
        """Each friend that a retreat needs to move, with where it may go."""
        paths, found = self.battles.paths, dict[str, list[Place]]()
        for front in paths.fronts(state, battle, party):
            pushes = [(pusher, pusher.place) for pusher in party.pushing if pusher.place]
            for unit in () if pushes else self._staying(state, party):
                pushes += [(unit, place) for place in paths.open_to(state, unit, party, front)]
            seen = set()
            while pushes:
                pusher, place = pushes.pop()
                for friend, ways in paths.pushes(state, pusher, place, party, front).items():
                    found[friend] = list(dict.fromkeys((*found.get(friend, ()), *ways)))
                    pushes += [(state[friend], way) for way in ways if (friend, way) not in seen]
                    seen |= {(friend, way) for way in ways}
        return found

    def _battle_for(self, state: State, unit: Piece) -> tuple[Battle, Party] | None:
        """The retreat that it is in the way of, or at least is near enough to have been."""
        near = None
        for battle, party in self._owing(state):
            if party.side != state.position.side(unit) or unit.id in (
                u.id for u in self._staying(state, party)
            ):
                continue
            if unit.id in self._in_the_way(state, battle, party):
                return battle, party
            ends = (
                self.battles.paths.ends(state, each, party.retreat, party.front.enemies)
                for each in self._staying(state, party)
            )
            if unit.id not in party.units and any(unit.place in each for each in ends):
                near = near or (battle, party)
        return near

    def fits(self, state: State, seen: Action) -> bool:
        unit = state[seen.piece]
        return unit.is_unit and unit.on_map and is_on_map(seen.place) and bool(self._battle_for(state, unit))

    def offers(self, state: State) -> Iterator[Action]:
        for battle, party in self._owing(state):
            for friend, ways in self._in_the_way(state, battle, party).items() if party.pushing else ():
                if any(pusher.place == state[friend].place for pusher in party.pushing):
                    yield from (self.action(state[friend], place=way) for way in ways)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit, to, title = state[action.piece], action.place, state.world.title
        pair = self._battle_for(state, unit)
        assert pair and unit.place and to
        ways = self._in_the_way(state, *pair).get(unit.id)
        if not ways or to not in ways:
            why = (
                f"it could go to {listed(sorted(map(title, ways)), 'or')}"
                if ways
                else "no retreat needs its hex"
            )
            message = f"{unit.name} may not be displaced from {title(unit.place)} to {title(to)}: {why}."
            yield illegal(
                "retreat.wrong-displacement", message, pieces=(unit,), places=(to,), route=(unit.place, to)
            )

    def perform(self, state: State, action: Action) -> None:
        unit, to, title = state[action.piece], action.place, state.world.title
        pair = self._battle_for(state, unit)
        assert pair and unit.place and to
        (battle, party), moved = pair, unit.moved(to)
        state.put(moved)
        pushing = [pusher for pusher in party.pushing if pusher.place != unit.place]
        if not state.at_fault:
            pushing += [] if self.battles.paths.has_room(state, moved, to) else [moved]
            message = f"{unit.name} is displaced from {title(unit.place)} to {title(to)}."
            state.say(
                legal("retreat.displaced", message, pieces=(unit,), places=(to,), route=(unit.place, to))
            )
        done = battle.with_party(
            replace(party, pushing=tuple(pushing), displaced=party.displaced | {unit.id})
        )
        self.battles.update(state, battle, done)
        self.battles.report(state, done, moved)
        kind = "" if state.at_fault else "retreat"
        state.pass_through(Passage(moved, to, kind=kind, faulted=state.at_fault, start=unit.place))

    def after(self, state: State, action: Action) -> None:
        """Until the friend has gone the hex is overstacked, and that is a result still owed and no other fault."""
        if action.form is Form.DRAG:
            state[ARRIVED] -= {
                pusher.id for battle in state[BATTLES] for party in battle.parties for pusher in party.pushing
            }

    def words(self, state: State, action: Action) -> str:
        return f"displace {state[action.piece].name} to {state.world.title(action.place) if action.place else ''}"
