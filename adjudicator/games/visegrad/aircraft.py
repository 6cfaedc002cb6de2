"""13.0 and 13.6: sending aircraft out, and bringing them home."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Destinations, Form
from adjudicator.engine.findings import Finding, illegal, places_of, silent, unchecked
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Leeway, Verb, only_when_owed, only_with
from adjudicator.engine.state import State
from adjudicator.games.visegrad.air_combat import ASKED, DOGFIGHTS
from adjudicator.games.visegrad.missions import (
    FLOWN,
    FLY,
    MISSIONS,
    ON_CREDIT,
    PARDONED,
    SHOWN_SPENT,
    UNSHOWN,
    Mission,
    able,
    assign,
    hexes_flown_to,
    is_aircraft,
    over,
    ready,
    shows_a_flight,
)
from adjudicator.games.visegrad.names import other
from adjudicator.games.visegrad.purchases import Buy
from adjudicator.rules.attacks import COMBAT_ROLL
from adjudicator.rules.fights import PLANS
from adjudicator.rules.unexplained import Unexplained
from wargame.places import Place


class Fly(Verb):
    id = FLY
    forms: ClassVar[Collection[Form]] = (Form.DRAG,)
    faults = ("air.spent", "air.too-many")
    provisional = 0.0
    routine = True
    unseen = Leeway(
        "air.assumed", "The result needs air support that was not on the defender's hex. I take it to be: {}."
    )
    unseen_before = (COMBAT_ROLL,)

    def join(self, state: State) -> None:
        aircraft = state.position.select("air")
        state[FLOWN if state.known else SHOWN_SPENT] = frozenset(piece.id for piece in aircraft if piece.back)
        state[MISSIONS] = {p.id: Mission(p.place) for p in aircraft if is_on_map(p.place) and not p.back}
        if not state.known:
            state[PARDONED] = frozenset(piece.id for piece in aircraft if piece.on_map)

    def targets(self, state: State, side: str) -> list[Place]:
        """Where the side may send an aircraft now."""
        if asked := [place for place, answered in state[ASKED].items() if not answered]:
            places = asked if side != state.side else []
        elif side != state.side or state[ASKED]:
            places = []
        elif "combat" in state.phase.does:
            places = list(state[PLANS])
        elif any(
            not mission.begun
            for id_, mission in state[MISSIONS].items()
            if state.position.side(state[id_]) == side
        ):
            places = []
        else:
            whose = (
                other(side)
                if "interdiction" in state.phase.does
                else side
                if "supply" in state.phase.does
                else None
            )
            places = list(places_of(state.position.units(whose))) if whose else []
        taken = {*state[DOGFIGHTS], *hexes_flown_to(state, side)}
        return [place for place in places if place not in taken]

    @only_with("combat", "interdiction", "supply", ASKED)
    def offers(self, state: State) -> Iterator[Action]:
        does, plans, asked = state.phase.does, state[PLANS], state[ASKED]
        if "combat" in does and not (plans or asked):
            return
        for side in self.game.sides if asked else filter(None, [state.side]):
            aircraft = [p.id for p in ready(state, side) if "cas" in p.counter.tags or "supply" not in does]
            if aircraft and self.targets(state, side):
                yield from map(self.dragging, aircraft)

    def choices(self, state: State, action: Action) -> Iterable[Action] | None:
        if action.place:
            return None
        side, start = self.side_of(state, action), state[action.piece].place
        return Destinations(action, lambda: [place for place in self.targets(state, side) if place != start])

    def guesses(self, state: State) -> Iterator[Action]:
        """An aircraft that is on the attackers or the defenders, or is home and spent with no mission flown."""
        for target, plan in state[PLANS].items():
            near = {target, *(state[id_].place for id_ in plan.pieces if state[id_].on_map)}
            for piece in state.position.select("air"):
                went_home = piece.back and not piece.on_map and not state.position.role(piece.place)
                free = piece.id not in state[FLOWN] and not over(state, target, state.position.side(piece))
                if free and (went_home or piece.place in near):
                    yield self.action(piece, place=target)

    def fits(self, state: State, seen: Action) -> bool:
        piece = state[seen.piece]
        in_play = (
            is_aircraft(piece) and not state.position.role(piece.place) and piece.id not in state[ON_CREDIT]
        )
        return in_play and is_on_map(seen.place)

    def perform(self, state: State, action: Action) -> None:
        piece, place = state[action.piece], action.place
        assert place
        # One that was left on a stack, and is dragged along with it, is on no new mission.
        carried = piece.on_map and piece.id not in state[MISSIONS] and "movement" in state.phase.does
        assign(
            state,
            piece.id,
            None if carried and not action.guessed else Mission(place, guessed=action.guessed),
        )
        if not action.guessed:
            state.handle(action)
        if state[ASKED].get(place) is False:
            state[ASKED] = {**state[ASKED], place: True}

    def corrected(self, state: State, piece: Piece) -> None:
        if is_aircraft(piece):
            state[FLOWN] -= {piece.id}
            assign(state, piece.id, Mission(piece.place) if is_on_map(piece.place) else None)

    def words(self, state: State, action: Action) -> str:
        return f"send {state[action.piece].name}" + (
            f" to {state.world.title(action.place)}" if action.place else ""
        )


class SpokenSupport(Fly):
    """Air support that was only declared in chat, or is shown by turning the aircraft over after the roll."""

    id = "spoken-support"
    forms = ()
    unseen = Leeway(
        "air.assumed",
        "No aircraft was put on the hex. From the chat and the play, I take the air support to be: {}.",
        word_is_deed=True,
    )
    spoken = (
        r"(?<!no )(?<!without )"
        r"(?:cas|sac|air(?! (?:cav|combat|roll|def))|aircraft|planes?|jets?|bombers?"
        r"|migs?|sukhois?|(?:f|su)-?\d\ds?|overhead)"
    )

    def join(self, state: State) -> None: ...

    @only_when_owed
    def offers(self, state: State) -> Iterator[Action]:
        return iter(())

    def guesses(self, state: State) -> Iterator[Action]:
        # After an air combat, each side has had its one aircraft there.
        for target in (target for target in state[PLANS] if target not in state[DOGFIGHTS]):
            for side in (side for side in self.game.sides if not over(state, target, side)):
                yield from (self.action(piece, place=target) for piece in able(state, side))

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        shown = hints.handled | hints.picked
        # One that is next put on another hex is flying there.
        goes_to = {sign.piece: sign.place for sign in reversed(hints.next_signs) if sign.piece in shown}
        return (
            guess
            for guess in self.guesses(state)
            if (hints.spoken or guess.piece in shown)
            and (goes_to.get(guess.piece) == guess.place or not is_on_map(goes_to.get(guess.piece)))
        )

    def effect_of(self, state: State, guess: Action) -> Hashable:
        return guess.place, self.side_of(state, guess), state[guess.piece].counter.tags


class Land(Verb):
    id = "land"
    forms = (Form.DRAG,)
    routine = True
    provisional = 0.0

    def offers(self, state: State) -> Iterator[Action]:
        position = state.position

        def from_the_map() -> list[Action]:
            out = (piece for piece in position.select("air") if piece.on_map)
            return [self.action(p, place=state.world.places[f"{position.side(p)}-air"]) for p in out]

        return (
            each for each in position.remember("landings", from_the_map) if each.piece not in state[MISSIONS]
        )

    def fits(self, state: State, seen: Action) -> bool:
        piece, role = state[seen.piece], state.position.role
        return is_aircraft(piece) and not (role(piece.place) or role(seen.place) or is_on_map(seen.place))

    def perform(self, state: State, action: Action) -> None:
        state.handle(action)
        # The winner of an air combat may be taken home before the roll that it supports.
        mission = state[MISSIONS].get(action.piece)
        fight = state[DOGFIGHTS].get(mission.place) if mission else None
        if not (mission and mission.begun) or (fight and fight.unclear):
            assign(state, action.piece, None)

    def words(self, state: State, action: Action) -> str:
        return f"bring {state[action.piece].name} home"


class VisegradUnexplained(Unexplained):
    faults = ("air.not-bought", "air.eliminated")

    def uncalled_for(self, state: State, action: Action) -> Finding | None:
        piece, role = state[action.piece], state.position.role
        if (
            action.form is Form.FLIP
            and not (piece.back or shows_a_flight(state, piece))
            and piece in able(state, state.position.side(piece))
            and not piece.on_map
        ):
            # Players turn an aircraft over because it has flown.
            return silent(unlikely=slips.OCCASIONAL)
        if piece.counter.kind != "support" or action.form is not Form.DRAG:
            return super().uncalled_for(state, action)
        places = places_of([piece, piece.moved(action.place)])
        if (role(piece.place) and not role(action.place)) or (
            piece.id in state[ON_CREDIT] and is_on_map(action.place)
        ):
            is_gift = self.book[Buy].is_gift(state, piece)
            why = "before the United States had intervened" if is_gift else "outside its Replacement Phase"
            message, rule = f"{piece.name} was brought into play {why}.", "12.0" if is_gift else ""
            return illegal("air.not-bought", message, rule=rule, pieces=(piece,), places=places)
        if (
            not is_aircraft(piece)
            or role(piece.place)
            or not role(action.place)
            or piece.id in state[PARDONED]
        ):
            return None
        if role(action.place) == "tray":
            return silent()
        message = f"{piece.name} was eliminated, and I saw nothing that called for it."
        ruling = unchecked if state.moment == state.joined else illegal
        return ruling("air.eliminated", message, pieces=(piece,), places=places)

    def perform(self, state: State, action: Action) -> None:
        if action.form is Form.FLIP and shows_a_flight(state, piece := state[action.piece]):
            at = state[UNSHOWN].index(piece.counter.id)
            state[UNSHOWN] = state[UNSHOWN][:at] + state[UNSHOWN][at + 1 :]
            state[FLOWN] |= {piece.id}
        super().perform(state, action)
        if action.form is Form.DRAG and is_aircraft(state[action.piece]):
            state[PARDONED] -= {action.piece}
            state[ON_CREDIT] -= {action.piece}
            assign(state, action.piece, Mission(action.place) if is_on_map(action.place) else None)
