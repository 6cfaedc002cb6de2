"""Sorties, the level of air superiority and the AWACS Advantage [S22.6.1, S22.6.2, 13.6]."""

import math
from collections.abc import Iterator, Mapping

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, legal, silent, unchecked
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.aircraft import (
    BASES,
    NO_RUNWAYS,
    SPENT,
    SUPERIORITY,
    Aircraft,
    box_of,
)
from adjudicator.games.next_war_poland.air.dogfights import AIR_FIGHTS, fight_of
from adjudicator.games.next_war_poland.air.points import settle_the_sky
from adjudicator.games.next_war_poland.setting.campaign import BY_HAND, OPENING_PHASES, WarRule
from adjudicator.games.next_war_poland.setting.steps import STEP, Step, Stepped
from adjudicator.games.next_war_poland.setting.terms import ALLIED, NON_ALLIED, enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.strikes.damage import DESTROYED, harm
from adjudicator.games.next_war_poland.strikes.targets import MOST_IN_A_BOX, base_served
from adjudicator.games.next_war_poland.territory.control import Control
from wargame.places import Place
from wargame.wording import counted

MOST_AWACS = 4
AWACS_SIDE = Fact(ALLIED)
"""The marker shows only the size of the advantage."""
SETTLED = Fact(False, "turn")
GROUNDINGS = Fact[Mapping[str, int]]({}, "turn")
"""How many aircraft each base must still put in its Flown box."""
RAIDED = Fact[Mapping[str, int]]({}, "turn")
"""How many more the enemy may put there."""
BEGUN = Fact(False, "turn")
COUNTED = Fact[frozenset[str]](frozenset())
BEING_COUNTED = Fact[frozenset[str]](frozenset(), "turn")
"""Lost fields ground aircraft once: those that have, and those that will have after this turn's sorties."""
REPAIRING = Fact[frozenset[str]](frozenset())
"""Airfields that were destroyed, and ground nothing while they are rebuilt."""


def half_of(fields: int) -> int:
    return fields and max(fields // 2, 1)


def less_one(counts: Mapping[str, int], base: str) -> dict[str, int]:
    return {each: count - (each == base) for each, count in counts.items() if count > (each == base)}


def awacs_lead(rule: WarRule, state: State, side: str) -> int:
    return rule.book[Tracks].value(state, "awacs") * (side == state[AWACS_SIDE])


class Sortie(Stepped):
    """An aircraft goes up for air superiority, or is grounded by damage to its fields."""

    id = "sortie"
    forms = (Form.DRAG,)
    steps = (Step.SORTIES,)
    faults = ("air.not-ready", "air.not-grounded")
    routine = True
    rethought_until = "phase"

    def prepare(self) -> None:
        self.aircraft = self.book[Aircraft]

    def _grounded(self, state: State, base: str) -> tuple[int, int]:
        """How many its owner must ground for damaged fields, and how many more the enemy may for lost ones."""
        theatre, ready = self.theatre, len(state.position.at(self.theatre[f"{base}-ready"]))
        markers = [m for m in state.position.select("site-airfield") if base_served(theatre, m.place) == base]
        if base in state[NO_RUNWAYS]:
            return 0, 0
        held = (m for m in markers if m.place and self._is_held(state, m.place))
        damaged = sum(0 < harm(state, m) < DESTROYED and m.id not in state[REPAIRING] for m in held)
        lost = (place for id_, place in self._lost(state).items() if id_ not in state[COUNTED])
        newly = sum(base_served(theatre, place) == base for place in lost)
        return min(half_of(damaged), ready), half_of(newly)

    def _has_no_runway(self, state: State, base: str) -> bool:
        theatre, markers = self.theatre, state.position.select("site-airfield")
        closed = sum(harm(state, m) >= 2 and base_served(theatre, m.place) == base for m in markers)
        fields = (base_served(theatre, p) == base for p in theatre.where("airbase, airfield") if closed)
        return closed >= sum(fields) + MOST_IN_A_BOX * (base != "poland") > 0

    def _is_held(self, state: State, place: Place) -> bool:
        return self.book[Control].holder(state, place) == self.theatre.home(self.theatre.ground_of(place))

    def _lost(self, state: State) -> dict[str, Place]:
        """Fields that are captured or destroyed. Those of a Holding Box go by their markers."""
        fields = sorted(self.theatre.where("airbase hex, airfield hex"))
        lost = {place.id: place for place in fields if not self._is_held(state, place)}
        for marker in state.position.select("site-airfield"):
            if marker.place and harm(state, marker) == DESTROYED:
                lost[marker.place.id if marker.place.hex else marker.id] = marker.place
        return lost

    def _count(self, state: State) -> None:
        counts = {base: self._grounded(state, base) for base in BASES[:4]}
        state[GROUNDINGS] = {base: must for base, (must, _) in counts.items() if must}
        state[RAIDED] = {base: may for base, (_, may) in counts.items() if may}
        state[BEING_COUNTED] = frozenset(self._lost(state))

    def begin_phase(self, state: State) -> None:
        if self.terms.advanced and state.moment.phase == "initiative":
            # Players set a third aside in Reorganization or now, so those that fly are counted.
            for base in (
                base for base in BASES[:4] if state.moment.turn > 1 and self._has_no_runway(state, base)
            ):
                planes = sum(
                    len(state.position.at(self.theatre[f"{base}-{box}"])) for box in ("ready", "flown")
                )
                state[NO_RUNWAYS] = {**state[NO_RUNWAYS], base: planes - math.ceil(planes / 3)}
            self._count(state)

    def after(self, state: State, action: Action) -> None:
        # The first special forces come before the sorties, so their damage counts.
        is_early = state[STEP] == Step.FIRST_SPECIAL_FORCES and not state[BEGUN]
        if is_early and action.form in (Form.ROLL, Form.MARK):
            self._count(state)

    def end_phase(self, state: State) -> None:
        if state.moment.phase == "initiative":
            state[COUNTED] = state[BEING_COUNTED]

    def offers(self, state: State) -> Iterator[Action]:
        for piece in self.aircraft.in_box(state, "ready") if state[STEP] == Step.SORTIES else ():
            base = self.aircraft.base(state, piece)
            if base in (*state[GROUNDINGS], *state[RAIDED]):
                yield self.action(piece, place=self.theatre[f"{base}-flown"])
            if base not in state[GROUNDINGS]:
                yield self.action(piece, place=self.theatre[SUPERIORITY])

    def is_pending(self, state: State) -> bool:
        return bool(self._short(state))

    def fits(self, state: State, seen: Action) -> bool:
        piece, to = state[seen.piece], seen.place
        if not (
            to and self.terms.advanced and state.moment.phase in OPENING_PHASES and is_a(piece, "aircraft")
        ):
            return False
        base, box = box_of(piece.place)
        if to.id == SUPERIORITY:
            return bool(base or not (piece.on_map or piece.place in (None, to)))
        is_short = base in (*state[GROUNDINGS], *state[RAIDED], *state[NO_RUNWAYS])
        return box == "ready" and to.id == f"{base}-flown" and is_short

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        piece = state[action.piece]
        if action.place and action.place.id == SUPERIORITY:
            # One that is in its Flown box by no roll of mine may only have been left there.
            if why := self.aircraft.grounded(state, piece):
                message = f"{piece.name} goes up for air superiority, but {why}."
                yield self.breach(state, "air.not-ready", message, pieces=(piece,))
            elif why := self.aircraft.unready(state, piece, "air"):
                yield silent(f"{piece.name} cannot go up: {why}.")

    def perform(self, state: State, action: Action) -> None:
        piece, base = state[action.piece], self.aircraft.base(state, state[action.piece])
        if action.place and action.place.id == SUPERIORITY:
            goes = f"{piece.name} goes up for air superiority"
            if not (why := self.aircraft.unready(state, piece, "air")):
                state.say(legal("air.sortie", f"{goes}.", rule="S22.6.1", pieces=(piece,)))
            elif not state.at_fault:
                state.say(
                    unchecked(
                        "air.unknown", f"{goes}, though by my account {why}.", rule="S22.4", pieces=(piece,)
                    )
                )
            self.aircraft.leave_base(state, piece)
        else:
            count = GROUNDINGS if base in state[GROUNDINGS] else RAIDED
            state[count] = less_one(state[count], base)
            state[SPENT] = {**state[SPENT], piece.id: "damage to its airfields has grounded it"}
            message = f"{piece.name} is grounded by the state of its airfields."
            state.say(legal("air.sortie", message, rule="S22.6.1", pieces=(piece,)))
        state[BEGUN] = True
        state.handle(action)

    def side_of(self, state: State, action: Action) -> str:
        side, (base, box) = super().side_of(state, action), box_of(action.place)
        return enemy_of(side) if box and base not in state[GROUNDINGS] else side

    def _short(self, state: State) -> dict[str, int]:
        return {b: n for b, n in state[GROUNDINGS].items() if state.position.at(self.theatre[f"{b}-ready"])}

    def unfinished(self, state: State) -> Iterator[Finding]:
        for base, count in self._short(state).items() if state.moment.phase == "initiative" else ():
            box = self.theatre[f"{base}-flown"]
            message = (
                "Damage to airfields had to put "
                f"{counted(count, 'more aircraft', 'more aircraft')} in {self.at(box)}."
            )
            yield self.breach(state, "air.not-grounded", message, past=True, rule="S22.6.1")

    def words(self, state: State, action: Action) -> str:
        up = action.place and action.place.id == SUPERIORITY
        return f"{'send up' if up else 'ground'} {state[action.piece].name}"


class Superiority(Stepped):
    """It has no action of its own. The level is settled as play goes on past the air combat."""

    id = "air-superiority"
    steps = (Step.AIR_SUPERIORITY,)

    def is_pending(self, state: State) -> bool:
        planes = self.book[Aircraft].in_box(state, SUPERIORITY)
        return len({state.position.side(piece) for piece in planes if not fight_of(state, piece.id)}) > 1

    def settle(self, state: State) -> None:
        if state[SETTLED] or not (self.terms.advanced and state.moment.phase == "initiative"):
            return
        state[SETTLED] = True
        counts = {side: len(self.book[Aircraft].in_box(state, SUPERIORITY, side)) for side in self.game.sides}
        firm = any(fight.fired for fight in state[AIR_FIGHTS]) and not (
            state[BY_HAND] or self.is_pending(state)
        )
        if state[BY_HAND] and not firm:
            return
        lead = settle_the_sky(self, state, counts, by_ratio=True, firm=firm)
        before = awacs_lead(self, state, ALLIED) - awacs_lead(self, state, NON_ALLIED)
        now = min(max(before + (0, 1, 1, 2)[abs(lead)] * (1 if lead > 0 else -1), -MOST_AWACS), MOST_AWACS)
        if now != before:
            state[AWACS_SIDE] = NON_ALLIED if now < 0 else ALLIED
            self.book[Tracks].put(
                state, "awacs", abs(now), "the change in air superiority", firm and state.known
            )
            message = f"The AWACS Advantage is now {f'{self.named(state[AWACS_SIDE])} {abs(now)}' if now else 'nil'}."
            state.say(legal("air.superiority", message, rule="S22.6.2"))

    def after(self, state: State, action: Action) -> None:
        if state[STEP] > Step.AIR_SUPERIORITY:
            self.settle(state)

    def end_phase(self, state: State) -> None:
        self.settle(state)
