"""Which of the hexes that are open to a retreat it must choose."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import ClassVar

from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import State
from wargame import select
from wargame.game import Game
from wargame.places import Place

WORDS = {
    "no-zoc": "a retreat keeps out of enemy zones of control if it can",
    "vacant": "a retreat ends in a vacant hex if it can",
    "home": "a retreat goes toward home",
    "away": "a retreat goes as far from the enemy as it can",
}


class RetreatPriorities(Rule):
    faults: ClassVar[Sequence[str]] = ("retreat.wrong-priority",)

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.combat and game.rules.combat.retreat.priorities)

    def narrowed(
        self,
        state: State,
        unit: Piece,
        places: list[Place],
        enemies: Sequence[Place],
        zones_entered: Callable[[], Mapping[Place, int]],
    ) -> Iterator[tuple[str, list[Place]]]:
        """Each priority in words, with what is left of the places after it."""
        assert self.game.rules.combat
        rules, supply, side = (
            self.game.rules.combat.retreat,
            self.game.rules.supply,
            state.position.side(unit),
        )
        for priority in rules.priorities:
            ranks: list[int]
            match priority:
                case "no-zoc":
                    ranks = list(map(zones_entered().__getitem__, places))
                case "vacant":
                    ranks = [any(u.id != unit.id for u in state.position.units_at(p, side)) for p in places]
                case "away":
                    ranks = [-_nearest(place, enemies) for place in places]
                case "home":
                    home = rules.home.get(side) or (supply.sources.get(side, "") if supply else "")
                    ranks = [_nearest(place, select.places(state.world, home)) for place in places]
            places = [place for place, rank in zip(places, ranks, strict=True) if rank == min(ranks)]
            yield WORDS[priority], places


def _nearest(place: Place, others: Sequence[Place]) -> int:
    """In hexes."""
    hexes = (other.hex for other in others if other.hex and other.board == place.board)
    return min(map(place.hex.distance, hexes), default=0) if place.hex else 0
