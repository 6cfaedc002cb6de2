"""Declared attacks, and which of them a roll is for."""

from adjudicator.referee.referee import Referee
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position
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
        for event in self.referee.upcoming():
            if isinstance(event, ev.Phased) or (isinstance(event, ev.Attacked) and event.target == target):
                break
            if (
                isinstance(event, ev.Rolled)
                and event.purpose == ev.COMBAT
                and position.attack_with(event.piece) == target
            ):
                return True
        return False

    def waits_for_roll(self, target: Place) -> bool:
        for event in self.referee.upcoming():
            if isinstance(event, ev.Rolled) and self.is_combat_roll(event) and not event.purpose:
                return True
            if isinstance(event, ev.Phased | ev.Attacked) or (
                isinstance(event, ev.Moved | ev.Flipped)
                and self.referee.position.attack_with(event.piece) == target
            ):
                break
        return self._is_rolled_later(target, self.referee.position)
