"""3.2 and 5.1: each side's Cyberwar Level, and the markers that it expends."""

from collections.abc import Iterable, Iterator, Mapping

from adjudicator.engine.actions import MARGIN, Action, Form
from adjudicator.engine.findings import Cause, Finding, Owed, Tally, illegal, legal, note
from adjudicator.engine.pieces import Piece
from adjudicator.engine.rules import Leeway, Rule, Verb, can_wait, only_when_owed, only_with
from adjudicator.engine.state import Fact, State
from adjudicator.games.visegrad.names import RUSSIAN, other
from adjudicator.rules.fights import PLANS
from adjudicator.rules.secrets import REVEALED, SEALED, SecretChoices
from wargame.places import Place
from wargame.wording import counted

HIGHEST_LEVEL = 6
FIGHTING = {"interdiction", "combat"}

LEVELS_BEFORE = Fact[Mapping[str, int]]({}, "phase")
"""Of each side that has changed its Level in this phase."""
MISTIMED = Fact[frozenset[str]](frozenset(), "phase")
EXPENDED = Fact[tuple[str, ...]](())
"""Markers that have been given up, and not yet put to a use."""
DEBTS = Fact[tuple[str, ...]](())
"""Markers that were named to pay for the Cyberwar table, and not given up."""


def box(state: State, side: str, which: str) -> Place:
    return state.world.places[f"{side}-cyber-{which}"]


def markers(state: State, side: str, which: str) -> list[Piece]:
    """On the `track` or the `table`."""
    position, own = state.position, f"{side} cyberwar"
    return [piece for piece in position.stack(box(state, side, which)) if position.picks(own, piece)]


def chosen(state: State, side: str) -> int | None:
    """The Level that the side's dial revealed this turn, as far as it has the markers."""
    if not (option := state[REVEALED].get(side)):
        return None
    position = state.position

    def in_play() -> int:
        return len(
            [marker for marker in position.select(f"{side} cyberwar") if not position.role(marker.place)]
        )

    return min(int(option), position.remember(("markers in play", side), in_play))


def level(state: State, side: str) -> int:
    set_to = chosen(state, side)
    return min(len(markers(state, side, "table")) if set_to is None else set_to, HIGHEST_LEVEL)


def expended(state: State, side: str) -> list[str]:
    return [id_ for id_ in state[EXPENDED] if state.position.side(state[id_]) == side]


def use_up(state: State, ids: Iterable[str]) -> None:
    used = set(ids)
    state[EXPENDED] = tuple(id_ for id_ in state[EXPENDED] if id_ not in used)


def _is_marker(state: State, action: Action) -> bool:
    return "cyberwar" in state[action.piece].counter.tags


class LevelChoices(SecretChoices):
    def is_time(self, state: State) -> bool:
        return "administration" in state.phase.does

    def options(self, state: State, dial: Piece) -> Iterable[str]:
        # The enemy's Level is secret, so where it can forbid a withdrawal, none is safe.
        strict = self.book.options["cyberwar-withdrawal"] == "unopposed"
        least = len(markers(state, state.position.side(dial), "table")) if strict else 0
        return [option for option in dial.counter.options if int(option) >= least]

    @only_with("administration", SEALED)
    def offers(self, state: State) -> Iterator[Action]:
        return super().offers(state)

    def begin_phase(self, state: State) -> None:
        if self.is_time(state):
            self.new_round(state)

    def end_phase(self, state: State) -> None:
        # Markers that are bought later raise no Level, but for those of the first turn (3.1).
        if self.is_time(state) and state.moment.turn > 1:
            state[REVEALED] = {
                side: str(chosen(state, side)) for side, dial in state[REVEALED].items() if dial
            }
        # A dial that nobody asked to see binds its owner for that turn only.
        if state.is_for("movement", RUSSIAN):
            state[SEALED] = frozenset()


class SetLevel(Verb):
    """A marker goes onto the Table or off it. The Level that results is judged as the phase ends."""

    id = "set-level"
    forms = (Form.DRAG,)
    faults = (
        "cyberwar.wrong-phase",
        "cyberwar.level-too-high",
        "cyberwar.level-differs",
        "cyberwar.withdrawn",
    )
    routine = True

    def _may_have_chosen(self, state: State, side: str) -> int | None:
        """What the dial shows, if it may have been revealed in this turn's Administration, before the first log."""
        dial = state.position.select(f"{side} choice")[0]
        unseen = state.joined and state.joined.turn == state.moment.turn
        return int(dial.option) if unseen and dial.option and not dial.hidden else None

    def _unmatched(self, state: State) -> list[tuple[str, int, int]]:
        """Each side whose Table does not show its choice: the markers that it has there, and should have."""
        revealed = state[REVEALED]

        def work_out() -> list[tuple[str, int, int]]:
            tables = ((side, len(markers(state, side, "table"))) for side in revealed)
            found = ((side, has, chosen(state, side)) for side, has in tables if revealed[side] != str(has))
            return [
                (side, has, wanted) for side, has, wanted in found if wanted is not None and wanted != has
            ]

        return state.position.remember(("levels unmatched", *revealed.items()), work_out)

    @only_with(REVEALED)
    def offers(self, state: State) -> Iterator[Action]:
        for side, has, wanted in self._unmatched(state):
            start, end = ("track", "table") if has < wanted else ("table", "track")
            for marker in markers(state, side, start)[:1]:
                yield self.action(marker, place=box(state, side, end))

    def fits(self, state: State, seen: Action) -> bool:
        ends = (state[seen.piece].place, seen.place)
        on_table = any(end and end.id.endswith("-cyber-table") for end in ends)
        return _is_marker(state, seen) and on_table and not any(map(state.position.role, ends))

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        marker = state[action.piece]
        side = state.position.side(marker)
        unmatched = self._may_have_chosen(state, side) not in (None, len(markers(state, side, "table")))
        in_time = "administration" in state.phase.does or chosen(state, side) is not None or unmatched
        if not (in_time or side in state[MISTIMED]):
            yield illegal(
                "cyberwar.wrong-phase",
                f"{self._whose(side)} was changed in {state.phase.name}.",
                pieces=(marker,),
            )

    def perform(self, state: State, action: Action) -> None:
        side = state.position.side(state[action.piece])
        before = state[LEVELS_BEFORE].get(side, len(markers(state, side, "table")))
        state[LEVELS_BEFORE] = {**state[LEVELS_BEFORE], side: before}
        state.handle(action)
        if state.at_fault:
            state[MISTIMED] |= {side}
        if side not in state[MISTIMED]:
            message = f"{self._whose(side)} goes from {before} to {len(markers(state, side, 'table'))}."
            state.say(legal("cyberwar.level-set", message, subject=("level", side, state.moment)))

    def unfinished(self, state: State) -> Iterator[Finding]:
        for side, before in state[LEVELS_BEFORE].items():
            table, wanted, whose = markers(state, side, "table"), chosen(state, side), self._whose(side)
            opposed = self.book.options["cyberwar-withdrawal"] == "unopposed" and level(state, other(side))
            if len(table) > HIGHEST_LEVEL:
                code, message = (
                    "cyberwar.level-too-high",
                    f"{whose} is {len(table)}, and {HIGHEST_LEVEL} is the most.",
                )
            elif wanted not in (None, len(table)):
                code = "cyberwar.level-differs"
                message = (
                    f"{whose} was chosen as {wanted}, and the Table has {counted(len(table), 'marker')}."
                )
            elif len(table) < before and opposed:
                code, message = (
                    "cyberwar.withdrawn",
                    f"{whose} was lowered while the enemy has markers on the Table.",
                )
            else:
                continue
            own = tuple(marker.id for marker in state.position.select(f"{side} cyberwar"))
            where, subject = (box(state, side, "table"),), ("level", side, state.moment)
            yield illegal(
                code,
                message,
                pieces=tuple(table),
                places=where,
                cause=Cause((self.id,), own),
                subject=subject,
            )

    def corrected(self, state: State, piece: Piece) -> None:
        if "cyberwar" in piece.counter.tags:
            side = state.position.side(piece)
            state.drop(LEVELS_BEFORE, side)

    @only_with("administration")
    def owed(self, state: State) -> Iterator[Owed]:
        return self.to_match(state, (self.id,)) if "administration" in state.phase.does else iter(())

    def to_match(self, state: State, verbs: tuple[str, ...] = ()) -> Iterator[Owed]:
        for side, _, wanted in self._unmatched(state):
            what = f"have {counted(wanted, 'marker')} on the Cyberwar Table, as chosen"
            yield Owed(side, what, verbs=verbs)

    def tallies(self, state: State) -> Iterator[Tally]:
        yield Tally(
            "Cyberwar Level",
            tuple((side.name, str(level(state, id_))) for id_, side in self.game.sides.items()),
        )

    def _whose(self, side: str) -> str:
        return f"The {self.game.sides[side].name} Cyberwar Level"


class LevelLeftUnshown(Rule):
    """Once Administration is over, play goes on by the dials, whatever lies on the Table."""

    @can_wait
    def owed(self, state: State) -> Iterator[Owed]:
        return iter(()) if "administration" in state.phase.does else self.book[SetLevel].to_match(state)


class Expend(Verb):
    """A marker is given up. What for is told by the next roll."""

    id = "expend"
    forms = (Form.DRAG,)
    faults = ("cyberwar.from-table", "cyberwar.not-expended")
    rethought_until = "phase"
    late = Leeway(
        "cyberwar.declared-late", "The marker was given up only after the roll that it was for.", within=1
    )

    @only_when_owed
    def offers(self, state: State) -> Iterator[Action]:
        for side in {duty.side: None for duty in state.duties() if self.id in duty.verbs}:
            for marker in markers(state, side, "track")[:1]:
                yield self.action(marker, place=state.position.dead_pile(marker))

    def fits(self, state: State, seen: Action) -> bool:
        role = state.position.role
        in_play = seen.option != MARGIN or bool({"movement", *FIGHTING}.intersection(state.phase.does))
        return (
            _is_marker(state, seen)
            and in_play
            and bool(role(seen.place))
            and not role(state[seen.piece].place)
        )

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        marker = state[action.piece]
        side = state.position.side(marker)
        if marker.place == box(state, side, "table") and len(markers(state, side, "table")) <= level(
            state, side
        ):
            message = f"One {marker.name} was expended from the Table; only those on the Track can be."
            yield illegal("cyberwar.from-table", message, pieces=(marker,), places=(marker.place,))

    def perform(self, state: State, action: Action) -> None:
        side = state.position.side(state[action.piece])
        state.handle(action)
        debt = next((id_ for id_ in state[DEBTS] if state.position.side(state[id_]) == side), None)
        if debt:
            state[DEBTS] = tuple(id_ for id_ in state[DEBTS] if id_ != debt)
        elif not state.at_fault or FIGHTING.intersection(state.phase.does):
            state[EXPENDED] += (action.piece,)

    def corrected(self, state: State, piece: Piece) -> None:
        if "cyberwar" in piece.counter.tags:
            side = state.position.side(piece)
            state[DEBTS] = tuple(id_ for id_ in state[DEBTS] if state.position.side(state[id_]) != side)
            use_up(state, expended(state, side))

    def unfinished(self, state: State) -> Iterator[Finding]:
        for marker in (state[id_] for id_ in state[DEBTS]):
            message = f"The Cyberwar table costs a marker from the Track, and no {marker.name} was expended."
            yield illegal(
                "cyberwar.not-expended", message, pieces=(marker,), cause=Cause(pieces=(marker.id,))
            )

    def end_phase(self, state: State) -> None:
        # With the phase button forgotten, markers are expended for a roll in a phase that is still to come.
        is_over = "combat" in state.phase.does or ("interdiction" in state.phase.does and not state[PLANS])
        for marker in map(state.__getitem__, state[EXPENDED] if is_over else ()):
            message = f"One {marker.name} was expended for nothing that I can see."
            state.say(
                note("cyberwar.wasted", message, pieces=(marker,), cause=Cause((self.id,), (marker.id,)))
            )
            use_up(state, [marker.id])
        state[DEBTS] = ()

    @only_with(DEBTS)
    def owed(self, state: State) -> Iterator[Owed]:
        for id_ in state[DEBTS]:
            yield Owed(
                state.position.side(state[id_]),
                "expend a Cyberwar marker for the Cyberwar table",
                verbs=(self.id,),
            )

    def words(self, state: State, action: Action) -> str:
        return f"expend a {state[action.piece].name}"
