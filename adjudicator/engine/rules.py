"""What a rule is. A game is a list of them; those that give players something to do are verbs."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from adjudicator.engine.actions import BY_BUTTON, HANDLING, Action, Form
from adjudicator.engine.figures import Modifier, Question
from adjudicator.engine.findings import Finding, Owed, Tally, ids, names
from adjudicator.engine.hints import Hints
from adjudicator.engine.pieces import Piece
from adjudicator.engine.records import record
from adjudicator.engine.speech import Vocabulary
from adjudicator.rulings import Verdict
from wargame.game import Game
from wargame.places import Place
from wargame.sequence import Moment
from wargame.values import Number

if TYPE_CHECKING:
    from adjudicator.engine.rulebook import Rulebook
    from adjudicator.engine.state import Fact, State


@record
class Passage:
    """A unit goes somewhere, and takes what it enters."""

    unit: Piece
    end: Place
    route: tuple[Place, ...] = ()
    can_avoid: Callable[[Collection[Place]], bool] = lambda _: True
    kind: str = ""
    """`move`, `arrival`, `retreat` or `advance`; empty for a unit that is merely put somewhere."""
    faulted: bool = False
    """It takes what it enters, as the log is what happened, but wins no game."""
    start: Place | None = None
    earlier: tuple[Place, ...] = ()
    """The places that the same move's earlier drags led through. Only now may it prove unable to go round them."""
    places: tuple[Place, ...] = field(init=False)
    """Those that it may enter, in order."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "places", tuple(dict.fromkeys((*self.earlier, *self.route[1:], self.end))))

    def enters(self, places: Collection[Place]) -> bool:
        """Whether it ends in one of these, or every legal route has one."""
        return self.end in places or (any(p in places for p in self.places) and not self.can_avoid(places))


@dataclass(frozen=True, slots=True)
class Reach:
    allowance: str
    """`7 MF`, `3 MF (out of supply)`, `up to 18 MF on three dice`."""
    costs: Mapping[Place, Number]
    routes: Mapping[Place, tuple[Place, ...]] = field(default_factory=dict)


class Objective(NamedTuple):
    """A place that a side has yet to take. The other side has as much reason to guard it."""

    place: Place
    side: str
    worth: float
    """As a share of victory: 1 wins the game."""


Owing = TypeVar("Owing", bound=Callable[..., Iterable[Owed]])
CAN_WAIT: set[object] = set()


def can_wait(owed: Owing) -> Owing:
    """For an `owed` hook whose duties never name `verbs`. Play goes on without asking it."""
    CAN_WAIT.add(owed)
    return owed


Hook = TypeVar("Hook", bound=Callable[..., object])
NEEDS: dict[object, "frozenset[str | Fact[Any]]"] = {}


def only_with(*needs: "str | Fact[Any]") -> Callable[[Hook], Hook]:
    """For an `offers`, `owed`, `forbids` or `after` that does nothing without one of these, and so is not asked.

    Each is something that the phase `does`, or a fact that is not at its default, before the action.
    An override is always asked.
    """

    def note(hook: Hook) -> Hook:
        NEEDS[hook] = frozenset(needs)
        return hook

    return note


def only_when_owed(offers: Hook) -> Hook:
    """For an `offers` that gives nothing until a duty names its verb."""
    return only_with()(offers)


class Rule:
    """Every hook does nothing until a subclass gives it work.

    A rule holds no state of play: that is all in the `State`, as pieces and as `Fact`s.
    """

    faults: ClassVar[Sequence[str]] = ()
    """The codes of its `illegal` rulings, beyond those of the rule that it subclasses."""
    book: "Rulebook"
    game: Game

    @classmethod
    def is_used_by(cls, game: Game) -> bool:
        """A rule that a game's data does not call for is left out of its book, and so are its faults."""
        return True

    def prepare(self) -> None:
        """Look up what never changes. Every rule exists by now."""

    # Hooks that change the state.

    def join(self, state: "State") -> None:
        """Read the opening position. `state.known` says whether the game's past is known."""

    def begin_phase(self, state: "State") -> None:
        """Also called for the phase that is joined."""

    def end_phase(self, state: "State") -> None: ...

    def after(self, state: "State", action: Action) -> None:
        """Any action has been performed."""

    def passed(self, state: "State", passage: Passage) -> None: ...

    def corrected(self, state: "State", piece: Piece) -> None:
        """The players agreed to put a piece as it now is: hold nothing against it."""

    def play_stops(self, state: "State") -> None:
        """The logs end here, for now."""

    # Hooks that only look.

    def forbids(self, state: "State", action: Action) -> Iterable[Finding]:
        """Objections to an action of any verb."""
        return ()

    def reconsidered(self, state: "State", action: Action, objection: Finding) -> Finding | None:
        """Another rule's objection as it is to stand; None to let it go."""
        return objection

    def unfinished(self, state: "State") -> Iterable[Finding]:
        """Objections to ending the phase."""
        return ()

    def left_open(self, state: "State") -> Iterable[Finding]:
        """What there is to say if play stops here for now."""
        return ()

    def modifiers(self, state: "State", question: Question) -> Iterable[Modifier]:
        return ()

    def would_take(self, state: "State", unit: Piece, place: Place) -> bool:
        """Whether a unit gains anything merely by entering a place."""
        return False

    def objectives(self, state: "State") -> Iterable[Objective]:
        """What is still to be taken. Computer players go by these."""
        return ()

    def prospects(self, state: "State", side: str) -> float:
        """What a side has towards victory besides its units and objectives, as a share of victory."""
        return 0

    def side_in(self, state: "State", moment: Moment) -> str | None:
        """Who acts in a phase, where play decides that."""
        return None

    def holds_phase(self, state: "State") -> bool:
        """Whether play shows that the phase is not over, so that its button cannot have been forgotten."""
        return False

    def skips(self, state: "State", moment: Moment) -> bool:
        """Whether a phase is left out this turn."""
        return False

    def idle_weight(self, state: "State") -> float | None:
        """How unlikely this movement phase is to go by with nothing done, where the usual one counts 1."""
        return None

    def reach(self, state: "State", unit: Piece) -> Reach | None:
        """Where a unit could go now, if this rule would move it."""
        return None

    def owed(self, state: "State") -> Iterable[Owed]:
        return ()

    def tallies(self, state: "State") -> Iterable[Tally]:
        return ()


class Leeway(NamedTuple):
    """A liberty that honest players take with a verb, and what a report says of it."""

    code: str = ""
    """Empty if it is not worth a word."""
    message: str = ""
    """`{}` stands for the action, in words."""
    within: int = 3
    """How many things may be done in between."""
    verdict: Verdict = Verdict.NOTE
    price: float = 0
    """Added to the slip's own, where players seldom do this."""
    excuses: tuple[str, ...] = ()
    """If any are named, the only faults that it may account for."""
    spoken_only: bool = False
    """Whether it needs a word in chat."""
    word_is_deed: bool = False
    """Whether a player who has just spoken of it has most likely done it."""
    just_said: bool = False
    """Whether words count only until the next roll, so that one declaration does not serve twice."""
    may_be_fault: bool = False
    """Whether an unseen one is supposed even where it breaks a rule, so that the fault is ruled as that."""
    past_attacks: bool = True
    """Whether a new attack may be declared before a late one."""


class Claim(NamedTuple):
    """Something about an action that players often put into words, as two regular expressions."""

    kind: str
    """For any words of the kind: every result on the table."""
    right: str
    """For those that are true of this action."""
    outcome: str = ""
    """For what is said afterwards: the truth, in words."""


class Verb(Rule):
    """One kind of action: when it is offered, what forbids it, and what it does."""

    id: ClassVar[str]
    forms: ClassVar[Collection[Form]] = ()
    kinds: ClassVar[Collection[str]] = ()
    """If any are named, the only kinds of counter whose drags and flips it is asked about."""
    buttons: Collection[str] = ()
    """The game's actions that declare it or roll for it."""
    dice: int = 1
    """How many it takes from the plain dice buttons; 0 if any number will do."""

    # The liberties that the referee allows. The slips themselves are in slips.py.

    provisional: ClassVar[float | None] = None
    """For a plan, which is judged only when it is used: how unlikely it is to be made against the rules."""
    routine: ClassVar[bool] = False
    """Whether, when it is legal, it is never a part of something else."""
    opens_phase: ClassVar[bool] = True
    """Whether doing it can show that the phase button has been forgotten."""
    nudged_within: ClassVar[int | None] = None
    """How many rolls and declarations may come before a piece is put right; one more if it is only put back."""
    rethought_until: ClassVar[str] = ""
    """How long it may be done over: until the `next` action, or the end of the `phase` or the `turn`.

    `reply` is the phase, or the turn once the game has changed hands: it may have been chosen for its owner.
    """
    rethought: ClassVar[Leeway] = Leeway()
    """For one that is done after a try that was not legal. `{}` stands for what was wrong with that."""
    early: ClassVar[Leeway | None] = None
    late: ClassVar[Leeway | None] = None
    """For one that is shown before or after its time. It is judged as if it came in its place."""
    unseen: ClassVar[Leeway | None] = None
    """For one that players may do with no sign of it, but for what follows. See `guesses`."""
    unseen_before: ClassVar[Collection[str]] = ()
    """The verbs that can show an unseen one to have been done; any, if none are named."""
    always_lost: ClassVar[str] = ""
    """A selector for the pieces that are lost by taking part, so that the losses tell which did."""
    spoken: str = ""
    """A regular expression for the words that players declare it by in chat."""
    outlasts_other_dice: ClassVar[bool] = False
    """Whether words for it stay fresh until one of `unseen_before` is done, whatever else is rolled for meanwhile."""
    heralds: ClassVar[str] = ""
    outcomes: str = ""
    """For a roll: regular expressions for words that show a die to be for it, said before it and straight after."""
    cues: ClassVar[Mapping[str, str]] = {}
    """For a roll: regular expressions for what players say of it, by the names that `Action.cues` then has."""
    vocabulary: Vocabulary | None = None
    """For one of a game's verbs of the form `SAY`: the words by which its chat is read."""

    def action(self, *pieces: Piece, place: Place | None = None, form: Form | None = None) -> Action:
        form = form or next(iter(self.forms), Form.NONE)
        if form in BY_BUTTON:
            return Action(self.id, form, ids(pieces), place, option=next(iter(self.buttons), ""))
        return Action(self.id, form, ids(pieces), place)

    @cached_property
    def dragging(self) -> Callable[[str], Action]:
        """The offer to drag a piece to a place that is yet to be chosen. These are listed over and over."""
        return cache(lambda piece: Action(self.id, Form.DRAG, (piece,)))

    def offers(self, state: "State") -> Iterable[Action]:
        """What might be done now. Those with objections are weeded out, and rolls come without their dice."""
        return ()

    def choices(self, state: "State", action: Action) -> Iterable[Action] | None:
        """For an offer that is chosen in steps, such as a unit and then its hex: the next step. None if it is whole."""
        return None

    def dice_for(self, state: "State", action: Action) -> int:
        button = self.game.actions.get(action.option)
        return button.dice if button else self.dice

    def is_offered(self, state: "State", action: Action) -> bool:
        bare = action._replace(dice=())
        return any(
            bare == offer or bare in (self.choices(state, offer) or ()) for offer in self.offers(state)
        )

    def meanings(self, state: "State", seen: Action) -> Iterable[Action]:
        """The actions of this verb, legal or not, that look like this now; the likeliest first.

        `seen` has one of the verb's forms and buttons. Yield nothing where it is no time for the verb.
        """
        if seen.form is Form.ROLL and not seen.option:
            rolls = (offer for offer in self.offers(state) if offer.form is Form.ROLL)
            return [r._replace(dice=seen.dice) for r in rolls if self.dice_for(state, r) == len(seen.dice)]
        return [seen] if self.fits(state, seen) else []

    def fits(self, state: "State", seen: Action) -> bool:
        """The simple case of `meanings`: whether it is this verb's business as it stands."""
        return True

    def guesses(self, state: "State") -> Iterable[Action]:
        """What may have been done unseen, the likeliest first."""
        return self.offers(state)

    def may_be_late_for(self, state: "State", action: Action) -> bool:
        """Whether a `late` one could belong in this earlier state."""
        return True

    def keeps_dice(self, state: "State") -> bool:
        """Whether it now puts plain dice by for a later action to claim. None is then read as `early`."""
        return False

    def may_be_shown_by(self, state: "State", sign: Action) -> bool:
        """False where a glance tells that there is nothing to guess at, so that no hints are gathered."""
        return True

    def hints_by_side(self, state: "State", hints: Hints) -> Iterable[Hints]:
        """For a game that keeps track of who has said what: the hints as they bear on each side that may have acted."""
        return (hints,)

    def guesses_from(self, state: "State", hints: Hints) -> Iterable[Action]:
        """Those that something points to. Override this one where there are too many to list."""
        if self.unseen and self.unseen.spoken_only and not hints.spoken:
            picked = self.guesses(state) if hints.picked else ()
            return (guess for guess in picked if guess.pieces and hints.picked.issuperset(guess.pieces))

        def is_hinted(guess: Action) -> bool:
            where = guess.place or (state[guess.piece].place if guess.pieces else None)
            if where is None or where in hints.places or hints.names_place(where):
                return True
            return any(id_ in hints.handled or hints.names_piece(state[id_]) for id_ in guess.pieces)

        return filter(is_hinted, self.guesses(state))

    def doubts(self, state: "State", guess: Action, hints: Hints) -> Iterable[Finding]:
        """What the verb's own rules have against a guess, beyond the referee's clues. Each is silent, and a clause."""
        return ()

    def effect_of(self, state: "State", guess: Action) -> Hashable:
        """What tells one guess from another. Of those with the same effect, the referee tries only a few."""
        return guess

    def totals(self, state: "State", guess: Action) -> str:
        """A pattern for the figures that players would give for just this guess."""
        return ""

    def claims(self, state: "State", action: Action) -> Iterable[Claim]:
        """The referee leans to a reading that agrees with what the players say."""
        return ()

    def objections(self, state: "State", action: Action) -> Iterable[Finding]:
        """One for each fault. A `note` is an irregularity that the referee lets pass."""
        return ()

    def perform(self, state: "State", action: Action) -> None:
        """Do it, legal or not: `state.at_fault` says which."""
        if action.form in HANDLING:
            state.handle(action)

    def in_later_phase(self, state: "State") -> Leeway | None:
        """For a fault that a forgotten phase button would excuse. `{}` stands for it, and `{later}` for the phase."""
        return None

    def takes_something(self, state: "State", action: Action) -> bool:
        """Whether it gains something, so that it can be taken back only by putting the piece as it was."""
        return False

    def side_of(self, state: "State", action: Action) -> str:
        """Whose action it is; empty if either side's."""
        position = state.position
        if action.pieces and (piece := position.get(action.pieces[0])):
            return position.side(piece)
        button = self.game.actions.get(action.option)
        return button.side if button else ""

    def words(self, state: "State", action: Action) -> str:
        """As an order to a player: `move 4th Armored to 2017`."""
        button = self.game.actions.get(action.option) if action.form in BY_BUTTON else None
        words = [f"{button.name}:" if button else self.id.replace("-", " ")]
        if pieces := [state[id_] for id_ in action.pieces if id_ in state.position]:
            words.append(names(pieces))
        if action.place:
            words.append(
                f"{'to' if action.form is Form.DRAG else 'in'} {self.game.world.title(action.place)}"
            )
        if action.amount is not None and action.form is not Form.ADD:
            words.append(str(action.amount))
        return " ".join(words).removesuffix(":")


class Otherwise(Verb):
    """Takes whatever no other verb does. What it has no objection to is no business of the rules."""

    id = "otherwise"
