"""Bridges that are blown and mended. A marker in a hex shows that the bridges on its sides are down."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import ClassVar, NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, legal, places_of, unchecked
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Leeway, Verb
from adjudicator.engine.state import Fact, State
from adjudicator.rules.conditions import Scene, holds
from adjudicator.rules.modifiers import UNKNOWN
from adjudicator.rules.rolls import roll_of
from wargame import conditions
from wargame.condition_words import condition_words
from wargame.game import Game
from wargame.places import Place
from wargame.world import Pair

BLOW, MEND = "blow", "mend"

TRIED = Fact[frozenset[str]](frozenset(), "phase")
EARNED = Fact[Mapping[str, str]]({}, "phase")
"""Units whose roll has succeeded, and whose marker has yet to show it; with `blow` or `mend`."""


class Job(NamedTuple):
    when: str
    roll: str
    on: str


class Change(NamedTuple):
    """What putting a marker down or taking it up does."""

    job: str
    hex: Place
    bridges: frozenset[Pair]


class Bridges(Verb):
    id = "bridge"
    forms = (Form.ADD, Form.REMOVE, Form.DRAG)
    faults: ClassVar[Sequence[str]] = ("bridge.not-allowed",)

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.bridges)

    def prepare(self) -> None:
        assert self.game.rules.bridges
        rules = self.rules = self.game.rules.bridges
        self.jobs = {BLOW: Job(rules.blow_when, rules.blow_roll, rules.blow_on)}
        self.jobs |= {MEND: Job(rules.mend_when, rules.mend_roll, rules.mend_on)} if rules.mended else {}
        self._at: dict[str, frozenset[Pair]] = {}
        for ends in rules.sites(self.game.world):
            self._at |= {end: self._at.get(end, frozenset()) | {ends} for end in ends}

    def markers(self, state: State) -> list[Piece]:
        return [marker for marker in state.position.select(self.rules.marker) if marker.on_map]

    def down(self, state: State, but_for: str = "") -> frozenset[Pair]:
        hexes = (marker.place.id for marker in self.markers(state) if marker.place and marker.id != but_for)
        return frozenset(bridge for id_ in hexes for bridge in self._at.get(id_, ()))

    def _changes(self, state: State, action: Action) -> list[Change]:
        marker = None if action.form is Form.ADD else state[action.piece]
        if (marker.counter.id if marker else action.option) != self.rules.marker or not state.moment.turn:
            return []
        old, new = marker.place if marker else None, action.place
        before, others = self.down(state), self.down(state, but_for=action.piece)
        after = others | (self._at.get(new.id, frozenset()) if new else frozenset())
        changes = ((MEND, old, before - after), (BLOW, new, after - before))
        return [
            Change(job, place, bridges) for job, place, bridges in changes if bridges and is_on_map(place)
        ]

    def _crew(self, state: State, change: Change) -> list[Piece]:
        """The units that stand at an end of each of its bridges."""
        ends = frozenset.intersection(*map(frozenset, change.bridges))
        units = (unit for id_ in sorted(ends) for unit in state.position.units_at(state.world.places[id_]))
        return [unit for unit in units if state.side in ("", state.position.side(unit))]

    def why_not(self, state: State, unit: Piece, job: str) -> str:
        if job not in self.jobs:
            return "a bridge stays down"
        if state.side not in ("", state.position.side(unit)):
            return "it is not its side's phase"
        if unit.id in state[TRIED]:
            return f"{unit.name} has worked on a bridge already in this phase"
        if holds(state, self.jobs[job].when, Scene.of(state, unit)) is False:
            return f"that is allowed only {condition_words(self.game, self.jobs[job].when)}"
        return ""

    def _worker(self, state: State, change: Change) -> Piece | None:
        crew = self._crew(state, change)
        if change.job in self.jobs and self.jobs[change.job].roll:
            return next((unit for unit in crew if state[EARNED].get(unit.id) == change.job), None)
        return next((unit for unit in crew if not self.why_not(state, unit, change.job)), None)

    def possible(self, state: State) -> Iterator[tuple[Action, Change, list[Piece]]]:
        """Each change that some unit is in place for."""
        marker, position = self.rules.marker, state.position
        new = next(id_ for id_ in (f"{marker}@{number}" for number in count(1)) if id_ not in position)
        near = {
            end
            for unit in position.units(state.side or None)
            if unit.place
            for bridge in self._at.get(unit.place.id, ())
            for end in bridge
        }
        for place in (state.world.places[id_] for id_ in sorted(near)):
            lying = (piece for piece in position.at(place) if piece.counter.id == marker)
            lifts = [Action(self.id, Form.REMOVE, (piece.id,)) for piece in lying]
            for action in lifts or [Action(self.id, Form.ADD, (new,), place, amount=0, option=marker)]:
                for change in self._changes(state, action):
                    yield action, change, self._crew(state, change)

    def offers(self, state: State) -> Iterator[Action]:
        return (action for action, change, _ in self.possible(state) if self._worker(state, change))

    def fits(self, state: State, seen: Action) -> bool:
        return bool(self._changes(state, seen))

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        for change in self._changes(state, action):
            if self._worker(state, change):
                continue
            crew, where = self._crew(state, change), state.world.title(change.hex)
            reasons = [self.why_not(state, unit, change.job) for unit in crew]
            did = f"The bridge at {where} was {'blown' if change.job == BLOW else 'mended'}"
            if state.moment == state.joined and change.job in self.jobs:
                message = f"{did}, and only earlier logs would show whether it could be."
                yield unchecked(UNKNOWN, message, rule=self.rules.rule, places=(change.hex,))
                continue
            if not crew:
                why = "no unit of the side whose phase it is stands at either end"
            elif "" in reasons or (
                self.jobs.get(change.job, Job("", "", "")).roll and crew[0].id in state[TRIED]
            ):
                why = "no roll for that has succeeded"
            else:
                why = reasons[0]
            yield illegal(
                "bridge.not-allowed",
                f"{did}, but {why}.",
                rule=self.rules.rule,
                pieces=tuple(crew),
                places=(change.hex,),
            )

    def perform(self, state: State, action: Action) -> None:
        for change in self._changes(state, action):
            if unit := self._worker(state, change):
                state[TRIED] |= {unit.id}
                state[EARNED] = {id_: job for id_, job in state[EARNED].items() if id_ != unit.id}
                message = f"{unit.name} {change.job}s the bridge at {state.world.title(change.hex)}."
                state.say(
                    legal(
                        "bridge.changed", message, rule=self.rules.rule, pieces=(unit,), places=(change.hex,)
                    )
                )
        state.handle(action)

    def side_of(self, state: State, action: Action) -> str:
        workers = filter(None, (self._worker(state, change) for change in self._changes(state, action)))
        return next(map(state.position.side, workers), state.side)

    def owed(self, state: State) -> Iterator[Owed]:
        for action, change, _ in self.possible(state) if state[EARNED] else ():
            if (unit := self._worker(state, change)) and unit.id in state[EARNED]:
                yield Owed(
                    state.position.side(unit),
                    self.words(state, action),
                    (change.hex,),
                    (self.id,),
                    optional=True,
                )
                return

    def words(self, state: State, action: Action) -> str:
        changes = self._changes(state, action)
        return " and ".join(f"{each.job} the bridge at {state.world.title(each.hex)}" for each in changes)


class BridgeRoll(Verb):
    id = "bridge-roll"
    forms = (Form.ROLL,)
    late = Leeway()

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.bridges and (game.rules.bridges.blow_roll or game.rules.bridges.mend_roll))

    def prepare(self) -> None:
        self.bridges = self.book[Bridges]
        self._jobs = {job.roll: name for name, job in self.bridges.jobs.items() if job.roll}
        self.buttons = tuple(self._jobs)

    def offers(self, state: State) -> Iterator[Action]:
        found = (
            Action(self.id, Form.ROLL, (unit.id,), option=job.roll)
            for _, change, crew in self.bridges.possible(state)
            if (job := self.bridges.jobs.get(change.job)) and job.roll
            for unit in crew
            if not self.bridges.why_not(state, unit, change.job)
        )
        return iter(dict.fromkeys(found))

    def fits(self, state: State, seen: Action) -> bool:
        return bool(seen.piece)

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        unit, job = state[action.piece], self._jobs[action.option]
        if not self.is_offered(state, action):
            why = self.bridges.why_not(state, unit, job) or "it stands at no such bridge"
            message = f"{unit.name} may not try to {job} a bridge: {why}."
            yield illegal(
                "bridge.not-allowed",
                message,
                rule=self.bridges.rules.rule,
                pieces=(unit,),
                places=places_of([unit]),
            )

    def perform(self, state: State, action: Action) -> None:
        unit, job = state[action.piece], self._jobs[action.option]
        roll = roll_of(state, action, Scene.of(state, unit))
        state[TRIED] |= {unit.id}
        done = any(
            conditions.among(self.bridges.jobs[job].on, int(each.value))
            for each in (roll, roll.without_doubts())
        )
        if done:
            state[EARNED] = {**state[EARNED], unit.id: job}
        if not state.at_fault:
            message = (
                f"{unit.name} {'may' if done else 'fails to'} {job} a bridge, on a roll of {roll.words()}."
            )
            state.say(
                legal(
                    "bridge.rolled",
                    message,
                    rule=self.bridges.rules.rule,
                    pieces=(unit,),
                    places=places_of([unit]),
                )
            )

    def words(self, state: State, action: Action) -> str:
        return f"roll for {state[action.piece].name} to {self._jobs[action.option]} a bridge"
