"""Attacks: what is declared for them, and what the roll gives [S9.2, S9.3, 6.4]."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product, takewhile

from adjudicator.games.next_war_poland.advanced import LeftToPlayers
from adjudicator.games.next_war_poland.attackers import Attackers
from adjudicator.games.next_war_poland.bridges import Bridges
from adjudicator.games.next_war_poland.cells import Cell, Verdict, read_cells
from adjudicator.games.next_war_poland.chemicals import ChemicalWeapons
from adjudicator.games.next_war_poland.control import Control
from adjudicator.games.next_war_poland.odds import Arithmetic, Engagement
from adjudicator.games.next_war_poland.stacking import best_defenders, excess
from adjudicator.games.next_war_poland.supply import Logistics
from adjudicator.games.next_war_poland.support import Aid, Support
from adjudicator.games.next_war_poland.theatre import HIGH_GROUND, is_a, is_combat_unit, is_marine
from adjudicator.referee.chapter import Need
from adjudicator.referee.findings import Awaited, legal, names, note, unchecked
from adjudicator.rules.battle import Battle
from adjudicator.rules.plans import attackers_of
from adjudicator.rules.results import Results
from adjudicator.table import events as ev
from adjudicator.table.position import Piece, Position
from wargame.places import Place


class Attacks(Attackers):
    def join(self) -> None:
        super().join()
        self.support, self.odds = self.referee.chapter(Support), self.referee.chapter(Arithmetic)
        self.begin_phase()

    def begin_phase(self) -> None:
        super().begin_phase()
        self._leads: list[str] = []
        self._stack: set[str] = set()
        self._split: set[Place] = set()
        self._inherited = set() if self.referee.known else set(self.position.attacks)
        """Attacks that were declared before the logs begin."""

    # Declarations.

    def needs(self, event: ev.Event, position: Position) -> Need | None:
        if isinstance(event, ev.Declared) and event.action in (
            "support",
            "lead",
            "defend",
            "allied-air",
            "non-allied-air",
        ):
            planned = (
                position[ids[0]] for ids in position.attacks.values() if ids and ids[0] in position.pieces
            )
            return Need("combat", next(map(position.side, planned), ""), plain=True)
        target = self.plans.target_of(event, position) if isinstance(event, ev.Rolled) else None
        attackers = self.named_in(target, position) if target else []
        return Need("combat", position.side(attackers[0]), plain=True) if attackers else None

    def judge(self, event: ev.Event) -> bool:
        if "combat" not in self.referee.phase.does or self.referee.skips(self.referee.moment):
            return False
        if isinstance(event, ev.Declared) and event.action == "lead":
            self._leads.append(event.piece)
        elif isinstance(event, ev.Declared) and event.action == "defend":
            self._stack.add(event.piece)
        elif isinstance(event, ev.Declared) and not self._is_for_this_segment():
            return False
        elif not self.support.hear(event):
            return super().judge(event)
        return True

    def _is_for_this_segment(self) -> bool:
        attackers = (
            ids[0] for ids in self.position.attacks.values() if ids and ids[0] in self.position.pieces
        )
        sides = {self.position.side(self.position[id_]) for id_ in attackers}
        return not sides or any(self.referee.is_for("combat", side) for side in sides)

    def _is_from_boxes(self, target: Place) -> bool:
        """The shared chapter sees only attackers on the map."""
        return bool(self.named_in(target, self.position)) and not attackers_of(target, self.position)

    def watch(self, event: ev.Event) -> None:
        if not (isinstance(event, ev.Attacked) and self._is_from_boxes(event.target)):
            super().watch(event)
        elif self.loose_roll and not self.plans.waits_for_roll(event.target):
            (roll, _), self.loose_roll = self.loose_roll, None
            message = (
                f"The {roll.total} was rolled before this attack was declared. I take it to be this attack's."
            )
            self.referee.rule(note("combat.rolled-first", message, places=(event.target,)))
            self.resolve(event.target, roll)

    def awaited(self) -> Iterator[Awaited]:
        yield from super().awaited()
        for target in filter(self._is_from_boxes, self.position.attacks):
            side = self.position.side(self.named_in(target, self.position)[0])
            yield Awaited(side, f"roll for the attack on {self.at(target)}", (target.id,))

    # Resolving.

    def resolve(self, target: Place, roll: ev.Rolled) -> None:
        named = self.named_in(target, self.position)
        del self.position.attacks[target]
        target, side = self.theatre.ground_of(target), self.attacking_side(named)
        own = [unit for unit in named if self.position.side(unit) == side]
        # Artillery that is selected with its stack is there to support, or by oversight.
        attackers = list(filter(is_combat_unit, own)) or own
        everyone = self.defenders(target, side)
        # In a Land Area: the stack that the defender named, or else all that have not been attacked.
        chosen = [u for u in everyone if u.id in self._stack or any(u.id == each.id for each in named)]
        defenders = everyone if target.hex else chosen or self.fought.fresh(everyone)
        unformed = not target.hex and not chosen and self._are_several_stacks(defenders, target)
        if unformed:
            self.fought.defenders.difference_update(unit.id for unit in defenders)
        aid, unsure = self.support.aid_for(target)
        objection = next(self.objections(attackers, defenders, target), None)
        if not defenders and (self.has_beachhead(target) or any(map(self.theatre.is_afloat, attackers))):
            self.referee.chapter(LeftToPlayers).leave_landing(own, target)
        elif objection:
            self.referee.rule(objection)
        if defenders:
            self.support.spend(aid, (*attackers, *defenders), target, side)
            self.referee.chapter(ChemicalWeapons).used_on(target, attackers)
            pledged = {each.piece.id for each in aid if each.piece}
            guns = [
                u for u in own if is_a(u, "artillery", "hq") and u.id not in pledged and u not in attackers
            ]
            unsure += [Aid(side, self.referee.now, unit) for unit in guns]
            doubts = self._doubts(attackers, defenders, target, aid)
            doubt = "the defender named no stack" if unformed else next(doubts, "")
            self._fight(attackers, defenders, target, roll, (aid, unsure), doubt, objection is not None)
        self._stack.clear()
        self.support.forget()

    def _are_several_stacks(self, defenders: list[Piece], area: Place) -> bool:
        """Whether the defender must have split them without saying how: they are too many, or are attacked twice."""
        coming = takewhile(lambda event: not isinstance(event, ev.Phased), self.referee.upcoming())
        again = any(isinstance(e, ev.Attacked) and self.theatre.ground_of(e.target) == area for e in coming)
        if len(defenders) > 1 and (again or excess(defenders)):
            self._split.add(area)
        return area in self._split

    def _doubts(
        self, attackers: Sequence[Piece], defenders: Sequence[Piece], target: Place, aid: Sequence[Aid]
    ) -> Iterator[str]:
        """Why the players' result may rightly differ from mine."""
        units, position, support = (*attackers, *defenders), self.position, self.support
        if any(map(self.is_struck, units)) or target in self.marked_hexes("destroyed"):
            yield "strikes and chemical weapons are not checked"
        ashore = self.referee.chapter(Control).landed.intersection(u.id for u in attackers if is_marine(u))
        if ashore or any(self.theatre.is_afloat(u) or self.has_beachhead(u.place) for u in units):
            yield "amphibious assault and beachheads are not checked"
        if any(is_a(unit, "logistics") for unit in defenders):
            yield "the losses of depots and supply units are not checked"
        if any(map(self.referee.chapter(Logistics).is_disputed, units)):
            yield "a supply marker differs from what I trace"
        if self.referee.chapter(Bridges).is_unsure_near(target):
            yield "I cannot tell which bridges stand there"
        if support.net is None:
            if support.may_have_aircraft(target):
                yield "aircraft may support it, and no net support was declared"
            if position.has_marker(target, "helo-support") and all(a.kind != "helicopter" for a in aid):
                yield "a marker shows helicopter support, and no helicopter was declared"
            if support.discussed:
                yield "support or a lead unit seems to have been agreed in chat"
        if self.is_guessed and self.referee.moment.phase == "exploitation-combat":
            yield "with the phase button unpressed I cannot tell whether this is exploitation"
        if target.hex and (unseen := self._doubt(defenders)):
            yield unseen
        if target in self._inherited:
            yield "its support may be in a log that I was not given"

    def _leaders(
        self, units: Sequence[Piece], defending: Place | None = None
    ) -> tuple[list[Piece], list[Piece]]:
        """Those that may have led, and those of them that are presumed to."""
        declared = [unit for id_ in self._leads for unit in units if unit.id == id_][-1:]
        self._leads = [id_ for id_ in self._leads if all(unit.id != id_ for unit in units)]
        able = declared or self.odds.leaders(units, defending)
        ratings = [self.odds.rating(unit, units, defending).value for unit in able]
        return able, [unit for unit, rating in zip(able, ratings, strict=True) if rating == ratings[0]]

    def _fight(
        self,
        attackers: list[Piece],
        defenders: list[Piece],
        target: Place,
        roll: ev.Rolled,
        support: tuple[list[Aid], list[Aid]],
        doubt: str,
        faulted: bool,
    ) -> None:
        fresh = self.fought.fresh(defenders)
        (own, own_usual), (other, other_usual) = self._leaders(attackers), self._leaders(fresh, target)
        fights = [
            variant
            for leads in product(own, other)
            for variant in self._variants(Engagement(attackers, fresh, target, leads, support[0]), support[1])
        ]
        reckonings = [self.odds.work_out(fight) for fight in fights]
        cells: dict[Cell, None] = {}
        for fight, reckoning in zip(fights, reckonings, strict=True):
            leads = fight.leads[0].id, fight.leads[1].id
            cells |= dict.fromkeys(read_cells(reckoning, roll.total, attackers, fresh, leads))
            # The part of an overstacked hex that does not defend takes no loss [S8.1.1].
            if target.hex and excess(fresh):
                steps = sum(unit.steps for unit in best_defenders(fresh))
                for cell in read_cells(reckoning, roll.total, attackers, best_defenders(fresh), leads):
                    cells[cell._replace(defender=min(cell.defender, steps))] = None
        code, first, units = reckonings[0].result(roll.total), next(iter(cells)), (*attackers, *defenders)
        stand_in = any(unit.counter.reconstructed for unit in units)
        message = (
            f"{names(attackers)} against {names(defenders)} in {self.at(target)}: {reckonings[0].words()}."
        )
        first = first._replace(retreat=first.retreat and bool(target.hex))
        message += f" A roll of {roll.total} gives {code}: {first.words()}."
        ruling = note if faulted or doubt else legal
        self.referee.rule(
            ruling("combat.resolved", message, pieces=units, places=(target,), reconstructed=stand_in)
        )
        others = sorted(
            {
                r.result(roll.total)
                for f, r in zip(fights, reckonings, strict=True)
                if f.leads == fights[0].leads
            }
        )
        if doubt:
            self.referee.rule(
                unchecked("combat.unknown", f"The true result may differ: {doubt}.", places=(target,))
            )
        elif len(others) > 1:
            message = f"Support, or control of the hex, is in doubt, so I accept any of {', '.join(others)}."
            self.referee.rule(unchecked("combat.unknown", message, places=(target,)))
        self.fought.add(attackers, defenders)
        self.targets.add(target)
        self._inherited.discard(target)
        verdict = replace(
            self._verdict(() if doubt else tuple(cells), target, attackers),
            name=first.words(),
            lead_choices=frozenset((a.id, b.id) for a, b in product(own_usual, other_usual)),
            bystanders=frozenset(unit.id for unit in defenders if unit not in fresh),
            overstacked=bool(target.hex and excess(fresh)),
        )
        parties = self.party(attackers, verdict.attacker), self.party(defenders, verdict.defender)
        self.referee.chapter(Results).open(
            Battle(target, code, verdict, *parties, self.referee.now, stand_in, faulted)
        )

    def _variants(self, fight: Engagement, unsure: list[Aid]) -> Iterator[Engagement]:
        """The attack as declared, then as it may have been after air defense fire or with doubtful support."""
        side, net = self.position.side(fight.attackers[0]), self.support.net
        yield replace(fight, net_support=net)
        if self.referee.chapter(Control).is_unsure(fight.target):
            yield replace(fight, net_support=net, changed_hands=True)
        if unsure:
            other = [aid for aid in (*fight.aid, *unsure) if (aid in fight.aid) != (aid in unsure)]
            yield replace(fight, aid=other, net_support=net)
        if net is None and (self.support.fired_on or self.loose_roll):
            own, enemy = (sum(a.die for a in fight.aid if (a.side == side) == ours) for ours in (True, False))
            yield from (replace(fight, net_support=left) for left in range(-own, enemy + 1))

    def _verdict(self, cells: tuple[Cell, ...], target: Place, attackers: list[Piece]) -> Verdict:
        terrain = set(self.world.site(target).terrain)
        may_stand = bool(terrain & {"urban", "city", *HIGH_GROUND})
        hexes = 0 if not target.hex else 1 if may_stand else 2
        retreats = hexes and (not cells or any(cell.retreat for cell in cells))
        side = self.position.side(attackers[0])
        stacked = (other for unit in attackers if unit.place for other in self.stack(unit.place, side))
        return Verdict(
            name="",
            defender=f"retreat {hexes}" if retreats else "",
            advance="no" if not target.hex else "must" if cells else "may",
            cells=cells,
            hexes=hexes,
            may_stand=may_stand,
            followers=frozenset(unit.id for unit in stacked if not is_combat_unit(unit)),
        )
