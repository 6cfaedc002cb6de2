"""One game's rules, with its scenario and options: everything that play does not change."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from adjudicator.engine.actions import BY_BUTTON, END_PHASE, Action, Form
from adjudicator.engine.findings import Finding
from adjudicator.engine.pieces import Piece, Pieces
from adjudicator.engine.rules import CAN_WAIT, NEEDS, Rule, Verb
from adjudicator.engine.state import Fact, State
from wargame.game import Game
from wargame.scenarios import Scenario
from wargame.sequence import SETUP, Moment

Wanted = TypeVar("Wanted", bound=Rule)


def following(game: Game, scenario: Scenario, moment: Moment) -> Moment:
    """The phase that the module's button turns to next."""
    if moment.phase == SETUP:
        return Moment(scenario.first_turn, scenario.first_phase or next(iter(game.sequence.phases)))
    return game.sequence.after(moment)


def laid_out(game: Game, scenario: str) -> Iterator[Piece]:
    """A scenario's pieces, as the module's menu lays them out."""
    for line in game.scenarios[scenario].placements:
        counter = game.counters[line.counter]
        place, marks = game.starting_place(line), frozenset(line.marks)
        yield Piece(line.piece, counter, place, line.back, marks, hidden=counter.kind == "chit")


class EndPhase(Verb):
    id = END_PHASE

    def offers(self, state: State) -> Iterator[Action]:
        yield self.action()

    def objections(self, state: State, action: Action) -> Iterator[Finding]:
        for rule in self.book.having(Rule.unfinished):
            yield from rule.unfinished(state)

    def perform(self, state: State, action: Action) -> None:
        state.next_phase()

    def words(self, state: State, action: Action) -> str:
        return f"end {state.phase.name}"


class Awake(NamedTuple):
    """The rules that are worth asking in a state, by hook. See `only_with`."""

    offering: list[str]
    forbidding: list[Rule]
    following: list[Rule]
    owing: list[Rule]
    pressing: list[Rule]
    """Those that may have something done before all else."""


class Rulebook:
    def __init__(
        self,
        game: Game,
        kinds: Iterable[type[Rule]],
        scenario: str = "",
        options: Mapping[str, str] | None = None,
    ) -> None:
        self.game = game
        self.scenario = game.scenarios[scenario or next(iter(game.scenarios))]
        self.last_turn = self.scenario.last_turn or game.sequence.turns
        self.options = {id_: option.choices[0] for id_, option in game.options.items()} | dict(options or {})
        self.rules = [kind() for kind in (*kinds, EndPhase)]
        self.verbs = {rule.id: rule for rule in self.rules if isinstance(rule, Verb)}
        self._by_kind: dict[type, Any] = {kind: r for r in self.rules[::-1] for kind in type(r).__mro__}
        self._having: dict[object, list[Rule]] = {}
        self._showing: dict[tuple[Form, str, str], list[Verb]] = {}
        self._awake: dict[tuple[str, frozenset[object]], Awake] = {}
        self._needed = frozenset[object]().union(*NEEDS.values())
        self.sides_vary = bool(self.having(Rule.side_in))
        """Whether play can decide whose phase it is."""
        for rule in self.rules:
            rule.book, rule.game = self, game
        for rule in self.rules:
            rule.prepare()

    def __getitem__(self, kind: type[Wanted]) -> Wanted:
        """The game's rule of that class, or of a subclass."""
        found: Wanted = self._by_kind[kind]
        return found

    def find(self, kind: type[Wanted]) -> Wanted | None:
        found: Wanted | None = self._by_kind.get(kind)
        return found

    def having(self, hook: Callable[..., object]) -> list[Rule]:
        """The rules that give a hook any work. It may be a hook of one game's rules."""
        try:
            return self._having[hook]
        except KeyError:
            rules = [rule for rule in self.rules if getattr(type(rule), hook.__name__, hook) is not hook]
            return self._having.setdefault(hook, rules)

    def awake(self, state: State) -> Awake:
        key = state.moment.phase, self._needed.intersection(state.facts)
        found = self._awake.get(key)
        if found is None:
            found = self._awake[key] = self._woken_by({*state.phase.does, *state.facts})
        return found

    def _woken_by(self, there: set[str | Fact[Any]]) -> Awake:
        def wakes(hook: object) -> bool:
            return hook not in NEEDS or not NEEDS[hook].isdisjoint(there)

        verbs = (verb for verb in self.verbs.values() if type(verb).offers is not Verb.offers)
        owing = [rule for rule in self.having(Rule.owed) if wakes(type(rule).owed)]
        return Awake(
            [verb.id for verb in verbs if wakes(type(verb).offers)],
            [rule for rule in self.having(Rule.forbids) if wakes(type(rule).forbids)],
            [rule for rule in self.having(Rule.after) if wakes(type(rule).after)],
            owing,
            [rule for rule in owing if type(rule).owed not in CAN_WAIT],
        )

    def showing_as(self, seen: Action, position: Pieces | None = None) -> list[Verb]:
        """The verbs that can look like this. With a position, only those for its kind of piece."""
        piece = position.get(seen.piece) if position and seen.form in (Form.DRAG, Form.FLIP) else None
        key = seen.form, seen.option if seen.form in BY_BUTTON else "", piece.counter.kind if piece else ""
        if key not in self._showing:
            verbs = (verb for verb in self.verbs.values() if seen.form in verb.forms)
            verbs = (verb for verb in verbs if not (key[2] and verb.kinds) or key[2] in verb.kinds)
            self._showing[key] = [verb for verb in verbs if not key[1] or key[1] in verb.buttons]
        return self._showing[key]

    def after(self, moment: Moment) -> Moment:
        return following(self.game, self.scenario, moment)

    def start(
        self, pieces: Iterable[Piece] | None = None, moment: Moment | None = None, known: bool = True
    ) -> State:
        """The scenario's first state, or any other position that play is joined in."""
        position = Pieces(self.game, laid_out(self.game, self.scenario.id) if pieces is None else pieces)
        state = State(self, position, moment or Moment(0, SETUP), known)
        for rule in self.rules:
            rule.join(state)
        for rule in self.rules:
            rule.begin_phase(state)
        return state
