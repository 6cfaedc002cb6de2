"""The two US supply units, which come free [11.5, 11.6]."""

from collections.abc import Iterator

from adjudicator.engine.actions import Action
from adjudicator.engine.findings import Details, Finding, illegal, legal
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.naval.beaches import ASSAULTS, beachhead_in
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED
from adjudicator.games.next_war_poland.setting.theatre import is_a, is_marine
from adjudicator.games.next_war_poland.setting.verbs import PieceThenPlace
from adjudicator.games.next_war_poland.supply.lines import Communications
from adjudicator.rulings import Verdict
from wargame.places import Place

ITS_HQ = "us-4-hq"
HAS_COME = Fact(False)
"""Once it has, the Army's is rebuilt like any other."""


def comes_free(state: State, piece: Piece) -> bool:
    return is_a(piece, "msu") and (is_marine(piece) or (piece.face.nation == "us" and not state[HAS_COME]))


class UsSupplyUnits(PieceThenPlace):
    id = "bring-on-supply-unit"
    rethought_until = "turn"
    early = Leeway(within=8)

    def _is_waiting(self, state: State, piece: Piece) -> bool:
        return state.moment.turn > 0 and comes_free(state, piece) and not self.theatre.is_in_play(piece.place)

    def _sites(self, state: State, piece: Piece) -> list[Place]:
        if is_marine(piece):
            beaches = (a.beach for a in state[ASSAULTS].values() if a.beach and a.turn == state.moment.turn)
            return [place for place in beaches if beachhead_in(state, place, ALLIED) or not place.hex]
        cities = self.book[Communications].network(state, ALLIED).at_home("urban")
        depots = (self.theatre.grounded(depot).place for depot in state.position.select("allied depot"))
        return [
            *cities,
            *(p for p in depots if p and self.theatre.is_in_play(p)),
            self.theatre["germany-area"],
        ]

    def _is_due(self, state: State, piece: Piece) -> bool:
        if is_marine(piece):
            return bool(self._sites(state, piece))
        hq = state.position.pieces.get(ITS_HQ)
        return bool(
            hq
            and self.arrival_turn(state)
            and (self.theatre.is_in_play(hq.place) or state.position.is_dead(hq))
        )

    def offers(self, state: State) -> Iterator[Action]:
        for piece in state.position.select("msu us, msu usmc") if state.side != NON_ALLIED else ():
            if self._is_waiting(state, piece) and self._is_due(state, piece):
                yield self.action(piece)

    def places(self, state: State, action: Action) -> Iterator[Place]:
        return iter(dict.fromkeys(self._sites(state, state[action.piece])))

    def fits(self, state: State, seen: Action) -> bool:
        return self._is_waiting(state, state[seen.piece]) and self.theatre.is_in_play(seen.place)

    def _ruling(self, state: State, action: Action) -> Finding:
        assert action.place
        piece, place = state[action.piece], self.theatre.ground_of(action.place)
        rule, when, where = (
            ("11.6", "an amphibious assault", "that assault's beachhead or Land Area")
            if is_marine(piece)
            else ("11.5", "the 4th Division's headquarters", "a depot or a friendly Urban hex")
        )
        comes = f"{piece.name} arrives in {self.at(place)}"
        about = Details(rule=rule, pieces=(piece,), places=(place,))
        if not self._is_due(state, piece):
            return self.breach(
                state, "reinforcement.early", f"{comes}, but it comes with {when}.", True, **about
            )
        if place not in self._sites(state, piece):
            return illegal("reinforcement.wrong-place", f"{comes}, but it belongs in {where}.", **about)
        return legal("reinforcement.legal", f"{comes}.", **about)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if (finding := self._ruling(state, action)).verdict is not Verdict.LEGAL:
            yield finding

    def perform(self, state: State, action: Action) -> None:
        if not state.objections:
            state.say(self._ruling(state, action))
        state[HAS_COME] |= not is_marine(state[action.piece])
        state.handle(action)

    def words(self, state: State, action: Action) -> str:
        return f"bring on {state[action.piece].name}" + (
            f" in {self.at(action.place)}" if action.place else ""
        )
