"""13.7: aircraft pin enemy stacks."""

from collections.abc import Iterator

from adjudicator.engine import slips
from adjudicator.engine.actions import END_PHASE, Action, Form
from adjudicator.engine.figures import Modifier, Question
from adjudicator.engine.findings import (
    Absence,
    Cause,
    Finding,
    Owed,
    about,
    ids,
    illegal,
    legal,
    names,
    note,
    silent,
    unchecked,
)
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Verb, only_with
from adjudicator.engine.state import Fact, State, itself
from adjudicator.games.visegrad.air_combat import Interception, against_mission, end_mission
from adjudicator.games.visegrad.cyberwar import level
from adjudicator.games.visegrad.missions import FLOWN, MISSIONS, ready
from adjudicator.games.visegrad.names import RUSSIAN, other
from adjudicator.games.visegrad.occupation import Occupation
from wargame.places import Place
from wargame.values import Number, spell

INTERDICTED = "interdicted"

PINNED = Fact[frozenset[str]](frozenset(), about=itself)
PERHAPS_PINNED = Fact[frozenset[str]](frozenset())
"""Units whose marker may be this turn's, or one that nobody cleared."""
TRIED = Fact(False, "phase")


class Interdiction(Verb):
    id = "interdict"
    forms = (Form.ROLL,)
    buttons = ("interdiction",)
    faults = ("interdiction.wrong-phase", "interdiction.no-target", "interdiction.no-aircraft")

    def join(self, state: State) -> None:
        # A marker that is seen in a later phase is one that nobody cleared.
        if {"interdiction", "movement"}.intersection(state.phase.does):
            state[PINNED] = frozenset(
                u.id for u in state.position.units() if state.position.is_marked(u, INTERDICTED)
            )
            state[PERHAPS_PINNED] = frozenset() if state.known else state[PINNED]

    def modifiers(self, state: State, question: Question) -> Iterator[Modifier]:
        if question.what == "movement" and question.unit and question.unit.id in state[PINNED]:
            doubt = "interdiction.unknown" if question.unit.id in state[PERHAPS_PINNED] else ""
            yield Modifier(INTERDICTED, times=0, rule="13.7", doubt=doubt)

    @only_with("interdiction")
    def offers(self, state: State) -> Iterator[Action]:
        for id_, mission in state[MISSIONS].items() if "interdiction" in state.phase.does else ():
            if state.position.side(state[id_]) == state.side and state.position.units_at(
                mission.place, other(state.side)
            ):
                yield self.action(state[id_], place=mission.place)

    def meanings(self, state: State, seen: Action) -> list[Action]:
        if not seen.piece:
            return list(super().meanings(state, seen._replace(option="")))
        piece, mission = state[seen.piece], state[MISSIONS].get(seen.piece)
        return [seen._replace(place=mission.place if mission else piece.place if piece.on_map else None)]

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        piece, place, side = state[action.piece], action.place, self.side_of(state, action)
        places = (place,) if place else ()
        if not state.is_for("interdiction", side):
            message = f"{piece.name} tried to interdict in {state.phase.name}."
            yield illegal("interdiction.wrong-phase", message, pieces=(piece,), places=places)
        elif piece.id in state[FLOWN] and piece.id not in state[MISSIONS]:
            message = f"{piece.name} rolled to interdict after its mission was over."
            yield illegal("interdiction.no-aircraft", message, pieces=(piece,), places=places)
        elif place is None:
            message = f"{piece.name} rolled to interdict from off the map, so I cannot tell at what."
            yield unchecked("interdiction.unknown", message, pieces=(piece,))
        elif not state.position.units_at(place, other(side)):
            message = f"{piece.name} rolled to interdict {place.id}, where no enemy unit stands."
            yield illegal("interdiction.no-target", message, pieces=(piece,), places=places)
        else:
            yield from against_mission(state, place)

    def perform(self, state: State, action: Action) -> None:
        piece, place, side = state[action.piece], action.place, self.side_of(state, action)
        state[TRIED] = True
        if place is None:
            return
        end_mission(state, place)
        if any(each.code.startswith("interdiction.") for each in state.objections):
            return
        state[FLOWN] |= {piece.id}
        for country in self.book[Occupation].countries_of(place) if side == RUSSIAN else ():
            self.book[Occupation].enter(state, country, piece, place)
        targets, roll = state.position.units_at(place, other(side)), action.total
        jamming, cost = max(0, level(state, other(side)) - level(state, side)), _cover(state, place)
        less = f", less {jamming} for Cyberwar, is {roll - jamming}" if jamming else ""
        if roll - jamming > cost:
            state[PINNED] = state[PINNED].union(ids(targets))
        fate = f"{names(targets)} may move only one hex" if roll - jamming > cost else "it fails"
        message = (
            f"{piece.name} interdicts {place.id}: a roll of {roll}{less} against {spell(cost)}, so {fate}."
        )
        state.say(
            legal(
                "interdiction.rolled",
                message,
                pieces=(piece, *targets),
                places=(place,),
                subject=(self.id, place),
            )
        )

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        if action.option != INTERDICTED or action.form not in (Form.MARK, Form.ADD) or not state.known:
            return
        units = [state[action.piece]] if action.form is Form.MARK else state.position.units_at(action.place)
        if free := [u for u in units if u.id not in state[PINNED]]:
            message = f"No roll that I saw interdicts {names(free)}, so the marker has no effect."
            # With plain dice, the marker shows which of several aircraft the last one was for.
            is_waiting = any(roll.place == free[0].place for roll in self.offers(state))
            yield note(
                "interdiction.unearned",
                message,
                **about(*free),
                unlikely=slips.FAR_FETCHED if is_waiting else slips.SELDOM,
                subject=(self.id, free[0].place),
            )

    def corrected(self, state: State, piece: Piece) -> None:
        if not state.position.is_marked(piece, INTERDICTED):
            state[PINNED] -= {piece.id}

    def end_phase(self, state: State) -> None:
        if "movement" in state.phase.does:
            state[PINNED] = state[PERHAPS_PINNED] = frozenset()
        elif "interdiction" in state.phase.does and not state[TRIED] and ready(state, state.side):
            message = (
                f"{state.player(state.side)} had aircraft, and may have had no chance to interdict with them."
            )
            state.say(
                silent(
                    absence=Absence(
                        state.side, Cause((END_PHASE,)), note("interdiction.passed-over", message)
                    )
                )
            )

    @only_with("interdiction")
    def owed(self, state: State) -> Iterator[Owed]:
        for place in (action.place for action in self.offers(state) if action.place):
            yield Owed(
                state.side, f"roll for the interdiction of {place.id}", (place,), (self.id, Interception.id)
            )

    def words(self, state: State, action: Action) -> str:
        return f"roll for the interdiction of {action.place.id if action.place else 'no hex'}"


def _cover(state: State, place: Place) -> Number:
    """The movement cost to beat: the best highway's, or else the dearest terrain's."""
    roads, ground = (
        [cost for terrain in kinds if not isinstance(cost := terrain.cost(), str | None)]
        for kinds in (state.world.routes_in(place), state.world.terrain_in(place))
    )
    return min(roads) if roads else max(ground, default=1)
