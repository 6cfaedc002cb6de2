"""The shots of an air combat, and what they do [S22.6.3 to S22.6.5]."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, names, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.aircraft import Aircraft, is_stealthy, missile_range
from adjudicator.games.next_war_poland.air.flights import Flights
from adjudicator.games.next_war_poland.air.missions import TRANSPORTS, Mission, mission_of, update
from adjudicator.games.next_war_poland.setting.campaign import BY_HAND, WarRule
from adjudicator.games.next_war_poland.setting.steps import Step, WarRoll
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.weather import Weather
from adjudicator.games.next_war_poland.strikes.damage import Damage
from adjudicator.rules.chart_rolls import ChartRoll, Effect

LONG, MEDIUM, CLOSE = range(3)
BUTTONS = ("long-range", "medium-range", "dogfight")
RANGES = ("at long range", "at stand-off range", "in the dogfight")
BREAK_OFF = "break-off"

GIVING_WAY = Fact[tuple[str, bool] | None](None, "phase")
"""The unit whose owner has to choose, and whether anything else in this turn was left to the table."""

Volley = tuple[int, int, int]
"""The range, whether the firer is at a disadvantage, and its rating in a dogfight, negated. Equal ones fire at once."""


class Fight(NamedTuple):
    aims: Mapping[str, str]
    """Whom each aircraft in it fires at."""
    mission: int | None = None
    """The one that is intercepted."""
    volley: Volley = (-1, 0, 0)
    as_it_began: Mapping[str, Piece] = {}
    """Those that were in the fight as the volley began, and so may still fire in it."""
    fired: frozenset[tuple[int, str]] = frozenset()
    edges: frozenset[tuple[int, str, str]] = frozenset()
    """At a range, one aircraft has the first shot at another."""
    out: frozenset[str] = frozenset()


AIR_FIGHTS = Fact[tuple[Fight, ...]]((), "phase")


def fight_of(state: State, id_: str) -> Fight | None:
    return next((fight for fight in reversed(state[AIR_FIGHTS]) if id_ in fight.aims), None)


def is_being_intercepted(state: State, mission: Mission) -> bool:
    shots = state.book[Shot]
    return any(fight.mission == mission.number and shots.to_fire(state, fight) for fight in state[AIR_FIGHTS])


def update_fight(state: State, old: Fight | None, new: Fight) -> None:
    state[AIR_FIGHTS] = (*(fight for fight in state[AIR_FIGHTS] if fight is not old), new)


class Shot(WarRoll):
    id = "fire-in-the-air"
    buttons = BUTTONS
    steps = (Step.AIR_SUPERIORITY, Step.AIR_STRIKES)
    faults = ("air.wrong-shot",)
    codes = ("air.combat", "air.unknown")

    def prepare(self) -> None:
        self.aircraft = self.book[Aircraft]

    def _rating(self, state: State, piece: Piece) -> int:
        """A transport, and a bomber, defends with 1."""
        return max(self.aircraft.rating(state, piece, "air"), 1) if is_a(piece, "aircraft") else 1

    def _volley(self, state: State, fight: Fight, piece: Piece, range_: int) -> Volley:
        edges = {(one, other) for at, one, other in fight.edges if at == range_}
        behind = any(
            other == piece.id and (other, one) not in edges and one not in fight.out for one, other in edges
        )
        ahead = any(one == piece.id and (other, one) not in edges for one, other in edges)
        return range_, behind - ahead, -self._rating(state, piece) * (range_ == CLOSE)

    def _in_it(self, state: State, fight: Fight, id_: str, range_: int) -> tuple[Mapping[str, Piece], Volley]:
        """The aircraft as they stand for this one's shot, and its volley."""
        if (was := fight.as_it_began.get(id_)) and fight.volley[0] == range_:
            before = fight._replace(out=fight.out.difference(fight.as_it_began))
            if self._volley(state, before, was, range_) == fight.volley:
                return fight.as_it_began, fight.volley
        now = {each: state[each] for each in fight.aims if each not in fight.out}
        return now, self._volley(state, fight, state[id_], range_)

    def _target(self, state: State, fight: Fight, id_: str, present: Mapping[str, Piece]) -> Piece | None:
        """Its own, or else whichever is firing at it."""
        others = (fight.aims[id_], *(other for other, aim in fight.aims.items() if aim == id_))
        return next((present[other] for other in others if other in present), None)

    def _cannot(self, state: State, fight: Fight, id_: str, range_: int) -> str:
        present, _ = self._in_it(state, fight, id_, range_)
        piece, target = present.get(id_), self._target(state, fight, id_, present)
        if not (piece and target):
            return "it has no opponent left" if piece else "it is out of the fight"
        if (range_, id_) in fight.fired or range_ < fight.volley[0]:
            return "its chance at that range is over"
        if not (is_a(piece, "aircraft") and piece.number("air")) or missile_range(piece) < CLOSE - range_:
            return "it has no weapon for that range"
        return (
            "stealth aircraft are hit only in the dogfight" if is_stealthy(target) and range_ < CLOSE else ""
        )

    def to_fire(self, state: State, fight: Fight) -> list[tuple[str, int]]:
        """The shots of the next volley."""
        shots = [
            (self._in_it(state, fight, id_, range_)[1], id_, range_)
            for range_ in range(max(fight.volley[0], 0), len(BUTTONS))
            for id_ in fight.aims
            if not self._cannot(state, fight, id_, range_)
        ]
        return [(id_, range_) for volley, id_, range_ in shots if volley == min(shots)[0]]

    def offers(self, state: State) -> Iterator[Action]:
        for fight in state[AIR_FIGHTS]:
            for id_, range_ in self.to_fire(state, fight):
                yield Action(self.id, Form.ROLL, (id_,), option=BUTTONS[range_])

    def is_pending(self, state: State) -> bool:
        return any(self.offers(state))

    def owed(self, state: State) -> Iterator[Owed]:
        for fight in state[AIR_FIGHTS]:
            for id_, range_ in (
                self.to_fire(state, fight)[:1] if fight.mission is not None or fight.fired else ()
            ):
                what = f"fire with {state[id_].name} {RANGES[range_]}"
                yield Owed(state.position.side(state[id_]), what, (), (self.id, BREAK_OFF), optional=True)

    def meanings(self, state: State, seen: Action) -> Iterable[Action]:
        if not seen.option:
            return [offer._replace(dice=seen.dice) for offer in self.offers(state) if len(seen.dice) == 1]
        return [seen] if fight_of(state, seen.piece) else []

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        fight = fight_of(state, action.piece)
        range_ = BUTTONS.index(action.option)
        piece = state[action.piece]
        assert fight
        why, first = self._cannot(state, fight, piece.id, range_), self.to_fire(state, fight)
        # A side may hold its own fire, but not get in ahead of the other's.
        foes = [
            (id_, at) for id_, at in first if state.position.side(state[id_]) != state.position.side(piece)
        ]
        if not why and (piece.id, range_) not in first and foes:
            why = f"{state[foes[0][0]].name} has the first shot, {RANGES[foes[0][1]]}"
        if why:
            message = f"{piece.name} fires {RANGES[range_]}, but {why}."
            yield self.breach(
                state, "air.wrong-shot", message, pieces=(piece,), reconstructed=piece.counter.reconstructed
            )

    def roll(self, state: State, action: Action) -> ChartRoll | None:
        fight, range_ = fight_of(state, action.piece), BUTTONS.index(action.option)
        assert fight
        present, _ = self._in_it(state, fight, action.piece, range_)
        piece = present.get(action.piece, state[action.piece])
        target = self._target(state, fight, action.piece, present)
        if target is None:
            return None
        weather, mission = self.book[Weather].now(state), mission_of(state, piece.id)
        lead = self._rating(state, piece) - self._rating(state, target)
        return self.on(
            "air-combat", lead, f"{piece.name} fires at {target.name} {RANGES[range_]}", piece, target
        ).given(
            {
                "unarmed": range_ > LONG and not target.number("air"),
                "belarus": range_ == MEDIUM and piece.face.nation in ("belarus", "sweden"),
                "overcast": range_ == CLOSE and weather == "overcast",
                "storm": weather == "storm",
                "laden": bool(mission and piece.id in mission.pieces),
                "skill": int(piece.number("skill")) * (range_ == CLOSE),
            }
        )

    def perform(self, state: State, action: Action) -> None:
        fight, range_ = fight_of(state, action.piece), BUTTONS.index(action.option)
        assert fight
        present, volley = self._in_it(state, fight, action.piece, range_)
        fired = fight.fired | {(range_, action.piece)}
        update_fight(state, fight, fight._replace(volley=volley, as_it_began=present, fired=fired))
        super().perform(state, action)

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        fight, range_, target = fight_of(state, action.piece), BUTTONS.index(action.option), roll.pieces[1]
        assert fight
        damage, rule = self.book[Damage], roll.chart.rule
        if effect.word == "edge" and range_ < CLOSE and target.is_unit:
            state[GIVING_WAY] = (target.id, state[BY_HAND])
            state[BY_HAND] = True
            message = f"{target.name} loses a step or turns back, as its owner likes. I go by the table."
            state.say(unchecked("air.unknown", message, rule=rule, pieces=(target,)))
        elif effect.word == "edge" and range_ < CLOSE:
            update_fight(
                state, fight, fight._replace(edges=fight.edges | {(range_ + 1, action.piece, target.id)})
            )
        elif effect.word == "eliminate":
            damage.eliminate(state, target.id, rule)
        elif effect.word != "abort":
            damage.lose_step(state, target.id, rule)
        if effect.word == "abort" or state.position.is_dead(state[target.id]):
            leave(self, state, target.id)

    def end_phase(self, state: State) -> None:
        for fight in state[AIR_FIGHTS]:
            if self.to_fire(state, fight):
                pieces = tuple(state[id_] for id_ in fight.aims)
                message = f"I did not see the fight between {names(pieces)} to its end."
                state.say(unchecked("air.unknown", message, rule="S22.6.3", pieces=pieces))


def leave(rule: WarRule, state: State, id_: str) -> None:
    """It aborts, or has been shot down."""
    fight, mission = fight_of(state, id_), mission_of(state, id_)
    if fight:
        update_fight(state, fight, fight._replace(out=fight.out | {id_}))
    if mission and mission.kind in TRANSPORTS and id_ in mission.pieces:
        alone = mission._replace(pieces=(id_,))
        rule.book[Flights].turn_back(state, alone, "S22.6.5")
        update(state, mission._replace(gone=mission.gone | {id_}))
    elif mission:
        rule.book[Flights].drop_out(state, mission, id_)
    else:
        rule.book[Aircraft].land(state, id_, aborted=True)
