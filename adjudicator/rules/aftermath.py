"""Tells the carrying out of a combat result from a unit's next move or replacement, which may look the same."""

from adjudicator.referee.referee import Referee
from adjudicator.rules.battle import Battle, Party
from adjudicator.rules.movement import map_move
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position
from wargame.combat import duties

Handling = ev.Moved | ev.Flipped


def is_part(referee: Referee, event: Handling, battle: Battle, party: Party, owes: bool) -> bool:
    """`owes` if the party's result is not yet carried out, or is carried out wrongly."""
    unit, own_phase = referee.position[event.piece], referee.side == party.side
    move = map_move(event, referee.position)
    if move and unit.id in party.objections and not battle.faulted and _goes_on_retreating(event, party):
        return True
    if move and battle.faulted and party.retreat and unit.id not in party.touched and _is_near(event, party):
        # The rest of a stack still has to go back, whatever was done wrong.
        return True
    if referee.moment == battle.when.moment:
        if owes or party is battle.attackers:
            return True
        # The defender's own turn may begin with no press of the phase button.
        if move:
            return _is_second_thought(referee, event, battle, party)
        rebuilds = unit.reduced if isinstance(event, ev.Flipped) else not unit.on_map
        return not rebuilds or _chooses_again(referee, party)
    if party is battle.attackers and move and move[1] == battle.target and not own_phase:
        return True
    if move:
        at_start = party.now[unit.id].place == party.units[unit.id].place
        return owes and bool(party.retreat) and (at_start or not own_phase)
    return owes and not (unit.reduced and isinstance(event, ev.Flipped)) and unit.on_map


def _goes_on_retreating(event: Handling, party: Party) -> bool:
    """A retreat may be dragged a hex at a time, or dropped in the wrong hex first."""
    return _is_near(event, party) and party.now[event.piece].on_map


def _chooses_again(referee: Referee, party: Party) -> bool:
    """Whether a loss is given back only to meet the result in another way."""
    for later in referee.upcoming():
        if isinstance(later, ev.Phased | ev.Rolled):
            break
        if isinstance(later, Handling):
            if later.piece not in party.units:
                break
            choices = duties(party.effects)
            if isinstance(later, ev.Moved) and later.to and later.to.hex:
                return len(choices) > 1 and _is_near(later, party)
            return len(choices) > 1 or choices[0].amount is not None
    return False


def _is_second_thought(referee: Referee, event: Handling, battle: Battle, party: Party) -> bool:
    """Whether a defender that owes nothing is moved before the attacker's phase is visibly over."""
    position, near = referee.position, _is_near(event, party)
    same_log = party.touched.get(event.piece, battle.when).log == referee.now.log
    # In a log of his own, all that he can be doing over is a retreat.
    over_again = near and party.now[event.piece].place != party.units[event.piece].place
    for later in referee.upcoming():
        if isinstance(later, ev.Phased):
            is_next = later.moment == referee.after(referee.moment)
            return (is_next or near) if same_log else (is_next and over_again)
        if isinstance(later, ev.Attacked) and later.attackers:
            first = position.pieces.get(later.attackers[0])
            return first is not None and position.side(first) != party.side
        if isinstance(later, ev.Moved) and later.piece in position.pieces and later.piece not in party.units:
            move = map_move(later, position)
            over_again &= not (move and position.side(move[0]) == party.side and _is_free(move[0], position))
    return near and same_log


def _is_free(unit: Piece, position: Position) -> bool:
    """Out of contact, so that its move is no retreat."""
    around = position.game.world.neighbours(unit.place) if unit.place else ()
    return not any(enemy.place in around for enemy in position.enemies(position.side(unit)))


def _is_near(event: Handling, party: Party) -> bool:
    start, to = party.units[event.piece].place, event.to if isinstance(event, ev.Moved) else None
    return bool(start and start.hex and to and to.hex and start.hex.distance(to.hex) <= max(party.retreat, 1))
