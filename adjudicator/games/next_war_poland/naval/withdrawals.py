"""Ships that must leave a sea or shelter from a storm, and those that are sunk [S7.2.3, S8.5.6.5, S27.4]."""

from collections.abc import Iterator, Mapping

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, legal, listed
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.naval.amphibious import Sailing
from adjudicator.games.next_war_poland.naval.fleets import LEVELS, Fleets
from adjudicator.games.next_war_poland.naval.ships import DOCKED, PERILS, STRICKEN, VOYAGES, Peril, Voyage
from adjudicator.games.next_war_poland.setting.campaign import OPENING_PHASES, has_had_its_move
from adjudicator.games.next_war_poland.setting.facts import forget
from adjudicator.games.next_war_poland.setting.terms import NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.games.next_war_poland.setting.weather import MARKER_MOVED, ROLLED, Weather
from adjudicator.games.next_war_poland.strikes.damage import DESTROYED, MARKS, harm
from adjudicator.games.next_war_poland.territory.control import Control
from wargame.places import Place

TURNS_SUNK = 4
SHELTERED = Fact(False, "turn")
SUNK = Fact[Mapping[str, int]]({})
"""The turn on which each ship was lost."""


class Withdraw(WarVerb):
    """A ship in peril goes to a haven, or stays and takes its hits."""

    id = "withdraw-ship"
    forms = (Form.DRAG, Form.MARK, Form.UNMARK)
    """One that has Strike 1 already may have that taken off before Strike 2 is put on."""
    faults = ("naval.not-withdrawn",)
    routine = True

    def drive_out(self, state: State, box: Place, side: str) -> None:
        """The enemy has taken control."""
        fleets, holder = self.book[Fleets], self.book[Control].holder
        near = state.world.neighbours(box)
        seas = (p for p in near if self.theatre.is_sea(p) and holder(state, p) != enemy_of(side))
        havens = (*seas, *(p for p in near if fleets.is_berth(state, side, p)))
        for ship in fleets.ships_in(state, box, side):
            peril = Peril(havens or (state.position.dead_pile(ship),), int(self.terms.advanced), state.moment)
            state[PERILS] = {**state[PERILS], ship.id: peril}
            if not self.terms.advanced:
                self.book[Tracks].change(state, LEVELS[side], -1, "a ship's retreat", firm=False)

    def shelters(self, state: State, ship: Piece) -> tuple[Place, ...]:
        """The friendly At Sea Boxes and ports of its own sea, or else of the nearest sea that has any."""
        theatre, side, fleets = self.theatre, state.position.side(ship), self.book[Fleets]
        assert ship.place
        seas = (p for p in theatre.where("sea area") if self.book[Control].holder(state, p) == side)
        ports = (port for port in theatre.where("port") if fleets.is_berth(state, side, port))
        here, by_distance = theatre.seas(ship.place), {}
        for place in sorted((*seas, *ports)):
            is_open = not (place.hex and self.campaign.barred(side, place))
            if is_open and (route := fleets.route(state, ship, ship.place, place)):
                by_distance[place] = sum(p in theatre.where("sea area") and p not in here for p in route)
        return tuple(
            place for place, seas_off in by_distance.items() if seas_off == min(by_distance.values())
        )

    def _take_shelter(self, state: State) -> None:
        """Once the turn is known to have a storm: until then, the marker may be showing the last turn's."""
        is_settled = state[ROLLED] or state[MARKER_MOVED] or state.moment.turn == 1
        if state[SHELTERED] or state.moment.phase not in OPENING_PHASES or not is_settled:
            return
        if self.book[Weather].now(state) != "storm":
            return
        state[SHELTERED] = True
        for ship in filter(self.theatre.is_afloat, state.position.select("naval")):
            if ship.place not in (havens := self.shelters(state, ship)):
                peril = Peril(havens or (state.position.dead_pile(ship),), 0, state.moment, "S8.5.6.5")
                state[PERILS] = {**state[PERILS], ship.id: peril}

    def begin_phase(self, state: State) -> None:
        self._take_shelter(state)

    def after(self, state: State, action: Action) -> None:
        if state[SHELTERED] and self.book[Weather].now(state) != "storm":
            state[SHELTERED] = False
            state[PERILS] = {id_: peril for id_, peril in state[PERILS].items() if peril.rule != "S8.5.6.5"}
        self._take_shelter(state)

    def offers(self, state: State) -> Iterator[Action]:
        for id_, peril in state[PERILS].items():
            if peril.hits:
                yield Action(self.id, Form.MARK, (id_,), option=MARKS[peril.hits - 1])
            yield from (Action(self.id, Form.DRAG, (id_,), haven) for haven in peril.havens)

    def fits(self, state: State, seen: Action) -> bool:
        peril = state[PERILS].get(seen.piece)
        if peril and seen.form is Form.DRAG:
            is_sunk = peril.hits and harm(state, state[seen.piece]) + peril.hits >= DESTROYED
            return seen.place in peril.havens or bool(is_sunk and state.position.role(seen.place) == "dead")
        return bool(peril and peril.hits and seen.option in MARKS)

    def perform(self, state: State, action: Action) -> None:
        ship, peril = state[action.piece], state[PERILS][action.piece]
        self.corrected(state, ship)
        if action.form is not Form.DRAG or action.place not in peril.havens:
            self.book[Fleets].hit(state, ship, peril.hits, "S27.4")
            if state.position.is_dead(state[ship.id]):
                forget(state, VOYAGES, ship.id)
            return
        if state.position.role(action.place):
            self.book[Sailing].hit_cargo(state, ship, None, "S7.2.3")
        state.handle(action)
        if voyage := state[VOYAGES].get(ship.id):
            state[VOYAGES] = {**state[VOYAGES], ship.id: Voyage(voyage.start, voyage.start)}
        state.say(
            legal(
                "naval.moved",
                f"{ship.name} withdraws to {self.at(action.place)}.",
                rule=peril.rule,
                pieces=(ship,),
            )
        )

    def corrected(self, state: State, piece: Piece) -> None:
        forget(state, PERILS, piece.id)

    def _overdue(self, state: State) -> list[Piece]:
        ships = (state[id_] for id_, peril in state[PERILS].items() if peril.since != state.moment)
        return [ship for ship in ships if has_had_its_move(state, state.position.side(ship))]

    def unfinished(self, state: State) -> Iterator[Finding]:
        for ship in self._overdue(state):
            peril = state[PERILS][ship.id]
            if self.theatre.is_in_play(ship.place):
                task = f"go to {listed(map(self.at, peril.havens), 'or')}{', or take damage' if peril.hits else ''}"
                message = f"{ship.name} had to {task}, and play has gone on without it."
                yield self.breach(
                    state, "naval.not-withdrawn", message, True, rule=peril.rule, pieces=(ship,)
                )

    def end_phase(self, state: State) -> None:
        for ship in self._overdue(state):
            self.corrected(state, ship)

    def owed(self, state: State) -> Iterator[Owed]:
        for id_, peril in state[PERILS].items():
            what = f"withdraw {state[id_].name}" + (f", or give it Strike {peril.hits}" if peril.hits else "")
            yield self.awaits(state.position.side(state[id_]), what)

    def words(self, state: State, action: Action) -> str:
        name = state[action.piece].name
        return (
            f"withdraw {name} to {self.at(action.place)}"
            if action.place
            else f"stay with {name}, and take damage"
        )


class Limping(WarVerb):
    """A ship that a strike has hit may retreat. By email its owner has until his next move is over."""

    id = "retreat-ship"
    forms = (Form.DRAG,)
    routine = True

    def _havens(self, state: State, ship: Piece) -> list[Place]:
        if ship.place is None or not self.theatre.is_afloat(ship):
            return []
        inshore = self.theatre.sea_box(ship.place)
        is_friendly = self.book[Control].holder(state, inshore) == state.position.side(ship)
        havens = (*self.book[Withdraw].shelters(state, ship), *[inshore] * is_friendly)
        return [haven for haven in dict.fromkeys(havens) if haven != ship.place]

    def offers(self, state: State) -> Iterator[Action]:
        for ship in (state[id_] for id_, when in state[STRICKEN].items() if when == state.moment):
            yield from (self.action(ship, place=haven) for haven in self._havens(state, ship))

    def fits(self, state: State, seen: Action) -> bool:
        return seen.piece in state[STRICKEN] and seen.place in self._havens(state, state[seen.piece])

    def perform(self, state: State, action: Action) -> None:
        ship = state[action.piece]
        state.handle(action)
        state[DOCKED] |= set() if self.theatre.is_afloat(state[ship.id]) else {ship.id}
        message = f"{ship.name} retreats to {self.at(action.place)}."
        state.say(legal("naval.moved", message, rule="S27.4", pieces=(ship,)))

    def after(self, state: State, action: Action) -> None:
        if action.form is Form.DRAG and action.piece in state[STRICKEN]:
            forget(state, STRICKEN, action.piece)

    def end_phase(self, state: State) -> None:
        if state[STRICKEN]:
            sides = {id_: state.position.side(state[id_]) for id_ in state[STRICKEN]}
            state[STRICKEN] = {
                id_: when for id_, when in state[STRICKEN].items() if not has_had_its_move(state, sides[id_])
            }

    def words(self, state: State, action: Action) -> str:
        return f"retreat {state[action.piece].name} to {self.at(action.place)}"


class Refloating(WarVerb):
    """A sunk ship waits in the dead pile or on the turn track. By GMT's errata, a Russian one never returns."""

    id = "return-ship"
    forms = (Form.DRAG,)
    routine = True
    rethought_until = "turn"

    def _is_sunk(self, state: State, piece: Piece) -> bool:
        return is_a(piece, "naval") and (state.position.is_dead(piece) or piece.id in state[SUNK])

    def end_phase(self, state: State) -> None:
        ships = (s for s in state.position.select("naval") if not self.theatre.is_in_play(s.place))
        sunk = {
            ship.id: state[SUNK].get(ship.id, state.moment.turn)
            for ship in ships
            if self._is_sunk(state, ship)
        }
        if sunk != state[SUNK]:
            state[SUNK] = sunk

    def join(self, state: State) -> None:
        """One that was sunk before the logs began is due whenever the players say."""
        ships = state.position.select("naval") if not state.known else ()
        state[SUNK] = {ship.id: -TURNS_SUNK for ship in ships if state.position.is_dead(ship)}

    def offers(self, state: State) -> Iterator[Action]:
        for id_ in state[SUNK] if "reinforcement" in state.phase.does else ():
            if self.fits(state, drag := self.action(state[id_], place=self.theatre["north-sea"])):
                yield drag

    def fits(self, state: State, seen: Action) -> bool:
        ship, in_play = state[seen.piece], self.theatre.is_in_play
        comes_back = in_play(seen.place) and not in_play(ship.place) and self._is_sunk(state, ship)
        return comes_back and self.arrival_turn(state) > 0

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        ship, turn = state[action.piece], self.arrival_turn(state)
        due, comes = state[SUNK].get(ship.id, turn) + TURNS_SUNK, f"{ship.name} returns on turn {turn}"
        if state.position.side(ship) == NON_ALLIED:
            yield illegal(
                "reinforcement.early", f"{comes}, but a sunk Russian SAG never does.", pieces=(ship,)
            )
        elif turn < due:
            yield illegal(
                "reinforcement.early", f"{comes}, and is due on turn {due}.", rule="S27.4", pieces=(ship,)
            )
        elif action.place != self.theatre["north-sea"]:
            message = f"{comes} in {self.at(action.place)}, and ships arrive in the North Sea."
            yield illegal("reinforcement.wrong-place", message, rule="8.4", pieces=(ship,))

    def perform(self, state: State, action: Action) -> None:
        ship = state[action.piece]
        state.handle(action)
        if not state.at_fault:
            state.say(legal("reinforcement.legal", f"{ship.name} returns.", rule="S27.4", pieces=(ship,)))
            self.book[Fleets].reinforced(state, ship)

    def words(self, state: State, action: Action) -> str:
        return f"bring {state[action.piece].name} back in {self.at(action.place)}"
