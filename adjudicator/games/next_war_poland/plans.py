"""Which of the declared attacks a roll is for."""

from adjudicator.rules.plans import Plans
from adjudicator.table import events as ev
from adjudicator.table.position import Position
from wargame.places import Place


class BattlePlans(Plans):
    def _is_rolled_later(self, target: Place, position: Position) -> bool:
        """A roll on one of its units is not for it, once that unit is in another attack."""
        return super()._is_rolled_later(target, position) and not self._is_overtaken(target, position)

    def _is_overtaken(self, target: Place, position: Position) -> bool:
        later: dict[Place, tuple[str, ...]] = {}
        moved: dict[str, Place | None] = {}
        for event in self.referee.upcoming():
            match event:
                case ev.Attacked(place, attackers):
                    later[place] = attackers
                case ev.Moved(piece, to):
                    moved[piece] = to
                case ev.Rolled(purpose=ev.COMBAT, piece=piece) if position.attack_with(piece) == target:
                    return moved.get(piece) in later or any(piece in named for named in later.values())
        return False
