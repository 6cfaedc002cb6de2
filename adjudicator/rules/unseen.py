"""Losses, retreats and advances from an attack whose result the referee cannot know."""

from collections.abc import Iterable, Iterator, Mapping

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, unchecked
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Passage, Verb
from adjudicator.engine.state import Fact, State
from adjudicator.rules.movement import JOURNEYS
from wargame.combat import duties
from wargame.places import Place

LONGEST_RETREAT = 3
"""In hexes, for a game that does not say: a longer drag is no combat result."""

IN_FIGHT = Fact[Mapping[str, Place]]({})
"""The units that may have a result to carry out, and where they fought."""
EXCUSED = Fact[frozenset[str]](frozenset())


class UnseenResults(Verb):
    """On joining a game in mid-turn, and after an attack whose odds are in doubt. It is never offered."""

    id = "unknown-result"
    forms = (Form.DRAG, Form.FLIP)
    routine = True

    def allow(self, state: State, units: Iterable[Piece]) -> None:
        state[IN_FIGHT] = {**state[IN_FIGHT], **{unit.id: unit.place for unit in units if unit.place}}

    def longest(self) -> int:
        results = self.game.rules.combat.results.values() if self.game.rules.combat else ()
        hexes = [
            duty.retreat for r in results for effects in (r.attacker, r.defender) for duty in duties(effects)
        ]
        return max([1, *hexes]) if hexes else LONGEST_RETREAT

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
            state[IN_FIGHT], state[EXCUSED] = {}, frozenset()

    def fits(self, state: State, seen: Action) -> bool:
        start, unit, moved = state[IN_FIGHT].get(seen.piece), state[seen.piece], state[JOURNEYS]
        if start is None:
            return False
        too_late = unit.id in moved or (moved and state.position.side(unit) != state.side)
        if too_late and "combat" not in state.phase.does:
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
            yield unchecked("result.unknown", message, pieces=(unit,), places=where, unlikely=-5)

    def perform(self, state: State, action: Action) -> None:
        state.handle(action)
        state[EXCUSED] |= {action.piece}
        if is_on_map(action.place):
            state.pass_through(Passage(state[action.piece], action.place))
