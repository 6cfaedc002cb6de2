"""The support that an attack could have had, where that is not just what was declared or said."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.by_hand import FIRED_ON
from adjudicator.games.next_war_poland.combat.heard import UNDECLARED_KINDS, Heard
from adjudicator.games.next_war_poland.combat.odds import Engagement
from adjudicator.games.next_war_poland.combat.spoken import FIRES_FLAK, LINES, Hearing
from adjudicator.games.next_war_poland.combat.support import (
    ASSUMED,
    MOST_AIR_POINTS,
    MOST_OF_A_KIND,
    Aid,
    Support,
)
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.rules.fights import PLANS


class Addition(NamedTuple):
    """To what was declared in the module."""

    aid: Sequence[Aid]
    doubted: tuple[tuple[str, str], ...] = ()
    """The sides and kinds in which it is more or less than the chat gives."""


def possible_support(rule: WarRule, state: State, fight: Engagement, heard: Heard) -> list[Addition]:
    """The likeliest that has each effect, the likeliest first."""
    attacker = state.position.side(fight.attackers[0])
    found = [Addition(())]
    for side in (attacker, enemy_of(attacker)):
        able = rule.book[Hearing].able(state, fight, side)
        for kind in UNDECLARED_KINDS:
            choices = list(_choices(rule, state, fight, heard, (side, kind), able))
            joined = (Addition((*a.aid, *b.aid), a.doubted + b.doubted) for a, b in product(found, choices))
            by_effect: dict[Hashable, Addition] = {}
            for each in sorted(
                joined, key=lambda it: (len(it.doubted), len(it.aid), sum(aid.die for aid in it.aid))
            ):
                by_effect.setdefault(effect_of(each.aid, attacker), each)
            found = list(by_effect.values())
    if any(aid.air_points and aid not in heard.sure for aid in heard.aid):
        # Who spoke is itself only inferred.
        swapped = [aid if aid.piece else aid._replace(side=enemy_of(aid.side)) for aid in heard.aid]
        units = [*fight.attackers, *fight.defenders]
        if not any(rule.book[Support].faults_in(state, swapped, units, fight.target)):
            found.append(Addition(swapped, tuple((side, "air") for side in rule.game.sides)))
    return found


def effect_of(aids: Sequence[Aid], attacker: str) -> tuple[Hashable, int]:
    """On the column, and on the die."""
    signed = [(aid, -1 if aid.side == attacker else 1) for aid in aids]
    staffs = sorted(
        (sign, aid.piece.number("range")) for aid, sign in signed if aid.piece and aid.kind == "hq"
    )
    guns = sum(sign for aid, sign in signed if aid.kind == "artillery")
    return (guns, *staffs), sum(sign * aid.die for aid, sign in signed)


def _choices(
    rule: WarRule, state: State, fight: Engagement, heard: Heard, key: tuple[str, str], able: list[Aid]
) -> Iterator[Addition]:
    """Of one side's support of one kind."""
    side, kind = key
    declared, said, sure = (
        [aid for aid in aids if (aid.side, aid.kind) == key] for aids in (fight.aid, heard.aid, heard.sure)
    )
    is_loose = key in heard.loose or state[PLANS][fight.target].inherited
    # Players who declare an attack's support declare all of it, unless the chat speaks of more.
    # Those who fire their air defenses would have fired at aircraft, and a stray die may be just that.
    flies = kind in ("air", "helicopter")
    is_hinted = key in heard.hinted or (flies and state[FIRED_ON])
    is_shut = declared or ((heard.is_complete or (flies and state[FIRES_FLAK])) and not is_hinted)
    more = None if is_loose else heard.most.get(key, 0 if is_shut else None)
    # What only an earlier result needed is used up, unless the chat speaks of it now.
    is_spoken = key in (*heard.loose, *heard.hinted, *heard.most) or (heard.is_silent and bool(state[LINES]))
    assumed = {} if is_spoken else state[ASSUMED]
    attacks = side == state.position.side(fight.attackers[0])
    yield Addition(said)
    if kind == "air":
        given, spoken = (sum(aid.air_points for aid in aids) for aids in (declared, said))
        left, least = _air_left(rule, state, fight, side, is_spoken), sum(aid.air_points for aid in sure)
        if (figure := rule.book[Support].air_left(state, side)) is not None:
            left = min(left, figure - assumed.get(side, 0))
        most = min(left, MOST_AIR_POINTS[attacks]) - given
        for points in range(least, (most if more is None else min(most, spoken + more)) + 1):
            is_borne_out = is_loose and not rule.terms.advanced
            yield Addition([Aid(side, None, points)] * bool(points), () if is_borne_out else (key,))
        return
    missions = rule.book[Support].missions_left
    pieces = [
        a
        for a in able
        if a.piece and a.kind == kind and assumed.get(a.piece.id, 0) < missions(state, a.piece)
    ]
    room = MOST_OF_A_KIND[attacks] - len(declared)
    for size in range(len(sure), (room if more is None else min(room, len(said) + more)) + 1):
        for chosen in combinations(pieces, size):
            if all(aid in chosen or aid in heard.chosen for aid in sure):
                is_alike = sorted(aid.die for aid in chosen) == sorted(aid.die for aid in said) and all(
                    aid in chosen or aid in heard.chosen for aid in said
                )
                flown = (
                    aid.piece.id for aid in chosen if aid.piece and kind == "helicopter" and heard.models
                )
                is_other = any(all(model not in id_ for model in heard.models) for id_ in flown)
                yield Addition(chosen, (key,) if is_other or not (is_loose or is_alike) else ())


def _air_left(rule: WarRule, state: State, fight: Engagement, side: str, is_spoken: bool) -> int:
    left = rule.book[Hearing].air_left(state, side)
    if left is None and (is_spoken or state[PLANS][fight.target].inherited):
        return MOST_AIR_POINTS[True]
    return (rule.reading(state, f"{side}-air") or 0) if left is None else left
