"""The support that an attack could have had, beyond what was declared in the module."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, product

from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.combat.odds import Engagement
from adjudicator.games.next_war_poland.combat.support import (
    ASSUMED,
    MOST_AIR_POINTS,
    MOST_OF_A_KIND,
    Aid,
    Support,
)
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.strikes.damage import MISSIONS_USED
from adjudicator.rules.attacks import PLANS

SPOKEN, DENIED = "support", "no-support"
CUES = {
    SPOKEN: r"air|cas|hel[oi]\w*|apaches?|hinds?|art(?:y|illery)|guns?|rockets?|support\w*|hqs?",
    DENIED: (
        r"(?:no|without) (?:air|art\w*|hel\w*|support)\b[^.]*\b(?:either|both)"
        r"|neither\b[^.]*\b(?:support\w*|air|art\w*)"
    ),
}


def possible_support(rule: WarRule, state: State, fight: Engagement, spoken: bool) -> list[list[Aid]]:
    """What both sides could have added to an attack: the least that has each effect, the least first."""
    attacker = state.position.side(fight.attackers[0])
    own, other = (
        list(_additions(rule, state, fight, side, spoken)) for side in (attacker, enemy_of(attacker))
    )
    by_effect: dict[Hashable, list[Aid]] = {}
    both = ([*ours, *theirs] for ours, theirs in product(own, other))
    for added in sorted(both, key=lambda aids: (len(aids), sum(aid.die for aid in aids))):
        signed = [(aid, 1 if aid.side == attacker else -1) for aid in added]
        effect = (
            sum(sign for aid, sign in signed if aid.kind == "artillery"),
            sum(sign * aid.die for aid, sign in signed),
            tuple(sign * aid.piece.number("range") for aid, sign in signed if aid.piece and aid.kind == "hq"),
        )
        by_effect.setdefault(effect, added)
    return list(by_effect.values())


def _additions(
    rule: WarRule, state: State, fight: Engagement, side: str, spoken: bool
) -> Iterator[list[Aid]]:
    support = rule.book[Support]
    units, attacks = [*fight.attackers, *fight.defenders], side == state.position.side(fight.attackers[0])
    given = [aid for aid in fight.aid if aid.side == side]
    taken = {aid.piece.id for aid in given if aid.piece}
    at_hand = support.at_hand(state, side)
    fresh = (p for p in at_hand if state[ASSUMED].get(p.id, 0) + state[MISSIONS_USED].get(p.id, 0) < 2)
    offered = (Aid(side, piece) for piece in fresh if piece.id not in taken)
    able = [aid for aid in offered if not any(support.faults_in(state, [aid], units, fight.target))]
    choices: list[list[Sequence[Aid]]] = []
    for kind in ("artillery", "hq", "helicopter", "air"):
        # A side that declares one kind of support is taken to have declared all of it, unless the chat says more.
        used = [aid for aid in given if aid.kind == kind]
        if used and not spoken:
            continue
        if kind == "air":
            left = support.air_left(state, side)
            if left is None:
                is_unknown = spoken or state[PLANS][fight.target].inherited
                left = MOST_AIR_POINTS[attacks] if is_unknown else rule.reading(state, f"{side}-air") or 0
            most = min(
                left - state[ASSUMED].get(side, 0) * (support.air_left(state, side) is not None),
                MOST_AIR_POINTS[attacks],
            ) - sum(aid.air_points for aid in used)
            choices.append([(), *([Aid(side, None, points)] for points in range(1, most + 1))])
            continue
        pieces = [aid for aid in able if aid.kind == kind]
        worths: dict[Hashable, Sequence[Aid]] = {}
        for size in range(max(MOST_OF_A_KIND[attacks] - len(used), 0) + 1):
            for chosen in combinations(pieces, size):
                ranges = sum(aid.piece.number("range") for aid in chosen if aid.piece and kind == "hq")
                worths.setdefault((size, ranges, sum(aid.die for aid in chosen)), chosen)
        choices.append(list(worths.values()))
    return ([aid for part in parts for aid in part] for parts in product(*choices))
