"""A game at one instant: what may be done, why something may not, and what comes of it."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, overload

from adjudicator.engine.actions import NEVER_MIND, Action, Form
from adjudicator.engine.figures import Figure, Modifier, Question
from adjudicator.engine.findings import Finding, Owed, Tally, illegal, note
from adjudicator.engine.pieces import Piece, Pieces
from adjudicator.engine.rules import Chore, Passage, Rule
from adjudicator.rulings import Verdict
from wargame.counters import Counter, Face
from wargame.places import Place
from wargame.sequence import Moment
from wargame.values import Number
from wargame.world import World

if TYPE_CHECKING:
    from adjudicator.engine.rulebook import Rulebook

BOTH, CHANCE, NOBODY = "both", "chance", "nobody"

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


def _unshared(mine: Any, theirs: Any) -> Iterable[Any]:
    if isinstance(mine, Mapping):
        return (key for key in {*mine, *theirs} if mine.get(key) != theirs.get(key))
    if isinstance(mine, str):
        return mine, theirs
    return [each for one, other in ((mine, theirs), (theirs, mine)) for each in one if each not in other]


class State:
    """A value: `apply` and `force` give a new one. Only the rules change one, while it is being made."""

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
        self._clear()

    def _clear(self) -> None:
        """What the action that made this state gave rise to."""
        self.objections: tuple[Finding, ...] = ()
        self.findings: list[Finding] = []
        self.passages: list[Passage] = []
        self.chores: dict[str, Chore] = {}
        self._memo: dict[Hashable, Any] = {}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        return self.facts == other.facts and self._looks_like(other)

    def _looks_like(self, other: "State") -> bool:
        mine, theirs = ((s.moment, s.known, s.result, s.chosen, s.position) for s in (self, other))
        return mine == theirs

    def differences(self, other: "State") -> set[Subject] | None:
        """What two states remember differently, if it is all about certain pieces and places."""
        if self.moment != other.moment:
            return None
        facts = [f for f in self.facts | other.facts if self[f] is not other[f] and self[f] != other[f]]
        if not (all(fact.about for fact in facts) and self._looks_like(other)):
            return None
        found: set[Subject] = set()
        for fact in facts:
            subjects = [fact.about(each) for each in _unshared(self[fact], other[fact]) if fact.about]
            if not subjects:
                return None  # The same things in another order.
            found.update(*subjects)
        return found

    # What players ask.

    @property
    def to_act(self) -> str:
        """A side, BOTH, CHANCE or NOBODY."""
        if self.is_over:
            return NOBODY
        if self.chosen:
            verb = self.book.verbs[self.chosen.verb]
            return CHANCE if self._rolls(self.chosen) else verb.side_of(self, self.chosen) or BOTH
        if duty := self.pressing:
            return CHANCE if duty.blind else duty.side or BOTH
        return self.side or BOTH

    @property
    def prompt(self) -> str:
        """The question before the players."""
        if self.is_over:
            return self.result or "The last turn is over."
        if self.chosen:
            return f"{'Roll' if self._rolls(self.chosen) else 'Choose how'} to {self.words(self.chosen)}."
        what = self.pressing.what if self.pressing else f"go on with {self.when}"
        return f"{self.player(self.pressing.side if self.pressing else self.to_act)} is to {what}."

    def actions(self) -> list[Action]:
        """What may be done. Large choices come in steps, and a roll comes before its `chances`."""
        if self.is_over:
            return []
        if self.chosen and self._rolls(self.chosen):
            return [action for action, _ in self.chances()]
        if self.chosen:
            choices = self.book.verbs[self.chosen.verb].choices(self, self.chosen) or ()
            return [*(action for action in choices if not self.barred(action)), NEVER_MIND]
        allowed = self.pressing.verbs if self.pressing else self.book.verbs
        offers = (offer for id_ in allowed for offer in self.book.verbs[id_].offers(self))
        return [offer for offer in dict.fromkeys(offers) if not self.barred(offer)]

    def chances(self) -> list[tuple[Action, Fraction]]:
        """The outcomes of the roll or the draw that is to be made."""
        if not self.chosen and self.to_act == CHANCE:
            draws = self.actions()
            return [(draw, Fraction(1, len(draws))) for draw in draws]
        if not (self.chosen and self._rolls(self.chosen)):
            return []
        count = self.book.verbs[self.chosen.verb].dice_for(self, self.chosen)
        rolls = list(product(self.game.die.rolls, repeat=count))
        return [(self.chosen._replace(dice=dice), Fraction(1, len(rolls))) for dice in rolls]

    def why_not(self, action: Action) -> Finding | None:
        """None if it is allowed. An action may be given whole, without the steps by which it is listed."""
        if self.chosen and action != NEVER_MIND and not self._rolls(self.chosen):
            is_step = action in (self.book.verbs[self.chosen.verb].choices(self, self.chosen) or ())
            return self.barred(action) if is_step else self._not_now(action)
        if self.chosen:
            return None if action in self.actions() else self._not_now(action)
        verb = self.book.verbs.get(action.verb)
        if not verb or self.is_over or not all(id_ in self.position for id_ in action.pieces[:1]):
            return (
                None
                if verb and action.form is Form.ADD and action in self.actions()
                else self._not_now(action)
            )
        if self.pressing and action.verb not in self.pressing.verbs:
            return self._not_now(action)
        if verb.is_offered(self, action):
            return self.barred(action) or self._bad_dice(action)
        whole = action in verb.meanings(self, action) and action.form in verb.forms
        return (self.barred(action) if whole else None) or self._not_now(action)

    def apply(self, action: Action) -> "State":
        """The next state. Raises ValueError, with the reason, if the action is not allowed."""
        if objection := self.why_not(action):
            raise ValueError(objection.message)
        if action == NEVER_MIND or self._rolls(action) or self._is_partial(action):
            after = self.draft()
            after.chosen = None if action == NEVER_MIND else action
            return after
        return self.force(action)

    def force(self, action: Action) -> "State":
        """The state after a whole action, allowed or not. Its `objections` say what was wrong."""
        objections = self._objections(action)
        after = self.draft()
        after.objections, after.chosen = objections, None
        self.book.verbs[action.verb].perform(after, action)
        for rule in self.book.having(Rule.after):
            rule.after(after, action)
        after._memo = {}
        return after

    def view(self, side: str) -> "State":
        """Without what that side may not know: chits and the other side's face-down pieces are blanks.

        An untried unit has only its back, whoever's it is.
        """
        unseen = [piece for piece in self.position.pieces.values() if piece.hidden or piece.untried]
        untried = [piece for piece in unseen if piece.untried]
        secret = [
            piece
            for piece in unseen
            if piece.hidden and (piece.counter.kind == "chit" or self.position.side(piece) != side)
        ]
        if not (secret or untried or any(fact.secret for fact in self.facts)):
            return self
        shown = self.draft()
        shown.facts = {fact: value for fact, value in self.facts.items() if not fact.secret}
        for piece in untried:
            shown.put(replace(piece, counter=replace(piece.counter, name=piece.name, front=piece.face)))
        for piece in secret:
            shown.position.remove(piece.id)
        # Numbered by place, as their own order would tell what they are.
        for number, piece in enumerate(
            sorted(secret, key=lambda p: (p.place.id if p.place else "", p.counter.kind))
        ):
            if piece.counter.kind == "choice":
                shown.put(replace(piece, option=""))
                continue
            nation = "" if piece.counter.kind == "chit" else piece.face.nation
            blank = Counter(
                id="hidden", name="a face-down piece", kind=piece.counter.kind, front=Face(nation=nation)
            )
            shown.put(Piece(f"hidden@{number + 1}", blank, piece.place, hidden=True))
        shown.position = Pieces(self.game, shown.position)
        return shown

    def owed(self) -> list[Owed]:
        """What the game waits for, the most pressing first."""
        rules = self.book.having(Rule.owed)
        return self.remember("owed", lambda: [each for rule in rules for each in rule.owed(self)])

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
            found = [each for rule in self.book.pressing for each in rule.owed(self) if each.verbs]
            self._memo["duties"] = found
        return found

    def _rolls(self, action: Action) -> bool:
        return action.form is Form.ROLL and not action.dice and not self._is_partial(action)

    def _is_partial(self, action: Action) -> bool:
        return self.book.verbs[action.verb].choices(self, action) is not None

    def _objections(self, action: Action) -> tuple[Finding, ...]:
        def found() -> Iterator[Finding]:
            yield from self.book.verbs[action.verb].objections(self, action)
            for rule in self.book.having(Rule.forbids):
                yield from rule.forbids(self, action)

        def standing() -> tuple[Finding, ...]:
            objections = tuple(found())
            for rule in self.book.having(Rule.reconsidered):
                objections = tuple(
                    filter(None, (rule.reconsidered(self, action, each) for each in objections))
                )
            return objections

        return self.remember(action, standing)

    def barred(self, action: Action) -> Finding | None:
        """The objection to an action that a verb offers. What cannot be known bars nothing."""
        objections = () if self._is_partial(action) else self._objections(action)
        if not objections:
            return None
        barring = [each for each in objections if each.verdict is not Verdict.UNCHECKED]
        return max(barring, key=lambda each: each.is_fault, default=None)

    def _bad_dice(self, action: Action) -> Finding | None:
        wanted = self.book.verbs[action.verb].dice_for(self, action) if action.form is Form.ROLL else 0
        sound = len(action.dice) == wanted and all(die in self.game.die.rolls for die in action.dice)
        return None if sound or not action.dice else illegal("action.not-now", "Those are not its dice.")

    def _not_now(self, action: Action) -> Finding:
        return illegal("action.not-now", f"That cannot be done now. {self.prompt}")

    # What rules ask.

    @overload
    def __getitem__(self, key: Fact[Value]) -> Value: ...
    @overload
    def __getitem__(self, key: str) -> Piece: ...
    def __getitem__(self, key: Fact[Any] | str) -> Any:
        return self.position.pieces[key] if isinstance(key, str) else self.facts.get(key, key.default)

    @property
    def when(self) -> str:
        return f"{self.phase.name} of turn {self.moment.turn}" if self.moment.turn else self.phase.name

    @property
    def side(self) -> str:
        """Whose phase it is; empty if both sides'."""
        return self.side_in(self.moment) if self.book.having(Rule.side_in) else self.phase.side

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

    def remember(self, key: Hashable, work_out: Callable[[], Value]) -> Value:
        """Works something out once, until the state is changed."""
        memo = self._memo
        if key not in memo:
            memo[key] = work_out()
        found: Value = memo[key]
        return found

    def recall(self, key: Hashable) -> Any:
        """What `remember` has for a key, if anything."""
        return self._memo.get(key)

    # How rules change a state that is being made.

    def draft(self) -> "State":
        twin = State.__new__(State)
        twin.__dict__.update(self.__dict__)
        twin._clear()
        twin.position, twin.facts, twin._memo = self.position.copy(), self.facts.copy(), self._memo
        return twin

    def __setitem__(self, fact: Fact[Value], value: Value) -> None:
        self._memo = {}
        if value == fact.default:
            self.facts.pop(fact, None)
        else:
            self.facts[fact] = value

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
