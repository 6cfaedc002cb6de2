"""3.1 and 10.2 to 10.4: what the Replacement Chart buys."""

from collections.abc import Iterator, Mapping

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, illegal, legal, places_of, silent, unchecked
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Verb, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.visegrad.cyberwar import box
from adjudicator.games.visegrad.defections import DEFECTORS, LOYALTY, UKRAINIAN
from adjudicator.games.visegrad.missions import FLOWN, ON_CREDIT, Mission, assign, is_aircraft
from adjudicator.games.visegrad.names import RUSSIAN, US
from adjudicator.rules.events import has_happened
from adjudicator.rules.replacements import Replacements, allotment
from wargame.sequence import Moment

POINTS_USED = Fact[Mapping[str, int]]({})
GIFTS_TAKEN = Fact[frozenset[str]](frozenset())


class Buy(Verb):
    """An aircraft or a Cyberwar marker leaves the tray or the dead pile. US aircraft come free, once."""

    id = "buy"
    forms = (Form.DRAG,)
    faults = ("air.too-many-bought", "cyberwar.straight-to-table")
    routine = True
    rethought_until = "phase"

    def prepare(self) -> None:
        lines = [line for line in self.book.scenario.placements if line.event == US]
        self._gifts = {line.piece for line in lines if self.game.counters[line.counter].kind == "support"}
        self._gifted = {self.game.side_of(self.game.counters[line.counter].front) for line in lines}
        assert self.game.rules.replacements
        self._chart = self.game.charts[self.game.rules.replacements.chart]

    def is_gift(self, state: State, piece: Piece) -> bool:
        return (
            piece.id in self._gifts
            and piece.id not in state[GIFTS_TAKEN]
            and not state.position.is_dead(piece)
        )

    def _is_early(self, state: State, side: str) -> bool:
        """Players buy their first aircraft as they set up (3.1). Turn 1's points pay for them."""
        order = self.game.sequence.order
        return order(state.moment) < order(Moment(1, f"{side}-replacements"))

    def _has_gifts(self, state: State, side: str) -> bool:
        """Whether any may be left to take."""
        is_theirs = side in self._gifted and has_happened(state, US) is not False
        return is_theirs and not self._gifts <= state[GIFTS_TAKEN]

    def _points(self, state: State, side: str) -> int:
        return allotment(self._chart, self.game.rules.special["air_points"][side], max(state.moment.turn, 1))

    def _sums(self, state: State, piece: Piece) -> tuple[int, int, str]:
        side = state.position.side(piece)
        used = state[POINTS_USED].get(side, 0) + 1
        has = self._points(state, side)
        return (
            used,
            has,
            f"{piece.name} is bought for an air point. Points spent this turn: {used}. The limit is {has}.",
        )

    def offers(self, state: State) -> Iterator[Action]:
        side, position = state.side, state.position
        may_buy = (
            side
            and "replacement" in state.phase.does
            and state[POINTS_USED].get(side, 0) < self._points(state, side)
        )
        if not (may_buy or (side and self._has_gifts(state, side))):
            return
        stored: dict[tuple[str, bool], Piece] = {}
        for piece in reversed(position.select(f"{side} support")):
            if position.role(piece.place) and ((is_gift := self.is_gift(state, piece)) or may_buy):
                stored[piece.counter.id, is_gift] = piece
        for (_, is_gift), piece in stored.items():
            if not is_gift or has_happened(state, US) is not False:
                home = state.world.places[f"{side}-air"] if is_aircraft(piece) else box(state, side, "track")
                yield self.action(piece, place=home)

    def fits(self, state: State, seen: Action) -> bool:
        piece, role = state[seen.piece], state.position.role
        if piece.counter.kind != "support" or not role(piece.place) or role(seen.place):
            return False
        if self.is_gift(state, piece):
            return has_happened(state, US) is not False
        side = state.position.side(piece)
        return state.is_for("replacement", side) or (
            self._is_early(state, side) and not is_on_map(seen.place)
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        piece, places = state[action.piece], (action.place,) if action.place else ()
        side, (used, has, sums) = state.position.side(piece), self._sums(state, piece)
        if self.is_gift(state, piece):
            if has_happened(state, US) is None:
                message = (
                    f"{piece.name} comes with US intervention, and I cannot tell whether that has happened."
                )
                yield unchecked("reinforcement.unknown", message, pieces=(piece,), places=places)
        elif used > has:
            stand_in = self._chart.reconstructed and state.moment.turn > 1
            yield illegal("air.too-many-bought", sums, pieces=(piece,), places=places, reconstructed=stand_in)
        elif action.place == box(state, side, "table"):
            message = f"A replenished {piece.name} goes on the Track, not the Table."
            yield illegal("cyberwar.straight-to-table", message, pieces=(piece,), places=places)
        elif self._is_early(state, side):
            yield silent("Aircraft are bought in the Replacement Phase.")

    def perform(self, state: State, action: Action) -> None:
        piece = state[action.piece]
        side, (used, _, sums) = state.position.side(piece), self._sums(state, piece)
        if self.is_gift(state, piece):
            state[GIFTS_TAKEN] |= {piece.id}
        else:
            state[POINTS_USED] = {**state[POINTS_USED], side: used}
            if not state.at_fault:
                state.say(legal("air.bought", sums, pieces=(piece,)))
            if self._is_early(state, side):
                state[ON_CREDIT] |= {piece.id}
        # One that is bought back can fly again in the same turn (10.3).
        state[FLOWN] -= {piece.id}
        assign(
            state, piece.id, Mission(action.place) if is_aircraft(piece) and is_on_map(action.place) else None
        )
        state.handle(action)

    def begin_phase(self, state: State) -> None:
        if "replacement" in state.phase.does:
            state[ON_CREDIT] = frozenset(
                id_ for id_ in state[ON_CREDIT] if state.position.side(state[id_]) != state.side
            )

    def end_phase(self, state: State) -> None:
        if "end" in state.phase.does:
            state[POINTS_USED] = {}

    def words(self, state: State, action: Action) -> str:
        piece = state[action.piece]
        return f"{'take' if self.is_gift(state, piece) else 'buy'} a {piece.name}"


class VisegradReplacements(Replacements):
    @only_with("replacement")
    def offers(self, state: State) -> Iterator[Action]:
        gone = state[DEFECTORS].union(state[LOYALTY])
        return (
            each for each in super().offers(state) if each.pieces[0] not in gone or state[each.piece].on_map
        )

    def objection(self, state: State, before: Piece, unit: Piece) -> Finding | None:
        places = places_of([unit])
        if not before.on_map and (unit.id in state[DEFECTORS] or unit.id in state[LOYALTY]):
            message = f"{unit.name} defected, and is out of the game for good."
            return illegal("replacement.not-eligible", message, rule="14.0", pieces=(unit,), places=places)
        objection = super().objection(state, before, unit)
        if not (objection or before.on_map or state.known) and state.position.picks(UKRAINIAN, unit):
            message = f"{unit.name} may be rebuilt only if it did not defect, which earlier logs would show."
            return unchecked("replacement.unknown", message, rule="14.0", pieces=(unit,), places=places)
        return objection

    def is_reconstructed(self, state: State) -> bool:
        """The rulebook gives Russia's steps for turn 1."""
        return super().is_reconstructed(state) and not (state.moment.turn == 1 and state.side == RUSSIAN)
