"""Naming a mission, in two steps: who goes, and then the target."""

from collections.abc import Iterator
from functools import cache, partial

from adjudicator.engine.actions import Action, Form
from adjudicator.engine.findings import Finding, Owed, legal, names, note
from adjudicator.engine.gambles import Gambles
from adjudicator.engine.pieces import Piece
from adjudicator.engine.state import State
from adjudicator.games.next_war_poland.air.aircraft import SUPERIORITY, Aircraft
from adjudicator.games.next_war_poland.air.engagements import Engagements
from adjudicator.games.next_war_poland.air.missions import (
    CREW,
    MISSIONS,
    SPECIAL_FORCES,
    Kind,
    Mission,
    launch,
)
from adjudicator.games.next_war_poland.setting.steps import STEP, STRIKE_PHASE, Step, Stepped
from adjudicator.games.next_war_poland.setting.terms import enemy_of
from adjudicator.games.next_war_poland.setting.theatre import is_a
from adjudicator.games.next_war_poland.setting.tracks import Tracks
from adjudicator.games.next_war_poland.strikes.columns import Columns
from adjudicator.games.next_war_poland.strikes.damage import use_mission
from adjudicator.games.next_war_poland.strikes.eligibility import (
    MOST_STRIKERS,
    STOCKS,
    THIS_TURN,
    Eligibility,
)
from adjudicator.games.next_war_poland.strikes.targets import SHIPS_SEEN, Targets
from adjudicator.rules.fights import PLANS

BY_BUTTON = {
    "launch": Kind.CRUISE,
    "engage": Kind.ENGAGEMENT,
    "raid": Kind.RAID,
    "recon": Kind.RECON,
    "targeting": Kind.TARGETING,
}
BY_WORD = {"aircraft": Kind.AIR, "helicopter": Kind.HELICOPTER, "hq": Kind.HQ, "artillery": Kind.ARTILLERY}
MISSION_STEPS = (Step.FIRST_SPECIAL_FORCES, Step.AIR_SUPERIORITY, Step.SECOND_SPECIAL_FORCES, *STRIKE_PHASE)


class Send(Stepped, Gambles):
    """The first step. Aircraft that are sent one after another fly together."""

    id = "send"
    forms = (Form.PRESS,)
    buttons = ("mission", "stand-off", *BY_BUTTON)
    steps = MISSION_STEPS

    def prepare(self) -> None:
        self.rules = self.book[Eligibility]
        self._kinds: dict[str, Kind] = {}

    def _kind(self, state: State, action: Action) -> Kind:
        piece = state[action.piece]
        if action.option in BY_BUTTON:
            return BY_BUTTON[action.option]
        if is_a(piece, "naval") and action.option == "mission":
            return Kind.BOMBARDMENT if state[STEP] or "combat" not in state.phase.does else Kind.SURFACE
        if piece.id not in self._kinds:
            by_stock = (kind for kind, stock in STOCKS.items() if piece.id.endswith(f"-{stock}"))
            by_word = (kind for word, kind in BY_WORD.items() if is_a(piece, word))
            self._kinds[piece.id] = next(by_word, None) or next(by_stock, Kind.SUBMARINE)
        return self._kinds[piece.id]

    def crew(self, state: State, action: Action) -> Mission:
        old, id_ = state[CREW], action.piece
        new = Mission(self._kind(state, action), state.position.side(state[id_]), ())
        crew = old if old and old[:2] == new[:2] and new.kind in (Kind.AIR, Kind.ENGAGEMENT) else new
        far = crew.stand_off | {id_} if action.option == "stand-off" else crew.stand_off - {id_}
        return crew._replace(pieces=tuple(dict.fromkeys((*crew.pieces, id_))), stand_off=far)

    def is_gamble(self, state: State, action: Action) -> bool:
        return self._kind(state, action) is Kind.NUCLEAR

    def _is_open(self, state: State, kind: Kind, side: str) -> bool:
        """In strict play, which names all of a step's missions before it rolls any."""
        if kind is Kind.ENGAGEMENT:
            return not state[CREW]
        step = self.rules.step(state, kind, side)
        if step is None:
            return "combat" in state.phase.does and self.terms.advanced and not (state[STEP] or state[PLANS])
        return step == state[STEP] and not self.book[Aim].has_begun(state, Mission(kind, side, ()))

    def offers(self, state: State) -> Iterator[Action]:
        if not self.terms.advanced or not (state[STEP] or "combat" in state.phase.does or state[MISSIONS]):
            return
        yield from state.remember("crews", lambda: list(self._crews(state)))

    def _crews(self, state: State) -> Iterator[Action]:
        old, is_open = state[CREW], cache(partial(self._is_open, state))
        for button in self.buttons:
            if button in BY_BUTTON and not any(is_open(BY_BUTTON[button], side) for side in self.game.sides):
                continue
            # Outside the steps, only the war at sea goes on.
            at_sea = button == "mission" and not state[STEP]
            for piece in state.position.select(
                "naval, submarines" if at_sea else self.game.actions[button].on
            ):
                side = state.position.side(piece)
                if state.position.role(piece.place) or (old and old.side != side):
                    continue
                action = Action(self.id, Form.PRESS, (piece.id,), option=button)
                if not is_open(self._kind(state, action), side):
                    continue
                crew = self.crew(state, action)
                joins = not old or (crew.pieces[:-1] == old.pieces and len(crew.pieces) <= MOST_STRIKERS)
                if joins and self.book[Aim].has_target(state, crew):
                    yield action

    def fits(self, state: State, seen: Action) -> bool:
        if not (seen.piece and self.terms.advanced):
            return False
        return self.rules.is_time_for(state, self._kind(state, seen), state.position.side(state[seen.piece]))

    def perform(self, state: State, action: Action) -> None:
        state[CREW] = self.crew(state, action)

    def end_phase(self, state: State) -> None:
        if crew := state[CREW]:
            pieces = tuple(state[id_] for id_ in crew.pieces)
            state.say(
                note(
                    "mission.no-target",
                    f"{names(pieces)} was given no target, so I take it to have stayed.",
                    pieces=pieces,
                )
            )

    def owed(self, state: State) -> Iterator[Owed]:
        if crew := state[CREW]:
            yield Owed(crew.side, f"name the target of the {crew.kind}", (), (Aim.id, self.id), optional=True)

    def words(self, state: State, action: Action) -> str:
        far = " from stand-off range" * (action.option == "stand-off")
        return f"{self._kind(state, action)}{far}: send {state[action.piece].name}"


class Aim(Stepped):
    """The second step. Strict play puts down a Target marker first, where it needs one."""

    id = "name-target"
    forms = (Form.PRESS,)
    buttons = ("aim",)
    faults = ("mission.not-able", "mission.wrong-target", "mission.undetected", "mission.out-of-range")

    def prepare(self) -> None:
        self.rules = self.book[Eligibility]
        self.targets = self.book[Targets]
        self.aircraft = self.book[Aircraft]

    def _crew(self, state: State, target: Piece) -> Mission:
        crew = state[CREW]
        assert crew
        if crew.kind in (Kind.SURFACE, Kind.BOMBARDMENT) and state.moment.phase == "reaction-combat":
            crew = crew._replace(kind=Kind.SURFACE if is_a(target, "naval") else Kind.BOMBARDMENT)
        return crew._replace(target=target.id, place=self.targets.place(target))

    def step_of(self, state: State, action: Action) -> Step | None:
        crew = self._crew(state, state[action.piece])
        return self.rules.step(state, crew.kind, crew.side)

    def has_begun(self, state: State, crew: Mission) -> bool:
        """Whether that side has rolled for a mission of the same step, where all must be named first."""
        step = self.rules.step(state, crew.kind, crew.side)
        alike = (
            m
            for m in state[MISSIONS]
            if m.target and m.side == crew.side and self.rules.step(state, m.kind, m.side) == step
        )
        return step is not None and step <= Step.AIR_STRIKES and any(mission.rolls for mission in alike)

    def _unable(self, state: State, crew: Mission) -> tuple[Piece, str] | None:
        pieces = (state[id_] for id_ in crew.pieces)
        return next(((p, why) for p in pieces if (why := self.rules.unable(state, crew.kind, p))), None)

    def _fault(self, state: State, crew: Mission, target: Piece) -> Finding | None:
        pieces, rules = tuple(state[id_] for id_ in crew.pieces), self.rules

        def fault(code: str, why: str, past: bool = False, stand_in: bool = False) -> Finding:
            where = f" in {self.at(crew.place)}" if crew.place else ""
            goes = f"The {crew.kind} by {names(pieces)} is aimed at {target.name}{where}"
            places = (crew.place,) if crew.place else ()
            return self.breach(
                state,
                code,
                f"{goes}, but {why}.",
                past,
                pieces=(*pieces, target),
                places=places,
                reconstructed=stand_in,
            )

        if crew.kind is Kind.ENGAGEMENT:
            reasons = (self.book[Engagements].objection(state, piece, target) for piece in pieces)
            return (
                fault("air.wrong-opponent", why, past=True)
                if (why := next(filter(None, reasons), ""))
                else None
            )
        if len(pieces) > MOST_STRIKERS:
            return fault("mission.not-able", f"{MOST_STRIKERS} aircraft may strike together")
        if found := self._unable(state, crew):
            return fault("mission.not-able", f"{found[0].name} cannot: {found[1]}", past=True)
        if why := rules.wrong_target(state, crew, target):
            return fault("mission.wrong-target", why)
        if far := list(rules.out_of_range(state, crew, target)):
            return fault(
                "mission.out-of-range",
                f"that is beyond the reach of {names(far)}",
                stand_in=far[0].counter.reconstructed,
            )
        if rules.is_unseen(state, crew, target):
            return fault("mission.undetected", "it has not been detected", past=True)
        if not all(self.book[Columns].of(state, crew, piece, target) for piece in pieces):
            return fault(
                "mission.wrong-target",
                "the chart has no column for that",
                stand_in=pieces[0].counter.reconstructed,
            )
        return None

    def _targets(self, state: State, crew: Mission) -> Iterator[Piece]:
        if crew.kind is Kind.ENGAGEMENT:
            piece = state[crew.pieces[0]]
            targets = (
                self.book[Engagements].opponents(state, piece)
                if self.aircraft.box(state, piece) == SUPERIORITY
                else []
            )
        else:
            targets = [] if self._unable(state, crew) else self.targets.all_of(state, enemy_of(crew.side))
        for target in targets:
            place = self.targets.place(target)
            needless = crew.kind is Kind.RECON and self.targets.is_detected(state, target)
            if needless or (
                crew.kind is not Kind.ENGAGEMENT and any(self.rules.out_of_range(state, crew, target))
            ):
                continue
            if not self._fault(state, crew._replace(target=target.id, place=place), target):
                yield target

    def has_target(self, state: State, crew: Mission) -> bool:
        return any(True for _ in self._targets(state, crew))

    def offers(self, state: State) -> Iterator[Action]:
        crew = state[CREW]
        targets = state.remember("aims", lambda: list(self._targets(state, crew))) if crew else []
        # A marker that has just been put down is the target.
        fresh = [target for target in targets if crew and target.id == crew.target]
        for target in fresh or targets:
            if target.id in state.position:
                yield self.action(target)
            else:
                yield Action(
                    self.id, Form.ADD, (target.id,), target.place, amount=0, option=target.counter.id
                )

    def fits(self, state: State, seen: Action) -> bool:
        return bool(seen.piece and state[CREW])

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        if action.form is Form.ADD:
            return
        target = state[action.piece]
        crew = self._crew(state, target)
        if fault := self._fault(state, crew, target):
            yield fault
        yield from self.out_of_step(state, action)
        if self.has_begun(state, crew):
            message = (
                f"This {crew.kind} is named after others of its step were rolled. All should be named first."
            )
            yield note("sequence.out-of-step", message, rule="S23.2")

    def perform(self, state: State, action: Action) -> None:
        if action.form is Form.ADD:
            state.handle(action)
            state[CREW] = self._crew(state, state[action.piece])
            return
        target = state[action.piece]
        crew, pieces = self._crew(state, target), [state[id_] for id_ in self._crew(state, target).pieces]
        self.take_step(state, action)
        state[CREW] = None
        if crew.kind is Kind.ENGAGEMENT:
            for piece in pieces:
                self.book[Engagements].engage(state, piece, target)
            return
        launch(
            state,
            crew._replace(
                start=self.theatre.grounded(pieces[0]).place if crew.kind is Kind.HELICOPTER else None
            ),
        )
        if not state.at_fault:
            where = f" in {self.at(crew.place)}" if crew.place else ""
            message = f"{crew.kind.capitalize()} by {names(pieces)} on {target.name}{where}."
            state.say(
                legal(
                    "mission.named",
                    message,
                    pieces=(*pieces, target),
                    places=(crew.place,) if crew.place else (),
                )
            )
        state[THIS_TURN] |= {(crew.kind, target.id)}
        for piece in pieces:
            self._spend(state, crew, piece)

    def _spend(self, state: State, crew: Mission, piece: Piece) -> None:
        state[THIS_TURN] |= (
            {("mission" if crew.kind in SPECIAL_FORCES else crew.kind, piece.id)}
            if not piece.is_unit
            else set()
        )
        self.aircraft.land(state, piece.id)
        if crew.kind in STOCKS:
            self.book[Tracks].change(state, f"{crew.side}-{STOCKS[crew.kind]}", -1, f"the {crew.kind}s")
        elif crew.kind is Kind.SUBMARINE:
            self.book[Tracks].change(state, piece.id, -1, "the submarine attack")
        elif is_a(piece, "naval"):
            seen = max(state[SHIPS_SEEN].get(piece.id, 0), 2 if crew.kind is Kind.SURFACE else 1)
            state[SHIPS_SEEN] = {**state[SHIPS_SEEN], piece.id: seen}
        elif is_a(piece, "helicopter", "hq", "artillery"):
            use_mission(state, piece)

    def side_of(self, state: State, action: Action) -> str:
        return crew.side if (crew := state[CREW]) else ""

    def words(self, state: State, action: Action) -> str:
        if action.form is Form.ADD:
            return f"put a {self.game.counters[action.option].name} marker in {self.at(action.place)}"
        return f"aim at {state[action.piece].name}"
