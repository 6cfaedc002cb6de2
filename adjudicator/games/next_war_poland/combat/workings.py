"""The cell that a combat roll gives as it was declared, and the others that it could have given [S9.2, S9.7]."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from adjudicator.engine.findings import Cause, Finding, ids, legal, listed, names, places_of, silent
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.flights import Flights, flier
from adjudicator.games.next_war_poland.air.missions import fired_at_over, mission_of
from adjudicator.games.next_war_poland.by_hand import FIRED_ON
from adjudicator.games.next_war_poland.combat.cells import Cell, is_overkill, read_cell
from adjudicator.games.next_war_poland.combat.chat import Figures
from adjudicator.games.next_war_poland.combat.declarations import LEADS
from adjudicator.games.next_war_poland.combat.heard import Heard
from adjudicator.games.next_war_poland.combat.odds import Arithmetic, Engagement, net_support
from adjudicator.games.next_war_poland.combat.support import Aid, Support
from adjudicator.games.next_war_poland.combat.undeclared import Addition, effect_of, possible_support
from adjudicator.games.next_war_poland.movement.stacking import best_defenders, excess
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.theatre import BEACHHEADS, HIGH_GROUND, is_a, is_combat_unit
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.attacks import COMBAT_ROLL
from adjudicator.rules.fights import PLANS
from adjudicator.rules.reckoning import Reckoning
from adjudicator.rulings import Verdict
from wargame.places import Place
from wargame.wording import counted


class Roll(NamedTuple):
    state: State
    """Before it."""
    fight: Engagement
    """As declared in the module."""
    defenders: Sequence[Piece]
    """With those that had retreated into the hex."""
    die: int
    heard: Heard
    leftovers: Sequence[Aid] = ()
    """Declared support that may have been for an attack that was thought better of."""

    @property
    def as_said(self) -> Engagement:
        return replace(self.fight, aid=[*self.fight.aid, *self.heard.aid])

    def refusal(self, outcome: str) -> Finding:
        """The fault in what the chat gives the attack. It takes the place of an earlier word on that."""
        message = " ".join([*(each.message for each in self.heard.refused), outcome])
        target, first = self.fight.target, self.heard.refused[0]
        subject = "refused", self.state.moment, target
        return replace(first, message=message, places=(target,), subject=subject)


class Working(NamedTuple):
    """One way in which the players may have worked an attack out."""

    fight: Engagement
    assumed: tuple[str, ...] = ()
    """What the module does not show, but the chat or the losses do."""
    doubted: tuple[str, ...] = ()
    """What nothing shows. With any, the play may be no more than a wrong result."""
    is_barred: bool = False
    """Whether it counts what the chat gives against the rules."""
    passed_over: tuple[str, ...] = ()

    @property
    def doubts(self) -> int:
        """What the players said that they did is likelier than anything else, allowed or not."""
        return -1 if self.is_barred else len(self.doubted)

    def doubting(self, words: str, fight: Engagement) -> "Working":
        return self._replace(fight=fight, doubted=(*self.doubted, words))

    def led_by(self, unit: Piece, passed_over: Sequence[Piece], is_unsure: bool) -> "Working":
        words = f"{unit.name} as a lead unit"
        led = self._replace(passed_over=self.passed_over + ids(passed_over))
        return led.doubting(words, self.fight) if is_unsure else led._replace(assumed=(*self.assumed, words))


def _spared(code: str, own: int, other: int) -> str:
    """The side that loses less than the cell says [S9.7.1.1]."""
    printed = (int(part) if part.isdecimal() else 0 for part in code.removesuffix("R").split("/"))
    sides = zip(("attacker", "defender"), (own, other), printed, strict=True)
    return next((side for side, lost, due in sides if lost == due - 1), "")


class Workings(WarRule):
    def prepare(self) -> None:
        self.odds = self.book[Arithmetic]

    def leaders(
        self, state: State, units: Sequence[Piece], defending: Place | None = None, said: Sequence[Piece] = ()
    ) -> list[list[Piece]]:
        """In groups that come to the same, the likeliest first."""
        if declared := [unit for id_ in state[LEADS] for unit in units if unit.id == id_]:
            return [declared[-1:]]
        named = [unit for unit in said if unit in units][-1:]
        return [named] * len(named) + self.odds.leaders(state, units, defending)

    def _leaders(self, roll: Roll) -> tuple[list[list[Piece]], list[list[Piece]]]:
        """One that is plainly named in the chat is as good as declared."""

        def possible(units: Sequence[Piece], defending: Place | None) -> list[list[Piece]]:
            groups = self.leaders(roll.state, units, defending, roll.heard.leads)
            return groups[:1] if groups[0][0] in roll.heard.sure_leads else groups

        return possible(roll.fight.attackers, None), possible(roll.fight.defenders, roll.fight.target)

    def _in_doubt(self, roll: Roll) -> Iterator[tuple[str, Engagement]]:
        """What I cannot tell, and the attack as it may then have been."""
        state, fight = roll.state, roll.as_said
        side, target = state.position.side(fight.attackers[0]), fight.target
        if self.book[Control].is_unsure(state, target):
            yield f"who controls {self.at(target)}", replace(fight, changed_hands=True)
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
            pieces = names(aid.piece for aid in unsure if aid.piece)
            yield f"whether {pieces} gave support", replace(fight, aid=[*fight.aid, *unsure])
        if fight.net_support is None and state[FIRED_ON]:
            fired_at = fired_at_over(state, target)
            exposed = [aid for aid in fight.aid if flier(aid) not in fired_at]
            own, enemy = (sum(a.die for a in exposed if (a.side == side) == ours) for ours in (True, False))
            why, net = "whether an unexplained roll was air defense fire", effect_of(fight.aid, side)[1]
            yield from ((why, replace(fight, net_support=net + cut)) for cut in range(-enemy, own + 1))

    def doubt_about(self, roll: Roll) -> str:
        """Why more than one result must be accepted, if that is so."""
        if not (others := list(self._in_doubt(roll))):
            return ""
        first = self.odds.work_out(roll.state, roll.as_said).result(roll.die)
        found = ((why, self.odds.work_out(roll.state, fight).result(roll.die)) for why, fight in others)
        if not (differing := [(why, result) for why, result in found if result != first]):
            return ""
        reasons, results = (dict.fromkeys(each) for each in zip(*differing, strict=True))
        return f"I cannot tell {listed(reasons, 'or')}, so I accept any of {', '.join(sorted({first, *results}))}."

    def first_cell(self, roll: Roll) -> Cell:
        """As the attack was declared, in the module and in chat."""
        leads = [groups[0] for groups in self._leaders(roll)]
        return next(self.cells(roll, self._with(roll, Addition(roll.heard.aid)), leads))

    def _with(self, roll: Roll, added: Addition) -> Working:
        given = {(aid.side, aid.kind) for aid in added.aid}
        dropped = [f"no {self._words(aid)}" for aid in roll.heard.aid if (aid.side, aid.kind) not in given]
        unsaid = [aid for aid in added.aid if (aid.side, aid.kind) in added.doubted]
        return Working(
            replace(roll.fight, aid=[*roll.fight.aid, *added.aid]),
            tuple(self._words(aid) for aid in added.aid if aid not in unsaid),
            (*map(self._words, unsaid), *dropped),
        )

    def _workings(self, roll: Roll) -> Iterator[Working]:
        first = self._with(roll, Addition(roll.heard.aid))
        said = first.fight
        yield first
        yield from (first._replace(fight=fight) for _, fight in self._in_doubt(roll))
        if self.theatre.has(said.target, {"city"}):
            older_chart = (
                "no die modifier for light infantry in a city (only a later edition's chart has one)"
            )
            yield first.doubting(older_chart, replace(said, light_in_city=False))
        for aid in (aid for aid in said.aid if aid.kind == "helicopter" and aid.left):
            # A log shows no flight path, and one over the enemy makes the fire at it worse.
            mission = mission_of(roll.state, aid.piece.id) if aid.piece else None
            words = f"less {self._words(aid)}, for fire on a route over the enemy"
            for left in range(aid.die) if mission and mission.rolls else ():
                weaker = replace(
                    said, aid=[each._replace(left=left) if each is aid else each for each in said.aid]
                )
                if mission and self.book[Flights].overflight(roll.state, mission) is None:
                    yield Working(weaker, (*first.assumed, words))
                elif not roll.heard.is_complete:
                    yield first.doubting(words, weaker)
        if roll.leftovers:
            rest = [Aid(aid.side) if aid in roll.leftovers else aid for aid in said.aid]
            yield first.doubting(
                f"{listed(map(self._words, roll.leftovers))} taken back", replace(said, aid=rest)
            )
        for added in possible_support(self, roll.state, roll.fight, roll.heard):
            working = self._with(roll, added)
            yield working
            if roll.heard.barred and not working.doubted:
                yield Working(replace(said, aid=[*working.fight.aid, *roll.heard.barred]), is_barred=True)

    def every_cell(self, roll: Roll) -> list[Cell]:
        """Each by the working that assumes least."""
        own, other = self._leaders(roll)
        side, usual = roll.state.position.side(roll.fight.attackers[0]), (own[0], other[0])
        columns: dict[Hashable, Reckoning] = {}

        def result(fight: Engagement, leads: Sequence[Sequence[Piece]]) -> tuple[tuple[str, bool], Figures]:
            # Most workings differ only on the die, which saves working each one out.
            on_column, on_die = effect_of(fight.aid, side)
            key = on_column, leads[0][0].id, leads[1][0].id, fight.changed_hands, fight.light_in_city
            if key not in columns:
                bare = replace(fight, leads=(leads[0][0], leads[1][0]), net_support=0)
                columns[key] = self.odds.work_out(roll.state, bare)
            net = net_support(on_die if fight.net_support is None else fight.net_support)
            found = columns[key]
            code = found.result(roll.die + net)
            return (code, is_overkill(found)), Figures(found.column, str(found.modifier + net)).with_result(
                code
            )

        # A column, a modifier or a result that is called out with the roll, and that is right, rules out any other.
        pairs = zip(roll.heard.figures, result(roll.as_said, usual)[1], strict=True)
        agreed = {index: said for index, (said, worked) in enumerate(pairs) if said == worked}
        # A single loss shows who led, unless a second may be given to stand fast.
        one_loss = ("1",) if self._may_stand(roll.state, roll.fight.target) else ("1", "1R")
        best: dict[Hashable, tuple[Working, Sequence[Sequence[Piece]]]] = {}
        for working, leads in product(self._workings(roll), list(product(own, other))):
            code, figures = result(working.fight, leads)
            if any(figures[index] != figure for index, figure in agreed.items()):
                continue
            lesser = [role for role in (0, 1) if leads[role] is not usual[role]]
            matters = bool(lesser) and code != result(working.fight, usual)[0]
            losses = code[0].split("/")
            if matters and any(losses[role] == "-" for role in lesser):
                continue  # Only a loss can show who led.
            for role in lesser:
                is_unsure = (matters and losses[role] not in one_loss) or usual[role][0] in roll.heard.leads
                working = working.led_by(leads[role][0], usual[role] if matters else (), is_unsure)
            key = code, ids(leads[0]), ids(leads[1])
            if key not in best or working.doubts < best[key][0].doubts:
                best[key] = working, leads
        likeliest = sorted(best.values(), key=lambda pair: pair[0].doubts)
        return list(dict.fromkeys(cell for pair in likeliest for cell in self.cells(roll, *pair)))

    def _may_stand(self, state: State, target: Place) -> bool:
        return not {"urban", "city", *HIGH_GROUND}.isdisjoint(state.world.site(target).terrain)

    def _words(self, aid: Aid) -> str:
        if aid.piece:
            return f"support from {aid.piece.name}"
        return counted(aid.air_points, f"{self.named(aid.side)} air point")

    def _remarks(
        self, roll: Roll, working: Working, reckoning: Reckoning, result: str
    ) -> tuple[Finding, Finding]:
        """Each takes the place of what was said of another working of the same roll."""
        fight = working.fight
        units, where = (*fight.attackers, *roll.defenders), self.at(fight.target)
        subject = roll.state.moment, fight.target, ids(fight.attackers)
        account = legal(
            "combat.resolved",
            f"{names(fight.attackers)} against {names(roll.defenders)} in {where}: {reckoning.words()}. "
            f"A roll of {roll.die} gives {reckoning.result(roll.die)}: {result}.",
            pieces=units,
            places=tuple(dict.fromkeys((fight.target, *places_of(fight.attackers)))),
            reconstructed=any(unit.counter.reconstructed for unit in units),
            cause=Cause((COMBAT_ROLL,), place=fight.target, moment=roll.state.moment),
            subject=("combat", *subject),
        )
        remark = replace(
            account, code="combat.assumed", rule="S9.2", reconstructed=False, subject=("assumed", *subject)
        )
        if working.is_barred:
            refusal = roll.refusal("The result that was played counts it all the same.")
            return account, replace(refusal, pieces=units)
        if working.doubted:
            first, code = self.first_cell(roll), reckoning.result(roll.die)
            played = f"it was played as {code}" if code != first.code else "its losses were not taken so"
            message = (
                f"The play after the attack on {where} fits only if that had {listed(working.doubted)}, which nobody "
                f"declared. If it did not, there is a fault: the result is {first.code} ({first.name}), "
                f"and {played}."
            )
            return account, replace(remark, verdict=Verdict.UNCHECKED, message=message)
        if working.assumed:
            what = listed(working.assumed)
            message = (
                f"Beyond what was declared in the module, I take the attack on {where} to have had {what}."
            )
            return account, replace(remark, verdict=Verdict.NOTE, message=message)
        return account, silent(subject=remark.subject)

    def cells(
        self,
        roll: Roll,
        working: Working,
        leads: Sequence[Sequence[Piece]],
    ) -> Iterator[Cell]:
        """One, unless the rules can be read in two ways."""
        fight = replace(working.fight, leads=(leads[0][0], leads[1][0]))
        state, attackers, defenders, target = roll.state, fight.attackers, fight.defenders, fight.target
        reckoning = self.odds.work_out(state, fight)
        may_stand = self._may_stand(state, target)
        hexes = 0 if not target.hex else 1 if may_stand else 2
        side, overstacked = state.position.side(attackers[0]), bool(target.hex and excess(state, defenders))
        stacked = (other for place in places_of(attackers) for other in self.stack(state, place, side))
        followers = frozenset(unit.id for unit in stacked if not is_combat_unit(unit))
        readings = read_cell(reckoning, roll.die, attackers, defenders)
        if overstacked:
            # The part of the stack that does not defend need take no loss [S8.1.1].
            part = best_defenders(state, defenders)
            steps = sum(unit.steps for unit in part)
            readings += [
                (own, min(other, steps), r)
                for own, other, r in read_cell(reckoning, roll.die, attackers, part)
            ]
        for own, other, retreat in readings:
            retreats = retreat and hexes > 0
            ours, theirs = (counted(steps, "step") if steps else "nothing" for steps in (own, other))
            name = f"the attacker loses {ours}, the defender {theirs}{' and retreats' if retreats else ''}"
            if spared := _spared(reckoning.result(roll.die), own, other):
                name += f"; the {spared} is spared a step, as the other side has too few to pay with"
            yield Cell(
                code=reckoning.result(roll.die),
                name=name,
                remarks=self._remarks(roll, working, reckoning, name),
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
                assumed=tuple(fight.aid[len(roll.fight.aid) :]),
                doubts=working.doubts,
                passed_over=frozenset(working.passed_over),
            )
