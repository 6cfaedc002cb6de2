"""A piece's definition, and all that a save needs of a module. It takes no art, so a browser can have it too."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol

from builder.module.table import Slots, Table
from vassal_io.write import traits
from vassal_io.write.traits import Trait
from wargame.counters import Counter
from wargame.game import Game

LAYERS = ("Units", "Support", "Markers", "Target", "Rival markers")


@dataclass(frozen=True)
class Design:
    name: str
    gpid: str
    shared: tuple[Trait, ...]
    """The outer traits, which like counters have from one prototype."""
    own: tuple[Trait, ...]
    """The rest, down to the basic piece."""
    layer: str

    @cached_property
    def type(self) -> str:
        return traits.nest([trait.type for trait in (*self.shared, *self.own)])

    def state(self, states: Mapping[str, str], basic: str) -> str:
        usual, named_at = self._outer
        levels = [*usual, basic]
        for index, name in named_at:
            levels[index] = states.get(name, levels[index])
        return traits.nest(levels)

    @cached_property
    def _outer(self) -> tuple[list[str], list[tuple[int, str]]]:
        """The usual state of each trait but the last, and where those stand that can have another."""
        outer = (*self.shared, *self.own[:-1])
        return [trait.state for trait in outer], [
            (at, trait.name) for at, trait in enumerate(outer) if trait.name
        ]


class Designs(Protocol):
    game: Game
    table: Table

    def design(self, counter: Counter) -> Design: ...

    def card_commands(self) -> list[str]: ...


class Stencil(NamedTuple):
    """What a `Designer` works out from the art, as plain data."""

    size: int
    designs: dict[str, Design]
    slots: dict[tuple[str, str], Slots]
    cards: list[str]

    @classmethod
    def of(cls, designer: Designs) -> "Stencil":
        game, table = designer.game, designer.table
        slots = {
            (place.id, scenario): table.slots(place, scenario)
            for place in table.windows.beside
            for scenario in game.scenarios
        }
        designs = {id_: replace(designer.design(counter)) for id_, counter in game.counters.items()}
        return cls(table.size, designs, slots, designer.card_commands())


class Stencilled:
    """Stands in for a `Designer`."""

    def __init__(self, game: Game, stencil: Stencil) -> None:
        self.game, self.table, self._stencil = game, Table(game, stencil.size, stencil.slots), stencil

    def design(self, counter: Counter) -> Design:
        return self._stencil.designs[counter.id]

    def card_commands(self) -> list[str]:
        return self._stencil.cards
