"""Bridges that are blown and mended. A marker in a hex shows that the bridges on its sides, or on one, are down."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from typing import ClassVar, NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, about, illegal, legal, names, places_of, unchecked
from adjudicator.engine.pieces import Piece, is_on_map
from adjudicator.engine.rules import Leeway, Verb
from adjudicator.engine.state import Fact, State
from adjudicator.rules.conditions import holds
from adjudicator.rules.modifiers import UNKNOWN
from adjudicator.rules.rolls import roll_of
from adjudicator.rules.scene import Scene
from wargame import conditions
from wargame.condition_words import condition_words
from wargame.game import Game
from wargame.places import Place
from wargame.world import Pair

BLOW, MEND = "blow", "mend"

TRIED = Fact[frozenset[str]](frozenset(), "phase")
EARNED = Fact[Mapping[str, str]]({}, "phase")
"""Units whose roll has succeeded, and whose marker has yet to show it; with `blow` or `mend`."""
DECLINED = Fact[frozenset[str]](frozenset(), "phase")
"""In strict play: units that could have blown a bridge in the enemy's phase, and were asked."""


class Job(NamedTuple):
    when: str
    roll: str
    on: str


class Change(NamedTuple):
    """What putting a marker down or taking it up does."""

    job: str
    hex: Place
    bridges: frozenset[Pair]


def _is_waiting(state: State, unit: Piece) -> bool:
    """Whether it is the enemy's phase."""
    return state.side not in ("", state.position.side(unit))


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
        self._counters = (rules.marker, *rules.pointing)
        self._shown_down = rules.shown_down(self.game.world)

    def _downs(self, counter: str, place: Place | None) -> frozenset[Pair]:
        return self._shown_down.get((counter, place.id if place else ""), frozenset())

    def down(self, state: State, but_for: str = "") -> frozenset[Pair]:
        markers = (each for each in state.position.select(", ".join(self._counters)) if each.id != but_for)
        return frozenset(bridge for each in markers for bridge in self._downs(each.counter.id, each.place))

    def _changes(self, state: State, action: Action) -> list[Change]:
        marker = None if action.form is Form.ADD else state[action.piece]
        counter = marker.counter.id if marker else action.option
        if counter not in self._counters or not state.moment.turn:
            return []
        old, new = marker.place if marker else None, action.place
        before, others = self.down(state), self.down(state, but_for=action.piece)
        after = others | self._downs(counter, new)
        changes = ((MEND, old, before - after), (BLOW, new, after - before))
        return [
            Change(job, place, bridges) for job, place, bridges in changes if bridges and is_on_map(place)
        ]

    def _crew(self, state: State, change: Change) -> list[Piece]:
        """The units that stand at an end of each of its bridges."""
        ends = frozenset.intersection(*map(frozenset, change.bridges))
        units = (unit for id_ in sorted(ends) for unit in state.position.units_at(state.world.places[id_]))
        may_react = self.rules.react_when and change.job == BLOW
        crew = (unit for unit in units if may_react or not _is_waiting(state, unit))
        return sorted(crew, key=lambda unit: _is_waiting(state, unit))

    def why_not(self, state: State, unit: Piece, job: str) -> str:
        if job not in self.jobs:
            return "a bridge stays down"
        if _is_waiting(state, unit):
            if not (job == BLOW and self.rules.react_when):
                return "it is not its side's phase"
            if holds(state, self.rules.react_when, Scene.of(state, unit)) is False:
                return f"in the enemy's phase that is allowed only {condition_words(self.game, self.rules.react_when)}"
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
        position = state.position
        units = position.units(None if self.rules.react_when else state.side or None)
        near = {
            end for unit in units for bridge in self._downs(self.rules.marker, unit.place) for end in bridge
        }
        for place, marker in product((state.world.places[id_] for id_ in sorted(near)), self._counters):
            new = next(id_ for id_ in (f"{marker}@{number}" for number in count(1)) if id_ not in position)
            lying = (piece for piece in position.at(place) if piece.counter.id == marker)
            lifts = [Action(self.id, Form.REMOVE, (piece.id,)) for piece in lying]
            for action in lifts or [Action(self.id, Form.ADD, (new,), place, amount=0, option=marker)]:
                for change in self._changes(state, action):
                    yield action, change, self._crew(state, change)

    def reacting(self, state: State) -> list[Piece]:
        """The units that could blow a bridge in the enemy's phase, and have yet to be asked."""

        def work_out() -> list[Piece]:
            units = {unit.id: unit for _, _, crew in self.possible(state) for unit in crew}
            waiting = (u for u in units.values() if _is_waiting(state, u) and u.id not in state[DECLINED])
            return [u for u in waiting if u.id in state[EARNED] or not self.why_not(state, u, BLOW)]

        in_play = self.rules.react_when and 0 < state.moment.turn <= self.book.last_turn
        return state.remember("reacting", work_out) if in_play else []

    def has_the_word(self, state: State, unit: Piece) -> bool:
        """In strict play the phasing side waits while the other reacts."""
        reacting = self.reacting(state)
        return unit in reacting if reacting else not _is_waiting(state, unit)

    def offers(self, state: State) -> Iterator[Action]:
        for action, change, _ in self.possible(state):
            if (unit := self._worker(state, change)) and self.has_the_word(state, unit):
                yield action

    def fits(self, state: State, seen: Action) -> bool:
        return bool(self._changes(state, seen))

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        for change in self._changes(state, action):
            if self._worker(state, change):
                continue
            crew, where = self._crew(state, change), state.world.title(change.hex)
            reasons = [self.why_not(state, unit, change.job) for unit in crew]
            what = f"bridges at {where} were" if len(change.bridges) > 1 else f"bridge at {where} was"
            did = f"The {what} {'blown' if change.job == BLOW else 'mended'}"
            if state.moment == state.joined and change.job in self.jobs:
                message = f"{did}, and only earlier logs would show whether it could be."
                yield unchecked(UNKNOWN, message, rule=self.rules.rule, places=(change.hex,))
                continue
            if not crew:
                whose = (
                    "" if self.rules.react_when and change.job == BLOW else " of the side whose phase it is"
                )
                why = (
                    f"no unit{whose} stands at {'each of them' if len(change.bridges) > 1 else 'either end'}"
                )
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
                state.drop(EARNED, unit.id)
                message = f"{unit.name} {change.job}s {self._called(state, change)}."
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
        if units := self.reacting(state):
            what, verbs = (
                f"blow a bridge with {names(units)}, or let it stand",
                (self.id, BridgeRoll.id, LetStand.id),
            )
            verbs_in_use = tuple(verb for verb in verbs if verb in self.book.verbs)
            yield Owed(state.position.side(units[0]), what, places_of(units), verbs_in_use, optional=True)
            return
        for action, change, _ in self.possible(state) if state[EARNED] else ():
            if (
                (unit := self._worker(state, change))
                and unit.id in state[EARNED]
                and not _is_waiting(state, unit)
            ):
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
        return " and ".join(f"{each.job} {self._called(state, each)}" for each in changes)

    def _called(self, state: State, change: Change) -> str:
        title = state.world.title
        if len(change.bridges) > 1:
            return f"the bridges at {title(change.hex)}"
        if change.bridges == self._downs(self.rules.marker, change.hex):
            return f"the bridge at {title(change.hex)}"
        one, other = (title(state.world.places[id_]) for ends in change.bridges for id_ in ends)
        return f"the bridge between {one} and {other}"


class LetStand(Verb):
    """In strict play: the side whose phase it is not blows nothing."""

    id = "let-bridge-stand"

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        return bool(game.rules.bridges and game.rules.bridges.react_when)

    def offers(self, state: State) -> Iterator[Action]:
        if units := self.book[Bridges].reacting(state):
            yield self.action(*units)

    def perform(self, state: State, action: Action) -> None:
        state[DECLINED] |= set(action.pieces)

    def words(self, state: State, action: Action) -> str:
        return "let the bridge stand"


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
        return (roll for roll in self._allowed(state) if self.bridges.has_the_word(state, state[roll.piece]))

    def _allowed(self, state: State) -> Iterator[Action]:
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
        if action._replace(dice=(), cues=(), guessed=False) not in self._allowed(state):
            why = self.bridges.why_not(state, unit, job) or "it stands at no such bridge"
            message = f"{unit.name} may not try to {job} a bridge: {why}."
            yield illegal("bridge.not-allowed", message, rule=self.bridges.rules.rule, **about(unit))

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
            state.say(legal("bridge.rolled", message, rule=self.bridges.rules.rule, **about(unit)))

    def words(self, state: State, action: Action) -> str:
        return f"roll for {state[action.piece].name} to {self._jobs[action.option]} a bridge"
