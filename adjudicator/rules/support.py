"""What keeps a support counter out of a combat: the game's restrictions, or having flown already."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Finding, ids, illegal, places_of
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Rule
from adjudicator.engine.state import Fact, State
from adjudicator.rules.attacks import COMBAT_ROLL, Attack
from adjudicator.rules.combat_roll import CombatRoll
from adjudicator.rules.fights import FIGHTS
from adjudicator.rules.odds import Odds
from adjudicator.rules.reckoning import combat_rules
from adjudicator.rules.restrictions import on_support
from wargame.game import Game

USED = {
    "once-a-phase": Fact[frozenset[str]](frozenset(), "phase"),
    "once-a-turn": Fact[frozenset[str]](frozenset(), "turn"),
}


class Support(Rule):
    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        combat, bans = game.rules.combat, game.rules.restrictions.values()
        return bool(combat and (combat.support_uses in USED or any("support" in ban.forbids for ban in bans)))

    def prepare(self) -> None:
        self.rules = combat_rules(self.game)
        self.used = USED.get(self.rules.support_uses)

    def _counted(self, state: State, units: list[Piece]) -> list[Piece]:
        """Those that shift the odds, in the hexes of these defenders."""
        hexes = dict.fromkeys(places_of(units))
        pieces = [piece for place in hexes for piece in self.book[Odds].supporters(state, place)]
        sides = (
            [piece for piece in pieces if state.position.side(piece) == side] for side in self.game.sides
        )
        return [piece for own in sides for piece in own[: self.rules.support_limit]]

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        if action.verb != COMBAT_ROLL:
            return
        _, defenders, target = self.book[CombatRoll].parties(state, action)
        # What is sure about a gun is among the attack's own faults.
        for gun in self.book[Attack].defending_guns(
            state, target, self.book[CombatRoll].declared(state, action)
        ):
            yield from (each for each in on_support(state, gun, target) if not each.is_fault)
        is_again = self.book[Attack].is_fought_again(state, defenders)
        for piece in self._counted(state, defenders):
            yield from on_support(state, piece, piece.place or target)
            if self.used and piece.id in state[self.used] and not is_again:
                message = f"{piece.name} had already given support in this {self.used.lasts}."
                yield illegal("combat.restricted", message, pieces=(piece,), places=(target,))

    def after(self, state: State, action: Action) -> None:
        if self.used and action.verb == COMBAT_ROLL and state[FIGHTS]:
            defenders = [state[id_] for id_ in sorted(state[FIGHTS][-1].defenders)]
            state[self.used] |= set(ids(self._counted(state, defenders)))
