"""Bridges that are destroyed, and those that headquarters build [S8.3.4, S18.2.5]."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import ClassVar

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, illegal, legal, silent, unchecked
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.setting.campaign import WarRule
from adjudicator.games.next_war_poland.setting.markers import fresh_id
from adjudicator.games.next_war_poland.setting.steps import WarRoll
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import (
    RIVERS,
    is_a,
    is_bridged,
    is_combat_unit,
    is_within,
)
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.supply.lines import Communications
from adjudicator.games.next_war_poland.supply.points import SupplyPoints
from adjudicator.games.next_war_poland.territory.control import Control
from adjudicator.rules.chart_rolls import ChartRoll
from adjudicator.rules.travel import LAST_MOVED
from wargame.places import Place, Route
from wargame.sequence import SETUP
from wargame.world import Pair, World, pair

DESTROYED, BUILT = "bridge-destroyed", "hq-bridge"
MARKED_WITHIN = 6
"""Of its die, in signs."""
LONGEST_RETREAT = 2
REPAIR_RANGE, REPAIR_COST = 4, 1
"""In the Advanced Game: motorised MP from a headquarters, and Supply Points."""

DOWN = Fact[frozenset[Pair]](frozenset())
UNSURE = Fact[frozenset[Place]](frozenset())
"""Hexes whose marker leaves it in doubt which hexsides can be crossed."""
REPAIRED = Fact[frozenset[str]](frozenset())
"""Markers that a roll may have done away with, though they are still there."""
TRIED = Fact[frozenset[Pair]](frozenset(), "phase")
WORKED = Fact[frozenset[str]](frozenset(), "phase")
WORK = Fact[tuple[str, Place | None] | None](None, "phase")
"""A roll's success that no marker shows yet: the marker to take off, or else where to put one."""
SHOWN_BY = Fact("", "phase")
"""The unit that the plain die in hand is for, as a marker is about to show."""


class Bridges(WarRule):
    """A marker lies in a hex and not on a hexside. Where it could mean several, each of them may be crossed."""

    def prepare(self) -> None:
        self._maps: dict[tuple[int, frozenset[Pair], frozenset[Pair]], World] = {}
        self._crossings: dict[tuple[int, Place], tuple[list[Pair], list[Pair]]] = {}

    def is_unsure_near(self, state: State, place: Place) -> bool:
        return any(is_within(place, other, LONGEST_RETREAT) for other in state[UNSURE])

    def join(self, state: State) -> None:
        self._lay_out(state)

    def begin_phase(self, state: State) -> None:
        self._lay_out(state)

    def corrected(self, state: State, piece: Piece) -> None:
        self._lay_out(state)

    def after(self, state: State, action: Action) -> None:
        if action.form in (Form.ADD, Form.DRAG, Form.REMOVE) and action.piece.startswith((DESTROYED, BUILT)):
            state[REPAIRED] -= {action.piece}
            self._lay_out(state)
            if action.place and action.place.hex:
                state.say(self._on_marker(state, state[action.piece], action.place))

    def may_be_repaired(self, state: State, marker: Piece) -> None:
        state[REPAIRED] |= {marker.id}
        self._lay_out(state)

    def _lay_out(self, state: State) -> None:
        """Gives the state its map, as the season and the markers leave it."""
        fallen, raised = state.position.select(DESTROYED), state.position.select(BUILT)
        sure = [m for m in fallen if len(self.meant(state, m)) <= 1 and m.id not in state[REPAIRED]]
        down = state[DOWN] = frozenset(key for marker in sure for key in self.meant(state, marker))
        built = frozenset(key for marker in raised for key in self.meant(state, marker))
        sure += [marker for marker in raised if len(self.meant(state, marker)) <= 1]
        world = self._bare(state)
        if down or built:
            if (id(world), down, built) not in self._maps:
                changed = self._maps[id(world), down, built] = _changed(world, down, built)
                self.campaign.altered[id(changed)] = (
                    world,
                    frozenset(id_ for key in down | built for id_ in key),
                )
            world = self._maps[id(world), down, built]
        state.world = world
        state[UNSURE] = frozenset(m.place for m in (*fallen, *raised) if m.place and m not in sure)

    def _bare(self, state: State) -> World:
        return self.game.world if state.moment.phase == SETUP else self.book[Weather].map(state)

    def meant(self, state: State, marker: Piece) -> list[Pair]:
        """The hexsides that a marker may be for."""
        if marker.place is None or not marker.place.hex:
            return []
        bridged, open_ = self.crossings(state, marker.place)
        return (
            bridged
            if marker.counter.id == DESTROYED
            else [*filter(state[DOWN].__contains__, bridged), *open_]
        )

    def crossings(self, state: State, place: Place) -> tuple[list[Pair], list[Pair]]:
        """A hex's bridges, standing or not, and its river hexsides that have none."""
        world = self._bare(state)
        if (id(world), place) not in self._crossings:
            bridged, open_ = self._crossings[id(world), place] = [], []
            for other in world.neighbours(place):
                terrain = {each.id for each in world.terrain_between(place, other)}
                if is_bridged(world, place, other):
                    bridged += [pair(place, other)] if terrain & {*RIVERS, "water"} else []
                elif terrain & RIVERS:
                    open_.append(pair(place, other))
        return self._crossings[id(world), place]

    def _on_marker(self, state: State, marker: Piece, place: Place) -> Finding:
        meant, down = self.meant(state, marker), marker.counter.id == DESTROYED
        rule = "S8.3.4" if down else "S18.2.5"
        if len(meant) == 1:
            message = (
                f"By its marker, the bridge from {' to '.join(meant[0])} is {'down' if down else 'built'}."
            )
            return legal("bridge.marked", message, rule=rule, places=(place,))
        doubt = (
            "could mean several hexsides, so I let units cross each"
            if meant
            else "has no such river beside it"
        )
        message = f"The {marker.name} marker in {self.at(place)} {doubt}."
        return unchecked("bridge.unknown", message, rule=rule, places=(place,))


class BridgeRoll(WarRoll):
    """At the end of a movement segment. The roll names no hexside, so the marker that follows it is believed."""

    id = "roll-for-bridge"
    buttons = ("bridge",)
    codes = ("bridge.rolled", "bridge.unknown")
    faults = ("repair.not-allowed",)
    plain_die = 0.0
    cues: ClassVar[Mapping[str, str]] = {"bridge": r"bridg\w*|demol\w*"}

    def job(self, state: State, unit: Piece) -> tuple[list[Pair], Piece | None]:
        """The hexsides that it may work on, and the marker of a fallen bridge if that is the work."""
        bridges, place = self.book[Bridges], unit.place
        if not (place and place.hex and (own := bridges.crossings(state, place)[0])):
            return [], None
        for marker in state.position.select(DESTROYED):
            if keys := [key for key in bridges.meant(state, marker) if place.id in key]:
                return keys, marker
        return own, None

    def offers(self, state: State) -> Iterator[Action]:
        for unit in state.position.units(state.side) if "movement" in state.phase.does else ():
            keys = self.job(state, unit)[0] if is_combat_unit(unit) else ()
            if (
                len(keys) == 1
                and keys[0] not in state[TRIED]
                and not self.book[Control].is_clearing(state, unit)
                and not (
                    self._repairs(state, unit)
                    and self.book[SupplyPoints].left(state, state.side) < REPAIR_COST
                )
            ):
                yield self.action(unit)

    def due(self, state: State) -> Iterable[Action]:
        """One unit stands for all in its hex. The one that moved last is the likeliest."""
        offers = sorted(self.offers(state), key=lambda offer: offer.piece != state[LAST_MOVED])
        return {state[offer.piece].place: offer for offer in offers}.values()

    def meanings(self, state: State, seen: Action) -> Iterable[Action]:
        if state[SHOWN_BY] and not seen.option:
            return [self.action(state[state[SHOWN_BY]])._replace(dice=seen.dice)]
        return super().meanings(state, seen) if seen.option or "bridge" in seen.cues else ()

    def fits(self, state: State, seen: Action) -> bool:
        is_time = state.is_for("movement", self.side_of(state, seen)) or "reorganization" in state.phase.does
        return bool(seen.piece) and is_time

    def _repairs(self, state: State, unit: Piece) -> list[Place]:
        """The ends of the bridge, if this is an Advanced repair. A headquarters may be laying its own instead."""
        keys, fallen = self.job(state, unit)
        is_repair = self.terms.advanced and fallen and not is_a(unit, "hq")
        return [state.world.places[id_] for key in keys for id_ in key] if is_repair else []

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        yield from super().objections(state, action)
        unit = state[action.piece]
        if ends := self._repairs(state, unit):
            side = state.position.side(unit)
            staffs = (each.place for each in state.position.units(side) if is_a(each, "hq"))
            ranges = {place: REPAIR_RANGE for place in staffs if place and place.hex}
            if self.book[Communications].network(state, side).within(ranges).keys().isdisjoint(ends):
                yield illegal(
                    "repair.not-allowed",
                    f"{unit.name} rolls to repair the bridge at {self.at(unit.place)}, "
                    f"and no friendly HQ has a line of {REPAIR_RANGE} MP to it.",
                    rule="S27.10.2",
                    pieces=(unit,),
                    places=tuple(ends),
                    reconstructed=state.world.site(ends[0]).reconstructed,
                )

    def roll(self, state: State, action: Action) -> ChartRoll:
        unit = state[action.piece]
        keys, fallen = self.job(state, unit)
        ends = [state.world.places[id_] for key in keys for id_ in key]
        foes = [
            bool(state.position.units_at(end, enemy_of(state.position.side(unit))))
            for end in ends
            if end != unit.place
        ]
        # A headquarters beside a river may be building its own bridge instead.
        is_unsure = is_a(unit, "hq") and not fallen
        builds: bool | None = None if is_unsure and keys else bool(fallen) or is_unsure
        opposed: bool | None = None if any(foes) and not all(foes) else any(foes)
        storm = self.book[Weather].now(state) == "storm"
        return self.on("bridge", "", f"Work on a bridge by {unit.name}", unit, at=unit.place).given(
            {
                "opposed": not builds and opposed,
                "under-fire": builds is not False and opposed and builds,
                "storm": storm and builds,
            }
        )

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        unit = state[action.piece]
        keys, fallen = self.job(state, unit)
        state[SHOWN_BY] = ""
        if self._repairs(state, unit):
            self.book[SupplyPoints].spend(state, unit, REPAIR_COST, "work on a bridge", "S27.10.2")
        if fallen and result in ("Done", None):
            self.book[Bridges].may_be_repaired(state, fallen)
        state[TRIED] |= set(keys)
        state[WORKED] |= {unit.id}
        state[WORK] = (
            (fallen.id if fallen else "", unit.place) if result == "Done" and len(keys) == 1 else None
        )

    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        if (action.form is Form.DRAG or action.verb == "infiltrate") and action.piece in state[WORKED]:
            yield silent("Bridges are worked on as the segment ends.")


class UnsaidBridgeWork(WarVerb):
    """A plain die that nobody speaks of fits too many bridges. It is taken for one only if a marker follows."""

    id = "unsaid-bridge-work"
    unseen = Leeway(price=slips.EVERYDAY - slips.UNSEEN)
    unseen_before = (BridgeRoll.id,)

    def guesses_from(self, state: State, hints: Hints) -> Iterator[Action]:
        die, work = hints.sign, self.book[BridgeRoll]
        soon = takewhile(lambda sign: not sign.dice, hints.next_signs[1:MARKED_WITHIN])
        shown = next(
            (sign for sign in soon if DESTROYED in (sign.option, sign.piece.partition("@")[0])), None
        )
        if shown is None or die.option or len(die.dice) != 1:
            return
        marked = self.book[Bridges].meant(state, Piece("", self.game.counters[DESTROYED], shown.place))
        for offer in work.due(state):
            keys, fallen = work.job(state, state[offer.piece])
            is_its_bridge = fallen.id == shown.piece if fallen else keys[0] in marked
            if is_its_bridge and "Done" in work.roll(state, offer).results(die.total):
                yield self.action(state[offer.piece])

    def perform(self, state: State, action: Action) -> None:
        state[SHOWN_BY] = action.piece


class BridgeMarker(WarVerb):
    """Strict play shows a roll's success at once. On a table, any way to handle the marker serves."""

    id = "mark-bridge"

    def offers(self, state: State) -> Iterator[Action]:
        for marker, place in filter(None, [state[WORK]]):
            if marker:
                yield Action(self.id, Form.REMOVE, (marker,))
            else:
                yield Action(
                    self.id, Form.ADD, (fresh_id(state, DESTROYED),), place, amount=0, option=DESTROYED
                )

    @only_with(WORK)
    def forbids(self, state: State, action: Action) -> Iterator[Finding]:
        """The marker shows which bridge a plain die was for."""
        if (work := state[WORK]) and action.form is Form.ADD and action.option == DESTROYED:
            marked = self.book[Bridges].meant(state, Piece("", self.game.counters[DESTROYED], action.place))
            if work[1] and all(work[1].id not in key for key in marked):
                yield silent("The roll was for another bridge.", unlikely=slips.COMMON)

    def after(self, state: State, action: Action) -> None:
        if action.piece.startswith((DESTROYED, BUILT)):
            state[WORK] = None

    def owed(self, state: State) -> Iterator[Owed]:
        for offer in self.offers(state):
            yield self.awaits(state.side, self.words(state, offer))

    def words(self, state: State, action: Action) -> str:
        return (
            f"mark the bridge at {self.at(action.place)} as destroyed"
            if action.place
            else "take the Bridge Destroyed marker off"
        )


def _changed(world: World, down: frozenset[Pair], built: frozenset[Pair]) -> World:
    hexsides = dict(world.hexsides)
    for key in down:
        left = tuple(terrain for terrain in hexsides[key].terrain if terrain != "bridge")
        hexsides[key] = replace(hexsides[key], terrain=left)
    for key in built:
        hexsides[key] = replace(hexsides[key], terrain=(*hexsides[key].terrain, "bridge"))
    # One that is built where another fell joins the road again.
    routes = tuple(part for route in world.routes for part in _cut(route, down - built))
    return replace(world, hexsides=hexsides, routes=routes)


def _cut(route: Route, down: frozenset[Pair]) -> Iterator[Route]:
    start = 0
    for index, step in enumerate(pairwise(route.places), 1):
        if pair(*step) in down:
            yield replace(route, places=route.places[start:index])
            start = index
    yield replace(route, places=route.places[start:])
