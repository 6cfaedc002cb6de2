"""A game at one instant, and how the rules make the next."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, overload

from adjudicator.engine import choices, views
from adjudicator.engine.actions import NEVER_MIND, Action, Form
from adjudicator.engine.chores import Chore
from adjudicator.engine.figures import Figure, Modifier, Question
from adjudicator.engine.findings import Finding, Owed, Tally, note
from adjudicator.engine.memo import Remembering
from adjudicator.engine.pieces import Piece, Pieces
from adjudicator.engine.rules import Passage, Rule
from adjudicator.rulings import Verdict
from wargame.places import Place
from wargame.sequence import Moment
from wargame.values import Number
from wargame.world import World

if TYPE_CHECKING:
    from adjudicator.engine.rulebook import Awake, Rulebook

Key = TypeVar("Key")
Value = TypeVar("Value")
Subject = str | Place
"""A piece's id, or a place."""


class Fact(Generic[Value]):
    """Something that a rule remembers, as `state[FACT]`. Its values are replaced, and never changed in place.

    `about` is for a collection whose keys or members each bear on a few pieces and places, and on nothing else:
    it names those. The referee then sets aside readings that differ only there, until those are in question.
    """

    def __init__(
        self,
        default: Value,
        lasts: Literal["phase", "turn", "game"] = "game",
        secret: bool = False,
        about: Callable[[Any], Iterable[Subject]] | None = None,
    ) -> None:
        self.default, self.lasts, self.secret, self.about = default, lasts, secret, about


def itself(subject: Subject) -> tuple[Subject]:
    """The `about` of a fact that holds pieces' ids, or places."""
    return (subject,)


class State(Remembering):
    """A value: `apply` and `force` give a new one. Only the rules change one, while it is being made.

    What it is asked to `remember` is kept until it changes.
    """

    __slots__ = (
        "book",
        "chores",
        "chosen",
        "facts",
        "findings",
        "game",
        "joined",
        "known",
        "moment",
        "objections",
        "passages",
        "phase",
        "position",
        "result",
        "winner",
        "world",
    )

    def __init__(self, book: "Rulebook", position: Pieces, moment: Moment, known: bool) -> None:
        self.book, self.game, self.position, self.moment = book, book.game, position, moment
        self.phase = book.game.sequence.phase(moment)
        self.world = book.game.world
        """A rule whose facts change the map puts the changed one here, and keeps one map for the same facts."""
        self.known = known
        """Whether everything since set-up has been seen."""
        self.joined = None if known else moment
        """If not, the phase in which play was joined."""
        self.facts: dict[Fact[Any], Any] = {}
        self.result = ""
        """How the game ended, once it has."""
        self.winner = ""
        """The side that `result` names; empty for a draw."""
        self.chosen: Action | None = None
        """An action that is half chosen, or that waits for its dice."""
        self._memo = {}
        # What the action that made this state gave rise to.
        self.objections: tuple[Finding, ...] = ()
        self.findings: list[Finding] = []
        self.passages: list[Passage] = []
        self.chores: dict[str, Chore] = {}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        return self.facts == other.facts and self.looks_like(other)

    def looks_like(self, other: "State") -> bool:
        """Whether the two are the same but for their facts."""
        mine, theirs = ((s.moment, s.known, s.result, s.chosen, s.position) for s in (self, other))
        return mine == theirs

    # What players ask.

    @property
    def to_act(self) -> str:
        """A side, BOTH, CHANCE or NOBODY."""
        return choices.to_act(self)

    @property
    def prompt(self) -> str:
        """The question before the players."""
        return choices.prompt(self)

    def actions(self) -> list[Action]:
        """What may be done. Large choices come in steps, and a roll comes before its `chances`."""
        return choices.actions(self)

    def chances(self) -> list[tuple[Action, Fraction]]:
        """The outcomes of the roll or the draw that is to be made."""
        return choices.chances(self)

    def why_not(self, action: Action) -> Finding | None:
        """None if it is allowed. An action may be given whole, without the steps by which it is listed."""
        return choices.why_not(self, action)

    def apply(self, action: Action) -> "State":
        """The next state. Raises ValueError, with the reason, if the action is not allowed."""
        return choices.apply(self, action)

    def force(self, action: Action) -> "State":
        """The state after a whole action, allowed or not. Its `objections` say what was wrong."""
        objections = self._objections(action)
        after = self.draft()
        after.objections, after.chosen = objections, None
        self.book.verbs[action.verb].perform(after, action)
        for rule in self.awake().following:
            rule.after(after, action)
        after._memo = {}
        return after

    def view(self, side: str) -> "State":
        """Without what that side may not know."""
        return views.view(self, side)

    def owed(self) -> list[Owed]:
        """What the game waits for, the most pressing first."""
        return self.remember("owed", lambda: [x for rule in self.awake().owing for x in rule.owed(self)])

    def tallies(self) -> list[Tally]:
        return [tally for rule in self.book.rules for tally in rule.tallies(self)]

    def words(self, action: Action) -> str:
        return "choose again" if action == NEVER_MIND else self.book.verbs[action.verb].words(self, action)

    @property
    def is_over(self) -> bool:
        return bool(self.result) or (self.moment.turn > self.book.last_turn and not self.pressing)

    @property
    def pressing(self) -> Owed | None:
        """What must be done before anything else."""
        duties = self.duties()
        return duties[0] if duties else None

    def duties(self) -> list[Owed]:
        """What is owed and cannot wait."""
        found: list[Owed] | None = self._memo.get("duties")
        if found is None:
            found = [x for rule in self.awake().pressing for x in rule.owed(self) if x.verbs]
            self._memo["duties"] = found
        return found

    def awake(self) -> "Awake":
        found: Awake | None = self._memo.get("awake")
        return found or self._memo.setdefault("awake", self.book.awake(self))

    def open_verbs(self) -> Iterable[str]:
        """The ids of those that may have something to offer now."""
        duty = self.pressing
        return duty.verbs if duty else self.awake().offering

    def has_steps(self, action: Action) -> bool:
        """Whether more of it is still to be chosen."""
        return self.book.verbs[action.verb].choices(self, action) is not None

    def _objections(self, action: Action) -> tuple[Finding, ...]:
        memo, book = self._memo, self.book
        found: tuple[Finding, ...] | None = memo.get(action)
        if found is None:
            every = [*book.verbs[action.verb].objections(self, action)]
            for rule in self.awake().forbidding:
                every += rule.forbids(self, action)
            found = tuple(every)
            for rule in book.having(Rule.reconsidered) if found else ():
                found = tuple(filter(None, (rule.reconsidered(self, action, each) for each in found)))
            memo[action] = found
        return found

    def barred(self, action: Action) -> Finding | None:
        """The objection to an action that a verb offers. What cannot be known bars nothing."""
        objections = () if self.has_steps(action) else self._objections(action)
        if not objections:
            return None
        barring = [each for each in objections if each.verdict is not Verdict.UNCHECKED]
        return max(barring, key=lambda each: each.is_fault, default=None)

    # What rules ask.

    @overload
    def __getitem__(self, key: Fact[Value]) -> Value: ...
    @overload
    def __getitem__(self, key: str) -> Piece: ...
    def __getitem__(self, key: Fact[Any] | str) -> Any:
        return self.facts.get(key, key.default) if isinstance(key, Fact) else self.position[key]

    @property
    def when(self) -> str:
        return f"{self.phase.name} of turn {self.moment.turn}" if self.moment.turn else self.phase.name

    @property
    def side(self) -> str:
        """Whose phase it is; empty if both sides'."""
        return self.side_in(self.moment) if self.book.sides_vary else self.phase.side

    @property
    def sides(self) -> Iterable[str]:
        """Those whose phase it is."""
        return [self.side] if self.side else self.game.sides

    def side_in(self, moment: Moment) -> str:
        for rule in self.book.having(Rule.side_in):
            if (side := rule.side_in(self, moment)) is not None:
                return side
        return self.game.sequence.phase(moment).side

    def skips(self, moment: Moment) -> bool:
        return any(rule.skips(self, moment) for rule in self.book.having(Rule.skips))

    def is_for(self, does: str, side: str) -> bool:
        """Whether this is a phase in which that side does that."""
        return does in self.phase.does and self.side in ("", side)

    @property
    def is_last_phase(self) -> bool:
        return self.book.after(self.moment).turn > self.book.last_turn

    @property
    def at_fault(self) -> bool:
        """Whether the action being performed is illegal."""
        return any(each.is_fault and not each.absence for each in self.objections)

    def player(self, side: str) -> str:
        return f"The {self.game.sides[side].name} player" if side in self.game.sides else "Either player"

    def figure(self, base: Number, question: Question) -> Figure:
        """A number, with every modifier that the rules put on it."""
        modifiers: list[Modifier] = []
        for rule in self.book.having(Rule.modifiers):
            modifiers += rule.modifiers(self, question)
        return Figure(base, tuple(modifiers))

    # How rules change a state that is being made.

    def draft(self) -> "State":
        """A copy to change, without what the last action gave rise to."""
        twin = State.__new__(State)
        twin.book, twin.game, twin.world = self.book, self.game, self.world
        twin.moment, twin.phase, twin.chosen = self.moment, self.phase, self.chosen
        twin.known, twin.joined = self.known, self.joined
        twin.result, twin.winner = self.result, self.winner
        twin.position, twin.facts, twin._memo = self.position.copy(), self.facts.copy(), self._memo
        twin.objections, twin.findings, twin.passages, twin.chores = (), [], [], {}
        return twin

    def __setitem__(self, fact: Fact[Value], value: Value) -> None:
        self._memo = {}
        if value == fact.default:
            self.facts.pop(fact, None)
        else:
            self.facts[fact] = value

    def drop(self, fact: "Fact[Mapping[Key, Value]]", key: Key | None) -> None:
        self[fact] = {other: value for other, value in self[fact].items() if other != key}

    def put(self, piece: Piece, chore: Chore | None = None) -> None:
        """With a chore, for a change that no player's action shows."""
        self._memo = {}
        self.position.put(piece)
        if chore:
            self.chores[piece.id] = chore

    def change_world(self, world: World) -> None:
        if world is not self.world:
            self.world, self._memo = world, {}

    def handle(self, action: Action) -> None:
        """Change a piece as an action's form says."""
        if action.form is Form.ADD:
            self.put(
                Piece(action.piece, self.game.counters[action.option], action.place, bool(action.amount))
            )
            return
        piece = self[action.piece]
        match action.form:
            case Form.DRAG:
                self.put(piece.moved(action.place))
            case Form.FLIP:
                self.put(piece.flipped())
            case Form.MARK:
                self.put(replace(piece, marks=piece.marks | {action.option}))
            case Form.UNMARK:
                self.put(replace(piece, marks=piece.marks - {action.option}))
            case Form.HIDE | Form.REVEAL:
                self.put(replace(piece, hidden=action.form is Form.HIDE))
            case Form.DIAL:
                self.put(replace(piece, option=action.option))
            case Form.REMOVE:
                self._memo = {}
                self.position.remove(piece.id)

    def say(self, finding: Finding) -> None:
        self.findings.append(finding)

    def pass_through(self, passage: Passage) -> None:
        self.passages.append(passage)
        for rule in self.book.having(Rule.passed):
            rule.passed(self, passage)

    def finish(self, result: str, rule: str = "", winner: str = "") -> None:
        if not self.result:
            self.result, self.winner = result, winner
            self.say(note("victory.decided", result, rule=rule, subject="result"))

    def win_by(self, passage: Passage, side: str, why: str, rule: str = "") -> None:
        """An illegal move wins nothing: the players may take it back, so the game goes on."""
        if not passage.faulted:
            self.finish(f"{self.player(side)} wins: {why}.", rule, side)
        elif not self.result:
            wins = (
                f"{self.player(side)} wins only if both players let that stand, so I take the game to go on."
            )
            self.say(
                note(
                    "victory.by-fault",
                    f"By an illegal move, {why}. {wins}",
                    rule=rule,
                    pieces=(passage.unit,),
                )
            )

    def next_phase(self) -> None:
        """End this phase, and begin the next that is played."""
        for rule in self.book.having(Rule.end_phase):
            rule.end_phase(self)
        while True:
            self.turn_to(self.book.after(self.moment))
            if self.moment.turn > self.book.last_turn or not self.skips(self.moment):
                break
        for rule in self.book.having(Rule.begin_phase):
            rule.begin_phase(self)

    def turn_to(self, moment: Moment) -> None:
        """Set the clock, and forget what lasted only until then."""
        kept = ("game", "turn") if moment.turn == self.moment.turn else ("game",)
        self.facts = {fact: value for fact, value in self.facts.items() if fact.lasts in kept}
        self.moment, self.phase, self._memo = moment, self.game.sequence.phase(moment), {}
