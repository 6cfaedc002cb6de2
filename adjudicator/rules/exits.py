"""Ways off the map. Leaving by one is a move whose last step is into a box."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

from adjudicator.engine.findings import Finding, illegal
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Objective, Rule
from adjudicator.engine.state import State
from adjudicator.rules.conditions import holds
from adjudicator.rules.scene import Scene
from adjudicator.rules.victory import Victory
from wargame import select
from wargame.condition_words import condition_words
from wargame.conditions import words_in_use
from wargame.game import Game
from wargame.movement_settings import Exit
from wargame.places import Place
from wargame.values import Number

WORTH = 0.3
"""To a computer player, as a share of victory: an exit that the game's conditions ask about."""


class Gate(NamedTuple):
    """An exit as one unit finds it."""

    box: Place
    hexes: tuple[Place, ...]
    cost: Number | None
    """None if it is shut to the unit."""
    way_back: bool = False


class Exits(Rule):
    faults: ClassVar[Sequence[str]] = ("move.no-exit",)

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.exits)

    def prepare(self) -> None:
        world = self.game.world
        self.exits = [(each, world.places[each.box]) for each in self.game.rules.exits.values()]
        self.boxes = frozenset(box for _, box in self.exits)
        self._hexes = {
            each.id: tuple(filter(is_on_map, select.places(world, each.hexes) or world.neighbours(box)))
            for each, box in self.exits
        }
        self._scoring = words_in_use(self.game)

    def _is_open(self, state: State, unit: Piece, exit_: Exit) -> bool:
        is_own = state.world.sites[exit_.box].side in ("", state.position.side(unit))
        return is_own and holds(state, exit_.when, Scene.of(state, unit)) is not False

    def _why_shut(self, state: State, unit: Piece, exit_: Exit) -> str:
        owner = state.world.sites[exit_.box].side
        if owner not in ("", state.position.side(unit)):
            return f"only {self.game.sides[owner].name} units leave that way"
        return f"that is allowed only {condition_words(self.game, exit_.when)}"

    def gates(self, state: State, unit: Piece) -> tuple[Gate, ...]:
        return tuple(
            Gate(
                box,
                self._hexes[each.id],
                each.cost if self._is_open(state, unit, each) else None,
                each.returns and unit.place == box,
            )
            for each, box in self.exits
        )

    def may_return(self, unit: Piece) -> bool:
        return any(each.returns and unit.place == box for each, box in self.exits)

    def returning(self, state: State) -> list[Piece]:
        boxes = dict.fromkeys(box for each, box in self.exits if each.returns)
        return [unit for box in boxes for unit in state.position.units_at(box, state.side or None)]

    def fault(self, state: State, unit: Piece, to: Place) -> Finding | None:
        """The ruling on a unit for which every exit to a box is shut."""
        ways = [each for each, box in self.exits if box == to]
        if not ways or any(self._is_open(state, unit, each) for each in ways):
            return None
        why = self._why_shut(state, unit, ways[0])
        message = f"{unit.name} may not leave the map for {state.world.title(to)}: {why}."
        return illegal("move.no-exit", message, rule=ways[0].rule, pieces=(unit,), places=(to,))

    def objectives(self, state: State) -> Iterator[Objective]:
        for each, box in () if self.book[Victory].is_by_places_alone(state) else self.exits:
            hexes, side = self._hexes[each.id], state.world.site(box).side
            if side and hexes and box.id in self._scoring:
                yield Objective(hexes[len(hexes) // 2], side, WORTH)
