"""Putting an attack together: its target, and who is in it."""

from collections.abc import Iterable, Sequence

from adjudicator.engine.actions import COMBAT, Action, Form
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.players.seat import Seat
from adjudicator.rules.attacks import Attack
from wargame.places import Place


def is_aim(offer: Action) -> bool:
    return offer.form is Form.AIM and offer.verb == Attack.id and offer.place is not None


class Aiming:
    """The attacks that a seat is offered. Good for one state."""

    def __init__(self, state: State, seat: Seat) -> None:
        self.state, self.seat = state, seat
        self.is_declared = any(each.form is Form.CANCEL or each.option == COMBAT for each in seat.offers)
        self.openings: dict[tuple[str, Place], dict[str, None]] = {}
        for offer in () if self.is_declared else seat.offers:
            if is_aim(offer) and offer.place:
                self.openings.setdefault((offer.verb, offer.place), {}).update(dict.fromkeys(offer.pieces))

    def able(self, aim: Action) -> list[str]:
        """The units that could be in it. An enemy among them stands for one more hex to attack."""
        assert aim.place
        state, able = self.state, dict(self.openings[aim.verb, aim.place]) | dict.fromkeys(aim.pieces)
        combat = state.game.rules.combat
        if combat and combat.several_hexes != "no" and self.has_attackers(aim):
            more = state.book.verbs[aim.verb].offers(state.force(aim))
            able |= dict.fromkeys(id_ for each in more if each.place == aim.place for id_ in each.pieces)
        return sorted(able, key=lambda id_: state.position.side(state[id_]) != self.seat.side)

    def has_attackers(self, aim: Action) -> bool:
        return any(self.state.position.side(self.state[id_]) == self.seat.side for id_ in aim.pieces)

    def plain_aim(self, opening: tuple[str, Place]) -> Action:
        """With all that stand next to it. Those further off are more often kept for something else."""
        (verb, target), state = opening, self.state
        able = [id_ for id_ in self.openings[opening] if state.position.side(state[id_]) == self.seat.side]
        near = [id_ for id_ in able if state[id_].place in (target, *state.world.neighbours(target))]
        return Action(verb, Form.AIM, tuple(near or able[:1] or self.openings[opening]), target)

    def first_aim(self, opening: tuple[str, Place]) -> Action:
        """The plain one, or else the allowed one that is most like it."""
        aim = self.plain_aim(opening)
        if not self.seat.why_not_attack(aim):
            return aim
        # The rules' own offers take in whatever must be attacked with it, and leave out who cannot be spared.
        offers = (each for each in self.seat.offers if each[:2] == aim[:2] and each.place == aim.place)
        by_size = sorted(offers, key=lambda each: -len(set(aim.pieces).intersection(each.pieces)))
        return next((each for each in by_size if not self.seat.why_not_attack(each)), aim)

    def toggled(self, aim: Action, pieces: Sequence[str]) -> Action:
        """With these put in; or left out, if they are all in."""
        chosen = set(aim.pieces)
        chosen = chosen.difference(pieces) if chosen.issuperset(pieces) else chosen.union(pieces)
        return aim._replace(pieces=tuple(id_ for id_ in self.able(aim) if id_ in chosen))

    def wished_for(self, place: Place) -> Action | None:
        """The attack that a click on any other unit would mean: on an enemy by the nearest friend, or the reverse."""
        state, side = self.state, self.seat.side
        if self.seat.duty or not (place.hex and state.book.find(Attack) and state.is_for("combat", side)):
            return None

        def nearest(units: Iterable[Piece]) -> Piece | None:
            ranged = (
                (u, place.hex.distance(u.place.hex)) for u in units if place.hex and u.place and u.place.hex
            )
            return min(ranged, key=lambda each: each[1], default=(None, 0))[0]

        able = {id_ for ids in self.openings.values() for id_ in ids}
        if friends := state.position.units_at(place, side):
            unit, enemy = friends[-1], nearest(state.position.enemies(side))
            return Action(Attack.id, Form.AIM, (unit.id,), enemy.place) if enemy else None
        # Of two as near, one that has yet to attack has the more telling reason.
        friend = nearest(sorted(state.position.units(side), key=lambda each: each.id not in able))
        is_held = bool(state.position.units_at(place))
        return Action(Attack.id, Form.AIM, (friend.id,), place) if friend and is_held else None


def sole_roll(seat: Seat, alone: bool = True) -> Action | None:
    """The combat roll. If `alone`, only where there is nothing to add to the attack first, such as support."""
    allowed = [each for each in seat.offers if each.form not in (Form.AIM, Form.CANCEL) and seat.allows(each)]
    rolls = [each for each in allowed if each.form is Form.ROLL and each.option == COMBAT]
    return rolls[0] if len(rolls) == 1 and not (alone and allowed[1:]) else None
