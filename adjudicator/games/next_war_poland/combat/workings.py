"""The cell that a combat roll gives as it was declared, and the others that it could have given [S9.2, S9.7]."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from adjudicator.engine.findings import Cause, Finding, ids, legal, listed, names, places_of, silent
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.missions import mission_of
from adjudicator.games.next_war_poland.by_hand import FIRED_ON
from adjudicator.games.next_war_poland.combat.cells import Cell, read_cell
from adjudicator.games.next_war_poland.combat.declarations import LEADS
from adjudicator.games.next_war_poland.combat.odds import Arithmetic, Engagement
from adjudicator.games.next_war_poland.combat.support import Aid, Support
from adjudicator.games.next_war_poland.combat.undeclared import DENIED, SPOKEN, possible_support
from adjudicator.games.next_war_poland.movement.stacking import best_defenders, excess
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.theatre import BEACHHEADS, HIGH_GROUND, is_a, is_combat_unit
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.attacks import COMBAT_ROLL, PLANS
from adjudicator.rules.odds import Reckoning
from adjudicator.rulings import Verdict
from wargame.places import Place
from wargame.wording import counted

LESS_LIKELY = 5.0
"""More than a reading gains by leaving a side with nothing to do."""


class Roll(NamedTuple):
    state: State
    """Before it."""
    fight: Engagement
    """As declared."""
    defenders: Sequence[Piece]
    """With those that had retreated into the hex."""
    die: int
    cues: tuple[str, ...]


class Workings(WarRule):
    def prepare(self) -> None:
        self.odds = self.book[Arithmetic]

    def leaders(
        self, state: State, units: Sequence[Piece], defending: Place | None = None
    ) -> list[list[Piece]]:
        declared = [unit for id_ in state[LEADS] for unit in units if unit.id == id_]
        return [declared[-1:]] if declared else self.odds.leaders(state, units, defending)

    def _leaders(self, roll: Roll) -> tuple[list[list[Piece]], list[list[Piece]]]:
        state, fight = roll.state, roll.fight
        return self.leaders(state, fight.attackers), self.leaders(state, fight.defenders, fight.target)

    def _in_doubt(self, roll: Roll) -> Iterator[Engagement]:
        """The attack as it may have been after air defense fire, or with doubtful support or control."""
        state, fight = roll.state, roll.fight
        side, target = state.position.side(fight.attackers[0]), fight.target
        if self.book[Control].is_unsure(state, target):
            yield replace(fight, changed_hands=True)
        counted_in = {*ids(fight.attackers), *(aid.piece.id for aid in fight.aid if aid.piece)}
        selected = (
            state[id_]
            for id_ in state[PLANS][target].pieces
            if id_ in state.position and id_ not in counted_in
        )
        guns = [
            Aid(side, u) for u in selected if is_a(u, "artillery", "hq") and state.position.side(u) == side
        ]
        if unsure := [*self.book[Support].flown_in(state, target)[1], *guns]:
            yield replace(fight, aid=[*fight.aid, *unsure])
        if fight.net_support is None and state[FIRED_ON]:
            own, enemy = (sum(a.die for a in fight.aid if (a.side == side) == ours) for ours in (True, False))
            yield from (replace(fight, net_support=left) for left in range(-own, enemy + 1))

    def results_in_doubt(self, roll: Roll) -> list[str]:
        fights = list(self._in_doubt(roll))
        reckonings = (
            self.odds.work_out(roll.state, fight) for fight in ([roll.fight, *fights] if fights else ())
        )
        return sorted({reckoning.result(roll.die) for reckoning in reckonings})

    def every_cell(self, roll: Roll) -> list[Cell]:
        """Each by the working that assumes least."""
        declared = roll.fight
        fights: list[tuple[Engagement, list[str]]] = [
            (fight, []) for fight in (declared, *self._in_doubt(roll))
        ]
        if self.theatre.has(declared.target, {"city"}):
            older_chart = (
                "no die modifier for light infantry in a city, which only a later edition's chart shows"
            )
            fights.append((replace(declared, light_in_city=False), [older_chart]))
        for aid in (aid for aid in declared.aid if aid.kind == "helicopter" and aid.left):
            # A log shows no flight path, and one over the enemy makes the fire at it worse.
            mission = mission_of(roll.state, aid.piece.id) if aid.piece else None
            for left in range(aid.die) if mission and mission.rolls else ():
                weaker = [each._replace(left=left) if each is aid else each for each in declared.aid]
                fights.append((replace(declared, aid=weaker), ["that a helicopter flew over the enemy"]))
        if DENIED not in roll.cues:
            for added in possible_support(self, roll.state, declared, SPOKEN in roll.cues)[1:]:
                fights.append((replace(declared, aid=[*declared.aid, *added]), list(map(self._words, added))))
        own, other = self._leaders(roll)
        found: dict[Cell, Cell] = {}
        for (fight, assumed), leads in product(fights, list(product(own, other))):
            lesser = [group[0] for group in leads if group not in (own[0], other[0])]
            led = replace(fight, leads=(leads[0][0], leads[1][0]))
            for cell in self.cells(
                roll, led, leads, [*assumed, *(f"{u.name} as a lead unit" for u in lesser)]
            ):
                found.setdefault(cell, cell)
        return list(found)

    def _words(self, aid: Aid) -> str:
        if aid.piece:
            return f"support from {aid.piece.name}"
        return counted(aid.air_points, f"{self.named(aid.side)} air point")

    def _remarks(
        self, roll: Roll, fight: Engagement, reckoning: Reckoning, result: str, assumed: Sequence[str]
    ) -> tuple[Finding, Finding]:
        """Each takes the place of what was said of another working of the same roll."""
        units, where = (*fight.attackers, *roll.defenders), self.at(fight.target)
        subject = roll.state.moment, fight.target, ids(fight.attackers)
        account = legal(
            "combat.resolved",
            f"{names(fight.attackers)} against {names(roll.defenders)} in {where}: {reckoning.words()}. "
            f"A roll of {roll.die} gives {reckoning.result(roll.die)}: {result}.",
            pieces=units,
            places=tuple(dict.fromkeys((fight.target, *places_of(fight.attackers)))),
            reconstructed=any(unit.counter.reconstructed for unit in units),
            cause=Cause((COMBAT_ROLL,), place=fight.target),
            subject=("combat", *subject),
        )
        if not assumed:
            return account, silent(subject=("assumed", *subject))
        message = (
            f"The play after the attack on {where} does not fit that attack as it was declared in the module. "
            f"It does if I assume {listed(assumed)}. Check that this was agreed before the roll."
        )
        # Support that nobody declared or spoke of may be no more than a wrong result.
        is_bare = len(fight.aid) > len(roll.fight.aid) and not (
            SPOKEN in roll.cues or roll.state[PLANS][fight.target].inherited
        )
        return account, replace(
            account,
            verdict=Verdict.UNCHECKED if is_bare else Verdict.NOTE,
            code="combat.assumed",
            message=message,
            rule="S9.2",
            reconstructed=False,
            subject=("assumed", *subject),
        )

    def cells(
        self,
        roll: Roll,
        fight: Engagement,
        leads: Sequence[Sequence[Piece]] = (),
        assumed: Sequence[str] = (),
    ) -> Iterator[Cell]:
        """One, unless the rules can be read in two ways."""
        state, attackers, defenders, target = roll.state, fight.attackers, fight.defenders, fight.target
        leads, reckoning = (
            leads or [groups[0] for groups in self._leaders(roll)],
            self.odds.work_out(state, fight),
        )
        may_stand = not {"urban", "city", *HIGH_GROUND}.isdisjoint(state.world.site(target).terrain)
        hexes = 0 if not target.hex else 1 if may_stand else 2
        side, overstacked = state.position.side(attackers[0]), bool(target.hex and excess(defenders))
        stacked = (other for place in places_of(attackers) for other in self.stack(state, place, side))
        followers = frozenset(unit.id for unit in stacked if not is_combat_unit(unit))
        readings = read_cell(reckoning, roll.die, attackers, defenders)
        if overstacked:
            # The part of the stack that does not defend need take no loss [S8.1.1].
            part = best_defenders(defenders)
            steps = sum(unit.steps for unit in part)
            readings += [
                (own, min(other, steps), r)
                for own, other, r in read_cell(reckoning, roll.die, attackers, part)
            ]
        for own, other, retreat in readings:
            retreats = retreat and hexes > 0
            ours, theirs = (counted(steps, "step") if steps else "nothing" for steps in (own, other))
            name = f"the attacker loses {ours}, the defender {theirs}{' and retreats' if retreats else ''}"
            yield Cell(
                code=reckoning.result(roll.die),
                name=name,
                remarks=self._remarks(roll, fight, reckoning, name, assumed),
                defender=f"retreat {hexes}" if retreats else "",
                advance="must" if target.hex else "no",
                steps=(own, other),
                leads=tuple(
                    ids(group) if steps else () for group, steps in zip(leads, (own, other), strict=True)
                ),
                hexes=hexes,
                retreats=retreats,
                may_stand=may_stand or any(unit.counter.id in BEACHHEADS.values() for unit in defenders),
                marines=frozenset(ids(filter(self.theatre.is_afloat, attackers))),
                bystanders=frozenset(unit.id for unit in roll.defenders if unit not in defenders),
                overstacked=overstacked,
                followers=followers,
                assumed=tuple(fight.aid[len(roll.fight.aid) :]) if assumed else (),
            )
