"""Losses, retreats and advances from an attack whose result the referee cannot know."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, unchecked
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Passage, Verb
from adjudicator.engine.state import Fact, State
from adjudicator.rules.leaders import is_leader
from adjudicator.rules.travel import JOURNEYS
from wargame.combat import duties
from wargame.places import Place

LONGEST_RETREAT = 3
"""In hexes, for a game that does not say: a longer drag is no combat result."""
LONGEST_CHAIN = 1
"""How far past the end of an unknown retreat a friend may stand and still be taken for displaced."""

IN_FIGHT = Fact[Mapping[str, Place]]({})
"""The units that may have a result to carry out, and where they fought."""
EXCUSED = Fact[frozenset[str]](frozenset())
OVERRUN = Fact[frozenset[str]](frozenset(), "phase")
"""Those of them that fought during this movement phase, so that other moves do not show it to be too late."""


class UnseenResults(Verb):
    """On joining a game in mid-turn, and after an attack whose odds are in doubt. It is never offered."""

    id = "unknown-result"
    forms = (Form.DRAG, Form.FLIP)
    routine = True

    def allow(self, state: State, units: Iterable[Piece]) -> None:
        state[IN_FIGHT] = {**state[IN_FIGHT], **{unit.id: unit.place for unit in units if unit.place}}

    def allow_for(self, state: State, attackers: Sequence[Piece], defenders: Sequence[Piece]) -> None:
        """The units of one combat, with any leaders that may go with them and friends that they may displace."""
        combat, units = self.game.rules.combat, [*attackers, *defenders]
        near = {unit.place for unit in units if unit.place}
        if combat and combat.retreat.displace:
            for _ in range(self.longest() + LONGEST_CHAIN):
                near |= {step for place in near for step in state.world.neighbours(place)}
            units += [unit for unit in state.position.units() if unit.place in near]
        elif combat and combat.leaders:
            units += [u for place in near for u in state.position.units_at(place) if is_leader(state, u)]
        self.allow(state, units)
        if "movement" in state.phase.does:
            state[OVERRUN] |= {unit.id for unit in units}

    def longest(self) -> int:
        results = self.game.rules.combat.results.values() if self.game.rules.combat else ()
        hexes = [
            duty.retreat for r in results for effects in (r.attacker, r.defender) for duty in duties(effects)
        ]
        if not (hexes and self.game.rules.combat):
            return LONGEST_RETREAT
        advance = self.game.rules.combat.advance
        further = sum(
            int(each.add)
            for each in self.game.rules.modifiers.values()
            if "advance" in each.of and each.add > 0
        )
        return max(1, *hexes, *((result.advance_hexes or advance.hexes) + further for result in results))

    def join(self, state: State) -> None:
        """Attackers may have advanced or gone back, and a defender may be dead already with the advance to come."""
        for side in self.game.sides if not state.known else ():
            near = {enemy.place for enemy in state.position.enemies(side) if enemy.place}
            for _ in range(1 if "movement" in state.phase.does else 2):
                near |= {step for place in near for step in state.world.neighbours(place)}
            self.allow(
                state,
                (u for u in state.position.units(side) if u.place in near or state.is_for("combat", side)),
            )

    def end_phase(self, state: State) -> None:
        # A log may open on a movement phase that was over, but for the button.
        moved = state[JOURNEYS] or state.moment != state.joined
        if "movement" in state.phase.does and "combat" not in state.phase.does and moved:
            state[IN_FIGHT] = {id_: place for id_, place in state[IN_FIGHT].items() if id_ in state[OVERRUN]}
            state[EXCUSED] &= state[OVERRUN]

    def fits(self, state: State, seen: Action) -> bool:
        start, unit, moved = state[IN_FIGHT].get(seen.piece), state[seen.piece], state[JOURNEYS]
        if start is None:
            return False
        too_late = unit.id in moved or (moved and state.position.side(unit) != state.side)
        if too_late and "combat" not in state.phase.does and unit.id not in state[OVERRUN]:
            return False
        # What it has done, it may think better of while the combat phase lasts.
        rethinks = unit.id in state[EXCUSED] and "combat" in state.phase.does
        if seen.form is Form.FLIP:
            return rethinks or (unit.on_map and not unit.reduced)
        if not is_on_map(seen.place):
            return unit.on_map
        near = not (start.hex and seen.place.hex) or start.hex.distance(seen.place.hex) <= self.longest()
        return near and (rethinks or unit.on_map)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit = state[action.piece]
        if unit.id not in state[EXCUSED]:
            message = f"{unit.name} seems to be carrying out the result of an attack that I could not follow."
            # It was to be expected, so it is no reason to suppose a later phase.
            where = (state[IN_FIGHT][unit.id],)
            yield unchecked(
                "result.unknown", message, pieces=(unit,), places=where, unlikely=slips.TO_BE_EXPECTED
            )

    def perform(self, state: State, action: Action) -> None:
        state.handle(action)
        state[EXCUSED] |= {action.piece}
        if is_on_map(action.place):
            state.pass_through(Passage(state[action.piece], action.place))
