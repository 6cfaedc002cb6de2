"""Rail and strategic movement. A drag does not say how a unit went, so the first legal way is taken."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from adjudicator.engine.figures import Figure, Modifier
from adjudicator.engine.findings import Finding, illegal, listed
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.rules.conditions import holds, passes
from adjudicator.rules.going import KEPT_GROUNDS, ChangedGround, Going
from adjudicator.rules.ground import Toll
from adjudicator.rules.journey import Journey
from adjudicator.rules.mover import Mover
from adjudicator.rules.scene import Informant, Scene, States
from adjudicator.rules.zoc import Zones
from wargame import conditions
from wargame.condition_words import condition_words
from wargame.conditions import MOVED_BY
from wargame.game import Game
from wargame.movement_settings import NORMAL, Mode
from wargame.places import Place
from wargame.values import spell
from wargame.wording import counted

WENT_BY = Fact[Mapping[str, str]]({}, "turn")
"""The mode of each unit that has used one."""


class ModeGround(ChangedGround):
    mode: Mode

    def overland(self, start: Place | None, end: Place) -> Toll | None:
        return None if self.mode.along else self._fixed(super().overland(start, end))

    def by_route(self, start: Place, end: Place) -> Toll | None:
        mode = self.mode
        if not mode.along:
            return self._fixed(super().by_route(start, end))
        ways = (way for way in self.world.routes_between(start, end) if way.id in mode.along)
        tolls = (
            self.changed(self.along(w) or Toll(1, f"1 {w.name.lower()}"), start, end, w.id) for w in ways
        )
        return self._fixed(min(filter(None, tolls), default=None))

    def _fixed(self, toll: Toll | None) -> Toll | None:
        cost = self.mode.cost
        return Toll(cost, spell(cost)) if toll and cost is not None else toll


class Modes(Informant):
    faults: ClassVar[Sequence[str]] = ("move.mode-barred", "move.over-capacity")

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.movement.modes)

    def prepare(self) -> None:
        self.modes = self.game.rules.movement.modes
        self._grounds: dict[tuple[int, str, str, Going], ModeGround] = {}

    def in_phase(self, state: State) -> list[Mode]:
        return [mode for id_, mode in self.modes.items() if id_ in (state.phase.modes or (id_,))]

    def journey(self, normal: Journey, mode: Mode) -> Journey:
        allowance = normal.allowance if mode.allowance is None else Figure(mode.allowance)
        if mode.times != 1:
            allowance = Figure(allowance.base, (*allowance.modifiers, Modifier(mode.name, times=mode.times)))
        return Journey(normal.starts, allowance, normal.arriving, mode=mode.id)

    def setting_out(self, state: State, unit: Piece, normal: Journey) -> Journey:
        """The first way that a unit may move, with the others. One that has none gets no allowance."""
        modes = self.in_phase(state)
        ways = [normal] if NORMAL in (state.phase.modes or (NORMAL,)) else []
        # A mode with a limit is used only where no other will do.
        for mode in sorted(modes, key=lambda mode: mode.limit is not None):
            ways += [] if any(self.bars(state, unit, mode)) else [self.journey(normal, mode)]
        if not ways:
            return replace(normal, allowance=Figure(0), mode=modes[0].id)
        return replace(ways[0], others=tuple(ways[1:]))

    def is_for(self, state: State, unit: Piece, mode: Mode) -> bool:
        """Whether its player could think that it may go so: the mode is not for another side, phase or turn."""
        scene, fixed = Scene.of(state, unit), ("side", "phase", "phasing", "turn", "scenario", "option")
        groups = ([test for test in group if test.word in fixed] for group in conditions.parse(mode.when))
        return any(all(passes(state, test, scene) for test in group) for group in groups)

    def bars(self, state: State, unit: Piece, mode: Mode) -> Iterator[tuple[str, str]]:
        """The code and the reason, for each thing that keeps a unit from setting out so."""
        side = state.position.side(unit)
        if holds(state, mode.when, Scene.of(state, unit)) is False:
            yield "move.mode-barred", f"that is allowed only {condition_words(self.game, mode.when)}"
        if unit.place in self._avoided(state, side, mode):
            yield "move.mode-barred", f"it starts {self._where_not(mode)}"
        if mode.along and unit.place and unit.on_map and not self._is_on_route(state, unit.place, mode):
            yield "move.mode-barred", f"it does not start on a {self._routes(mode)}"
        yield from self._filled(state, unit, mode)

    def _filled(self, state: State, unit: Piece, mode: Mode) -> Iterator[tuple[str, str]]:
        side = state.position.side(unit)
        gone = (id_ for id_, used in state[WENT_BY].items() if used == mode.id and id_ != unit.id)
        if (
            mode.limit is not None
            and sum(state.position.side(state[id_]) == side for id_ in gone) >= mode.limit
        ):
            yield "move.over-capacity", f"that takes only {counted(mode.limit, 'unit')} in a turn"

    def resumed(self, state: State, unit: Piece, journey: Journey) -> Journey:
        """Without the other modes that have filled up since it set out."""
        others = tuple(
            each for each in journey.others if not any(self._filled(state, unit, self.modes[each.mode]))
        )
        return journey if len(others) == len(journey.others) else replace(journey, others=others)

    def fault(
        self, state: State, journey: Journey, normal: Journey, walker: Mover, to: Place
    ) -> Finding | None:
        """The ruling on a move that was meant in some mode: it had to be, or it would have been legal so."""
        unit, title = walker.unit, state.world.title
        if to in walker.enemies or not journey.starts:
            return None

        def moving(each: Journey) -> Mover:
            return self.mover(state, replace(walker, allowance=each.allowance.value), self.modes[each.mode])

        def fault(mode: Mode, code: str, why: str) -> Finding:
            start = journey.starts[0].place
            message = f"{unit.name} cannot go from {title(start)} to {title(to)} by {mode.name}: {why}."
            return illegal(code, message, rule=mode.rule, pieces=(unit,), places=(to,), route=(start, to))

        for mode in self.in_phase(state):
            bars = self._filled(state, unit, mode) if journey.stops else self.bars(state, unit, mode)
            bar, by_mode = next(bars, None), self.journey(normal, mode)
            if bar and (
                journey.mode == mode.id
                or (self.is_for(state, unit, mode) and by_mode.leg(moving(by_mode), to))
            ):
                return fault(mode, *bar)
        if not journey.mode or journey.any_leg(moving(journey), to):
            return None
        mode = self.modes[journey.mode]
        unless = "" if mode.avoids == "nothing" else f" without going {self._where_not(mode)}"
        kind = self._routes(mode) if mode.along else "route"
        return fault(mode, "move.mode-barred", f"no open {kind} leads there{unless}")

    def mover(self, state: State, mover: Mover, mode: Mode) -> Mover:
        unit, usual = mover.unit, mover.ground
        key = id(state.world), mode.id, usual.movement_class, Going.of(state, unit, mode.id)
        if key not in self._grounds:
            if len(self._grounds) > KEPT_GROUNDS:
                self._grounds.clear()
            ground = self._grounds[key] = ModeGround(state.world, key[2], usual.summed, False, key[3])
            ground.mode = mode
        avoided = self._avoided(state, state.position.side(unit), mode)
        return replace(mover, ground=self._grounds[key], minimum_move=False, why=mode.name).avoiding(avoided)

    def went(self, state: State, unit: Piece, journey: Journey) -> None:
        if journey.mode and journey.way.route[0] == journey.way.route[-1] and not journey.arriving:
            # It was only picked up and put back.
            self.corrected(state, unit)
        elif journey.mode:
            state[WENT_BY] = {**state[WENT_BY], unit.id: journey.mode}

    def corrected(self, state: State, piece: Piece) -> None:
        state.drop(WENT_BY, piece.id)

    def states(self) -> States:
        return {MOVED_BY + id_: partial(self._went_by, id_) for id_ in self.modes}

    def _went_by(self, mode: str, state: State, unit: Piece, scene: Scene) -> bool | None:
        if scene.mode and scene.unit and scene.unit.id == unit.id and scene.mode == mode:
            return True
        if unit.id in state[WENT_BY]:
            return state[WENT_BY][unit.id] == mode
        return None if state.joined and state.joined.turn == state.moment.turn else False

    def _is_on_route(self, state: State, place: Place, mode: Mode) -> bool:
        return any(way.id in mode.along for way in state.world.routes_in(place))

    def _routes(self, mode: Mode) -> str:
        return listed((self.game.world.terrain[id_].name.lower() for id_ in mode.along), "or")

    def _where_not(self, mode: Mode) -> str:
        return "in an enemy zone of control" if mode.avoids == "zoc" else "next to the enemy"

    def _avoided(self, state: State, side: str, mode: Mode) -> frozenset[Place]:
        def work_out() -> frozenset[Place]:
            front = self.book[Zones].front(state, side)
            if mode.avoids == "zoc":
                return front.zoc
            return frozenset(
                each for place in front.enemies for each in state.world.neighbours(place) if each.hex
            )

        return (
            frozenset()
            if mode.avoids == "nothing"
            else state.remember(("avoided", side, mode.avoids), work_out)
        )
