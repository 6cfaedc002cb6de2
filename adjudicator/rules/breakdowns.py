"""A unit is exchanged for its parts, or they for it. That takes several drags, in any order."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.figures import Figure, Modifier
from adjudicator.engine.findings import Cause, Finding, Owed, ids, illegal, legal, names, unchecked
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Verb
from adjudicator.engine.state import Fact, State
from adjudicator.rules.conditions import holds
from adjudicator.rules.journey import Journey
from adjudicator.rules.modifiers import UNKNOWN
from adjudicator.rules.moved import MOVED
from adjudicator.rules.movement import Movement
from adjudicator.rules.mover import Start, Way
from adjudicator.rules.reinforcements import Reinforcements
from adjudicator.rules.scene import Scene
from adjudicator.rules.travel import JOURNEYS
from adjudicator.rules.withdrawals import WITHDRAWN
from wargame.condition_words import condition_words
from wargame.game import Game
from wargame.places import Place
from wargame.rule_words import breakdown_words
from wargame.unit_settings import Breakdown


class Swap(NamedTuple):
    """The units that have been taken off a hex, and put in it."""

    off: tuple[Piece, ...] = ()
    on: tuple[Piece, ...] = ()


UNDER_WAY = Fact[Mapping[Place, Swap]]({}, "phase")
SWAPPED_IN = Fact[frozenset[str]](frozenset(), "phase")


def _has_moved(state: State, swap: Swap) -> bool:
    """A unit that was only picked up and put back has not."""
    journeys = ((unit, state[JOURNEYS].get(unit.id)) for unit in swap.off)
    return any(j and (j.arriving or j.starts != (Start(unit.place),)) for unit, j in journeys if unit.place)


class Breakdowns(Verb):
    id = "break-down"
    forms = (Form.DRAG, Form.FLIP)
    faults: ClassVar[Sequence[str]] = ("breakdown.not-allowed", "breakdown.unmatched")
    rethought_until = "phase"

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.breakdowns)

    def _rules_for(self, state: State, unit: Piece) -> list[Breakdown]:
        every = self.game.rules.breakdowns.values()
        return [rule for rule in every if state.position.picks(f"{rule.whole}, {rule.parts}", unit)]

    def _matches(
        self, state: State, rule: Breakdown, wholes: Sequence[Piece], parts: Sequence[Piece]
    ) -> bool:
        picks = state.position.picks
        if not (wholes and all(picks(rule.whole, each) for each in wholes)):
            return False
        worth = [rule.reduced_into if each.reduced else rule.into for each in wholes]
        return all(worth) and len(parts) == sum(worth) and all(picks(rule.parts, each) for each in parts)

    def _completed_by(self, state: State, swap: Swap) -> Breakdown | None:
        for rule in self.game.rules.breakdowns.values():
            # Reduced parts would get their steps back.
            may_join = rule.recombine and not any(part.reduced for part in swap.off)
            if self._matches(state, rule, swap.off, swap.on) or (
                may_join and self._matches(state, rule, swap.on, swap.off)
            ):
                return rule
        return None

    def _is_spare(self, state: State, unit: Piece) -> bool:
        """In its tray, and no reinforcement that has yet to come."""
        is_to_come = state.known and self.book[Reinforcements].is_waiting(state, unit)
        return state.position.role(unit.place) == "tray" and not is_to_come

    def _allows(self, state: State, rule: Breakdown, unit: Piece) -> bool:
        return holds(state, rule.when, Scene.of(state, unit)) is not False

    # Strict play: a unit is taken off, and the rest must follow.

    def _ways(self, state: State, first: Piece, swap: Swap) -> Iterator[Swap]:
        """The whole exchanges that begin with a unit, and take in what is done so far."""
        position, side = state.position, state.position.side(first)
        spares = [u for u in position.units_at(state.world.box("tray", side)) if self._is_spare(state, u)]
        spares = [*swap.on, *(u for u in spares if u.id not in ids((*swap.off, *swap.on)))]
        stack = [first, *swap.off[1:], *(u for u in position.units_at(first.place, side) if u.id != first.id)]
        for rule in self._rules_for(state, first):
            able = [u for u in stack if position.picks(rule.parts, u) and self._allows(state, rule, u)]
            parts = tuple(u for u in spares if position.picks(rule.parts, u))
            ways = [Swap((first,), parts[: rule.reduced_into if first.reduced else rule.into])]
            ways += [Swap(tuple(able[: rule.reduced_into if u.reduced else rule.into]), (u,)) for u in spares]
            for way in ways if self._allows(state, rule, first) else ():
                takes_in = {first.id, *ids(swap.off)} <= set(ids(way.off)) and set(ids(swap.on)) <= set(
                    ids(way.on)
                )
                if takes_in and self._completed_by(state, way):
                    yield way

    def _to_tray(self, state: State, unit: Piece) -> Action:
        return self.action(unit, place=state.world.box("tray", state.position.side(unit)))

    def _rest(self, state: State) -> Iterator[Action]:
        for place, swap in state[UNDER_WAY].items():
            for way in self._ways(state, swap.off[0], swap) if swap.off else ():
                if left := [unit for unit in way.off if unit.id not in ids(swap.off)]:
                    yield self._to_tray(state, left[0])
                else:
                    yield from (
                        self.action(unit, place=place) for unit in way.on if unit.id not in ids(swap.on)
                    )

    def offers(self, state: State) -> Iterator[Action]:
        if state[UNDER_WAY]:
            yield from self._rest(state)
            return
        for unit in state.position.units(state.side or None) if "movement" in state.phase.does else ():
            if (
                unit.id not in state[SWAPPED_IN]
                and self._rules_for(state, unit)
                and any(self._ways(state, unit, Swap()))
            ):
                yield self._to_tray(state, unit)

    def owed(self, state: State) -> Iterator[Owed]:
        for place, swap in state[UNDER_WAY].items():
            units = (*swap.off, *swap.on)
            what = f"finish the exchange of {names(units)} in {state.world.title(place)}"
            yield Owed(
                state.position.side(units[0]), what, (place,), (self.id,) if any(self._rest(state)) else ()
            )

    # Reading the table.

    def fits(self, state: State, seen: Action) -> bool:
        unit, position = state[seen.piece], state.position
        if not (
            unit.is_unit and state.is_for("movement", position.side(unit)) and self._rules_for(state, unit)
        ):
            return False
        if seen.form is Form.FLIP:
            return any(unit.id in ids(swap.on) for at, swap in state[UNDER_WAY].items() if at == unit.place)
        if unit.on_map:
            return position.role(seen.place) == "tray"
        return is_on_map(seen.place) and self._is_spare(state, unit)

    def _is_astray(self, state: State, action: Action) -> bool:
        """Whether a unit comes from the tray to a hex with nothing to exchange it for."""
        unit = state[action.piece]
        if unit.on_map or action.place in state[UNDER_WAY] or self._came_by(state, action):
            return False
        stack = state.position.units_at(action.place, state.position.side(unit))
        return not any(self._rules_for(state, each) for each in stack) and state.moment != state.joined

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit = state[action.piece]
        if action.place and self._is_astray(state, action):
            message = (
                f"{unit.name} was put in {state.world.title(action.place)}, with nothing to exchange it for."
            )
            rule = self._rules_for(state, unit)[0].rule
            yield illegal("breakdown.unmatched", message, rule=rule, pieces=(unit,), places=(action.place,))
        if not (action.form is Form.DRAG and unit.place and unit.on_map):
            return
        rules = self._rules_for(state, unit)
        truths = [holds(state, rule.when, Scene.of(state, unit)) for rule in rules]
        if any(truths):
            return
        if None in truths:
            message = f"Only earlier logs would show whether {unit.name} may be exchanged."
            yield unchecked(UNKNOWN, message, rule=rules[0].rule, pieces=(unit,), places=(unit.place,))
        else:
            when = condition_words(self.game, rules[0].when)
            message = f"{unit.name} may not be exchanged: that is allowed only {when}."
            yield illegal(
                "breakdown.not-allowed", message, rule=rules[0].rule, pieces=(unit,), places=(unit.place,)
            )

    def _came_by(self, state: State, action: Action) -> Place | None:
        """The hex of the exchange, for a unit that is dragged from the tray straight to where it marches."""
        unit, to, movement = state[action.piece], action.place, self.book[Movement]
        if unit.on_map or to is None or to in state[UNDER_WAY]:
            return None
        for place, swap in state[UNDER_WAY].items():
            ways = self._ways(state, swap.off[0], swap._replace(on=(*swap.on, unit))) if swap.off else ()
            if any(ways) and not _has_moved(state, swap):
                there = state.draft()
                there.put(unit.moved(place))
                if to in movement.ways(there, there[unit.id], movement.journey(there, there[unit.id])):
                    return place
        return None

    def perform(self, state: State, action: Action) -> None:
        if self._is_astray(state, action):
            state.handle(action)
            return
        by, movement = self._came_by(state, action), self.book[Movement]
        self._swap(state, action._replace(place=by or action.place))
        if by:
            movement.perform(state, action._replace(verb=movement.id))

    def _swap(self, state: State, action: Action) -> None:
        before = state[action.piece]
        place = before.place if before.on_map else action.place
        assert place
        state.handle(action)
        swap, unit = state[UNDER_WAY].get(place, Swap()), state[action.piece]
        off, on = (tuple(each for each in units if each.id != unit.id) for units in swap)
        # A unit that goes back where it came from was never exchanged.
        if unit.on_map:
            swap = Swap(off, on if off != swap.off else (*on, unit))
            state[WITHDRAWN] -= {unit.id}
        else:
            swap = Swap(off if on != swap.on else (*off, before), on)
            state[WITHDRAWN] |= {unit.id}
        state.drop(UNDER_WAY, place)
        if rule := self._completed_by(state, swap):
            self._finish(state, rule, place, swap)
        elif any(swap):
            state[UNDER_WAY] = {**state[UNDER_WAY], place: swap}

    def _finish(self, state: State, rule: Breakdown, place: Place, swap: Swap) -> None:
        state[SWAPPED_IN] |= set(ids(swap.on))
        if _has_moved(state, swap):
            spent = Figure(0, (Modifier("it takes the place of a unit that has moved"),))
            done = Journey((Start(place, walked_in=True),), spent, way=Way((place,), 0), stops=(place,))
            state[JOURNEYS] = {**state[JOURNEYS], **dict.fromkeys(ids(swap.on), done)}
        if moved := [state[MOVED][unit.id] for unit in swap.off if unit.id in state[MOVED]]:
            state[MOVED] = {**state[MOVED], **dict.fromkeys(ids(swap.on), moved[0])}
        taken = f"{names(swap.off)} {'are' if swap.off[1:] else 'is'}"
        message = f"{taken} exchanged for {names(swap.on)} in {state.world.title(place)}."
        state.say(legal("breakdown.made", message, rule=rule.rule, pieces=swap.on, places=(place,)))

    def unfinished(self, state: State) -> Iterator[Finding]:
        for place, swap in state[UNDER_WAY].items():
            units, where = (*swap.off, *swap.on), state.world.title(place)
            rule = self._rules_for(state, units[0])[0]
            off, on = (names(each) if each else "nothing" for each in swap)
            did = f"In {where}, {on} took the place of {off}"
            if state.moment == state.joined:
                message = f"{did}, and only earlier logs would show the rest of that exchange."
                yield unchecked(UNKNOWN, message, rule=rule.rule, pieces=units, places=(place,))
            else:
                message = f"{did}, but {breakdown_words(self.game, rule)}."
                cause = Cause((self.id,), ids(units))
                yield illegal(
                    "breakdown.unmatched", message, rule=rule.rule, pieces=units, places=(place,), cause=cause
                )

    def corrected(self, state: State, piece: Piece) -> None:
        swaps = state[UNDER_WAY].items()
        state[UNDER_WAY] = {at: swap for at, swap in swaps if piece.id not in ids((*swap.off, *swap.on))}

    def words(self, state: State, action: Action) -> str:
        unit = state[action.piece]
        if action.form is Form.FLIP:
            return f"turn {unit.name} over"
        if action.place and not unit.on_map:
            return f"put {unit.name} in {state.world.title(action.place)}, in exchange"
        return f"take {unit.name} off, to break it down or build it up"
