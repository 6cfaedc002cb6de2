"""Repairs, and damage that a side does to its own installations [S27.2.1, S27.9.1, S27.9.2, 13.7.4]."""

from collections.abc import Iterator, Mapping

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.superiority import REPAIRING
from adjudicator.games.next_war_poland.movement.capacity import LOST_POINTS
from adjudicator.games.next_war_poland.setting.facts import count_up
from adjudicator.games.next_war_poland.setting.steps import WarRoll
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a, is_combat_unit, is_within
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.games.next_war_poland.strikes.damage import DESTROYED, Damage, harm
from adjudicator.games.next_war_poland.strikes.targets import Targets
from adjudicator.games.next_war_poland.supply.points import SITED, SupplyPoints
from adjudicator.rules.chart_rolls import ChartRoll, Effect

MOST_ON_TRACKS = 4
"""Supply Points a turn."""
ON_TRACKS = Fact[Mapping[str, int]]({}, "turn")
DEMOLISHED = Fact[frozenset[str]](frozenset(), "turn")


def is_lift(piece: Piece) -> bool:
    """An Airmobile Points marker, whose repair buys back a lost point [S27.9.3.3]."""
    return piece.id.endswith("-airmobile")


class Repair(WarVerb):
    id = "repair"
    forms = (Form.PRESS,)
    buttons = ("repair",)
    faults = ("repair.not-allowed",)

    def side_of(self, state: State, action: Action) -> str:
        return self.book[Targets].owner(state, state[action.piece])

    def _price(self, piece: Piece) -> int:
        if is_lift(piece):
            return self.book[SupplyPoints].price("An aircraft or helicopter step")
        item = "AAA track" if piece.id.endswith("-aaa") else "Detection or SAM track"
        return self.book[SupplyPoints].price(
            item if is_a(piece, "defenses") else "A destroyed airfield or port"
        )

    def offers(self, state: State) -> Iterator[Action]:
        is_time = self.terms.advanced and {"reorganization", "replacement"}.intersection(state.phase.does)
        pieces = state.position.select(self.game.actions["repair"].on) if is_time else ()
        return (offer for offer in map(self.action, pieces) if self.fits(state, offer))

    def fits(self, state: State, seen: Action) -> bool:
        if not (self.terms.advanced and seen.piece and self.side_of(state, seen)):
            return False
        return "reorganization" in state.phase.does or (
            is_lift(state[seen.piece]) and self.arrival_turn(state) > 0
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        piece, side, why = state[action.piece], self.side_of(state, action), ""
        price, left = self._price(piece), self.book[SupplyPoints].left(state, side)
        if is_lift(piece):
            why = "" if any(whose == side for whose, _ in state[LOST_POINTS]) else "none has been lost"
        elif not is_a(piece, "defenses"):
            why = (
                "" if harm(state, piece) == DESTROYED or "destroyed" in piece.marks else "it is not destroyed"
            )
        elif self.book[Tracks].value(state, piece.id) >= (3 if piece.id.endswith("-aaa") else 10):
            why = "its track goes no higher"
        elif state[ON_TRACKS].get(side, 0) + price > MOST_ON_TRACKS:
            why = f"a side may spend {MOST_ON_TRACKS} Supply Points a turn on its tracks"
        elif side in state[SITED]:
            why = "an S-400 was placed this turn"
        if why := why or (f"that costs {price} Supply Points, with {left} left" if price > left else ""):
            yield self.breach(
                state,
                "repair.not-allowed",
                f"{piece.name} is repaired, but {why}.",
                is_lift(piece),
                pieces=(piece,),
            )

    def perform(self, state: State, action: Action) -> None:
        piece, side = state[action.piece], self.side_of(state, action)
        self.book[SupplyPoints].spend(
            state, piece, self._price(piece), f"the repair of {piece.name}", "S27.9", side, firm=True
        )
        if is_lift(piece):
            own = [lost for lost in state[LOST_POINTS] if lost[0] == side]
            state[LOST_POINTS] = (*(lost for lost in state[LOST_POINTS] if lost[0] != side), *own[1:])
            return
        if is_a(piece, "defenses"):
            self.book[Tracks].change(state, piece.id, 1, "its repair")
            count_up(state, ON_TRACKS, side, self._price(piece))
            return
        is_field = (
            piece.counter.id == "site-airfield"
            and piece.place
            and self.theatre.has(piece.place, {"airfield"})
        )
        self.book[Damage].mark_to_stay(state, piece.id, 1 if is_field else 2, "S27.9.1")
        state[REPAIRING] |= {piece.id}

    def words(self, state: State, action: Action) -> str:
        piece = state[action.piece]
        return f"repair {piece.name}" + (
            "" if is_a(piece, "defenses") or is_lift(piece) else f" in {self.at(piece.place)}"
        )


class Demolition(WarRoll):
    id = "demolish"
    buttons = ("demolish",)
    codes = ("mission.rolled", "strike.unknown")

    def side_of(self, state: State, action: Action) -> str:
        return self.book[Targets].owner(state, state[action.piece])

    def offers(self, state: State) -> Iterator[Action]:
        due = self.terms.advanced and "reorganization" in state.phase.does
        return (
            self.action(piece) for piece in state.position.select(self.game.actions["demolish"].on) if due
        )

    def fits(self, state: State, seen: Action) -> bool:
        return (
            self.terms.advanced
            and bool(seen.piece and self.side_of(state, seen))
            and "reorganization" in state.phase.does
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        site, side = state[action.piece], self.side_of(state, action)
        threatened = any(
            is_within(site.place, unit.place, 2) for unit in state.position.units(enemy_of(side))
        )
        why = (
            "it has had its roll"
            if site.id in state[DEMOLISHED]
            else ""
            if threatened
            else "no enemy is within two hexes"
        )
        if why := why or self.book[Targets].absence(state, site):
            message = f"{site.name} in {self.at(site.place)} is damaged on purpose, but {why}."
            yield self.breach(state, "mission.wrong-target", message, rule="S27.2.1", pieces=(site,))

    def roll(self, state: State, action: Action) -> ChartRoll:
        site, side = state[action.piece], self.side_of(state, action)
        own, place = state.position.units(side), site.place
        hqs = (unit for unit in own if is_a(unit, "hq") and not is_a(unit, "supreme"))
        brigades = (unit for unit in own if is_combat_unit(unit) and unit.counter.echelon != "battalion")
        return self.on(
            "deliberate-damage", "", f"Deliberate damage to {site.name} in {self.at(place)}", site, at=place
        ).given(
            {
                "hq": any(is_within(hq.place, place, int(hq.number("range"))) for hq in hqs),
                "brigade": any(is_within(unit.place, place, 1) for unit in brigades),
                "occupied": bool(state.position.units_at(place, enemy_of(side))),
            }
        )

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        self.book[Damage].hit(state, action.piece, effect.amount, roll.chart.rule)

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        state[DEMOLISHED] |= {action.piece}
