"""What a hit does to tracks, bridges, ships and whatever is based on an airfield [S27.4, S27.7, S27.8]."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from adjudicator.engine import slips
from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, legal, unchecked
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import Fact, State
from adjudicator.games.next_war_poland.air.aircraft import SUPERIORITY, Aircraft
from adjudicator.games.next_war_poland.air.missions import HIT, MISSIONS, Kind, Mission
from adjudicator.games.next_war_poland.combat.attrition import step_loss
from adjudicator.games.next_war_poland.forces.article_5 import PROVOKED
from adjudicator.games.next_war_poland.movement.capacity import lose_airmobile_point
from adjudicator.games.next_war_poland.naval.beaches import amphs_in
from adjudicator.games.next_war_poland.naval.fleets import Fleets
from adjudicator.games.next_war_poland.naval.ships import STRICKEN
from adjudicator.games.next_war_poland.setting.campaign import WarRule, has_had_its_move
from adjudicator.games.next_war_poland.setting.facts import count_up, forget
from adjudicator.games.next_war_poland.setting.markers import Markers
from adjudicator.games.next_war_poland.setting.steps import STEP, Step, WarRoll
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.setting.verbs import WarVerb
from adjudicator.games.next_war_poland.strikes.damage import DESTROYED, Damage, harm
from adjudicator.games.next_war_poland.strikes.targets import Targets, base_served, is_track
from adjudicator.rules.chart_rolls import ChartRoll, Effect
from wargame.sequence import Moment


class Collateral(NamedTuple):
    site: str
    hits: int
    at_once: bool = False
    nuclear: bool = False


class Claim(NamedTuple):
    """A step that an aircraft of a base must lose."""

    base: str
    chooser: str
    since: Moment


COLLATERAL = Fact[Mapping[str, Collateral]]({}, "phase")
"""By the airfield or the helicopter that is to be rolled for."""
HIT_BEFORE = Fact[frozenset[str]](frozenset(), "phase")
"""Airfields that have been hit in this Strike Phase."""
PENDING = Fact[Mapping[str, int]]({}, "phase")
"""Hits on tracks, which count only once the missions of their step are over."""
SUPPRESSED = Fact[Mapping[str, int]]({}, "phase")
"""Those of Wild Weasels, which count once all of them have struck [S23.3]."""
CLAIMS = Fact[tuple[Claim, ...]](())
HURT = Fact[frozenset[str]](frozenset(), "phase")


class Blows(WarRule):
    def attacked(self, state: State, target: Piece) -> None:
        if target.counter.id == "site-airfield" and base_served(self.theatre, target.place) == "nato":
            state[PROVOKED] |= {"air-losses"}

    def deal(self, state: State, mission: Mission, target: Piece, hits: int, rule: str) -> None:
        if is_track(target):
            is_weasel = all(is_a(state[id_], "weasel") for id_ in mission.pieces)
            if mission.kind is Kind.AIR and is_a(target, "defenses"):
                held = SUPPRESSED if is_weasel else PENDING
                count_up(state, held, target.id, hits)
            else:
                self.book[Tracks].change(state, target.id, -hits, f"the {mission.kind}")
            return
        before = harm(state, state[target.id])
        if before == DESTROYED or state.position.is_dead(state[target.id]):
            return
        if is_a(target, "naval"):
            self.book[Fleets].hit(state, target, hits, rule)
            if self.theatre.is_afloat(state[target.id]):
                state[STRICKEN] = {**state[STRICKEN], target.id: state.moment}
        else:
            self.book[Damage].hit(state, target.id, hits, rule)
        place, is_gone = target.place, harm(state, state[target.id]) == DESTROYED
        assert place
        if target.counter.id == "site-airfield" and (before < 2 or target.id in state[HIT_BEFORE]):
            self._shake(
                state,
                target,
                Collateral(target.id, hits, mission.kind is Kind.RAID, mission.kind is Kind.NUCLEAR),
            )
        elif target.counter.id == "site-bridge" and is_gone:
            self.book[Markers].require(state, place, "bridge-destroyed", 1, mission.side, "S27.10.1")
        elif target.counter.id == "site-port" and is_gone and place.hex:
            self.book[Fleets].count_ports(state)
        elif is_a(target, "amph") and amphs_in(state, place) == [state[target.id]]:
            for piece in state.position.select("usmc helicopter"):
                if piece.place == place:
                    state[COLLATERAL] = {**state[COLLATERAL], piece.id: Collateral(target.id, hits)}

    def _shake(self, state: State, site: Piece, blow: Collateral) -> None:
        helicopters = [piece for piece in state.position.at(site.place) if is_a(piece, "helicopter")]
        state[HIT_BEFORE] |= set() if blow.at_once else {site.id}
        for piece in (site, *(helicopters if site.place and site.place.hex else ())):
            earlier = state[COLLATERAL].get(piece.id)
            hits = min(blow.hits + (earlier.hits if earlier else 0), DESTROYED)
            state[COLLATERAL] = {**state[COLLATERAL], piece.id: blow._replace(hits=hits)}

    def _lower_tracks(self, state: State, held: Fact[Mapping[str, int]]) -> None:
        for id_, hits in state[held].items():
            self.book[Tracks].change(state, id_, -hits, "the air strikes")
        state[held] = {}

    def _has_weasels_to_come(self, state: State) -> bool:
        missions = (m for m in state[MISSIONS] if m.target and not m.loose)
        flying = (id_ for m in missions for id_ in m.flying if (HIT, id_) not in m.rolls)
        return any(is_a(state[id_], "weasel") for id_ in flying)

    def after(self, state: State, action: Action) -> None:
        is_over = state[STEP] > Step.AIR_STRIKES
        if state[SUPPRESSED] and (is_over or not self._has_weasels_to_come(state)):
            self._lower_tracks(state, SUPPRESSED)
        if state[PENDING] and is_over:
            self._lower_tracks(state, PENDING)

    def end_phase(self, state: State) -> None:
        for held in (SUPPRESSED, PENDING):
            self._lower_tracks(state, held)


class CollateralDamage(WarRoll):
    id = "roll-collateral"
    buttons = ("collateral",)
    plain_die = slips.OCCASIONAL
    steps = (Step.FIRST_SPECIAL_FORCES, Step.SECOND_SPECIAL_FORCES, Step.COLLATERAL_DAMAGE)
    codes = ("strike.collateral", "strike.unknown")

    def step_of(self, state: State, action: Action) -> Step | None:
        return None if state[COLLATERAL][action.piece].at_once else Step.COLLATERAL_DAMAGE

    def offers(self, state: State) -> Iterator[Action]:
        due = (
            id_
            for id_, blow in state[COLLATERAL].items()
            if blow.at_once or state[STEP] == Step.COLLATERAL_DAMAGE
        )
        return (self.action(state[id_]) for id_ in due if id_ in state.position)

    def ahead(self, state: State) -> Iterator[Action]:
        return (self.action(state[id_]) for id_ in state[COLLATERAL] if id_ in state.position)

    def due(self, state: State) -> Iterator[Action]:
        return self.ahead(state)

    def is_pending(self, state: State) -> bool:
        return any(self.offers(state))

    def fits(self, state: State, seen: Action) -> bool:
        return seen.piece in state[COLLATERAL] and state[COLLATERAL][seen.piece].site in state.position

    def roll(self, state: State, action: Action) -> ChartRoll:
        piece, blow = state[action.piece], state[COLLATERAL][action.piece]
        place = self.book[Targets].place(state[blow.site])
        field = "Airfield" if place and self.theatre.has(place, {"airfield"}) else "Airbase"
        column = f"{'Helicopter' if is_a(piece, 'helicopter') else field} {'12X'[blow.hits - 1]}"
        what = f"Collateral damage {f'to {piece.name} ' * (piece.id != blow.site)}in {self.at(place)}"
        return self.on("collateral", column, what, piece, at=place).given({"nuclear": blow.nuclear})

    def affect(self, state: State, action: Action, roll: ChartRoll, effect: Effect) -> None:
        place, damage = roll.places[0], self.book[Damage]
        owner, base = self.theatre.home(place), base_served(self.theatre, place)
        if effect.word == "lose":
            damage.lose_step(state, action.piece, roll.chart.rule)
        elif effect.word == "eliminate":
            damage.eliminate(state, action.piece, roll.chart.rule)
        elif base and effect.word == "airmobile":
            lose_airmobile_point(self, state, owner)
        elif base:
            state[CLAIMS] += (
                Claim(base, owner if effect.word == "aircraft" else enemy_of(owner), state.moment),
            )

    def rolled(self, state: State, action: Action, roll: ChartRoll, result: str | None) -> None:
        forget(state, COLLATERAL, action.piece)

    def side_of(self, state: State, action: Action) -> str:
        return ""

    def end_phase(self, state: State) -> None:
        for action in self.ahead(state):
            message = (
                f"I saw no roll for collateral damage to {state[action.piece].name} "
                f"in {self.at(state[action.piece].place)}."
            )
            state.say(unchecked("strike.unknown", message, rule="S27.7.4"))


class AircraftLoss(WarVerb):
    """Collateral damage falls on the aircraft that a player picks."""

    id = "lose-aircraft-step"
    forms = (Form.FLIP, Form.DRAG)
    routine = True

    def _victims(self, state: State, claim: Claim) -> list[Piece]:
        aircraft = self.book[Aircraft]
        planes = (piece for box in ("ready", "flown", SUPERIORITY) for piece in aircraft.in_box(state, box))
        return [p for p in planes if aircraft.base(state, p) == claim.base and p.id not in state[HURT]]

    def _open(self, state: State) -> list[Claim]:
        return [claim for claim in state[CLAIMS] if self._victims(state, claim)]

    def offers(self, state: State) -> Iterator[Action]:
        return (
            step_loss(state, self, p) for claim in self._open(state)[:1] for p in self._victims(state, claim)
        )

    def _claim(self, state: State, piece: Piece) -> Claim | None:
        base = self.book[Aircraft].base(state, piece) if is_a(piece, "aircraft") else ""
        return next((claim for claim in state[CLAIMS] if claim.base == base), None)

    def fits(self, state: State, seen: Action) -> bool:
        piece = state[seen.piece]
        if not self._claim(state, piece) or state.position.role(piece.place):
            return False
        return (
            piece.steps > 1
            if seen.form is Form.FLIP
            else piece.steps == 1 and bool(state.position.role(seen.place))
        )

    def perform(self, state: State, action: Action) -> None:
        piece, claims = state[action.piece], list(state[CLAIMS])
        claims.remove(self._claim(state, piece) or claims[0])
        state[CLAIMS], state[HURT] = tuple(claims), state[HURT] | {piece.id}
        state.handle(action)
        state.say(
            legal("loss.taken", f"{piece.name} takes the collateral damage.", rule="S27.7.4", pieces=(piece,))
        )

    def _overdue(self, state: State) -> list[Claim]:
        return [c for c in state[CLAIMS] if c.since != state.moment and has_had_its_move(state, c.chooser)]

    def unfinished(self, state: State) -> Iterator[Finding]:
        for claim in self._overdue(state):
            if self._victims(state, claim):
                message = f"{state.player(claim.chooser)} had to {self._task(claim)}, and play has gone on without it."
                yield self.breach(state, "loss.not-taken", message, rule="S27.7.4")

    def end_phase(self, state: State) -> None:
        if state[CLAIMS]:
            overdue = self._overdue(state)
            state[CLAIMS] = tuple(claim for claim in self._open(state) if claim not in overdue)

    def _task(self, claim: Claim) -> str:
        return f"take a step from an aircraft based in {self.at(self.theatre[f'{claim.base}-ready']).partition(':')[0]}"

    def owed(self, state: State) -> Iterator[Owed]:
        return (Owed(claim.chooser, self._task(claim), (), (self.id,)) for claim in self._open(state))

    def side_of(self, state: State, action: Action) -> str:
        return claim.chooser if (claim := self._claim(state, state[action.piece])) else ""

    def words(self, state: State, action: Action) -> str:
        return f"take the collateral damage on {state[action.piece].name}"
