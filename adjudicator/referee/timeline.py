"""A game's logs as one run of events, each with what the table then showed."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from adjudicator.engine.actions import COMBAT, HANDLING, MARGIN, Action, Form
from adjudicator.engine.findings import Finding
from adjudicator.engine.pieces import Piece
from adjudicator.referee.chat.names import Names
from adjudicator.referee.chat.talk import Line, Talk
from adjudicator.referee.seating import shared_sittings
from adjudicator.table import events as ev
from adjudicator.table.position import Position
from wargame.sequence import Moment

TALK_LASTS = 40
"""In events."""
RESULT_WAITS, REPLY_BEGINS = 80, 12
"""A result that is left to its owner shows within so many events, and so many of his log."""
ROLL_FOLLOWS = 8
"""Its declaration, within so many events."""
DISPLAY_CATCHES_UP = 200
"""With play, within so many events."""
NEXT_ROLL = 3
"""A roll that comes within so many events of another follows it at once."""


@dataclass(slots=True)
class Seen:
    log: int
    step: int
    sitting: int
    """Counts the times that the game has changed hands. One player's logs in a row are one sitting."""
    event: ev.Event
    sign: Action | None
    """The event as an action with no verb. None for a press of the phase button, and for talk."""
    shown: Moment
    """What the phase display showed before it."""
    presses: int
    correcting: bool
    remark: Finding | None = None
    next_touch: int = 0
    """The next event that drags or flips the same piece, unless that is a correction."""
    first_touch: int = 0
    """The first that did so in this sitting, with no press of the phase button since. It may be this one."""
    by: str = ""
    """The side that did it, where that is sure. Only a game that hears chat has it told."""


class Timeline:
    """An unbroken run of logs. A gap in them begins another."""

    def __init__(self, opening: Position, log: int, known: bool) -> None:
        self.opening, self.first_log, self.known = opening, log, known
        self.events: list[Seen] = []
        self.table = opening.copy()
        self.sides: dict[int, str] = {}
        """Whose each sitting is, as far as that can be told."""
        self.signers: dict[int, str] = {}
        """Whose each roll and line of chat is, in a sitting that both players have signed."""
        self.signed = False
        """Whether the logs say who recorded them, and name more than one player."""
        self.went_back = False
        self._history: dict[str, tuple[list[int], list[Piece | None]]] = {}
        self._last_touch: dict[str, Seen] = {}
        self._talks: dict[int, Talk] = {}
        self.names = Names(opening.game)

    def when(self, index: int) -> tuple[int, int]:
        """An event's log and step. -1 stands for the opening position."""
        return (self.events[index].log, self.events[index].step) if index >= 0 else (self.first_log, 0)

    def piece_at(self, id_: str, index: int) -> Piece | None:
        """As the table showed it after that event."""
        indexes, pieces = self._history.get(id_, ((), ()))
        count = bisect_right(indexes, index)
        return pieces[count - 1] if count else self.opening.pieces.get(id_)

    def later_in_sitting(self, id_: str, index: int) -> Iterator[Piece | None]:
        indexes, pieces = self._history.get(id_, ((), ()))
        for at in range(bisect_right(indexes, index), len(indexes)):
            if self.events[indexes[at]].sitting != self.events[index].sitting:
                return
            yield pieces[at]

    def signs_to_come(self, index: int) -> Iterator[Action]:
        """In the rest of the sitting, corrections aside."""
        for at in range(index + 1, len(self.events)):
            if (seen := self.events[at]).sitting != self.events[index].sitting:
                return
            if seen.sign and not seen.correcting:
                yield seen.sign

    def buttons_between(self, start: int, end: int) -> int:
        """How many rolls and declarations there are."""
        signs = (seen.sign for seen in self.events[start + 1 : end])
        return sum(sign.form in (Form.ROLL, Form.PRESS, Form.AIM) for sign in signs if sign)

    def follows_declaration(self, index: int) -> bool:
        """Whether an attack has just been declared, and nothing rolled or called off since."""
        signs = (
            seen.sign for seen in reversed(self.events[max(index - ROLL_FOLLOWS, 0) : index]) if seen.sign
        )
        last = next((sign for sign in signs if sign.form in (Form.AIM, Form.CANCEL, Form.ROLL)), None)
        return last is not None and last.form is Form.AIM

    def follows_roll(self, index: int) -> bool:
        """Whether nothing but a remark has come since one."""
        before = [
            seen.event
            for seen in self.events[max(index - 2, 0) : index]
            if not isinstance(seen.event, ev.Said)
        ]
        return bool(before) and isinstance(before[-1], ev.Rolled)

    def is_used_before(self, piece: str, start: int, end: int) -> bool:
        """Whether, between two events, it is in an attack that is rolled for, or a later phase has a roll for it."""
        shown, targets = self.piece_at(piece, start), set()
        for sign, seen in ((seen.sign, seen) for seen in self.events[start + 1 : end] if seen.sign):
            if sign.dice and sign.piece == piece and seen.presses > self.events[start].presses:
                return True
            if sign.form is Form.AIM and (piece in sign.pieces or (shown and sign.place == shown.place)):
                targets.add(sign.place)
            elif sign.dice and (sign.place in targets or (targets and not sign.option)):
                return True
        return False

    def handled_next(self, index: int) -> list[Action]:
        """The drags and flips that follow, before anything more is rolled or declared."""
        found: list[Action] = []
        for seen in self.events[index + 1 : index + 20]:
            if isinstance(seen.event, ev.Attacked) or (found and isinstance(seen.event, ev.Rolled)):
                break
            if seen.sign and seen.sign.form in (Form.DRAG, Form.FLIP):
                found.append(seen.sign)
        return found

    def handled_later(self, index: int) -> frozenset[str]:
        """The pieces that are dragged or flipped in the rest of the sitting, or early in the next."""
        sitting, coming = self.events[index].sitting, self.events[index + 1 : index + RESULT_WAITS]
        own = sum(seen.sitting == sitting for seen in coming)
        signs = (seen.sign for seen in coming[: own + REPLY_BEGINS] if seen.sign)
        return frozenset(sign.piece for sign in signs if sign.form in (Form.DRAG, Form.FLIP))

    def follows_idle_sitting(self, index: int) -> bool:
        """Whether the game was handed back, before this sitting, with no more than talk."""
        return self.events[index].sitting - 1 in self._idle_sittings

    @cached_property
    def _idle_sittings(self) -> set[int]:
        busy = {seen.sitting for seen in self.events if not isinstance(seen.event, ev.Said)}
        return set(range(self.events[0].sitting, self.events[-1].sitting)) - busy

    @property
    def goes_to_and_fro(self) -> bool:
        """If not, one log may hold the play of both sides."""
        return len(self.sides) > 2

    def is_others_log(self, index: int, side: str) -> bool:
        return (self.goes_to_and_fro or index in self.signers) and self.side_at(index) not in ("", side)

    @cached_property
    def _shared(self) -> set[int]:
        return shared_sittings(self)

    def may_be_at_table(self, side: str, sitting: int) -> bool:
        return self.sides[sitting] in ("", side) or (not self.goes_to_and_fro and sitting in self._shared)

    def tell_whose(self) -> None:
        for index, seen in enumerate(self.events):
            if index in self.signers or (self.goes_to_and_fro and seen.sitting not in self._shared):
                seen.by = self.side_at(index)

    def side_at(self, index: int) -> str:
        """Who did it, by its signature, or else by whose log it stands in."""
        return self.signers.get(index) or self.sides[self.events[index].sitting]

    @cached_property
    def last_play(self) -> dict[str, int]:
        """The last event in each side's own log, or in which it moves a unit."""
        found = {}
        for at, seen in enumerate(self.events):
            found[self.side_at(at)] = at
            piece = self.piece_at(seen.event.piece, at) if isinstance(seen.event, ev.Moved) else None
            if piece and piece.is_unit and piece.on_map:
                found[self.table.side(piece)] = at
        return found

    @cached_property
    def _lines(self) -> dict[int, Line]:
        return {
            at: Line(seen.event.text, self.side_at(at), at, self.names.in_order(seen.event.text))
            for at, seen in enumerate(self.events)
            if isinstance(seen.event, ev.Said)
        }

    def talk(self, index: int) -> Talk:
        if index not in self._talks:
            self._talks[index] = self._talk(index)
        return self._talks[index]

    def _talk(self, index: int) -> Talk:
        latest: list[Line] = []
        earlier: list[Line] = []
        lines, picked = latest, []
        is_pressed, phase_began = False, -1
        for at in reversed(range(max(0, index - TALK_LASTS), index)):
            if isinstance((seen := self.events[at]).event, ev.Said):
                lines.insert(0, self._lines[at])
            elif isinstance(seen.event, ev.Picked) and lines is latest:
                picked.append(seen.event.piece)
            elif isinstance(seen.event, ev.Rolled):
                lines = earlier
            elif isinstance(seen.event, ev.Phased):
                if seen.event.moment.turn != seen.shown.turn > 0:
                    break
                is_pressed = True
            if is_pressed and seen.sign and not is_idle(seen.event, self.table):
                # What was said before the last deed of an earlier phase was said of that phase.
                lines, phase_began = earlier, max(phase_began, at)
        following = self.events[index + 1 : index + TALK_LASTS]
        until_roll = list(takewhile(lambda seen: not isinstance(seen.event, ev.Rolled), following))
        coming = range(index + 1, index + 1 + len(until_roll))
        afterwards = [self._lines[at] for at in coming if at in self._lines]
        # A word straight after a roll says what that was for, unless it leads in the next.
        leads_in = latest and len(afterwards) == 1 and len(until_roll) < min(len(following), NEXT_ROLL)
        if until_roll and isinstance(until_roll[0].event, ev.Said) and not leads_in:
            latest.append(afterwards[0])
        return Talk(latest, earlier, afterwards, picked, index, phase_began)

    def said_after(self, index: int) -> Iterator[tuple[str, str]]:
        """Each line, and whose it surely is, until something more is declared or rolled or the phase ends."""
        for seen in self.events[index + 1 : index + TALK_LASTS]:
            if isinstance(seen.event, ev.Said):
                yield seen.event.text, seen.by
            elif not (seen.sign and seen.sign.form in HANDLING):
                return

    def ends_presses(self, index: int) -> bool:
        """Whether a press of the phase button is the last of its run."""
        rest = (seen for seen in self.events[index + 1 : index + 40] if not is_idle(seen.event, self.table))
        following = next(rest, None)
        return following is None or not isinstance(following.event, ev.Phased)

    def is_pressed_past(self, moment: Moment, index: int) -> bool:
        """Whether the display is yet to come to a phase, and is then pressed on with nothing done in it."""
        coming = range(index + 1, min(index + DISPLAY_CATCHES_UP, len(self.events)))
        shows = (at for at in coming if self.events[at].event == ev.Phased(moment))
        return any(not self.ends_presses(at) for at in shows)

    def add(self, event: ev.Event, log: int, step: int, sitting: int, remark: Finding | None = None) -> None:
        table, before = self.table, self.events[-1] if self.events else None
        presses = (before.presses if before else 0) + isinstance(event, ev.Phased)
        seen = Seen(
            log, step, sitting, event, self._sign(event), table.moment, presses, table.correcting, remark
        )
        order = table.game.sequence.order
        self.went_back |= isinstance(event, ev.Phased) and order(event.moment) < order(table.moment)
        table.apply(event)
        if isinstance(event, ev.PieceEvent):
            indexes, pieces = self._history.setdefault(event.piece, ([], []))
            piece = table.pieces.get(event.piece)
            indexes.append(len(self.events))
            pieces.append(
                piece.moved(table.dead_pile(piece)) if piece and piece.is_unit and not piece.place else piece
            )
        seen.first_touch = len(self.events)
        if isinstance(event, ev.Moved | ev.Flipped):
            if (last := self._last_touch.get(event.piece)) and not seen.correcting:
                last.next_touch = len(self.events)
                if (last.presses, last.sitting) == (presses, sitting):
                    seen.first_touch = last.first_touch
            self._last_touch[event.piece] = seen
        self.events.append(seen)

    def _sign(self, event: ev.Event) -> Action | None:
        match event:
            case ev.Moved(id_, None) if self.table[id_].counter.kind in ("unit", "support"):
                # Players sweep their losses off the map instead of using the dead pile.
                return Action("", Form.DRAG, (id_,), self.table.dead_pile(self.table[id_]), option=MARGIN)
            case ev.Moved(id_, to):
                return Action("", Form.DRAG, (id_,), to)
            case ev.Flipped(id_):
                return Action("", Form.FLIP, (id_,))
            case ev.Marked(id_, mark, on):
                return Action("", Form.MARK if on else Form.UNMARK, (id_,), option=mark)
            case ev.Added(id_, counter, to, back):
                return Action("", Form.ADD, (id_,), to, amount=int(back), option=counter)
            case ev.Removed(id_):
                return Action("", Form.REMOVE, (id_,))
            case ev.Hidden(id_, hidden):
                return Action("", Form.HIDE if hidden else Form.REVEAL, (id_,))
            case ev.Chose(id_, option):
                return Action("", Form.DIAL, (id_,), option=option)
            case ev.Attacked(target, attackers):
                return Action("", Form.AIM, tuple(id_ for id_ in attackers if id_ in self.table), target)
            case ev.Cancelled(target):
                return Action("", Form.CANCEL, (), target)
            case ev.Declared(action, id_, amount):
                return Action(
                    "", Form.PRESS, (id_,) if id_ in self.table else (), amount=amount, option=action
                )
            case ev.Rolled(dice, purpose, id_) if dice:
                aimed_at = self.table.attack_with(id_) if purpose == COMBAT else None
                pieces = (id_,) if id_ in self.table and purpose else ()
                return Action("", Form.ROLL, pieces, aimed_at, dice, option=purpose)
        return None


def is_idle(event: ev.Event, position: Position) -> bool:
    """Talk, or a marker that is moved or taken off, as some are by the phase button."""
    if isinstance(event, ev.Marked):
        return event.mark in position.game.sequence.passing_marks
    if isinstance(event, ev.Moved):
        return event.piece not in position or position[event.piece].counter.kind == "marker"
    return isinstance(event, ev.Said)
