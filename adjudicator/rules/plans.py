"""Declared attacks, and which of them a roll is for."""

from adjudicator.referee.referee import Referee
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position, is_on_map
from wargame.places import Place


def attackers_of(target: Place, position: Position) -> list[Piece]:
    pieces = (position[id_] for id_ in position.attacks.get(target, ()) if id_ in position.pieces)
    # A player who selects the target's stack along with the attackers does not mean it to attack itself.
    return [
        piece
        for piece in pieces
        if piece.is_unit and piece.on_map and (piece.place != target or not target.hex)
    ]


class Plans:
    """Reads ahead in the log, as a plain roll does not say what it is for."""

    def __init__(self, referee: Referee) -> None:
        self.referee = referee

    def is_combat_roll(self, roll: ev.Rolled) -> bool:
        rules = self.referee.game.rules.combat
        return rules is not None and roll.purpose in ("", ev.COMBAT) and len(roll.dice) == rules.dice

    def target_of(self, roll: ev.Rolled, position: Position) -> Place | None:
        if not self.is_combat_roll(roll):
            return None
        if roll.purpose:
            return position.attack_with(roll.piece)
        plans = [target for target in position.attacks if not self._is_rolled_later(target, position)]
        for event in self.referee.upcoming() if len(plans) > 1 else ():
            # Of several plans, a plain roll is for the one whose units are handled next.
            if isinstance(event, ev.Rolled | ev.Phased):
                break
            if (
                isinstance(event, ev.Moved | ev.Flipped)
                and (target := position.attack_with(event.piece)) in plans
            ):
                return target
        return plans[0] if plans else None

    def _is_rolled_later(self, target: Place, position: Position) -> bool:
        """A roll on one of its units is not for it, once that unit is in another attack."""
        later: dict[Place, tuple[str, ...]] = {}
        moved: dict[str, Place | None] = {}
        for event in self.referee.upcoming():
            match event:
                case ev.Phased():
                    break
                case ev.Attacked(place, attackers):
                    if place == target:
                        break
                    later[place] = attackers
                case ev.Moved(piece, to):
                    moved[piece] = to
                case ev.Rolled(purpose=ev.COMBAT, piece=piece) if position.attack_with(piece) == target:
                    return moved.get(piece) not in later and not any(
                        piece in named for named in later.values()
                    )
        return False

    def opens_combat(self, roll: ev.Rolled) -> bool:
        """Whether a roll made while units still move is, by what comes next, the first attack's."""
        referee, position = self.referee, self.referee.position
        if not self.is_combat_roll(roll) or "movement" not in referee.phase.does or position.attacks:
            return False
        match next((event for event in referee.upcoming() if not isinstance(event, ev.Said)), None):
            case ev.Attacked(target):
                return not self.waits_for_roll(target)
            case ev.Flipped(piece) | ev.Moved(piece) as event if position[piece].is_unit:
                unit, side = position[piece], position.side(position[piece])
                near = referee.world.neighbours(unit.place) if unit.place and unit.on_map else ()
                own_move = side == referee.side and isinstance(event, ev.Moved) and is_on_map(event.to)
                return not own_move and any(enemy.place in near for enemy in position.enemies(side))
        return False

    def waits_for_roll(self, target: Place) -> bool:
        """Whether a roll is to come for it. One who rolls before he declares does so for each attack."""
        position, spare = self.referee.position, 0
        for event in self.referee.upcoming():
            handled = isinstance(event, ev.Moved | ev.Flipped) and position.attack_with(event.piece) == target
            if handled or isinstance(event, ev.Phased):
                break
            if isinstance(event, ev.Attacked):
                spare -= event.target != target
            elif isinstance(event, ev.Rolled):
                spare += self.is_combat_roll(event)
        return spare > 0 or self._is_rolled_later(target, position)
