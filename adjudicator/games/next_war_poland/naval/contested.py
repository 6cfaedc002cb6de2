"""The roll for a contested move by sea [S8.5.6.4, S25.4]."""

from collections.abc import Iterable, Iterator

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Owed, names, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.naval.amphibious import Sailing
from adjudicator.games.next_war_poland.naval.fleets import Fleets
from adjudicator.games.next_war_poland.naval.ships import PERILS, VOYAGES, Peril
from adjudicator.games.next_war_poland.setting.initiative import Initiative
from adjudicator.games.next_war_poland.setting.steps import WarRoll
from adjudicator.games.next_war_poland.setting.terms import ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.strikes.damage import Damage
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.chart_rolls import ChartRoll, Effect


class ContestedMove(WarRoll):
    """One roll serves all that sail together."""

    id = "roll-contested-move"
    buttons = ("contested",)
    codes = ("naval.contested", "naval.unknown")

    def _convoy(self, state: State, id_: str) -> list[Piece]:
        voyage = state[VOYAGES][id_]
        return [state[other] for other, each in state[VOYAGES].items() if each == voyage]

    def offers(self, state: State) -> Iterator[Action]:
        firsts = {voyage: id_ for id_, voyage in reversed(list(state[VOYAGES].items())) if voyage.hazards}
        return (self.action(state[id_]) for id_ in firsts.values())

    def fits(self, state: State, seen: Action) -> bool:
        return seen.piece in state[VOYAGES] and bool(state[VOYAGES][seen.piece].hazards)

    def meanings(self, state: State, seen: Action) -> Iterable[Action]:
        if seen.option or len(seen.dice) != 1:
            return super().meanings(state, seen)
        return [offer._replace(dice=seen.dice) for offer in self.offers(state)]

    def owed(self, state: State) -> Iterator[Owed]:
        for offer in self.offers(state):
            what = f"roll for the contested move of {names(self._convoy(state, offer.piece))}"
            yield self.awaits(self.side_of(state, offer), what)

    def roll(self, state: State, action: Action) -> ChartRoll:
        voyage = state[VOYAGES][action.piece]
        side = self.side_of(state, action)
        convoy = self._convoy(state, action.piece)
        box, foe, fleets, tracks = voyage.hazards[0], enemy_of(side), self.book[Fleets], self.book[Tracks]
        lead, holder = self.book[Initiative].lead_in_the_air(state, side), self.book[Control].holder
        inshore = {holder(state, p) for p in state.world.neighbours(box) if p.kind == "box"}
        own = {
            ship.id
            for ship in (*fleets.ships_about(state, box, side, True), *convoy)
            if is_a(ship, "naval") and not is_a(ship, "amph")
        }
        what = f"The move of {names(convoy)} through {self.at(box)}"
        return self.on(
            "contested-sea", "Advanced" if self.terms.advanced else "Standard", what, *convoy, at=box
        ).given(
            {
                "own-ships": len(own),
                "enemy-ships": len(fleets.ships_about(state, box, foe, True)),
                "own-supremacy": lead == 3,
                "enemy-supremacy": lead == -3,
                "own-inshore": side in inshore,
                "enemy-inshore": foe in inshore,
                "asw": tracks.value(state, "asw") * (side == ALLIED),
                "submarines": tracks.value(state, "submarines") * (side == ALLIED),
                "mines": fleets.density(state, convoy[0], box, voyage[:2]),
                **fleets.batteries(state, foe, box),
            }
        )

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        voyage, damage, rule = state[VOYAGES][action.piece], self.book[Damage], roll.chart.rule
        troops = [piece for piece in roll.pieces if piece.is_unit]
        if effect.word == "lose":
            self.book[Sailing].hit_cargo(state, roll.pieces[0], 1, rule)
            for unit in troops[:1]:
                damage.lose_step(state, action.piece if state[action.piece].is_unit else unit.id, rule)
        elif effect.word == "risk" and not troops:
            state[PERILS] = {
                **state[PERILS],
                action.piece: Peril((voyage.start,), effect.amount, state.moment),
            }
        else:
            for piece in roll.pieces:
                damage.show(
                    state,
                    piece.moved(voyage.start),
                    f"put {piece.name} back in {self.at(voyage.start)}",
                    rule,
                    moves=True,
                )

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        voyage = state[VOYAGES][action.piece]
        left = (
            voyage.hazards[1:] if state[action.piece].place == roll.pieces[0].place or result == "-" else ()
        )
        after = voyage._replace(
            hazards=() if result in ("A", "DA") or (result != "-" and roll.pieces[0].is_unit) else left,
            rolled=True,
        )
        state[VOYAGES] = {id_: after if each == voyage else each for id_, each in state[VOYAGES].items()}

    def end_phase(self, state: State) -> None:
        for offer in self.offers(state):
            convoy = tuple(self._convoy(state, offer.piece))
            message = (
                f"The move of {names(convoy)} by sea is contested, and I did not see every roll for that."
            )
            state.say(unchecked("naval.unknown", message, rule="S8.5.6.4", pieces=convoy))
