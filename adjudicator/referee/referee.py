"""The referee of one game, from its first log to its last."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from adjudicator.referee.chapter import Chapter, Passage
from adjudicator.referee.corrections import correct, strike_off
from adjudicator.referee.findings import Awaited, Finding, Tally, When, note, unchecked
from adjudicator.referee.left_on import CorrectionSwitch
from adjudicator.referee.phases import PhaseReader, is_play
from adjudicator.referee.record import Record
from adjudicator.referee.rulesets import chapters_of
from adjudicator.referee.strays import Strays
from adjudicator.referee.tidy import Numbered, tidied
from adjudicator.rulings import Ruling
from adjudicator.table import events as ev
from adjudicator.table.play import Play
from adjudicator.table.position import Piece, Position, following
from wargame.sequence import SETUP, Moment, Phase

Wanted = TypeVar("Wanted", bound=Chapter)


class Referee:
    def __init__(self, first: Play, options: Mapping[str, str] | None = None) -> None:
        """Joins the game at the opening position of `first`; `follow` each play in turn, that one too."""
        self.game = first.opening.game
        self.scenario = self.game.scenarios[first.scenario]
        self.last_turn = self.scenario.last_turn or self.game.sequence.turns
        self.options = {id_: option.choices[0] for id_, option in self.game.options.items()} | dict(
            options or {}
        )
        self.record = Record(self.game)
        self.record.open(first)
        self.step = 0
        self.result = ""
        """How the game ended, once it has."""
        self._followed = False
        self._events: Numbered = []
        self._index = 0
        self._in_margin: set[tuple[int, int]] = set()
        self._switch = CorrectionSwitch()
        self._join(first.opening, first.whole or self._is_unplayed(first.opening))

    # What chapters ask.

    @property
    def rulings(self) -> list[Ruling]:
        return self.record.rulings()

    @property
    def now(self) -> When:
        return When(self.record.log, self.step, self.moment)

    @property
    def phase(self) -> Phase:
        return self.game.sequence.phase(self.moment)

    @property
    def side(self) -> str:
        """Whose phase it is; empty if both sides'."""
        return self.side_in(self.moment)

    def is_for(self, does: str, side: str) -> bool:
        """Whether this is a phase in which that side does that."""
        return does in self.phase.does and self.side in ("", side)

    def side_in(self, moment: Moment) -> str:
        for chapter in self.having(Chapter.side_in):
            if (side := chapter.side_in(moment)) is not None:
                return side
        return self.game.sequence.phase(moment).side

    def skips(self, moment: Moment) -> bool:
        return any(chapter.skips(moment) for chapter in self.having(Chapter.skips))

    def after(self, moment: Moment) -> Moment:
        return following(self.game, self.scenario, moment)

    def find(self, kind: type[Wanted]) -> Wanted | None:
        found: Wanted | None = self._by_kind.get(kind)
        return found

    def chapter(self, kind: type[Wanted]) -> Wanted:
        found: Wanted = self._by_kind[kind]
        return found

    def having(self, hook: Callable[..., object]) -> list[Chapter]:
        """The chapters that give a hook any work. Most leave most alone, and some are asked at every event."""
        if hook not in self._having:
            self._having[hook] = [c for c in self.chapters if getattr(type(c), hook.__name__) is not hook]
        return self._having[hook]

    def upcoming(self) -> Iterator[ev.Event]:
        """The rest of this log, after the event in hand."""
        return (self._events[index][1] for index in range(self._index + 1, len(self._events)))

    def left_in_margin(self, when: When) -> bool:
        return (when.log, when.step) in self._in_margin

    def rule(self, finding: Finding, when: When | None = None) -> None:
        """Rule at this step, or at an earlier one of this log. An earlier log's report is not rewritten."""
        self.record.add(finding, when if when and when.log == self.record.log else self.now)

    def report_passage(self, passage: Passage) -> None:
        self.passages.append(passage)
        was_over = bool(self.result)
        for chapter in self.having(Chapter.passed):
            chapter.passed(passage)
        if self.result and not was_over:
            passage.undo.append(lambda: setattr(self, "result", ""))

    def finish(self, result: str, rule: str = "", when: When | None = None) -> None:
        if not self.result:
            self.result = result
            self.rule(note("victory.decided", result, rule=rule), when)

    def win_by(self, passage: Passage, side: str, why: str, rule: str = "") -> None:
        """An illegal move wins nothing: the players may take it back, so the game goes on."""
        player = f"{self.game.sides[side].name} player"
        if not passage.faulted:
            self.finish(f"The {player} wins: {why}.", rule, passage.when)
        elif not self.result:
            message = (
                f"By an illegal move, {why}. The {player} wins only if both players let that stand, "
                "so I take the game to go on."
            )
            self.rule(note("victory.by-fault", message, rule=rule, pieces=(passage.unit,)), passage.when)

    # What reports ask.

    def awaited(self) -> list[Awaited]:
        if self.result:
            return []
        duties = [duty for chapter in self.chapters for duty in chapter.awaited()]
        when = f"{self.phase.name} of turn {self.moment.turn}" if self.moment.turn else self.phase.name
        duties = duties or [Awaited(self.side, f"go on with {when}")]
        return duties + [Awaited("", "turn correction mode off")] * self._switch.is_on

    def tallies(self) -> list[Tally]:
        return [tally for chapter in self.chapters for tally in chapter.tallies()]

    # Following the game.

    def follow(self, play: Play, after_step: Callable[[int], None] | None = None) -> None:
        """Rule on every step of the next log. `after_step` is called at its opening too, as step 0."""
        if self._followed:
            self.record.open(play)
            self.step = 0
            if play.opening is not self.position:
                self._take_up(play.opening)
        self._followed = True
        if after_step:
            after_step(0)
        events, in_margin = tidied(play.steps, self.position)
        reading = self._switch.read(events, self.position)
        self._events = reading.events
        self.record.perhaps_agreed.update((self.record.log, step) for step in reading.doubtful)
        self._in_margin.update((self.record.log, step) for step in in_margin)
        reader = PhaseReader(self, self._events)
        for index, (step, event) in enumerate(self._events):
            self._index, self.step = index, step
            if index in reading.findings:
                self.rule(reading.findings[index])
            self._consider(event, reader)
            if index + 1 == len(self._events) or self._events[index + 1][0] != step:
                for chapter in self.having(Chapter.end_step):
                    chapter.end_step()
                if after_step:
                    after_step(self.step)
        self._settle()

    def _is_unplayed(self, opening: Position) -> bool:
        """Whether the game is still being set up, by its pieces as well as by the phase shown."""
        later = (line.piece for line in self.scenario.placements if not line.at_start)
        arrived = any(piece in opening.pieces and opening[piece].on_map for piece in later)
        return not arrived and opening.moment.phase == SETUP

    def _join(self, opening: Position, known: bool) -> None:
        self.world = self.game.world
        """A ruleset whose play changes the map puts the changed map here."""
        self.position = opening.copy()
        self.moment = opening.moment
        """The phase being played, which is ahead of `position.moment` while the button is forgotten."""
        self.known = known
        """Whether the referee has seen everything since set-up."""
        self.passages: list[Passage] = []
        self._deleted: set[str] = set()
        self._untouched = not known
        """Whether the phase may have been turned to by mistake, as nothing has been done in it."""
        self._strays = Strays(self)
        self.chapters: list[Chapter] = [*(kind(self) for kind in chapters_of(self.game)), self._strays]
        self._having: dict[object, list[Chapter]] = {}
        self._by_kind: dict[type, Any] = {
            kind: chapter for chapter in self.chapters[::-1] for kind in type(chapter).__mro__
        }
        if not known:
            message = "The game before this log was not given, so whatever depends on it is not checked."
            self.rule(unchecked("history.unknown", message))
        for chapter in self.chapters:
            chapter.join()
        for chapter in self.chapters:
            chapter.begin_phase()

    def _take_up(self, opening: Position) -> None:
        def state(position: Position) -> dict[str, object]:
            return {p.id: (p.place, p.back) for p in position if p.counter.kind != "marker"}

        opening = self.position.laid_out_as(opening)
        for id_ in self._deleted - opening.pieces.keys():
            opening.put(self.position[id_])
        for piece in opening:
            if piece.place is None and piece.id in self.position.pieces:
                opening.put(piece.moved(self.position[piece.id].place))
        if opening.moment == self.position.moment and state(opening) == state(self.position):
            opening.attacks = self.position.attacks
            self.position = opening
        else:
            self._join(opening, known=False)

    def _consider(self, event: ev.Event, reader: PhaseReader) -> None:
        if (
            isinstance(event, ev.Moved)
            and not event.to
            and self.position[event.piece].counter.kind == "support"
        ):
            meant = (chapter.swept(self.position[event.piece]) for chapter in self.chapters)
            event = ev.Moved(event.piece, next(filter(None, meant), None))
            if not event.to:
                return
        if isinstance(event, ev.Removed) and self._is_kept(self.position[event.piece]):
            self._deleted.add(event.piece)
            strike_off(self, self.position[event.piece])
            return
        correction = self.position.correcting and isinstance(event, ev.PieceEvent)
        if correction:
            self._settle()
        elif isinstance(event, ev.Phased) and reader.is_early(self._index):
            self._note_early()
        elif isinstance(event, ev.Phased):
            self._turn_to(event.moment)
        elif not self._strays.puts_back(event) and not self._offer(event):
            self._place(event, reader)
        if isinstance(event, ev.Rolled) and event.outside:
            message = f"The roll of {event.total} was typed in from outside; check it with the dice server."
            self.rule(unchecked("dice.unverified", message))
        self._untouched &= not is_play(event, self.position)
        self.position.apply(event)
        if correction and isinstance(event, ev.Moved | ev.Flipped | ev.Marked | ev.Chose):
            correct(self, self.position[event.piece], isinstance(event, ev.Moved))
        for chapter in self.having(Chapter.watch):
            chapter.watch(event)

    def _is_kept(self, piece: Piece) -> bool:
        """Chapters go on asking after these, so one that is deleted is kept in the dead pile."""
        fights = piece.counter.kind in ("unit", "support", "choice") and not piece.counter.unlimited
        return fights and not self.record.plays[-1].foreign

    def _offer(self, event: ev.Event) -> bool:
        return any(chapter.judge(event) for chapter in self.having(Chapter.judge))

    def _place(self, event: ev.Event, reader: PhaseReader) -> None:
        if meant := self._untouched and reader.earlier_phase(self._index):
            self._go_back(meant)
            self._note_early()
        elif meant := reader.later_phase(self._index):
            shown, order = self.phase.name, self.game.sequence.order
            self._advance(meant)
            if order(meant) > order(self.position.moment):
                message = f"The phase button was not pressed: I take {shown} to be over and {self.phase.name} begun."
                self.rule(note("sequence.button-forgotten", message))
        if meant and self._offer(event):
            return
        if not any(chapter.out_of_phase(event) for chapter in self.having(Chapter.out_of_phase)):
            self._strays.take(event)

    def _turn_to(self, shown: Moment) -> None:
        order = self.game.sequence.order
        if order(shown) > order(self.moment):
            self._advance(shown)
        elif order(shown) < min(order(self.moment), order(self.position.moment)):
            self._go_back(shown)
            message = f"Play went back to {self.phase.name}, which needs the other player's consent."
            self.rule((note if self.position.correcting else unchecked)("sequence.went-back", message))

    def _go_back(self, moment: Moment) -> None:
        self._settle()
        self.moment, self._untouched = moment, False
        for chapter in self.chapters:
            chapter.begin_phase()

    def _note_early(self) -> None:
        message = f"The phase button was pressed too soon: I take {self.phase.name} to be still going on."
        self.rule(note("sequence.button-early", message))

    def _advance(self, goal: Moment) -> None:
        order = self.game.sequence.order
        # A log can claim any turn; past the last there is nothing to step through.
        while order(self.moment) < order(goal) and self.moment.turn <= self.last_turn:
            if not self.skips(self.moment):
                for chapter in self.chapters:
                    chapter.end_phase()
            self.moment, self._untouched = self.after(self.moment), True
            if not self.skips(self.moment):
                for chapter in self.chapters:
                    chapter.begin_phase()

    def _settle(self) -> None:
        for chapter in self.chapters:
            chapter.settle()
