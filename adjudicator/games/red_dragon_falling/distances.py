"""8.4 to 8.7 Whether a force could get where it was put, and why not."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from adjudicator.engine.findings import Finding, illegal, legal, names, note, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.red_dragon_falling import routes
from adjudicator.games.red_dragon_falling.forces import hex_of
from adjudicator.games.red_dragon_falling.land import MONSOON, is_stand_in, land, weather, why_monsoon_unknown
from adjudicator.games.red_dragon_falling.routes import Leg, dice_of, ways
from adjudicator.games.red_dragon_falling.terms import BEST_ROLL
from adjudicator.games.red_dragon_falling.unknowns import MAYBE_LOST, as_unchecked
from wargame.places import Place
from wargame.wording import counted


class Move(NamedTuple):
    """One move action: a roll, and the units that leave one hex."""

    side: str
    start: Place
    monsoon: bool
    subject: tuple[object, ...]
    dice: tuple[int, ...] = ()
    ends: Mapping[str, Place] = {}
    legs: tuple[Leg, ...] = ()
    """The way of the units that were moved last."""
    is_open: bool = True
    """Whether its units may still be moved."""
    faulted: bool = False
    resumed: bool = False
    """Whether its roll may be in a log that was not given."""
    may_extend_last: bool = False
    """Whether it has no dice, and may only be the last move, which had some, taken too far."""
    dam_from: Piece | None = None
    """The dam's marker as it lay before this move took the dam."""

    def force(self, state: State, end: Place | None = None) -> list[Piece]:
        return [state[id_] for id_, place in self.ends.items() if end in (None, place)]


def lacks_roll(state: State, move: Move) -> bool:
    """Whether it has gone further than is safe without dice, and a roll could still pay for it."""
    if move.dice or move.faulted or move.resumed or not (move.legs and move.ends):
        return False
    dice = dice_of(*move.force(state))
    return dice < routes.cost(move.legs) <= BEST_ROLL * dice


def judge_distance(state: State, move: Move, force: Sequence[Piece], legs: Sequence[Leg]) -> Finding:
    needed, dice, rolled = routes.cost(legs), dice_of(*force), " + ".join(map(str, move.dice))
    needs, allowance = f"needs {needed} MF by its cheapest route ({routes.arithmetic(legs)})", sum(move.dice)
    route = (move.start, *(leg.to.place for leg in legs))
    if len(move.dice) > dice:
        slowest = min(force, key=dice_of)
        why = f"rolls {len(move.dice)} dice, but {slowest.name} holds it to {counted(dice, 'die', 'dice')}."
        found = (note if needed <= dice else illegal)("move.too-many-dice", why, rule="8.4")
    elif move.dice and needed > allowance:
        free = ways(state, force, move.monsoon)
        within = (leg.to.place for at, leg in enumerate(legs) if routes.cost(legs[: at + 1]) <= allowance)
        stop = next((place for place in reversed([*within]) if free.may_stop(place)), None)
        cause = routes.why_no_shorter(state, free, move.start, route[-1], allowance)
        why = f"{needs} and has {allowance} (rolled {rolled}). {cause}".rstrip()
        found = illegal(
            "move.too-far", why, rule="8.5", could_stop=stop, reconstructed=is_stand_in(state, route)
        )
    elif move.dice:
        found = legal("move.legal", f"{needs} and has {allowance} (rolled {rolled}).", rule="8.6")
    elif needed <= dice:
        found = legal("move.legal", f"{needs}, which any roll would have given.", rule="8.4")
    elif needed > BEST_ROLL * dice:
        found = illegal("move.no-roll", f"{needs}, which no roll could give, and none was made.", rule="8.4")
    elif move.resumed:
        found = unchecked("move.no-roll", f"{needs}; the roll is not in these logs.", rule="8.4")
    else:
        found = unchecked("move.no-roll", f"{needs}, and its dice are still to be rolled.", rule="8.4")
    return _about(found, move, force, route)


def _about(found: Finding, move: Move, force: Sequence[Piece], route: tuple[Place, ...]) -> Finding:
    message = f"{names(force)} from {move.start.id} to {route[-1].id} {found.message}"
    places = move.start, route[-1]
    return replace(
        found, message=message, pieces=tuple(force), places=places, route=route, subject=move.subject
    )


def _no_way(state: State, move: Move, force: Sequence[Piece], end: Place) -> Finding:
    own, ground, stand_in = ways(state, force, move.monsoon), land(state), is_stand_in(state, [end])
    if end in own.enemies:
        found = illegal("move.enemy-hex", "ends in a hex that the enemy holds.", rule="8.7")
    elif not own.may_stop(end):
        found = illegal(
            "move.at-sea", "ends at sea, where only the Amphibious Assault Division may stop.", rule="8.15"
        )
    elif ways(state, force, move.monsoon, state.position.pieces).route(move.start, end):
        found = illegal("move.no-route", "has no route that enemy units do not block.", rule="8.7")
    elif own.mobility.hugs_coast and end not in ground.coast and end not in ground.sea:
        why = "ends inland; the division keeps to the coast and the sea."
        found = illegal("move.inland", why, rule="8.15", reconstructed=stand_in)
    else:
        found = illegal(
            "move.no-route", "has no route but across the sea.", rule="16.1", reconstructed=stand_in
        )
    return _about(found, move, force, (move.start, end))


class Judgement(NamedTuple):
    finding: Finding
    legs: tuple[Leg, ...] = ()
    maybe_lost: tuple[Piece, ...] = ()
    """Enemies in its way that may be losses which were never taken off."""


def judge(state: State, move: Move, end: Place) -> Judgement:
    force = move.force(state, end)
    legs = ways(state, force, move.monsoon).route(move.start, end) or ()
    found = judge_distance(state, move, force, legs) if legs else _no_way(state, move, force, end)
    # A monsoon that is two turns off leaves no move unchecked, or most would be.
    if legs and (doubt := why_monsoon_unknown(state)) and state[MONSOON] <= state.moment.turn + 1:
        other_legs = ways(state, force, not move.monsoon).route(move.start, end) or legs
        other = judge_distance(state, move, force, other_legs)
        if found.is_fault != other.is_fault:
            why = f"It needs {routes.cost(other_legs)} {weather(not move.monsoon)}. {doubt}"
            found = replace(
                as_unchecked(found, why), code=found.code if found.is_fault else other.code, rule="15.2"
            )
    if found.is_fault and state[MAYBE_LOST]:
        free = ways(state, force, move.monsoon, state[MAYBE_LOST]).route(move.start, end)
        if free and not judge_distance(state, move, force, free).is_fault:
            way, foes = {leg.to.place for leg in free}, state.position.enemies(move.side)
            maybe_lost = tuple(
                foe for foe in foes if foe.id in state[MAYBE_LOST] and hex_of(state, foe) in way
            )
            why = f"But {names(maybe_lost)} may have been lost in a log that was not given."
            return Judgement(as_unchecked(found, why), (), maybe_lost)
    return Judgement(found, legs)
