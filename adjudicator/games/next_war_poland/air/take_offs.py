"""Support and moves by air, followed as missions so that air defenses may fire at them [S6.6, S23.5]."""

import math

from adjudicator.engine.actions import Action
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.aircraft import Aircraft
from adjudicator.games.next_war_poland.air.flights import flier, is_open
from adjudicator.games.next_war_poland.air.missions import (
    MISSIONS,
    TRANSPORTS,
    Kind,
    Mission,
    launch,
    mission_of,
    update,
)
from adjudicator.games.next_war_poland.combat.support import PLEDGED, Aid
from adjudicator.games.next_war_poland.movement.helicopters import BASES
from adjudicator.games.next_war_poland.movement.marches import Marches
from adjudicator.games.next_war_poland.movement.transport import Transport
from adjudicator.games.next_war_poland.naval.amphibious import AIRLIFTED
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.terms import ALLIED
from adjudicator.games.next_war_poland.setting.theatre import ONE_NATION, nation_of
from adjudicator.rules.fights import PLANS
from adjudicator.rules.travel import JOURNEYS
from wargame.places import Place

FLYING_VERBS = ("transport", "name-transport", "unsaid-transport", "paradrop", "rebase", "sail")


class TakeOffs(WarRule):
    def follow_support(self, state: State) -> None:
        aids = [aid for aid in state[PLEDGED] if aid.kind in ("aircraft", "helicopter", "air")]
        aids = [
            aid
            for aid in aids
            if flier(aid) in state.position and not (self.terms.advanced and aid.air_points)
        ]
        for mission in filter(is_open, state[MISSIONS]):
            if not any(flier(aid) in mission.pieces for aid in aids):
                update(state, mission._replace(pieces=()))
        for aid in aids:
            id_, helicopter = flier(aid), aid.kind == "helicopter"
            place = aid.target if aid.target in state[PLANS] else next(reversed(list(state[PLANS])), None)
            own = [m for m in state[MISSIONS] if is_open(m) and m.side == aid.side]
            mine = next((m for m in own if id_ in m.pieces and (aid.piece or m.place in (None, place))), None)
            flight = next(
                (m for m in own if (m.kind, m.place) == (Kind.AIR_SUPPORT, place) and not m.rolls), None
            )
            if mine:
                update(state, mine._replace(place=place))
            elif flight and aid.kind == "aircraft":
                update(state, flight._replace(pieces=(*flight.pieces, id_)))
            else:
                start = self.theatre.grounded(aid.piece).place if aid.piece and helicopter else None
                kind = Kind.HELICOPTER_SUPPORT if helicopter else Kind.AIR_SUPPORT
                launch(state, Mission(kind, aid.side, (id_,), place=place, start=start))
        state[PLEDGED] = tuple(self._weakened(state, aid) for aid in state[PLEDGED])

    def _is_among_strangers(self, state: State, aircraft: Piece, target: Place | None) -> bool:
        """By the option, an Allied aircraft gives half its support to other nations' troops [16.2.2]."""
        if not (
            target in state[PLANS] and self.uses("allied-support") and state.position.side(aircraft) == ALLIED
        ):
            return False
        assert target
        attackers = [state[id_] for id_ in state[PLANS][target].pieces]
        troops = [u for u in attackers if state.position.side(u) == ALLIED] or self.stack(
            state, target, ALLIED
        )
        own = nation_of(aircraft)
        return all(nation_of(unit) not in (ONE_NATION if own in ONE_NATION else (own,)) for unit in troops)

    def _weakened(self, state: State, aid: Aid) -> Aid:
        id_ = flier(aid)
        own = (m for m in state[MISSIONS] if is_open(m) and id_ in m.pieces)
        if not (mission := next((m for m in own if aid.piece or aid.target in (None, m.place)), None)):
            return aid
        if aid.kind == "aircraft":
            worth = self.book[Aircraft].rating(state, state[id_], "support")
            if self._is_among_strangers(state, state[id_], mission.place):
                worth = min(worth, math.ceil(state[id_].number("support") / 2))
        else:
            worth = int(state[id_].number("support")) if aid.piece else aid.air_points
        return aid._replace(left=0 if id_ in mission.gone else max(worth - mission.hindrance.get(id_, 0), 0))

    def _follow_move(self, state: State, piece: Piece) -> None:
        kinds: list[Kind] = []
        if piece.id in state[BASES]:
            kinds, start = [Kind.REBASING], state[BASES][piece.id]
        elif piece.id in state[AIRLIFTED]:
            kinds, start = [Kind.AIRMOBILE], state[AIRLIFTED][piece.id]
        elif piece.id in state[JOURNEYS] and (trip := self.book[Transport].trip_of(state, piece)):
            kinds = [Kind(mode) for mode in trip.weights if mode in TRANSPORTS]
            start = self.book[Marches].start(state, piece) or self.theatre["germany-area"]
            kinds = kinds if len(kinds) == len(trip.weights) else []
        old = mission_of(state, piece.id)
        if old and (old.rolls or old.kind not in (*TRANSPORTS, Kind.REBASING)):
            return
        if old:
            update(state, old._replace(pieces=tuple(id_ for id_ in old.pieces if id_ != piece.id)))
        end, side = self.theatre.grounded(piece).place, state.position.side(piece)
        if not kinds or self.theatre.ground_of(start) == end:
            return
        new = Mission(kinds[0], side, (piece.id,), place=end, start=self.theatre.ground_of(start))
        alike = (m for m in state[MISSIONS] if m[:2] == new[:2] and m[4:6] == new[4:6] and not m.rolls)
        if piece.is_unit and (stack := next(alike, None)):
            update(state, stack._replace(pieces=(*stack.pieces, piece.id)))
        else:
            launch(state, new)

    def after(self, state: State, action: Action) -> None:
        if action.verb in FLYING_VERBS or (action.verb == Marches.id and state[MISSIONS]):
            self._follow_move(state, state[action.piece])
        if state[PLEDGED] or any(map(is_open, state[MISSIONS])):
            self.follow_support(state)
